/*-------------------------------------------------------------------------
 * call.c
 *	  Arguments and results that the SQL entry points have in common.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/regproc.h"
#include "utils/varlena.h"

#include "catalog/call.h"

void
require_argument(FunctionCallInfo fcinfo, int position, const char *name)
{
	if (PG_ARGISNULL(position))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("%s must not be null", name)));
}

RangeVar *
relation_name_argument(FunctionCallInfo fcinfo, int position, const char *name)
{
	require_argument(fcinfo, position, name);

	char *given = text_to_cstring(PG_GETARG_TEXT_PP(position));
	List *parts;

	if (!SplitIdentifierString(pstrdup(given), '.', &parts) || parts == NIL)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_NAME),
			 errmsg("%s is not a valid SQL name: \"%s\"", name, given),
			 errhint(
				 "Write it as in SQL, with double quotes around a name that has spaces.")));
	return makeRangeVarFromNameList(parse_qualified_name(given));
}

static ScriptValue *
json_argument(FunctionCallInfo fcinfo, int position, const char *name)
{
	Datum value = PG_GETARG_DATUM(position);

	return script_parse_json(get_fn_expr_argtype(fcinfo->flinfo, position) == JSONBOID
								 ? DatumGetCString(DirectFunctionCall1(jsonb_out, value))
								 : TextDatumGetCString(value),
							 name);
}

ScriptValue *
script_argument(FunctionCallInfo fcinfo, int position)
{
	require_argument(fcinfo, position, "script");
	return script_normalize(json_argument(fcinfo, position, "script"));
}

CompileRequest
request_from_arguments(FunctionCallInfo fcinfo, int source, int script, int options)
{
	return (CompileRequest){
		.source = PG_ARGISNULL(source) ? InvalidOid : PG_GETARG_OID(source),
		.script = script_argument(fcinfo, script),
		.options = PG_ARGISNULL(options) ? script_parse_json("{}", "options")
										 : json_argument(fcinfo, options, "options"),
		.upto_step = -1,
	};
}

Datum
return_report(FunctionCallInfo fcinfo, const List *reports)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);

	AttInMetadata *columns = TupleDescGetAttInMetadata(result->setDesc);

	foreach_ptr(StepReport, report, reports)
	{
		const char *pushdown = report_blocks(report) ? "false" : "true";
		const char *row[] = {
			psprintf("%d", report->number),
			report->type,
			engine_name(report->engine),
			report->engine == ENGINE_DISABLED ? nullptr : pushdown,
			report->reason,
			report->hint,
			report->rows_out < 0 ? nullptr : psprintf(INT64_FORMAT, report->rows_out),
		};

		tuplestore_puttuple(result->setResult,
							BuildTupleFromCStrings(columns, (char **) row));
	}
	return (Datum) 0;
}

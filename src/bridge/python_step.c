/*-------------------------------------------------------------------------
 * python_step.c
 *	  Compiling a Python step: its description, its outputs and its call.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"

#include "bridge/channel.h"
#include "bridge/python_step.h"
#include "compiler/keys.h"
#include "compiler/shards.h"
#include "util/citus.h"
#include "util/json_text.h"
#include "util/suggest.h"

constexpr int MAX_LISTED_COLUMNS = 8;

void
python_setting(StringInfo settings, const char *key, const char *text)
{
	appendStringInfo(settings, "\"%s\": ", key);
	escape_json(settings, text);
	appendStringInfoString(settings, ", ");
}

ScriptValue *
python_describe(Pipeline *pipeline, const PythonStep *python)
{
	Channel *channel = channel_create(python->function, python->signature.step);
	StringInfo json = makeStringInfo();

	appendStringInfoString(json, "\"discover\": true, \"columns\": ");
	append_json_names(json, python->visible);

	Reply *reply =
		channel_ask(channel, channel_request(channel, MESSAGE_DESCRIBE, 0, json->data));
	ScriptValue *description = reply ? reply->meta : nullptr;

	if (description == nullptr)
		malformed_reply();

	/* Set first, so that the report does not list the calls that read the outputs. */
	pipeline->report->engine = ENGINE_PYTHON;
	return description;
}

void
python_add_input(PythonStep *python, const char *name, SqlExpr *value)
{
	if (name_position(python->signature.inputs, name) >= 0)
		return;
	python->signature.inputs = lappend(python->signature.inputs, (void *) name);
	python->inputs = lappend(python->inputs, value);
}

static SqlExpr *
no_limit(void)
{
	return sql_verbatim(InvalidOid, "ALL");
}

/* No filter passes a LIMIT, and what is above one is not split by partition. */
static void
fence_rows(Pipeline *pipeline)
{
	level_sort(pipeline->query, NIL, no_limit());
}

/* The source's key says which row an error is about. */
static void
add_keys(const Pipeline *pipeline, PythonStep *python)
{
	foreach_ptr(SqlExpr, key, pipeline->row_order)
	{
		if (key->sharing != SQL_INPUT || key->typid == TIDOID)
			break;
		python->signature.keys = lappend(python->signature.keys, (void *) key->name);
		python->keys = lappend(python->keys, key);
	}
}

/* Citus's workers need the function, unless a fence keeps the step on the coordinator. */
static void
reach_shards(Pipeline *pipeline, const PythonStep *python)
{
	Oid source = pipeline->request->source;
	List *inputs = OidIsValid(source) ? list_make1_oid(source) : NIL;

	foreach_ptr(Dataset, dataset, pipeline->datasets)
		inputs = lappend_oid(inputs, dataset->relation);
	if (inputs == NIL || !citus_is_behind(inputs))
		return;

	if (!isTempNamespace(get_func_namespace(python->function)))
		citus_send_function(python->function);
	else if (python->is_rowwise && pipeline_is_on_shards(pipeline))
	{
		fence_rows(pipeline);
		report_note(pipeline->report, nullptr,
					"Only in a permanent recipe does this step run on the shards.");
	}
}

void
python_order_input(Pipeline *pipeline, PythonStep *python)
{
	reach_shards(pipeline, python);
	if (!python->signature.frames)
		add_keys(pipeline, python);
	if (python->is_rowwise || !OidIsValid(pipeline->request->source))
		return;
	if (pipeline->row_order)
	{
		pipeline_sort(pipeline, total_row_order(pipeline), -1);

		/* Without a LIMIT beside the sort, Citus would run the step once per shard. */
		((SqlLevel *) llast(pipeline->query->levels))->limit = no_limit();
		return;
	}
	fence_rows(pipeline);
	report_note(pipeline->report, "takes rows as they arrive",
				"Set the option order_by to fix their order.");
}

PythonOutput *
python_add_output(Pipeline *pipeline, PythonStep *python, const char *name)
{
	foreach_ptr(PythonOutput, output, python->outputs)
	{
		if (strcmp(output->name, name) == 0)
			return output;
	}

	Column *replaced = column_target(pipeline, name);
	PythonOutput *output = palloc_object(PythonOutput);

	*output =
		(PythonOutput){.name = name, .typmod = replaced ? replaced->value->typmod : -1};
	if (replaced)
		output->typid = getBaseTypeAndTypmod(replaced->value->typid, &output->typmod);
	else
		output->typid = step_unseen_output_type(pipeline, name);
	python->outputs = lappend(python->outputs, output);
	if (list_length(python->outputs) > list_length(pipeline->columns))
		columns_check_room(pipeline,
						   list_length(python->outputs) - list_length(pipeline->columns));
	return output;
}

void
python_declare_output(Pipeline *pipeline, PythonStep *python, const char *name,
					  const char *type)
{
	PythonOutput *output = python_add_output(pipeline, python, name);

	pipeline_type(pipeline, type, &output->typid, &output->typmod);
	output->typid = getBaseTypeAndTypmod(output->typid, &output->typmod);
	if (get_typtype(output->typid) == TYPTYPE_PSEUDO)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("column \"%s\" cannot be of type %s", name, type)));
	if (name_position(python->signature.declared, name) < 0)
		python->signature.declared = lappend(python->signature.declared, (void *) name);
}

void
python_declare_outputs(Pipeline *pipeline, PythonStep *python)
{
	foreach_ptr(ScriptValue, column, step_objects(pipeline->step, "outputColumns"))
	{
		const char *name = script_string(script_member(column, "name"), "name");
		const char *type = script_string(script_member(column, "type"), "type");

		if (name[0] == '\0' || type[0] == '\0')
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("each item of \"outputColumns\" needs \"name\" and \"type\"")));
		python_declare_output(pipeline, python, name, type);
	}
}

/* Unlike sql_cast(), this gives the value the output's typmod too. */
static SqlExpr *
as_output(SqlExpr *value, const PythonOutput *output)
{
	SqlExpr *cast = sql_template(
		output->typid, "$1::$2", value,
		sql_verbatim(InvalidOid, sql_type_name(output->typid, output->typmod)));

	cast->typmod = output->typmod;
	return cast;
}

static SqlExpr *
apply_call(const PythonStep *python, const List *results)
{
	const Signature *signature = &python->signature;
	List *cells = list_concat_copy(python->inputs, python->keys);
	SqlExpr *result = list_length(results) == 1 ? linitial(results)
												: sql_call_list(RECORDOID, "ROW", results);

	if (list_length(cells) >= PACKED_FROM)
		cells = list_make1(sql_call_list(RECORDOID, "ROW", cells));

	List *args = list_make3(
		result, sql_literal(format_procedure_qualified(python->function), REGPROCEDUREOID),
		sql_literal(signature_to_json(signature), TEXTOID));

	return sql_call_list(result->typid,
						 python->is_rowwise ? "prepare.apply" : "prepare.apply_in_order",
						 list_concat(list_concat(args, cells), python->others));
}

static SqlExpr *
result_value(SqlExpr *call, const List *results, int position)
{
	SqlExpr *type = list_nth(results, position);

	if (list_length(results) == 1)
		return call;
	return sql_call(type->typid, "prepare.field", call, sql_integer(position + 1),
					sql_null(type->typid));
}

/* A step that sees all rows numbers them all; a row-wise one, those of each input row. */
static void
order_by_ordinal(Pipeline *pipeline, const PythonStep *python, SqlExpr *field)
{
	SqlExpr *ordinal = pipeline_value(pipeline, field);

	ordinal->name = "ordinal";
	if (!python->is_rowwise)
	{
		pipeline->row_order = list_make1(ordinal);
		pipeline->row_order_note = nullptr;
		pipeline->row_order_may_tie = false;
	}
	else if (!python->signature.frames)
		extend_row_order(pipeline, list_make1(ordinal));
	else
		pipeline->row_order = NIL;
}

static void
add_call(Pipeline *pipeline, PythonStep *python)
{
	Signature *signature = &python->signature;
	List *results = NIL;

	foreach_ptr(PythonOutput, output, python->outputs)
	{
		signature->outputs = lappend(signature->outputs, (void *) output->name);
		results = lappend(results, as_output(sql_verbatim(UNKNOWNOID, "NULL"), output));
	}
	if (signature->records_errors)
		results = lappend(results, sql_null(TEXTOID));
	if (signature_has_ordinal(signature))
		results = lappend(results, sql_null(INT8OID));
	if (signature_has_ordinal(signature) && python->is_rowwise)
		number_tied_rows(pipeline);

	SqlExpr *call =
		linitial(pipeline_expand(pipeline, list_make1(apply_call(python, results))));

	if (list_length(results) != 1)
		call->name = psprintf("step%d", signature->step);

	foreach_ptr(PythonOutput, output, python->outputs)
	{
		output->value = result_value(call, results, foreach_current_index(output));

		/* A function's result has no typmod; the value is already within it. */
		if (output->typmod >= 0)
			output->value = as_output(output->value, output);
	}
	if (signature->records_errors)
		python->error = result_value(call, results, list_length(python->outputs));
	if (signature_has_ordinal(signature))
		order_by_ordinal(pipeline, python,
						 result_value(call, results, list_length(results) - 1));
}

void
python_apply(Pipeline *pipeline, PythonStep *python)
{
	add_call(pipeline, python);
	if (python->is_rowwise)
		return;

	/* The record is taken apart below the fence, as Citus cannot pass one through. */
	foreach_ptr(PythonOutput, output, python->outputs)
		output->value = pipeline_value(pipeline, output->value);
	if (python->error)
		python->error = pipeline_value(pipeline, python->error);
	fence_rows(pipeline);
}

void
python_replace_columns(Pipeline *pipeline, const PythonStep *python)
{
	foreach_ptr(Column, column, list_copy(pipeline->columns))
		column_drop(pipeline, column);
	foreach_ptr(PythonOutput, output, python->outputs)
		column_write(pipeline, output->name, output->value, nullptr);
}

char *
python_reads(const PythonStep *python)
{
	const List *names = python->signature.inputs;
	int unlisted = list_length(names) - MAX_LISTED_COLUMNS;

	if (names == NIL)
		return "reads no column";
	return psprintf("reads %s%s",
					join_names(list_truncate(list_copy(names), MAX_LISTED_COLUMNS)),
					unlisted > 0 ? psprintf(" and %d more", unlisted) : "");
}

/*-------------------------------------------------------------------------
 * convert_calls.c
 *	  The SQL functions that convert cells.
 *
 * Each takes the cell, then a NULL that stands for the target type.  An empty
 * cell gives NULL.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "functions/common/reject.h"
#include "functions/types/convert.h"
#include "functions/types/narrowest.h"

/* What a call site keeps between rows. */
typedef struct CastCall
{
	Converter *converter;
	int fits_bit;
	void *domain_cache;
} CastCall;

static CastCall *
cast_call(FunctionCallInfo fcinfo, bool (*allows)(Oid target))
{
	FmgrInfo *function = fcinfo->flinfo;

	if (function->fn_extra)
		return function->fn_extra;

	Oid target = get_fn_expr_argtype(function, 1);

	if (!allows(target))
		ereport(ERROR, (errcode(ERRCODE_CANNOT_COERCE),
						errmsg("cannot convert to type %s", format_type_be(target))));

	MemoryContext previous = MemoryContextSwitchTo(function->fn_mcxt);
	CastCall *call = palloc0_object(CastCall);

	call->converter = converter_create(get_fn_expr_argtype(function, 0), target);
	call->fits_bit = type_fits_bit(target);
	MemoryContextSwitchTo(previous);
	function->fn_extra = call;
	return call;
}

/* For the functions whose third argument is a type modifier.  Sets fcinfo->isnull. */
static bool
convert_argument(FunctionCallInfo fcinfo, Converter *converter, Datum *result)
{
	*result = 0;
	fcinfo->isnull = PG_ARGISNULL(0);
	converter_set_typmod(converter, PG_ARGISNULL(2) ? -1 : PG_GETARG_INT32(2));
	return fcinfo->isnull ||
		   convert_value(converter, PG_GETARG_DATUM(0), result, &fcinfo->isnull);
}

static Slice
argument_text(FunctionCallInfo fcinfo)
{
	const CastCall *call = fcinfo->flinfo->fn_extra;

	return PG_ARGISNULL(0) ? slice_of_cstring("")
						   : cell_slice(call->converter->source, PG_GETARG_DATUM(0));
}

/* The problem is at "position", and the remedy next. */
static void
require_message(FunctionCallInfo fcinfo, int position)
{
	if (PG_ARGISNULL(position) || PG_ARGISNULL(position + 1))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("problem and remedy must not be null")));
}

PG_FUNCTION_INFO_V1(prepare_try_cast);

Datum
prepare_try_cast(PG_FUNCTION_ARGS)
{
	Datum result;

	if (!convert_argument(fcinfo, cast_call(fcinfo, type_converts_softly)->converter,
						  &result))
		PG_RETURN_NULL();
	return result;
}

/* A domain, or a type from an extension, raises its own error.  This says where. */
static void
rejection_context(void *arg)
{
	FunctionCallInfo fcinfo = arg;

	errcontext("%s: \"%s\"", text_to_cstring(PG_GETARG_TEXT_PP(3)),
			   slice_abbreviated(argument_text(fcinfo)));
}

PG_FUNCTION_INFO_V1(prepare_cast_or_reject);

Datum
prepare_cast_or_reject(PG_FUNCTION_ARGS)
{
	CastCall *call = cast_call(fcinfo, type_is_convertible);
	Oid domain = PG_ARGISNULL(5) ? InvalidOid : PG_GETARG_OID(5);
	ErrorContextCallback context = {error_context_stack, rejection_context, fcinfo};
	Datum result;

	require_message(fcinfo, 3);
	if (OidIsValid(domain) && (get_typtype(domain) != TYPTYPE_DOMAIN ||
							   getBaseType(domain) != call->converter->typid))
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("type %s is not a domain over the target type",
						format_type_extended(domain, -1, FORMAT_TYPE_ALLOW_INVALID))));

	if (OidIsValid(domain) || !call->converter->is_soft)
		error_context_stack = &context;

	bool fits = convert_argument(fcinfo, call->converter, &result);

	if (fits && OidIsValid(domain))
		domain_check(result, fcinfo->isnull, domain, &call->domain_cache,
					 fcinfo->flinfo->fn_mcxt);
	error_context_stack = context.previous;

	if (!fits)
		reject_value(PG_GETARG_TEXT_PP(3), argument_text(fcinfo), PG_GETARG_TEXT_PP(4));
	return result;
}

static bool
has_fits_bit(Oid typid)
{
	return type_fits_bit(typid) != 0;
}

PG_FUNCTION_INFO_V1(prepare_cast_losslessly);

Datum
prepare_cast_losslessly(PG_FUNCTION_ARGS)
{
	const CastCall *call = cast_call(fcinfo, has_fits_bit);
	Slice cell = PG_ARGISNULL(0) ? NO_SLICE : PG_GETARG_SLICE(0);
	Datum result;

	if ((text_fits(cell.data, cell.length) & call->fits_bit) &&
		convert_text(call->converter, cell, &result))
		return result;
	if (cell.length > 0 && PG_NARGS() > 2)
	{
		require_message(fcinfo, 2);
		reject_value(PG_GETARG_TEXT_PP(2), cell, PG_GETARG_TEXT_PP(3));
	}
	PG_RETURN_NULL();
}

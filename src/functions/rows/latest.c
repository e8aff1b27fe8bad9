/*-------------------------------------------------------------------------
 * latest.c
 *	  The aggregate latest(value, position): the value at the greatest position.
 *
 * It does what (array_agg(value ORDER BY position DESC))[1] does, without a sort
 * per group and for arrays too.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "compat.h"

typedef struct ValueType
{
	int16 length;
	bool by_value;
} ValueType;

typedef struct Latest
{
	int64 position;
	Datum value;
	bool is_null;
} Latest;

static const ValueType *
value_type(FmgrInfo *call)
{
	if (call->fn_extra == nullptr)
	{
		ValueType *type = MemoryContextAlloc(call->fn_mcxt, sizeof(ValueType));

		get_typlenbyval(get_fn_expr_argtype(call, 1), &type->length, &type->by_value);
		call->fn_extra = type;
	}
	return call->fn_extra;
}

PG_FUNCTION_INFO_V1(prepare_latest_step);

Datum
prepare_latest_step(PG_FUNCTION_ARGS)
{
	Latest *latest = PG_ARGISNULL(0) ? nullptr : (Latest *) PG_GETARG_POINTER(0);
	MemoryContext memory;

	if (!AggCheckCallContext(fcinfo, &memory))
		elog(ERROR, "prepare_latest_step called in non-aggregate context");

	if (PG_ARGISNULL(2) || (latest && latest->position >= PG_GETARG_INT64(2)))
	{
		fcinfo->isnull = latest == nullptr;
		PG_RETURN_POINTER(latest);
	}

	const ValueType *type = value_type(fcinfo->flinfo);
	MemoryContext previous = MemoryContextSwitchTo(memory);

	if (latest == nullptr)
		latest = palloc_object(Latest);
	else if (!latest->is_null && !type->by_value)
		pfree(DatumGetPointer(latest->value));

	*latest = (Latest){.position = PG_GETARG_INT64(2), .is_null = PG_ARGISNULL(1)};
	if (!latest->is_null)
		latest->value = datumCopy(PG_GETARG_DATUM(1), type->by_value, type->length);
	MemoryContextSwitchTo(previous);
	PG_RETURN_POINTER(latest);
}

PG_FUNCTION_INFO_V1(prepare_latest_final);

Datum
prepare_latest_final(PG_FUNCTION_ARGS)
{
	Latest *latest = PG_ARGISNULL(0) ? nullptr : (Latest *) PG_GETARG_POINTER(0);

	if (latest == nullptr || latest->is_null)
		PG_RETURN_NULL();
	PG_RETURN_DATUM(latest->value);
}

/*-------------------------------------------------------------------------
 * run_number.c
 *	  The window function run_number(value), which numbers runs of equal values.
 *
 * In plain SQL that takes two passes: one for lag(), and one to count the changes.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/typcache.h"
#include "windowapi.h"

#include "compat.h"

typedef struct Run
{
	int64 number;
	Datum value;
	bool is_null;
} Run;

static TypeCacheEntry *
argument_type(FmgrInfo *call)
{
	if (call->fn_extra == nullptr)
	{
		TypeCacheEntry *type =
			lookup_type_cache(get_fn_expr_argtype(call, 0), TYPECACHE_EQ_OPR_FINFO);

		if (!OidIsValid(type->eq_opr))
			ereport(ERROR, (errcode(ERRCODE_UNDEFINED_FUNCTION),
							errmsg("could not identify an equality operator for type %s",
								   format_type_be(type->type_id))));
		call->fn_extra = type;
	}
	return call->fn_extra;
}

PG_FUNCTION_INFO_V1(prepare_run_number);

Datum
prepare_run_number(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Run *run = WinGetPartitionLocalMemory(window, sizeof(Run));
	TypeCacheEntry *type = argument_type(fcinfo->flinfo);
	bool is_null;
	Datum value = WinGetFuncArgCurrent(window, 0, &is_null);

	/* Lets the executor forget earlier rows. */
	WinSetMarkPosition(window, WinGetCurrentPosition(window));

	if (run->number > 0 && is_null == run->is_null &&
		(is_null || DatumGetBool(FunctionCall2Coll(&type->eq_opr_finfo, PG_GET_COLLATION(),
												   value, run->value))))
		PG_RETURN_INT64(run->number);

	MemoryContext previous = MemoryContextSwitchTo(GetMemoryChunkContext(run));

	if (run->number > 0 && !run->is_null && !type->typbyval)
		pfree(DatumGetPointer(run->value));
	run->is_null = is_null;
	run->value = is_null ? (Datum) 0 : datumCopy(value, type->typbyval, type->typlen);
	MemoryContextSwitchTo(previous);
	PG_RETURN_INT64(++run->number);
}

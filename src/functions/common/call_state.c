/*-------------------------------------------------------------------------
 * call_state.c
 *	  What an SQL function derives from its arguments, such as a compiled pattern.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "nodes/primnodes.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "functions/common/call_state.h"

typedef struct ArgumentKind
{
	int16 length;
	bool by_value;
	bool is_constant;
} ArgumentKind;

typedef struct CallCache
{
	void *state; /* nullptr until a setup has succeeded */
	bool is_constant;
	int first; /* the arguments that the state depends on */
	int end;
	MemoryContext memory;
	ArgumentKind *kinds;
	Datum *args;
} CallCache;

/* Not get_fn_expr_arg_stable(): PL/pgSQL changes a parameter and keeps fn_extra. */
bool
is_constant_argument(const FmgrInfo *call, int position)
{
	return call->fn_expr && IsA(call->fn_expr, FuncExpr) &&
		   IsA(list_nth(((FuncExpr *) call->fn_expr)->args, position), Const);
}

static CallCache *
create_cache(FmgrInfo *call, int first, int end)
{
	MemoryContext caller = MemoryContextSwitchTo(call->fn_mcxt);
	CallCache *cache = palloc0_object(CallCache);
	Oid *types;
	int count;

	get_func_signature(call->fn_oid, &types, &count);
	cache->is_constant = true;
	cache->first = first;
	cache->end = Min(end, count);
	cache->kinds = palloc_array(ArgumentKind, count);
	cache->args = palloc0_array(Datum, count);
	for (int i = first; i < cache->end; i++)
	{
		ArgumentKind *kind = &cache->kinds[i];

		get_typlenbyval(types[i], &kind->length, &kind->by_value);
		kind->is_constant = is_constant_argument(call, i);
		cache->is_constant &= kind->is_constant;
	}
	cache->memory =
		AllocSetContextCreate(call->fn_mcxt, "call state", ALLOCSET_SMALL_SIZES);
	MemoryContextSwitchTo(caller);
	return cache;
}

static bool
has_same_arguments(const CallCache *cache, FunctionCallInfo fcinfo)
{
	for (int i = cache->first; i < cache->end; i++)
	{
		const ArgumentKind *kind = &cache->kinds[i];

		if (!kind->is_constant && !datum_image_eq(cache->args[i], PG_GETARG_DATUM(i),
												  kind->by_value, kind->length))
			return false;
	}
	return true;
}

static void *
set_up(FunctionCallInfo fcinfo, int first, int end, CallSetup setup)
{
	if (fcinfo->flinfo->fn_extra == nullptr)
		fcinfo->flinfo->fn_extra = create_cache(fcinfo->flinfo, first, end);

	CallCache *cache = fcinfo->flinfo->fn_extra;

	cache->state = nullptr;
	MemoryContextReset(cache->memory);

	MemoryContext caller = MemoryContextSwitchTo(cache->memory);

	for (int i = first; i < cache->end; i++)
	{
		const ArgumentKind *kind = &cache->kinds[i];

		cache->args[i] = kind->length == -1
							 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(PG_GETARG_DATUM(i)))
							 : datumCopy(PG_GETARG_DATUM(i), kind->by_value, kind->length);
	}
	cache->state = setup(cache->args);
	MemoryContextSwitchTo(caller);
	return cache->state;
}

void *
call_state_between(FunctionCallInfo fcinfo, int first, int end, CallSetup setup)
{
	CallCache *cache = fcinfo->flinfo->fn_extra;

	if (cache && cache->state && (cache->is_constant || has_same_arguments(cache, fcinfo)))
		return cache->state;
	return set_up(fcinfo, first, end, setup);
}

void *
call_state(FunctionCallInfo fcinfo, int first, CallSetup setup)
{
	return call_state_between(fcinfo, first, PG_NARGS(), setup);
}

void *
call_state_once(FunctionCallInfo fcinfo, int first, CallSetup setup)
{
	CallCache *cache = fcinfo->flinfo->fn_extra;

	return cache && cache->state ? cache->state : set_up(fcinfo, first, PG_NARGS(), setup);
}

/*-------------------------------------------------------------------------
 * apply.c
 *	  apply() as a plain set-returning function, and field(), which reads its records.
 *
 * The planner hands a call in a select list to the batching node.  Anywhere else
 * it runs here, on a batch of one row.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type_d.h"
#include "executor/executor.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#include "bridge/execution.h"

typedef struct ApplyState
{
	Execution *execution;
	TupleTableSlot *row;
	bool row_is_unread;
	bool is_running; /* between the first and the last result for a row */
} ApplyState;

static TupleTableSlot *
next_row(void *arg)
{
	ApplyState *state = arg;
	bool is_unread = state->row_is_unread;

	state->row_is_unread = false;
	return is_unread ? state->row : nullptr;
}

static Signature *
checked_signature(FunctionCallInfo fcinfo)
{
	Signature *signature = signature_of_call(fcinfo->flinfo->fn_expr);

	if (signature == nullptr)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("the function and signature of a Python step must be constants")));

	/* Such code can tell a batch of one from the batch that it was promised. */
	if (signature->frames || signature->others || signature->mode == MODE_SCRIPT ||
		signature_cells(signature) >= PACKED_FROM)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("step %d cannot run one row at a time", signature->step),
				 errhint("Make it the only set-returning call in its select list.")));
	if (PG_NARGS() != APPLY_CELLS + signature_cells(signature))
		wrong_arguments();
	return signature;
}

static ApplyState *
create_state(FunctionCallInfo fcinfo)
{
	ApplyState *state = palloc0_object(ApplyState);
	Signature *signature = checked_signature(fcinfo);
	List *args = castNode(FuncExpr, fcinfo->flinfo->fn_expr)->args;
	int *cells = palloc_array(int, signature_cells(signature));
	ExecutionSetup setup = {
		.function = PG_GETARG_OID(APPLY_FUNCTION),
		.signature = signature,
		.source = next_row,
		.source_arg = state,
		.row = ExecTypeFromExprList(list_copy_tail(args, APPLY_CELLS)),
		.cells = cells,
	};

	for (int i = 0; i < signature_cells(signature); i++)
		cells[i] = i;
	setup_result(&setup, linitial(args), PG_GETARG_DATUM(APPLY_RESULT),
				 PG_ARGISNULL(APPLY_RESULT));
	state->row = MakeSingleTupleTableSlot(setup.row, &TTSOpsVirtual);
	state->execution = execution_create(&setup);
	return state;
}

static void
stop_running(Datum arg)
{
	((ApplyState *) DatumGetPointer(arg))->is_running = false;
}

PG_FUNCTION_INFO_V1(prepare_apply);

Datum
prepare_apply(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	ApplyState *state = fcinfo->flinfo->fn_extra;
	Datum result;

	if (set == nullptr || !IsA(set, ReturnSetInfo))
		elog(ERROR, "set-valued function called in context that cannot accept a set");

	if (state == nullptr)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

		fcinfo->flinfo->fn_extra = state = create_state(fcinfo);
		MemoryContextSwitchTo(caller);
	}

	if (!state->is_running)
	{
		for (int i = 0; i < state->row->tts_tupleDescriptor->natts; i++)
		{
			state->row->tts_values[i] = PG_GETARG_DATUM(APPLY_CELLS + i);
			state->row->tts_isnull[i] = PG_ARGISNULL(APPLY_CELLS + i);
		}
		state->row_is_unread = state->is_running = true;
		execution_restart(state->execution, true);
		RegisterExprContextCallback(set->econtext, stop_running, PointerGetDatum(state));
	}

	if (execution_next(state->execution, &result, &fcinfo->isnull))
	{
		set->isDone = ExprMultipleResult;
		return result;
	}

	UnregisterExprContextCallback(set->econtext, stop_running, PointerGetDatum(state));
	state->is_running = false;
	set->isDone = ExprEndResult;
	PG_RETURN_NULL();
}

/* The row type that a call of field() has already checked. */
typedef struct FieldCache
{
	Oid record_type;
	int32 record_typmod;
	int number;
	TupleDesc columns;
} FieldCache;

static FieldCache *
check_field(FmgrInfo *call, Oid record_type, int32 record_typmod, int number)
{
	MemoryContext caller = MemoryContextSwitchTo(call->fn_mcxt);
	FieldCache *cache = palloc_object(FieldCache);

	*cache = (FieldCache){record_type, record_typmod, number,
						  lookup_rowtype_tupdesc_copy(record_type, record_typmod)};
	MemoryContextSwitchTo(caller);

	if (number < 1 || number > cache->columns->natts ||
		TupleDescAttr(cache->columns, number - 1)->atttypid != get_fn_expr_rettype(call))
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("the record has no field %d of type %s", number,
							   format_type_be(get_fn_expr_rettype(call)))));
	return call->fn_extra = cache;
}

static inline FieldCache *
field_cache(FmgrInfo *call, Oid record_type, int32 record_typmod, int number)
{
	FieldCache *cache = call->fn_extra;

	if (cache && cache->record_typmod == record_typmod &&
		cache->record_type == record_type && cache->number == number)
		return cache;
	return check_field(call, record_type, record_typmod, number);
}

PG_FUNCTION_INFO_V1(prepare_field);

/* Straight from the node a record is still expanded, so no tuple is ever formed. */
Datum
prepare_field(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();

	int number = PG_GETARG_INT32(1);

	if (VARATT_IS_EXTERNAL_EXPANDED(PG_GETARG_POINTER(0)))
	{
		ExpandedRecordHeader *record =
			(ExpandedRecordHeader *) DatumGetEOHP(PG_GETARG_DATUM(0));

		field_cache(fcinfo->flinfo, record->er_typeid, record->er_typmod, number);
		return expanded_record_get_field(record, number, &fcinfo->isnull);
	}

	HeapTupleHeader header = PG_GETARG_HEAPTUPLEHEADER(0);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header),
						   .t_data = header};
	FieldCache *cache = field_cache(fcinfo->flinfo, HeapTupleHeaderGetTypeId(header),
									HeapTupleHeaderGetTypMod(header), number);

	return heap_getattr(&tuple, number, cache->columns, &fcinfo->isnull);
}

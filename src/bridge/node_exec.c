/*-------------------------------------------------------------------------
 * node_exec.c
 *	  Runs the batching node.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "commands/explain.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"

#include "bridge/execution.h"
#include "bridge/node.h"

/*
 * These counters of Instrumentation mean nothing else in this node, and the
 * server adds up those of parallel workers for us.
 */
#define ROWS_IN(instrument) ((instrument)->ntuples2)
#define BATCHES(instrument) ((instrument)->nfiltered1)
#define PYTHON_MS(instrument) ((instrument)->nfiltered2)

typedef struct PythonScanState
{
	CustomScanState scan;
	Signature *signature;
	List *arguments;	  /* ExprState for each of custom_exprs */
	Execution *execution; /* nullptr until the first row is asked for */
	int *columns;		  /* for each column out, its place in the row buffer */
} PythonScanState;

static void *
private_item(const PythonScanState *state, int item)
{
	return list_nth(((CustomScan *) state->scan.ss.ps.plan)->custom_private, item);
}

static void
begin_python_scan(CustomScanState *node, EState *estate, int flags)
{
	PythonScanState *state = (PythonScanState *) node;
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	Const *signature = private_item(state, PRIVATE_SIGNATURE);

	state->signature = signature_from_json(TextDatumGetCString(signature->constvalue));
	state->arguments = ExecInitExprList(plan->custom_exprs, &node->ss.ps);
	node->custom_ps = list_make1(ExecInitNode(linitial(plan->custom_plans), estate, flags));
}

static TupleTableSlot *
next_child_row(void *child)
{
	TupleTableSlot *row = ExecProcNode(child);

	if (TupIsNull(row))
		return nullptr;
	slot_getallattrs(row);
	return row;
}

static void
evaluate_arguments(PythonScanState *state, ExecutionSetup *setup)
{
	Datum *others = palloc_array(Datum, list_length(state->arguments));

	foreach_ptr(ExprState, argument, state->arguments)
	{
		int position = foreach_current_index(argument);
		bool is_null;
		Datum value = ExecEvalExpr(argument, state->scan.ss.ps.ps_ExprContext, &is_null);

		if (position == 0)
			setup_result(setup, (Node *) argument->expr, value, is_null);
		else if (is_null)
			wrong_arguments();
		else
			others[position - 1] = value;
	}
	setup->others = others;
}

static void
create_execution(PythonScanState *state)
{
	MemoryContext caller = MemoryContextSwitchTo(state->scan.ss.ps.state->es_query_cxt);
	PlanState *child = linitial(state->scan.custom_ps);
	List *columns = private_item(state, PRIVATE_COLUMNS);
	int *cells = palloc_array(int, signature_cells(state->signature));
	ExecutionSetup setup = {
		.function =
			DatumGetObjectId(((Const *) private_item(state, PRIVATE_FUNCTION))->constvalue),
		.signature = state->signature,
		.source = next_child_row,
		.source_arg = child,
		.row = ExecGetResultType(child),
		.cells = cells,
	};

	foreach_int(position, (List *) private_item(state, PRIVATE_CELLS))
		cells[foreach_current_index(position)] = position;

	state->columns = palloc_array(int, list_length(columns));
	foreach_int(position, columns)
	{
		state->columns[foreach_current_index(position)] =
			position == RESULT_COLUMN ? RESULT_COLUMN : list_length(setup.passed);
		if (position != RESULT_COLUMN)
			setup.passed = lappend_int(setup.passed, position);
	}

	evaluate_arguments(state, &setup);
	state->execution = execution_create(&setup);
	MemoryContextSwitchTo(caller);
}

static void
move_counters(Execution *execution, Instrumentation *instrument)
{
	ROWS_IN(instrument) += execution->rows_in;
	BATCHES(instrument) += execution->batches;
	PYTHON_MS(instrument) += INSTR_TIME_GET_MILLISEC(execution->python_time);
	execution->rows_in = execution->batches = 0;
	INSTR_TIME_SET_ZERO(execution->python_time);
}

/* The arrays are read into locals, as the compiler must take any store to change them. */
static inline void
fill_slot(const PythonScanState *state, TupleTableSlot *slot, Datum result, bool is_null)
{
	const int *columns = state->columns;
	const Datum *passed = state->execution->rows->values;
	const bool *passed_nulls = state->execution->rows->nulls;
	Datum *values = slot->tts_values;
	bool *nulls = slot->tts_isnull;
	int width = slot->tts_tupleDescriptor->natts;

	for (int i = 0; i < width; i++)
	{
		int column = columns[i];

		values[i] = column == RESULT_COLUMN ? result : passed[column];
		nulls[i] = column == RESULT_COLUMN ? is_null : passed_nulls[column];
	}
}

static TupleTableSlot *
exec_python_scan(CustomScanState *node)
{
	PythonScanState *state = (PythonScanState *) node;
	PlanState *plan = &node->ss.ps;
	TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;
	Datum result;
	bool is_null;

	if (unlikely(state->execution == nullptr))
		create_execution(state);

	Execution *execution = state->execution;
	bool found = execution_next(execution, &result, &is_null);

	if (plan->instrument && (execution->reply_next == 1 || !found))
		move_counters(execution, plan->instrument);

	ExecClearTuple(slot);
	if (!found)
		return nullptr;

	fill_slot(state, slot, result, is_null);
	ExecStoreVirtualTuple(slot);

	if (plan->ps_ProjInfo == nullptr)
		return slot;
	ResetExprContext(plan->ps_ExprContext);
	plan->ps_ExprContext->ecxt_scantuple = slot;
	return ExecProject(plan->ps_ProjInfo);
}

static void
rescan_python_scan(CustomScanState *node)
{
	PythonScanState *state = (PythonScanState *) node;
	PlanState *child = linitial(node->custom_ps);

	if (state->execution)
		execution_restart(state->execution,
						  boolVal(private_item(state, PRIVATE_IS_ROWWISE)));

	/* The server passes changed parameters only to the children that it knows of. */
	if (node->ss.ps.chgParam)
		UpdateChangedParamSet(child, node->ss.ps.chgParam);
	if (child->chgParam == nullptr)
		ExecReScan(child);
}

static void
end_python_scan(CustomScanState *node)
{
	PythonScanState *state = (PythonScanState *) node;

	if (state->execution)
		execution_end(state->execution);
	ExecEndNode(linitial(node->custom_ps));
}

static void
explain_python_scan(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	PythonScanState *state = (PythonScanState *) node;
	const Signature *signature = state->signature;
	Instrumentation *instrument = node->ss.ps.instrument;

	ExplainPropertyText(
		"Step",
		psprintf("step %d, %s%s mode, %s", signature->step,
				 signature->frames && signature->mode != MODE_SCRIPT ? "vectorized " : "",
				 signature_mode_name(signature),
				 boolVal(private_item(state, PRIVATE_IS_ROWWISE)) ? "row-wise"
																  : "in order"),
		explain);
	if (signature->inputs)
		ExplainPropertyList("Reads", signature->inputs, explain);
	if (!explain->analyze || instrument == nullptr)
		return;

	ExplainPropertyInteger("Batches", nullptr, (int64) BATCHES(instrument), explain);
	ExplainPropertyInteger("Rows In", nullptr, (int64) ROWS_IN(instrument), explain);
	ExplainPropertyInteger("Rows Out", nullptr, (int64) instrument->ntuples, explain);
	if (explain->timing)
		ExplainPropertyFloat("Python Time", "ms", PYTHON_MS(instrument), 3, explain);
}

static const CustomExecMethods python_exec_methods = {
	.CustomName = NODE_NAME,
	.BeginCustomScan = begin_python_scan,
	.ExecCustomScan = exec_python_scan,
	.EndCustomScan = end_python_scan,
	.ReScanCustomScan = rescan_python_scan,
	.ExplainCustomScan = explain_python_scan,
};

static Node *
create_python_scan_state(CustomScan *plan)
{
	PythonScanState *state = palloc0_object(PythonScanState);

	NodeSetTag(state, T_CustomScanState);
	state->scan.methods = &python_exec_methods;
	return (Node *) state;
}

const CustomScanMethods python_scan_methods = {
	.CustomName = NODE_NAME,
	.CreateCustomScanState = create_python_scan_state,
};

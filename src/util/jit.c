/*-------------------------------------------------------------------------
 * jit.c
 *	  Keeps PostgreSQL's JIT from long recipes, until their rows repay it.
 *
 * The library may be loaded only while the query is being planned, which is too late
 * for a planner hook.  So the marker stays in the plan as a dependency, for the
 * executor's hook to find.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "executor/executor.h"
#include "jit/jit.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "optimizer/planmain.h"
#include "utils/syscache.h"

#include "compat.h"
#include "util/jit.h"

/* Each takes a millisecond or more to compile, and saves about a nanosecond a row. */
constexpr int MANY_OPERATIONS = 50;
constexpr double ROWS_THAT_REPAY = 1e7;

static ExecutorStart_hook_type previous_hook = nullptr;

/* How a plan's dependencies name the marker function, once one has been planned. */
static uint32 marker_hash;

/* A costly function brings JIT on as early as many cheap ones do. */
static bool
has_many_operations(Node *node, void *cost)
{
	if (node == nullptr)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, has_many_operations, cost, 0);

	if (IsA(node, FuncExpr))
		add_function_cost(nullptr, ((FuncExpr *) node)->funcid, nullptr, cost);
	else if (IsA(node, OpExpr) || IsA(node, NullIfExpr) || IsA(node, CaseWhen) ||
			 IsA(node, CoalesceExpr))
		((QualCost *) cost)->per_tuple += cpu_operator_cost;

	return ((QualCost *) cost)->per_tuple > MANY_OPERATIONS * cpu_operator_cost ||
		   expression_tree_walker(node, has_many_operations, cost);
}

bool
jit_is_slow_for(Query *query)
{
	QualCost cost = {};

	return has_many_operations((Node *) query, &cost);
}

void
jit_limit(PlannedStmt *plan)
{
	for (const Plan *node = plan->planTree; node; node = outerPlan(node))
	{
		if (node->plan_rows >= ROWS_THAT_REPAY)
			return;
	}
	plan->jitFlags = PGJIT_NONE;
}

static void
start_executor(QueryDesc *execution, int flags)
{
	PlannedStmt *plan = execution->plannedstmt;

	foreach_node(PlanInvalItem, item, plan->jitFlags ? plan->invalItems : NIL)
	{
		if (item->cacheId == PROCOID && item->hashValue == marker_hash)
			jit_limit(plan);
	}
	(previous_hook ? previous_hook : standard_ExecutorStart)(execution, flags);
}

void
jit_limit_install(void)
{
	previous_hook = ExecutorStart_hook;
	ExecutorStart_hook = start_executor;
}

PG_FUNCTION_INFO_V1(prepare_limit_jit);

Datum
prepare_limit_jit(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(true);
}

PG_FUNCTION_INFO_V1(prepare_limit_jit_support);

Datum
prepare_limit_jit_support(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request = (SupportRequestSimplify *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestSimplify) || request->root == nullptr)
		PG_RETURN_POINTER(nullptr);

	marker_hash = GetSysCacheHashValue1(PROCOID, ObjectIdGetDatum(request->fcall->funcid));
	record_plan_function_dependency(request->root, request->fcall->funcid);
	PG_RETURN_POINTER(makeBoolConst(true, false));
}

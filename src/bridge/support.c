/*-------------------------------------------------------------------------
 * support.c
 *	  Tells the planner how many rows a Python step gives, and when it need not run.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_proc.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "bridge/signature.h"

static bool
calls_same_step(const Expr *expr, const FuncExpr *call)
{
	const FuncExpr *other = (const FuncExpr *) expr;

	return IsA(expr, FuncExpr) && other->funcid == call->funcid &&
		   equal(list_nth(other->args, APPLY_FUNCTION),
				 list_nth(call->args, APPLY_FUNCTION));
}

/* The column of a query that is this call, if it is the query's only set; else 0. */
static AttrNumber
column_of_call(const Query *query, const FuncExpr *call)
{
	AttrNumber column = 0;

	foreach_node(TargetEntry, entry, query->targetList)
	{
		if (!expression_returns_set((Node *) entry->expr))
			continue;
		if (column || entry->ressortgroupref || !calls_same_step(entry->expr, call))
			return 0;
		column = entry->resno;
	}
	return column;
}

static bool
is_read(const RelOptInfo *rel, AttrNumber column)
{
	Bitmapset *read = nullptr;

	pull_varattnos((Node *) rel->reltarget->exprs, rel->relid, &read);
	foreach_node(RestrictInfo, condition, rel->baserestrictinfo)
		pull_varattnos((Node *) condition->clause, rel->relid, &read);

	return bms_is_member(column - FirstLowInvalidHeapAttributeNumber, read) ||
		   bms_is_member(0 - FirstLowInvalidHeapAttributeNumber, read);
}

/*
 * The planner drops a subquery's unused columns, but not a set.  It does not say
 * which of the parent's subqueries this is, so every one that could be must agree.
 */
static bool
is_unused(const PlannerInfo *root, const FuncExpr *call)
{
	const PlannerInfo *parent = root ? root->parent_root : nullptr;
	AttrNumber column = parent ? column_of_call(root->parse, call) : 0;
	bool found = false;

	if (column == 0 || parent->simple_rel_array == nullptr || parent->parse->setOperations)
		return false;

	for (int i = 1; i < parent->simple_rel_array_size; i++)
	{
		const RelOptInfo *rel = parent->simple_rel_array[i];
		const RangeTblEntry *entry = parent->simple_rte_array[i];

		if (rel == nullptr || entry->rtekind != RTE_SUBQUERY || entry->inh ||
			rel->subroot || column > list_length(entry->subquery->targetList) ||
			!calls_same_step(
				list_nth_node(TargetEntry, entry->subquery->targetList, column - 1)->expr,
				call))
			continue;
		if (is_read(rel, column))
			return false;
		found = true;
	}
	return found;
}

static Node *
simplify(const SupportRequestSimplify *request)
{
	FuncExpr *call = request->fcall;
	Signature *signature = signature_of_call((Node *) call);

	/* A step with no outputs is there to check the rows. */
	if (signature == nullptr || signature_has_ordinal(signature) ||
		(signature->outputs == NIL && !signature->records_errors) ||
		func_volatile(call->funcid) == PROVOLATILE_VOLATILE ||
		!is_unused(request->root, call))
		return nullptr;
	return (Node *) makeNullConst(call->funcresulttype, -1, call->funccollid);
}

PG_FUNCTION_INFO_V1(prepare_apply_support);

Datum
prepare_apply_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(simplify((SupportRequestSimplify *) request));

	if (IsA(request, SupportRequestRows))
	{
		SupportRequestRows *rows = (SupportRequestRows *) request;
		Signature *signature = signature_of_call(rows->node);

		rows->rows = signature ? signature->fanout : 1;
		PG_RETURN_POINTER(rows);
	}
	PG_RETURN_POINTER(nullptr);
}

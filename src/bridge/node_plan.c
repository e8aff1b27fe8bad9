/*-------------------------------------------------------------------------
 * node_plan.c
 *	  Puts the batching node in place of the ProjectSet that would call apply().
 *
 * The paths are swapped once the query level is planned, so costs and the choice
 * of plan are those of the plain call.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_proc.h"
#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"

#include "bridge/node.h"
#include "bridge/signature.h"

static create_upper_paths_hook_type previous_hook = nullptr;

static List *
renumbered(const List *positions, const List *old_targets)
{
	List *result = NIL;

	foreach_int(position, positions)
	{
		if (position != RESULT_COLUMN)
			position = ((Var *) list_nth_node(TargetEntry, old_targets, position)->expr)
						   ->varattno -
					   1;
		result = lappend_int(result, position);
	}
	return result;
}

/* A subquery scan that passes on all of its columns as they are is left out of the plan. */
static void
take_whole_subquery(PlannerInfo *root, Plan *child, List *private)
{
	if (!IsA(child, SubqueryScan) || child->qual)
		return;

	Index relid = ((Scan *) child)->scanrelid;

	foreach_node(TargetEntry, entry, child->targetlist)
	{
		Var *column = (Var *) entry->expr;

		if (!IsA(column, Var) || column->varno != relid || column->varattno < 1)
			return;
	}
	for (int item = PRIVATE_CELLS; item <= PRIVATE_COLUMNS; item++)
		lfirst(list_nth_cell(private, item)) =
			renumbered(list_nth(private, item), child->targetlist);
	child->targetlist = build_physical_tlist(root, find_base_rel(root, relid));
}

static Plan *
plan_python_scan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets,
				 List *clauses, List *children)
{
	CustomScan *scan = makeNode(CustomScan);

	/* The child has already applied "clauses". */
	scan->scan.plan.targetlist = targets;
	scan->custom_scan_tlist = copyObject(targets);
	scan->custom_plans = children;
	scan->custom_exprs = linitial(path->custom_private);
	scan->custom_private = list_copy(lsecond(path->custom_private));
	take_whole_subquery(root, linitial(children), scan->custom_private);
	scan->methods = &python_scan_methods;
	return &scan->scan.plan;
}

static const CustomPathMethods python_path_methods = {
	.CustomName = NODE_NAME,
	.PlanCustomPath = plan_python_scan,
};

/* The one set-returning call in a target, if the rest can be computed ahead of it. */
static FuncExpr *
only_set_call(const PathTarget *target)
{
	Node *call = nullptr;

	foreach_ptr(Node, expr, target->exprs)
	{
		if (!expression_returns_set(expr) ? contain_volatile_functions(expr)
										  : call && !equal(call, expr))
			return nullptr;
		if (expression_returns_set(expr))
			call = expr;
	}
	return (FuncExpr *) call;
}

/* Splits off the arguments after the signature.  False if they are not what it says. */
static bool
split_arguments(const FuncExpr *call, const Signature *signature, List **cells,
				List **others)
{
	List *args = list_copy_tail(call->args, APPLY_CELLS);
	int count = list_length(args) - list_length(signature->others);

	if (count < 0)
		return false;
	*others = list_copy_tail(args, count);
	*cells = list_truncate(args, count);
	if (signature_cells(signature) >= PACKED_FROM && count == 1 &&
		IsA(linitial(*cells), RowExpr))
		*cells = linitial_node(RowExpr, *cells)->args;

	/* The node evaluates these once, so they must not depend on the row. */
	foreach_ptr(Node, other, *others)
	{
		if (exprType(other) != RECORDARRAYOID || contain_var_clause(other))
			return false;
	}
	return list_length(*cells) == signature_cells(signature) &&
		   !contain_var_clause(linitial(call->args));
}

static int
child_column(PathTarget *target, Expr *expr)
{
	foreach_ptr(Expr, candidate, target->exprs)
	{
		if (equal(candidate, expr))
			return foreach_current_index(candidate);
	}
	add_column_to_pathtarget(target, expr, 0);
	return list_length(target->exprs) - 1;
}

static Path *
python_path(PlannerInfo *root, ProjectSetPath *original)
{
	FuncExpr *call = only_set_call(original->path.pathtarget);
	Signature *signature = signature_of_call((Node *) call);
	PathTarget *input = create_empty_pathtarget();
	List *cells;
	List *others;
	List *cell_columns = NIL;
	List *columns = NIL;

	if (signature == nullptr || !split_arguments(call, signature, &cells, &others))
		return &original->path;

	foreach_ptr(Expr, expr, original->path.pathtarget->exprs)
	{
		/* Vectorized rows mode and scripts have no input row to take a column from. */
		if (!equal(expr, call) && signature->frames && signature_has_ordinal(signature))
			return &original->path;
		columns = lappend_int(columns, equal(expr, call) ? RESULT_COLUMN
														 : child_column(input, expr));
	}
	foreach_ptr(Expr, cell, cells)
		cell_columns = lappend_int(cell_columns, child_column(input, cell));

	CustomPath *path = makeNode(CustomPath);
	bool is_rowwise = func_volatile(call->funcid) != PROVOLATILE_VOLATILE;

	path->path = original->path;
	NodeSetTag(path, T_CustomPath);
	path->path.pathtype = T_CustomScan;
	path->methods = &python_path_methods;
	path->custom_paths = list_make1(
		create_projection_path(root, original->subpath->parent, original->subpath,
							   set_pathtarget_cost_width(root, input)));
	path->custom_private =
		list_make2(lcons(linitial(call->args), others),
				   list_make5(list_nth(call->args, APPLY_FUNCTION),
							  list_nth(call->args, APPLY_SIGNATURE), cell_columns, columns,
							  makeBoolean(is_rowwise)));
	return &path->path;
}

static void swap_all(PlannerInfo *root, List *paths);

#define SWAP_BELOW(type)                                                                   \
	case T_##type:                                                                         \
		((type *) path)->subpath = swap(root, ((type *) path)->subpath);                   \
		break

static Path *
swap(PlannerInfo *root, Path *path)
{
	check_stack_depth();
	switch (nodeTag(path))
	{
		SWAP_BELOW(ProjectSetPath);
		SWAP_BELOW(ProjectionPath);
		SWAP_BELOW(GatherPath);
		SWAP_BELOW(GatherMergePath);
		SWAP_BELOW(LimitPath);
		case T_SortPath:
		case T_IncrementalSortPath:
			((SortPath *) path)->subpath = swap(root, ((SortPath *) path)->subpath);
			break;
		case T_AppendPath:
			swap_all(root, ((AppendPath *) path)->subpaths);
			break;
		case T_MergeAppendPath:
			swap_all(root, ((MergeAppendPath *) path)->subpaths);
			break;
		default:
			break;
	}
	return IsA(path, ProjectSetPath) ? python_path(root, (ProjectSetPath *) path) : path;
}

static void
swap_all(PlannerInfo *root, List *paths)
{
	ListCell *cell;

	foreach(cell, paths)
		lfirst(cell) = swap(root, lfirst(cell));
}

static void
swap_final_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input_rel,
				 RelOptInfo *output_rel, void *extra)
{
	if (previous_hook)
		previous_hook(root, stage, input_rel, output_rel, extra);

	if (stage == UPPERREL_FINAL && root->parse->hasTargetSRFs)
	{
		swap_all(root, output_rel->pathlist);
		swap_all(root, output_rel->partial_pathlist);
	}
}

void
python_node_install(void)
{
	RegisterCustomScanMethods(&python_scan_methods);
	previous_hook = create_upper_paths_hook;
	create_upper_paths_hook = swap_final_paths;
}

/*-------------------------------------------------------------------------
 * finish.c
 *	  Prints the finished query, and has the server check it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"

#include "compiler/compile.h"
#include "util/jit.h"
#include "util/query.h"

static List *
output_columns(const Pipeline *pipeline)
{
	List *outputs = NIL;

	foreach_ptr(Column, column, pipeline->columns)
	{
		SqlOutput *output = palloc_object(SqlOutput);

		output->name = sql_short_name(column->name);
		output->value = column->value;
		outputs = lappend(outputs, output);
		if (output->name != column->name)
			ereport(NOTICE, (errcode(ERRCODE_NAME_TOO_LONG),
							 errmsg("column name \"%s\" is shortened to \"%s\"",
									column->name, output->name)));
	}
	return outputs;
}

static void
append_step_list(StringInfo sql, const List *steps)
{
	foreach_ptr(Step, step, steps)
	{
		appendStringInfo(sql, "-- step %d: %s", step->number, sql_comment_text(step->type));
		if (step->disabled)
			appendStringInfoString(sql, ", disabled");
		if (step->comment[0])
			appendStringInfo(sql, " (%s)", sql_comment_text(step->comment));
		appendStringInfoChar(sql, '\n');
	}
}

/* A view's privileges are checked only when it is read; a recipe's are checked now. */
static bool
check_relations(Node *node, void *relations)
{
	if (node == nullptr)
		return false;
	if (!IsA(node, Query))
		return expression_tree_walker(node, check_relations, relations);

	Query *query = (Query *) node;

	query_check_permissions(query);
	foreach_node(RangeTblEntry, entry, query->rtable)
	{
		if (entry->rtekind == RTE_RELATION)
			*(List **) relations =
				list_append_unique_oid(*(List **) relations, entry->relid);
	}
	return query_tree_walker(query, check_relations, relations, 0);
}

/* Later steps relied on the type that each processor claimed for its output. */
static void
check_types(const Query *query, const List *outputs)
{
	foreach_ptr(SqlOutput, output, outputs)
	{
		TargetEntry *entry = list_nth(query->targetList, foreach_current_index(output));
		Oid actual = exprType((Node *) entry->expr);

		if (actual != output->value->typid)
			elog(ERROR, "step %d declared column \"%s\" as %s, but it is %s",
				 output->value->step, output->name, format_type_be(output->value->typid),
				 format_type_be(actual));
	}
}

void
finish_query(Pipeline *pipeline, const List *steps, Compiled *compiled)
{
	StringInfoData sql;

	compiled->outputs = output_columns(pipeline);

	initStringInfo(&sql);
	append_step_list(&sql, steps);
	appendStringInfoString(&sql, sql_print(pipeline->query, compiled->outputs));
	compiled->sql = sql.data;

	Query *query = query_analyze(compiled->sql);

	check_relations((Node *) query, &compiled->relations);
	compiled->inputs = list_copy(compiled->relations);
	foreach_ptr(Dataset, dataset, pipeline->datasets)
		compiled->inputs = list_append_unique_oid(compiled->inputs, dataset->relation);

	check_types(query, compiled->outputs);
	compiled->is_slow_to_jit = jit_is_slow_for(query);
}

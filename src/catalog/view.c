/*-------------------------------------------------------------------------
 * view.c
 *	  Making a compiled script into a read-only view.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "bridge/step_function.h"
#include "catalog/alter_view.h"
#include "catalog/definition.h"
#include "catalog/dependents.h"
#include "catalog/role.h"
#include "catalog/shape.h"
#include "catalog/view.h"
#include "util/citus.h"
#include "util/jit.h"
#include "util/query.h"
#include "util/suggest.h"

constexpr int FEW_COLUMNS = 4;

/* A view reads as its owner, which would take every reader past the policies. */
static bool
reads_row_security(const Compiled *compiled)
{
	bool found = false;

	foreach_oid(relid, compiled->relations)
	{
		Relation relation = relation_open(relid, AccessShareLock);

		found |= relation->rd_rel->relrowsecurity;
		relation_close(relation, NoLock);
	}
	return found;
}

static void
refuse_temporary_inputs(Oid view, const List *inputs)
{
	foreach_oid(input, inputs)
	{
		if (get_rel_persistence(input) == RELPERSISTENCE_TEMP &&
			get_rel_persistence(view) != RELPERSISTENCE_TEMP)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
					 errmsg("permanent recipe \"%s\" cannot read temporary relation \"%s\"",
							get_rel_name(view), get_rel_name(input))));
	}
}

/* A view that selects from a subquery cannot be written through. */
static char *
read_only_query(const Compiled *compiled)
{
	return psprintf("SELECT * FROM (\n%s) AS recipe%s", compiled->sql,
					compiled->is_slow_to_jit ? " WHERE " LIMIT_JIT : "");
}

/*
 * Until its turn comes to be compiled, a dependent recipe gets a query with no rows
 * and no inputs.  That query still names the step functions, so that they are kept.
 */
static void
detach_recipe(Oid view)
{
	RoleScope scope = become_owner(view);
	List *columns = NIL;
	List *functions = NIL;

	foreach_ptr(FormData_pg_attribute, column, shape_of_relation(view))
		columns = lappend(columns, psprintf("NULL::%s AS %s", column_type_sql(column),
											column_name_sql(column)));
	foreach_oid(function, view_step_functions(view))
		functions = lappend(functions, psprintf("'%u'::regprocedure", function));

	view_replace_query(view, psprintf("SELECT %s WHERE ARRAY[%s]::regprocedure[] IS NULL",
									  join_names(columns), join_names(functions)));
	leave_role(scope);
}

static void
drop_preview(Oid preview)
{
	ObjectAddress address = {RelationRelationId, preview, 0};
	List *functions = view_step_functions(preview);

	ereport(NOTICE, (errmsg("dropping the preview, whose source has changed its columns")));
	performDeletion(&address, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	drop_unused_step_functions(functions);
}

/*
 * Makes the view's columns the start of the query's.  Returns the belongings of the
 * columns that were taken off for it.
 */
static List *
fit_columns(Oid view, Oid editor, Compiled *compiled)
{
	List *old = shape_of_relation(view);
	List *new = shape_of_query(compiled->sql);
	int kept = shape_common_prefix(old, new);

	/* The server reads the view's rules again for each column that is added or dropped. */
	if (list_length(old) + list_length(new) - 2 * kept > FEW_COLUMNS)
	{
		definition_clear(view);
		detach_recipe(view);
	}

	if (kept == list_length(old))
		return NIL;

	Dependents dependents = dependents_of(view, editor);

	if (dependents.others)
	{
		dependents_check_shape(&dependents, view, new);
		compiled->sql =
			psprintf("-- Columns keep their places for what depends on them.\n%s",
					 shape_select(shape_ordered_like(new, old), compiled->sql));
		return NIL;
	}

	if (OidIsValid(dependents.preview))
		drop_preview(dependents.preview);
	foreach_oid(recipe, dependents.recipes)
		detach_recipe(recipe);
	return view_cut_columns(view, kept);
}

void
view_store(const CompileRequest *request, Compiled *compiled)
{
	Oid view = request->existing_view;
	List *old_functions = NIL;

	if (OidIsValid(view))
	{
		refuse_temporary_inputs(view, compiled->inputs);
		old_functions = view_step_functions(view);

		List *belongings = fit_columns(view, request->editor, compiled);

		view_replace_query(view, read_only_query(compiled));
		view_restore_columns(view, belongings);
		citus_update_view(view);
	}
	else
	{
		citus_run_locally(psprintf(
			"CREATE %s VIEW %s AS %s", isTempNamespace(request->view_schema) ? "TEMP" : "",
			quote_qualified_identifier(get_namespace_name_or_temp(request->view_schema),
									   request->view_name),
			read_only_query(compiled)));
		view = get_relname_relid(request->view_name, request->view_schema);
	}

	if (reads_row_security(compiled))
		command_run("ALTER VIEW %s SET (security_invoker)", sql_relation_name(view));
	definition_store(view, request, compiled);
	drop_unused_step_functions(old_functions);
}

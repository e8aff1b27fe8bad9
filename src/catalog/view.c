/*-------------------------------------------------------------------------
 * view.c
 *	  Making a compiled script into a read-only view.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "catalog/call.h"
#include "catalog/step_functions.h"
#include "catalog/view.h"
#include "util/query.h"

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

Compiled *
recipe_save(const CompileRequest *request)
{
	Compiled *compiled = compile_script(request);
	char *name = quote_qualified_identifier(
		get_namespace_name_or_temp(request->view_schema), request->view_name);
	List *old_functions = NIL;

	report_refuse_unsupported(compiled->reports);
	if (OidIsValid(request->existing_view))
		old_functions = view_step_functions(request->existing_view);

	/* A view that selects from a subquery cannot be written through. */
	command_run("CREATE %s %s VIEW %s %s AS SELECT * FROM (\n%s) AS recipe",
				OidIsValid(request->existing_view) ? "OR REPLACE" : "",
				isTempNamespace(request->view_schema) ? "TEMP" : "", name,
				reads_row_security(compiled) ? "WITH (security_invoker)" : "",
				compiled->sql);

	definition_store(get_relname_relid(request->view_name, request->view_schema), request,
					 compiled);
	drop_unused_step_functions(old_functions);
	return compiled;
}

Compiled *
recipe_save_as_owner(const CompileRequest *request)
{
	OwnerScope scope = become_owner(request->existing_view);
	Compiled *compiled = recipe_save(request);

	leave_owner(scope);
	return compiled;
}

Definition *
recipe_open_for_edit(Oid view)
{
	require_owner(view);
	return definition_load(view, AccessExclusiveLock, false);
}

Compiled *
recipe_refresh(Oid view)
{
	return recipe_save_as_owner(&recipe_open_for_edit(view)->request);
}

void
compiled_discard(const Compiled *compiled)
{
	drop_unused_step_functions(compiled->step_functions);
}

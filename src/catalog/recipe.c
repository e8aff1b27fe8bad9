/*-------------------------------------------------------------------------
 * recipe.c
 *	  Compiling and saving a recipe, and with it those that read it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lmgr.h"

#include "bridge/step_function.h"
#include "catalog/dependents.h"
#include "catalog/recipe.h"
#include "catalog/role.h"
#include "catalog/view.h"
#include "processors/registry.h"
#include "util/citus.h"
#include "util/lineage.h"

Compiled *
recipe_compile(const CompileRequest *request)
{
	Compiled *compiled = compile_script(request, all_processors());

	report_refuse_unsupported(compiled->reports);
	if (OidIsValid(request->existing_view) &&
		list_member_oid(compiled_inputs(compiled), request->existing_view))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				 errmsg("recipe \"%s\" cannot read itself", request->view_name),
				 errdetail("Its source or another of its inputs leads back to it.")));
	return compiled;
}

static void
dependent_error_context(void *name)
{
	errcontext("compiling dependent recipe \"%s\" again", (const char *) name);
}

static void
recompile_dependent(Oid view, Oid editor)
{
	CompileRequest *request = &definition_load(view, AccessExclusiveLock, false)->request;
	ErrorContextCallback callback = {error_context_stack, dependent_error_context,
									 (void *) request->view_name};
	RoleScope scope = become_owner(view);

	request->editor = editor;
	error_context_stack = &callback;
	view_store(request, recipe_compile(request));
	error_context_stack = callback.previous;
	leave_role(scope);
}

/* In the order that readers lock them, as any other could deadlock with one. */
static List *
lock_recipes_ahead(Oid view, Oid editor)
{
	List *locked = NIL;
	List *recipes;

	while (list_difference_oid(recipes = recipes_ahead(view, editor), locked) != NIL)
	{
		for (int i = list_length(recipes) - 1; i >= 0; i--)
			LockRelationOid(list_nth_oid(recipes, i), AccessExclusiveLock);
		locked = recipes;
	}
	return recipes;
}

void
recipe_store(const CompileRequest *request, Compiled *compiled)
{
	List *dependents = OidIsValid(request->existing_view)
						   ? lock_recipes_ahead(request->existing_view, request->editor)
						   : NIL;

	view_store(request, compiled);
	foreach_oid(dependent, dependents)
		recompile_dependent(dependent, request->editor);
}

Compiled *
recipe_save(const CompileRequest *request)
{
	citus_expect_ddl(request->source);

	Compiled *compiled = recipe_compile(request);

	recipe_store(request, compiled);
	return compiled;
}

Compiled *
recipe_save_as_owner(const CompileRequest *request)
{
	RoleScope scope = become_owner(request->existing_view);
	Compiled *compiled = recipe_save(request);

	leave_role(scope);
	return compiled;
}

Definition *
recipe_open_for_edit(Oid view)
{
	require_owner(view);
	lock_recipes_ahead(view, GetUserId());

	Definition *definition = definition_load(view, AccessExclusiveLock, false);

	/* It may have changed hands during the wait. */
	require_owner(view);
	return definition;
}

List *
compiled_inputs(const Compiled *compiled)
{
	return relations_behind(compiled->inputs);
}

void
compiled_discard(const Compiled *compiled)
{
	drop_unused_step_functions(compiled->step_functions);
}

/*-------------------------------------------------------------------------
 * inspect.c
 *	  explain() and sql(): the entry points that show a script and store nothing.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/guc.h"

#include "catalog/call.h"
#include "catalog/definition.h"
#include "catalog/recipe.h"
#include "catalog/role.h"
#include "processors/registry.h"
#include "util/jit.h"
#include "util/query.h"

static Compiled *
compile_and_discard(const CompileRequest *request)
{
	Compiled *compiled = compile_script(request, all_processors());

	compiled_discard(compiled);
	return compiled;
}

PG_FUNCTION_INFO_V1(prepare_explain_script);

Datum
prepare_explain_script(PG_FUNCTION_ARGS)
{
	CompileRequest request = request_from_arguments(fcinfo, 0, 1, 2);

	return return_report(fcinfo, compile_and_discard(&request)->reports);
}

PG_FUNCTION_INFO_V1(prepare_sql_script);

Datum
prepare_sql_script(PG_FUNCTION_ARGS)
{
	CompileRequest request = request_from_arguments(fcinfo, 0, 1, 2);
	Compiled *compiled = recipe_compile(&request);
	const char *note = "";

	/* The step functions are kept, so that the text can be run. */
	foreach_ptr(StepReport, report, compiled->reports)
	{
		if (report->engine == ENGINE_PYTHON)
			note =
				"-- The functions of the Python steps are temporary: they end with this connection.\n";
	}
	PG_RETURN_TEXT_P(cstring_to_text(psprintf("%s%s", note, compiled->sql)));
}

/* Counts tell of rows that the recipe hides, so they take more than SELECT on it. */
static List *
counted_reports(Oid recipe, CompileRequest *request)
{
	require_owner(recipe);

	RoleScope scope = become_owner(recipe);

	request->count_rows = true;

	List *reports = compile_and_discard(request)->reports;

	leave_role(scope);
	return reports;
}

PG_FUNCTION_INFO_V1(prepare_explain_recipe);

Datum
prepare_explain_recipe(PG_FUNCTION_ARGS)
{
	Oid recipe = PG_GETARG_OID(0);
	Definition *definition = definition_load(recipe, AccessShareLock, false);

	return return_report(fcinfo, PG_GETARG_BOOL(1)
									 ? counted_reports(recipe, &definition->request)
									 : definition->reports);
}

PG_FUNCTION_INFO_V1(prepare_sql_recipe);

Datum
prepare_sql_recipe(PG_FUNCTION_ARGS)
{
	Oid recipe = PG_GETARG_OID(0);
	Definition *definition = definition_load(recipe, AccessShareLock, false);

	if (strcmp(definition->names, dependency_names(recipe)) == 0)
		PG_RETURN_TEXT_P(cstring_to_text(definition->sql));

	/* After a rename only the server's own copy of the query is right. */
	int level = restrict_search_path();
	char *query =
		query_value(psprintf("SELECT rtrim(replace(pg_get_viewdef(%u::oid, true), "
							 "E'\\n  WHERE " LIMIT_JIT ";', ''), ';')",
							 recipe));

	AtEOXact_GUC(true, level);

	PG_RETURN_TEXT_P(cstring_to_text(psprintf(
		"-- Names have changed; prepare.refresh() brings back the step comments.\n%s\n",
		query)));
}

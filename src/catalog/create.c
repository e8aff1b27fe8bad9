/*-------------------------------------------------------------------------
 * create.c
 *	  create_recipe() and preview(): the entry points that make a view.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "catalog/call.h"
#include "catalog/dependents.h"
#include "catalog/recipe.h"
#include "util/query.h"

/* Fills in the view's schema and name, and returns the relation already there. */
static Oid
name_view(CompileRequest *request, RangeVar *name)
{
	Oid existing;

	/* As with CREATE VIEW, a view over a temporary table is temporary. */
	if (get_rel_relkind(request->source) != '\0' &&
		get_rel_persistence(request->source) == RELPERSISTENCE_TEMP)
		name->relpersistence = RELPERSISTENCE_TEMP;

	request->view_schema = RangeVarGetAndCheckCreationNamespace(name, NoLock, &existing);
	request->view_name = name->relname;
	return existing;
}

PG_FUNCTION_INFO_V1(prepare_create_recipe);

Datum
prepare_create_recipe(PG_FUNCTION_ARGS)
{
	RangeVar *name = relation_name_argument(fcinfo, 0, "name");
	CompileRequest request = request_from_arguments(fcinfo, 1, 2, 3);
	bool replace = !PG_ARGISNULL(4) && PG_GETARG_BOOL(4);
	Oid existing = name_view(&request, name);

	request.is_stored = true;
	if (OidIsValid(existing))
	{
		if (!replace)
			ereport(ERROR, (errcode(ERRCODE_DUPLICATE_TABLE),
							errmsg("relation \"%s\" already exists", request.view_name),
							definition_load(existing, AccessShareLock, true)
								? errhint("Pass replace => true to replace the recipe.")
								: 0));
		recipe_open_for_edit(existing);
		request.existing_view = existing;
		request.editor = GetUserId();
	}
	return return_report(fcinfo, recipe_save(&request)->reports);
}

static int
count_argument(FunctionCallInfo fcinfo, int position, const char *name)
{
	if (PG_ARGISNULL(position))
		return -1;
	if (PG_GETARG_INT32(position) < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("%s must not be negative", name)));
	return PG_GETARG_INT32(position);
}

PG_FUNCTION_INFO_V1(prepare_preview);

Datum
prepare_preview(PG_FUNCTION_ARGS)
{
	CompileRequest request = request_from_arguments(fcinfo, 0, 1, 2);
	int max_rows = count_argument(fcinfo, 3, "max_rows");
	Oid existing = name_view(&request, makeRangeVar("pg_temp", PREVIEW_NAME, -1));

	request.upto_step = count_argument(fcinfo, 4, "upto_step");
	if (OidIsValid(existing))
	{
		if (existing == request.source)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("the preview cannot be its own source"),
							errhint("Preview the whole script over the original source.")));
		command_run("DROP VIEW pg_temp." PREVIEW_NAME);
	}

	Compiled *compiled = recipe_compile(&request);

	command_run("CREATE TEMP VIEW " PREVIEW_NAME " WITH (security_invoker) AS "
				"SELECT * FROM (\n%s) AS recipe LIMIT %s",
				compiled->sql, max_rows < 0 ? "ALL" : psprintf("%d", max_rows));
	return return_report(fcinfo, compiled->reports);
}

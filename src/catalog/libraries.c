/*-------------------------------------------------------------------------
 * libraries.c
 *	  put_library() and drop_library(): Python modules that steps can import.
 *
 * A step's function holds a copy of the libraries that it imports, so a change
 * compiles the recipes that use one again.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "commands/proclang.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "bridge/interpreter.h"
#include "bridge/step_function.h"
#include "catalog/call.h"
#include "catalog/recipe.h"
#include "catalog/role.h"
#include "functions/text/regex.h"
#include "util/query.h"
#include "util/suggest.h"

constexpr int MAX_LIBRARY_MEGABYTES = 16;

/* Runs a statement as the owner of the table, on which users have only SELECT. */
static uint64
change_libraries(const char *statement)
{
	RoleScope scope = become_owner(
		get_relname_relid("library_sources", get_namespace_oid("prepare", false)));
	uint64 rows = command_run("%s", statement);

	leave_role(scope);
	return rows;
}

/* OID and name of each.  A new module of a package concerns all users of that package. */
static List *
recipes_using(const char *library, bool whole_package)
{
	List *users = NIL;
	List *claimants = query_rows(psprintf(
		"SELECT recipe::oid, recipe FROM prepare.recipes WHERE EXISTS (SELECT FROM "
		"jsonb_path_query((prepare.stored_definition(recipe)).compiled, '$.libraries[*]') AS used "
		"WHERE %s = %s) ORDER BY 1",
		whole_package ? "split_part(used #>> '{}', '.', 1)" : "used #>> '{}'",
		quote_literal_cstr(whole_package ? pnstrdup(library, strcspn(library, "."))
										 : library)));

	/* Anyone can write a rule that lists a library. */
	foreach_ptr(CellText, recipe, claimants)
	{
		if (view_step_functions(atooid(recipe[0])) != NIL)
			users = lappend(users, recipe);
	}
	return users;
}

static char *
name_argument(FunctionCallInfo fcinfo)
{
	check_may_supply_python();
	require_argument(fcinfo, 0, "name");

	char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));
	Regex *module_name =
		regex_compile("[A-Za-z_]\\w{0,99}(\\.[A-Za-z_]\\w{0,99}){0,9}", REGEX_WHOLE);

	if (!regex_find(module_name, name, strlen(name), 0) ||
		(strlen(name) > 3 && strcmp(name + strlen(name) - 3, ".py") == 0))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_NAME), errmsg("invalid library name \"%s\"", name),
			 errhint(
				 "Use the name that code would import, such as \"cleaning\" or \"team.cleaning\".")));
	return name;
}

static void
recipe_error_context(void *name)
{
	errcontext("recipe %s, which imports the library", (char *) name);
}

PG_FUNCTION_INFO_V1(prepare_put_library);

Datum
prepare_put_library(PG_FUNCTION_ARGS)
{
	char *name = name_argument(fcinfo);

	require_argument(fcinfo, 1, "source");

	char *source = text_to_cstring(PG_GETARG_TEXT_PP(1));

	if (strlen(source) > MAX_LIBRARY_MEGABYTES * 1024 * 1024)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("library is larger than %d MB", MAX_LIBRARY_MEGABYTES)));
	if (OidIsValid(get_language_oid(PYTHON_LANGUAGE, true)))
		interpreter_check_library(name, source);

	change_libraries(psprintf("INSERT INTO prepare.library_sources VALUES (%s, %s) "
							  "ON CONFLICT (name) DO UPDATE SET source = excluded.source",
							  quote_literal_cstr(name), quote_literal_cstr(source)));

	foreach_ptr(CellText, recipe, recipes_using(name, true))
	{
		ErrorContextCallback callback = {error_context_stack, recipe_error_context,
										 recipe[1]};

		/* Whoever may supply Python already acts for the server, and so for any owner. */
		error_context_stack = &callback;
		recipe_save_as_owner(
			&definition_load(atooid(recipe[0]), AccessExclusiveLock, false)->request);
		error_context_stack = callback.previous;
	}
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(prepare_drop_library);

Datum
prepare_drop_library(PG_FUNCTION_ARGS)
{
	char *name = name_argument(fcinfo);
	List *users = NIL;

	foreach_ptr(CellText, recipe, recipes_using(name, false))
		users = lappend(users, recipe[1]);
	if (users)
		ereport(ERROR,
				(errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				 errmsg("cannot drop library \"%s\" because recipes import it", name),
				 errdetail("They are %s.", join_names(users))));

	if (change_libraries(psprintf("DELETE FROM prepare.library_sources WHERE name = %s",
								  quote_literal_cstr(name))) == 0)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("library \"%s\" does not exist", name)));
	PG_RETURN_VOID();
}

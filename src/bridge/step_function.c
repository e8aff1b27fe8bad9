/*-------------------------------------------------------------------------
 * step_function.c
 *	  Creates the PL/Python function of a step, and drops it with its recipe.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid_d.h"
#include "catalog/pg_namespace_d.h"
#include "catalog/pg_proc.h"
#include "commands/defrem.h"
#include "commands/event_trigger.h"
#include "commands/proclang.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/syscache.h"

#include "bridge/interpreter.h"
#include "bridge/signature.h"
#include "bridge/step_function.h"
#include "util/citus.h"
#include "util/query.h"
#include "util/suggest.h"

/* Stands for the view's name in the temporary functions of a script that has no view. */
#define NO_VIEW "script"

/* The step functions behind the rules that "rules r" selects by their OID. */
#define FUNCTIONS_OF_RULES                                                                 \
	"JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass "                              \
	"AND d.objid = r.oid AND d.refclassid = 'pg_proc'::regclass "                          \
	"JOIN pg_proc p ON p.oid = d.refobjid AND " IS_STEP_FUNCTION

void
check_may_supply_python(void)
{
	if (!has_privs_of_role(GetUserId(), ROLE_PG_EXECUTE_SERVER_PROGRAM))
		ereport(
			ERROR,
			(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			 errmsg("permission denied to supply Python code"),
			 errdetail(
				 "Python runs as the server's operating-system account, so only superusers and members of \"pg_execute_server_program\" may supply it.")));
}

static List *
view_function_rows(Oid view)
{
	if (!OidIsValid(view))
		return NIL;
	return query_rows(
		psprintf("SELECT DISTINCT p.oid, p.prosrc FROM pg_rewrite r " FUNCTIONS_OF_RULES
				 " JOIN pg_language l ON l.oid = p.prolang AND NOT l.lanpltrusted"
				 " WHERE r.ev_class = %u",
				 view));
}

List *
view_step_functions(Oid view)
{
	List *functions = NIL;

	foreach_ptr(CellText, row, view_function_rows(view))
		functions = lappend_oid(functions, atooid(row[0]));
	return functions;
}

static char *
function_body(Pipeline *pipeline, const char *first_line, const char *code)
{
	StringInfo body = makeStringInfo();

	appendStringInfo(body, "%slibraries = {", first_line);
	foreach_ptr(CellText, library, imported_libraries(code))
	{
		escape_json(body, library[0]);
		appendStringInfoString(body, ": ");
		escape_json(body, library[1]);
		appendStringInfoString(body, ", ");
		if (name_position(pipeline->libraries, library[0]) < 0)
			pipeline->libraries = lappend(pipeline->libraries, library[0]);
	}
	appendStringInfoString(body, "}\nimport prepare_runtime\n"
								 "return prepare_runtime.serve(batch, step, libraries)\n");
	return body->data;
}

/* The nth name to try for the current step's function, from 1 */
static char *
function_name(const Pipeline *pipeline, int attempt)
{
	const char *view = pipeline->request->view_name;
	char *label = psprintf("_step%d", pipeline->step->number);

	return makeObjectName(view ? view : NO_VIEW, nullptr,
						  attempt > 1 ? psprintf("%s_%d", label, attempt) : label);
}

static bool
is_own_function(HeapTuple tuple, Oid language, const char *body)
{
	Form_pg_proc form = (Form_pg_proc) GETSTRUCT(tuple);
	bool is_null;
	Datum source = SysCacheGetAttr(PROCNAMEARGSNSP, tuple, Anum_pg_proc_prosrc, &is_null);

	return form->proowner == GetUserId() && form->prolang == language &&
		   strcmp(TextDatumGetCString(source), body) == 0;
}

/* CREATE FUNCTION would insist on a superuser, as the language is untrusted. */
static Oid
create_function(const char *name, Oid schema, oidvector *arguments, Oid language,
				const char *body)
{
	Datum argument_name = CStringGetTextDatum("batch");

	if (schema_aclcheck(schema, GetUserId(), ACL_CREATE) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(schema));

	ObjectAddress function = ProcedureCreate(
		name, schema, false, true, BYTEAOID, GetUserId(), language, InvalidOid, body,
		nullptr, nullptr, PROKIND_FUNCTION, false, false, true, PROVOLATILE_VOLATILE,
		PROPARALLEL_SAFE, arguments, PointerGetDatum(nullptr), PointerGetDatum(nullptr),
		PointerGetDatum(
			construct_array(&argument_name, 1, TEXTOID, -1, false, TYPALIGN_INT)),
		NIL, NO_TRANSFORMS, PointerGetDatum(nullptr), InvalidOid, 100, 1);

	/* Whatever the default privileges, the grants on the view decide who reads. */
	CommandCounterIncrement();
	if (function_aclcheck(function.objectId, ACL_ID_PUBLIC, ACL_EXECUTE) != ACLCHECK_OK)
		command_run("GRANT EXECUTE ON FUNCTION %s TO PUBLIC",
					format_procedure_qualified(function.objectId));
	return function.objectId;
}

/* sql() leaves a script's functions behind, so one with the same body is used again. */
static Oid
function_with_body(Pipeline *pipeline, Oid language, const char *body)
{
	const CompileRequest *request = pipeline->request;
	Oid schema = request->view_name
					 ? request->view_schema
					 : RangeVarGetCreationNamespace(makeRangeVar("pg_temp", NO_VIEW, -1));
	Oid type = BYTEAOID;
	oidvector *arguments = buildoidvector(&type, 1);

	for (int attempt = 1;; attempt++)
	{
		char *name = function_name(pipeline, attempt);
		HeapTuple tuple =
			SearchSysCache3(PROCNAMEARGSNSP, CStringGetDatum(name),
							PointerGetDatum(arguments), ObjectIdGetDatum(schema));

		if (!HeapTupleIsValid(tuple))
		{
			Oid created = create_function(name, schema, arguments, language, body);

			pipeline->step_functions = lappend_oid(pipeline->step_functions, created);
			return created;
		}

		Oid found = ((Form_pg_proc) GETSTRUCT(tuple))->oid;
		bool is_usable = !request->view_name && is_own_function(tuple, language, body);

		ReleaseSysCache(tuple);
		if (is_usable)
			return found;
	}
}

Oid
step_function(Pipeline *pipeline, const char *settings, const char *code)
{
	char *first_line = psprintf("step = {%s}\n", settings);
	char *body = function_body(pipeline, first_line, code);
	bool has_this_code = false;

	/* Code that a recipe already runs is not being supplied, whoever owns it by now. */
	foreach_ptr(CellText, row, view_function_rows(pipeline->request->existing_view))
	{
		if (strcmp(row[1], body) == 0)
			return atooid(row[0]);
		has_this_code |= strncmp(row[1], first_line, strlen(first_line)) == 0;
	}
	if (!has_this_code)
		check_may_supply_python();

	Oid language = get_language_oid(PYTHON_LANGUAGE, true);

	if (!OidIsValid(language))
	{
		step_unsupported(pipeline, "PL/Python is not installed in this database",
						 "Have a superuser run CREATE EXTENSION " PYTHON_LANGUAGE ".");
		return InvalidOid;
	}
	return function_with_body(pipeline, language, body);
}

void
drop_unused_step_functions(const List *functions)
{
	foreach_oid(function, functions)
	{
		ObjectAddress address = {ProcedureRelationId, function, 0};

		if (query_value(psprintf("SELECT oid FROM pg_proc p WHERE oid = %u AND NOT EXISTS ("
								 "SELECT FROM pg_depend "
								 "WHERE refclassid = p.tableoid AND refobjid = p.oid)",
								 function)) &&
			!citus_drop_function(function))
			performDeletion(&address, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	}
}

PG_FUNCTION_INFO_V1(prepare_drop_step_functions);

/*
 * A dependency of the function on the view would be lost in a dump, so an event
 * trigger does its job.  A read-only query runs on the snapshot of the DROP
 * itself, in which the dropped rules still have their dependencies.
 */
Datum
prepare_drop_step_functions(PG_FUNCTION_ARGS)
{
	MemoryContext caller = CurrentMemoryContext;
	List *functions = NIL;

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR, (errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
						errmsg("not called as an event trigger")));

	/* A dump sets this.  It drops the functions itself, or needs them for the view. */
	if (!check_function_bodies)
		PG_RETURN_VOID();

	/* Those that sql() left outlive any view that was made of its text. */
	SPI_connect();
	SPI_execute(psprintf("SELECT DISTINCT p.oid FROM (SELECT objid AS oid "
						 "FROM pg_event_trigger_dropped_objects() "
						 "WHERE object_type = 'rule') r " FUNCTIONS_OF_RULES
						 " WHERE p.pronamespace <> pg_my_temp_schema() "
						 "OR NOT starts_with(p.proname, '" NO_VIEW "__step')"),
				true, 0);
	MemoryContextSwitchTo(caller);
	for (uint64 i = 0; i < SPI_processed; i++)
		functions = lappend_oid(functions, atooid(SPI_getvalue(SPI_tuptable->vals[i],
															   SPI_tuptable->tupdesc, 1)));
	SPI_finish();

	citus_leave_to_workers(functions);
	drop_unused_step_functions(functions);
	PG_RETURN_VOID();
}

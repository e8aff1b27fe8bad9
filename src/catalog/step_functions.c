/*-------------------------------------------------------------------------
 * step_functions.c
 *	  The lifetime of the PL/Python functions behind a recipe's steps.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/dependency.h"
#include "catalog/pg_proc.h"

#include "catalog/step_functions.h"
#include "util/query.h"

List *
view_step_functions(Oid view)
{
	List *functions = NIL;

	foreach_ptr(
		char *, row,
		query_rows(psprintf(
			"SELECT DISTINCT p.oid FROM pg_rewrite r "
			"JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid "
			"JOIN pg_proc p ON d.refclassid = 'pg_proc'::regclass AND d.refobjid = p.oid "
			"WHERE r.ev_class = %u AND p.prosrc LIKE '%%prepare_runtime.serve(%%'",
			view)))
		functions = lappend_oid(functions, atooid(row[0]));
	return functions;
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
								 function)))
			performDeletion(&address, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	}
}

/*-------------------------------------------------------------------------
 * citus.c
 *	  Talks to Citus through its SQL interface, so that the build does not need it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_class_d.h"
#include "catalog/pg_proc_d.h"
#include "commands/extension.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"

#include "util/citus.h"
#include "util/lineage.h"

static bool
has_citus(void)
{
	return OidIsValid(get_extension_oid("citus", true));
}

static char *
citus_value(const char *sql)
{
	return has_citus() ? query_value(sql) : nullptr;
}

bool
citus_manages(Oid relation)
{
	return citus_value(
		psprintf("SELECT 1 FROM pg_dist_partition WHERE logicalrelid::oid = %u", relation));
}

bool
citus_is_behind(const List *relations)
{
	foreach_oid(relation, has_citus() ? relations_behind(relations) : NIL)
	{
		if (citus_manages(relation))
			return true;
	}
	return false;
}

AttrNumber
citus_distribution_column(Oid relation)
{
	char *name = citus_value(psprintf(
		"SELECT column_to_column_name(logicalrelid, partkey) FROM pg_dist_partition "
		"WHERE logicalrelid::oid = %u AND partkey IS NOT NULL",
		relation));

	return name ? get_attnum(relation, name) : InvalidAttrNumber;
}

static bool
is_on_workers(Oid catalog, Oid object)
{
	return citus_value(psprintf(
		"SELECT 1 FROM pg_dist_object WHERE classid = %u AND objid = %u", catalog, object));
}

void
citus_expect_ddl(Oid source)
{
	if (OidIsValid(source) && citus_is_behind(list_make1_oid(source)))
		set_config_option("citus.multi_shard_modify_mode", "sequential", PGC_USERSET,
						  PGC_S_SESSION, GUC_ACTION_LOCAL, true, 0, false);
}

void
citus_run_locally(const char *command)
{
	int level = NewGUCNestLevel();

	if (has_citus())
		set_config_option("citus.enable_ddl_propagation", "off", PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);
	command_run("%s", command);
	AtEOXact_GUC(true, level);
}

static void
update_error_context(void *arg)
{
	errcontext(
		"updating Citus's copies of a recipe, whose columns can only be added to; drop and create the recipe to change them");
}

/* Citus copies a view when its source is distributed later, or a view is made over it. */
void
citus_update_view(Oid view)
{
	if (!is_on_workers(RelationRelationId, view))
		return;

	ErrorContextCallback callback = {error_context_stack, update_error_context, nullptr};
	int level = restrict_search_path();
	char *command = query_value(psprintf(
		"SELECT concat('CREATE OR REPLACE VIEW ', oid::regclass, "
		"' WITH (' || array_to_string(reloptions, ', ') || ')', ' AS ', pg_get_viewdef(oid)) "
		"FROM pg_class WHERE oid = %u",
		view));

	AtEOXact_GUC(true, level);
	error_context_stack = &callback;
	command_run("%s", command);
	error_context_stack = callback.previous;
}

/* Workers let only a superuser create a function in an untrusted language. */
static void
run_as_citus_owner(const char *command)
{
	Oid owner =
		atooid(query_value("SELECT extowner FROM pg_extension WHERE extname = 'citus'"));
	Oid user;
	int context;

	GetUserIdAndSecContext(&user, &context);
	SetUserIdAndSecContext(owner, context | SECURITY_LOCAL_USERID_CHANGE |
									  SECURITY_RESTRICTED_OPERATION);
	command_run("%s", command);
	SetUserIdAndSecContext(user, context);
}

void
citus_send_function(Oid function)
{
	if (has_citus() && !is_on_workers(ProcedureRelationId, function))
		run_as_citus_owner(
			psprintf("SELECT create_distributed_function(%u::oid)", function));
}

bool
citus_drop_function(Oid function)
{
	if (!is_on_workers(ProcedureRelationId, function))
		return false;
	run_as_citus_owner(psprintf("DROP FUNCTION %s", format_procedure_qualified(function)));
	return true;
}

void
citus_leave_to_workers(const List *functions)
{
	if (functions == NIL || !has_citus())
		return;

	/* A read-only query runs on the DROP's snapshot, in which the view is still listed. */
	SPI_connect();
	SPI_execute("SELECT FROM pg_event_trigger_dropped_objects() "
				"JOIN pg_dist_object USING (classid, objid) WHERE object_type = 'view'",
				true, 1);

	bool has_copies = SPI_processed > 0;

	SPI_finish();
	foreach_oid(function, has_copies ? functions : NIL)
		run_as_citus_owner(
			psprintf("DELETE FROM pg_dist_object WHERE classid = %u AND objid = %u",
					 ProcedureRelationId, function));
}

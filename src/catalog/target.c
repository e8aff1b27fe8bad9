/*-------------------------------------------------------------------------
 * target.c
 *	  The table that a build writes: its lock, its checks and its columns.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/catalog.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "catalog/shape.h"
#include "catalog/target.h"
#include "sqlgen/expr.h"
#include "util/lineage.h"
#include "util/query.h"
#include "util/suggest.h"

/* Keeps our advisory locks apart from those of pg_advisory_lock(), which uses 1 and 2. */
constexpr int TARGET_NAME_LOCK_SPACE = 0x7072;

/* Runs before the lock is taken, so that only a role that may write can hold it. */
static void
check_existing(const RangeVar *name, Oid relid, Oid previous, void *arg)
{
	BuildMode mode = *(BuildMode *) arg;
	char kind = get_rel_relkind(relid);

	if (kind == '\0')
		return;
	if (mode == BUILD_CREATE)
		ereport(ERROR,
				(errcode(ERRCODE_DUPLICATE_TABLE),
				 errmsg("relation \"%s\" already exists", name->relname),
				 errhint("Pass mode => 'replace' or mode => 'append' to write to it.")));
	if ((kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE &&
		 kind != RELKIND_FOREIGN_TABLE) ||
		IsCatalogRelationOid(relid))
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("cannot build into \"%s\"", name->relname),
						errdetail("A target must be a user's table or a foreign table.")));

	if ((pg_class_aclcheck(relid, GetUserId(), ACL_INSERT) != ACLCHECK_OK &&
		 pg_attribute_aclcheck_all(relid, GetUserId(), ACL_INSERT, ACLMASK_ANY) !=
			 ACLCHECK_OK) ||
		(mode == BUILD_REPLACE &&
		 pg_class_aclcheck(relid, GetUserId(), ACL_DELETE) != ACLCHECK_OK))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, name->relname);
}

/* Stands in for the lock on a table that does not exist yet. */
static void
lock_name(Oid schema, const char *name)
{
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, schema,
						 hash_bytes((const unsigned char *) name, strlen(name)),
						 TARGET_NAME_LOCK_SPACE);
	LockAcquire(&tag, ExclusiveLock, false, false);
	AcceptInvalidationMessages();
}

Target *
target_lock(RangeVar *name, BuildMode mode)
{
	/* Both conflict with themselves and let readers in.  The first keeps writers out. */
	LOCKMODE lock =
		mode == BUILD_REPLACE ? ShareRowExclusiveLock : ShareUpdateExclusiveLock;
	Target *target = palloc0_object(Target);

	target->mode = mode;
	target->name = name->relname;
	target->relid =
		RangeVarGetRelidExtended(name, lock, RVR_MISSING_OK, check_existing, &mode);
	if (!OidIsValid(target->relid))
	{
		target->schema = RangeVarGetAndCheckCreationNamespace(name, NoLock, nullptr);
		lock_name(target->schema, target->name);
		target->relid =
			RangeVarGetRelidExtended(name, lock, RVR_MISSING_OK, check_existing, &mode);
	}

	target->is_new = !OidIsValid(target->relid);
	if (!target->is_new)
		target->tree = find_all_inheritors(target->relid, lock, nullptr);
	if (target->is_new || get_rel_persistence(target->relid) != RELPERSISTENCE_TEMP)
		PreventCommandIfReadOnly("a build");
	return target;
}

static char *
column_definition(Form_pg_attribute column)
{
	return psprintf("%s %s", column_name_sql(column), column_type_sql(column));
}

static void
create_table(Target *target, const List *shape)
{
	List *columns = NIL;

	foreach_ptr(FormData_pg_attribute, column, shape)
		columns = lappend(columns, column_definition(column));
	command_run("CREATE TABLE %s (%s)",
				quote_qualified_identifier(get_namespace_name_or_temp(target->schema),
										   target->name),
				join_names(columns));
	target->relid = get_relname_relid(target->name, target->schema);
}

static void
refuse_if_read(const Target *target, const List *inputs)
{
	foreach_oid(table, target->tree)
	{
		if (list_member_oid(inputs, table))
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("cannot build into \"%s\", which the recipe reads", target->name),
				 table == target->relid
					 ? 0
					 : errdetail("It reads \"%s\", a part of it.", get_rel_name(table)),
				 errhint("Build into another table.")));
	}
}

/* Emptying the target must not reach into the tables that refer to it. */
static void
refuse_cascading_keys(Oid table)
{
	List *keys = catalog_rows(psprintf(
		"SELECT conname, conrelid FROM pg_constraint WHERE confrelid = %u AND contype = 'f' "
		"AND confdeltype IN ('c', 'n', 'd') ORDER BY conparentid, conname LIMIT 1",
		table));

	foreach_ptr(CellText, key, keys)
		ereport(
			ERROR,
			(errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
			 errmsg("cannot replace the rows of \"%s\"", get_rel_name(table)),
			 errdetail("Foreign key \"%s\" would delete or change rows of \"%s\".", key[0],
					   get_rel_name(atooid(key[1]))),
			 errhint(
				 "Make the key ON DELETE NO ACTION; it is then checked against the new rows.")));
}

void
target_prepare(Target *target, const List *shape, const List *inputs)
{
	if (target->is_new)
	{
		create_table(target, shape);
		return;
	}

	refuse_if_read(target, inputs);
	target_check_drift(target, shape);
	foreach_oid(table, target->mode == BUILD_REPLACE ? target->tree : NIL)
		refuse_cascading_keys(table);
}

void
target_add_columns(const Target *target)
{
	List *commands = NIL;

	foreach_ptr(FormData_pg_attribute, given, target->added)
	{
		FormData_pg_attribute column = *given;

		/* Checking a domain rewrites the table, which older snapshots then see empty. */
		if (DomainHasConstraints(column.atttypid))
			column.atttypid = getBaseTypeAndTypmod(column.atttypid, &column.atttypmod);
		commands = lappend(commands, psprintf("ADD %s", column_definition(&column)));
	}
	if (commands)
		command_run("ALTER TABLE %s %s", sql_relation_name(target->relid),
					join_names(commands));
}

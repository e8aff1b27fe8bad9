/*-------------------------------------------------------------------------
 * target.c
 *	  The table that a build writes: its lock, its checks and its columns.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/catalog.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "rewrite/rewriteHandler.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "catalog/shape.h"
#include "catalog/target.h"
#include "sqlgen/expr.h"
#include "util/lineage.h"
#include "util/query.h"
#include "util/suggest.h"

/* Keeps our advisory locks apart from those of pg_advisory_lock(), which uses 1 and 2. */
#define TARGET_NAME_LOCK_SPACE 0x7072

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
		target->schema = RangeVarGetAndCheckCreationNamespace(name, NoLock, NULL);
		lock_name(target->schema, target->name);
		target->relid =
			RangeVarGetRelidExtended(name, lock, RVR_MISSING_OK, check_existing, &mode);
	}

	target->is_new = !OidIsValid(target->relid);
	if (!target->is_new)
		target->tree = find_all_inheritors(target->relid, lock, NULL);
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

/* How many digits a number may have on each side of the point, if there is a limit. */
static bool
digit_limits(Oid type, int32 typmod, int *before, int *after)
{
	*after = 0;
	*before = type == INT2OID ? 5 : type == INT4OID ? 10 : 19;
	if (type == INT2OID || type == INT4OID || type == INT8OID)
		return true;
	if (type != NUMERICOID || typmod < 0)
		return false;

	/* The precision is in the high half, and the scale in 11 bits with a sign. */
	*after = (((typmod - VARHDRSZ) & 0x7ff) ^ 1024) - 1024;
	*before = ((typmod - VARHDRSZ) >> 16) - *after;
	return true;
}

/* Does every value of one type arrive in the other unchanged?  A domain checks its own. */
static bool
holds_every_value(Form_pg_attribute stored, Form_pg_attribute given)
{
	int32 to_mod = stored->atttypmod;
	int32 from_mod = given->atttypmod;
	Oid to = getBaseTypeAndTypmod(stored->atttypid, &to_mod);
	Oid from = getBaseTypeAndTypmod(given->atttypid, &from_mod);
	int from_before, from_after, to_before, to_after;

	if (to == from && (to_mod < 0 || to_mod == from_mod))
		return true;

	switch (to)
	{
		case TEXTOID:
		case VARCHAROID:
			return (from == TEXTOID || from == VARCHAROID) &&
				   (to_mod < 0 || (from_mod >= 0 && from_mod <= to_mod));
		case INT4OID:
			return from == INT2OID;
		case INT8OID:
		case FLOAT8OID:
			return from == INT2OID || from == INT4OID;
		case NUMERICOID:
			return digit_limits(from, from_mod, &from_before, &from_after) &&
				   (!digit_limits(to, to_mod, &to_before, &to_after) ||
					(from_before <= to_before && from_after <= to_after));
		default:
			return false;
	}
}

static void
check_given_column(const Target *target, Form_pg_attribute stored, Form_pg_attribute given)
{
	const char *name = NameStr(given->attname);

	if (stored == NULL && target->mode == BUILD_APPEND)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
						errmsg("column \"%s\" of the recipe is not in table \"%s\"", name,
							   target->name),
						errhint("Add it to the table, or build with mode => 'replace'.")));
	if (stored == NULL)
		return;

	if (stored->attgenerated)
		ereport(ERROR, (errcode(ERRCODE_GENERATED_ALWAYS),
						errmsg("column \"%s\" of the recipe is generated in table \"%s\"",
							   name, target->name),
						errhint("Remove it from the recipe.")));
	if (!holds_every_value(stored, given))
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("column \"%s\" is %s in the recipe, but %s in table \"%s\"", name,
						format_type_with_typemod(given->atttypid, given->atttypmod),
						format_type_with_typemod(stored->atttypid, stored->atttypmod),
						target->name),
				 errhint("Change the type of the table's column, or add a Cast step.")));
}

static void
check_drift(Target *target, const List *shape)
{
	List *existing = shape_of_relation(target->relid);
	Relation table = table_open(target->relid, NoLock);

	foreach_ptr(FormData_pg_attribute, stored, existing)
	{
		if (shape_find(shape, &stored->attname) == NULL &&
			build_column_default(table, stored->attnum) == NULL)
			ereport(ERROR,
					(errcode(ERRCODE_UNDEFINED_COLUMN),
					 errmsg("column \"%s\" of table \"%s\" is not in the recipe",
							NameStr(stored->attname), target->name),
					 errhint("Drop the column, give it a default, or add a step that "
							 "makes it.")));
	}
	table_close(table, NoLock);

	foreach_ptr(FormData_pg_attribute, given, shape)
	{
		Form_pg_attribute stored = shape_find(existing, &given->attname);

		check_given_column(target, stored, given);
		if (stored == NULL)
			target->added = lappend(target->added, given);
	}
	if (target->added && !relation_ownercheck(target->relid, GetUserId()))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("must be owner of table \"%s\" to add %s", target->name,
							   shape_names(target->added))));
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
	check_drift(target, shape);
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

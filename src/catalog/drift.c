/*-------------------------------------------------------------------------
 * drift.c
 *	  Whether an existing table can take a recipe's columns, with no value changed.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_class_d.h"
#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "rewrite/rewriteHandler.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "catalog/shape.h"
#include "catalog/target.h"
#include "util/typmod.h"

/* How many digits a number may have on each side of the point, if there is a limit. */
static bool
digit_limits(Oid type, int32 typmod, DigitLimits *limits)
{
	if (type != INT2OID && type != INT4OID && type != INT8OID)
		return type == NUMERICOID && numeric_digit_limits(typmod, limits);
	*limits = (DigitLimits){.before = type == INT2OID ? 5 : type == INT4OID ? 10 : 19};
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
	DigitLimits has, holds;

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
			return digit_limits(from, from_mod, &has) &&
				   (!digit_limits(to, to_mod, &holds) ||
					(has.before <= holds.before && has.after <= holds.after));
		default:
			return false;
	}
}

static void
check_given_column(const Target *target, Form_pg_attribute stored, Form_pg_attribute given)
{
	const char *name = NameStr(given->attname);

	if (stored == nullptr && target->mode == BUILD_APPEND)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
						errmsg("column \"%s\" of the recipe is not in table \"%s\"", name,
							   target->name),
						errhint("Add it to the table, or build with mode => 'replace'.")));
	if (stored == nullptr)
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

void
target_check_drift(Target *target, const List *shape)
{
	List *existing = shape_of_relation(target->relid);
	Relation table = table_open(target->relid, NoLock);

	foreach_ptr(FormData_pg_attribute, stored, existing)
	{
		if (shape_find(shape, &stored->attname) == nullptr &&
			build_column_default(table, stored->attnum) == nullptr)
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
		if (stored == nullptr)
			target->added = lappend(target->added, given);
	}
	if (target->added && !relation_ownercheck(target->relid, GetUserId()))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("must be owner of table \"%s\" to add %s", target->name,
							   shape_names(target->added))));
}

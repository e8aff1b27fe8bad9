/*-------------------------------------------------------------------------
 * cast.c
 *	  The step that gives columns an SQL type.
 *
 * A conversion that may fail is one volatile call that gives the value.  Were the
 * check apart from it, a later filter on the value would drop bad rows unseen.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "functions/types/convert.h"
#include "functions/types/narrowest.h"
#include "processors/cast.h"
#include "processors/operands.h"
#include "sqlgen/date_cell.h"
#include "util/query.h"
#include "util/typmod.h"

#define AUTO_REMEDY "Call prepare.refresh() on the recipe to choose the type again."

typedef struct Target
{
	Oid typid;
	int32 typmod;
} Target;

/* Built-in SQL for the conversions that cannot fail; else nullptr. */
static SqlExpr *
certain_cast(SqlExpr *value, Oid target)
{
	Oid source = getBaseType(value->typid);
	CellClass class = cell_class(value);

	if (source == target)
		return sql_cast(value, target);
	if (target == TEXTOID || target == VARCHAROID)
		return sql_cast(cell_text(value), target);
	if (class == CELL_INTEGER &&
		(target == INT8OID || target == NUMERICOID || target == FLOAT8OID ||
		 target == FLOAT4OID || (target == INT4OID && source == INT2OID)))
		return sql_cast(value, target);
	if (class == CELL_FLOAT && target == FLOAT8OID)
		return float_as_double(value);
	if (class == CELL_TIMESTAMP && target == DATEOID)
		return sql_cast(value, target);
	if (class == CELL_TIMESTAMP && target == TIMESTAMPTZOID)
		return cell_instant(value);
	if (class == CELL_TIMESTAMPTZ &&
		(target == TIMESTAMPOID || target == DATEOID || target == TIMEOID))
		return sql_cast(cell_timestamp(value), target);
	return nullptr;
}

SqlExpr *
cell_try_cast(SqlExpr *value, Oid typid)
{
	SqlExpr *certain = certain_cast(value, typid);

	return certain ? certain
				   : sql_call(typid, "prepare.try_cast", sql_typed(value), sql_null(typid));
}

/* Shows the type and its modifier on the column.  The value must be known to fit. */
static SqlExpr *
labelled(SqlExpr *value, Target target)
{
	if (value->typid == target.typid && target.typmod < 0)
		return value;

	SqlExpr *cast =
		sql_template(target.typid, "$1::$2", value,
					 sql_verbatim(InvalidOid, sql_type_name(target.typid, target.typmod)));

	cast->typmod = target.typmod;
	return cast;
}

static SqlExpr *
problem_text(const Step *step, const Column *column, Target target)
{
	return sql_string(psprintf("step %d (%s): value of column \"%s\" does not fit type %s",
							   step->number, step->type, column->name,
							   sql_type_name(target.typid, target.typmod)));
}

static const char *
cast_remedy(const SqlExpr *value, Oid typid)
{
	const SqlExpr *result = sql_null(typid);
	const char *example = "";

	if (cell_class(value) == CELL_TEXT && cell_is_number(result))
		example = ", such as NumericalFormatConverter";
	else if (cell_class(value) == CELL_TEXT && cell_is_temporal(result))
		example = ", such as DateParser";
	return psprintf(
		"Clean the value in an earlier step%s, or set \"onInvalid\" to \"empty\".",
		example);
}

/* Does numeric(p, s) have room for every value of an exact number's type? */
static bool
always_fits_numeric(const SqlExpr *value, int32 typmod)
{
	DigitLimits room;
	DigitLimits needed = {};

	if (value->typid == INT2OID || value->typid == INT4OID || value->typid == INT8OID)
		needed.before = value->typid == INT2OID ? 5 : value->typid == INT4OID ? 10 : 19;
	else if (value->typid != NUMERICOID || !numeric_digit_limits(value->typmod, &needed))
		return false;

	/* Rounding may carry into one more digit. */
	return numeric_digit_limits(typmod, &room) &&
		   room.before >= needed.before + (room.after < needed.after);
}

/* The text of a boolean or of money is no number, but each has one. */
static SqlExpr *
as_number(SqlExpr *value)
{
	if (cell_class(value) == CELL_BOOLEAN)
		return sql_cast(value, INT4OID);
	return getBaseType(value->typid) == MONEYOID ? sql_cast(value, NUMERICOID) : value;
}

/* nullptr unless built-in SQL can do it without failing. */
static SqlExpr *
cast_in_sql(SqlExpr *value, Target target)
{
	if (value->typid == target.typid &&
		(target.typmod < 0 || value->typmod == target.typmod))
		return value;
	if (target.typid == NUMERICOID && always_fits_numeric(value, target.typmod))
		return labelled(value, target);
	return target.typmod < 0 && getBaseType(target.typid) == target.typid
			   ? certain_cast(value, target.typid)
			   : nullptr;
}

static SqlExpr *
cast_column(const Step *step, const Column *column, Target target, bool fails)
{
	Target base = target;

	base.typid = getBaseTypeAndTypmod(target.typid, &base.typmod);

	SqlExpr *value =
		cell_is_number(sql_null(base.typid)) ? as_number(column->value) : column->value;
	SqlExpr *certain = cast_in_sql(value, target);

	if (certain)
		return certain;

	List *arguments = SQL_LIST(sql_typed(value), sql_null(base.typid));

	if (fails || base.typmod >= 0)
		arguments = lappend(arguments, sql_integer(base.typmod));
	if (!fails)
		return labelled(sql_call_list(base.typid, "prepare.try_cast", arguments), target);

	arguments = lappend(arguments, problem_text(step, column, target));
	arguments = lappend(arguments, sql_string(cast_remedy(value, base.typid)));
	if (base.typid != target.typid)
		arguments =
			lappend(arguments, sql_literal(sql_type_name(target.typid, -1), REGTYPEOID));
	return sql_pinned(
		labelled(sql_call_list(base.typid, "prepare.cast_or_reject", arguments), target));
}

/* For each column the types that hold all of its values, found in one pass. */
static char **
measure_fits(Pipeline *pipeline, const List *columns)
{
	List *values = NIL;
	StringInfo totals = makeStringInfo();

	foreach_ptr(Column, column, columns)
	{
		values = lappend(values,
						 sql_call(INT4OID, "prepare.text_fits", cell_text(column->value)));
		appendStringInfo(totals, "%sbit_and(c%d)", totals->len ? ", " : "",
						 list_length(values));
	}
	return linitial(query_rows(psprintf("SELECT %s FROM (%s) AS measured", totals->data,
										pipeline_select(pipeline, values))));
}

/* A later "007" is no more a bigint than an earlier one would have been. */
static SqlExpr *
cast_losslessly(const Step *step, const Column *column, Oid typid, bool fails)
{
	const char *function = "prepare.cast_losslessly";
	SqlExpr *cell = cell_text(column->value);

	if (!fails)
		return sql_call(typid, function, cell, sql_null(typid));
	return sql_pinned(sql_call(typid, function, cell, sql_null(typid),
							   problem_text(step, column, (Target){typid, -1}),
							   sql_string(AUTO_REMEDY)));
}

static void
cast_to_narrowest(Pipeline *pipeline, const List *columns, bool fails)
{
	List *texts = NIL;

	foreach_ptr(Column, column, columns)
	{
		if (cell_class(column->value) == CELL_TEXT)
			texts = lappend(texts, column);
	}
	if (texts == NIL || pipeline->is_incomplete)
		return;

	char **measured = measure_fits(pipeline, texts);

	foreach_ptr(Column, column, texts)
	{
		const char *bits = measured[foreach_current_index(column)];
		int fits =
			step_output_fits(pipeline, column->name, bits ? pg_strtoint32(bits) : FITS_ALL);

		if (narrowest_type(fits) != TEXTOID)
			column_update(
				pipeline, column,
				cast_losslessly(pipeline->step, column, narrowest_type(fits), fails));
	}
}

static Target
target_type(const Pipeline *pipeline, const char *name, bool fails)
{
	Target target;

	pipeline_type(pipeline, name, &target.typid, &target.typmod);
	if (!type_is_convertible(target.typid))
		ereport(
			ERROR,
			(errcode(ERRCODE_CANNOT_COERCE),
			 errmsg("cannot cast to type %s", format_type_be(target.typid)),
			 errdetail(
				 "The type depends on settings, cuts values short, or is not for columns.")));
	if (!fails && !type_converts_softly(target.typid))
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg("\"onInvalid\" cannot be \"empty\" for type %s",
					format_type_be(target.typid)),
			 errhint(
				 "Cast to a built-in type or an enum, or clear invalid cells in an earlier step.")));
	return target;
}

static void
compile_cast(Pipeline *pipeline, const Step *step)
{
	bool fails = step_chose(step, "onInvalid", "error");
	List *columns = step_scope(pipeline);

	step_require(step, "to");
	if (pg_strcasecmp(step_string(step, "to"), "auto") == 0)
	{
		cast_to_narrowest(pipeline, columns, fails);
		return;
	}

	Target target = target_type(pipeline, step_string(step, "to"), fails);

	foreach_ptr(Column, column, columns)
		column_update(pipeline, column, cast_column(step, column, target, fails));
}

/* clang-format off */
const Processor cast_processors[] = {
	{
		.name = "Cast",
		.summary = "Converts columns to an SQL type, or to the narrowest that fits.",
		.notes = "Empty cells become NULL, except in `text` and `varchar` with no length. Spaces around a number, boolean or date are ignored. "
			"Numbers are plain (`-1.5`, `2e3`), dates ISO 8601 or RFC 822, arrays JSON or PostgreSQL's form. A time with no zone is in UTC.\n\n"
			"A fraction does not fit an integer type, nor long text a `varchar(n)`. "
			"`numeric(p, s)` rounds to its scale, `date` drops the time of day, and `true` is the number 1. "
			"Only rows that earlier steps kept are checked. Domains and types from extensions need `onInvalid: error`.\n\n"
			"`auto` reads the text columns once, when the recipe is compiled, and picks `boolean`, `bigint`, `double precision`, `numeric`, "
			"`date`, `timestamp` or `timestamptz` if that loses nothing, so a column with `007` stays text. A later value that would lose something is invalid.",
		.params = PARAMS(SCOPE_PARAMS,
			REQUIRED("to", PARAM_STRING, "An SQL type such as `numeric(10, 2)`, or `auto`."),
			CHOICE("onInvalid", "error|empty", "error", "What a value that does not fit gives: an error that names it, or an empty cell.")),
		.example = EXAMPLE({"columns": ["amount"], "to": "numeric(10, 2)", "onInvalid": "empty"}),
		.compile = compile_cast,
	},
	{}
};
/* clang-format on */

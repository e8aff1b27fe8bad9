/*-------------------------------------------------------------------------
 * round.c
 *	  The processor that rounds numbers.
 *
 * Built-in SQL serves wherever it rounds as the digits of a cell would be.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "functions/numbers/number.h"
#include "processors/cast.h"
#include "processors/operands.h"

static SqlExpr *
round_call(SqlExpr *value, Rounding rounding)
{
	bool has_mode = rounding.mode != ROUND_NEAREST || rounding.digits > 0;

	return sql_call(
		value->typid, "prepare.round_number", sql_typed(value),
		sql_integer(rounding.places),
		has_mode ? sql_string(list_nth(split_choices(ROUND_MODE_NAMES), rounding.mode))
				 : nullptr,
		rounding.digits > 0 ? sql_integer(rounding.digits) : nullptr);
}

static SqlExpr *
rounded_numeric(SqlExpr *value, Rounding rounding)
{
	bool is_floor = rounding.mode == ROUND_FLOOR;

	/* As for a float, a value stays if its result would overflow. */
	if (rounding.digits > 0)
		return sql_call(NUMERICOID, "coalesce",
						cell_try_cast(round_call(cell_text(value), rounding), NUMERICOID),
						value);
	if (rounding.mode == ROUND_NEAREST)
		return sql_call(NUMERICOID, "round", value, sql_integer(rounding.places));
	if (rounding.places == 0)
		return sql_call(NUMERICOID, is_floor ? "floor" : "ceil", value);

	/* Cutting digits off is right on one side of zero, and a step short on the other. */
	return sql_template(
		NUMERICOID,
		is_floor
			? "CASE WHEN $1 < 0 AND trunc($1, $2) <> $1 THEN trunc($1, $2) - $3 ELSE trunc($1, $2) END"
			: "CASE WHEN trunc($1, $2) < $1 THEN trunc($1, $2) + $3 ELSE trunc($1, $2) END",
		value, sql_integer(rounding.places),
		sql_literal(psprintf("1e%d", -rounding.places), NUMERICOID));
}

static SqlExpr *
rounded_integer(SqlExpr *value, Rounding rounding)
{
	if (rounding.places >= 0 && rounding.digits == 0)
		return value;

	SqlExpr *exact = rounded_numeric(sql_cast(value, NUMERICOID), rounding);

	return getBaseType(value->typid) != INT8OID && rounding.places >= -MAX_INT64_DIGITS
			   ? sql_cast(exact, INT8OID)
			   : exact;
}

static SqlExpr *
rounded_float(SqlExpr *value, Rounding rounding)
{
	/*
	 * round() sends ties to even.  Adding the float just under a half sends them away from
	 * zero, and moves nothing else.  "+ 0" turns -0 into 0.
	 */
	static const char *const to_integer[] = {
		[ROUND_NEAREST] = "trunc($1 + sign($1) * 0.49999999999999994) + 0",
		[ROUND_FLOOR] = "floor($1) + 0",
		[ROUND_CEILING] = "ceil($1) + 0",
	};
	Oid typid = getBaseType(value->typid);

	if (rounding.places == 0 && rounding.digits == 0)
		return sql_cast(sql_template(FLOAT8OID, to_integer[rounding.mode], value), typid);

	SqlExpr *rounded = round_call(float_as_double(value), rounding);

	/* Only rounding the whole part can take a real out of its range. */
	return rounding.places >= 0 && rounding.digits == 0 ? sql_cast(rounded, typid)
														: rounded;
}

static void
compile_round(Pipeline *pipeline, const Step *step)
{
	Rounding rounding = {
		.mode = step_choice(step, "mode"),
		.places = step_integer_between(step, "places", -MAX_ROUND_PLACES, MAX_ROUND_PLACES),
		.digits = step_integer_between(step, "precision", 0, MAX_ROUND_PLACES)};

	foreach_ptr(Column, column, step_scope(pipeline))
	{
		SqlExpr *cell = column->value;

		if (cell_class(cell) == CELL_INTEGER)
			cell = rounded_integer(cell, rounding);
		else if (cell_class(cell) == CELL_FLOAT)
			cell = rounded_float(cell, rounding);
		else if (cell_class(cell) == CELL_NUMERIC)
			cell = rounded_numeric(sql_cast(cell, NUMERICOID), rounding);
		else if (cell_class(cell) == CELL_TEXT)
			cell = round_call(cell_text(cell), rounding);
		column_update(pipeline, column, cell);
	}
}

/* clang-format off */
const Processor round_processors[] = {
	{
		.name = "RoundProcessor",
		.summary = "Rounds numbers to decimal places or significant digits.",
		.notes = "`ROUND` sends ties away from zero; `FLOOR` and `CEIL` go down and up the number line. `precision` applies first, then `places`. "
			"A float is rounded by the digits it prints with, so 2.675 gives 2.68. Text loses the zeros that end its fraction, and stays if it is not a number.\n\n"
			"Columns keep their type unless rounding the whole part could overflow it: then `integer` becomes `bigint`, `bigint` `numeric`, and `real` `double precision`.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("mode", ROUND_MODE_NAMES, "ROUND", "Which way to round."),
			OPTIONAL("precision", PARAM_INTEGER, "0", "Significant digits to keep; 0 keeps all."),
			OPTIONAL("places", PARAM_INTEGER, "0", "Decimal places to keep; -2 rounds to hundreds.")),
		.example = EXAMPLE({"columns": ["price"], "places": 1}),
		.compile = compile_round,
	},
	{}
};
/* clang-format on */

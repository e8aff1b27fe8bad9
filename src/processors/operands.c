/*-------------------------------------------------------------------------
 * operands.c
 *	  Cells and script constants as operands, with no digit lost.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "common/shortest_dec.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "functions/numbers/number.h"
#include "functions/types/convert.h"
#include "functions/types/narrowest.h"
#include "processors/operands.h"
#include "sqlgen/match.h"

static char *
plain_digits(const char *text, int places)
{
	Decimal decimal;
	StringInfoData digits;

	if (!parse_decimal(text, (int) strlen(text), NOTATION_RAW, &decimal))
		return nullptr;
	decimal_round(&decimal, places, ROUND_NEAREST);
	decimal_trim(&decimal);
	initStringInfo(&digits);
	append_decimal(&digits, &decimal, NOTATION_RAW);
	return digits.data;
}

const char *
script_decimal(const ScriptValue *value, const char *name)
{
	const char *text = script_string(value, name);

	if (text[0] == '\0')
		return nullptr;

	const char *digits = plain_digits(text, PG_INT32_MAX);

	if (digits == nullptr || strlen(digits) > NUMERIC_MAX_PRECISION)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" must be a number", name),
						errdetail("Its value is %s.", script_to_json(value))));
	return digits;
}

const char *
step_decimal(const Step *step, const char *name)
{
	return script_decimal(step_param(step, name), name);
}

int
compare_decimals(const char *a, const char *b)
{
	return DatumGetInt32(
		DirectFunctionCall2(numeric_cmp, NumericGetDatum(parse_numeric(a, (int) strlen(a))),
							NumericGetDatum(parse_numeric(b, (int) strlen(b)))));
}

SqlExpr *
sql_decimal(const char *digits)
{
	int64 integer;

	if (parse_integer(digits, (int) strlen(digits), &integer))
		return sql_integer(integer);
	return sql_literal(digits, NUMERICOID);
}

SqlExpr *
cell_numeric(SqlExpr *value)
{
	if (cell_class(value) == CELL_INTEGER || cell_class(value) == CELL_NUMERIC)
		return sql_cast(value, NUMERICOID);
	return sql_shared(sql_call(NUMERICOID, "prepare.to_numeric", cell_text(value)));
}

SqlExpr *
float_as_double(SqlExpr *value)
{
	/* A direct cast would read the real 0.1 as 0.10000000149. */
	return sql_cast(getBaseType(value->typid) == FLOAT4OID ? cell_text(value) : value,
					FLOAT8OID);
}

SqlExpr *
cell_number(SqlExpr *value)
{
	return cell_is_number(value) ? value : cell_numeric(value);
}

/* The digits of the value of that type which is nearest to the number. */
static const char *
nearest_value(const char *number, Oid typid)
{
	if (typid == FLOAT4OID)
		return float_to_shortest_decimal(
			fmaxf(-FLT_MAX, fminf(strtof(number, nullptr), FLT_MAX)));
	if (typid == FLOAT8OID)
		return double_to_shortest_decimal(
			fmax(-DBL_MAX, fmin(strtod(number, nullptr), DBL_MAX)));
	return typid == NUMERICOID ? number : plain_digits(number, 0);
}

SqlExpr *
number_compare(SqlExpr *number, const char *op, const char *bound)
{
	Oid typid = getBaseType(number->typid);
	const char *nearest = nearest_value(bound, typid);
	int error = compare_decimals(nearest, bound);

	/* No value lies between the two, so the nearest is either in or out. */
	if (error != 0 && op[0] == '>')
		op = error > 0 ? ">=" : ">";
	else if (error != 0)
		op = error < 0 ? "<=" : "<";

	/* An integer literal would make a real compare as double precision. */
	return sql_compare(number, op,
					   cell_class(number) == CELL_FLOAT ? sql_literal(nearest, typid)
														: sql_decimal(nearest));
}

List *
number_compare_special(SqlExpr *cell, const char *op, const char *word)
{
	if (cell_class(cell) != CELL_FLOAT && cell_class(cell) != CELL_NUMERIC)
		return NIL;
	return list_make1(sql_compare(cell, op, sql_string(word)));
}

/* The constant as that type's input, or nullptr if the type does not hold it exactly. */
static const char *
held_as(const char *constant, Oid typid)
{
	/* A cast reads "no" and "007", but would lose what they say. */
	if (typid == BOOLOID && !(text_fits(constant, (int) strlen(constant)) & FITS_BOOLEAN))
		return nullptr;
	if (cell_is_number(sql_null(typid)) && is_zero_padded(constant))
		return nullptr;

	if (typid == FLOAT4OID || typid == FLOAT8OID)
	{
		const char *digits = plain_digits(constant, PG_INT32_MAX);

		if (digits && (strlen(digits) > NUMERIC_MAX_PRECISION ||
					   compare_decimals(nearest_value(digits, typid), digits) != 0))
			return nullptr;
	}
	return convert_constant(constant, typid);
}

SqlExpr *
cell_widened(SqlExpr *value, const char *constant)
{
	Oid typid = getBaseType(value->typid);

	if (cell_class(value) == CELL_TEXT)
		return cell_text(value);
	if (constant[0] == '\0' || held_as(constant, typid))
		return sql_cast(value, typid);

	if (cell_class(value) == CELL_INTEGER)
	{
		if (held_as(constant, INT4OID))
			return sql_cast(value, INT4OID);
		if (held_as(constant, INT8OID))
			return sql_cast(value, INT8OID);
		if (typid != INT8OID && held_as(constant, FLOAT8OID))
			return sql_cast(value, FLOAT8OID);
	}
	if (typid == FLOAT4OID && held_as(constant, FLOAT8OID))
		return float_as_double(value);
	if (cell_is_number(value) && held_as(constant, NUMERICOID))
		return sql_cast(cell_class(value) == CELL_FLOAT ? cell_text(value) : value,
						NUMERICOID);
	return cell_text(value);
}

SqlExpr *
cell_constant(const char *constant, Oid typid)
{
	if (constant[0] == '\0')
		return sql_null(typid);
	if (typid == TEXTOID)
		return sql_string(constant);

	const char *input = convert_constant(constant, typid);

	if (input == nullptr)
		elog(ERROR, "type %s does not hold \"%s\"", format_type_be(typid), constant);
	return typid == INT4OID ? sql_cast(sql_decimal(input), INT4OID)
							: sql_literal(input, typid);
}

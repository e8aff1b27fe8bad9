/*-------------------------------------------------------------------------
 * number_range.c
 *	  What is known about the size of a number in SQL, which can spare it a guard.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <float.h>

#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "formula/number_range.h"
#include "sqlgen/cell.h"
#include "util/typmod.h"

NumberRange
number_range(const SqlExpr *number)
{
	int32 typmod = number->typmod;
	Oid typid = getBaseTypeAndTypmod(number->typid, &typmod);
	double constant = number->constant ? fabs(strtod(number->constant, nullptr)) : NAN;
	DigitLimits digits;

	if (number->largest > 0)
		return (NumberRange){number->largest, number->smallest};
	if (number->constant && isfinite(constant) &&
		(constant > 0 || strcmp(number->constant, "0") == 0))
		return (NumberRange){constant, constant > 0 ? constant : 1};

	switch (typid)
	{
		case INT2OID:
			return (NumberRange){-(double) PG_INT16_MIN, 1};
		case INT4OID:
			return (NumberRange){-(double) PG_INT32_MIN, 1};
		case INT8OID:
			return (NumberRange){-(double) PG_INT64_MIN, 1};
		case NUMERICOID:
			if (!numeric_digit_limits(typmod, &digits))
				return (NumberRange){INFINITY, 0};
			return (NumberRange){pow(10, digits.before), pow(10, -digits.after)};
		default:
			return (NumberRange){DBL_MAX, DBL_TRUE_MIN};
	}
}

/* A bound also says that the number is finite. */
SqlExpr *
with_range(SqlExpr *number, NumberRange range)
{
	if (range.largest < DBL_MAX)
	{
		number->largest = range.largest;
		number->smallest = range.smallest;
	}
	return number;
}

static bool
is_null_literal(const SqlExpr *value)
{
	return list_length(value->parts) == 1 &&
		   strncmp(((SqlPart *) linitial(value->parts))->text, "NULL::", 6) == 0;
}

SqlExpr *
with_widest_range(SqlExpr *result, const List *choices)
{
	NumberRange widest = {0, DBL_MAX};

	if (!cell_is_number(result))
		return result;
	foreach_ptr(SqlExpr, choice, choices)
	{
		NumberRange range = is_null_literal(choice) ? widest : number_range(choice);

		widest.largest = fmax(widest.largest, range.largest);
		widest.smallest = fmin(widest.smallest, range.smallest);
	}
	return with_range(result, widest);
}

SqlExpr *
number_as_double(SqlExpr *number)
{
	NumberRange range = number_range(number);

	return fits_double(range) ? with_range(sql_cast(number, FLOAT8OID), range) : nullptr;
}

static bool
may_give_large_integer(const Term *term)
{
	check_stack_depth();
	if (!(term->kinds & KIND_INTEGER))
		return false;
	if (term->is_constant)
		return fabs(value_double(term->value)) >= MAX_EXACT_INTEGER;
	if (!(term->kinds & KIND_DECIMAL))
		return term->source == nullptr ||
			   number_range(term->source).largest >= MAX_EXACT_INTEGER;

	for (int i = 0; i < term->count; i++)
	{
		if (may_give_large_integer(term->args[i]))
			return true;
	}
	return false;
}

bool
loses_digits_in_sql(const Term *term)
{
	return term->kinds & KIND_DECIMAL &&
		   (term->kinds & KIND_NUMERIC || may_give_large_integer(term));
}

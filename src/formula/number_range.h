/*-------------------------------------------------------------------------
 * number_range.h
 *	  What is known about the size of a number in SQL, which can spare it a guard.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_NUMBER_RANGE_H
#define PREPARE_FORMULA_NUMBER_RANGE_H

#include <math.h>

#include "formula/term.h"
#include "sqlgen/expr.h"

/* Doubles tell all integers below this apart. */
constexpr double MAX_EXACT_INTEGER = 0x1p53;

/* The sizes that a number can have.  Zero is always possible. */
typedef struct NumberRange
{
	double largest;
	double smallest;
} NumberRange;

static inline bool
fits_double(NumberRange range)
{
	return isfinite(range.largest) && range.smallest > 0;
}

extern NumberRange number_range(const SqlExpr *number);
extern SqlExpr *with_range(SqlExpr *number, NumberRange range);

/* For a result that is one of the choices. */
extern SqlExpr *with_widest_range(SqlExpr *result, const List *choices);

/* NULL for a numeric that a double may not hold, since the cast would raise. */
extern SqlExpr *number_as_double(SqlExpr *number);

/* The SQL for if(c, id, 0.5) is a double, where the evaluator keeps the integer exact. */
extern bool loses_digits_in_sql(const Term *term);

#endif

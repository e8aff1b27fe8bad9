/*-------------------------------------------------------------------------
 * translate_arithmetic.c
 *	  Built-in arithmetic that cannot raise.
 *
 * PostgreSQL raises on overflow and underflow, so the size of every intermediate
 * result is bounded from the operands' types.  Where that proves nothing, a CASE
 * sends the rows with extreme operands to the same calculation in numeric, whose
 * result is kept if it fits.  Testing the operands once, and not each result,
 * keeps both the text and the work in proportion to the formula.
 *
 * Each operand has a test of its own.  If the planner finds one to be constant, it then
 * drops the branch that would overflow, before it tries to compute any of it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "formula/translate.h"

/* Under 2^63 by more than the rounding in these bounds */
constexpr double MAX_SAFE_INTEGER = 9.2e18;

/* Where the search for limits begins.  1e280 added to any double still fits. */
constexpr int FIRST_INTEGER_EXPONENT = 18;
constexpr int FIRST_DOUBLE_EXPONENT = 280;
constexpr int DOUBLE_EXPONENT_STEP = 10;

constexpr int RISK_INTEGER = 0x01;
constexpr int RISK_DOUBLE = 0x02;

typedef struct Operand
{
	SqlExpr *value;
	const Value *constant; /* or nullptr */
	NumberRange range;
	bool tests_large;
	bool tests_small;
} Operand;

/* An operand, or an operator over two more. */
typedef struct Calculation
{
	Oid typid; /* bigint, double precision or numeric */
	Operand *operand;
	const char *op;
	struct Calculation *left;
	struct Calculation *right;
} Calculation;

/* Operands beyond these powers of ten are extreme. */
typedef struct Limits
{
	int integer_exponent;
	int double_exponent;
} Limits;

static bool
is_calculation(const Term *term)
{
	return !term->is_constant && term->type == TERM_CALL &&
		   term->function->name[1] == '\0' && strchr("+-*/", term->function->name[0]) &&
		   is_typed_as(term, KINDS_NUMBER);
}

static Operand *
find_operand(const Term *term, List **operands)
{
	foreach_ptr(Operand, known, *operands)
	{
		if (term->type == TERM_INPUT && known->value == term->source)
			return known;
	}

	SqlExpr *value = is_typed_as(term, KINDS_NUMBER) ? translate_value(term) : nullptr;

	if (value == nullptr)
		return nullptr;

	Operand *operand = palloc0_object(Operand);

	operand->value = term->is_constant ? value : sql_shared(value);
	operand->constant = term->is_constant ? &term->value : nullptr;
	operand->range = number_range(value);
	*operands = lappend(*operands, operand);
	return operand;
}

/* A numeric result on its way to a double is an operand, to be tested like a column. */
static Calculation *
make_calculation(const Term *term, Oid parent_type, List **operands)
{
	Calculation *calculation = palloc0_object(Calculation);

	check_stack_depth();
	calculation->typid = type_of_kinds(term->kinds);
	if (!is_calculation(term) ||
		(calculation->typid == NUMERICOID && parent_type == FLOAT8OID))
	{
		calculation->operand = find_operand(term, operands);
		return calculation->operand ? calculation : nullptr;
	}

	calculation->op = term->function->name;
	calculation->left = make_calculation(term->args[0], calculation->typid, operands);
	if (calculation->left)
		calculation->right = make_calculation(term->args[1], calculation->typid, operands);
	return calculation->right ? calculation : nullptr;
}

static bool
is_integer(const Operand *operand)
{
	return cell_class(operand->value) == CELL_INTEGER;
}

static NumberRange
tested_range(const Operand *operand, const Limits *limits)
{
	NumberRange range = operand->range;
	int exponent = is_integer(operand) ? limits->integer_exponent : limits->double_exponent;

	if (operand->tests_large)
		range.largest = fmin(range.largest, pow(10, exponent));
	if (operand->tests_small)
		range.smallest = fmax(range.smallest, pow(10, -exponent));
	return range;
}

static bool
is_nonzero_constant(const Calculation *calculation)
{
	const Operand *operand = calculation->operand;

	return operand && operand->constant && operand->range.largest > 0;
}

/* Cancellation leaves at least the last bit of an operand, and takes two of like size. */
static double
smallest_sum(const Calculation *sum, NumberRange a, NumberRange b)
{
	double cancelled = fmin(a.smallest, b.smallest);

	if (is_nonzero_constant(sum->left))
		cancelled = a.smallest;
	else if (is_nonzero_constant(sum->right))
		cancelled = b.smallest;
	return fmax(cancelled * (DBL_EPSILON / 8), DBL_TRUE_MIN);
}

/*
 * The range of a result, by the same operations on the bounds, which overflow and
 * underflow when the real ones might.  Those cases are added to *risks.
 */
static NumberRange
bound(const Calculation *calculation, const Limits *limits, int *risks)
{
	check_stack_depth();
	if (calculation->operand)
		return tested_range(calculation->operand, limits);

	NumberRange a = bound(calculation->left, limits, risks);
	NumberRange b = bound(calculation->right, limits, risks);
	NumberRange result;

	if (calculation->typid == NUMERICOID)
		return (NumberRange){INFINITY, 0};
	if (calculation->op[0] == '*')
		result = (NumberRange){a.largest * b.largest, a.smallest * b.smallest};
	else if (calculation->op[0] == '/')
		result = (NumberRange){a.largest / b.smallest, a.smallest / b.largest};
	else
		result = (NumberRange){a.largest + b.largest, smallest_sum(calculation, a, b)};

	if (calculation->typid == INT8OID)
	{
		*risks |= result.largest < MAX_SAFE_INTEGER ? 0 : RISK_INTEGER;
		result.smallest = 1;
	}
	else if (!fits_double(a) || !fits_double(b) || !fits_double(result))
		*risks |= RISK_DOUBLE;
	return result;
}

static int
risks_of(const Calculation *calculation, const Limits *limits)
{
	int risks = 0;

	CHECK_FOR_INTERRUPTS();
	bound(calculation, limits, &risks);
	return risks;
}

/* Finds wide limits that leave no risk, and then the fewest tests.  False if none do. */
static bool
choose_tests(const Calculation *calculation, const List *operands, Limits *limits)
{
	foreach_ptr(Operand, operand, operands)
		operand->tests_large = operand->tests_small = operand->constant == nullptr;

	for (int risks; (risks = risks_of(calculation, limits)) != 0;)
	{
		if (risks & RISK_INTEGER)
			limits->integer_exponent--;
		else
			limits->double_exponent -= DOUBLE_EXPONENT_STEP;
		if (limits->integer_exponent == 0 || limits->double_exponent == 0)
			return false;
	}

	foreach_ptr(Operand, operand, operands)
	{
		operand->tests_small = false;
		operand->tests_small = risks_of(calculation, limits) != 0;
		operand->tests_large = false;
		operand->tests_large = risks_of(calculation, limits) != 0;
	}
	return true;
}

/* "op" is BETWEEN or NOT BETWEEN. */
static SqlExpr *
range_test(SqlExpr *value, const char *op, SqlExpr *low, SqlExpr *high)
{
	SqlExpr *bounds =
		sql_template(InvalidOid, "$1 AND $2", sql_commas(list_make1(low)), high);

	return sql_compare(value, op, sql_commas(list_make1(bounds)));
}

static SqlExpr *
integer_test(const Operand *operand, const char *op, const Limits *limits)
{
	int64 limit = (int64) pow(10, limits->integer_exponent);

	return range_test(operand->value, op, sql_integer(-limit), sql_integer(limit));
}

static SqlExpr *
is_extreme(const Operand *operand, const Limits *limits)
{
	SqlExpr *value = operand->value;

	if (is_integer(operand))
		return integer_test(operand, "NOT BETWEEN", limits);

	SqlExpr *size = sql_call(getBaseType(value->typid), "abs", value);
	SqlExpr *large = sql_string(psprintf("1e%d", limits->double_exponent));
	SqlExpr *small = sql_string(psprintf("1e-%d", limits->double_exponent));

	if (!operand->tests_small)
		return sql_compare(size, ">", large);
	return sql_and(list_make2(operand->tests_large
								  ? range_test(size, "NOT BETWEEN", small, large)
								  : sql_compare(size, "<", small),
							  sql_compare(value, "<>", sql_integer(0))));
}

SqlExpr *
null_if_zero(SqlExpr *divisor)
{
	if (divisor->constant && strtod(divisor->constant, nullptr) != 0)
		return divisor;
	return sql_call(getBaseType(divisor->typid), "nullif", divisor, sql_integer(0));
}

static SqlExpr *
calculation_sql(const Calculation *calculation, bool in_numeric)
{
	const Operand *operand = calculation->operand;

	check_stack_depth();
	if (operand && (!in_numeric || is_integer(operand)))
		return operand->value;
	if (operand)
		return operand->constant ? constant_sql(*operand->constant, NUMERICOID)
								 : sql_cast(operand->value, NUMERICOID);

	Oid typid = in_numeric ? NUMERICOID : calculation->typid;
	SqlExpr *left = calculation_sql(calculation->left, in_numeric);
	SqlExpr *right = calculation_sql(calculation->right, in_numeric);

	/* One side of the result's type is enough to choose the operator. */
	if (left->typid != typid && right->typid != typid)
		left = sql_cast(left, typid);
	return sql_operator(typid, left, calculation->op,
						calculation->op[0] == '/' ? null_if_zero(right) : right);
}

static SqlExpr *
guarded_bigint(const Calculation *calculation, const List *operands, const Limits *limits)
{
	SqlExpr *exact = calculation_sql(calculation, true);
	SqlExpr *fits =
		range_test(exact, "BETWEEN", sql_integer(PG_INT64_MIN), sql_integer(PG_INT64_MAX));
	List *tests = NIL;

	foreach_ptr(Operand, operand, operands)
	{
		if (operand->tests_large)
			tests = lappend(tests, integer_test(operand, "BETWEEN", limits));
	}
	return sql_case(INT8OID,
					list_make4(sql_and(tests), calculation_sql(calculation, false), fits,
							   sql_cast(exact, INT8OID)),
					nullptr);
}

/*
 * A JSON path is the one built-in way to try a conversion.  NaN and the infinities come
 * as strings.
 */
static SqlExpr *
double_if_it_fits(SqlExpr *exact)
{
	return sql_template(FLOAT8OID,
						"/* in numeric; NULL if out of range */ "
						"(jsonb_path_query_first(to_jsonb($1), $2) ->> 0)::float8",
						exact,
						sql_string("$ ? (exists(@.double()) || @.type() == \"string\")"));
}

/* The extreme rows are the ones named, so that those with a NULL take the quick way. */
static SqlExpr *
guarded_decimal(const Calculation *calculation, const List *operands, const Limits *limits)
{
	SqlExpr *exact = calculation_sql(calculation, true);
	List *tests = NIL;

	foreach_ptr(Operand, operand, operands)
	{
		if (operand->tests_large || operand->tests_small)
			tests = lappend(tests, is_extreme(operand, limits));
	}
	return sql_if(sql_or(tests),
				  calculation->typid == FLOAT8OID ? double_if_it_fits(exact) : exact,
				  calculation_sql(calculation, false));
}

static bool
fits_bigint(const Calculation *calculation, int64 operand)
{
	const Value *left = calculation->left->operand->constant;
	const Value *right = calculation->right->operand->constant;
	Value result = arithmetic(calculation->op[0], left ? *left : integer_value(operand),
							  right ? *right : integer_value(operand));

	return result.kind == KIND_INTEGER;
}

/* The operand that is furthest toward "end" without an overflow, by bisection. */
static int64
last_that_fits(const Calculation *calculation, int64 end)
{
	int64 fits = 0;

	if (fits_bigint(calculation, end))
		return end;
	while ((end - fits) / 2 != 0)
	{
		int64 middle = fits + (end - fits) / 2;

		*(fits_bigint(calculation, middle) ? &fits : &end) = middle;
	}
	return fits;
}

/* For the likes of id + 1, the exact bounds are simpler than a second calculation. */
static SqlExpr *
bigint_with_constant(const Calculation *calculation)
{
	const Operand *left = calculation->left->operand;
	const Operand *right = calculation->right->operand;

	if (calculation->typid != INT8OID || !left || !right ||
		!(left->constant || right->constant) || !fits_bigint(calculation, 0))
		return nullptr;

	SqlExpr *value = (left->constant ? right : left)->value;
	int64 low = last_that_fits(calculation, PG_INT64_MIN);
	int64 high = last_that_fits(calculation, PG_INT64_MAX);
	List *tests = NIL;

	/* NULLIF is quicker than CASE, and reads the value once. */
	if (right->constant &&
		(low == PG_INT64_MIN ? high == PG_INT64_MAX - 1
							 : low == PG_INT64_MIN + 1 && high == PG_INT64_MAX))
		return sql_operator(
			INT8OID,
			sql_call(INT8OID, "nullif", value,
					 sql_integer(low == PG_INT64_MIN ? PG_INT64_MAX : PG_INT64_MIN)),
			calculation->op, right->value);

	if (low > PG_INT64_MIN)
		tests = lappend(tests, sql_compare(value, ">=", sql_integer(low)));
	if (high < PG_INT64_MAX)
		tests = lappend(tests, sql_compare(value, "<=", sql_integer(high)));

	SqlExpr *result = calculation_sql(calculation, false);

	return tests ? sql_if(sql_and(tests), result, nullptr) : result;
}

SqlExpr *
translate_arithmetic(const Term *call)
{
	List *operands = NIL;
	Limits limits = {FIRST_INTEGER_EXPONENT, FIRST_DOUBLE_EXPONENT};
	Calculation *calculation =
		is_calculation(call) ? make_calculation(call, InvalidOid, &operands) : nullptr;
	int risks = 0;

	if (calculation == nullptr)
		return nullptr;

	NumberRange range = bound(calculation, &limits, &risks);
	SqlExpr *plain = calculation_sql(calculation, false);

	if (risks == 0)
	{
		foreach_ptr(Operand, operand, operands)
		{
			if (!(operand->range.largest < DBL_MAX))
				return plain;
		}
		return with_range(plain, range);
	}

	SqlExpr *simple = bigint_with_constant(calculation);

	if (simple || !choose_tests(calculation, operands, &limits))
		return simple;

	SqlExpr *guarded = calculation->typid == INT8OID
						   ? guarded_bigint(calculation, operands, &limits)
						   : guarded_decimal(calculation, operands, &limits);

	guarded->is_tall = true;
	return guarded;
}

/*-------------------------------------------------------------------------
 * arithmetic.c
 *	  The arithmetic operators, of which "+" also joins strings.
 *
 * Integers never wrap around.  A result that its type cannot hold, like a
 * division by zero, is SQL's NULL with a reason attached.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "formula/function.h"

/* How arithmetic() spells "//" */
constexpr char INTEGER_DIVIDE = '\\';

static inline Value
decimal_arithmetic(char op, double a, double b)
{
	double result;
	bool may_be_zero = true;

	if (op == '+')
		result = a + b;
	else if (op == '-')
		result = a - b;
	else if (op == '*')
	{
		result = a * b;
		may_be_zero = a == 0 || b == 0;
	}
	else if (b == 0)
		return ZERO_DIVISOR;
	else if (op == '%')
		result = fmod(a, b);
	else if (op == INTEGER_DIVIDE)
		return truncated(decimal_value(a / b));
	else
	{
		result = a / b;
		may_be_zero = a == 0 || isinf(b);
	}

	if (unlikely(isinf(result) ? isfinite(a) && isfinite(b) : result == 0 && !may_be_zero))
		return OUT_OF_RANGE;
	return decimal_value(result);
}

static Value
numeric_arithmetic(char op, Value a, Value b)
{
	Numeric left = value_numeric(a);
	Numeric right = value_numeric(b);
	bool overflows = false;

	if (!strchr("+-*", op) && value_equal(numeric_value(right), integer_value(0)))
		return ZERO_DIVISOR;

	Numeric result = (op == '+'	  ? numeric_add_opt_error
					  : op == '-' ? numeric_sub_opt_error
					  : op == '*' ? numeric_mul_opt_error
					  : op == '%' ? numeric_mod_opt_error
								  : numeric_div_opt_error)(left, right, &overflows);

	if (overflows)
		return OUT_OF_RANGE;

	/* That quotient was rounded, perhaps up to the next integer. */
	if (op == INTEGER_DIVIDE)
		result = DatumGetNumeric(DirectFunctionCall2(
			numeric_div_trunc, NumericGetDatum(left), NumericGetDatum(right)));
	return numeric_value(result);
}

static Value
wide_arithmetic(char op, Value a, Value b)
{
	Value result = numeric_arithmetic(op, a, b);

	if (is_failure(result))
		return result;

	Value narrow = truncated(result);

	result.kind = KIND_WIDE;
	return narrow.kind == KIND_INTEGER ? narrow : result;
}

static inline Value
integer_arithmetic(char op, Value a, Value b)
{
	int64 result;
	bool overflows;

	if (op == '+')
		overflows = pg_add_s64_overflow(a.integer, b.integer, &result);
	else if (op == '-')
		overflows = pg_sub_s64_overflow(a.integer, b.integer, &result);
	else if (op == '*')
		overflows = pg_mul_s64_overflow(a.integer, b.integer, &result);
	else if (b.integer == 0)
		return ZERO_DIVISOR;
	else if (op == '%')
		return integer_value(b.integer == -1 ? 0 : a.integer % b.integer);
	else if (b.integer == -1 && a.integer == PG_INT64_MIN)
		return OUT_OF_RANGE;
	else
		return integer_value(a.integer / b.integer);

	return overflows ? wide_arithmetic(op, a, b) : integer_value(result);
}

/* For two numbers of which one is a numeric, or wide. */
static Value
exact_arithmetic(char op, Value a, Value b)
{
	Kinds kinds = a.kind | b.kind;

	if (kinds & KIND_DECIMAL || (op == '/' && !(kinds & KIND_NUMERIC)))
	{
		double left = value_double(a);
		double right = value_double(b);

		if (isinf(a.kind == KIND_DECIMAL ? right : left))
			return OUT_OF_RANGE;
		return decimal_arithmetic(op, left, right);
	}
	return kinds & KIND_NUMERIC ? numeric_arithmetic(op, a, b) : wide_arithmetic(op, a, b);
}

Value
arithmetic(char op, Value a, Value b)
{
	Kinds kinds = a.kind | b.kind;

	if (kinds & (KIND_NUMERIC | KIND_WIDE))
		return exact_arithmetic(op, a, b);
	if (kinds == KIND_INTEGER && op != '/')
		return integer_arithmetic(op, a, b);
	return decimal_arithmetic(op, value_double(a), value_double(b));
}

static Value
concatenation(Value a, Value b)
{
	StringInfoData both;

	init_buffer(&both, (int) Min((Size) a.length + b.length + MAXINT8LEN, MaxAllocSize));
	append_value(&both, a);
	append_value(&both, b);
	return buffer_value(&both);
}

/* Where an operand could have been a numeric or a decimal, the column has room for one. */
static Value
narrowed(Value wide, Kinds room)
{
	if (room & KIND_NUMERIC)
		return numeric_value(wide.numeric);
	if (room & KIND_DECIMAL && isfinite(value_double(wide)))
		return decimal_value(value_double(wide));
	return OUT_OF_RANGE;
}

static Value
run_arithmetic(Evaluator *evaluator, Term *term)
{
	Value a = evaluate(evaluator, term->args[0]);
	Value b = evaluate(evaluator, term->args[1]);
	Kinds kinds = a.kind | b.kind;
	char op = (char) term->function->variant;

	if (likely((kinds & ~(KINDS_NUMBER | KIND_WIDE)) == 0))
	{
		Value result = arithmetic(op, a, b);

		if (likely(result.kind != KIND_WIDE) || term->feeds_arithmetic)
			return result;
		return narrowed(result, term->kinds);
	}

	if (kinds & KIND_ERROR)
		return a.kind == KIND_ERROR ? a : b;
	if (kinds & KINDS_SQL_NULL)
		return undefined_value(a.kind & KINDS_SQL_NULL ? a.text : b.text);
	if (op == '+' && (kinds & KIND_STRING) && !(kinds & KIND_NULL))
		return concatenation(a, b);
	return NULL_VALUE;
}

static Kinds
number_result(char op, Kinds a, Kinds b)
{
	Kinds result = 0;

	if (!(a & KINDS_NUMBER) || !(b & KINDS_NUMBER))
		return 0;
	if (a & b & KIND_INTEGER)
		result |= op == '/' ? KIND_DECIMAL : KIND_INTEGER;
	if ((a | b) & KIND_DECIMAL)
		result |= op == INTEGER_DIVIDE ? KIND_INTEGER : KIND_DECIMAL | ((a | b) & KIND_NAN);
	if ((a | b) & KIND_NUMERIC && a & (KIND_INTEGER | KIND_NUMERIC) &&
		b & (KIND_INTEGER | KIND_NUMERIC))
		result |= KIND_NUMERIC;
	return result | KIND_UNDEFINED;
}

static void
infer_arithmetic(Term *term)
{
	match_exactness(term->args, 2);

	char op = (char) term->function->variant;
	Kinds a = term->args[0]->kinds;
	Kinds b = term->args[1]->kinds;
	Kinds passed_on = KIND_ERROR | KINDS_SQL_NULL;
	bool always_joins =
		op == '+' && !((a | b) & KIND_NULL) &&
		((a & ~(KINDS_STRING | passed_on)) == 0 || (b & ~(KINDS_STRING | passed_on)) == 0 ||
		 ((a | b) & ~(KINDS_STRING | KINDS_NUMBER | passed_on)) == 0);

	term->kinds = number_result(op, a, b) | ((a | b) & KIND_ERROR);
	if ((a | b) & KINDS_SQL_NULL)
		term->kinds |= KIND_UNDEFINED;
	if (op == '+' && (a | b) & KINDS_STRING)
		term->kinds |= KIND_STRING;
	if ((a | b) & ~(KINDS_NUMBER | passed_on) && !always_joins)
		term->kinds |= KIND_NULL;

	for (int i = 0; i < 2; i++)
		term->args[i]->feeds_arithmetic =
			strchr("+-*/", op) && !term->args[i]->is_constant &&
			!((a | b) & KINDS_STRING) && !(term->args[i]->kinds & KIND_DECIMAL);
}

/* clang-format off */
#define OPERATOR(name, op, rank) {name, "??", .control = run_arithmetic, .infer = infer_arithmetic, .variant = (op), .precedence = (rank)}

const Function arithmetic_functions[] = {
	OPERATOR("+", '+', PRECEDENCE_SUM),
	OPERATOR("-", '-', PRECEDENCE_SUM),
	OPERATOR("*", '*', PRECEDENCE_PRODUCT),
	OPERATOR("/", '/', PRECEDENCE_PRODUCT),
	OPERATOR("//", INTEGER_DIVIDE, PRECEDENCE_PRODUCT),
	OPERATOR("%", '%', PRECEDENCE_PRODUCT),
	{}
};
/* clang-format on */

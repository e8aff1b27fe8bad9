/*-------------------------------------------------------------------------
 * operators.c
 *	  Arithmetic, comparisons and logic.
 *
 * Integers never wrap around.  A result that its type cannot hold, like a
 * division by zero, is SQL's NULL with a reason attached.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "formula/function.h"
#include "functions/numbers/number.h"

/* How arithmetic() spells "//" */
#define INTEGER_DIVIDE '\\'

static Value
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

/* For two numbers.  The result may be wide. */
Value
arithmetic(char op, Value a, Value b)
{
	Kinds kinds = a.kind | b.kind;

	if (kinds == KIND_INTEGER && op != '/')
		return integer_arithmetic(op, a, b);
	if (kinds & KIND_DECIMAL || (op == '/' && !(kinds & KIND_NUMERIC)))
	{
		double left = value_double(a);
		double right = value_double(b);

		if (unlikely(kinds & (KIND_NUMERIC | KIND_WIDE)) &&
			isinf(a.kind == KIND_DECIMAL ? right : left))
			return OUT_OF_RANGE;
		return decimal_arithmetic(op, left, right);
	}
	return kinds & KIND_NUMERIC ? numeric_arithmetic(op, a, b) : wide_arithmetic(op, a, b);
}

static char
operator_of(const Term *term)
{
	const char *name = term->function->name;

	return name[1] == '/' ? INTEGER_DIVIDE : name[0];
}

static Value
concatenation(Value a, Value b)
{
	a = value_text(a);
	b = value_text(b);

	char *both = palloc((Size) a.length + b.length);

	memcpy(both, a.text, a.length);
	memcpy(both + a.length, b.text, b.length);
	return string_value(both, a.length + b.length);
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
	char op = operator_of(term);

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

/* Through the branches of if(), whose value is one of them. */
static void
make_exact(Term *term)
{
	check_stack_depth();
	if (term->is_constant && term->kinds == KIND_DECIMAL)
		term->value = numeric_value(value_numeric(term->value));
	else if (!term->is_constant && term_calls(term, "if"))
	{
		make_exact(term->args[1]);
		make_exact(term->args[2]);
		term->kinds = term->args[1]->kinds | term->args[2]->kinds |
					  (term->args[0]->kinds & KIND_ERROR);
	}
	if (term->is_constant)
		term_infer(term);
}

void
match_exactness(Term **terms, int count)
{
	bool has_numeric = false;

	for (int i = 0; i < count; i++)
		has_numeric |= (terms[i]->kinds & (KIND_NUMERIC | KIND_DECIMAL)) == KIND_NUMERIC;
	for (int i = 0; has_numeric && i < count; i++)
		make_exact(terms[i]);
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

	char op = operator_of(term);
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

/* A NaN in a column sorts last, as in SQL.  One from sqrt(-1) is not above anything. */
static bool
is_unordered(Value value, const Term *term)
{
	return term->kinds & KIND_NAN && value.kind == KIND_DECIMAL && isnan(value.decimal);
}

static Value
run_comparison(Evaluator *evaluator, Term *term)
{
	Value a = evaluate(evaluator, term->args[0]);
	Value b = evaluate(evaluator, term->args[1]);
	const char *op = term->function->name;
	bool is_equality = op[0] == '=' || op[0] == '!';
	int order;

	if ((a.kind | b.kind) & KIND_ERROR)
		return a.kind == KIND_ERROR ? a : b;

	if ((a.kind | b.kind) & KINDS_SQL_NULL)
	{
		Value other = a.kind & KINDS_SQL_NULL ? b : a;

		/* Comparing with "" or null is how formulas ask whether a cell is empty. */
		if (!is_equality || !is_blank(other) || other.kind & KINDS_SQL_NULL)
			return undefined_value(a.kind & KINDS_SQL_NULL ? a.text : b.text);
	}
	if (is_unordered(a, term->args[0]) || is_unordered(b, term->args[1]))
		return boolean_value(op[0] == '!');

	if (is_equality)
		return boolean_value(value_equal(a, b) == (op[0] == '='));
	if (!value_order(a, b, &order))
		return NULL_VALUE;
	return boolean_value(order == 0 ? op[1] == '=' : (order < 0) == (op[0] == '<'));
}

/* In Dataiku a boolean or a date in a cell is text, so formulas compare it with text. */
static void
match_column_type(Term *constant, const Term *other)
{
	Kinds kinds = other->kinds & ~KINDS_SQL_NULL;
	Value value = constant->value;

	if (!constant->is_constant || value.kind != KIND_STRING || !other->reads_row)
		return;
	if (kinds == KIND_BOOLEAN && other->kinds & KIND_MISSING &&
		(string_is(value, "true") || string_is(value, "false")))
		constant->value = boolean_value(value_holds(value));
	else if (kinds != 0 && (kinds & ~KINDS_DATE) == 0 &&
			 value_date(value).kind != KIND_ERROR)
		constant->value = value_date(value);
	term_infer(constant);
}

static void
infer_comparison(Term *term)
{
	match_exactness(term->args, 2);
	match_column_type(term->args[0], term->args[1]);
	match_column_type(term->args[1], term->args[0]);

	Kinds either = term->args[0]->kinds | term->args[1]->kinds;
	Kinds values = either & ~(KINDS_SQL_NULL | KIND_ERROR);
	bool is_ordering = strchr("<>", term->function->name[0]);

	term->kinds = KIND_BOOLEAN | (either & KIND_ERROR);
	if (either & KINDS_SQL_NULL)
		term->kinds |= KIND_UNDEFINED;
	if (is_ordering && values & ~KINDS_NUMBER && values & ~KINDS_STRING &&
		values & ~KINDS_DATE)
		term->kinds |= KIND_NULL;
}

static Value
run_and_or(Evaluator *evaluator, Term *term)
{
	bool decisive = term->function->name[0] == 'o';

	for (int i = 0; i < term->count; i++)
	{
		Value condition = evaluate(evaluator, term->args[i]);

		if (condition.kind == KIND_ERROR)
			return condition;
		if (value_holds(condition) == decisive)
			return boolean_value(decisive);
	}
	return boolean_value(!decisive);
}

static void
infer_and_or(Term *term)
{
	for (int i = 0; i < term->count; i++)
		term->kinds |= term->args[i]->kinds & KIND_ERROR;
}

static Value
call_not(const Call *call)
{
	return boolean_value(!value_holds(call->args[0]));
}

static Value
call_as_bool(const Call *call)
{
	Value value = call->args[0];
	bool truth;

	if (value.kind & (KINDS_NUMBER | KIND_BOOLEAN))
		return boolean_value(value_matches(value));
	if (value.kind == KIND_STRING && parse_boolean(value.text, value.length, &truth))
		return boolean_value(truth);
	return NULL_VALUE;
}

static Value
call_is_true(const Call *call)
{
	return boolean_value(call->args[0].kind == KIND_BOOLEAN && call->args[0].boolean);
}

static Value
call_is_false(const Call *call)
{
	return boolean_value(call->args[0].kind == KIND_BOOLEAN && !call->args[0].boolean);
}

/* clang-format off */
#define COMPARISON(op) {op, "??", .control = run_comparison, .infer = infer_comparison, .precedence = 3}
#define ARITHMETIC(op, rank) {op, "??", .control = run_arithmetic, .infer = infer_arithmetic, .precedence = (rank)}

const Function boolean_functions[] = {
	COMPARISON("=="), COMPARISON("!="), COMPARISON("<"), COMPARISON("<="), COMPARISON(">"), COMPARISON(">="),
	ARITHMETIC("+", 4), ARITHMETIC("-", 4),
	ARITHMETIC("*", 5), ARITHMETIC("/", 5), ARITHMETIC("//", 5), ARITHMETIC("%", 5),
	{"and", "??*", KIND_BOOLEAN, .control = run_and_or, .infer = infer_and_or,
	 DOC("and(a, b, ...)", "Whether every condition holds. The same as `&&`.", "and(1 < 2, 2 < 3)")},
	{"or", "??*", KIND_BOOLEAN, .control = run_and_or, .infer = infer_and_or,
	 DOC("or(a, b, ...)", "Whether any condition holds. The same as `||`.", "or(1 > 2, 2 < 3)")},
	{"not", "?", KIND_BOOLEAN, call_not,
	 DOC("not(condition)", "Whether the condition fails to hold. The same as `!`.", "not(1 > 2)")},
	{"asBool", "x", KIND_BOOLEAN | KIND_NULL, call_as_bool,
	 DOC("asBool(x)", "A boolean from a number, or from words such as `yes`, `N` and `true`; null for other text.", "asBool(\"Yes\")")},
	{"isTrue", "?", KIND_BOOLEAN, call_is_true,
	 DOC("isTrue(x)", "Whether `x` is the boolean true. No string is.", "isTrue(2 > 1)")},
	{"isFalse", "?", KIND_BOOLEAN, call_is_false,
	 DOC("isFalse(x)", "Whether `x` is the boolean false. No string is.", "isFalse(\"false\")")},
	{0}
};
/* clang-format on */

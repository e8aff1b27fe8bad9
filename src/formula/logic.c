/*-------------------------------------------------------------------------
 * logic.c
 *	  Comparisons, logic and tests.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "formula/function.h"
#include "functions/common/ascii.h"

/* A comparison's variant is the set of outcomes for which it holds. */
constexpr int LESS = 0x1;
constexpr int EQUAL = 0x2;
constexpr int GREATER = 0x4;
constexpr int UNEQUAL = LESS | GREATER;

static inline bool
is_ordering(const Term *comparison)
{
	return comparison->function->variant != EQUAL &&
		   comparison->function->variant != UNEQUAL;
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
	int outcomes = term->function->variant;
	int order;

	if ((a.kind | b.kind) & KIND_ERROR)
		return a.kind == KIND_ERROR ? a : b;

	if ((a.kind | b.kind) & KINDS_SQL_NULL)
	{
		Value other = a.kind & KINDS_SQL_NULL ? b : a;

		/* Comparing with "" or null is how formulas ask whether a cell is empty. */
		if (is_ordering(term) || !is_blank(other) || other.kind & KINDS_SQL_NULL)
			return undefined_value(a.kind & KINDS_SQL_NULL ? a.text : b.text);
	}
	if (is_unordered(a, term->args[0]) || is_unordered(b, term->args[1]))
		return boolean_value(outcomes == UNEQUAL);

	if (!is_ordering(term))
		return boolean_value(value_equal(a, b) == (outcomes == EQUAL));
	if (!value_order(a, b, &order))
		return NULL_VALUE;
	return boolean_value(
		outcomes & (LESS * (order < 0) | EQUAL * (order == 0) | GREATER * (order > 0)));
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

	term->kinds = KIND_BOOLEAN | (either & KIND_ERROR);
	if (either & KINDS_SQL_NULL)
		term->kinds |= KIND_UNDEFINED;
	if (is_ordering(term) && !have_one_order(values))
		term->kinds |= KIND_NULL;
}

/* The variant is the truth that decides. */
static Value
run_and_or(Evaluator *evaluator, Term *term)
{
	bool decisive = term->function->variant;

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

static Value
run_is_blank(Evaluator *evaluator, Term *term)
{
	return boolean_value(is_blank(evaluate(evaluator, term->args[0])));
}

static Value
run_is_non_blank(Evaluator *evaluator, Term *term)
{
	return boolean_value(!run_is_blank(evaluator, term).boolean);
}

static Value
run_is_null(Evaluator *evaluator, Term *term)
{
	Value value = evaluate(evaluator, term->args[0]);

	if (value.kind != KIND_STRING)
		return boolean_value(value.kind & KINDS_NOTHING);
	for (int i = 0; i < value.length; i++)
	{
		if (!strchr(NULL_SPACES, value.text[i]))
			return boolean_value(false);
	}
	return boolean_value(true);
}

static Value
run_is_not_null(Evaluator *evaluator, Term *term)
{
	return boolean_value(!run_is_null(evaluator, term).boolean);
}

static Value
run_is_error(Evaluator *evaluator, Term *term)
{
	Value value = evaluate(evaluator, term->args[0]);

	return boolean_value(is_failure(value) && value.text != nullptr);
}

static Value
run_is_numeric(Evaluator *evaluator, Term *term)
{
	Value value = evaluate(evaluator, term->args[0]);

	if (value.kind != KIND_STRING)
		return boolean_value(value.kind & KINDS_NUMBER);
	for (int i = 0; i < value.length; i++)
	{
		if (!is_ascii_digit(value.text[i]))
			return boolean_value(false);
	}
	return boolean_value(value.length > 0);
}

/* clang-format off */
#define COMPARISON(name, outcomes) {name, "??", .control = run_comparison, .infer = infer_comparison, .variant = (outcomes), .precedence = PRECEDENCE_COMPARISON}

const Function boolean_functions[] = {
	COMPARISON("==", EQUAL),
	COMPARISON("!=", UNEQUAL),
	COMPARISON("<", LESS),
	COMPARISON("<=", LESS | EQUAL),
	COMPARISON(">", GREATER),
	COMPARISON(">=", GREATER | EQUAL),
	{"and", "??*", KIND_BOOLEAN, .control = run_and_or, .infer = infer_and_or, .variant = false,
	 DOC("and(a, b, ...)", "Whether every condition holds. The same as `&&`.", "and(1 < 2, 2 < 3)")},
	{"or", "??*", KIND_BOOLEAN, .control = run_and_or, .infer = infer_and_or, .variant = true,
	 DOC("or(a, b, ...)", "Whether any condition holds. The same as `||`.", "or(1 > 2, 2 < 3)")},
	{"not", "?", KIND_BOOLEAN, call_not,
	 DOC("not(condition)", "Whether the condition fails to hold. The same as `!`.", "not(1 > 2)")},
	{"asBool", "x", KIND_BOOLEAN | KIND_NULL, call_as_bool,
	 DOC("asBool(x)", "A boolean from a number, or from words such as `yes`, `N` and `true`; null for other text.", "asBool(\"Yes\")")},
	{"isTrue", "?", KIND_BOOLEAN, call_is_true,
	 DOC("isTrue(x)", "Whether `x` is the boolean true. No string is.", "isTrue(2 > 1)")},
	{"isFalse", "?", KIND_BOOLEAN, call_is_false,
	 DOC("isFalse(x)", "Whether `x` is the boolean false. No string is.", "isFalse(\"false\")")},
	{}
};

const Function test_functions[] = {
	{"isBlank", "?", KIND_BOOLEAN, .control = run_is_blank,
	 DOC("isBlank(x)", "Whether `x` is null, empty or an error. Spaces are not blank.", "isBlank(\" \")")},
	{"isNonBlank", "?", KIND_BOOLEAN, .control = run_is_non_blank,
	 DOC("isNonBlank(x)", "The opposite of `isBlank`.", "isNonBlank(0)")},
	{"isNull", "?", KIND_BOOLEAN, .control = run_is_null,
	 DOC("isNull(x)", "Whether `x` is null, empty or only spaces. An error is not null.", "isNull(\"  \")")},
	{"isNotNull", "?", KIND_BOOLEAN, .control = run_is_not_null,
	 DOC("isNotNull(x)", "The opposite of `isNull`.", "isNotNull(\"a\")")},
	{"isError", "?", KIND_BOOLEAN, .control = run_is_error,
	 DOC("isError(x)", "Whether `x` fails, which includes a zero divisor and an overflow.", "isError(sqrt(\"nine\"))")},
	{"isNumeric", "?", KIND_BOOLEAN, .control = run_is_numeric,
	 DOC("isNumeric(x)", "Whether `x` is a number, or a string of digits only.", "isNumeric(\"042\")")},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * translate.c
 *	  Built-in SQL for a term's value, where its meaning is the evaluator's.
 *
 * SQL has one NULL where formulas have null, "" and errors, so a rule first checks
 * that its arguments' kinds leave no doubt about what a NULL stands for.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "formula/translate.h"
#include "sqlgen/date_cell.h"

typedef struct Rule
{
	const char *function;
	SqlExpr *(*translate)(const Term *call, const char *sql);
	const char *sql; /* a name or a template */
} Rule;

SqlExpr *
constant_sql(Value value, Oid typid)
{
	if (is_blank(value))
		return sql_null(typid);

	switch (typid)
	{
		case INT8OID:
			return sql_integer(value.integer);
		case FLOAT8OID:
			return sql_double(value_double(value));
		case NUMERICOID:
			return sql_literal(value_cstring(numeric_value(value_numeric(value))), typid);
		case BOOLOID:
			return sql_boolean(value.boolean);
		case TEXTOID:
			return sql_string(value_cstring(value));
		default:
			return sql_date_literal(
				(DateValue){cell_date_kind(sql_null(typid)), value.time});
	}
}

SqlExpr *
translate_as(const Term *term, Oid typid)
{
	if (term->is_constant && term->kinds == KIND_INTEGER && typid == INT8OID)
		return sql_bigint(term->value.integer);
	if (term->is_constant)
		return constant_sql(term->value, typid);

	SqlExpr *value = translate_value(term);
	Oid own_type = type_of_kinds(term->kinds);

	if (value == nullptr || value->typid == typid)
		return value;
	if (!(term->kinds & ~KINDS_BLANK))
		return sql_null(typid);
	if (typid == FLOAT8OID)
		return number_as_double(value);
	if (typid == INT8OID || typid == NUMERICOID)
		return with_range(sql_cast(value, typid), number_range(value));

	/* Decimals and dates are not written as SQL writes them. */
	if (typid == own_type ||
		(typid == TEXTOID &&
		 (own_type == INT8OID || own_type == BOOLOID || own_type == NUMERICOID)))
		return sql_cast(value, typid);
	return nullptr;
}

/* The SQL of all arguments, in the type of the call.  NIL if any has none. */
static List *
translate_choices(const Term *call)
{
	List *choices = NIL;

	for (int i = 0; i < call->count; i++)
	{
		SqlExpr *choice = translate_as(call->args[i], type_of_kinds(call->kinds));

		if (choice == nullptr)
			return NIL;
		choices = lappend(choices, choice);
	}
	return choices;
}

/* "branches" alternates conditions and terms.  "otherwise" may be nullptr. */
static SqlExpr *
case_sql(Oid typid, const List *branches, const Term *otherwise)
{
	List *parts = NIL;
	List *choices = NIL;

	for (int i = 0; i <= list_length(branches); i += 2)
	{
		bool is_last = i == list_length(branches);
		const Term *term = is_last ? otherwise : list_nth(branches, i + 1);

		if (is_last && (term == nullptr || (term->is_constant && is_blank(term->value))))
			return with_widest_range(sql_case(typid, parts, nullptr), choices);

		SqlExpr *choice = translate_as(term, typid);

		if (choice == nullptr || (!is_last && list_nth(branches, i) == nullptr))
			return nullptr;
		choices = lappend(choices, choice);
		if (!is_last)
			parts = lappend(lappend(parts, list_nth(branches, i)), choice);
	}
	return with_widest_range(sql_case(typid, parts, llast(choices)), choices);
}

static SqlExpr *
translate_if(const Term *call, const char *unused)
{
	List *branches = NIL;
	const Term *rest = call;

	for (; term_calls(rest, "if") && !rest->is_constant; rest = rest->args[2])
		branches =
			lappend(lappend(branches, translate_condition(rest->args[0])), rest->args[1]);
	return case_sql(type_of_kinds(call->kinds), branches, rest);
}

/* Unlike "==", switch() compares a string with anything else by its text. */
static SqlExpr *
switch_test(Term *subject, Term *candidate)
{
	if (subject->is_constant && subject->kinds == KIND_STRING &&
		strcmp(value_cstring(subject->value), "true") == 0 &&
		is_typed_as(candidate, KIND_BOOLEAN))
		return translate_condition(candidate);

	bool is_text = candidate->kinds == KIND_STRING && subject->kinds & KIND_STRING;

	if (!candidate->is_constant || !(is_text || (is_typed_as(subject, KIND_INTEGER) &&
												 candidate->kinds == KIND_INTEGER)))
		return nullptr;

	Term *equality = term_call("==", list_make2(subject, candidate));

	term_infer(equality);
	return translate_condition(equality);
}

static SqlExpr *
translate_switch(const Term *call, const char *unused)
{
	List *branches = NIL;

	/* The subject is written out for each test. */
	if (call->args[0]->height > 1)
		return nullptr;
	for (int i = 1; i + 1 < call->count; i += 2)
		branches = lappend(lappend(branches, switch_test(call->args[0], call->args[i])),
						   call->args[i + 1]);
	return case_sql(type_of_kinds(call->kinds), branches,
					call->count % 2 ? nullptr : call->args[call->count - 1]);
}

static SqlExpr *
translate_coalesce(const Term *call, const char *function)
{
	List *choices = translate_choices(call);

	if (choices == NIL)
		return nullptr;
	return with_widest_range(sql_call_list(type_of_kinds(call->kinds), function, choices),
							 choices);
}

static SqlExpr *
translate_or_keep(const Term *call, const char *function)
{
	/* These clear the cell, and in SQL would look like the results that keep it. */
	if (call->args[0]->kinds & (KIND_MISSING | KINDS_STRING))
		return nullptr;
	return translate_coalesce(call, function);
}

static SqlExpr *
translate_extreme(const Term *call, const char *function)
{
	if (type_of_kinds(call->kinds) == TEXTOID)
		return nullptr;
	for (int i = 0; i < call->count; i++)
	{
		if (!is_typed_as(call->args[i], (KINDS_NUMBER & ~KIND_NAN) | KINDS_DATE))
			return nullptr;
	}
	return translate_coalesce(call, function);
}

/* val() and strval(), with or without a default */
static SqlExpr *
translate_read(const Term *call, const char *unused)
{
	Oid typid = type_of_kinds(call->kinds);
	SqlExpr *source = call->args[0]->source;

	if (call->count > 2)
		return nullptr;
	if (term_calls(call, "val"))
		return translate_coalesce(call, "coalesce");

	SqlExpr *text = cell_or_null(cell_text(source));

	if (call->count == 1)
		return text;

	SqlExpr *fallback = translate_as(call->args[1], typid);

	return fallback ? sql_call(typid, "coalesce", text, fallback) : nullptr;
}

static SqlExpr *
number_argument(const Term *call, Oid typid)
{
	return is_typed_as(call->args[0], KINDS_NUMBER) ? translate_as(call->args[0], typid)
													: nullptr;
}

static SqlExpr *
translate_numval(const Term *call, const char *unused)
{
	return call->count == 1 ? number_argument(call, type_of_kinds(call->kinds)) : nullptr;
}

static SqlExpr *
translate_abs(const Term *call, const char *function)
{
	SqlExpr *number = number_argument(call, type_of_kinds(call->kinds));

	if (number == nullptr)
		return nullptr;
	return with_range(sql_call(number->typid, function, number), number_range(number));
}

static SqlExpr *
translate_math(const Term *call, const char *template)
{
	SqlExpr *number = number_argument(call, FLOAT8OID);

	return number ? sql_template(FLOAT8OID, template, sql_shared(number)) : nullptr;
}

static SqlExpr *
translate_rounding(const Term *call, const char *template)
{
	Oid typid = type_of_kinds(call->args[0]->kinds);
	SqlExpr *number = number_argument(call, typid);

	if (number == nullptr || typid == INT8OID)
		return number;
	if (typid == NUMERICOID)
		return sql_template(typid, template, number);
	if (loses_digits_in_sql(call->args[0]))
		return nullptr;

	NumberRange range = {number_range(number).largest + 1, 1};

	number = sql_shared(number);

	SqlExpr *whole = sql_cast(sql_template(typid, template, number), INT8OID);

	if (range.largest < -(double) PG_INT64_MIN)
		return with_range(whole, range);
	return sql_if(sql_template(BOOLOID, "abs($1) < 9223372036854775808", number), whole,
				  nullptr);
}

static SqlExpr *
translate_round(const Term *call, const char *unused)
{
	bool is_exact = type_of_kinds(call->args[0]->kinds) == NUMERICOID;

	return translate_rounding(call,
							  is_exact ? "floor($1 + 0.5)" : "ceil(floor($1 * 2) / 2)");
}

/* "%", mod() and "//" */
static SqlExpr *
translate_division(const Term *call, const char *op)
{
	if (!is_typed_as(call->args[0], KIND_INTEGER) ||
		!is_typed_as(call->args[1], KIND_INTEGER))
		return nullptr;

	SqlExpr *dividend = translate_as(call->args[0], INT8OID);
	SqlExpr *divisor = translate_value(call->args[1]);

	if (dividend == nullptr || divisor == nullptr)
		return nullptr;

	NumberRange range = number_range(op[0] == '%' ? divisor : dividend);

	/* The one quotient that overflows is that of the least integer and -1. */
	if (op[0] == '/' && range.largest >= -(double) PG_INT64_MIN &&
		(divisor->constant == nullptr || strcmp(divisor->constant, "-1") == 0))
		return nullptr;
	return with_range(sql_operator(INT8OID, dividend, op, null_if_zero(divisor)),
					  (NumberRange){range.largest, 1});
}

/* A piece of a concatenation, with '' for "".  Sets *is_filled if it never is. */
static SqlExpr *
text_piece(const Term *term, bool *is_filled)
{
	bool is_string = !(term->kinds & ~KINDS_STRING);

	if (term->is_constant && !(term->kinds & KINDS_NOTHING))
	{
		*is_filled |= !is_blank(term->value);
		return sql_string(value_cstring(term->value));
	}
	if (!is_string && !is_typed_as(term, KIND_INTEGER | KIND_NUMERIC | KIND_BOOLEAN))
		return nullptr;

	SqlExpr *text = translate_as(term, TEXTOID);

	return text && is_string ? sql_call(TEXTOID, "coalesce", text, sql_string("")) : text;
}

static SqlExpr *
joined_text(const Term *term, bool *is_filled)
{
	check_stack_depth();
	if (term->is_constant || !term_calls(term, "+") || !(term->kinds & KIND_STRING))
		return text_piece(term, is_filled);
	if (!is_typed_as(term, KIND_STRING))
		return nullptr;

	SqlExpr *left = joined_text(term->args[0], is_filled);
	SqlExpr *right = left ? joined_text(term->args[1], is_filled) : nullptr;

	return right ? sql_operator(TEXTOID, left, "||", right) : nullptr;
}

static SqlExpr *
translate_plus(const Term *call, const char *unused)
{
	bool is_filled = false;

	if (!(call->kinds & KIND_STRING))
		return translate_arithmetic(call);

	SqlExpr *text = joined_text(call, &is_filled);

	return text && !is_filled ? cell_or_null(text) : text;
}

static SqlExpr *
translate_operator(const Term *call, const char *unused)
{
	return translate_arithmetic(call);
}

static SqlExpr *
translate_concat(const Term *call, const char *function)
{
	List *pieces = NIL;
	bool is_filled = false;

	for (int i = 0; i < call->count; i++)
		pieces = lappend(pieces, text_piece(call->args[i], &is_filled));
	if (list_member_ptr(pieces, nullptr) || call->count > FUNC_MAX_ARGS)
		return nullptr;

	SqlExpr *text = sql_call_list(TEXTOID, function, pieces);

	return is_filled ? text : cell_or_null(text);
}

static SqlExpr *
translate_to_string(const Term *call, const char *unused)
{
	return call->count == 1 ? translate_as(call->args[0], TEXTOID) : nullptr;
}

static SqlExpr *
translate_to_number(const Term *call, const char *unused)
{
	return number_argument(call, type_of_kinds(call->kinds));
}

static SqlExpr *
translate_seed(const Term *call, const char *unused)
{
	return call->count == 0 ? call->seed->source : nullptr;
}

#define LOGARITHM(name)                                                                    \
	"CASE WHEN $1 > 0 THEN " name                                                          \
	"($1) WHEN $1 = 0 THEN '-Infinity' WHEN $1 < 0 THEN 'NaN' END"
#define NAN_WHEN(test, name) "CASE WHEN " test " THEN 'NaN' ELSE " name "($1) END"

static const Rule rules[] = {
	{"+", translate_plus},
	{"-", translate_operator},
	{"*", translate_operator},
	{"/", translate_operator},
	{"//", translate_division, "/"},
	{"%", translate_division, "%"},
	{"mod", translate_division, "%"},
	{"if", translate_if},
	{"switch", translate_switch},
	{"coalesce", translate_coalesce, "coalesce"},
	{"orKeep", translate_or_keep, "coalesce"},
	{"max", translate_extreme, "greatest"},
	{"min", translate_extreme, "least"},
	{"val", translate_read},
	{"strval", translate_read},
	{"numval", translate_numval},
	{"toNumber", translate_to_number},
	{"toString", translate_to_string},
	{"concat", translate_concat, "concat"},
	{"abs", translate_abs, "abs"},
	{"floor", translate_rounding, "floor($1)"},
	{"ceil", translate_rounding, "ceil($1)"},
	{"round", translate_round},
	{"sqrt", translate_math, NAN_WHEN("$1 < 0", "sqrt")},
	{"ln", translate_math, LOGARITHM("ln")},
	{"log", translate_math, LOGARITHM("log")},
	{"sin", translate_math, NAN_WHEN("abs($1) = 'Infinity'", "sin")},
	{"cos", translate_math, NAN_WHEN("abs($1) = 'Infinity'", "cos")},
	{"tan", translate_math, NAN_WHEN("abs($1) = 'Infinity'", "tan")},
	{"asin", translate_math, NAN_WHEN("abs($1) > 1", "asin")},
	{"acos", translate_math, NAN_WHEN("abs($1) > 1", "acos")},
	{"atan", translate_math, "atan($1)"},
	{"tanh", translate_math, "tanh($1)"},
	{"rand", translate_seed},
	{"uuid", translate_seed},
	{"now", translate_seed},
};

static SqlExpr *
translate_input(const Term *input)
{
	/* Text needs typing, and a real its shortest digits. */
	if (input->source == nullptr || input->kinds == KINDS_CELL ||
		getBaseType(input->source->typid) == FLOAT4OID)
		return nullptr;
	return input->source;
}

SqlExpr *
translate_value(const Term *term)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (term->is_constant)
		return constant_sql(term->value, type_of_kinds(term->kinds));
	if (term->type == TERM_INPUT)
		return translate_input(term);
	if (term->type != TERM_CALL || term->kinds & KIND_ERROR)
		return nullptr;

	for (size_t i = 0; i < lengthof(rules); i++)
	{
		if (term_calls(term, rules[i].function))
			return rules[i].translate(term, rules[i].sql);
	}
	return translate_boolean(term);
}

/*-------------------------------------------------------------------------
 * translate_condition.c
 *	  Built-in SQL for comparisons, tests and logic.
 *
 * As a condition, NULL is as good as false, so a comparison is left bare for an
 * index to serve.  As a value it is made false where the evaluator says false.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/shortest_dec.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "formula/translate.h"
#include "sqlgen/date_cell.h"
#include "sqlgen/match.h"

static SqlExpr *
is(SqlExpr *value, const char *what)
{
	return sql_compare(value, "IS", sql_verbatim(InvalidOid, what));
}

/* The column behind a bare text cell or strval(), where NULL stands for "". */
static SqlExpr *
text_column(const Term *term)
{
	if (term->type == TERM_INPUT && term->kinds == KINDS_CELL)
		return term->source;
	if (term_calls(term, "strval") && term->count == 1)
		return term->args[0]->source;
	return nullptr;
}

/* Any string, where NULL stands for "". */
static SqlExpr *
text_operand(const Term *term)
{
	SqlExpr *column = text_column(term);

	if (column || term->kinds & ~KINDS_STRING)
		return column;
	return translate_value(term);
}

/* True where a string equals a constant; otherwise false or NULL. */
static SqlExpr *
text_equality(const Term *term, const Term *constant)
{
	Value wanted = constant->value;

	if (!constant->is_constant || wanted.kind != KIND_STRING ||
		(term->kinds & KINDS_NUMBER &&
		 auto_typed(wanted.text, wanted.length).kind != KIND_STRING))
		return nullptr;

	SqlExpr *text = text_operand(term);

	if (text == nullptr)
		return nullptr;
	if (wanted.length == 0)
		return cell_is_empty(text);

	/* match_any() would take "4" for the number 4.0, and strval() does not. */
	if (cell_class(text) == CELL_FLOAT || cell_class(text) == CELL_NUMERIC)
		text = cell_text(text);
	return match_any(text, list_make1(value_cstring(wanted)), (MatchMode){});
}

/* A number in the type of the column that it faces, where that changes no result. */
static SqlExpr *
number_facing(const Term *term, const Term *other)
{
	Oid column_type = other->type == TERM_INPUT && other->source
						  ? getBaseType(other->source->typid)
						  : InvalidOid;

	if (term->type == TERM_INPUT && term->source && other->is_constant)
		return term->source;
	if (!term->is_constant)
		return translate_value(term);

	double number = value_double(term->value);

	/* The evaluator reads a real by its shortest digits. */
	if (column_type == FLOAT4OID)
	{
		char *digits = float_to_shortest_decimal((float) number);

		return strtod(digits, nullptr) == number ? sql_literal(digits, FLOAT4OID) : nullptr;
	}
	if (other->kinds & KIND_INTEGER && term->kinds == KIND_DECIMAL &&
		number == floor(number) && fabs(number) < MAX_EXACT_INTEGER)
		return sql_integer((int64) number);
	return translate_value(term);
}

static SqlExpr *
number_comparison(const Term *a, const char *op, const Term *b)
{
	SqlExpr *left = number_facing(a, b);
	SqlExpr *right = left ? number_facing(b, a) : nullptr;

	if (right == nullptr || loses_digits_in_sql(a) || loses_digits_in_sql(b))
		return nullptr;
	if (cell_class(left) == CELL_NUMERIC && cell_class(right) == CELL_FLOAT)
		left = number_as_double(left);
	else if (cell_class(right) == CELL_NUMERIC && cell_class(left) == CELL_FLOAT)
		right = number_as_double(right);
	return left && right ? sql_compare(left, op, right) : nullptr;
}

/* SQL would compare an instant with a zoneless value in the session's zone. */
static SqlExpr *
date_facing(const Term *term, const Term *other)
{
	bool other_is_instant = other->kinds & KIND_INSTANT;

	if (term->is_constant && other_is_instant)
		return constant_sql(term->value, TIMESTAMPTZOID);
	if (term->is_constant)
		return constant_sql(term->value, term->kinds == KIND_DATE ? DATEOID : TIMESTAMPOID);

	SqlExpr *value = translate_value(term);

	if (value && term->kinds & KIND_INSTANT && !other_is_instant && !other->is_constant)
		return cell_timestamp(value);
	return value;
}

static SqlExpr *
typed_comparison(const Term *a, const char *op, const Term *b)
{
	SqlExpr *left = nullptr;
	SqlExpr *right = nullptr;

	if (is_typed_as(a, KINDS_NUMBER & ~KIND_NAN) &&
		is_typed_as(b, KINDS_NUMBER & ~KIND_NAN))
		return number_comparison(a, op, b);

	if (is_typed_as(a, KINDS_DATE) && is_typed_as(b, KINDS_DATE))
	{
		left = date_facing(a, b);
		right = date_facing(b, a);
	}
	else if (is_typed_as(a, KIND_BOOLEAN) && is_typed_as(b, KIND_BOOLEAN) &&
			 (strcmp(op, "=") == 0 || strcmp(op, "<>") == 0))
	{
		left = translate_value(a);
		right = translate_value(b);
	}
	return left && right ? sql_compare(left, op, right) : nullptr;
}

/* Like translate_value(), where all that matters is whether it is NULL. */
static SqlExpr *
value_or_column(const Term *term)
{
	return term->type == TERM_INPUT ? term->source : translate_value(term);
}

static SqlExpr *
translate_equality(const Term *call, bool as_condition)
{
	bool is_equal = term_calls(call, "==");
	const Term *term = call->args[call->args[0]->is_constant];
	const Term *other = call->args[!call->args[0]->is_constant];

	if (other->is_constant && other->kinds & (KIND_EMPTY | KIND_NULL) &&
		is_typed_as(term, KINDS_NUMBER | KIND_BOOLEAN | KINDS_DATE))
	{
		SqlExpr *value = value_or_column(term);

		return value ? is(value, is_equal ? "NULL" : "NOT NULL") : nullptr;
	}
	if (!(other->kinds & KINDS_STRING))
		return typed_comparison(call->args[0], is_equal ? "=" : "<>", call->args[1]);

	SqlExpr *equal = text_equality(term, other);

	if (equal == nullptr || (is_equal && (as_condition || other->kinds == KIND_EMPTY)))
		return equal;
	return other->kinds == KIND_EMPTY ? sql_not(equal)
									  : is(equal, is_equal ? "TRUE" : "NOT TRUE");
}

/* contains(), startsWith() and endsWith() */
static SqlExpr *
translate_search(const Term *call)
{
	const Term *needle = call->args[1];
	SqlExpr *text = text_operand(call->args[0]);

	if (text == nullptr || !needle->is_constant || needle->kinds != KIND_STRING)
		return nullptr;

	/* A cell that is read as a number has another text, where only digits could differ. */
	char *wanted = value_cstring(needle->value);

	if (call->args[0]->kinds & KINDS_NUMBER &&
		wanted[strspn(wanted, "0123456789+-.eE")] == '\0')
		return nullptr;

	if (term_calls(call, "contains"))
		return match_any(text, list_make1(wanted), (MatchMode){MATCHING_SUBSTRING});
	if (term_calls(call, "startsWith"))
		return sql_call(BOOLOID, "starts_with", cell_text(text), sql_string(wanted));
	return sql_compare(sql_call(TEXTOID, "right", cell_text(text),
								sql_integer(slice_char_count(value_slice(needle->value)))),
					   "=", sql_string(wanted));
}

static bool
is_search(const Term *call)
{
	return term_calls(call, "contains") || term_calls(call, "startsWith") ||
		   term_calls(call, "endsWith");
}

static SqlExpr *
translate_test(const Term *call, bool overlooks_spaces, bool is_negated)
{
	const Term *arg = call->args[0];
	SqlExpr *column = text_column(arg);
	SqlExpr *value = column ? column : value_or_column(arg);

	if (value == nullptr || (overlooks_spaces && arg->kinds & KIND_ERROR))
		return nullptr;
	if (overlooks_spaces && arg->kinds & KIND_STRING)
		value = sql_call(TEXTOID, "ltrim", cell_text(value), sql_string(NULL_SPACES));
	else if (column && cell_class(column) == CELL_OTHER)
		value = cell_text(column);
	else if (column == nullptr)
		return is(value, is_negated ? "NOT NULL" : "NULL");
	return is_negated ? sql_not(cell_is_empty(value)) : cell_is_empty(value);
}

static List *
add_operands(List *operands, const Term *term, const Function *function)
{
	check_stack_depth();
	if (term->type != TERM_CALL || term->function != function || term->is_constant)
		return lappend(operands, (void *) term);
	for (int i = 0; i < term->count; i++)
		operands = add_operands(operands, term->args[i], function);
	return operands;
}

List *
logical_operands(const Term *call)
{
	return add_operands(NIL, call, call->function);
}

static bool
is_logical(const Term *term)
{
	return term_calls(term, "and") || term_calls(term, "or");
}

/* Is translate_condition() sure to give no NULL? */
static bool
is_two_valued(const Term *term)
{
	static const char *const functions[] = {"isBlank", "isNonBlank", "isNull", "isNotNull",
											"isTrue",  "isFalse",	 "not"};

	for (size_t i = 0; i < lengthof(functions); i++)
	{
		if (term_calls(term, functions[i]))
			return true;
	}
	return false;
}

static SqlExpr *
translate_logical(const Term *call)
{
	List *conditions = NIL;

	foreach_ptr(Term, operand, logical_operands(call))
	{
		SqlExpr *condition = translate_condition(operand);

		if (condition == nullptr)
			return nullptr;
		conditions = lappend(conditions, condition);
	}
	return term_calls(call, "and") ? sql_and(conditions) : sql_or(conditions);
}

SqlExpr *
translate_condition(const Term *term)
{
	check_stack_depth();
	if (term->is_constant)
		return sql_boolean(value_holds(term->value));
	if (term->kinds & KIND_ERROR || type_of_kinds(term->kinds) != BOOLOID)
		return nullptr;

	if (is_logical(term))
		return translate_logical(term);
	if (is_search(term))
		return translate_search(term);
	if (term_calls(term, "=="))
		return translate_equality(term, true);
	return translate_value(term);
}

SqlExpr *
translate_boolean(const Term *call)
{
	const char *name = call->function->name;
	SqlExpr *condition;

	if (term_calls(call, "==") || term_calls(call, "!="))
		return translate_equality(call, false);
	if (name[0] == '<' || name[0] == '>')
		return typed_comparison(call->args[0], name, call->args[1]);
	if (term_calls(call, "isBlank") || term_calls(call, "isNonBlank"))
		return translate_test(call, false, term_calls(call, "isNonBlank"));
	if (term_calls(call, "isNull") || term_calls(call, "isNotNull"))
		return translate_test(call, true, term_calls(call, "isNotNull"));

	if (is_logical(call) || is_search(call))
	{
		condition = translate_condition(call);
		return condition ? is(condition, "TRUE") : nullptr;
	}
	if (term_calls(call, "not") && (condition = translate_condition(call->args[0])))
		return is_two_valued(call->args[0]) ? sql_not(condition)
											: is(condition, "NOT TRUE");
	if ((term_calls(call, "isTrue") || term_calls(call, "isFalse")) &&
		is_typed_as(call->args[0], KIND_BOOLEAN) &&
		(condition = translate_value(call->args[0])))
		return is(condition, term_calls(call, "isTrue") ? "TRUE" : "FALSE");
	return nullptr;
}

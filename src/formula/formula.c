/*-------------------------------------------------------------------------
 * formula.c
 *	  Chooses, for a formula and its parts, between built-in SQL and the evaluator.
 *
 * One call of the evaluator is quicker than several, so it gets a whole value.
 * Only conditions are taken apart, because an index may serve a part of one.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "compiler/keys.h"
#include "formula/translate.h"
#include "sqlgen/match.h"

constexpr int MAX_SEPARATE_INPUTS = FUNC_MAX_ARGS - 2;

/* A result that reads its own earlier rows is of the narrowest type that is stable. */
static void
infer_formula(const Formula *formula, Term *term)
{
	Kinds own = KIND_MISSING;

	for (;;)
	{
		foreach_ptr(Term, input, formula->own_reads)
			input->kinds = own;
		term_infer(term);

		Kinds stored = kinds_of_type(type_of_kinds(term->kinds | own));

		if (formula->own_reads == NIL || stored == own)
			break;
		own = stored;
	}
	if (formula->own_reads != NIL)
		term->kinds |= own;
}

Formula *
formula_compile(Pipeline *pipeline, const char *source, const char *output)
{
	Formula *formula = palloc0_object(Formula);
	Column *target = output ? column_target(pipeline, output) : nullptr;

	formula->pipeline = pipeline;
	formula->output = output;
	formula->previous = target ? target->value : nullptr;

	source = expand_variables(pipeline->step, source);
	if (slice_trim(slice_of_cstring(source)).length == 0)
		source = "null";
	formula->term = bind_formula(formula, source);
	infer_formula(formula, formula->term);

	/* Such as day - 1 */
	if (!formula->term->is_constant && (formula->term->kinds & ~KINDS_KEEPING) == 0)
		ereport(
			WARNING,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg("step %d (%s) has a formula that gives no value on any row",
					pipeline->step->number, pipeline->step->type),
			 errdetail("The formula is %s.", source),
			 errhint("Check the types of its operands. For dates, use inc() and diff().")));
	return formula;
}

static bool
contains(const Term *term, bool (*is_wanted)(const Term *term))
{
	check_stack_depth();
	for (int i = 0; i < term->count; i++)
	{
		if (contains(term->args[i], is_wanted))
			return true;
	}
	return is_wanted(term);
}

/* A constant offset that is zero or invalid reads no other row. */
static bool
reads_earlier_row(const Term *term)
{
	int position = cell_offset_position(term);
	const Term *offset =
		position > 0 && position < term->count ? term->args[position] : nullptr;

	return offset && (!offset->is_constant ||
					  (offset->kinds & KINDS_NUMBER && value_double(offset->value) > 0));
}

/* Regular expressions and loops */
static bool
has_work_limit(const Term *term)
{
	return term->value.kind == KIND_REGEX || term_calls(term, "match") ||
		   (term->type == TERM_CALL && term->kinds & (KIND_ARRAY | KIND_OBJECT) &&
			strchr(term->function->params, 'v'));
}

static bool
is_costly(const Term *term)
{
	return has_work_limit(term) || term->kinds & (KIND_ARRAY | KIND_OBJECT | KIND_ELEMENT);
}

static SqlExpr *
evaluator_call(Pipeline *pipeline, const Term *term)
{
	Oid typid = type_of_kinds(term->kinds);
	List *inputs = NIL;
	char *source = term_print(term, &inputs);

	if (contains(term, has_work_limit))
		source = psprintf("/* %s */ %s", sql_step_label(pipeline->step)->constant, source);
	if (list_length(inputs) > MAX_SEPARATE_INPUTS)
		inputs = list_make1(sql_call_list(RECORDOID, "ROW", inputs));
	if (inputs == NIL)
		inputs = list_make1(sql_null(TEXTOID));

	List *args = lcons(sql_null(typid), lcons(sql_string(source), inputs));

	if (!contains(term, reads_earlier_row))
		return sql_call_list(typid, "prepare.evaluate", args);
	return sql_pinned(
		sql_template(typid, "prepare.evaluate_in_order($1) OVER (ORDER BY $2)",
					 sql_commas(args), sql_commas(total_row_order(pipeline))));
}

SqlExpr *
term_value(Pipeline *pipeline, Term *term)
{
	/* A copy of a column keeps its type, but text is typed afresh. */
	if (term->type == TERM_INPUT && cell_class(term->source) != CELL_TEXT)
		return term->source;

	SqlExpr *builtin = translate_as(term, type_of_kinds(term->kinds));
	SqlExpr *value = builtin ? builtin : evaluator_call(pipeline, term);

	if (value->sharing == SQL_INLINE)
		value->is_cheap = !contains(term, is_costly);
	return value;
}

/*
 * SQL's NULL keeps the old cell as null does, where there may be one to keep, unless
 * that would turn the column into text.
 */
static bool
keeps_old_cells(const Formula *formula)
{
	Kinds result = formula->term->kinds;
	List *inputs = NIL;

	if (formula->previous == nullptr || !(result & KINDS_KEEPING))
		return false;
	if (result & (KIND_NULL | KIND_ERROR))
		return true;

	term_print(formula->term, &inputs);
	if (list_delete_ptr(inputs, formula->previous) == NIL)
		return false;
	return type_of_kinds(result | kinds_of_type(formula->previous->typid)) != TEXTOID ||
		   type_of_kinds(result) == TEXTOID;
}

SqlExpr *
formula_value(Formula *formula)
{
	Term *term = formula->term;

	if (keeps_old_cells(formula))
	{
		Term *old = input_term(formula->previous);

		if (term->is_constant)
			return formula->previous;
		if (old->kinds == KINDS_CELL)
			old = term_call("strval", list_make1(old));
		term = term_call("orKeep", list_make2(term, old));
		infer_formula(formula, term);
	}
	return term_value(formula->pipeline, term);
}

bool
formula_is_blank(const Formula *formula)
{
	return (formula->term->kinds & ~KINDS_BLANK) == 0;
}

SqlExpr *
formula_error(Formula *formula, SqlExpr *output)
{
	Term *message = term_call("errorMessage", list_make1(formula->term));

	foreach_ptr(Term, input, formula->own_reads)
		input->source = output;
	term_infer(message);
	if (!(formula->term->kinds & (KIND_ERROR | KIND_UNDEFINED)))
		return sql_null(TEXTOID);
	return term_value(formula->pipeline, message);
}

/*
 * True where the term holds.  An error in a part makes all of it an error, which does
 * not hold.  That suits AND; OR can be taken apart only where no part gives one.
 */
static SqlExpr *
mixed_condition(Pipeline *pipeline, Term *term)
{
	SqlExpr *builtin = translate_condition(term);
	bool is_and = term_calls(term, "and");

	check_stack_depth();
	if (builtin)
		return builtin;

	if (is_and || (term_calls(term, "or") && !(term->kinds & KIND_ERROR)))
	{
		List *parts = NIL;
		List *rest = NIL;

		foreach_ptr(Term, operand, logical_operands(term))
		{
			builtin = translate_condition(operand);
			if (builtin)
				parts = lappend(parts, builtin);
			else
				rest = lappend(rest, operand);
		}
		if (parts != NIL)
		{
			term = list_length(rest) > 1 ? term_call(term->function->name, rest)
										 : linitial(rest);
			term_infer(term);
			parts = lappend(parts, mixed_condition(pipeline, term));
			return is_and ? sql_and(parts) : sql_or(parts);
		}
	}

	if (type_of_kinds(term->kinds) != BOOLOID)
	{
		term = term_call("or", list_make2(term, term_literal(boolean_value(false))));
		term_infer(term);
	}
	return evaluator_call(pipeline, term);
}

SqlExpr *
formula_condition(Formula *formula)
{
	Term *term = formula->term;

	if (is_typed_as(term, KINDS_NUMBER & ~KIND_NAN))
		term = term_call("!=", list_make2(term, term_literal(integer_value(0))));
	else if (term->kinds & KINDS_NUMBER)
		term = term_call("rowMatches", list_make1(term));
	term_infer(term);
	return mixed_condition(formula->pipeline, term);
}

Column *
rightmost_column(const Pipeline *pipeline, const List *columns)
{
	Column *rightmost = nullptr;

	foreach_ptr(Column, column, pipeline->columns)
	{
		if (list_member_ptr(columns, column))
			rightmost = column;
	}
	return rightmost;
}

/*-------------------------------------------------------------------------
 * infer.c
 *	  What kinds of value each term may give, and so which SQL type holds them.
 *
 * The kinds must cover all that the evaluator can return.  The fewer they are,
 * the better the column's type and the more of the formula prints as SQL.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "formula/function.h"

Kinds
kinds_of_type(Oid typid)
{
	switch (getBaseType(typid))
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
			return KIND_MISSING | KIND_INTEGER;
		case FLOAT4OID:
		case FLOAT8OID:
			return KIND_MISSING | KIND_DECIMAL;
		case NUMERICOID:
			return KIND_MISSING | KIND_NUMERIC;
		case BOOLOID:
			return KIND_MISSING | KIND_BOOLEAN;
		case DATEOID:
			return KIND_MISSING | KIND_DATE;
		case TIMESTAMPOID:
			return KIND_MISSING | KIND_TIMESTAMP;
		case TIMESTAMPTZOID:
			return KIND_MISSING | KIND_INSTANT;
		default:
			return KINDS_CELL;
	}
}

Oid
type_of_kinds(Kinds kinds)
{
	/* The first that holds them all */
	static const struct
	{
		Oid typid;
		Kinds holds;
	} types[] = {
		{INT8OID, KIND_INTEGER},	  {NUMERICOID, KIND_INTEGER | KIND_NUMERIC},
		{FLOAT8OID, KINDS_NUMBER},	  {BOOLOID, KIND_BOOLEAN},
		{DATEOID, KIND_DATE},		  {TIMESTAMPOID, KIND_DATE | KIND_TIMESTAMP},
		{TIMESTAMPTZOID, KINDS_DATE},
	};

	kinds &= ~KINDS_BLANK;
	for (size_t i = 0; kinds != 0 && i < lengthof(types); i++)
	{
		if ((kinds & ~types[i].holds) == 0)
			return types[i].typid;
	}
	return TEXTOID;
}

static Kinds
kinds_of_value(Value value)
{
	if (value.kind == KIND_STRING && value.length == 0)
		return KIND_EMPTY;
	if (value.kind == KIND_DECIMAL && isnan(value.decimal))
		return KIND_DECIMAL | KIND_NAN;
	return value.kind;
}

static void
infer_constant(Term *term)
{
	term->kinds = kinds_of_value(term->value);
	term->elements = 0;
	for (int i = 0; term->kinds == KIND_ARRAY && i < term->value.length; i++)
		term->elements |= kinds_of_value(term->value.items[i]);
}

Kinds
argument_failures(const Term *argument, char param)
{
	Kinds failures = 0;

	if (argument->kinds & ~(accepted_kinds(param) | KINDS_SQL_NULL))
		failures |= KIND_ERROR;
	if (argument->kinds & KINDS_SQL_NULL && param != '?')
		failures |= KIND_UNDEFINED;
	if (argument->kinds & (KIND_DECIMAL | KIND_NUMERIC) && param == 'i')
		failures |= KIND_UNDEFINED;
	return failures;
}

Kinds
element_kinds(const Term *array)
{
	return array->elements | (array->kinds & KIND_STRING ? KINDS_JSON : 0);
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

void
infer_one_of(Term *term, Term **choices, int count)
{
	match_exactness(choices, count);
	for (int i = 0; i < count; i++)
	{
		term->kinds |= choices[i]->kinds;
		term->elements |= choices[i]->elements;
	}
}

void
infer_first_filled(Term *term)
{
	bool may_all_be_blank = true;
	bool has_typed = false;

	infer_one_of(term, term->args, term->count);

	Kinds nothing = term->kinds & KINDS_SQL_NULL ? KIND_UNDEFINED : 0;

	for (int i = 0; i < term->count; i++)
	{
		const Term *arg = term->args[i];

		may_all_be_blank &= arg->is_constant
								? is_blank(arg->value)
								: (arg->kinds & (KINDS_BLANK | KIND_STRING)) != 0;
		has_typed |= !(arg->kinds & (KINDS_STRING | KIND_NULL));
	}
	term->kinds &= ~(KINDS_NOTHING | KIND_EMPTY);
	if (may_all_be_blank)
		term->kinds |= nothing | (has_typed ? 0 : KIND_NULL);
}

static void
infer_arguments(Term *term)
{
	term->reads_row = term->seed != nullptr;
	term->free_variables = NIL;

	for (int i = 0; i < term->count; i++)
	{
		Term *arg = term->args[i];

		/* A control's rule gives kinds to its variables, which the last argument reads. */
		if (i == term->count - 1 && strchr(term->function->params, 'v'))
			term->function->infer(term);
		term_infer(arg);
		term->reads_row |= arg->reads_row;
		term->free_variables = list_union_ptr(term->free_variables, arg->free_variables);
	}
	for (int i = 0; i < term->count; i++)
		term->free_variables = list_delete_ptr(term->free_variables, term->args[i]);
}

static void
infer_call(Term *term)
{
	const Function *function = term->function;

	infer_arguments(term);
	term->kinds = function->result;
	term->elements = function->elements;
	for (int i = 0; function->call && i < term->count; i++)
		term->kinds |= argument_failures(term->args[i], term->params[i]);
	if (function->infer)
		function->infer(term);

	choose_runner(term);
	if (!term->reads_row && term->free_variables == NIL)
	{
		term->value = evaluate(&(Evaluator){}, term);
		term->is_constant = true;
	}
}

void
term_infer(Term *term)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (term->type == TERM_INPUT)
		term->reads_row = true;
	else if (term->type == TERM_VARIABLE)
	{
		term->kinds = term->declaration->kinds;
		term->elements = term->declaration->elements;
		term->free_variables = list_make1(term->declaration);
		choose_runner(term);
	}
	else if (term->type == TERM_CALL && !term->is_constant)
		infer_call(term);

	if (term->is_constant)
		infer_constant(term);
}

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

static void
infer_arguments(Term *term)
{
	term->reads_row = term->seed != NULL;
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
		term->kinds |= argument_failures(term->args[i], function_param(function, i));
	if (function->infer)
		function->infer(term);

	if (!term->reads_row && term->free_variables == NIL)
	{
		term->value = evaluate_term(&(Evaluator){0}, term);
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
	}
	else if (term->type == TERM_CALL && !term->is_constant)
		infer_call(term);

	if (term->is_constant)
		infer_constant(term);
}

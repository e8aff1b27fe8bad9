/*-------------------------------------------------------------------------
 * translate.h
 *	  From bound terms to SQL.
 *
 * A term's SQL gives NULL wherever the evaluator gives something blank, and
 * never ''.  Its type is that of the term's kinds, or for a column or an integer
 * a narrower one.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_TRANSLATE_H
#define PREPARE_FORMULA_TRANSLATE_H

#include "formula/formula.h"
#include "formula/function.h"
#include "formula/number_range.h"

/* In bind.c.  Puts inputs in the place of columns, variables and volatile calls. */
extern Term *bind_formula(Formula *formula, const char *source);
extern Term *input_term(SqlExpr *source);

/* In formula.c.  Built-in SQL if there is any, else a call of the evaluator. */
extern SqlExpr *term_value(Pipeline *pipeline, Term *term);

/* In geometry.c.  The SQL for a call that needs PostGIS; its arguments are bound. */
extern SqlExpr *geometry_sql(Pipeline *pipeline, Term *call, bool reads_own_output);

/*
 * Built-in SQL.  Each of these returns nullptr where there is none with the same meaning.
 */

/* In translate.c */
extern SqlExpr *translate_value(const Term *term);
extern SqlExpr *translate_as(const Term *term, Oid typid);
extern SqlExpr *constant_sql(Value value, Oid typid);

/* Is every value of these kinds, or else SQL's NULL? */
static inline bool
is_typed_as(const Term *term, Kinds kinds)
{
	return (term->kinds & kinds) != 0 && (term->kinds & ~(kinds | KINDS_SQL_NULL)) == 0;
}

/* In translate_condition.c.  True where the term holds; else false or NULL. */
extern SqlExpr *translate_condition(const Term *term);
extern SqlExpr *translate_boolean(const Term *call);

/* The operands of nested calls of and(), or of or(). */
extern List *logical_operands(const Term *call);

/* In translate_arithmetic.c: + - * and / */
extern SqlExpr *translate_arithmetic(const Term *call);
extern SqlExpr *null_if_zero(SqlExpr *divisor);

#endif

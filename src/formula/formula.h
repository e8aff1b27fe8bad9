/*-------------------------------------------------------------------------
 * formula.h
 *	  Formulas, for the steps that have them.
 *
 * A formula becomes built-in SQL where that has the same meaning, and otherwise
 * a call of the evaluator.  Neither raises on a bad cell.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_H
#define PREPARE_FORMULA_H

#include "compiler/pipeline.h"

typedef struct Formula
{
	Pipeline *pipeline;
	struct Term *term;
	List *columns; /* those that it names */

	const char *output;
	SqlExpr *previous; /* the output column's value before the step, or nullptr */
	List *own_reads;   /* the inputs that stand for earlier rows of the output */
} Formula;

/* "output" names the column that the result is for, or is nullptr.  Expands ${name}. */
extern Formula *formula_compile(Pipeline *pipeline, const char *source, const char *output);

/* The output's new value.  Where the result is null or an error, the cell stays. */
extern SqlExpr *formula_value(Formula *formula);

/* Does it give nothing but null, "" or errors, so that any type would hold it? */
extern bool formula_is_blank(const Formula *formula);

/* Why the formula fails on a row, or NULL.  "output" is the column's new value. */
extern SqlExpr *formula_error(Formula *formula, SqlExpr *output);

/* True where the result is true, "true" or a number other than 0; else false or NULL. */
extern SqlExpr *formula_condition(Formula *formula);

/* The last of the columns in table order, or nullptr. */
extern Column *rightmost_column(const Pipeline *pipeline, const List *columns);

#endif

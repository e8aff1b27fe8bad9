/*-------------------------------------------------------------------------
 * operands.h
 *	  Cells and script constants as operands, with no digit lost.
 *
 * A script's numbers stay text, in plain digits, until the type they meet is
 * known.  None of these expressions raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_OPERANDS_H
#define PREPARE_OPERANDS_H

#include "compiler/pipeline.h"

/* A number of the script in plain digits; nullptr if it is absent or "". */
extern const char *script_decimal(const ScriptValue *value, const char *name);
extern const char *step_decimal(const Step *step, const char *name);

/* The sign of a - b, for two results of script_decimal(). */
extern int compare_decimals(const char *a, const char *b);

/* A literal that takes the type of whatever number it meets, if that is wider. */
extern SqlExpr *sql_decimal(const char *digits);

/* The cell as numeric, or NULL.  Floats give their shortest digits. */
extern SqlExpr *cell_numeric(SqlExpr *value);

/* A float as double precision.  Unlike cell_double(), it keeps NaN and infinities. */
extern SqlExpr *float_as_double(SqlExpr *value);

/* A number column as it is, and any other through cell_numeric(). */
extern SqlExpr *cell_number(SqlExpr *value);

/*
 * Compares a result of cell_number() with a constant, by "<", "<=", ">" or ">=".  It is
 * exact, and an index on the column can serve it.  NaN is above everything.
 */
extern SqlExpr *number_compare(SqlExpr *number, const char *op, const char *bound);

/* "number op 'word'" for NaN or an infinity, in a list; NIL for a type that has none. */
extern List *number_compare_special(SqlExpr *cell, const char *op, const char *word);

/*
 * The cell in the nearest type that holds the constant too: its own, a wider number
 * type, or text.  Then the constant in that type, with NULL for "".
 */
extern SqlExpr *cell_widened(SqlExpr *value, const char *constant);
extern SqlExpr *cell_constant(const char *constant, Oid typid);

#endif

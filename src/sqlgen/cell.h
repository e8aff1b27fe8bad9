/*-------------------------------------------------------------------------
 * cell.h
 *	  Dataiku's view of a typed value: text, or empty.
 *
 * None of these expressions raises, whatever the value.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SQL_CELL_H
#define PREPARE_SQL_CELL_H

#include "sqlgen/expr.h"

typedef enum CellClass
{
	CELL_TEXT, /* text, varchar, char(n) and their like */
	CELL_INTEGER,
	CELL_FLOAT,
	CELL_NUMERIC,
	CELL_BOOLEAN,
	CELL_DATE,
	CELL_TIMESTAMP,
	CELL_TIMESTAMPTZ,
	CELL_OTHER,
} CellClass;

/* A domain has the class of its base type. */
extern CellClass cell_class(const SqlExpr *value);
extern bool cell_is_number(const SqlExpr *value);
extern bool cell_is_temporal(const SqlExpr *value);

/* The cell's text, which may be '' as well as NULL.  Compares by bytes for equality. */
extern SqlExpr *cell_text(SqlExpr *value);

/* The cell as double precision; NULL where it is not a number. */
extern SqlExpr *cell_double(SqlExpr *value);

/* Never NULL */
extern SqlExpr *cell_is_empty(SqlExpr *value);

/* False or NULL when empty, which suits WHERE and CASE. */
extern SqlExpr *cell_is_filled(SqlExpr *value);

/* NULL in place of ''.  A text class becomes text; a domain its base type. */
extern SqlExpr *cell_or_null(SqlExpr *value);

#endif

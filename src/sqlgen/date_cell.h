/*-------------------------------------------------------------------------
 * date_cell.h
 *	  A cell as a date: a typed one, or text in a standard form.
 *
 * Each expression is NULL for any other cell, never raises, and takes a
 * zoneless value to be in UTC whatever the TimeZone.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SQL_DATE_CELL_H
#define PREPARE_SQL_DATE_CELL_H

#include "functions/dates/date.h"
#include "sqlgen/cell.h"

extern SqlExpr *cell_date(SqlExpr *value);
extern SqlExpr *cell_timestamp(SqlExpr *value);
extern SqlExpr *cell_instant(SqlExpr *value); /* timestamptz */
extern SqlExpr *cell_as_kind(SqlExpr *value, DateKind kind);

/* The kind of a cell for which cell_is_temporal() holds. */
extern DateKind cell_date_kind(const SqlExpr *value);

/* The cell in a type that prepare.date_field() and its like take: its own, or text. */
extern SqlExpr *cell_date_argument(SqlExpr *value);

/* A literal of the value's kind. */
extern SqlExpr *sql_date_literal(DateValue value);

#endif

/*-------------------------------------------------------------------------
 * keys.h
 *	  Cells as keys to sort, group and partition by, whatever their type.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_KEYS_H
#define PREPARE_KEYS_H

#include "compiler/pipeline.h"

/* The cell itself, or its text for a type such as json that has no equality. */
extern SqlExpr *group_key(SqlExpr *cell);

/* Gives a key that is the cell's text its type back, unless that text is JSON. */
extern SqlExpr *from_group_key(const SqlExpr *cell, SqlExpr *key);

/*
 * NULL for an empty cell.  Text sorts by code point, unless its column has a
 * collation of its own.
 */
extern SqlExpr *sort_key(SqlExpr *cell);

/* For what an aggregate picks among sort keys: takes their collation off again. */
extern SqlExpr *without_sort_collation(SqlExpr *picked, const SqlExpr *cell);

/* An ORDER BY item that keeps empty cells last. */
extern SqlExpr *descending(SqlExpr *key);

/* The opposite of an order whose keys all ascend. */
extern List *reversed(const List *keys);

/* Keys that leave only identical rows tied: the row order, else every column. */
extern List *tie_breakers(Pipeline *pipeline);

/* The same, but with no row order it is an error. */
extern List *total_row_order(Pipeline *pipeline);

/*
 * Makes the row order tell all rows apart.  A step that multiplies rows calls this first,
 * or the offspring of tied rows would interleave, and extend_row_order() after.
 */
extern void number_tied_rows(Pipeline *pipeline);

/* Adds keys that order the rows which came from one row, if rows have an order. */
extern void extend_row_order(Pipeline *pipeline, const List *keys);

/* What goes in OVER (...).  Any part may be absent. */
extern SqlExpr *sql_window(const List *partition, const List *order, SqlExpr *frame);

/* A call over that window, pinned. */
extern SqlExpr *sql_over(SqlExpr *call, SqlExpr *window);

#endif

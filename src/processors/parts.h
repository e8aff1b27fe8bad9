/*-------------------------------------------------------------------------
 * parts.h
 *	  Turning the parts of a cell into numbered columns, or into rows.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_PARTS_H
#define PREPARE_PARTS_H

#include "compiler/pipeline.h"

/* Of a text[] */
extern SqlExpr *parts_count(SqlExpr *array);

/*
 * The number of columns that the longest row needs, up to "limit" unless that is 0.
 * Later steps can count on the first, even over no rows.
 */
extern int parts_width(Pipeline *pipeline, SqlExpr *count, int limit);

/* Makes a later cell that has more parts an error. */
extern void parts_guard(Pipeline *pipeline, SqlExpr *count, int width, SqlExpr *cell);

/* Writes the columns prefix0, prefix1, ... */
extern void parts_write(Pipeline *pipeline, const char *prefix, const List *values,
						Column *after);

/* Guards and writes a text[], which has at most "limit" elements unless that is 0. */
extern void parts_to_columns(Pipeline *pipeline, SqlExpr *array, int width, int limit,
							 const char *prefix, Column *input);

/* Makes a row of each element of a text[].  Returns the element and its number from 1. */
extern List *parts_to_rows(Pipeline *pipeline, SqlExpr *array);

#endif

/*-------------------------------------------------------------------------
 * discover.h
 *	  Columns that are named by values in the data.
 *
 * The names are found in one pass over the current rows, and frozen in the view.
 * They come in order of first appearance; where the rows have no order, by their
 * place within the cell and then by bytes.  The pass stops with an error as soon
 * as there are too many.  A guard makes a later name that has no column an error.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DISCOVER_H
#define PREPARE_DISCOVER_H

#include "compiler/pipeline.h"

/* What to do with more names than a step's limit. */
typedef enum Overflow
{
	OVERFLOW_ERROR,
	OVERFLOW_WARN, /* and keep them all */
	OVERFLOW_KEEP,
	OVERFLOW_CLIP, /* keep the first ones */
} Overflow;

/*
 * The distinct values of a text or a text[], as C strings.  Within an array, NULL
 * counts as ''.  A limit of 0 is none.
 */
extern List *discover_names(Pipeline *pipeline, SqlExpr *names, int limit,
							Overflow overflow);

/* A text's position among the known names, from 1: one lookup serves all columns. */
extern SqlExpr *discover_number(SqlExpr *name, const List *known);

/* The guard for a text that must be empty or known, given its discover_number(). */
extern void discover_guard(Pipeline *pipeline, SqlExpr *name, SqlExpr *number,
						   const List *known);

/* The guard for any other test.  "name" is computed only to be shown. */
extern void discover_guard_that(Pipeline *pipeline, SqlExpr *holds, SqlExpr *name);

/*
 * column_write() of prefix + name, which warns if that replaces a column: the
 * script's author could not see it coming.  Returns where the next one goes.
 */
extern Column *discover_write(Pipeline *pipeline, const char *prefix, const char *name,
							  SqlExpr *value, Column *after);

/*
 * All of the above for a text[] of {name, value, name, value, ...}: a text column
 * per name, after "after".  The array is computed once per row.  The last value
 * of a repeated name wins, and '' becomes NULL.
 */
extern void discover_pairs(Pipeline *pipeline, SqlExpr *pairs, const char *prefix,
						   Column *after);

#endif

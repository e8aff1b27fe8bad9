/*-------------------------------------------------------------------------
 * discover.h
 *	  Columns that are named by values in the data.
 *
 * The names are found in one pass over the current rows, and frozen in the view.
 * They come in order of first appearance; where the rows have no order, by their
 * place within the cell and then by bytes.  The pass stops with an error as soon
 * as there are too many.  A later name that has no column is an error, which the
 * functions in functions/rows/spread.c raise.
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

typedef struct KnownNames
{
	List *names;		/* as C strings */
	SqlExpr *arguments; /* "columns, problem, remedy", for a function of spread.c */
} KnownNames;

/*
 * The distinct values of a text or a text[].  Within an array, NULL counts as ''.  A
 * limit of 0 is none.  Once the limit has clipped the names, a further one is no error.
 */
extern KnownNames discover_names(Pipeline *pipeline, SqlExpr *names, int limit,
								 Overflow overflow);

/* The same for a text[] of {name, value, name, value, ...}. */
extern KnownNames discover_pair_names(Pipeline *pipeline, SqlExpr *pairs);

/* Runs a call of such a function once for each row, whichever columns are read. */
extern SqlExpr *discover_check(Pipeline *pipeline, SqlExpr *call, const char *alias);

/* A text's position among the names, from 1, or NULL.  The call is checked. */
extern SqlExpr *discover_number(Pipeline *pipeline, SqlExpr *name, KnownNames known);

/*
 * column_write() of prefix + name, which warns if that replaces a column: the
 * script's author could not see it coming.  Returns where the next one goes.
 */
extern Column *discover_write(Pipeline *pipeline, const char *prefix, const char *name,
							  SqlExpr *value, Column *after);

/* A text column per name, after "after", from a call such as prepare.spread(). */
extern void discover_write_spread(Pipeline *pipeline, KnownNames known, SqlExpr *call,
								  const char *prefix, Column *after);

/*
 * All of the above for a text[] of pairs.  The last value of a repeated name wins, and
 * '' becomes NULL.
 */
extern void discover_pairs(Pipeline *pipeline, SqlExpr *pairs, const char *prefix,
						   Column *after);

#endif

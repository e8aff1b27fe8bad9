/*-------------------------------------------------------------------------
 * reshape.h
 *	  What the processors that fold, unfold and read JSON have in common.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_RESHAPE_H
#define PREPARE_RESHAPE_H

#include "compiler/pipeline.h"

/* The type of an SQL array's elements; InvalidOid for any other value. */
extern Oid cell_element_type(const SqlExpr *value);

/* An empty cell for a column, in a type that allows one. */
extern SqlExpr *cell_emptied(const SqlExpr *value);

/* What the json_*() functions take: jsonb as it is, and the text of all else. */
extern SqlExpr *cell_json(SqlExpr *value);

/*
 * A row per element of arrays that have "count" elements each, or are NULL.  Returns
 * the elements, and then their position from 1, which also joins the row order.
 */
extern List *expand_arrays(Pipeline *pipeline, const List *arrays, SqlExpr *count);

/*
 * A row per column.  Returns its entry in "names", its value and its position.  The values
 * take a type that holds them all exactly, with NULL for ''.
 */
extern List *expand_columns(Pipeline *pipeline, const List *columns, const List *names);

#endif

/*-------------------------------------------------------------------------
 * shape.h
 *	  The columns of a query or relation: comparing them, and writing them as SQL.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SHAPE_H
#define PREPARE_SHAPE_H

#include "catalog/pg_attribute.h"

#include "compat.h"

/* A shape is a list of Form_pg_attribute, with no dropped column. */
extern List *shape_of_query(const char *sql);
extern List *shape_of_relation(Oid relation);

/* nullptr if there is no column of exactly that name. */
extern Form_pg_attribute shape_find(const List *shape, const NameData *name);

/* The same type, typmod and collation? */
extern bool same_type(Form_pg_attribute a, Form_pg_attribute b);

/* How many columns at the start of both have the same names and types. */
extern int shape_common_prefix(const List *a, const List *b);

/* The columns that "model" has too, in its order, and then the others. */
extern List *shape_ordered_like(const List *shape, const List *model);

/* A query that gives the columns of "sql" in the order of "shape". */
extern char *shape_select(const List *shape, const char *sql);

extern char *shape_names(const List *shape);			/* a, b */
extern char *column_type_sql(Form_pg_attribute column); /* text COLLATE "C" */
extern const char *column_name_sql(Form_pg_attribute column);

#endif

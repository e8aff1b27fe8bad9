/*-------------------------------------------------------------------------
 * lineage.h
 *	  Which relations feed which, through any number of views.
 *
 * A materialized view holds its own rows, so it ends a line in both directions.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_LINEAGE_H
#define PREPARE_LINEAGE_H

#include "util/query.h"

/*
 * The relations, and all that a read of them reads: what views select from,
 * partitions and child tables.  A view comes after its inputs.
 */
extern List *relations_behind(const List *relations);

/* The views that read a relation, each after its inputs. */
extern List *views_ahead(Oid relation);

/* query_rows() over the catalogs as they are now, however old the caller's snapshot. */
extern List *catalog_rows(const char *sql);

#endif

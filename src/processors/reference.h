/*-------------------------------------------------------------------------
 * reference.h
 *	  The tables of reference data, which users fill.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REFERENCE_H
#define PREPARE_REFERENCE_H

#include "compiler/pipeline.h"

/*
 * Does the table in schema "prepare" have rows?  If not, the step is marked
 * unsupported, with the hint.
 */
extern bool step_needs_table(Pipeline *pipeline, const char *table, const char *hint);

/* Two ways to the same value in such a table.  See reference_lookup(). */
typedef struct ReferenceLookup
{
	const char *table;
	SqlExpr *in_table;	   /* a scalar subquery, which searches the primary key */
	SqlExpr *in_memory;	   /* a search of an index that a subquery builds; may give NULL */
	double table_fraction; /* about how much of the table that index holds */
} ReferenceLookup;

/*
 * Searches the table for each row, until that has taken as long as building the index
 * would.  A subquery runs only when it is first needed, so a short read builds none.
 */
extern SqlExpr *reference_lookup(Pipeline *pipeline, ReferenceLookup lookup,
								 const char *alias);

#endif

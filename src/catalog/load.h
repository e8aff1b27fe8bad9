/*-------------------------------------------------------------------------
 * load.h
 *	  Moving a query's rows into a build's target.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_LOAD_H
#define PREPARE_LOAD_H

#include "datatype/timestamp.h"

#include "catalog/target.h"

typedef struct BuildQuery
{
	const char *sql;
	List *shape;
	List *inputs; /* all that it reads, down to tables and partitions */
	Oid reader;	  /* the role that runs it, restricted */
} BuildQuery;

/* Returns the number of rows written.  Progress is timed from "started". */
extern uint64 load_target(Target *target, const BuildQuery *query, TimestampTz started);

#endif

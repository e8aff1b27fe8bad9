/*-------------------------------------------------------------------------
 * sample.h
 *	  One pass over the first rows, a random sample or all of a relation.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SAMPLE_H
#define PREPARE_SAMPLE_H

#include "fmgr.h"

#include "compiler/pipeline.h"
#include "functions/common/slice.h"

typedef enum SampleMethod
{
	SAMPLE_FIRST,
	SAMPLE_RANDOM,
	SAMPLE_ALL,
} SampleMethod;

typedef struct Sample
{
	Oid relation;
	SampleMethod method;
	int max_rows;

	/* Set by sample_scan() */
	int64 rows;	   /* in the sample */
	int64 records; /* in the relation; -1 if the scan stopped before its end */
} Sample;

/* The relation is the first argument.  The method is at "position", and max_rows next. */
extern Sample sample_from_arguments(FunctionCallInfo fcinfo, int position);

/* Gets the text of each filled cell, in a memory context that is reset after its row. */
typedef void (*CellCallback)(int column, Slice text, void *context);

/* Reads some of relation_columns(), with the caller's privileges. */
extern void sample_scan(Sample *sample, const List *columns, CellCallback callback,
						void *context);

#endif

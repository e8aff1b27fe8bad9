/*-------------------------------------------------------------------------
 * range_index.h
 *	  A sorted copy of reference data, in which each value holds for a range of keys.
 *
 * It is one flat value, as the indexes of lookup_index.h are, and is built by an
 * aggregate.  One that would outgrow maintenance_work_mem is NULL.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_RANGE_INDEX_H
#define PREPARE_RANGE_INDEX_H

#include "fmgr.h"

#include "compat.h"

/* Keeps a function from reading the values of another kind of index. */
typedef enum RangeContent
{
	RANGES_OF_LOCATIONS,
	RANGES_OF_RATES,
} RangeContent;

typedef struct RangeBuilder RangeBuilder;

/* The state of the aggregate whose transition function this is.  "gap" makes a varlena. */
extern RangeBuilder *range_builder(FunctionCallInfo fcinfo, RangeContent content,
								   Datum (*gap)(FunctionCallInfo fcinfo));

/* A varlena for the keys from "first" to "first + span".  Equal values are stored once. */
extern void range_builder_add(RangeBuilder *builder, int64 first, uint32 span, Datum value);

/* The value of the last range to start by the key, if it holds the key; else the gap's. */
extern Datum range_index_find(Datum index, RangeContent content, int64 key);

#endif

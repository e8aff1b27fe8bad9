/*-------------------------------------------------------------------------
 * analysis.h
 *	  The sections of prepare.analyze_column().
 *
 * The sample's cells are kept in a tuplestore until the meaning is known, and are
 * then sorted.  Both spill to disk past work_mem, so results are exact at any size.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ANALYSIS_H
#define PREPARE_ANALYSIS_H

#include "funcapi.h"
#include "utils/tuplesort.h"

#include "explore/sample.h"
#include "explore/tally.h"

typedef struct Analysis
{
	Sample sample;
	Tally *tally;
	MeaningCode meaning;

	Tuplestorestate *cells;
	TupleDesc cell_type;

	Tuplestorestate *result;
	AttInMetadata *result_type;
} Analysis;

/*
 * In analysis.c
 */
extern void add_statistic(Analysis *analysis, const char *label, const char *value);

/* With its share of the sample's rows, and a bar on which "largest" is the full width. */
extern void add_count(Analysis *analysis, const char *section, const char *label,
					  int64 count, int64 largest);

/* Gives the value to sort a cell by, or false to leave the cell out. */
typedef bool (*CellReader)(Slice cell, void *context, Datum *value);

extern Tuplesortstate *sort_cells(Analysis *analysis, Oid typid, CellReader reader,
								  void *context);

/* A text is a copy for the caller.  At the end, frees the sort and returns false. */
extern bool next_sorted(Tuplesortstate *sort, Datum *value);

/*
 * In top_values.c
 */
extern void add_top_values(Analysis *analysis);
extern void add_invalid_values(Analysis *analysis);

/*
 * In distribution.c.  False, with nothing added, unless the cells are numbers or dates
 * that can be read in one way only.
 */
extern bool add_distribution(Analysis *analysis);

#endif

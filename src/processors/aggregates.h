/*-------------------------------------------------------------------------
 * aggregates.h
 *	  The functions that Group and Window offer, for cells of any type.
 *
 * They skip empty cells, keep integers and numerics exact, and give the same
 * result whatever order the rows arrive in.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_AGGREGATES_H
#define PREPARE_AGGREGATES_H

#include "compiler/pipeline.h"

typedef enum AggregateFunction
{
	/* These take any frame, in any order. */
	AGGREGATE_COUNT,
	AGGREGATE_SUM,
	AGGREGATE_AVG,
	AGGREGATE_MIN,
	AGGREGATE_MAX,
	AGGREGATE_STDDEV,
	AGGREGATE_VARIANCE,
	AGGREGATE_BOOL_AND,
	AGGREGATE_BOOL_OR,

	/* In a window, these take the whole partition. */
	AGGREGATE_COUNT_DISTINCT,
	AGGREGATE_MEDIAN,
	AGGREGATE_MODE,

	/* These need an order. */
	AGGREGATE_FIRST,
	AGGREGATE_LAST,
	AGGREGATE_CONCAT,

	/* These are for windows only. */
	AGGREGATE_LAG,
	AGGREGATE_LEAD,
	AGGREGATE_ROW_NUMBER,
	AGGREGATE_NTILE,
	AGGREGATE_RANK,
	AGGREGATE_DENSE_RANK,
	AGGREGATE_PERCENT_RANK,
	AGGREGATE_CUME_DIST,
} AggregateFunction;

#define GROUP_FUNCTIONS                                                                    \
	"count|sum|avg|min|max|stddev|variance|bool_and|bool_or|count_distinct|median|mode|first|last|concat"
#define WINDOW_FUNCTIONS                                                                   \
	GROUP_FUNCTIONS "|lag|lead|row_number|ntile|rank|dense_rank|percent_rank|cume_dist"

typedef struct Aggregate
{
	AggregateFunction function;
	const char *name;
	SqlExpr *cell; /* nullptr for ranks, and for a count of rows */
	const char *output;
	const char *separator; /* for concat */
	int number;			   /* the offset of lag and lead; the buckets of ntile */
} Aggregate;

/* The step's param "aggregates".  "functions" is one of the two lists above. */
extern List *step_aggregates(Pipeline *pipeline, const char *functions);

/* Any function up to AGGREGATE_MODE over a group. */
extern SqlExpr *aggregate_of_group(AggregateFunction function, SqlExpr *cell);

/* Any function up to AGGREGATE_BOOL_OR over a window from sql_window(). */
extern SqlExpr *aggregate_of_window(AggregateFunction function, SqlExpr *cell,
									SqlExpr *window);

/* Any function up to AGGREGATE_MODE over all the rows that share these keys. */
extern SqlExpr *aggregate_of_partition(AggregateFunction function, SqlExpr *cell,
									   const List *partition);

#endif

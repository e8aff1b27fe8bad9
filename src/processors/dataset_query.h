/*-------------------------------------------------------------------------
 * dataset_query.h
 *	  Reading a small dataset inside an expression, once per query.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DATASET_QUERY_H
#define PREPARE_DATASET_QUERY_H

#include "compiler/pipeline.h"

typedef struct DatasetQuery
{
	SqlExpr *rows;	   /* a FROM item, with the columns as texts c1, c2, ... */
	SqlExpr *order_by; /* " ORDER BY ..." for an aggregate, or "" if it has no order */
} DatasetQuery;

/* "dataset_param" names the dataset, and each of "column_params" one of its columns. */
extern DatasetQuery dataset_query(Pipeline *pipeline, const char *dataset_param,
								  const List *column_params, bool is_ordered);

#endif

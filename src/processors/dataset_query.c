/*-------------------------------------------------------------------------
 * dataset_query.c
 *	  Reading a small dataset inside an expression, once per query.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "processors/dataset_query.h"

DatasetQuery
dataset_query(Pipeline *pipeline, const char *dataset_param, const List *column_params,
			  bool is_ordered)
{
	const Step *step = pipeline->step;
	List *values = NIL;
	StringInfoData order_by;

	step_require(step, dataset_param);

	Pipeline *reader = pipeline_open_dataset(pipeline, step_string(step, dataset_param));

	foreach_ptr(const char, param, column_params)
	{
		step_require(step, param);

		Column *column = relation_column(reader->request->source, reader->columns,
										 step_string(step, param));

		values = lappend(values, sql_template(TEXTOID, "$1 COLLATE \"default\"",
											  cell_text(column->value)));
	}

	initStringInfo(&order_by);
	foreach_ptr(SqlExpr, key, is_ordered ? reader->row_order : NIL)
	{
		values = lappend(values, key);
		appendStringInfo(&order_by, "%sc%d", order_by.len ? ", " : " ORDER BY ",
						 list_length(values));
	}

	return (DatasetQuery){
		sql_verbatim(InvalidOid,
					 psprintf("(\n%s) AS dataset", pipeline_select(reader, values))),
		sql_verbatim(InvalidOid, order_by.data)};
}

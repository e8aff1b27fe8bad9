/*-------------------------------------------------------------------------
 * other_tables.c
 *	  Gives a script its other inputs, and keeps all that it holds within the limit.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "bridge/execution.h"
#include "bridge/interpreter.h"

void
check_whole_size(const Signature *signature, Size bytes)
{
	if (bytes > (Size) python_max_input * 1024 * 1024)
		ereport(
			ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg("the input of step %d is larger than %d MB", signature->step,
					python_max_input),
			 errdetail("The script would hold all of it in memory."),
			 errhint(
				 "Set \"input\" to \"batch\", take a sample with \"sampleSize\", or raise prepare.python_max_input.")));
}

/* The first element is a row of NULLs, which gives the types even of an empty table. */
static Size
send_table(Execution *execution, const List *names, Datum table, Size bytes)
{
	ArrayType *array = DatumGetArrayTypeP(table);
	ArrayIterator elements = array_create_iterator(array, 0, nullptr);
	ExpandedRecordHeader *row = nullptr;
	Oid *types = palloc0_array(Oid, list_length(names));
	Batch *batch = nullptr;
	int rows = 0;
	Datum element;
	bool is_null;

	while (ARR_ELEMTYPE(array) == RECORDOID &&
		   array_iterate(elements, &element, &is_null) && !is_null)
	{
		int32 typmod = row ? row->er_typmod : -1;

		CHECK_FOR_INTERRUPTS();
		if (row)
			DeleteExpandedObject(ExpandedRecordGetDatum(row));
		row = DatumGetExpandedRecord(element);
		deconstruct_expanded_record(row);
		if (row->nfields != list_length(names) || row->er_typeid != RECORDOID)
			break;

		for (int i = 0; i < row->nfields && typmod != row->er_typmod; i++)
		{
			Oid typid = TupleDescAttr(row->er_tupdesc, i)->atttypid;

			if (batch && types[i] != typid)
				wrong_arguments();
			types[i] = typid;
		}

		if (batch == nullptr)
			batch = batch_of_table(names, types);
		else
		{
			bytes += batch_add(batch, row->dvalues, row->dnulls);
			check_whole_size(execution->setup.signature, bytes);
			rows++;
		}
	}
	if (batch == nullptr || rows + 1 != ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)))
		wrong_arguments();

	StringInfo request =
		channel_request(execution->channel, MESSAGE_TABLE, rows, batch_describe(batch));

	batch_move(batch, request);
	channel_ask(execution->channel, request);
	return bytes;
}

Size
send_other_tables(Execution *execution)
{
	Size bytes = 0;

	foreach_ptr(List, names, execution->setup.signature->others)
		bytes = send_table(execution, names,
						   execution->setup.others[foreach_current_index(names)], bytes);
	return bytes;
}

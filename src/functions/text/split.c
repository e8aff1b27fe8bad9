/*-------------------------------------------------------------------------
 * split.c
 *	  The SQL functions that cut text at a literal separator.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/slice_list.h"

/* Every function here starts with the arguments cell, separator and keep_empty. */
static Splitter
splitter_of_call(FunctionCallInfo fcinfo)
{
	Slice cell = PG_GETARG_SLICE(0);

	/* An empty cell has no chunks, rather than one that is empty. */
	return (Splitter){cell.length > 0 ? cell : NO_SLICE, PG_GETARG_SLICE(1),
					  PG_GETARG_BOOL(2)};
}

/* The first "limit" chunks, the last ones if it is negative, or all if it is 0. */
static List *
limited_chunks(Splitter *splitter, int64 limit)
{
	List *chunks = NIL;
	Slice chunk;

	while ((limit <= 0 || list_length(chunks) < limit) && splitter_next(splitter, &chunk))
		chunks = lappend(chunks, slice_box(chunk));
	if (limit < 0 && list_length(chunks) > -limit)
		return list_copy_tail(chunks, (int) (list_length(chunks) + limit));
	return chunks;
}

PG_FUNCTION_INFO_V1(prepare_split);

Datum
prepare_split(PG_FUNCTION_ARGS)
{
	Splitter splitter = splitter_of_call(fcinfo);

	if (splitter.rest.data == nullptr)
		PG_RETURN_NULL();
	return slices_to_array(limited_chunks(&splitter, PG_GETARG_INT32(3)));
}

PG_FUNCTION_INFO_V1(prepare_split_to_json);

Datum
prepare_split_to_json(PG_FUNCTION_ARGS)
{
	Splitter splitter = splitter_of_call(fcinfo);

	if (splitter.rest.data == nullptr)
		PG_RETURN_NULL();
	return slice_result(fcinfo,
						slices_to_json(limited_chunks(&splitter, PG_GETARG_INT32(3))));
}

PG_FUNCTION_INFO_V1(prepare_split_chunk);

Datum
prepare_split_chunk(PG_FUNCTION_ARGS)
{
	Splitter splitter = splitter_of_call(fcinfo);
	Slice chunk = NO_SLICE;
	int32 number = PG_GETARG_INT32(3);

	for (Slice next; number == -1 && splitter_next(&splitter, &next);)
		chunk = next;
	for (; number > 0; number--)
		if (!splitter_next(&splitter, &chunk))
			PG_RETURN_NULL();
	return slice_result(fcinfo, chunk);
}

PG_FUNCTION_INFO_V1(prepare_split_count);

Datum
prepare_split_count(PG_FUNCTION_ARGS)
{
	Splitter splitter = splitter_of_call(fcinfo);
	int64 count = 0;
	Slice chunk;

	if (splitter.rest.data == nullptr)
		PG_RETURN_NULL();
	while (splitter_next(&splitter, &chunk))
		count++;
	PG_RETURN_INT64(count);
}

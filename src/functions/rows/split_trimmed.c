/*-------------------------------------------------------------------------
 * split_trimmed.c
 *	  Splits a cell into the chunks that become rows or columns.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/slice_list.h"

PG_FUNCTION_INFO_V1(prepare_split_trimmed);

Datum
prepare_split_trimmed(PG_FUNCTION_ARGS)
{
	bool trims = PG_GETARG_BOOL(2);
	Splitter splitter = {PG_GETARG_SLICE(0), PG_GETARG_SLICE(1), PG_GETARG_BOOL(3)};
	List *chunks = NIL;
	Slice chunk;

	while (splitter_next(&splitter, &chunk))
	{
		if (trims)
			chunk = slice_trim(chunk);
		if (splitter.keep_empty || chunk.length > 0)
			chunks = lappend(chunks, slice_box(chunk));
	}
	if (chunks == NIL)
		PG_RETURN_NULL();
	return slices_to_array(chunks);
}

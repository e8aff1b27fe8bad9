/*-------------------------------------------------------------------------
 * lookup_index.c
 *	  What the indexes of the approximate joins have in common.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "functions/common/slice_list.h"
#include "functions/rows/lookup_index.h"

static void
pad_to(StringInfo index, size_t length)
{
	while ((size_t) index->len < length)
		appendStringInfoChar(index, '\0');
}

IndexKey *
lookup_index_start(StringInfo index, size_t header_size, Datum keys, int *count)
{
	List *texts = slices_of_array(keys);
	IndexKey *kept = palloc_array(IndexKey, list_length(texts));

	initStringInfo(index);
	pad_to(index, header_size);
	*count = 0;
	foreach_ptr(Slice, key, texts)
	{
		CHECK_FOR_INTERRUPTS();
		if (key->length > 0)
			kept[(*count)++] = (IndexKey){index->len, key->length};
		append_slice(index, *key);
	}
	pad_to(index, MAXALIGN(index->len));
	return kept;
}

Datum
lookup_index_finish(StringInfo index)
{
	SET_VARSIZE(index->data, index->len);
	return PointerGetDatum(index->data);
}

PG_FUNCTION_INFO_V1(prepare_lookup_index_io);

Datum
prepare_lookup_index_io(PG_FUNCTION_ARGS)
{
	ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("a lookup index has no text form")));
}

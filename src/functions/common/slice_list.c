/*-------------------------------------------------------------------------
 * slice_list.c
 *	  A List of Slice, to and from SQL values.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/tupmacs.h"
#include "catalog/pg_type_d.h"
#include "utils/array.h"

#include "functions/common/slice_list.h"
#include "util/json_text.h"

/* Written in place: construct_md_array() would need a text for each element first. */
Datum
slices_to_array(const List *slices)
{
	int count = list_length(slices);
	bool has_nulls = false;
	Size size = 0;

	if (count == 0)
		return PointerGetDatum(construct_empty_array(TEXTOID));

	foreach_ptr(Slice, slice, slices)
	{
		has_nulls |= slice->length == 0;
		size += slice->length == 0 ? 0 : INTALIGN(VARHDRSZ + slice->length);
	}

	Size header = has_nulls ? ARR_OVERHEAD_WITHNULLS(1, count) : ARR_OVERHEAD_NONULLS(1);
	ArrayType *array = palloc0(header + size);
	char *element = (char *) array + header;

	SET_VARSIZE(array, header + size);
	array->ndim = 1;
	array->dataoffset = has_nulls ? (int32) header : 0;
	array->elemtype = TEXTOID;
	ARR_DIMS(array)[0] = count;
	ARR_LBOUND(array)[0] = 1;

	foreach_ptr(Slice, slice, slices)
	{
		int i = foreach_current_index(slice);

		if (slice->length == 0)
			continue;
		if (has_nulls)
			ARR_NULLBITMAP(array)[i / BITS_PER_BYTE] |= 1 << (i % BITS_PER_BYTE);
		SET_VARSIZE(element, VARHDRSZ + slice->length);
		memcpy(element + VARHDRSZ, slice->data, slice->length);
		element += INTALIGN(VARHDRSZ + slice->length);
	}
	return PointerGetDatum(array);
}

/* Read in place: deconstruct_array() takes longer than most callers do with the result. */
List *
slices_of_array(Datum array)
{
	ArrayType *flat = DatumGetArrayTypeP(array);
	int count = ArrayGetNItems(ARR_NDIM(flat), ARR_DIMS(flat));
	const bits8 *present = ARR_NULLBITMAP(flat);
	const char *element = ARR_DATA_PTR(flat);
	Slice *boxes = palloc_array(Slice, count);
	List *slices = NIL;

	for (int i = 0; i < count; i++)
	{
		boxes[i] = NO_SLICE;
		if (present == nullptr || !att_isnull(i, present))
		{
			boxes[i] = slice_of_text((const text *) element);
			element += INTALIGN(VARSIZE_ANY(element));
		}
		slices = lappend(slices, &boxes[i]);
	}
	return slices;
}

Slice
slices_to_json(const List *slices)
{
	StringInfoData json;

	init_buffer(&json, 200);
	appendStringInfoCharMacro(&json, '[');
	foreach_ptr(Slice, slice, slices)
	{
		CHECK_FOR_INTERRUPTS();
		if (json.len > 1)
			appendStringInfoCharMacro(&json, ',');
		if (slice->data)
			append_json_string(&json, slice->data, slice->length);
		else
			appendStringInfoString(&json, "null");
	}
	appendStringInfoCharMacro(&json, ']');
	return slice_of_buffer(&json);
}

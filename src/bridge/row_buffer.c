/*-------------------------------------------------------------------------
 * row_buffer.c
 *	  Holds the cells of a batch's rows that are needed again once Python replies.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "bridge/row_buffer.h"

constexpr int FIRST_CAPACITY = 16;
constexpr int BLOCK_BYTES = 4096;

RowBuffer *
row_buffer_create(const List *kept, const Oid *row_types)
{
	RowBuffer *buffer = palloc0_object(RowBuffer);

	buffer->width = list_length(kept);
	buffer->columns = palloc_array(KeptColumn, buffer->width);
	buffer->description = CreateTemplateTupleDesc(buffer->width);
	foreach_int(position, kept)
	{
		int i = foreach_current_index(position);

		TupleDescInitEntry(buffer->description, i + 1, nullptr, row_types[position], -1, 0);

		Form_pg_attribute attribute = TupleDescAttr(buffer->description, i);

		buffer->columns[i] = (KeptColumn){position, attribute->attlen, attribute->attbyval};
	}

	buffer->capacity = FIRST_CAPACITY;
	buffer->all_values = palloc_array(Datum, FIRST_CAPACITY * buffer->width);
	buffer->all_nulls = palloc_array(bool, FIRST_CAPACITY * buffer->width);
	buffer->overflow_row =
		MakeSingleTupleTableSlot(buffer->description, &TTSOpsMinimalTuple);
	return buffer;
}

static void
add_to_overflow(RowBuffer *buffer, const Datum *values, const bool *nulls)
{
	TupleTableSlot *row = ExecClearTuple(buffer->overflow_row);

	if (buffer->overflow == nullptr)
		buffer->overflow = tuplestore_begin_heap(false, false, work_mem);
	for (int i = 0; i < buffer->width; i++)
	{
		row->tts_values[i] = values[buffer->columns[i].position];
		row->tts_isnull[i] = nulls[buffer->columns[i].position];
	}
	tuplestore_putvalues(buffer->overflow, buffer->description, row->tts_values,
						 row->tts_isnull);
}

/* Cuts small values from a block, which spares each a palloc() and its rounding up. */
static inline char *
reserve(RowBuffer *buffer, Size size)
{
	size = MAXALIGN(size);
	buffer->bytes += size;
	if (unlikely(size > buffer->free_bytes))
	{
		if (size > BLOCK_BYTES / 8)
			return palloc(size);
		buffer->free_space = palloc(BLOCK_BYTES);
		buffer->free_bytes = BLOCK_BYTES;
	}
	buffer->free_bytes -= size;
	buffer->free_space += size;
	return buffer->free_space - size;
}

static inline Datum
copy_value(RowBuffer *buffer, Datum value, int16 length)
{
	Pointer original = DatumGetPointer(value);

	if (unlikely(length == -1 && VARATT_IS_EXTERNAL_EXPANDED(original)))
	{
		value = datumCopy(value, false, length);
		buffer->bytes += datumGetSize(value, false, length);
		return value;
	}

	Size size = att_addlength_pointer(0, length, original);

	return PointerGetDatum(memcpy(reserve(buffer, size), original, size));
}

void
row_buffer_add(RowBuffer *buffer, const Datum *values, const bool *nulls)
{
	int width = buffer->width;

	buffer->rows++;
	if (unlikely(buffer->bytes >= MAX_BATCH_BYTES))
	{
		add_to_overflow(buffer, values, nulls);
		return;
	}

	if (unlikely(buffer->rows_in_memory == buffer->capacity))
	{
		Size cells = (Size) (buffer->capacity *= 2) * width;

		buffer->all_values = repalloc(buffer->all_values, cells * sizeof(Datum));
		buffer->all_nulls = repalloc(buffer->all_nulls, cells * sizeof(bool));
	}

	Size first = (Size) buffer->rows_in_memory++ * width;
	const KeptColumn *columns = buffer->columns;
	Datum *kept = buffer->all_values + first;
	bool *kept_nulls = buffer->all_nulls + first;

	buffer->bytes += width * sizeof(Datum);
	for (int i = 0; i < width; i++)
	{
		KeptColumn column = columns[i];
		Datum value = values[column.position];
		bool is_null = nulls[column.position];

		kept_nulls[i] = is_null;
		kept[i] =
			column.by_value || is_null ? value : copy_value(buffer, value, column.length);
	}
}

void
row_buffer_fetch_overflow(RowBuffer *buffer, int row)
{
	for (; buffer->rows_in_memory + buffer->overflow_read <= row; buffer->overflow_read++)
		tuplestore_gettupleslot(buffer->overflow, true, false, buffer->overflow_row);
	slot_getallattrs(buffer->overflow_row);
	buffer->values = buffer->overflow_row->tts_values;
	buffer->nulls = buffer->overflow_row->tts_isnull;
}

void
row_buffer_reset(RowBuffer *buffer)
{
	if (buffer->overflow)
	{
		ExecClearTuple(buffer->overflow_row);
		tuplestore_end(buffer->overflow);
	}
	buffer->overflow = nullptr;
	buffer->rows = buffer->rows_in_memory = buffer->overflow_read = 0;
	buffer->bytes = buffer->free_bytes = 0;
}

/*-------------------------------------------------------------------------
 * row_buffer.h
 *	  Holds the cells of a batch's rows that are needed again once Python replies.
 *
 * Rows are kept in memory up to a limit, and in a tuplestore after that.  They are
 * read back in order.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ROW_BUFFER_H
#define PREPARE_ROW_BUFFER_H

#include "executor/tuptable.h"
#include "utils/datum.h"
#include "utils/tuplestore.h"

#include "compat.h"

constexpr int MAX_BATCH_BYTES = 16 * 1024 * 1024;

typedef struct KeptColumn
{
	int position; /* in the rows that are added */
	int16 length;
	bool by_value;
} KeptColumn;

typedef struct RowBuffer
{
	int width;
	KeptColumn *columns;
	TupleDesc description;

	int rows;
	int rows_in_memory;
	int capacity;
	Size bytes;
	Datum *all_values;
	bool *all_nulls;
	char *free_space; /* for copies of values */
	Size free_bytes;

	Tuplestorestate *overflow;
	TupleTableSlot *overflow_row;
	int overflow_read;

	/* The row that was last fetched */
	Datum *values;
	bool *nulls;
} RowBuffer;

/* "kept" lists positions in rows of these types. */
extern RowBuffer *row_buffer_create(const List *kept, const Oid *row_types);

/* Copies values into the current memory context, which must last until the reset. */
extern void row_buffer_add(RowBuffer *buffer, const Datum *values, const bool *nulls);
extern void row_buffer_reset(RowBuffer *buffer);

extern void row_buffer_fetch_overflow(RowBuffer *buffer, int row);

static inline void
row_buffer_fetch(RowBuffer *buffer, int row)
{
	if (unlikely(row >= buffer->rows_in_memory))
	{
		row_buffer_fetch_overflow(buffer, row);
		return;
	}
	buffer->values = buffer->all_values + (Size) row * buffer->width;
	buffer->nulls = buffer->all_nulls + (Size) row * buffer->width;
}

#endif

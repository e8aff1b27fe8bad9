/*-------------------------------------------------------------------------
 * spread.c
 *	  Deals the named values of one row out to a fixed list of columns.
 *
 * Each result has an element per column, and then one more for the names that
 * have no column.  Among names, NULL and '' are the same.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/array.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/common/slice_map.h"

/* A subscript walks a flat text[] from its start, which is quadratic over a wide row. */
#define MAX_FLAT_COLUMNS 24

typedef struct ColumnIndex
{
	SliceMap *positions; /* to an int */
	int count;
} ColumnIndex;

static void *
index_columns(const Datum *args)
{
	List *names = slices_of_array(args[1]);
	ColumnIndex *index = palloc_object(ColumnIndex);
	int *positions = palloc_array(int, list_length(names));

	*index = (ColumnIndex){slice_map_create(list_length(names)), 0};
	foreach_ptr(Slice, name, names)
	{
		CHECK_FOR_INTERRUPTS();
		positions[index->count] = index->count;
		slice_map_put(index->positions, *name, &positions[index->count++]);
	}
	return index;
}

/* One past the last column for a name that has none. */
static int
position_of(const ColumnIndex *index, const Slice *name)
{
	int *position = slice_map_get(index->positions, *name);

	CHECK_FOR_INTERRUPTS();
	return position ? *position : index->count;
}

PG_FUNCTION_INFO_V1(prepare_spread);

Datum
prepare_spread(PG_FUNCTION_ARGS)
{
	static const Slice empty = {NULL, 0};
	static const Slice blank_name = {" ", 1}; /* as an empty one would read as none */
	List *pairs = slices_of_array(PG_GETARG_DATUM(0));
	ColumnIndex *index = call_state(fcinfo, 1, index_columns);
	List *cells = NIL;

	for (int i = 0; i <= index->count; i++)
		cells = lappend(cells, (void *) &empty);

	for (int i = 0; i + 1 < list_length(pairs); i += 2)
	{
		Slice *name = list_nth(pairs, i);
		Slice *value = list_nth(pairs, i + 1);
		int position = position_of(index, name);

		if (position < index->count)
			lfirst(list_nth_cell(cells, position)) = value;
		else if (value->length > 0 && llast(cells) == &empty)
			llast(cells) = name->length > 0 ? name : (void *) &blank_name;
	}

	Datum result = slices_to_array(cells);

	return index->count > MAX_FLAT_COLUMNS
			   ? expand_array(result, CurrentMemoryContext, NULL)
			   : result;
}

PG_FUNCTION_INFO_V1(prepare_tally);

/* Zeros in place of NULLs let a subscript go straight to its element. */
Datum
prepare_tally(PG_FUNCTION_ARGS)
{
	ColumnIndex *index = call_state(fcinfo, 1, index_columns);
	int width = index->count + 1;
	int64 *counts = palloc0_array(int64, width);
	Datum *cells = palloc_array(Datum, width);

	foreach_ptr(Slice, name, slices_of_array(PG_GETARG_DATUM(0)))
		counts[position_of(index, name)]++;
	for (int i = 0; i < width; i++)
		cells[i] = Int64GetDatumFast(counts[i]);
	PG_RETURN_ARRAYTYPE_P(construct_array(cells, width, INT8OID, sizeof(int64),
										  FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}

PG_FUNCTION_INFO_V1(prepare_column_number);

Datum
prepare_column_number(PG_FUNCTION_ARGS)
{
	Slice name = PG_GETARG_SLICE(0);

	if (name.length == 0)
		PG_RETURN_NULL();
	PG_RETURN_INT32(position_of(call_state(fcinfo, 1, index_columns), &name) + 1);
}

PG_FUNCTION_INFO_V1(prepare_first_unknown);

Datum
prepare_first_unknown(PG_FUNCTION_ARGS)
{
	ColumnIndex *index = call_state(fcinfo, 1, index_columns);

	foreach_ptr(Slice, name, slices_of_array(PG_GETARG_DATUM(0)))
	{
		if (position_of(index, name) == index->count)
			return slice_result(fcinfo, *name);
	}
	PG_RETURN_NULL();
}

PG_FUNCTION_INFO_V1(prepare_split_trimmed);

Datum
prepare_split_trimmed(PG_FUNCTION_ARGS)
{
	bool trims = PG_GETARG_BOOL(2);
	bool keeps_empty = PG_GETARG_BOOL(3);
	List *chunks = NIL;

	foreach_ptr(Slice, chunk,
				slice_split(PG_GETARG_SLICE(0), PG_GETARG_SLICE(1), keeps_empty))
	{
		if (trims)
			*chunk = slice_trim(*chunk);
		if (keeps_empty || chunk->length > 0)
			chunks = lappend(chunks, chunk);
	}
	if (chunks == NIL)
		PG_RETURN_NULL();
	return slices_to_array(chunks);
}

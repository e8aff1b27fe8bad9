/*-------------------------------------------------------------------------
 * spread.c
 *	  Deals the named values of one row out to a fixed list of columns.
 *
 * After its input, each function takes the columns' names, and the problem and remedy
 * to report for a name that is not among them.  With no problem, it skips such a name.
 * Among names, NULL and '' are the same.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/tupmacs.h"
#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/array.h"

#include "functions/common/call_state.h"
#include "functions/common/reject.h"
#include "functions/common/slice_list.h"
#include "functions/common/slice_map.h"
#include "functions/json/json_flatten.h"

/* A flat text[] is walked from its start for each cell, which a wide row makes slow. */
constexpr int MAX_FLAT_COLUMNS = 24;

constexpr int NO_COLUMN = -1;

typedef struct Columns
{
	int count;
	Slice *names;
	SliceMap *by_name; /* to an element of "names" */
	const text *problem;
	const text *remedy;

	/* The current row */
	Slice *cells;
	List *cell_list; /* points to each of those */
	int last_filled;
} Columns;

static void *
set_up_columns(const Datum *args)
{
	List *names = slices_of_array(args[1]);
	Columns *columns = palloc_object(Columns);

	*columns = (Columns){.count = list_length(names),
						 .names = palloc_array(Slice, list_length(names)),
						 .by_name = slice_map_create(list_length(names)),
						 .problem = DatumGetTextPP(args[2]),
						 .remedy = DatumGetTextPP(args[3]),
						 .cells = palloc_array(Slice, list_length(names))};
	foreach_ptr(Slice, name, names)
	{
		int i = foreach_current_index(name);

		CHECK_FOR_INTERRUPTS();
		columns->names[i] = *name;
		slice_map_put(columns->by_name, *name, &columns->names[i]);
		columns->cell_list = lappend(columns->cell_list, &columns->cells[i]);
	}
	return columns;
}

/* From 0.  A name that has no column is an error, or else NO_COLUMN. */
static int
position_of(const Columns *columns, Slice name)
{
	const Slice *known = slice_map_get(columns->by_name, name);

	CHECK_FOR_INTERRUPTS();
	if (known)
		return known - columns->names;
	if (VARSIZE_ANY_EXHDR(columns->problem) > 0)
		reject_value(columns->problem, name.data ? name : slice_of_cstring(""),
					 columns->remedy);
	return NO_COLUMN;
}

static Columns *
start_row(FunctionCallInfo fcinfo)
{
	Columns *columns = call_state(fcinfo, 1, set_up_columns);

	memset(columns->cells, 0, sizeof(Slice) * columns->count);
	columns->last_filled = NO_COLUMN;
	return columns;
}

static void
fill_cell(void *context, Slice name, Slice value)
{
	Columns *columns = context;
	int position = columns->last_filled + 1;

	/* Columns are in order of first appearance, which most rows keep to. */
	if (position == columns->count || !slice_equals(name, columns->names[position]))
	{
		/* An empty value needs no column, as nothing is lost. */
		if (value.length == 0 && slice_map_get(columns->by_name, name) == nullptr)
			return;
		position = position_of(columns, name);
	}
	if (position != NO_COLUMN)
		columns->cells[position] = value;
	columns->last_filled = position;
}

static Datum
finish_row(const Columns *columns)
{
	Datum row = slices_to_array(columns->cell_list);

	return columns->count > MAX_FLAT_COLUMNS
			   ? expand_array(row, CurrentMemoryContext, nullptr)
			   : row;
}

PG_FUNCTION_INFO_V1(prepare_spread);

Datum
prepare_spread(PG_FUNCTION_ARGS)
{
	List *pairs = slices_of_array(PG_GETARG_DATUM(0));
	Columns *columns = start_row(fcinfo);

	for (int i = 0; i + 1 < list_length(pairs); i += 2)
		fill_cell(columns, *(Slice *) list_nth(pairs, i),
				  *(Slice *) list_nth(pairs, i + 1));
	return finish_row(columns);
}

PG_FUNCTION_INFO_V1(prepare_json_spread);

Datum
prepare_json_spread(PG_FUNCTION_ARGS)
{
	Columns *columns = start_row(fcinfo);

	if (!json_flatten_argument(fcinfo, 4, fill_cell, columns))
		PG_RETURN_NULL();
	return finish_row(columns);
}

PG_FUNCTION_INFO_V1(prepare_cell_at);

/* cells[position], in half the time. */
Datum
prepare_cell_at(PG_FUNCTION_ARGS)
{
	int position = PG_GETARG_INT32(1);

	if (VARATT_IS_EXTENDED(PG_GETARG_POINTER(0)))
		return array_get_element(PG_GETARG_DATUM(0), 1, &position, -1, -1, false,
								 TYPALIGN_INT, &fcinfo->isnull);

	ArrayType *cells = (ArrayType *) PG_GETARG_POINTER(0);
	const bits8 *nulls = ARR_NULLBITMAP(cells);
	const char *cell = ARR_DATA_PTR(cells);

	if (ARR_NDIM(cells) != 1 || position < 1 || position > ARR_DIMS(cells)[0] ||
		(nulls && att_isnull(position - 1, nulls)))
		PG_RETURN_NULL();
	for (int i = 0; i < position - 1; i++)
		cell += nulls && att_isnull(i, nulls) ? 0 : INTALIGN(VARSIZE_ANY(cell));
	PG_RETURN_POINTER(cell);
}

PG_FUNCTION_INFO_V1(prepare_tally);

/* Zeros in place of NULLs let tallied() go straight to its element. */
Datum
prepare_tally(PG_FUNCTION_ARGS)
{
	Columns *columns = call_state(fcinfo, 1, set_up_columns);
	Size size = ARR_OVERHEAD_NONULLS(1) + sizeof(int64) * columns->count;
	ArrayType *tally = palloc0(size);
	int64 *counts = (int64 *) ((char *) tally + ARR_OVERHEAD_NONULLS(1));
	bool counts_repeats = PG_GETARG_BOOL(4);

	SET_VARSIZE(tally, size);
	tally->ndim = 1;
	tally->elemtype = INT8OID;
	ARR_DIMS(tally)[0] = columns->count;
	ARR_LBOUND(tally)[0] = 1;

	foreach_ptr(Slice, name, slices_of_array(PG_GETARG_DATUM(0)))
	{
		int position = position_of(columns, *name);

		if (position != NO_COLUMN)
			counts[position] = counts_repeats ? counts[position] + 1 : 1;
	}
	PG_RETURN_ARRAYTYPE_P(columns->count > 0 ? tally : construct_empty_array(INT8OID));
}

PG_FUNCTION_INFO_V1(prepare_tallied);

/* nullif(tally[position], 0), which costs three times as much for each cell. */
Datum
prepare_tallied(PG_FUNCTION_ARGS)
{
	ArrayType *tally = PG_GETARG_ARRAYTYPE_P(0);
	int position = PG_GETARG_INT32(1);

	if (ARR_NDIM(tally) != 1 || ARR_HASNULL(tally) || position < 1 ||
		position > ARR_DIMS(tally)[0])
		PG_RETURN_NULL();

	int64 count = ((int64 *) ARR_DATA_PTR(tally))[position - 1];

	fcinfo->isnull = count == 0;
	PG_RETURN_INT64(count);
}

PG_FUNCTION_INFO_V1(prepare_column_number);

Datum
prepare_column_number(PG_FUNCTION_ARGS)
{
	Slice name = PG_GETARG_SLICE(0);
	int position = name.length > 0
					   ? position_of(call_state(fcinfo, 1, set_up_columns), name)
					   : NO_COLUMN;

	if (position == NO_COLUMN)
		PG_RETURN_NULL();
	PG_RETURN_INT32(position + 1);
}

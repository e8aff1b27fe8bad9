/*-------------------------------------------------------------------------
 * spread.c
 *	  Deals the named values of one row out to a fixed list of columns.
 *
 * Each result has an element per column, and then one more for the names that
 * have no column.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/memutils.h"

#include "functions/name_set.h"

/* A subscript walks a flat text[] from its start, which is quadratic over a wide row. */
#define MAX_FLAT_COLUMNS 24

typedef struct ColumnIndex
{
	MemoryContext memory;
	ArrayType *names;
	name_set_hash *positions;
	int count;
} ColumnIndex;

typedef struct TextArray
{
	Datum *values;
	bool *nulls;
	int count;
} TextArray;

static TextArray
read_texts(ArrayType *array)
{
	TextArray texts;

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &texts.values, &texts.nulls,
					  &texts.count);
	return texts;
}

/* The index of the second argument, kept for as long as that stays the same. */
static ColumnIndex *
column_index(FunctionCallInfo fcinfo)
{
	ArrayType *names = PG_GETARG_ARRAYTYPE_P(1);
	ColumnIndex *index = fcinfo->flinfo->fn_extra;

	if (index && VARSIZE(names) == VARSIZE(index->names) &&
		memcmp(names, index->names, VARSIZE(names)) == 0)
		return index;

	fcinfo->flinfo->fn_extra = NULL;
	if (index)
		MemoryContextDelete(index->memory);

	MemoryContext memory = AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "column index",
												 ALLOCSET_SMALL_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(memory);

	names = DatumGetArrayTypePCopy(PointerGetDatum(names));

	TextArray texts = read_texts(names);

	index = palloc_object(ColumnIndex);
	*index = (ColumnIndex){memory, names, name_set_create(memory, 2 * texts.count, NULL),
						   texts.count};
	for (int i = 0; i < texts.count; i++)
	{
		bool found;

		CHECK_FOR_INTERRUPTS();
		if (!texts.nulls[i])
			name_set_insert(index->positions, name_key(texts.values[i]), &found)->number =
				i;
	}
	MemoryContextSwitchTo(previous);
	return fcinfo->flinfo->fn_extra = index;
}

/* One past the last column for a name that has none. */
static int
position_of(const ColumnIndex *index, Datum name)
{
	NameEntry *entry = name_set_lookup(index->positions, name_key(name));

	CHECK_FOR_INTERRUPTS();
	return entry ? entry->number : index->count;
}

static bool *
all_null(int count)
{
	return memset(palloc_array(bool, count), true, count);
}

PG_FUNCTION_INFO_V1(prepare_spread);

Datum
prepare_spread(PG_FUNCTION_ARGS)
{
	TextArray pairs = read_texts(PG_GETARG_ARRAYTYPE_P(0));
	ColumnIndex *index = column_index(fcinfo);
	int width = index->count + 1;
	Datum *cells = palloc0_array(Datum, width);
	bool *nulls = all_null(width);

	for (int i = 0; i + 1 < pairs.count; i += 2)
	{
		if (pairs.nulls[i])
			continue;

		int position = position_of(index, pairs.values[i]);
		bool is_empty = pairs.nulls[i + 1] || name_key(pairs.values[i + 1]).length == 0;

		if (position < index->count)
		{
			cells[position] = pairs.values[i + 1];
			nulls[position] = is_empty;
		}
		else if (nulls[position] && !is_empty)
		{
			cells[position] = pairs.values[i];
			nulls[position] = false;
		}
	}

	Datum result = PointerGetDatum(construct_md_array(cells, nulls, 1, &width, (int[]){1},
													  TEXTOID, -1, false, TYPALIGN_INT));

	return width > MAX_FLAT_COLUMNS ? expand_array(result, CurrentMemoryContext, NULL)
									: result;
}

PG_FUNCTION_INFO_V1(prepare_tally);

/* Zeros in place of NULLs let a subscript go straight to its element. */
Datum
prepare_tally(PG_FUNCTION_ARGS)
{
	TextArray names = read_texts(PG_GETARG_ARRAYTYPE_P(0));
	ColumnIndex *index = column_index(fcinfo);
	int width = index->count + 1;
	int64 *counts = palloc0_array(int64, width);
	Datum *cells = palloc_array(Datum, width);

	for (int i = 0; i < names.count; i++)
	{
		if (!names.nulls[i])
			counts[position_of(index, names.values[i])]++;
	}
	for (int i = 0; i < width; i++)
		cells[i] = Int64GetDatumFast(counts[i]);
	PG_RETURN_ARRAYTYPE_P(construct_array(cells, width, INT8OID, sizeof(int64),
										  FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}

PG_FUNCTION_INFO_V1(prepare_first_unknown);

Datum
prepare_first_unknown(PG_FUNCTION_ARGS)
{
	TextArray names = read_texts(PG_GETARG_ARRAYTYPE_P(0));
	ColumnIndex *index = column_index(fcinfo);

	for (int i = 0; i < names.count; i++)
	{
		if (!names.nulls[i] && position_of(index, names.values[i]) == index->count)
			PG_RETURN_DATUM(names.values[i]);
	}
	PG_RETURN_NULL();
}

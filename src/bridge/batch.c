/*-------------------------------------------------------------------------
 * batch.c
 *	  Packs the columns that a step reads, for one request.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/shortest_dec.h"
#include "utils/lsyscache.h"

#include "bridge/batch.h"
#include "functions/common/cell_text.h"
#include "functions/common/slice.h"
#include "functions/numbers/number.h"
#include "functions/types/narrowest.h"
#include "sqlgen/cell.h"
#include "util/json_text.h"
#include "util/suggest.h"

typedef enum Packing
{
	PACK_TEXT,	  /* the value is its text */
	PACK_WRITTEN, /* as the text of a cell */
	PACK_INTEGER, /* the Datum is a signed integer: also booleans, dates and timestamps */
	PACK_DOUBLE,
	PACK_REAL,
} Packing;

typedef struct BatchColumn
{
	const char *name;
	const char *kind;
	int position;
	Packing packing;
	CellWriter *writer;
	int parse_as;		  /* FITS_BIGINT and FITS_DOUBLE: try to send the text as numbers */
	bool must_be_numbers; /* the compiler saw only numbers in this text column */
	StringInfoData data;
	StringInfoData mask;
} BatchColumn;

struct Batch
{
	int step;
	int width;
	int rows;
	BatchColumn columns[FLEXIBLE_ARRAY_MEMBER];
};

const char *
type_kind(Oid typid)
{
	static const char *const kinds[] = {
		[CELL_TEXT] = "text",			[CELL_INTEGER] = "integer",
		[CELL_FLOAT] = "float",			[CELL_NUMERIC] = "decimal",
		[CELL_BOOLEAN] = "boolean",		[CELL_DATE] = "date",
		[CELL_TIMESTAMP] = "timestamp", [CELL_TIMESTAMPTZ] = "instant",
		[CELL_OTHER] = "other"};
	SqlExpr value = {.typid = getBaseType(typid)};

	if (value.typid == BYTEAOID)
		return "bytes";
	return type_is_array(value.typid) ? "array" : kinds[cell_class(&value)];
}

static Packing
packing_of(Oid typid, bool as_number)
{
	switch (getBaseType(typid))
	{
		case TEXTOID:
		case VARCHAROID:
		case JSONOID:
			return PACK_TEXT;
		case BOOLOID:
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return as_number ? PACK_INTEGER : PACK_WRITTEN;
		case FLOAT4OID:
			return as_number ? PACK_REAL : PACK_WRITTEN;
		case FLOAT8OID:
			return as_number ? PACK_DOUBLE : PACK_WRITTEN;
		default:
			return PACK_WRITTEN;
	}
}

static Batch *
new_batch(int width)
{
	static_assert(FLOAT8PASSBYVAL, "packing takes every number to fit a Datum");
	return palloc0(offsetof(Batch, columns) + width * sizeof(BatchColumn));
}

static BatchColumn *
add_column(Batch *batch, const char *name, int position, Oid typid, bool as_number)
{
	BatchColumn *column = &batch->columns[batch->width++];

	column->name = name;
	column->kind = type_kind(typid);
	column->position = position;
	column->packing = packing_of(typid, as_number);
	column->writer = cell_writer(typid, CurrentMemoryContext);
	if (as_number && getBaseType(typid) == NUMERICOID)
		column->parse_as = FITS_DOUBLE;
	initStringInfo(&column->data);
	initStringInfo(&column->mask);
	return column;
}

static bool
is_text_kind(const BatchColumn *column)
{
	return strcmp(column->kind, "text") == 0;
}

Batch *
batch_of_inputs(const Signature *signature, const int *positions, const Oid *row_types)
{
	Batch *batch = new_batch(list_length(signature->inputs));

	batch->step = signature->step;
	foreach_ptr(const char, name, signature->inputs)
	{
		int position = positions[foreach_current_index(name)];
		bool is_integer = name_position(signature->integers, name) >= 0;
		bool is_number = is_integer || name_position(signature->floats, name) >= 0;
		BatchColumn *column = add_column(batch, name, position, row_types[position],
										 signature->frames || is_number);

		if (is_number && is_text_kind(column))
		{
			column->kind = is_integer ? "integer" : "float";
			column->parse_as = FITS_DOUBLE | (is_integer ? FITS_BIGINT : 0);
			column->must_be_numbers = true;
		}
	}
	return batch;
}

Batch *
batch_of_table(const List *names, const Oid *row_types)
{
	Batch *batch = new_batch(list_length(names));

	foreach_ptr(const char, name, names)
	{
		int position = foreach_current_index(name);
		BatchColumn *column = add_column(batch, name, position, row_types[position], true);

		if (is_text_kind(column))
			column->parse_as = FITS_BIGINT | FITS_DOUBLE;
	}
	return batch;
}

char *
batch_describe(const Batch *batch)
{
	StringInfo json = makeStringInfo();

	appendStringInfoChar(json, '[');
	for (int i = 0; i < batch->width; i++)
	{
		const BatchColumn *column = &batch->columns[i];

		appendStringInfo(json, "%s[%s,\"%s\"]", i ? "," : "", json_quoted(column->name),
						 column->kind);
	}
	appendStringInfoChar(json, ']');
	return json->data;
}

/* appendBinaryStringInfo(), without the call */
static inline void
append_bytes(StringInfo buffer, const void *bytes, int size)
{
	if (unlikely(size >= buffer->maxlen - buffer->len))
		enlargeStringInfo(buffer, size);
	memcpy(buffer->data + buffer->len, bytes, size);
	buffer->len += size;
}

double
real_as_double(float4 real)
{
	char digits[FLOAT_SHORTEST_DECIMAL_LEN];
	int length = float_to_shortest_decimal_buf(real, digits);
	double value;

	return parse_double(digits, length, &value) ? value : real;
}

/* Returns the text's length. */
static inline int
append_text(BatchColumn *column, Datum value)
{
	int start = column->data.len;

	if (column->packing == PACK_TEXT)
	{
		text *cell = DatumGetTextPP(value);

		append_bytes(&column->data, VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell));
	}
	else
		append_cell_text(&column->data, column->writer, value);
	return column->data.len - start;
}

/* While rows are added, a mask reaches only as far as the last NULL. */
static inline void
extend_mask(BatchColumn *column, int rows)
{
	StringInfo mask = &column->mask;

	if (rows >= mask->maxlen)
		enlargeStringInfo(mask, rows - mask->len);
	memset(mask->data + mask->len, 0, rows - mask->len);
	mask->len = rows;
}

bool
batch_is_blank_row(const Batch *batch, const bool *nulls)
{
	for (int i = 0; i < batch->width; i++)
	{
		if (!nulls[batch->columns[i].position])
			return false;
	}
	return true;
}

Size
batch_add(Batch *batch, const Datum *values, const bool *nulls)
{
	BatchColumn *end = batch->columns + batch->width;
	int row = batch->rows++;
	Size size = 0;

	for (BatchColumn *column = batch->columns; column < end; column++)
	{
		Datum value = values[column->position];
		bool is_null = nulls[column->position];

		if (column->packing <= PACK_WRITTEN)
		{
			int length = is_null ? 0 : append_text(column, value);

			append_bytes(&column->data, "", 1);
			size += length + 1;
			is_null = length == 0;
		}
		else
		{
			if (is_null)
				value = 0;
			else if (column->packing == PACK_REAL)
				value = Float8GetDatum(real_as_double(DatumGetFloat4(value)));
			append_bytes(&column->data, &value, sizeof(value));
			size += sizeof(value);
		}

		if (is_null)
		{
			extend_mask(column, row + 1);
			column->mask.data[row] = MASK_NULL;
		}
	}
	return size;
}

[[noreturn]] static void
not_a_number(const Batch *batch, const BatchColumn *column, const char *cell, int length)
{
	ereport(ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg("step %d takes column \"%s\" as numbers, but it holds \"%s\"",
					batch->step, column->name, slice_abbreviated((Slice){cell, length})),
			 errdetail("The first rows held only numbers when the recipe was compiled."),
			 errhint("Clean the column in an earlier step, or set inferTypes to false.")));
}

/* Numbers go as text if a double would lose any of their digits. */
static void
parse_numbers(const Batch *batch, const BatchColumn *column, WireColumn *wire)
{
	int fits = column->parse_as;
	int length;

	for (int row = 0, offset = 0; row < batch->rows; row++)
	{
		const char *cell = wire_next_text(wire, &offset, &length);
		int cell_fits = length ? text_fits(cell, length) : FITS_ALL;

		if (column->must_be_numbers && !(cell_fits & FITS_NUMERIC))
			not_a_number(batch, column, cell, length);
		fits &= cell_fits;
	}
	if (fits == 0)
		return;

	union
	{
		int64 integer;
		double real;
	} *numbers = palloc0(batch->rows * sizeof(*numbers));

	for (int row = 0, offset = 0; row < batch->rows; row++)
	{
		const char *cell = wire_next_text(wire, &offset, &length);

		if (fits & FITS_BIGINT)
			parse_integer(cell, length, &numbers[row].integer);
		else if (length > 0 && !parse_double(cell, length, &numbers[row].real))
			numbers[row].real = strtod(cell, nullptr); /* NaN or an infinity */
	}
	wire->encoding = fits & FITS_BIGINT ? WIRE_INTEGERS : WIRE_DOUBLES;
	wire->data = (char *) numbers;
	wire->size = batch->rows * sizeof(*numbers);
}

void
batch_move(Batch *batch, StringInfo request)
{
	for (int i = 0; i < batch->width; i++)
	{
		BatchColumn *column = &batch->columns[i];
		WireColumn wire = {
			.encoding = column->packing == PACK_INTEGER ? WIRE_INTEGERS : WIRE_DOUBLES,
			.data = column->data.data,
			.size = column->data.len,
		};

		if (column->mask.len > 0)
		{
			extend_mask(column, batch->rows);
			wire.mask = column->mask.data;
		}
		if (column->packing <= PACK_WRITTEN)
		{
			/* The last cell's NUL is not a separator. */
			wire.encoding = WIRE_TEXT;
			wire.size = Max(wire.size - 1, 0);
			if (column->parse_as)
				parse_numbers(batch, column, &wire);
		}
		wire_append_column(request, &wire, batch->rows);
		resetStringInfo(&column->data);
		resetStringInfo(&column->mask);
	}
	batch->rows = 0;
}

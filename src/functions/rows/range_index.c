/*-------------------------------------------------------------------------
 * range_index.c
 *	  A sorted copy of reference data, in which each value holds for a range of keys.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "functions/common/slice_map.h"
#include "functions/rows/range_index.h"

/* What the hash table and the allocator spend on each distinct value */
constexpr int VALUE_OVERHEAD = 100;

typedef struct Range
{
	int64 first;
	uint32 span;
	uint32 value_offset;
} Range;

/* The values follow the ranges.  The first is that of the gaps. */
typedef struct RangeIndex
{
	int32 vl_len_;
	RangeContent content;
	int32 count;
	Range ranges[FLEXIBLE_ARRAY_MEMBER];
} RangeIndex;

typedef struct DistinctValue
{
	uint32 offset;
	char varlena[FLEXIBLE_ARRAY_MEMBER];
} DistinctValue;

struct RangeBuilder
{
	RangeContent content;
	MemoryContext memory; /* of all below; nullptr once there is too much */
	StringInfoData ranges;
	List *values;
	SliceMap *values_by_bytes;
	Size values_size;
};

static void
release(RangeBuilder *builder)
{
	MemoryContextDelete(builder->memory);
	builder->memory = nullptr;
}

static uint32
value_offset(RangeBuilder *builder, Slice bytes)
{
	DistinctValue *value = slice_map_get(builder->values_by_bytes, bytes);

	if (value)
		return value->offset;

	MemoryContext previous = MemoryContextSwitchTo(builder->memory);

	value = palloc(offsetof(DistinctValue, varlena) + bytes.length);
	value->offset = builder->values_size;
	bytes.data = memcpy(value->varlena, bytes.data, bytes.length);
	slice_map_put(builder->values_by_bytes, bytes, value);
	builder->values = lappend(builder->values, value);
	builder->values_size += MAXALIGN(bytes.length);
	MemoryContextSwitchTo(previous);
	return value->offset;
}

static Slice
bytes_of(Datum value)
{
	struct varlena *plain = PG_DETOAST_DATUM(value);

	return (Slice){(const char *) plain, VARSIZE(plain)};
}

RangeBuilder *
range_builder(FunctionCallInfo fcinfo, RangeContent content,
			  Datum (*gap)(FunctionCallInfo fcinfo))
{
	MemoryContext memory;

	if (!AggCheckCallContext(fcinfo, &memory))
		elog(ERROR, "range_builder called in non-aggregate context");
	if (!PG_ARGISNULL(0))
		return (RangeBuilder *) PG_GETARG_POINTER(0);

	RangeBuilder *builder = MemoryContextAllocZero(memory, sizeof(RangeBuilder));

	builder->content = content;
	builder->memory = AllocSetContextCreate(memory, "range index", ALLOCSET_DEFAULT_SIZES);

	MemoryContext previous = MemoryContextSwitchTo(builder->memory);

	initStringInfo(&builder->ranges);
	builder->values_by_bytes = slice_map_create(64);
	MemoryContextSwitchTo(previous);
	value_offset(builder, bytes_of(gap(fcinfo)));
	return builder;
}

void
range_builder_add(RangeBuilder *builder, int64 first, uint32 span, Datum value)
{
	if (builder->memory == nullptr)
		return;

	Slice bytes = bytes_of(value);
	Size size = builder->ranges.len + builder->values_size + bytes.length +
				(Size) list_length(builder->values) * VALUE_OVERHEAD;

	if (size > Min((Size) maintenance_work_mem * 1024, MaxAllocSize / 2))
	{
		release(builder);
		return;
	}

	Range range = {first, span, value_offset(builder, bytes)};

	appendBinaryStringInfo(&builder->ranges, (const char *) &range, sizeof(range));
}

static int
compare_ranges(const void *left, const void *right, void *unused)
{
	int64 a = ((const Range *) left)->first;
	int64 b = ((const Range *) right)->first;

	return (a > b) - (a < b);
}

static inline Size
values_start(int count)
{
	return MAXALIGN(offsetof(RangeIndex, ranges) + sizeof(Range) * count);
}

PG_FUNCTION_INFO_V1(prepare_range_index_final);

Datum
prepare_range_index_final(PG_FUNCTION_ARGS)
{
	RangeBuilder *builder = (RangeBuilder *) PG_GETARG_POINTER(0);

	if (builder->memory == nullptr)
		PG_RETURN_NULL();

	int count = builder->ranges.len / sizeof(Range);
	Size size = values_start(count) + builder->values_size;
	RangeIndex *index = palloc0(size);

	SET_VARSIZE(index, size);
	index->content = builder->content;
	index->count = count;
	memcpy(index->ranges, builder->ranges.data, builder->ranges.len);
	foreach_ptr(DistinctValue, value, builder->values)
		memcpy((char *) index + values_start(count) + value->offset, value->varlena,
			   VARSIZE(value->varlena));
	release(builder);

	qsort_interruptible(index->ranges, count, sizeof(Range), compare_ranges, nullptr);
	PG_RETURN_POINTER(index);
}

Datum
range_index_find(Datum index_datum, RangeContent content, int64 key)
{
	const RangeIndex *index = (RangeIndex *) PG_DETOAST_DATUM(index_datum);
	const char *values = (const char *) index + values_start(index->count);
	const Range *range = index->ranges;

	if (index->content != content)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("the index holds another kind of data")));

	/* The time goes in waiting for memory, so both next probes are asked for now. */
	for (int count = index->count; count > 1; count -= count / 2)
	{
		__builtin_prefetch(&range[count / 4]);
		__builtin_prefetch(&range[count / 2 + count / 4]);
		range += range[count / 2].first <= key ? count / 2 : 0;
	}

	bool holds_key =
		index->count > 0 && range->first <= key && key - range->first <= range->span;

	return PointerGetDatum(values + (holds_key ? range->value_offset : 0));
}

/*-------------------------------------------------------------------------
 * reference_index.c
 *	  IP locations and exchange rates in memory, and when to put them there.
 *
 * A search gives NULL only if it cannot tell, which sends the query to the table.
 * Where the table has no answer either, it gives a blank location or a rate of 0.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <sys/socket.h>

#include "access/htup_details.h"
#include "access/relation.h"
#include "funcapi.h"
#include "optimizer/plancat.h"
#include "port/pg_bswap.h"
#include "utils/date.h"
#include "utils/inet.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/typcache.h"

#include "functions/common/call_state.h"
#include "functions/common/slice.h"
#include "functions/rows/range_index.h"

/* A query that reads no more rows than this never waits for an index. */
constexpr int MIN_SEARCHES = 100;

constexpr int CURRENCY_CODE_LENGTH = 3;

static void *
count_searches(const Datum *args)
{
	Relation table = try_relation_open(DatumGetObjectId(args[0]), AccessShareLock);
	double *searches = palloc_object(double);
	BlockNumber pages;
	double rows = 0;
	double visible;

	if (table)
	{
		estimate_rel_size(table, nullptr, &pages, &rows, &visible);
		relation_close(table, AccessShareLock);
	}
	*searches = Max(rows / Max(DatumGetInt32(args[1]), 1), MIN_SEARCHES);
	return searches;
}

PG_FUNCTION_INFO_V1(prepare_is_worth_indexing);

Datum
prepare_is_worth_indexing(PG_FUNCTION_ARGS)
{
	double *searches_left = call_state(fcinfo, 0, count_searches);

	PG_RETURN_BOOL(--*searches_left < 0);
}

/* False for IPv6, whose keys would make the index three times the size. */
static bool
address_key(const inet *address, int64 *key)
{
	uint32 bits;

	memcpy(&bits, ip_addr(address), sizeof(bits));
	*key = pg_ntoh32(bits);
	return ip_family(address) == PGSQL_AF_INET;
}

static Datum
blank_location(FunctionCallInfo fcinfo)
{
	Oid *types;
	int count;

	get_func_signature(fcinfo->flinfo->fn_oid, &types, &count);

	TupleDesc fields = lookup_rowtype_tupdesc_copy(types[count - 1], -1);
	bool *nulls = memset(palloc_array(bool, fields->natts), true, fields->natts);

	return HeapTupleGetDatum(
		heap_form_tuple(fields, palloc0_array(Datum, fields->natts), nulls));
}

static bool
has_whole_row(FunctionCallInfo fcinfo)
{
	return !PG_ARGISNULL(1) && !PG_ARGISNULL(2) && !PG_ARGISNULL(3);
}

PG_FUNCTION_INFO_V1(prepare_index_locations_step);

Datum
prepare_index_locations_step(PG_FUNCTION_ARGS)
{
	RangeBuilder *builder = range_builder(fcinfo, RANGES_OF_LOCATIONS, blank_location);
	int64 first, last;

	if (has_whole_row(fcinfo) && address_key(PG_GETARG_INET_PP(1), &first) &&
		address_key(PG_GETARG_INET_PP(2), &last) && first <= last)
		range_builder_add(builder, first, last - first, PG_GETARG_DATUM(3));
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(prepare_find_location);

Datum
prepare_find_location(PG_FUNCTION_ARGS)
{
	int64 key;

	if (!address_key(PG_GETARG_INET_PP(1), &key))
		PG_RETURN_NULL();
	return range_index_find(PG_GETARG_DATUM(0), RANGES_OF_LOCATIONS, key);
}

/* The code's letters, then 32 bits for the day.  Negative for what is no code. */
static int64
rate_key(Slice currency, DateADT day)
{
	int64 letters = 0;

	if (currency.length != CURRENCY_CODE_LENGTH)
		return -1;
	for (int i = 0; i < CURRENCY_CODE_LENGTH; i++)
		letters = letters << 8 | (uint8) currency.data[i];
	return letters << 32 | ((int64) day - PG_INT32_MIN);
}

static Datum
no_rate(FunctionCallInfo fcinfo)
{
	return NumericGetDatum(int64_to_numeric(0));
}

PG_FUNCTION_INFO_V1(prepare_index_rates_step);

/* A rate's range runs to the end of time, and the next one's start cuts it short. */
Datum
prepare_index_rates_step(PG_FUNCTION_ARGS)
{
	RangeBuilder *builder = range_builder(fcinfo, RANGES_OF_RATES, no_rate);
	int64 key =
		has_whole_row(fcinfo) ? rate_key(PG_GETARG_SLICE(1), PG_GETARG_DATEADT(2)) : -1;

	if (key >= 0)
		range_builder_add(builder, key, PG_UINT32_MAX - (uint32) key, PG_GETARG_DATUM(3));
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(prepare_find_rate);

Datum
prepare_find_rate(PG_FUNCTION_ARGS)
{
	return range_index_find(PG_GETARG_DATUM(0), RANGES_OF_RATES,
							rate_key(PG_GETARG_SLICE(1), PG_GETARG_DATEADT(2)));
}

/*-------------------------------------------------------------------------
 * median.c
 *	  The median of floats, found without sorting them.
 *
 * Each value is kept as a key whose order as an integer is that of the float.  A pass
 * over the keys counts one byte of those that match so far, which settles that byte of
 * the middle key.  Passes only read in sequence, so keys beyond work_mem go to a file.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <limits.h>
#include <math.h>

#include "fmgr.h"
#include "miscadmin.h"
#include "storage/buffile.h"
#include "utils/memutils.h"

#include "compat.h"

constexpr uint64 SIGN_BIT = UINT64CONST(1) << 63;
constexpr int FIRST_CAPACITY = 16;

/* The keys that are read from the file at a time */
constexpr size_t BLOCK_KEYS = BLCKSZ / sizeof(uint64);

typedef struct Median
{
	int64 total;
	uint64 in_any; /* the bits that some key has */
	uint64 in_all; /* and those that every key has */
	BufFile *file; /* the earlier keys, or nullptr */
	uint64 *keys;  /* the latest ones */
	Size count;
	Size capacity;
} Median;

/* What a pass learns about the keys, given the bits of the wanted one that are known. */
typedef struct Pass
{
	uint64 known;
	uint64 known_mask;
	int shift;					 /* of the byte that is counted */
	int64 counts[UCHAR_MAX + 1]; /* of each such byte, in the keys that match */
	uint64 next_above;			 /* the least key beyond all that match */
} Pass;

/* As in the server's order, every NaN is above infinity. */
static uint64
key_of(double value)
{
	uint64 bits;

	memcpy(&bits, &value, sizeof(bits));
	return (bits & SIGN_BIT) && !isnan(value) ? ~bits : bits | SIGN_BIT;
}

static double
value_of(uint64 key)
{
	uint64 bits = key & SIGN_BIT ? key & ~SIGN_BIT : ~key;
	double value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

/* After an error this is not called, and the transaction closes the file. */
static void
close_file(Datum file)
{
	BufFileClose((BufFile *) DatumGetPointer(file));
}

static void
make_room(FunctionCallInfo fcinfo, Median *median)
{
	Size doubled = 2 * median->capacity * sizeof(uint64);

	if (doubled <= Min((Size) work_mem * 1024, MaxAllocSize))
	{
		median->keys = repalloc(median->keys, doubled);
		median->capacity *= 2;
		return;
	}

	if (median->file == nullptr)
	{
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(median));

		median->file = BufFileCreateTemp(false);
		MemoryContextSwitchTo(caller);
		AggRegisterCallback(fcinfo, close_file, PointerGetDatum(median->file));
	}
	BufFileWrite(median->file, median->keys, median->count * sizeof(uint64));
	median->count = 0;
}

static Median *
start_median(FunctionCallInfo fcinfo)
{
	MemoryContext memory;

	if (AggCheckCallContext(fcinfo, &memory) != AGG_CONTEXT_AGGREGATE)
		elog(ERROR, "aggregate function called in non-aggregate context");

	Median *median = MemoryContextAllocZero(memory, sizeof(Median));

	median->in_all = PG_UINT64_MAX;
	median->capacity = FIRST_CAPACITY;
	median->keys = MemoryContextAlloc(memory, median->capacity * sizeof(uint64));
	return median;
}

PG_FUNCTION_INFO_V1(prepare_median_add);

Datum
prepare_median_add(PG_FUNCTION_ARGS)
{
	Median *median =
		PG_ARGISNULL(0) ? start_median(fcinfo) : (Median *) PG_GETARG_POINTER(0);

	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(median);
	if (median->count == median->capacity)
		make_room(fcinfo, median);

	uint64 key = key_of(PG_GETARG_FLOAT8(1));

	median->keys[median->count++] = key;
	median->in_any |= key;
	median->in_all &= key;
	median->total++;
	PG_RETURN_POINTER(median);
}

/* Without branches, as whether a key matches cannot be predicted. */
static void
count_keys(Pass *pass, const uint64 *keys, Size count)
{
	uint64 known = pass->known;
	uint64 known_mask = pass->known_mask;
	uint64 next_above = pass->next_above;

	for (Size i = 0; i < count; i++)
	{
		uint64 prefix = keys[i] & known_mask;
		uint64 if_above = keys[i] | -(uint64) (prefix <= known);

		pass->counts[(uint8) (keys[i] >> pass->shift)] += prefix == known;
		next_above = Min(next_above, if_above);
	}
	pass->next_above = next_above;
}

static void
run_pass(const Median *median, Pass *pass)
{
	uint64 block[BLOCK_KEYS];
	Size bytes;

	memset(pass->counts, 0, sizeof(pass->counts));
	count_keys(pass, median->keys, median->count);
	if (median->file == nullptr)
		return;

	if (BufFileSeek(median->file, 0, 0, SEEK_SET) != 0)
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not rewind temporary file of a median")));
	while ((bytes = BufFileRead(median->file, block, sizeof(block))) > 0)
	{
		CHECK_FOR_INTERRUPTS();
		count_keys(pass, block, bytes / sizeof(uint64));
	}
}

/* The key with "rank" keys before it, and the one that follows it in order. */
static void
select_keys(const Median *median, int64 rank, uint64 *key, uint64 *next)
{
	Pass pass = {.next_above = PG_UINT64_MAX};
	int64 matching = median->total;

	for (int shift = 64 - BITS_PER_BYTE; shift >= 0; shift -= BITS_PER_BYTE)
	{
		int byte = (uint8) (median->in_all >> shift);

		/* A byte on which all keys agree needs no pass. */
		if (byte != (uint8) (median->in_any >> shift))
		{
			pass.shift = shift;
			run_pass(median, &pass);
			for (byte = 0; rank >= pass.counts[byte]; byte++)
				rank -= pass.counts[byte];
			matching = pass.counts[byte];
		}
		pass.known |= (uint64) byte << shift;
		pass.known_mask |= (uint64) UCHAR_MAX << shift;
	}

	*key = *next = pass.known;
	if (rank + 1 == matching)
	{
		run_pass(median, &pass);
		*next = pass.next_above;
	}
}

PG_FUNCTION_INFO_V1(prepare_median_final);

Datum
prepare_median_final(PG_FUNCTION_ARGS)
{
	const Median *median = (Median *) PG_GETARG_POINTER(0);
	uint64 key;
	uint64 next;

	if (median->total == 0)
		PG_RETURN_NULL();
	select_keys(median, (median->total - 1) / 2, &key, &next);

	double low = value_of(key);
	double high = median->total % 2 == 0 ? value_of(next) : low;

	/* Halving first would lose a tiny value's last bit.  Adding zero turns -0 into 0. */
	PG_RETURN_FLOAT8(isfinite(low + high) ? (low + high) / 2 + 0.0 : low / 2 + high / 2);
}

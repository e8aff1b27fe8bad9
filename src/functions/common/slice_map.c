/*-------------------------------------------------------------------------
 * slice_map.c
 *	  A hash table keyed by text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "functions/common/slice_map.h"

typedef struct SliceEntry
{
	Slice key;
	void *value;
	uint32 hash;
	char status;
} SliceEntry;

#define SH_PREFIX slices
#define SH_ELEMENT_TYPE SliceEntry
#define SH_KEY_TYPE Slice
#define SH_KEY key
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key).data, (key).length)
#define SH_EQUAL(table, a, b) slice_equals(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) ((entry)->hash)
#define SH_SCOPE static inline pg_attribute_unused()
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

SliceMap *
slice_map_create(int expected_count)
{
	/* Most lookups miss, and a miss is quick only in a sparse table. */
	return slices_create(CurrentMemoryContext, (uint32) expected_count * 3, nullptr);
}

void
slice_map_put(SliceMap *map, Slice key, void *value)
{
	bool found;

	slices_insert(map, key, &found)->value = value;
}

void *
slice_map_get(SliceMap *map, Slice key)
{
	SliceEntry *entry = slices_lookup(map, key);

	return entry ? entry->value : nullptr;
}

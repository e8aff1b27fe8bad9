/*-------------------------------------------------------------------------
 * lookup_index.h
 *	  What the indexes of the approximate joins have in common.
 *
 * An index is one flat value.  A view builds it in an uncorrelated subquery, so it
 * is made once per query, from live rows, and can be handed to parallel workers.
 * Its type has no input function that works, so its offsets can be trusted.
 *
 * A search returns one of the keys that the index was built from.  Of keys that
 * are equally close, that is the last in the array.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_LOOKUP_INDEX_H
#define PREPARE_LOOKUP_INDEX_H

#include "functions/common/slice.h"

constexpr int MAX_SPELLING_DISTANCE = 1000;

/* Where a key's text is.  Later keys have higher offsets. */
typedef struct IndexKey
{
	int32 offset;
	int32 length;
} IndexKey;

/*
 * Starts an index with a zeroed header, followed by the keys of a text[].
 * Returns those that are not empty, and leaves the buffer aligned for what the caller adds.
 */
extern IndexKey *lookup_index_start(StringInfo index, size_t header_size, Datum keys,
									int *count);
extern Datum lookup_index_finish(StringInfo index);

static inline Slice
lookup_index_key(const void *index, IndexKey key)
{
	return (Slice) {(const char *) index + key.offset, key.length};
}

#endif

/*-------------------------------------------------------------------------
 * slice_map.h
 *	  A hash table keyed by text.
 *
 * It lives in the memory context it was created in, and does not copy its keys.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SLICE_MAP_H
#define PREPARE_SLICE_MAP_H

#include "functions/common/slice.h"

typedef struct slices_hash SliceMap;

extern SliceMap *slice_map_create(int expected_count);
extern void slice_map_put(SliceMap *map, Slice key, void *value);
extern void *slice_map_get(SliceMap *map, Slice key); /* nullptr if absent */

#endif

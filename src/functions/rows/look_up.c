/*-------------------------------------------------------------------------
 * look_up.c
 *	  A key's value among pairs, through a hash table built once per query.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/common/slice_map.h"

static void *
map_of_arguments(const Datum *args)
{
	List *pairs = slices_of_array(args[1]);
	SliceMap *map = slice_map_create(list_length(pairs) / 2);

	if (list_length(pairs) % 2 != 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"pairs\" must have an even number of elements")));
	for (int i = 0; i < list_length(pairs); i += 2)
	{
		const Slice *key = list_nth(pairs, i);

		if (key->length > 0)
			slice_map_put(map, *key, list_nth(pairs, i + 1));
	}
	return map;
}

PG_FUNCTION_INFO_V1(prepare_look_up);

Datum
prepare_look_up(PG_FUNCTION_ARGS)
{
	const Slice *value =
		slice_map_get(call_state(fcinfo, 1, map_of_arguments), PG_GETARG_SLICE(0));

	return slice_result(fcinfo, value ? *value : NO_SLICE);
}

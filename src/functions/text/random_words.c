/*-------------------------------------------------------------------------
 * random_words.c
 *	  Made-up text with the shape of a real cell.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/pg_prng.h"
#include "miscadmin.h"
#include "utils/jsonb.h"

#include "functions/common/slice.h"

PG_FUNCTION_INFO_V1(prepare_random_words);

/* The words come as jsonb because, unlike text[], it finds an element without a scan. */
Datum
prepare_random_words(PG_FUNCTION_ARGS)
{
	List *words = slice_split(PG_GETARG_SLICE(0), slice_of_cstring(" "), true);
	Jsonb *choices = PG_GETARG_JSONB_P(1);

	if (!JB_ROOT_IS_ARRAY(choices) || JB_ROOT_COUNT(choices) == 0)
		PG_RETURN_NULL();

	foreach_ptr(Slice, word, words)
	{
		uint32 pick =
			pg_prng_uint64_range(&pg_global_prng_state, 0, JB_ROOT_COUNT(choices) - 1);
		JsonbValue *choice = getIthJsonbValueFromContainer(&choices->root, pick);

		CHECK_FOR_INTERRUPTS();
		if (word->length > 0 && choice->type == jbvString)
			*word = (Slice){choice->val.string.val, choice->val.string.len};
	}
	return slice_result(fcinfo, slice_join(words, slice_of_cstring(" ")));
}

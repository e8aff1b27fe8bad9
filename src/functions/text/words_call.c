/*-------------------------------------------------------------------------
 * words_call.c
 *	  The SQL functions on words and n-grams.
 *
 * Each takes a text, the options of WordOptions in their order, and then its own.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/text/ngrams.h"

typedef struct NGramCall
{
	Simplifier *simplifier;
	NGramOptions options;
} NGramCall;

static void *
set_up_simplifier(const Datum *args)
{
	return simplifier_create(&(WordOptions){.normalize = DatumGetBool(args[1]),
											.drop_stop_words = DatumGetBool(args[2]),
											.stem = DatumGetBool(args[3]),
											.sort = DatumGetBool(args[4]),
											.language = TextDatumGetCString(args[5])});
}

static void *
set_up_ngrams(const Datum *args)
{
	NGramCall *call = palloc_object(NGramCall);

	call->simplifier = set_up_simplifier(args);
	call->options = (NGramOptions){.min_size = DatumGetInt32(args[6]),
								   .max_size = DatumGetInt32(args[7]),
								   .splits_sentences = DatumGetBool(args[8]),
								   .skips = DatumGetBool(args[9]),
								   .label = TextDatumGetCString(args[10])};
	if (call->options.min_size < 1 || call->options.max_size > MAX_NGRAM_SIZE)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("n-grams must have between 1 and %d words", MAX_NGRAM_SIZE)));
	return call;
}

static List *
words_of_cell(FunctionCallInfo fcinfo, Slice cell)
{
	return simplify_to_words(call_state(fcinfo, 1, set_up_simplifier), cell);
}

static List *
ngrams_of_cell(FunctionCallInfo fcinfo, Slice cell)
{
	NGramCall *call = call_state(fcinfo, 1, set_up_ngrams);

	return find_ngrams(call->simplifier, &call->options, cell);
}

/* Defines prepare_NAME(): NULL for an empty cell, else an expression over "found". */
#define WORD_FUNCTION(name, find, result)                                                  \
	PG_FUNCTION_INFO_V1(prepare_##name);                                                   \
	Datum prepare_##name(PG_FUNCTION_ARGS)                                                 \
	{                                                                                      \
		Slice cell = PG_GETARG_SLICE(0);                                                   \
		List *found = find(fcinfo, cell);                                                  \
                                                                                           \
		if (cell.length == 0)                                                              \
			PG_RETURN_NULL();                                                              \
		return result;                                                                     \
	}

WORD_FUNCTION(simplify, words_of_cell,
			  slice_result(fcinfo, slice_join(found, slice_of_cstring(" "))))
WORD_FUNCTION(words, words_of_cell, slices_to_array(found))
WORD_FUNCTION(words_to_json, words_of_cell, slice_result(fcinfo, slices_to_json(found)))
WORD_FUNCTION(ngrams, ngrams_of_cell, slices_to_array(found))
WORD_FUNCTION(ngrams_to_json, ngrams_of_cell, slice_result(fcinfo, slices_to_json(found)))

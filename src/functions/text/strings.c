/*-------------------------------------------------------------------------
 * strings.c
 *	  The SQL functions that turn one text into another.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "functions/text/escape.h"
#include "functions/text/letters.h"

/* Defines prepare_NAME(), whose result is an expression over the Slice "cell". */
#define TEXT_FUNCTION(name, result)                                                        \
	PG_FUNCTION_INFO_V1(prepare_##name);                                                   \
	Datum prepare_##name(PG_FUNCTION_ARGS)                                                 \
	{                                                                                      \
		Slice cell = PG_GETARG_SLICE(0);                                                   \
                                                                                           \
		return slice_result(fcinfo, result);                                               \
	}

TEXT_FUNCTION(to_lower, letters_lower(cell))
TEXT_FUNCTION(to_upper, letters_upper(cell))
TEXT_FUNCTION(to_title, letters_title(cell, ""))
TEXT_FUNCTION(capitalize, letters_capitalize(cell))
TEXT_FUNCTION(fold, letters_fold(cell))
TEXT_FUNCTION(strip, slice_trim(cell))
TEXT_FUNCTION(url_encode, url_encode(cell, false))
TEXT_FUNCTION(url_decode, url_decode(cell))
TEXT_FUNCTION(xml_escape, xml_escape(cell))
TEXT_FUNCTION(xml_unescape, xml_unescape(cell, nullptr))
TEXT_FUNCTION(unicode_escape, unicode_escape(cell))
TEXT_FUNCTION(unicode_unescape, unicode_unescape(cell, PG_GETARG_BOOL(1)))

PG_FUNCTION_INFO_V1(prepare_match_key);

Datum
prepare_match_key(PG_FUNCTION_ARGS)
{
	Slice key =
		letters_key(PG_GETARG_SLICE(0),
					PG_GETARG_BOOL(1) ? NORMALIZATION_NORMALIZED : NORMALIZATION_LOWERCASE);

	PG_RETURN_TEXT_P(cstring_to_text_with_len(key.data, key.length));
}

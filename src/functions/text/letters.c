/*-------------------------------------------------------------------------
 * letters.c
 *	  Case and accents, by Unicode's rules for no language in particular.
 *
 * ICU says what each character becomes, and tables remember it.  Only a text in which
 * characters affect each other goes to ICU as a whole.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "functions/text/char_map.h"
#include "functions/text/icu_text.h"
#include "functions/text/letters.h"

#define CAPITAL_SIGMA "\xCE\xA3"
#define FINAL_SIGMA "\xCF\x82"
#define SIGMA "\xCF\x83"

static pg_wchar
first_code_point(Slice input)
{
	return next_code_point(&input.data);
}

/* Sigma's lower case depends on whether it ends a word. */
static Slice
lower_alone(Slice character)
{
	return slice_equals(character, slice_of_cstring(CAPITAL_SIGMA)) ? NO_SLICE
																	: icu_lower(character);
}

/* A substring cannot know where its words end, so keys have only one sigma. */
static Slice
with_one_sigma(Slice lower)
{
	return slice_replace(lower, slice_of_cstring(FINAL_SIGMA), slice_of_cstring(SIGMA));
}

static Slice
lower_key_alone(Slice character)
{
	return with_one_sigma(icu_lower(character));
}

static Slice
unless_joining(Slice folded)
{
	return folded.length > 0 && icu_joins_previous(first_code_point(folded)) ? NO_SLICE
																			 : folded;
}

static Slice
fold_alone(Slice character)
{
	return lower_alone(character).data ? unless_joining(icu_fold(character)) : NO_SLICE;
}

static Slice
folded_key(Slice input)
{
	return with_one_sigma(icu_fold(input));
}

static Slice
folded_key_alone(Slice character)
{
	return unless_joining(folded_key(character));
}

typedef struct Conversion
{
	char first_ascii; /* of the 26 letters that change: 'A' or 'a' */
	CharMap characters;
	Slice (*whole)(Slice input); /* for a text that the table cannot convert */
} Conversion;

static Conversion to_lower = {'A', {lower_alone}, icu_lower};
static Conversion to_upper = {'a', {icu_upper}};
static Conversion to_folded = {'A', {fold_alone}, icu_fold};
static Conversion to_lower_key = {'A', {lower_key_alone}};
static Conversion to_folded_key = {'A', {folded_key_alone}, folded_key};
static CharMap capitals = {icu_title};

/* Switches the case of the 26 letters from "first" on, eight bytes at a time. */
static Slice
flip_ascii(Slice input, unsigned char first)
{
	const uint64 ones = UINT64CONST(0x0101010101010101);
	char *result = palloc(input.length + sizeof(uint64));

	memcpy(result, input.data, input.length);
	memset(result + input.length, 0, sizeof(uint64));
	for (int i = 0; i < input.length; i += sizeof(uint64))
	{
		uint64 chunk;

		memcpy(&chunk, result + i, sizeof(chunk));

		/* Each sum carries into a byte's high bit if the byte has reached that bound. */
		uint64 in_range =
			(chunk + ones * (0x80 - first)) ^ (chunk + ones * (0x80 - first - 26));

		chunk ^= (in_range & ones * 0x80) >> 2;
		memcpy(result + i, &chunk, sizeof(chunk));
	}
	return (Slice){result, input.length};
}

static Slice
converted(Conversion *conversion, Slice input)
{
	if (slice_is_ascii(input))
		return flip_ascii(input, conversion->first_ascii);

	Slice result = char_map_apply(&conversion->characters, input);

	return result.data ? result : conversion->whole(input);
}

Slice
letters_lower(Slice input)
{
	return converted(&to_lower, input);
}

Slice
letters_upper(Slice input)
{
	return converted(&to_upper, input);
}

Slice
letters_fold(Slice input)
{
	return converted(&to_folded, input);
}

/* Writes the first character as a capital, and returns the rest. */
static Slice
append_capital(StringInfo out, Slice input)
{
	const char *rest = input.data;

	next_code_point(&rest);
	append_mapped(out, &capitals, slice_between(input.data, rest));
	return slice_between(rest, slice_end(input));
}

Slice
letters_capitalize(Slice input)
{
	StringInfoData out;

	if (input.length == 0)
		return input;

	init_buffer(&out, input.length);
	append_slice(&out, append_capital(&out, input));
	return slice_of_buffer(&out);
}

static void
append_title_word(StringInfo out, Slice word)
{
	int start = out->len;

	if (!append_mapped(out, &to_lower.characters, append_capital(out, word)))
	{
		out->len = start;
		append_slice(out, icu_title(word));
	}
}

static inline bool
ends_word(pg_wchar code, const char *delimiters)
{
	if (code > 0x7F)
		return u_isUWhiteSpace((UChar32) code);
	if (code <= ' ')
		return code == ' ' || (code >= '\t' && code <= '\r');
	return delimiters[0] && strchr(delimiters, (int) code);
}

Slice
letters_title(Slice input, const char *delimiters)
{
	const char *word = input.data;
	const char *end = slice_end(input);
	StringInfoData out;

	init_buffer(&out, input.length);
	for (const char *next = word; next < end;)
	{
		if (ends_word(next_code_point(&next), delimiters) || next == end)
		{
			CHECK_FOR_INTERRUPTS();
			append_title_word(&out, slice_between(word, next));
			word = next;
		}
	}
	return slice_of_buffer(&out);
}

static Conversion *
key_conversion(Normalization normalization)
{
	return normalization == NORMALIZATION_LOWERCASE ? &to_lower_key : &to_folded_key;
}

Slice
letters_key(Slice input, Normalization normalization)
{
	if (normalization == NORMALIZATION_EXACT)
		return input;
	return converted(key_conversion(normalization), input);
}

int
letters_key_length(Slice character, Normalization normalization)
{
	return char_map_length(&key_conversion(normalization)->characters, character);
}

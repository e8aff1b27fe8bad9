/*-------------------------------------------------------------------------
 * letters.c
 *	  Case and accents, by Unicode's rules for no language in particular.
 *
 * ASCII never reaches ICU.  What does is written into our own buffers, so an error
 * leaves nothing of the library's behind.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/ucasemap.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "miscadmin.h"

#include "functions/text/letters.h"

/* In the table of folded characters, and the first code that is beyond it */
#define NEEDS_CONTEXT 0xFFFF
#define CAPITAL_SIGMA 0x3A3

/* ICU sorts a run of marks in quadratic time, so it normalizes this much at once. */
#define BLOCK_BYTES 256

#define FINAL_SIGMA "\xCF\x82"
#define SIGMA "\xCF\x83"

typedef int32_t (*CaseFunction)(const UCaseMap *map, char *result, int32_t capacity,
								const char *input, int32_t length, UErrorCode *status);

typedef struct Utf16
{
	UChar *units;
	int32 length;
} Utf16;

static void
check_icu(UErrorCode status)
{
	if (U_FAILURE(status))
		elog(ERROR, "could not convert text: %s", u_errorName(status));
}

static UCaseMap *
root_case_map(void)
{
	static UCaseMap *map = NULL;
	UErrorCode status = U_ZERO_ERROR;

	if (map == NULL)
		map = ucasemap_open("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT,
							&status);
	check_icu(status);
	return map;
}

static int32_t
icu_to_title(const UCaseMap *map, char *result, int32_t capacity, const char *input,
			 int32_t length, UErrorCode *status)
{
	return ucasemap_utf8ToTitle(unconstify(UCaseMap *, map), result, capacity, input,
								length, status);
}

static Slice
map_with_icu(Slice input, CaseFunction function)
{
	/* The second attempt, if there is one, knows the size. */
	for (int32 capacity = input.length + 8;;)
	{
		UErrorCode status = U_ZERO_ERROR;
		char *result = palloc(capacity);

		capacity =
			function(root_case_map(), result, capacity, input.data, input.length, &status);
		if (status != U_BUFFER_OVERFLOW_ERROR)
		{
			check_icu(status);
			return (Slice){result, capacity};
		}
		pfree(result);
	}
}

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

Slice
letters_lower(Slice input)
{
	return slice_is_ascii(input) ? flip_ascii(input, 'A')
								 : map_with_icu(input, ucasemap_utf8ToLower);
}

Slice
letters_upper(Slice input)
{
	return slice_is_ascii(input) ? flip_ascii(input, 'a')
								 : map_with_icu(input, ucasemap_utf8ToUpper);
}

static void
append_title_word(StringInfo out, Slice word)
{
	int start = out->len;

	if (word.length == 0)
		return;
	if (IS_HIGHBIT_SET(word.data[0]))
		append_slice(out, map_with_icu(word, icu_to_title));
	else
	{
		append_slice(out, letters_lower(word));
		out->data[start] = (char) pg_ascii_toupper(word.data[0]);
	}
}

Slice
letters_capitalize(Slice input)
{
	const char *rest = input.data;
	StringInfoData out;

	if (input.length == 0)
		return input;

	next_code_point(&rest);
	init_buffer(&out, input.length);
	append_title_word(&out, slice_between(input.data, rest));
	append_slice(&out, slice_between(rest, slice_end(input)));
	return slice_of_buffer(&out);
}

static bool
ends_word(pg_wchar code, const char *delimiters)
{
	if (code > 0x7F || code <= ' ')
		return code == ' ' || u_isUWhiteSpace((UChar32) code);
	return delimiters[0] && strchr(delimiters, (int) code);
}

static Slice
title_ascii(Slice input, const char *delimiters)
{
	char *result = unconstify(char *, flip_ascii(input, 'A').data);

	for (int i = 0; i < input.length; i++)
		if (i == 0 || ends_word(input.data[i - 1], delimiters))
			result[i] = (char) pg_ascii_toupper(result[i]);
	return (Slice){result, input.length};
}

Slice
letters_title(Slice input, const char *delimiters)
{
	const char *word = input.data;
	const char *end = slice_end(input);
	StringInfoData out;

	if (slice_is_ascii(input))
		return title_ascii(input, delimiters);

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

/*
 * The marks that a word can be written without.  Others, such as the vowels of
 * Hindi and Thai or the voicing of kana, are part of its spelling.
 */
static bool
is_accent(UChar unit)
{
	if (u_charType(unit) != U_NON_SPACING_MARK)
		return false;

	switch (ublock_getCode(unit))
	{
		case UBLOCK_COMBINING_DIACRITICAL_MARKS:
		case UBLOCK_COMBINING_DIACRITICAL_MARKS_EXTENDED:
		case UBLOCK_COMBINING_DIACRITICAL_MARKS_SUPPLEMENT:
		case UBLOCK_COMBINING_MARKS_FOR_SYMBOLS:
		case UBLOCK_COMBINING_HALF_MARKS:
		case UBLOCK_CYRILLIC:
		case UBLOCK_HEBREW:
		case UBLOCK_ARABIC:
			return true;
		default:
			return false;
	}
}

static Utf16
without_accents(Utf16 input)
{
	int32 kept = 0;

	for (int32 i = 0; i < input.length; i++)
		if (!is_accent(input.units[i]))
			input.units[kept++] = input.units[i];
	return (Utf16){input.units, kept};
}

/* Frees its input. */
static Utf16
normalized(Utf16 input, const UNormalizer2 *(*get_form)(UErrorCode *status))
{
	for (int32 capacity = input.length + input.length / 2 + 8;;)
	{
		UErrorCode status = U_ZERO_ERROR;
		UChar *result = palloc_array(UChar, capacity);

		capacity = unorm2_normalize(get_form(&status), input.units, input.length, result,
									capacity, &status);
		if (status != U_BUFFER_OVERFLOW_ERROR)
		{
			check_icu(status);
			pfree(input.units);
			return (Utf16){result, capacity};
		}
		pfree(result);
	}
}

static void
append_without_accents(StringInfo out, Slice block)
{
	Utf16 wide = {palloc_array(UChar, block.length), 0};
	UErrorCode status = U_ZERO_ERROR;
	int32 length;

	u_strFromUTF8(wide.units, block.length, &wide.length, block.data, block.length,
				  &status);
	check_icu(status);
	wide = normalized(without_accents(normalized(wide, unorm2_getNFDInstance)),
					  unorm2_getNFCInstance);

	enlargeStringInfo(out, wide.length * 3);
	u_strToUTF8(out->data + out->len, out->maxlen - out->len, &length, wide.units,
				wide.length, &status);
	check_icu(status);
	out->len += length;
	pfree(wide.units);
}

/* Where to cut: before a character that joins no earlier one, if there is one nearby. */
static const char *
block_end(const char *start, const char *end)
{
	UErrorCode status = U_ZERO_ERROR;
	const UNormalizer2 *composer = unorm2_getNFCInstance(&status);
	const char *cut = start + pg_mbcliplen(start, (int) (end - start), BLOCK_BYTES);

	check_icu(status);
	for (const char *next = cut; cut < end && cut - start < 2L * BLOCK_BYTES; cut = next)
		if (unorm2_hasBoundaryBefore(composer, (UChar32) next_code_point(&next)))
			break;
	return cut;
}

static Slice
fold_with_icu(Slice input)
{
	Slice lower = letters_lower(input);
	const char *end = slice_end(lower);
	StringInfoData out;

	init_buffer(&out, lower.length);
	for (const char *start = lower.data; start < end;)
	{
		const char *cut = end - start > BLOCK_BYTES ? block_end(start, end) : end;

		CHECK_FOR_INTERRUPTS();
		append_without_accents(&out, slice_between(start, cut));
		start = cut;
	}
	return slice_of_buffer(&out);
}

/* The one character that this folds to wherever it stands, or NEEDS_CONTEXT. */
static pg_wchar
fold_alone(pg_wchar code)
{
	UErrorCode status = U_ZERO_ERROR;
	const UNormalizer2 *composer = unorm2_getNFCInstance(&status);
	StringInfoData letter;

	check_icu(status);
	init_buffer(&letter, MAX_MULTIBYTE_CHAR_LEN);
	append_code_point(&letter, code);

	Slice folded = fold_with_icu(slice_of_buffer(&letter));
	const char *rest = folded.data;
	pg_wchar first = folded.length > 0 ? next_code_point(&rest) : NEEDS_CONTEXT;

	if (code == CAPITAL_SIGMA || rest != slice_end(folded) ||
		!unorm2_hasBoundaryBefore(composer, (UChar32) code) ||
		!unorm2_hasBoundaryBefore(composer, (UChar32) first))
		return NEEDS_CONTEXT;
	return Min(first, NEEDS_CONTEXT);
}

static inline pg_wchar
fold_character(pg_wchar code)
{
	static uint16 known[NEEDS_CONTEXT];

	if (code >= NEEDS_CONTEXT)
		return NEEDS_CONTEXT;
	if (unlikely(known[code] == 0))
		known[code] = (uint16) fold_alone(code);
	return known[code];
}

Slice
letters_fold(Slice input)
{
	StringInfoData out;

	if (slice_is_ascii(input))
		return flip_ascii(input, 'A');

	init_buffer(&out, input.length);
	for (const char *next = input.data; next < slice_end(input);)
	{
		pg_wchar code = fold_character(next_code_point(&next));

		if (code == NEEDS_CONTEXT)
			return fold_with_icu(input);
		if (code <= 0x7F)
			appendStringInfoCharMacro(&out, (char) code);
		else
			append_code_point(&out, code);
	}
	return slice_of_buffer(&out);
}

Slice
letters_key(Slice input, Normalization normalization)
{
	if (normalization == NORMALIZATION_EXACT)
		return input;

	Slice lower = normalization == NORMALIZATION_LOWERCASE ? letters_lower(input)
														   : letters_fold(input);

	/* Sigma's lower case depends on what follows, which a substring cannot know. */
	return slice_replace(lower, slice_of_cstring(FINAL_SIGMA), slice_of_cstring(SIGMA));
}

static bool
is_mark_at(const char *position)
{
	return (U_GET_GC_MASK((UChar32) next_code_point(&position)) & U_GC_M_MASK) != 0;
}

KeyedText
letters_keyed(Slice input, Normalization normalization)
{
	if (normalization == NORMALIZATION_EXACT || slice_is_ascii(input))
		return (KeyedText){input, letters_key(input, normalization), NULL};

	const char *end = slice_end(input);
	StringInfoData key;
	StringInfoData origins;
	int origin = 0;

	init_buffer(&key, input.length);
	initStringInfo(&origins);
	for (const char *next = input.data; next < end; origin = (int) (next - input.data))
	{
		/* A letter and its marks may compose, so they are folded together. */
		CHECK_FOR_INTERRUPTS();
		do
			next_code_point(&next);
		while (normalization == NORMALIZATION_NORMALIZED && next < end && is_mark_at(next));

		Slice part = letters_key(slice_between(input.data + origin, next), normalization);

		append_slice(&key, part);
		for (int i = 0; i < part.length; i++)
			appendBinaryStringInfo(&origins, (char *) &origin, sizeof(origin));
	}
	appendBinaryStringInfo(&origins, (char *) &origin, sizeof(origin));
	return (KeyedText){input, slice_of_buffer(&key), (int *) origins.data};
}

Slice
keyed_original(const KeyedText *keyed, Slice part)
{
	if (part.data == NULL)
		return NO_SLICE;

	int start = (int) (part.data - keyed->key.data);
	int end = start + part.length;

	if (keyed->origins)
	{
		start = keyed->origins[start];
		end = keyed->origins[end];
	}
	return (Slice){keyed->original.data + start, end - start};
}

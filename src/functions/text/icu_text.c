/*-------------------------------------------------------------------------
 * icu_text.c
 *	  Case and accents as ICU gives them.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/ucasemap.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "functions/text/icu_text.h"

/* ICU sorts a run of marks in quadratic time, so it normalizes this much at once. */
constexpr int BLOCK_BYTES = 256;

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
	static UCaseMap *map = nullptr;
	UErrorCode status = U_ZERO_ERROR;

	if (map == nullptr)
		map = ucasemap_open("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT,
							&status);
	check_icu(status);
	return map;
}

static int32_t
to_title(const UCaseMap *map, char *result, int32_t capacity, const char *input,
		 int32_t length, UErrorCode *status)
{
	return ucasemap_utf8ToTitle(unconstify(UCaseMap *, map), result, capacity, input,
								length, status);
}

static Slice
map_case(Slice input, CaseFunction function)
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

Slice
icu_lower(Slice input)
{
	return map_case(input, ucasemap_utf8ToLower);
}

Slice
icu_upper(Slice input)
{
	return map_case(input, ucasemap_utf8ToUpper);
}

Slice
icu_title(Slice word)
{
	return map_case(word, to_title);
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

bool
icu_joins_previous(pg_wchar code)
{
	UErrorCode status = U_ZERO_ERROR;
	const UNormalizer2 *composer = unorm2_getNFCInstance(&status);

	check_icu(status);
	return !unorm2_hasBoundaryBefore(composer, (UChar32) code);
}

/* Where to cut: before a character that joins no earlier one, if there is one nearby. */
static const char *
block_end(const char *start, const char *end)
{
	const char *cut = start + pg_mbcliplen(start, (int) (end - start), BLOCK_BYTES);

	for (const char *next = cut; cut < end && cut - start < 2L * BLOCK_BYTES; cut = next)
		if (!icu_joins_previous(next_code_point(&next)))
			break;
	return cut;
}

Slice
icu_fold(Slice input)
{
	Slice lower = icu_lower(input);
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

/*-------------------------------------------------------------------------
 * char_map.c
 *	  Converting text one character at a time, through a table.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/text/char_map.h"

/* The pages cover all 21 bits that UTF-8 has room for. */
constexpr int CHARS_PER_PAGE = 512;
constexpr int PAGE_COUNT = (1 << 21) / CHARS_PER_PAGE;

typedef enum CharStatus
{
	CHAR_UNSEEN,
	CHAR_MAPPED,
	CHAR_NEEDS_CONTEXT,
} CharStatus;

/* Copying all sixteen bytes takes one instruction, whatever the length. */
typedef struct CharResult
{
	char bytes[14];
	uint8 length;
	uint8 status;
} CharResult;

static pg_noinline const CharResult *
learn(CharMap *map, pg_wchar code, Slice character)
{
	if (map->pages == nullptr)
		map->pages =
			MemoryContextAllocZero(TopMemoryContext, sizeof(CharResult *) * PAGE_COUNT);

	CharResult **page = &map->pages[code / CHARS_PER_PAGE];

	if (*page == nullptr)
		*page =
			MemoryContextAllocZero(TopMemoryContext, sizeof(CharResult) * CHARS_PER_PAGE);

	CharResult *result = &(*page)[code % CHARS_PER_PAGE];
	Slice converted = map->convert(character);

	if (converted.length > (int) sizeof(result->bytes))
		elog(ERROR, "the result for character U+%04X is too long", code);
	if (converted.data)
		memcpy(result->bytes, converted.data, converted.length);
	result->length = (uint8) converted.length;
	result->status = converted.data ? CHAR_MAPPED : CHAR_NEEDS_CONTEXT;
	return result;
}

/* Reads one character and steps past it. */
static inline const CharResult *
next_result(CharMap *map, const char **position)
{
	const char *start = *position;
	pg_wchar code = next_code_point(position);
	const CharResult *page = map->pages ? map->pages[code / CHARS_PER_PAGE] : nullptr;

	if (likely(page && page[code % CHARS_PER_PAGE].status != CHAR_UNSEEN))
		return &page[code % CHARS_PER_PAGE];
	return learn(map, code, slice_between(start, *position));
}

bool
append_mapped(StringInfo out, CharMap *map, Slice input)
{
	/* After each copy the compiler would read the buffer's own fields again. */
	int start = out->len;
	char *to = out->data + start;
	const char *limit = out->data + out->maxlen;

	for (const char *next = input.data, *end = slice_end(input); next < end;)
	{
		const CharResult *result = next_result(map, &next);

		if (unlikely(result->status == CHAR_NEEDS_CONTEXT))
		{
			out->len = start;
			out->data[start] = '\0';
			return false;
		}
		if (unlikely(limit - to < (ptrdiff_t) sizeof(CharResult)))
		{
			CHECK_FOR_INTERRUPTS();
			out->len = (int) (to - out->data);
			enlargeStringInfo(out, sizeof(CharResult));
			to = out->data + out->len;
			limit = out->data + out->maxlen;
		}
		memcpy(to, result, sizeof(CharResult));
		to += result->length;
	}
	out->len = (int) (to - out->data);
	*to = '\0';
	return true;
}

Slice
char_map_apply(CharMap *map, Slice input)
{
	StringInfoData out;

	init_buffer(&out, input.length + input.length / 2);
	return append_mapped(&out, map, input) ? slice_of_buffer(&out) : NO_SLICE;
}

int
char_map_length(CharMap *map, Slice character)
{
	const CharResult *result = next_result(map, &character.data);

	return result->status == CHAR_MAPPED ? result->length : -1;
}

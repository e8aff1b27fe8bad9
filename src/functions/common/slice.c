/*-------------------------------------------------------------------------
 * slice.c
 *	  A view of UTF-8 text, and searching, trimming and splitting it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "functions/common/slice.h"

constexpr int MAX_SHOWN_BYTES = 200;

void
append_code_point(StringInfo out, pg_wchar code)
{
	unsigned char bytes[MAX_MULTIBYTE_CHAR_LEN];

	unicode_to_utf8(code, bytes);
	appendBinaryStringInfo(out, (char *) bytes, pg_utf_mblen(bytes));
}

bool
is_text_code_point(pg_wchar code)
{
	return is_valid_unicode_codepoint(code) && !is_utf16_surrogate_first(code) &&
		   !is_utf16_surrogate_second(code);
}

char *
slice_to_cstring(Slice slice)
{
	return pnstrdup(slice.data ? slice.data : "", slice.length);
}

Slice *
slice_box(Slice slice)
{
	Slice *box = palloc_object(Slice);

	*box = slice;
	return box;
}

Datum
slice_result(FunctionCallInfo fcinfo, Slice slice)
{
	if (slice.length == 0)
		PG_RETURN_NULL();

	text *result = palloc((Size) slice.length + VARHDRSZ);

	SET_VARSIZE(result, slice.length + VARHDRSZ);
	memcpy(VARDATA(result), slice.data, slice.length);
	PG_RETURN_TEXT_P(result);
}

char *
slice_abbreviated(Slice slice)
{
	int shown = pg_mbcliplen(slice.data, slice.length, MAX_SHOWN_BYTES);

	return psprintf("%.*s%s", shown, slice.data, shown < slice.length ? "..." : "");
}

int
errmsg_about(const char *label, const char *problem, Slice cell)
{
	if (label && label[0])
		problem = psprintf("%s: %s", label, problem);
	return errmsg("%s: \"%s\"", problem, slice_abbreviated(cell));
}

#define EACH_BYTE(byte) (UINT64CONST(0x0101010101010101) * (byte))

/* Sets the high bit of some byte exactly if one of the eight passes a test. */
typedef uint64 (*ByteTest)(uint64 bytes, uint8 operand);

static pg_attribute_always_inline bool
has_byte_that(Slice slice, ByteTest test, uint8 operand)
{
	uint64 found = 0;
	uint64 bytes;

	if (slice.length < (int) sizeof(bytes))
	{
		for (int i = 0; i < slice.length; i++)
			found |= test(EACH_BYTE((uint8) slice.data[i]), operand);
	}
	else
	{
		/* The last eight bytes may overlap those before them. */
		int last = slice.length - (int) sizeof(bytes);

		for (int i = 0; i < slice.length; i += sizeof(bytes))
		{
			memcpy(&bytes, slice.data + Min(i, last), sizeof(bytes));
			found |= test(bytes, operand);
		}
	}
	return (found & EACH_BYTE(0x80)) != 0;
}

static inline uint64
is_beyond_ascii(uint64 bytes, uint8 unused)
{
	return bytes;
}

static inline uint64
is_up_to(uint64 bytes, uint8 highest)
{
	return (bytes - EACH_BYTE(highest + 1)) & ~bytes;
}

bool
slice_is_ascii(Slice slice)
{
	return !has_byte_that(slice, is_beyond_ascii, 0);
}

bool
slice_has_byte_up_to(Slice slice, char highest)
{
	return has_byte_that(slice, is_up_to, highest);
}

int
slice_char_count(Slice slice)
{
	int count = 0;

	for (int i = 0; i < slice.length; i++)
		count += !U8_IS_TRAIL(slice.data[i]);
	return count;
}

int
slice_compare(Slice a, Slice b)
{
	int order = memcmp(a.data, b.data, Min(a.length, b.length));

	return order != 0 ? order : a.length - b.length;
}

const char *
slice_find(Slice haystack, Slice needle)
{
	const char *end = slice_end(haystack);
	const char *from = haystack.data;

	if (needle.length == 0)
		return from;

	/* memmem() takes linear time, but is slow to start; most searches end sooner. */
	for (int attempt = 0; attempt < 8; attempt++)
	{
		if (end - from < needle.length)
			return nullptr;
		from = memchr(from, needle.data[0], end - from - needle.length + 1);
		if (from == nullptr || needle.length == 1 ||
			memcmp(from, needle.data, needle.length) == 0)
			return from;
		from++;
	}
	return memmem(from, end - from, needle.data, needle.length);
}

Slice
slice_trim(Slice slice)
{
	const char *start = slice.data;
	const char *end = slice_end(slice);

	while (start < end && (unsigned char) start[0] <= ' ')
		start++;
	while (start < end && (unsigned char) end[-1] <= ' ')
		end--;
	return slice_between(start, end);
}

/* Reads one character. */
static bool
next_is_space(const char **position)
{
	pg_wchar code = next_code_point(position);

	return code <= ' ' || (code > 0x7F && u_isUWhiteSpace((UChar32) code));
}

Slice
slice_trim_unicode(Slice slice)
{
	const char *start = slice.data;
	const char *end = slice_end(slice);

	for (const char *next = start; start < end && next_is_space(&next);)
		start = next;
	while (start < end)
	{
		const char *last = end - 1;

		while (U8_IS_TRAIL(*last))
			last--;

		const char *probe = last;

		if (!next_is_space(&probe))
			break;
		end = last;
	}
	return slice_between(start, end);
}

List *
slice_split(Slice slice, Slice separator, bool keep_empty)
{
	Splitter splitter = {slice, separator, keep_empty};
	List *pieces = NIL;
	Slice piece;

	while (splitter_next(&splitter, &piece))
		pieces = lappend(pieces, slice_box(piece));
	return pieces;
}

Slice
slice_join(const List *slices, Slice separator)
{
	StringInfoData out;

	init_buffer(&out, 100);
	foreach_ptr(Slice, piece, slices)
	{
		if (foreach_current_index(piece) > 0)
			append_slice(&out, separator);
		append_slice(&out, *piece);
	}
	return slice_of_buffer(&out);
}

Slice
slice_replace(Slice slice, Slice from, Slice to)
{
	const char *start = slice.data;
	const char *end = slice_end(slice);
	const char *found = from.length > 0 ? slice_find(slice, from) : nullptr;
	StringInfoData out;

	if (found == nullptr)
		return slice;

	init_buffer(&out, slice.length);
	do
	{
		CHECK_FOR_INTERRUPTS();
		append_slice(&out, slice_between(start, found));
		append_slice(&out, to);
		start = found + from.length;
	} while ((found = slice_find(slice_between(start, end), from)));
	append_slice(&out, slice_between(start, end));
	return slice_of_buffer(&out);
}

/*-------------------------------------------------------------------------
 * slice.h
 *	  A view of UTF-8 text, and searching, trimming and splitting it.
 *
 * A slice has no terminator.  A function that returns one may return all or part
 * of its input; anything new is in the current memory context.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SLICE_H
#define PREPARE_SLICE_H

#include <unicode/utf8.h>

#include "fmgr.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "compat.h"

typedef struct Slice
{
	const char *data; /* nullptr where a function has no text to give */
	int length;
} Slice;

#define NO_SLICE ((Slice) {nullptr, 0})
#define PG_GETARG_SLICE(n) slice_of_text(PG_GETARG_TEXT_PP(n))

static inline Slice
slice_of_cstring(const char *string)
{
	return (Slice) {string, (int) strlen(string)};
}

static inline Slice
slice_of_text(const text *detoasted)
{
	return (Slice) {VARDATA_ANY(detoasted), (int) VARSIZE_ANY_EXHDR(detoasted)};
}

static inline Slice
slice_of_buffer(const StringInfoData *buffer)
{
	return (Slice) {buffer->data, buffer->len};
}

static inline Slice
slice_between(const char *start, const char *end)
{
	return (Slice) {start, (int) (end - start)};
}

static inline const char *
slice_end(Slice slice)
{
	return slice.data + slice.length;
}

/* Ignoring the case of ASCII letters */
static inline bool
slice_is_word(Slice slice, const char *word)
{
	return slice.length == (int) strlen(word) &&
		   pg_strncasecmp(slice.data, word, slice.length) == 0;
}

static inline bool
slice_equals(Slice a, Slice b)
{
	return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

/* Most slices are so short that calling the server would cost more than the copy. */
static inline void
append_slice(StringInfo out, Slice slice)
{
	if (slice.length <= 0)
		return;
	if (unlikely(slice.length >= out->maxlen - out->len))
		enlargeStringInfo(out, slice.length);
	memcpy(out->data + out->len, slice.data, slice.length);
	out->len += slice.length;
	out->data[out->len] = '\0';
}

/* Reads one character and steps past it. */
static inline pg_wchar
next_code_point(const char **position)
{
	int length = 0;
	UChar32 code;

	U8_NEXT_UNSAFE(*position, length, code);
	*position += length;
	return (pg_wchar) code;
}

/* The code point must be one that text can hold. */
extern void append_code_point(StringInfo out, pg_wchar code);
extern bool is_text_code_point(pg_wchar code);

/* initStringInfo() without its kilobyte, for a buffer that is made once per cell. */
static inline void
init_buffer(StringInfo buffer, int expected_length)
{
	int size = (int) Min((Size) expected_length + 16, MaxAllocSize);

	*buffer = (StringInfoData) {.data = palloc(size), .maxlen = size};
	buffer->data[0] = '\0';
}

extern char *slice_to_cstring(Slice slice);
extern Slice *slice_box(Slice slice); /* for a List */

/* What an SQL function returns for the slice: NULL if it is empty. */
extern Datum slice_result(FunctionCallInfo fcinfo, Slice slice);

/* The start of a long text, to show in a message. */
extern char *slice_abbreviated(Slice slice);

/* For use inside ereport(): 'label: problem: "cell"'.  The label may be nullptr or "". */
extern int errmsg_about(const char *label, const char *problem, Slice cell);

extern bool slice_is_ascii(Slice slice);
extern bool slice_has_byte_up_to(Slice slice, char highest); /* which is ASCII */
extern int slice_char_count(Slice slice);
extern int slice_compare(Slice a, Slice b); /* by code point */

/* The first occurrence, or nullptr. */
extern const char *slice_find(Slice haystack, Slice needle);

/* Removes the characters up to U+0020 from both ends. */
extern Slice slice_trim(Slice slice);

/* Also removes Unicode's other spaces, such as U+00A0. */
extern Slice slice_trim_unicode(Slice slice);

/* Reads the pieces between separators one by one.  An empty separator does not cut. */
typedef struct Splitter
{
	Slice rest; /* NO_SLICE after the last piece */
	Slice separator;
	bool keep_empty;
} Splitter;

static inline bool
splitter_next(Splitter *splitter, Slice *piece)
{
	while (splitter->rest.data)
	{
		Slice rest = splitter->rest;
		int gap = splitter->separator.length;
		const char *cut = nullptr;

		if (gap == 1)
			cut = memchr(rest.data, splitter->separator.data[0], rest.length);
		else if (gap > 1)
			cut = slice_find(rest, splitter->separator);

		CHECK_FOR_INTERRUPTS();
		*piece = cut ? slice_between(rest.data, cut) : rest;
		splitter->rest = cut ? slice_between(cut + gap, slice_end(rest)) : NO_SLICE;
		if (splitter->keep_empty || piece->length > 0)
			return true;
	}
	return false;
}

/* All of them, as a List of Slice. */
extern List *slice_split(Slice slice, Slice separator, bool keep_empty);
extern Slice slice_join(const List *slices, Slice separator);

/* Replaces every occurrence, from the left.  An empty "from" has none. */
extern Slice slice_replace(Slice slice, Slice from, Slice to);

/* A text result is built behind room for its header. */
static inline void
start_text(StringInfo out)
{
	init_buffer(out, 60);
	out->len = VARHDRSZ;
}

static inline Datum
finish_text(StringInfo out)
{
	SET_VARSIZE(out->data, out->len);
	return PointerGetDatum(out->data);
}

#endif

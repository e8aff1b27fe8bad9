/*-------------------------------------------------------------------------
 * chunks.c
 *	  Cutting long text into chunks of a limited size, at the best separators.
 *
 * The text is cut at the first separator that occurs in it, and the pieces are packed
 * into chunks.  A piece too large for one is cut again, at the later separators.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/text/regex.h"

constexpr int FIRST_CAPACITY = 16;

typedef struct Separator
{
	Slice text;	  /* an empty one cuts anywhere */
	Regex *regex; /* nullptr if the text is literal */
} Separator;

typedef struct Chunker
{
	List *separators;
	int size;
	int overlap;
	bool keeps_separator;
	bool strips;
} Chunker;

typedef struct Piece
{
	Slice joint; /* the separator before it, if that was removed */
	Slice body;
	int joint_chars;
	int body_chars;
} Piece;

/* The chunks of one cell, and the pieces of the one that is being filled */
typedef struct Window
{
	const Chunker *chunker;
	bool is_ascii;
	List *chunks;
	Piece *pieces;
	int count;
	int capacity;
	int64 chars; /* without the first piece's joint */
} Window;

static void cut(Window *window, Slice input, int first_separator);

static void
emit(Window *window, Slice chunk)
{
	if (window->chunker->strips)
		chunk = slice_trim_unicode(chunk);
	if (chunk.length > 0)
		window->chunks = lappend(window->chunks, slice_box(chunk));
}

static void
emit_pieces(Window *window)
{
	const Piece *pieces = window->pieces;
	StringInfoData chunk;

	/* Then nothing was removed from between them. */
	if (window->chunker->keeps_separator)
	{
		emit(window,
			 slice_between(pieces[0].body.data, slice_end(pieces[window->count - 1].body)));
		return;
	}

	init_buffer(&chunk, (int) window->chars);
	for (int i = 0; i < window->count; i++)
	{
		if (i > 0)
			append_slice(&chunk, pieces[i].joint);
		append_slice(&chunk, pieces[i].body);
	}
	emit(window, slice_of_buffer(&chunk));
}

/* Drops leading pieces until the rest has at most that many characters. */
static void
shrink(Window *window, int64 most)
{
	int dropped = 0;

	while (dropped < window->count && window->chars > most)
	{
		window->chars -= window->pieces[dropped++].body_chars;
		if (dropped < window->count)
			window->chars -= window->pieces[dropped].joint_chars;
	}
	window->count -= dropped;
	memmove(window->pieces, window->pieces + dropped, sizeof(Piece) * window->count);
}

static void
flush(Window *window)
{
	if (window->count > 0)
		emit_pieces(window);
	window->count = 0;
	window->chars = 0;
}

static int
char_count(const Window *window, Slice part)
{
	return window->is_ascii ? part.length : slice_char_count(part);
}

static void
add_piece(Window *window, Slice joint, Slice body, int next_separator)
{
	const Chunker *chunker = window->chunker;
	Piece piece = {joint, body, char_count(window, joint), char_count(window, body)};
	int64 room = (int64) chunker->size - piece.joint_chars - piece.body_chars;

	if (body.length == 0)
		return;
	if (piece.body_chars >= chunker->size)
	{
		flush(window);
		cut(window, body, next_separator);
		return;
	}

	if (window->count > 0 && window->chars > room)
	{
		emit_pieces(window);
		shrink(window, Min(chunker->overlap, room));
	}
	if (window->count == window->capacity)
	{
		window->capacity *= 2;
		window->pieces = repalloc_huge(window->pieces, sizeof(Piece) * window->capacity);
	}
	window->chars += piece.body_chars + (window->count > 0 ? piece.joint_chars : 0);
	window->pieces[window->count++] = piece;
}

/* The match after "previous", or the first if that is NO_SLICE.  NO_SLICE for none. */
static inline Slice
next_match(const Separator *separator, Slice input, Slice previous)
{
	Regex *regex = separator->regex;

	if (regex)
	{
		bool found = previous.data ? regex_find_next(regex)
								   : regex_find(regex, input.data, input.length, 0);

		return found ? regex_group(regex, 0) : NO_SLICE;
	}
	if (previous.data)
		input = slice_between(slice_end(previous), slice_end(input));
	return (Slice){slice_find(input, separator->text), separator->text.length};
}

/* False if the separator does not occur. */
static bool
cut_at_matches(Window *window, Slice input, const Separator *separator, int next_separator)
{
	Slice match = next_match(separator, input, NO_SLICE);
	const char *start = input.data;
	Slice joint = NO_SLICE;

	if (match.data == nullptr)
		return false;
	for (; match.data; match = next_match(separator, input, match))
	{
		CHECK_FOR_INTERRUPTS();
		add_piece(window, joint, slice_between(start, match.data), next_separator);
		joint = window->chunker->keeps_separator ? NO_SLICE : match;
		start = match.data + joint.length;
	}
	add_piece(window, joint, slice_between(start, slice_end(input)), next_separator);
	flush(window);
	return true;
}

static const char *
after_characters(const char *position, const char *end, int count)
{
	for (; count > 0 && position < end; count--)
		next_code_point(&position);
	return position;
}

/* What packing pieces of one character each comes to. */
static void
cut_anywhere(Window *window, Slice input)
{
	const Chunker *chunker = window->chunker;
	const char *end = slice_end(input);

	for (const char *start = input.data, *stop = start; stop < end;)
	{
		const char *next = after_characters(start, end, chunker->size - chunker->overlap);

		CHECK_FOR_INTERRUPTS();
		stop = after_characters(next, end, chunker->overlap);
		emit(window, slice_between(start, stop));
		start = next;
	}
}

static void
cut(Window *window, Slice input, int first_separator)
{
	const List *separators = window->chunker->separators;

	check_stack_depth();
	for (int i = first_separator; i < list_length(separators); i++)
	{
		const Separator *separator = list_nth(separators, i);

		if (separator->text.length == 0)
		{
			cut_anywhere(window, input);
			return;
		}
		if (cut_at_matches(window, input, separator, i + 1))
			return;
	}
	emit(window, input);
}

static void *
set_up_chunker(const Datum *args)
{
	Chunker *chunker = palloc_object(Chunker);

	*chunker = (Chunker){.size = DatumGetInt32(args[1]),
						 .overlap = DatumGetInt32(args[2]),
						 .keeps_separator = DatumGetBool(args[5]),
						 .strips = DatumGetBool(args[6])};
	if (chunker->overlap < 0 || chunker->overlap >= chunker->size)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("chunk overlap %d is out of range for size %d", chunker->overlap,
						chunker->size),
				 errhint("The overlap must be at least 0, and less than the size.")));

	foreach_ptr(Slice, written, slices_of_array(args[3]))
	{
		Separator *separator = palloc_object(Separator);

		*separator = (Separator){*written};
		if (DatumGetBool(args[4]) && written->length > 0)
		{
			separator->regex = regex_compile(slice_to_cstring(*written), 0);
			regex_set_label(separator->regex, TextDatumGetCString(args[7]));
		}
		chunker->separators = lappend(chunker->separators, separator);
	}
	return chunker;
}

PG_FUNCTION_INFO_V1(prepare_chunks);

Datum
prepare_chunks(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);
	Window window = {.chunker = call_state(fcinfo, 1, set_up_chunker),
					 .is_ascii = slice_is_ascii(cell),
					 .pieces = palloc_array(Piece, FIRST_CAPACITY),
					 .capacity = FIRST_CAPACITY};

	if (slice_trim_unicode(cell).length > 0)
		cut(&window, cell, 0);
	return slices_to_array(window.chunks);
}

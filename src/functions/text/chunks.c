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

typedef struct Chunker
{
	List *separators; /* of Regex; NULL cuts anywhere */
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

/* The pieces of the chunk that is being filled */
typedef struct Window
{
	const Chunker *chunker;
	List *pieces;
	int64 chars; /* without the first piece's joint */
	List *chunks;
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
	StringInfoData chunk;

	init_buffer(&chunk, (int) window->chars);
	foreach_ptr(Piece, piece, window->pieces)
	{
		if (foreach_current_index(piece) > 0)
			append_slice(&chunk, piece->joint);
		append_slice(&chunk, piece->body);
	}
	emit(window, slice_of_buffer(&chunk));
}

/* Drops leading pieces until the rest has at most that many characters. */
static void
shrink(Window *window, int64 most)
{
	int count = list_length(window->pieces);
	int dropped = 0;

	while (dropped < count && window->chars > most)
	{
		Piece *piece = list_nth(window->pieces, dropped++);

		window->chars -= piece->body_chars;
		if (dropped < count)
			window->chars -= ((Piece *) list_nth(window->pieces, dropped))->joint_chars;
		pfree(piece);
	}
	window->pieces = list_delete_first_n(window->pieces, dropped);
}

static void
flush(Window *window)
{
	if (window->pieces != NIL)
		emit_pieces(window);
	shrink(window, 0);
}

static void
add_piece(Window *window, Slice joint, Slice body, int next_separator)
{
	const Chunker *chunker = window->chunker;
	Piece piece = {joint, body, slice_char_count(joint), slice_char_count(body)};
	int64 room = (int64) chunker->size - piece.joint_chars - piece.body_chars;

	if (body.length == 0)
		return;
	if (piece.body_chars >= chunker->size)
	{
		flush(window);
		cut(window, body, next_separator);
		return;
	}

	if (window->pieces != NIL && window->chars > room)
	{
		emit_pieces(window);
		shrink(window, Min(chunker->overlap, room));
	}
	window->chars += piece.body_chars + (window->pieces != NIL ? piece.joint_chars : 0);
	window->pieces =
		lappend(window->pieces, memcpy(palloc_object(Piece), &piece, sizeof(piece)));
}

/* The separator has just matched for the first time. */
static void
cut_at_matches(Window *window, Slice input, Regex *separator, int next_separator)
{
	const char *start = input.data;
	Slice joint = NO_SLICE;

	do
	{
		Slice match = regex_group(separator, 0);

		add_piece(window, joint, slice_between(start, match.data), next_separator);
		joint = window->chunker->keeps_separator ? NO_SLICE : match;
		start = match.data + joint.length;
	} while (regex_find_next(separator));
	add_piece(window, joint, slice_between(start, slice_end(input)), next_separator);
	flush(window);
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
		Regex *separator = list_nth(separators, i);

		if (separator == NULL)
			cut_anywhere(window, input);
		else if (regex_find(separator, input.data, input.length, 0))
			cut_at_matches(window, input, separator, i + 1);
		else
			continue;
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
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the overlap must be at least 0, and less than the size")));

	foreach_ptr(Slice, separator, slices_of_array(args[3]))
	{
		char *written = slice_to_cstring(*separator);
		Regex *regex = NULL;

		if (written[0])
		{
			regex =
				regex_compile(DatumGetBool(args[4]) ? written : regex_quote(written), 0);
			regex_set_label(regex, TextDatumGetCString(args[7]));
		}
		chunker->separators = lappend(chunker->separators, regex);
	}
	return chunker;
}

PG_FUNCTION_INFO_V1(prepare_chunks);

Datum
prepare_chunks(PG_FUNCTION_ARGS)
{
	Window window = {.chunker = call_state(fcinfo, 1, set_up_chunker)};
	Slice cell = PG_GETARG_SLICE(0);

	if (slice_trim_unicode(cell).length > 0)
		cut(&window, cell, 0);
	return slices_to_array(window.chunks);
}

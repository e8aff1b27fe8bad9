/*-------------------------------------------------------------------------
 * wire.h
 *	  The messages between the server and python/prepare_runtime.
 *
 * A message is a header, JSON of the size given there, then columns to its end:
 *
 *   header  kind (1 byte), execution (8), rows (4), size of the JSON (4)
 *   column  encoding (1), has a mask (1), size of the data (4), mask, data
 *
 * A mask has a byte per row.  Numbers take 8 bytes each in the machine's order.
 * Texts are UTF-8 joined by NUL, and an empty one is NULL with or without a mask.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_WIRE_H
#define PREPARE_WIRE_H

#include "lib/stringinfo.h"

#include "script/value.h"

typedef enum MessageKind
{
	MESSAGE_DESCRIBE = 'D', /* analyze the code; also the reply */
	MESSAGE_OPEN = 'O',
	MESSAGE_TABLE = 'T', /* one of a script's other inputs */
	MESSAGE_ROWS = 'R',	 /* a batch; also the replies */
	MESSAGE_FINISH = 'F',
	MESSAGE_CLOSE = 'C',
	MESSAGE_FAILURE = 'E',
} MessageKind;

typedef enum WireEncoding
{
	WIRE_TEXT = 't',
	WIRE_INTEGERS = 'q', /* also booleans, dates and timestamps, as in a Datum */
	WIRE_DOUBLES = 'd',
	WIRE_UNCHANGED = '=', /* every cell is that of the input of the same name */
} WireEncoding;

constexpr int MAX_BATCH_ROWS = 10'000'000;

constexpr int MASK_NULL = 1;
constexpr int MASK_UNCHANGED = 2;

typedef struct WireColumn
{
	WireEncoding encoding;
	const char *mask; /* nullptr if it would be all zeros */
	const char *data;
	int size;
} WireColumn;

typedef struct Reply
{
	MessageKind kind;
	int rows;
	int size;
	ScriptValue *meta;
	List *columns;
} Reply;

/* A request is built as a bytea, which wire_finish() completes. */
extern void wire_start(StringInfo message, MessageKind kind, uint64 execution, int rows,
					   const char *json);
extern void wire_append_column(StringInfo message, const WireColumn *column, int rows);
extern bytea *wire_finish(StringInfo message);

/* Checks every size, as the function that replied could be anyone's. */
extern Reply *wire_parse(bytea *message);

[[noreturn]] extern void malformed_reply(void);

/* Steps through the cells of a text column, which must have as many as are asked for. */
static inline const char *
wire_next_text(const WireColumn *column, int *offset, int *length)
{
	if (*offset > column->size)
		malformed_reply();

	const char *cell = column->data + *offset;
	int room = column->size - *offset;

	*length = room > 0 && *cell ? strnlen(cell, room) : 0;
	*offset += *length + 1;
	return cell;
}

#endif

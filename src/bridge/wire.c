/*-------------------------------------------------------------------------
 * wire.c
 *	  Building requests and checking replies.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "bridge/wire.h"

#define APPEND_FIELD(message, value)                                                       \
	appendBinaryStringInfo(message, (const char *) &(value), sizeof(value))

typedef struct Reader
{
	const char *next;
	const char *end;
} Reader;

void
wire_start(StringInfo message, MessageKind kind, uint64 execution, int rows,
		   const char *json)
{
	int32 size = strlen(json);

	resetStringInfo(message);
	appendStringInfoSpaces(message, VARHDRSZ);
	appendStringInfoChar(message, kind);
	APPEND_FIELD(message, execution);
	APPEND_FIELD(message, rows);
	APPEND_FIELD(message, size);
	appendBinaryStringInfo(message, json, size);
}

void
wire_append_column(StringInfo message, const WireColumn *column, int rows)
{
	appendStringInfoChar(message, column->encoding);
	appendStringInfoChar(message, column->mask != nullptr);
	APPEND_FIELD(message, column->size);
	if (column->mask)
		appendBinaryStringInfo(message, column->mask, rows);
	appendBinaryStringInfo(message, column->data, column->size);
}

bytea *
wire_finish(StringInfo message)
{
	SET_VARSIZE(message->data, message->len);
	return (bytea *) message->data;
}

void
malformed_reply(void)
{
	ereport(ERROR, (errcode(ERRCODE_PROTOCOL_VIOLATION),
					errmsg("malformed reply from the function of a Python step")));
}

static const char *
take(Reader *reader, int size)
{
	const char *start = reader->next;

	if (size < 0 || size > reader->end - start)
		malformed_reply();
	reader->next += size;
	return start;
}

static int
take_count(Reader *reader)
{
	int32 count;

	memcpy(&count, take(reader, sizeof(count)), sizeof(count));
	if (count < 0)
		malformed_reply();
	return count;
}

static WireColumn *
take_column(Reader *reader, int rows)
{
	WireColumn *column = palloc_object(WireColumn);

	column->encoding = (unsigned char) *take(reader, 1);

	bool has_mask = *take(reader, 1) != 0;
	bool is_numbers = column->encoding == WIRE_INTEGERS || column->encoding == WIRE_DOUBLES;

	column->size = take_count(reader);
	column->mask = has_mask ? take(reader, rows) : nullptr;
	column->data = take(reader, column->size);

	if (is_numbers ? column->size != (int64) rows * sizeof(int64)
				   : column->encoding != WIRE_TEXT && column->encoding != WIRE_UNCHANGED)
		malformed_reply();

	/* Memory is set aside by the number of rows. */
	if (column->encoding == WIRE_TEXT
			? column->size < rows - 1
			: column->encoding == WIRE_UNCHANGED && rows > MAX_BATCH_ROWS)
		malformed_reply();
	return column;
}

Reply *
wire_parse(bytea *message)
{
	Reply *reply = palloc0_object(Reply);
	Reader reader = {VARDATA_ANY(message),
					 VARDATA_ANY(message) + VARSIZE_ANY_EXHDR(message)};

	reply->size = VARSIZE_ANY_EXHDR(message);
	reply->kind = (unsigned char) *take(&reader, 1);
	take(&reader, sizeof(uint64));
	reply->rows = take_count(&reader);

	int size = take_count(&reader);

	if (size > 0)
		reply->meta = script_parse_json(pnstrdup(take(&reader, size), size), "reply");
	while (reader.next < reader.end)
		reply->columns = lappend(reply->columns, take_column(&reader, reply->rows));
	return reply;
}

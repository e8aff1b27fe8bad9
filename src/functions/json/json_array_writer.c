/*-------------------------------------------------------------------------
 * json_array_writer.c
 *	  Writes an array of JSON values, in the form that they were read from.
 *
 * An element of jsonb is copied as it is stored, where pushJsonbValue() would take a
 * container apart.  utils/jsonb.h describes the layout.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"

#include "functions/json/json_value.h"

void
json_array_start(JsonArrayWriter *writer, Oid typid)
{
	writer->is_jsonb = typid == JSONBOID;
	writer->count = 0;
	start_text(&writer->out);
	if (writer->is_jsonb)
	{
		writer->out.len += offsetof(JsonbContainer, children);
		init_buffer(&writer->data, 100);
	}
	else
		appendStringInfoCharMacro(&writer->out, '[');
}

static JEntry
entry_type(const JsonValue *value)
{
	switch (value->kind)
	{
		case JSON_KIND_NULL:
			return JENTRY_ISNULL;
		case JSON_KIND_BOOLEAN:
			return value->stored[0] == 't' ? JENTRY_ISBOOL_TRUE : JENTRY_ISBOOL_FALSE;
		case JSON_KIND_NUMBER:
			return JENTRY_ISNUMERIC;
		case JSON_KIND_STRING:
			return JENTRY_ISSTRING;
		default:
			return JENTRY_ISCONTAINER;
	}
}

static void
add_stored(JsonArrayWriter *writer, const JsonValue *element)
{
	StringInfo data = &writer->data;
	int start = data->len;
	JEntry entry = entry_type(element);

	if (entry == JENTRY_ISNUMERIC || entry == JENTRY_ISCONTAINER)
		append_slice(data, (Slice){"\0\0\0", INTALIGN(start) - start});
	if (element->kind >= JSON_KIND_NUMBER)
		append_slice(data, (Slice){element->stored, element->length});
	if (data->len + writer->out.len > JENTRY_OFFLENMASK)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("jsonb array exceeds the maximum of %d bytes", JENTRY_OFFLENMASK)));

	entry |= writer->count % JB_OFFSET_STRIDE == 0 ? JENTRY_HAS_OFF | data->len
												   : data->len - start;
	append_slice(&writer->out, (Slice){(const char *) &entry, sizeof(entry)});
}

void
json_array_add(JsonArrayWriter *writer, const JsonValue *element)
{
	CHECK_FOR_INTERRUPTS();
	if (writer->is_jsonb)
		add_stored(writer, element);
	else
	{
		if (writer->count > 0)
			appendStringInfoCharMacro(&writer->out, ',');
		json_tree_append(&writer->out, element->node);
	}
	writer->count++;
}

Datum
json_array_finish(JsonArrayWriter *writer)
{
	if (writer->is_jsonb)
	{
		((Jsonb *) writer->out.data)->root.header = JB_FARRAY | writer->count;
		append_slice(&writer->out, slice_of_buffer(&writer->data));
	}
	else
		appendStringInfoCharMacro(&writer->out, ']');
	return finish_text(&writer->out);
}

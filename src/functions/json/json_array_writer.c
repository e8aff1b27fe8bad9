/*-------------------------------------------------------------------------
 * json_array_writer.c
 *	  Writes an array of JSON values, in the form that they were read from.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"

#include "functions/json/json_value.h"

void
json_array_start(JsonArrayWriter *writer, Oid typid)
{
	writer->binary = NULL;
	if (typid == JSONBOID)
		pushJsonbValue(&writer->binary, WJB_BEGIN_ARRAY, NULL);
	else
		start_text(&writer->text);
}

static JsonbValue
server_value(const JsonValue *value)
{
	char *data = (char *) value->stored;

	switch (value->kind)
	{
		case JSON_KIND_NULL:
			return (JsonbValue){jbvNull};
		case JSON_KIND_BOOLEAN:
			return (JsonbValue){jbvBool, {.boolean = data[0] == 't'}};
		case JSON_KIND_NUMBER:
			return (JsonbValue){jbvNumeric, {.numeric = (Numeric) data}};
		case JSON_KIND_STRING:
			return (JsonbValue){jbvString, {.string = {value->length, data}}};
		default:
			return (JsonbValue){jbvBinary, {.binary.data = (JsonbContainer *) data}};
	}
}

void
json_array_add(JsonArrayWriter *writer, const JsonValue *element)
{
	CHECK_FOR_INTERRUPTS();
	if (writer->binary)
	{
		JsonbValue value = server_value(element);

		pushJsonbValue(&writer->binary, WJB_ELEM, &value);
		return;
	}
	appendStringInfoCharMacro(&writer->text, writer->text.len > VARHDRSZ ? ',' : '[');
	json_tree_append(&writer->text, element->node);
}

Datum
json_array_finish(JsonArrayWriter *writer)
{
	if (writer->binary)
		return JsonbPGetDatum(
			JsonbValueToJsonb(pushJsonbValue(&writer->binary, WJB_END_ARRAY, NULL)));
	appendStringInfoString(&writer->text, writer->text.len > VARHDRSZ ? "]" : "[]");
	return finish_text(&writer->text);
}

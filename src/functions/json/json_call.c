/*-------------------------------------------------------------------------
 * json_call.c
 *	  Trees as the arguments and results of SQL functions.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "functions/json/json_call.h"

static JsonNode *from_container(JsonbContainer *container, int depth);

static JsonNode *
from_value(const JsonbValue *value, int depth)
{
	switch (value->type)
	{
		case jbvBinary:
			return from_container(value->val.binary.data, depth + 1);
		case jbvString:
			return json_tree_make(JSON_KIND_STRING,
								  pnstrdup(value->val.string.val, value->val.string.len));
		case jbvNumeric:
			return json_tree_make(JSON_KIND_NUMBER,
								  DatumGetCString(DirectFunctionCall1(
									  numeric_out, NumericGetDatum(value->val.numeric))));
		case jbvBool:
			return json_tree_make(JSON_KIND_BOOLEAN, value->val.boolean ? "true" : "false");
		default:
			return json_tree_make(JSON_KIND_NULL, "null");
	}
}

/* The tree that its text would give, without writing and reading that text. */
static JsonNode *
from_container(JsonbContainer *container, int depth)
{
	if (depth >= JSON_MAX_DEPTH || JsonContainerIsScalar(container))
		return NULL;

	JsonNode *node = json_tree_make(
		JsonContainerIsObject(container) ? JSON_KIND_OBJECT : JSON_KIND_ARRAY, NULL);
	JsonbIterator *iterator = JsonbIteratorInit(container);
	JsonbIteratorToken token;
	JsonbValue value;
	const char *key = NULL;

	check_stack_depth();
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
			key = pnstrdup(value.val.string.val, value.val.string.len);
		else if (token == WJB_VALUE || token == WJB_ELEM)
		{
			JsonNode *item = from_value(&value, depth);

			if (item == NULL)
				return NULL;
			item->key = key;
			node->items = lappend(node->items, item);
		}
	}
	return node;
}

JsonNode *
json_of_jsonb(const JsonbValue *value)
{
	return from_value(value, -1);
}

JsonNode *
json_argument(FunctionCallInfo fcinfo)
{
	if (json_argument_is_jsonb(fcinfo))
		return from_container(&PG_GETARG_JSONB_P(0)->root, 0);

	Slice cell = PG_GETARG_SLICE(0);

	return json_tree_parse_container(cell.data, cell.length);
}

Slice
json_cell(const JsonNode *node)
{
	StringInfoData json;

	if (node == NULL || node->kind == JSON_KIND_NULL)
		return NO_SLICE;
	if (node->text)
		return (Slice){node->text, node->length};

	init_buffer(&json, 16 * list_length(node->items));
	json_tree_append(&json, node);
	return slice_of_buffer(&json);
}

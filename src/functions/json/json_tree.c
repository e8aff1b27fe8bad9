/*-------------------------------------------------------------------------
 * json_tree.c
 *	  Making, searching and writing trees of JSON.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "functions/json/json_tree.h"
#include "functions/numbers/number.h"
#include "util/json_text.h"

JsonNode *
json_tree_make(JsonKind kind, const char *text)
{
	JsonNode *node = palloc_object(JsonNode);

	*node = (JsonNode){.kind = kind, .text = text, .length = text ? strlen(text) : 0};
	return node;
}

JsonNode *
json_tree_make_array(List *elements)
{
	JsonNode *array = json_tree_make(JSON_KIND_ARRAY, nullptr);

	array->items = elements;
	return array;
}

JsonNode *
json_tree_member(const JsonNode *object, const char *key)
{
	if (!json_tree_is(object, JSON_KIND_OBJECT))
		return nullptr;

	for (int i = list_length(object->items) - 1; i >= 0; i--)
	{
		JsonNode *member = list_nth(object->items, i);

		if (strcmp(member->key, key) == 0)
			return member;
	}
	return nullptr;
}

JsonNode *
json_tree_element(const JsonNode *array, int64 index)
{
	int count = list_length(json_tree_elements(array));

	if (index < -count || index >= count)
		return nullptr;
	return list_nth(array->items, index < 0 ? index + count : index);
}

int
json_compare_digits(Slice a, Slice b)
{
	if (slice_equals(a, b))
		return 0;

	Numeric left = parse_numeric(a.data, a.length);
	Numeric right = parse_numeric(b.data, b.length);

	if (left == nullptr || right == nullptr)
		return 0;
	return DatumGetInt32(
		DirectFunctionCall2(numeric_cmp, NumericGetDatum(left), NumericGetDatum(right)));
}

static void
append_items(StringInfo out, const JsonNode *node)
{
	bool is_object = node->kind == JSON_KIND_OBJECT;

	check_stack_depth();
	appendStringInfoCharMacro(out, is_object ? '{' : '[');
	foreach_ptr(JsonNode, item, node->items)
	{
		CHECK_FOR_INTERRUPTS();
		if (foreach_current_index(item) > 0)
			appendStringInfoCharMacro(out, ',');
		if (is_object)
		{
			append_json_string(out, item->key, strlen(item->key));
			appendStringInfoCharMacro(out, ':');
		}
		json_tree_append(out, item);
	}
	appendStringInfoCharMacro(out, is_object ? '}' : ']');
}

void
json_tree_append(StringInfo out, const JsonNode *node)
{
	if (node->kind == JSON_KIND_ARRAY || node->kind == JSON_KIND_OBJECT)
		append_items(out, node);
	else if (node->kind == JSON_KIND_STRING)
		append_json_string(out, node->text, node->length);
	else
		append_slice(out, json_tree_text(node));
}

text *
json_tree_to_text(const JsonNode *node)
{
	StringInfoData out;

	initStringInfo(&out);
	json_tree_append(&out, node);

	/* A cell may give many of these, each much smaller than the buffer. */
	text *result = cstring_to_text_with_len(out.data, out.len);

	pfree(out.data);
	return result;
}

/*-------------------------------------------------------------------------
 * objects.c
 *	  Functions on objects and JSON.  Members stay in the order they were added.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "formula/function.h"
#include "functions/json/json_path.h"

static Value
call_parse_json(const Call *call)
{
	Value text = call->args[0];

	if (text.kind & KINDS_JSON & ~KIND_STRING)
		return text;
	text = value_text(text);

	JsonNode *json = json_tree_parse(text.text, text.length);

	if (json == nullptr)
		json = json_tree_parse_container(text.text, text.length);
	return json ? value_from_json(json) : error_value("parseJson: not valid JSON");
}

static Value
call_jsonize(const Call *call)
{
	StringInfoData json;

	init_buffer(&json, EXPECTED_TEXT_LENGTH);
	append_value_json(&json, call->args[0]);
	return buffer_value(&json);
}

static void *
compile_path(const Call *call, const char *text)
{
	const char *problem;

	return json_path_compile(text, &problem);
}

static Value
call_get_path(const Call *call)
{
	JsonTreePath *path = call_cached(call, 1, compile_path);
	Value text = value_text(call->args[0]);
	JsonNode *root = json_tree_parse_container(text.text, text.length);

	if (path == nullptr)
		return error_value("getPath: not a valid path");
	if (root == nullptr)
		return error_value("getPath: expected an object or an array");

	JsonNode *found = json_path_lookup(path, root);

	return found ? value_from_json(found) : NULL_VALUE;
}

static Value
call_has_field(const Call *call)
{
	Value object = convert_argument(call->args[0], 'o');

	return boolean_value(object.kind == KIND_OBJECT && object_find(object, call->args[1]));
}

/* Every second item, which gives the keys or the values. */
static Value
object_column(Value object, int first)
{
	Value items = array_value(nullptr, 0);

	for (int i = first; i < object.length; i += 2)
		add_item(&items, object.items[i]);
	return items;
}

static Value
call_object_keys(const Call *call)
{
	return object_column(call->args[0], 0);
}

static Value
call_object_values(const Call *call)
{
	return object_column(call->args[0], 1);
}

static Value
call_object_new(const Call *call)
{
	if (call->count % 2 != 0)
		return error_value("objectNew: the last key has no value");
	for (int i = 0; i < call->count; i += 2)
	{
		call->args[i] = convert_argument(call->args[i], 's');
		if (is_failure(call->args[i]))
			return error_value("objectNew: a key is not a string");
	}
	return object_value(copy_items(call->args, call->count));
}

static Value
call_object_put(const Call *call)
{
	Value pairs = copy_items(call->args[0].items, call->args[0].length);

	add_item(&pairs, call->args[1]);
	add_item(&pairs, call->args[2]);
	return object_value(pairs);
}

static Value
call_object_del(const Call *call)
{
	Value object = call->args[0];
	Value kept = array_value(nullptr, 0);

	for (int i = 0; i < object.length; i += 2)
	{
		bool is_deleted = false;

		for (int key = 1; key < call->count; key++)
			is_deleted |= value_equal(object.items[i], call->args[key]);
		if (is_deleted)
			continue;
		add_item(&kept, object.items[i]);
		add_item(&kept, object.items[i + 1]);
	}
	return object_value(kept);
}

static Value
call_type(const Call *call)
{
	Kinds kind = call->args[0].kind;

	return cstring_value(kind & KINDS_NOTHING ? "undefined" : kind_name(kind));
}

/* clang-format off */
const Function object_functions[] = {
	{"getPath", "xs", KINDS_JSON | KIND_ERROR, call_get_path, .elements = KINDS_JSON,
	 DOC("getPath(object, path)", "The value at a JSONPath, or null.", "getPath('{\"box\": {\"sides\": [4, 6]}}', \"box.sides[1]\")")},
	{"hasField", "?s", KIND_BOOLEAN, call_has_field,
	 DOC("hasField(object, key)", "Whether the object has that key.", "hasField('{\"a\": null}', \"a\")")},
	{"jsonize", "?", KIND_STRING, call_jsonize,
	 DOC("jsonize(x)", "The value as JSON; a string gains quotes.", "jsonize(\"5 cm\")")},
	{"objectDel", "os*", KIND_OBJECT, call_object_del,
	 DOC("objectDel(object, key, ...)", "The object without those keys.", "objectDel('{\"a\": 1, \"b\": 2}', \"a\")")},
	{"objectKeys", "o", KIND_ARRAY, call_object_keys, .elements = KIND_STRING,
	 DOC("objectKeys(object)", "The keys, in order.", "objectKeys('{\"z\": 1, \"a\": 2}')")},
	{"objectNew", "|?*", KIND_OBJECT | KIND_ERROR, call_object_new,
	 DOC("objectNew(key, value, ...)", "An object with these members.", "objectNew(\"x\", 1, \"y\", [2])")},
	{"objectPut", "os?", KIND_OBJECT, call_object_put,
	 DOC("objectPut(object, key, value)", "The object with a member added or replaced.", "objectPut('{\"a\": 1}', \"b\", true)")},
	{"objectValues", "o", KIND_ARRAY, call_object_values, .elements = KINDS_ANY,
	 DOC("objectValues(object)", "The values, in order.", "objectValues('{\"z\": 1, \"a\": 2}')")},
	{"parseJson", "x", KINDS_JSON | KIND_ERROR, call_parse_json, .elements = KINDS_ANY,
	 DOC("parseJson(s)", "The value that a JSON text stands for.", "parseJson('{\"n\": [3, 4]}').n[0]")},
	{"type", "?", KIND_STRING, call_type,
	 DOC("type(x)", "`string`, `number`, `boolean`, `date`, `array` or `object`; `undefined` for null.", "type(2.5)")},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * json_value.c
 *	  A JSON value, whether it is in a tree or in jsonb.
 *
 * utils/jsonb.h describes the layout that is read here.  JsonbIterator reads it too,
 * but costs as much for each item as the server's operators do for a whole lookup.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "functions/json/json_value.h"

#define JSON_NULL ((JsonValue){JSON_KIND_NULL})

static inline JsonValue
stored_value(JsonKind kind, Slice stored)
{
	return (JsonValue){kind, true, stored.length, .stored = stored.data};
}

static inline Slice
stored_text(JsonValue value)
{
	return (Slice){value.stored, value.length};
}

static inline JsonValue
container_value(Slice stored)
{
	const JsonbContainer *container = (const JsonbContainer *) stored.data;

	return stored_value(
		JsonContainerIsObject(container) ? JSON_KIND_OBJECT : JSON_KIND_ARRAY, stored);
}

static inline const JsonbContainer *
container_of(const JsonValue *value)
{
	return (const JsonbContainer *) value->stored;
}

JsonValue
json_value_read(Datum cell, Oid typid)
{
	if (typid == JSONBOID)
	{
		Jsonb *document = DatumGetJsonbP(cell);

		return JB_ROOT_IS_SCALAR(document)
				   ? JSON_NULL
				   : container_value(
						 (Slice){VARDATA(document), VARSIZE(document) - VARHDRSZ});
	}

	Slice json = slice_of_text(DatumGetTextPP(cell));

	return json_value_of_node(json_tree_parse_container(json.data, json.length));
}

/* An object has an entry for each key, and then one for each value. */
static inline int
first_value_entry(const JsonbContainer *container)
{
	return JsonContainerIsObject(container) ? JsonContainerSize(container) : 0;
}

/* The key or value at an entry, which starts at *offset.  Moves that on to its end. */
static pg_attribute_always_inline JsonValue
read_entry(const JsonbContainer *container, int index, uint32 *offset)
{
	int entry_count = first_value_entry(container) + JsonContainerSize(container);
	const char *data = (const char *) &container->children[entry_count];
	JEntry entry = container->children[index];
	uint32 start = *offset;

	JBE_ADVANCE_OFFSET(*offset, entry);
	if (JBE_ISSTRING(entry))
		return stored_value(JSON_KIND_STRING, slice_between(data + start, data + *offset));
	if (JBE_ISNUMERIC(entry))
		return stored_value(JSON_KIND_NUMBER,
							slice_between(data + INTALIGN(start), data + *offset));
	if (JBE_ISCONTAINER(entry))
		return container_value(slice_between(data + INTALIGN(start), data + *offset));
	if (JBE_ISNULL(entry))
		return stored_value(JSON_KIND_NULL, slice_of_cstring("null"));
	return stored_value(JSON_KIND_BOOLEAN, JBE_ISBOOL_TRUE(entry)
											   ? slice_of_cstring("true")
											   : slice_of_cstring("false"));
}

static JsonValue
entry_at(const JsonbContainer *container, int index)
{
	uint32 offset = getJsonbOffset(container, index);

	return read_entry(container, index, &offset);
}

JsonItems
json_items(const JsonValue *value)
{
	if (value->kind < JSON_KIND_ARRAY)
		return (JsonItems){};
	if (!value->is_jsonb)
		return (JsonItems){list_length(value->node->items), .nodes = value->node->items};

	const JsonbContainer *container = container_of(value);

	return (JsonItems){JsonContainerSize(container), .container = container,
					   .value_offset =
						   getJsonbOffset(container, first_value_entry(container))};
}

bool
json_next_item(JsonItems *items, Slice *key, JsonValue *item)
{
	if (items->index == items->count)
		return false;

	const JsonbContainer *container = items->container;
	int index = items->index++;

	CHECK_FOR_INTERRUPTS();
	if (container == nullptr)
	{
		*item = json_value_of_node(list_nth(items->nodes, index));
		*key = item->node->key ? slice_of_cstring(item->node->key) : NO_SLICE;
		return true;
	}

	*key = JsonContainerIsObject(container)
			   ? stored_text(read_entry(container, index, &items->key_offset))
			   : NO_SLICE;
	*item =
		read_entry(container, first_value_entry(container) + index, &items->value_offset);
	return true;
}

JsonValue
json_value_member(const JsonValue *object, const char *key)
{
	if (object->kind != JSON_KIND_OBJECT)
		return JSON_NULL;
	if (!object->is_jsonb)
		return json_value_of_node(json_tree_member(object->node, key));

	/* Keys are sorted by length, and then by bytes. */
	const JsonbContainer *container = container_of(object);
	int length = strlen(key);

	for (int low = 0, high = JsonContainerSize(container); low < high;)
	{
		int middle = low + (high - low) / 2;
		Slice found = stored_text(entry_at(container, middle));
		int order = found.length != length ? found.length - length
										   : memcmp(found.data, key, length);

		if (order == 0)
			return entry_at(container, first_value_entry(container) + middle);
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return JSON_NULL;
}

JsonValue
json_value_element(const JsonValue *array, int index)
{
	if (array->kind != JSON_KIND_ARRAY)
		return JSON_NULL;
	if (!array->is_jsonb)
		return json_value_of_node(json_tree_element(array->node, index));

	int count = JsonContainerSize(container_of(array));

	if (index < -count || index >= count)
		return JSON_NULL;
	return entry_at(container_of(array), index < 0 ? index + count : index);
}

static Slice
scalar_text(const JsonValue *value)
{
	if (value->kind != JSON_KIND_NUMBER)
		return stored_text(*value);
	return slice_of_cstring(
		DatumGetCString(DirectFunctionCall1(numeric_out, PointerGetDatum(value->stored))));
}

static JsonNode *
tree_of_jsonb(const JsonValue *value, int depth)
{
	if (value->kind < JSON_KIND_ARRAY)
		return json_tree_make(value->kind, slice_to_cstring(scalar_text(value)));
	if (depth >= JSON_MAX_DEPTH)
		return nullptr;

	JsonNode *node = json_tree_make(value->kind, nullptr);
	JsonItems items = json_items(value);
	JsonValue item;
	Slice key;

	check_stack_depth();
	while (json_next_item(&items, &key, &item))
	{
		JsonNode *child = tree_of_jsonb(&item, depth + 1);

		if (child == nullptr)
			return nullptr;
		child->key = key.data ? slice_to_cstring(key) : nullptr;
		node->items = lappend(node->items, child);
	}
	return node;
}

JsonNode *
json_value_tree(const JsonValue *value)
{
	return value->is_jsonb ? tree_of_jsonb(value, 0) : value->node;
}

Slice
json_cell(const JsonValue *value)
{
	if (value->kind == JSON_KIND_NULL)
		return NO_SLICE;
	if (value->kind < JSON_KIND_ARRAY)
		return value->is_jsonb ? scalar_text(value) : json_tree_text(value->node);

	JsonNode *tree = json_value_tree(value);
	StringInfoData json;

	if (tree == nullptr)
		return NO_SLICE;
	init_buffer(&json, 16 * list_length(tree->items));
	json_tree_append(&json, tree);
	return slice_of_buffer(&json);
}

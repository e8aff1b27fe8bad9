/*-------------------------------------------------------------------------
 * json_objects.c
 *	  SQL functions that take JSON objects apart, and build them.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/jsonapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/json/json_call.h"
#include "functions/json/json_path.h"
#include "util/json_text.h"

typedef struct Flattener
{
	Slice separator;
	bool opens_arrays;
	bool null_as_empty;
	List *pairs;
} Flattener;

static bool
is_opened(const Flattener *flattener, const JsonNode *node)
{
	return node->kind == JSON_KIND_OBJECT ||
		   (node->kind == JSON_KIND_ARRAY && flattener->opens_arrays);
}

/* "parent" is NULL at the top. */
static Slice
item_path(const Flattener *flattener, const Slice *parent, const JsonNode *item, int index)
{
	Slice part = slice_of_cstring(item->key ? item->key : psprintf("%d", index));
	StringInfoData path;

	if (parent == NULL)
		return part;

	init_buffer(&path, parent->length + part.length);
	append_slice(&path, *parent);
	append_slice(&path, flattener->separator);
	append_slice(&path, part);
	return slice_of_buffer(&path);
}

static void
flatten(Flattener *flattener, const JsonNode *node, const Slice *parent, int levels)
{
	check_stack_depth();
	foreach_ptr(JsonNode, item, node->items)
	{
		Slice path = item_path(flattener, parent, item, foreach_current_index(item));

		CHECK_FOR_INTERRUPTS();
		if (levels > 1 && is_opened(flattener, item))
		{
			flatten(flattener, item, &path, levels - 1);
			continue;
		}

		Slice value = item->kind == JSON_KIND_NULL && !flattener->null_as_empty
						  ? slice_of_cstring("null")
						  : json_cell(item);

		flattener->pairs =
			lappend(lappend(flattener->pairs, slice_box(path)), slice_box(value));
	}
}

PG_FUNCTION_INFO_V1(prepare_json_flatten);

Datum
prepare_json_flatten(PG_FUNCTION_ARGS)
{
	JsonNode *root = json_argument(fcinfo);
	Flattener flattener = {.separator = PG_GETARG_SLICE(2),
						   .opens_arrays = PG_GETARG_BOOL(3),
						   .null_as_empty = PG_GETARG_BOOL(4)};

	if (root == NULL || !is_opened(&flattener, root))
		PG_RETURN_NULL();
	flatten(&flattener, root, NULL, PG_GETARG_INT32(1));
	return slices_to_array(flattener.pairs);
}

PG_FUNCTION_INFO_V1(prepare_json_members);

Datum
prepare_json_members(PG_FUNCTION_ARGS)
{
	JsonNode *object = json_argument(fcinfo);
	List *cells = NIL;

	if (!json_tree_is(object, JSON_KIND_OBJECT))
		PG_RETURN_NULL();
	foreach_ptr(JsonNode, member, object->items)
		cells = lappend(cells, slice_box(slice_of_cstring(member->key)));
	foreach_ptr(JsonNode, member, object->items)
		cells = lappend(cells, slice_box(json_cell(member)));
	return slices_to_array(cells);
}

static void *
compile_path(const Datum *args)
{
	return json_path_require(TextDatumGetCString(args[1]));
}

PG_FUNCTION_INFO_V1(prepare_json_path);

Datum
prepare_json_path(PG_FUNCTION_ARGS)
{
	JsonTreePath *path = call_state(fcinfo, 1, compile_path);
	JsonNode *found = json_argument_is_jsonb(fcinfo)
						  ? json_path_lookup_jsonb(path, PG_GETARG_JSONB_P(0))
						  : json_path_lookup(path, json_argument(fcinfo));

	if (PG_GETARG_BOOL(2) && found && found->text == NULL)
		found = json_tree_element(found, 0);
	return json_result(fcinfo, found);
}

/* Only strict JSON is embedded, so that no text is rewritten: 007 stays a string. */
static void
append_nested(StringInfo out, Slice cell, bool is_json)
{
	JsonNode *embedded = NULL;

	if (is_json || cell.data[0] == '[' || cell.data[0] == '{')
		embedded = json_tree_parse(cell.data, cell.length);

	if (embedded)
		json_tree_append(out, embedded);
	else if (IsValidJsonNumber(cell.data, cell.length))
		append_slice(out, cell);
	else
		append_json_string(out, cell.data, cell.length);
}

/* Each name as it is written before its value. */
static void *
quote_names(const Datum *args)
{
	List *names = slices_of_array(args[1]);

	foreach_ptr(Slice, name, names)
	{
		StringInfoData quoted;

		init_buffer(&quoted, name->length);
		append_json_string(&quoted, name->data ? name->data : "", name->length);
		appendStringInfoChar(&quoted, ':');
		*name = slice_of_buffer(&quoted);
	}
	return names;
}

PG_FUNCTION_INFO_V1(prepare_json_nest);

Datum
prepare_json_nest(PG_FUNCTION_ARGS)
{
	List *cells = slices_of_array(PG_GETARG_DATUM(0));
	List *names = call_state(fcinfo, 1, quote_names);
	Slice kinds = PG_GETARG_SLICE(2);
	StringInfoData json;

	init_buffer(&json, 32 * list_length(cells));
	appendStringInfoCharMacro(&json, '{');
	for (int i = 0; i < Min(list_length(cells), list_length(names)); i++)
	{
		Slice *cell = list_nth(cells, i);

		CHECK_FOR_INTERRUPTS();
		if (cell->length == 0)
			continue;
		if (json.len > 1)
			appendStringInfoCharMacro(&json, ',');
		append_slice(&json, *(Slice *) list_nth(names, i));
		append_nested(&json, *cell, i < kinds.length && kinds.data[i] == 'j');
	}
	appendStringInfoCharMacro(&json, '}');
	return slice_result(fcinfo, slice_of_buffer(&json));
}

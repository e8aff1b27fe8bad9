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
#include "functions/json/json_path.h"
#include "util/json_text.h"

PG_FUNCTION_INFO_V1(prepare_json_members);

Datum
prepare_json_members(PG_FUNCTION_ARGS)
{
	JsonValue object = json_argument(fcinfo);
	JsonItems members = json_items(&object);
	JsonValue member;
	Slice key;
	List *keys = NIL;
	List *cells = NIL;

	if (object.kind != JSON_KIND_OBJECT)
		PG_RETURN_NULL();
	while (json_next_item(&members, &key, &member))
	{
		keys = lappend(keys, slice_box(key));
		cells = lappend(cells, slice_box(json_cell(&member)));
	}
	return slices_to_array(list_concat(keys, cells));
}

static void *
compile_path(const Datum *args)
{
	return json_path_require(TextDatumGetCString(args[1]));
}

static JsonValue
find_path(FunctionCallInfo fcinfo)
{
	JsonTreePath *path = call_state(fcinfo, 1, compile_path);
	JsonValue found = json_path_value(path, json_argument(fcinfo));

	if (PG_GETARG_BOOL(2) && found.kind >= JSON_KIND_ARRAY)
		found = json_value_element(&found, 0);
	return found;
}

PG_FUNCTION_INFO_V1(prepare_json_path);

Datum
prepare_json_path(PG_FUNCTION_ARGS)
{
	return json_result(fcinfo, find_path(fcinfo));
}

PG_FUNCTION_INFO_V1(prepare_json_match);

Datum
prepare_json_match(PG_FUNCTION_ARGS)
{
	JsonValue found = find_path(fcinfo);
	Slice cell = json_cell(&found);

	if (cell.length == 0 && json_value_exists(&found))
		PG_RETURN_TEXT_P(cstring_to_text(""));
	return slice_result(fcinfo, cell);
}

/* Only strict JSON is embedded, so that no text is rewritten: 007 stays a string. */
static void
append_nested(StringInfo out, Slice cell, bool is_json)
{
	JsonNode *embedded = nullptr;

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

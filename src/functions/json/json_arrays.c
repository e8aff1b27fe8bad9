/*-------------------------------------------------------------------------
 * json_arrays.c
 *	  SQL functions over JSON arrays.  Elements keep their JSON type and digits.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "utils/array.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/json/json_value.h"

PG_FUNCTION_INFO_V1(prepare_json_elements);

Datum
prepare_json_elements(PG_FUNCTION_ARGS)
{
	JsonValue array = json_argument(fcinfo);
	bool keeps_empty = PG_GETARG_BOOL(1);
	JsonItems elements = json_items(&array);
	JsonValue element;
	Slice key;
	List *cells = NIL;

	if (array.kind != JSON_KIND_ARRAY)
		PG_RETURN_NULL();
	while (json_next_item(&elements, &key, &element))
	{
		Slice cell = json_cell(&element);

		if (keeps_empty || cell.length > 0)
			cells = lappend(cells, slice_box(cell));
	}
	return slices_to_array(cells);
}

PG_FUNCTION_INFO_V1(prepare_json_element);

Datum
prepare_json_element(PG_FUNCTION_ARGS)
{
	JsonValue array = json_argument(fcinfo);

	return json_result(fcinfo, json_value_element(&array, PG_GETARG_INT32(1)));
}

/* Adds the elements from "start" up to but without "stop", if the value is an array. */
static void
add_elements(JsonArrayWriter *writer, const JsonValue *array, int start, int stop)
{
	if (array->kind != JSON_KIND_ARRAY)
		return;

	JsonItems elements = json_items(array);
	JsonValue element;
	Slice key;

	start = json_slice_bound(start, elements.count);
	stop = json_slice_bound(stop, elements.count);
	for (int i = 0; i < stop && json_next_item(&elements, &key, &element); i++)
	{
		if (i >= start)
			json_array_add(writer, &element);
	}
}

PG_FUNCTION_INFO_V1(prepare_json_slice);

Datum
prepare_json_slice(PG_FUNCTION_ARGS)
{
	JsonValue array = json_argument(fcinfo);
	JsonArrayWriter slice;

	if (array.kind != JSON_KIND_ARRAY)
		PG_RETURN_NULL();
	json_array_start(&slice, json_argument_type(fcinfo));
	add_elements(&slice, &array, PG_GETARG_INT32(1), PG_GETARG_INT32(2));
	return json_array_finish(&slice);
}

/* The cells of a text[] or a jsonb[]. */
static JsonValue *
read_cells(ArrayType *cells, int *count)
{
	Datum *datums;
	bool *nulls;

	deconstruct_array(cells, ARR_ELEMTYPE(cells), -1, false, TYPALIGN_INT, &datums, &nulls,
					  count);

	JsonValue *values = palloc_array(JsonValue, *count);

	for (int i = 0; i < *count; i++)
		values[i] = nulls[i] ? json_value_of_node(nullptr)
							 : json_value_read(datums[i], ARR_ELEMTYPE(cells));
	return values;
}

PG_FUNCTION_INFO_V1(prepare_json_concat);

Datum
prepare_json_concat(PG_FUNCTION_ARGS)
{
	ArrayType *cells = PG_GETARG_ARRAYTYPE_P(0);
	int count;
	JsonValue *arrays = read_cells(cells, &count);
	JsonArrayWriter joined;

	json_array_start(&joined, ARR_ELEMTYPE(cells));
	for (int i = 0; i < count; i++)
		add_elements(&joined, &arrays[i], 0, PG_INT32_MAX);
	return json_array_finish(&joined);
}

static void *
names_as_keys(const Datum *args)
{
	List *keys = NIL;

	foreach_ptr(Slice, name, slices_of_array(args[1]))
		keys = lappend(keys, slice_to_cstring(*name));
	return keys;
}

PG_FUNCTION_INFO_V1(prepare_json_zip);

Datum
prepare_json_zip(PG_FUNCTION_ARGS)
{
	int count;
	JsonValue *arrays = read_cells(PG_GETARG_ARRAYTYPE_P(0), &count);
	List *keys = call_state(fcinfo, 1, names_as_keys);
	List *objects = NIL;

	for (int i = 0; i < Min(count, list_length(keys)); i++)
	{
		JsonNode *array = json_value_tree(&arrays[i]);

		foreach_ptr(JsonNode, element, json_tree_elements(array))
		{
			CHECK_FOR_INTERRUPTS();
			if (foreach_current_index(element) == list_length(objects))
				objects = lappend(objects, json_tree_make(JSON_KIND_OBJECT, nullptr));

			JsonNode *object = list_nth(objects, foreach_current_index(element));

			element->key = list_nth(keys, i);
			object->items = lappend(object->items, element);
		}
	}
	return json_result(fcinfo, json_value_of_node(json_tree_make_array(objects)));
}

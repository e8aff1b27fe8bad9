/*-------------------------------------------------------------------------
 * json_arrays.c
 *	  SQL functions over JSON arrays.  Elements keep their JSON type and digits.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "functions/common/call_state.h"
#include "functions/common/cell_text.h"
#include "functions/common/slice_list.h"
#include "functions/json/json_value.h"
#include "functions/numbers/number.h"

typedef struct SortItem
{
	JsonNode *node;
	int position;
	bool is_ranked; /* the others go last, in their own order */
	Slice text;
	double number;
} SortItem;

typedef struct SortOrder
{
	bool by_number;
	bool descending;
} SortOrder;

/* The tree of the first argument; NULL unless it is an array. */
static JsonNode *
array_argument(FunctionCallInfo fcinfo)
{
	JsonValue value = json_argument(fcinfo);

	return value.kind == JSON_KIND_ARRAY ? json_value_tree(&value) : NULL;
}

static Datum
array_result(FunctionCallInfo fcinfo, List *elements)
{
	return json_result(fcinfo, json_value_of_node(json_tree_make_array(elements)));
}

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

PG_FUNCTION_INFO_V1(prepare_json_slice);

Datum
prepare_json_slice(PG_FUNCTION_ARGS)
{
	JsonNode *array = array_argument(fcinfo);

	if (array == NULL)
		PG_RETURN_NULL();
	return array_result(fcinfo,
						json_tree_slice(array, PG_GETARG_INT32(1), PG_GETARG_INT32(2), 1));
}

static int
compare_ranked(const SortItem *a, const SortItem *b, bool by_number)
{
	if (!by_number)
		return slice_compare(a->text, b->text);
	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	return json_tree_compare_digits(a->node, b->node);
}

static int
compare_items(const void *left, const void *right, void *context)
{
	const SortOrder *order = context;
	const SortItem *a = left;
	const SortItem *b = right;
	int result = b->is_ranked - a->is_ranked;

	if (a->is_ranked && b->is_ranked)
		result = order->descending ? compare_ranked(b, a, order->by_number)
								   : compare_ranked(a, b, order->by_number);
	return result != 0 ? result : a->position - b->position;
}

/* By the second and third arguments.  The sort is stable. */
static SortItem *
sorted_items(FunctionCallInfo fcinfo, const List *elements)
{
	SortOrder order = {.by_number = PG_GETARG_BOOL(1), .descending = PG_GETARG_BOOL(2)};
	SortItem *items =
		palloc_extended(sizeof(SortItem) * list_length(elements), MCXT_ALLOC_HUGE);

	foreach_ptr(JsonNode, node, elements)
	{
		SortItem *item = &items[foreach_current_index(node)];
		JsonValue value = json_value_of_node(node);

		CHECK_FOR_INTERRUPTS();
		*item = (SortItem){node, foreach_current_index(node), .text = json_cell(&value)};
		item->is_ranked = item->text.data != NULL &&
						  (!order.by_number ||
						   parse_double(item->text.data, item->text.length, &item->number));
	}
	qsort_interruptible(items, list_length(elements), sizeof(SortItem), compare_items,
						&order);
	return items;
}

PG_FUNCTION_INFO_V1(prepare_json_sort);

Datum
prepare_json_sort(PG_FUNCTION_ARGS)
{
	JsonNode *array = array_argument(fcinfo);

	if (array == NULL)
		PG_RETURN_NULL();

	SortItem *items = sorted_items(fcinfo, array->items);

	for (int i = 0; i < list_length(array->items); i++)
		lfirst(list_nth_cell(array->items, i)) = items[i].node;
	return array_result(fcinfo, array->items);
}

PG_FUNCTION_INFO_V1(prepare_sort_elements);

/* An SQL array, in the order that its JSON would take.  Sub-arrays move whole. */
Datum
prepare_sort_elements(PG_FUNCTION_ARGS)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	FmgrInfo *call = fcinfo->flinfo;
	StringInfoData json;

	if (call->fn_extra == NULL)
		call->fn_extra = cell_writer(get_fn_expr_argtype(call, 0), call->fn_mcxt);
	initStringInfo(&json);
	append_cell_text(&json, call->fn_extra, PointerGetDatum(array));

	List *elements = json_tree_elements(json_tree_parse(json.data, json.len));

	if (elements == NIL || list_length(elements) != ARR_DIMS(array)[0])
		PG_RETURN_ARRAYTYPE_P(array);

	SortItem *items = sorted_items(fcinfo, elements);
	Oid type = ARR_ELEMTYPE(array);
	int16 length;
	bool by_value;
	char alignment;
	Datum *values;
	bool *nulls;
	int count;

	get_typlenbyvalalign(type, &length, &by_value, &alignment);
	deconstruct_array(array, type, length, by_value, alignment, &values, &nulls, &count);

	int width = count / list_length(elements);
	Datum *sorted_values = palloc_array(Datum, count);
	bool *sorted_nulls = palloc_array(bool, count);

	for (int i = 0; i < count; i++)
	{
		int source = items[i / width].position * width + i % width;

		sorted_values[i] = values[source];
		sorted_nulls[i] = nulls[source];
	}
	PG_RETURN_ARRAYTYPE_P(construct_md_array(sorted_values, sorted_nulls, ARR_NDIM(array),
											 ARR_DIMS(array), ARR_LBOUND(array), type,
											 length, by_value, alignment));
}

/* The elements of each cell in a text[] or a jsonb[]: a List of Lists of JsonNode. */
static List *
elements_by_cell(ArrayType *cells)
{
	List *lists = NIL;
	Datum *values;
	bool *nulls;
	int count;

	deconstruct_array(cells, ARR_ELEMTYPE(cells), -1, false, TYPALIGN_INT, &values, &nulls,
					  &count);
	for (int i = 0; i < count; i++)
	{
		JsonValue cell = nulls[i] ? json_value_of_node(NULL)
								  : json_value_read(values[i], ARR_ELEMTYPE(cells));

		lists = lappend(lists, json_tree_elements(json_value_tree(&cell)));
	}
	return lists;
}

PG_FUNCTION_INFO_V1(prepare_json_concat);

Datum
prepare_json_concat(PG_FUNCTION_ARGS)
{
	List *elements = NIL;

	foreach_ptr(List, more, elements_by_cell(PG_GETARG_ARRAYTYPE_P(0)))
		elements = list_concat(elements, more);
	return array_result(fcinfo, elements);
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
	List *arrays = elements_by_cell(PG_GETARG_ARRAYTYPE_P(0));
	List *keys = call_state(fcinfo, 1, names_as_keys);
	List *objects = NIL;

	for (int i = 0; i < Min(list_length(arrays), list_length(keys)); i++)
	{
		foreach_ptr(JsonNode, element, list_nth(arrays, i))
		{
			CHECK_FOR_INTERRUPTS();
			if (foreach_current_index(element) == list_length(objects))
				objects = lappend(objects, json_tree_make(JSON_KIND_OBJECT, NULL));

			JsonNode *object = list_nth(objects, foreach_current_index(element));

			element->key = list_nth(keys, i);
			object->items = lappend(object->items, element);
		}
	}
	return array_result(fcinfo, objects);
}

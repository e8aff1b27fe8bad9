/*-------------------------------------------------------------------------
 * json_sort.c
 *	  Sorts arrays, of JSON or of SQL, by the text or the number of their elements.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/array.h"
#include "utils/lsyscache.h"

#include "functions/common/cell_text.h"
#include "functions/json/json_value.h"
#include "functions/numbers/number.h"

typedef struct SortItem
{
	JsonValue value;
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

static int
compare_ranked(const SortItem *a, const SortItem *b, bool by_number)
{
	if (!by_number)
		return slice_compare(a->text, b->text);
	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	return json_compare_digits(a->text, b->text);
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
sorted_items(FunctionCallInfo fcinfo, JsonItems elements)
{
	SortOrder order = {.by_number = PG_GETARG_BOOL(1), .descending = PG_GETARG_BOOL(2)};
	SortItem *items = palloc_extended(sizeof(SortItem) * elements.count, MCXT_ALLOC_HUGE);
	Slice key;

	for (SortItem *item = items; json_next_item(&elements, &key, &item->value); item++)
	{
		item->position = item - items;
		item->text = json_cell(&item->value);
		item->is_ranked = item->text.data != nullptr &&
						  (!order.by_number ||
						   parse_double(item->text.data, item->text.length, &item->number));
	}
	qsort_interruptible(items, elements.count, sizeof(SortItem), compare_items, &order);
	return items;
}

PG_FUNCTION_INFO_V1(prepare_json_sort);

Datum
prepare_json_sort(PG_FUNCTION_ARGS)
{
	JsonValue array = json_argument(fcinfo);

	if (array.kind != JSON_KIND_ARRAY)
		PG_RETURN_NULL();

	JsonItems elements = json_items(&array);
	SortItem *items = sorted_items(fcinfo, elements);
	JsonArrayWriter sorted;

	json_array_start(&sorted, json_argument_type(fcinfo));
	for (int i = 0; i < elements.count; i++)
		json_array_add(&sorted, &items[i].value);
	return json_array_finish(&sorted);
}

PG_FUNCTION_INFO_V1(prepare_sort_elements);

/* An SQL array, in the order that its JSON would take.  Sub-arrays move whole. */
Datum
prepare_sort_elements(PG_FUNCTION_ARGS)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	FmgrInfo *call = fcinfo->flinfo;
	StringInfoData json;

	if (call->fn_extra == nullptr)
		call->fn_extra = cell_writer(get_fn_expr_argtype(call, 0), call->fn_mcxt);
	initStringInfo(&json);
	append_cell_text(&json, call->fn_extra, PointerGetDatum(array));

	JsonValue parsed = json_value_of_node(json_tree_parse(json.data, json.len));
	JsonItems elements = json_items(&parsed);

	if (elements.count == 0 || elements.count != ARR_DIMS(array)[0])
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

	int width = count / elements.count;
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

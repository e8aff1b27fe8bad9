/*-------------------------------------------------------------------------
 * json_flatten.c
 *	  The values in a JSON object, each with the path that leads to it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "functions/common/slice_list.h"
#include "functions/json/json_flatten.h"
#include "functions/json/json_value.h"

typedef struct Flattener
{
	int max_depth;
	Slice separator;
	bool opens_arrays;
	bool null_as_empty;
	PathReceiver receive;
	void *context;
	StringInfoData path;
} Flattener;

static bool
is_opened(const Flattener *flattener, const JsonValue *value)
{
	return value->kind == JSON_KIND_OBJECT ||
		   (value->kind == JSON_KIND_ARRAY && flattener->opens_arrays);
}

/* The path so far ends in a separator, unless this is the top. */
static void
flatten(Flattener *flattener, const JsonValue *parent, int depth)
{
	StringInfo path = &flattener->path;
	int parent_length = path->len;
	JsonItems items = json_items(parent);
	JsonValue item;
	Slice key;

	check_stack_depth();
	while (json_next_item(&items, &key, &item))
	{
		char digits[MAXINT8LEN + 1];

		if (key.data == nullptr)
			key = (Slice){digits, pg_ltoa(items.index - 1, digits)};
		path->len = parent_length;

		if (depth < flattener->max_depth && is_opened(flattener, &item))
		{
			append_slice(path, key);
			append_slice(path, flattener->separator);
			flatten(flattener, &item, depth + 1);
			continue;
		}
		if (parent_length > 0)
		{
			append_slice(path, key);
			key = slice_of_buffer(path);
		}
		flattener->receive(flattener->context, key,
						   item.kind == JSON_KIND_NULL && !flattener->null_as_empty
							   ? slice_of_cstring("null")
							   : json_cell(&item));
	}
}

bool
json_flatten_argument(FunctionCallInfo fcinfo, int first_option, PathReceiver receive,
					  void *context)
{
	JsonValue root = json_argument(fcinfo);
	Flattener flattener = {.max_depth = Min(PG_GETARG_INT32(first_option), JSON_MAX_DEPTH),
						   .separator = PG_GETARG_SLICE(first_option + 1),
						   .opens_arrays = PG_GETARG_BOOL(first_option + 2),
						   .null_as_empty = PG_GETARG_BOOL(first_option + 3),
						   .receive = receive,
						   .context = context};

	if (!is_opened(&flattener, &root))
		return false;
	init_buffer(&flattener.path, 48);
	flatten(&flattener, &root, 1);
	return true;
}

static void
collect_pair(void *context, Slice path, Slice cell)
{
	List **pairs = context;

	*pairs = lappend(*pairs, slice_box((Slice){slice_to_cstring(path), path.length}));
	*pairs = lappend(*pairs, slice_box(cell));
}

PG_FUNCTION_INFO_V1(prepare_json_flatten);

Datum
prepare_json_flatten(PG_FUNCTION_ARGS)
{
	List *pairs = NIL;

	if (!json_flatten_argument(fcinfo, 1, collect_pair, &pairs))
		PG_RETURN_NULL();
	return slices_to_array(pairs);
}

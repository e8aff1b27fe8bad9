/*-------------------------------------------------------------------------
 * json_value.h
 *	  A JSON value, whether it is in a tree or in jsonb.
 *
 * Text has to be parsed whole to know that it is JSON.  jsonb is read in place, and
 * only as far as it is needed.  Code that uses these functions serves both.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_VALUE_H
#define PREPARE_JSON_VALUE_H

#include "utils/jsonb.h"

#include "functions/common/slice.h"
#include "functions/json/json_tree.h"

/* Small enough to be returned in registers */
typedef struct JsonValue
{
	uint8 kind; /* a JsonKind */
	bool is_jsonb;
	int length; /* of what is stored */
	union
	{
		JsonNode *node;
		const char *stored; /* a string's or keyword's text, a Numeric, or a container */
	};
} JsonValue;

/* Reads the elements or members of a value in order. */
typedef struct JsonItems
{
	int count;
	int index; /* of the next */
	const List *nodes;
	const JsonbContainer *container;
	uint32 key_offset;
	uint32 value_offset;
} JsonItems;

static inline Oid
json_argument_type(FunctionCallInfo fcinfo)
{
	return get_fn_expr_argtype(fcinfo->flinfo, 0);
}

/* The array or object in a value of type text or jsonb; null for anything else. */
extern JsonValue json_value_read(Datum cell, Oid typid);

/* The same for a function's first argument. */
static inline JsonValue
json_argument(FunctionCallInfo fcinfo)
{
	return json_value_read(PG_GETARG_DATUM(0), json_argument_type(fcinfo));
}

/* Null for nullptr. */
static inline JsonValue
json_value_of_node(JsonNode *node)
{
	return (JsonValue) {node ? node->kind : JSON_KIND_NULL, .node = node};
}

/* Tells a null in the document from the one that stands for no value. */
static inline bool
json_value_exists(const JsonValue *value)
{
	return value->is_jsonb || value->node != nullptr;
}

/* nullptr if it nests too deep. */
extern JsonNode *json_value_tree(const JsonValue *value);

/* A scalar has no items.  An element's key is NO_SLICE. */
extern JsonItems json_items(const JsonValue *value);
extern bool json_next_item(JsonItems *items, Slice *key, JsonValue *item);

/* Null if there is none; otherwise as json_tree_member() and json_tree_element(). */
extern JsonValue json_value_member(const JsonValue *object, const char *key);
extern JsonValue json_value_element(const JsonValue *array, int index);

/* The value as a cell: a string has no quotes.  NO_SLICE for null. */
extern Slice json_cell(const JsonValue *value);

static inline Datum
json_result(FunctionCallInfo fcinfo, JsonValue value)
{
	return slice_result(fcinfo, json_cell(&value));
}

/* In json_array_writer.c.  Values from trees make text; those from jsonb, jsonb. */
typedef struct JsonArrayWriter
{
	bool is_jsonb;
	int count;
	StringInfoData out;	 /* text, or the header and entries of jsonb */
	StringInfoData data; /* what follows those entries */
} JsonArrayWriter;

extern void json_array_start(JsonArrayWriter *writer, Oid typid);
extern void json_array_add(JsonArrayWriter *writer, const JsonValue *element);
extern Datum json_array_finish(JsonArrayWriter *writer);

#endif

/*-------------------------------------------------------------------------
 * json_call.h
 *	  Trees as the arguments and results of SQL functions.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_CALL_H
#define PREPARE_JSON_CALL_H

#include "catalog/pg_type_d.h"
#include "utils/jsonb.h"

#include "functions/common/slice.h"
#include "functions/json/json_tree.h"

/* NULL if it nests too deep, or is the container of a lone scalar. */
extern JsonNode *json_of_jsonb(const JsonbValue *value);

static inline bool
json_argument_is_jsonb(FunctionCallInfo fcinfo)
{
	return get_fn_expr_argtype(fcinfo->flinfo, 0) == JSONBOID;
}

/* The array or object in the first argument, which is text or jsonb; else NULL. */
extern JsonNode *json_argument(FunctionCallInfo fcinfo);

/* The value as a cell: a string has no quotes.  NO_SLICE for NULL and null. */
extern Slice json_cell(const JsonNode *node);

static inline Datum
json_result(FunctionCallInfo fcinfo, const JsonNode *node)
{
	return slice_result(fcinfo, json_cell(node));
}

#endif

/*-------------------------------------------------------------------------
 * json_flatten.h
 *	  The values in a JSON object, each with the path that leads to it.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_FLATTEN_H
#define PREPARE_JSON_FLATTEN_H

#include "functions/common/slice.h"

/* The path's text lasts only for the call. */
typedef void (*PathReceiver)(void *context, Slice path, Slice cell);

/*
 * Flattens a function's first argument.  Those from "first_option" on are the options
 * of prepare.json_flatten().  False if the cell is not something that they open.
 */
extern bool json_flatten_argument(FunctionCallInfo fcinfo, int first_option,
								  PathReceiver receive, void *context);

#endif

/*-------------------------------------------------------------------------
 * json_path.h
 *	  JSONPath, in Goessner's dialect as Java's Jayway library reads it.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_PATH_H
#define PREPARE_JSON_PATH_H

#include "functions/json/json_value.h"

typedef struct JsonTreePath JsonTreePath;

/*
 * The leading "$." may be left out.  For a bad path, returns nullptr and says what
 * is wrong in *problem.
 */
extern JsonTreePath *json_path_compile(const char *text, const char **problem);

/* The same, but a bad path is an error. */
extern JsonTreePath *json_path_require(const char *text);

/*
 * nullptr if nothing matches.  A path that can match several values (with a
 * wildcard, slice, list, filter or "..") gives an array of them.
 */
extern JsonNode *json_path_lookup(const JsonTreePath *path, JsonNode *root);

/* The same, with null for no match.  Plain names and indexes read only what they need. */
extern JsonValue json_path_value(const JsonTreePath *path, JsonValue root);

#endif

/*-------------------------------------------------------------------------
 * json_path.h
 *	  JSONPath, in Goessner's dialect as Java's Jayway library reads it.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_PATH_H
#define PREPARE_JSON_PATH_H

#include "utils/jsonb.h"

#include "functions/json/json_tree.h"

typedef struct JsonTreePath JsonTreePath;

/*
 * The leading "$." may be left out.  For a bad path, returns NULL and says what
 * is wrong in *problem.
 */
extern JsonTreePath *json_path_compile(const char *text, const char **problem);

/* The same, but a bad path is an error. */
extern JsonTreePath *json_path_require(const char *text);

/*
 * NULL if nothing matches.  A path that can match several values (with a
 * wildcard, slice, list, filter or "..") gives an array of them.
 */
extern JsonNode *json_path_lookup(const JsonTreePath *path, JsonNode *root);

/* The same in jsonb.  A path of plain names and indexes reads only what it needs. */
extern JsonNode *json_path_lookup_jsonb(const JsonTreePath *path, Jsonb *root);

#endif

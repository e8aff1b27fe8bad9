/*-------------------------------------------------------------------------
 * json_tree.h
 *	  The JSON in a cell, as a tree.  json_parse.c reads it from text.
 *
 * Numbers keep their digits and objects their order, which jsonb would not.
 * Bad input never raises.  All memory belongs to the current context.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_TREE_H
#define PREPARE_JSON_TREE_H

#include "functions/common/slice.h"

/* Text that nests deeper is not taken for JSON, so that no walk overflows the stack. */
constexpr int JSON_MAX_DEPTH = 1000;

typedef enum JsonKind
{
	JSON_KIND_NULL,
	JSON_KIND_BOOLEAN,
	JSON_KIND_NUMBER,
	JSON_KIND_STRING,
	JSON_KIND_ARRAY,
	JSON_KIND_OBJECT,
} JsonKind;

typedef struct JsonNode
{
	JsonKind kind;
	int length;		  /* of text */
	const char *text; /* a scalar as written, a string decoded; NUL-terminated */
	const char *key;  /* its name, in an object */
	List *items;	  /* elements or members, in order; a repeated key stays */
} JsonNode;

/*
 * nullptr unless the text is one JSON value.  It needs no terminator and is copied.
 * \u0000 and half of a surrogate pair, which text cannot hold, read as U+FFFD.
 */
extern JsonNode *json_tree_parse(const char *text, int length);

/* The same for arrays and objects only, where strings may also be in single quotes. */
extern JsonNode *json_tree_parse_container(const char *text, int length);

/* "text" is nullptr for an array or object, and is not copied. */
extern JsonNode *json_tree_make(JsonKind kind, const char *text);
extern JsonNode *json_tree_make_array(List *elements);

/* nullptr if there is none, or the node is nullptr or of another kind. */
extern JsonNode *json_tree_member(const JsonNode *object, const char *key); /* the last */
extern JsonNode *json_tree_element(const JsonNode *array, int64 index); /* -1 is the last */

static inline bool
json_tree_is(const JsonNode *node, JsonKind kind)
{
	return node != nullptr && node->kind == kind;
}

/* Of a scalar */
static inline Slice
json_tree_text(const JsonNode *node)
{
	return (Slice) {node->text, node->length};
}

/* NIL unless the node is an array. */
static inline List *
json_tree_elements(const JsonNode *node)
{
	return json_tree_is(node, JSON_KIND_ARRAY) ? node->items : NIL;
}

/* The index for a slice's bound, which counts from the end if negative, and is clamped. */
static inline int
json_slice_bound(int bound, int count)
{
	return bound < 0 ? Max(bound + count, 0) : Min(bound, count);
}

/* Orders two numbers that are the same double, as long identifiers may be. */
extern int json_compare_digits(Slice a, Slice b);

/* Compact JSON */
extern void json_tree_append(StringInfo out, const JsonNode *node);
extern text *json_tree_to_text(const JsonNode *node);

#endif

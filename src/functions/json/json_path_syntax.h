/*-------------------------------------------------------------------------
 * json_path_syntax.h
 *	  A parsed JSONPath, private to json_path_parse.c and json_path.c.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_PATH_SYNTAX_H
#define PREPARE_JSON_PATH_SYNTAX_H

#include "functions/json/json_path.h"
#include "functions/text/regex.h"

typedef enum TestKind
{
	/* In the order in which the parser tries their tokens */
	TEST_EQUAL,
	TEST_DIFFERENT,
	TEST_AT_MOST,
	TEST_AT_LEAST,
	TEST_LESS,
	TEST_GREATER,
	TEST_MATCHES,
	TEST_IN,
	TEST_NOT_IN,
	TEST_SUBSET_OF,
	TEST_ANY_OF,
	TEST_NONE_OF,
	TEST_CONTAINS,
	TEST_SIZE,
	TEST_EMPTY,

	TEST_EXISTS,
	TEST_NOT,
	TEST_AND,
	TEST_OR,
} TestKind;

typedef struct PathOperand
{
	JsonNode *literal; /* or else a path */
	JsonTreePath *path;
	bool from_root; /* $ and not @ */
} PathOperand;

typedef struct PathTest
{
	TestKind kind;
	PathOperand left;
	PathOperand right;
	Regex *regex;
	List *tests; /* under NOT, AND and OR */
} PathTest;

typedef enum SegmentKind
{
	SEGMENT_MEMBERS,
	SEGMENT_ELEMENTS,
	SEGMENT_SLICE,
	SEGMENT_CHILDREN,
	SEGMENT_FILTER,
	SEGMENT_LENGTH,
} SegmentKind;

typedef struct PathSegment
{
	SegmentKind kind;
	bool at_any_depth;
	List *keys;
	List *indexes;
	int begin;
	int end;
	int stride;
	PathTest *test;
} PathSegment;

/* A function of the array that the rest of the path gives. */
typedef enum PathAggregate
{
	AGGREGATE_NONE,
	AGGREGATE_MIN,
	AGGREGATE_MAX,
	AGGREGATE_SUM,
	AGGREGATE_AVG,
} PathAggregate;

struct JsonTreePath
{
	List *segments;
	bool matches_many;
	bool has_length; /* among its segments */
	PathAggregate aggregate;
};

#endif

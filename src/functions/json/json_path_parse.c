/*-------------------------------------------------------------------------
 * json_path_parse.c
 *	  Reads the text of a JSONPath.
 *
 * The first problem moves the cursor to the end, where every loop stops, so no
 * caller checks for one.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "functions/json/json_path_syntax.h"
#include "functions/numbers/number.h"

constexpr int MAX_NESTING = 100;
#define SPACES " \t\r\n"

typedef struct PathParser
{
	const char *text;
	const char *cursor;
	const char *problem;
	int nesting;
} PathParser;

static JsonTreePath *parse_segments(PathParser *parser, bool in_filter, bool has_root);
static PathTest *parse_junction(PathParser *parser, TestKind kind);

static void
expected(PathParser *parser, const char *what)
{
	if (parser->problem == nullptr)
		parser->problem =
			psprintf("Expected %s at character %d.", what,
					 pg_mbstrlen_with_len(parser->text, parser->cursor - parser->text) + 1);
	parser->cursor += strlen(parser->cursor);
}

static char
peek(PathParser *parser)
{
	parser->cursor += strspn(parser->cursor, SPACES);
	return *parser->cursor;
}

static bool
take(PathParser *parser, const char *token)
{
	size_t length = strlen(token);

	if (peek(parser) == '\0' || pg_strncasecmp(parser->cursor, token, length) != 0)
		return false;
	parser->cursor += length;
	return true;
}

static void
require(PathParser *parser, const char *token)
{
	if (!take(parser, token))
		expected(parser, psprintf("\"%s\"", token));
}

static bool
at_quote(PathParser *parser)
{
	return peek(parser) == '\'' || peek(parser) == '"';
}

/* Steps over text that the character at the cursor opens and closes. */
static void
skip_delimited(PathParser *parser)
{
	char delimiter[] = {*parser->cursor++, '\0'};

	while (*parser->cursor && *parser->cursor != delimiter[0])
		parser->cursor += parser->cursor[0] == '\\' && parser->cursor[1] ? 2 : 1;
	require(parser, delimiter);
}

/* A string, number, true, false, null, or an array of these. */
static JsonNode *
parse_literal(PathParser *parser)
{
	if (take(parser, "["))
	{
		JsonNode *array = json_tree_make(JSON_KIND_ARRAY, nullptr);

		check_stack_depth();
		if (take(parser, "]"))
			return array;
		do
			array->items = lappend(array->items, parse_literal(parser));
		while (take(parser, ","));
		require(parser, "]");
		return array;
	}

	const char *start = parser->cursor;

	if (at_quote(parser))
		skip_delimited(parser);
	else
		parser->cursor += strcspn(start, SPACES ",[]()&|<>=!");

	char *wrapped = psprintf("[%.*s]", (int) (parser->cursor - start), start);
	JsonNode *value =
		json_tree_element(json_tree_parse_container(wrapped, strlen(wrapped)), 0);

	if (value)
		return value;
	parser->cursor = start;
	expected(parser, "a value");
	return json_tree_make(JSON_KIND_NULL, "null");
}

static PathOperand
parse_operand(PathParser *parser)
{
	bool from_root = take(parser, "$");

	if (from_root || take(parser, "@"))
		return (PathOperand){.path = parse_segments(parser, true, true),
							 .from_root = from_root};
	return (PathOperand){.literal = parse_literal(parser)};
}

/* /pattern/flags */
static Regex *
parse_regex(PathParser *parser)
{
	if (peek(parser) != '/')
	{
		expected(parser, "\"/\"");
		return nullptr;
	}

	const char *pattern = parser->cursor + 1;

	skip_delimited(parser);

	const char *flags = parser->cursor;
	int count = strspn(flags, "imsx");

	parser->cursor += count;
	if (parser->problem)
		return nullptr;
	pattern = pnstrdup(pattern, flags - 1 - pattern);
	if (count > 0)
		pattern = psprintf("(?%.*s)%s", count, flags, pattern);

	const char *problem;
	Regex *regex = regex_try_compile(pattern, REGEX_WHOLE, &problem);

	if (regex == nullptr)
		expected(parser, psprintf("a valid regular expression (%s)", problem));
	return regex;
}

static PathTest *
parse_comparison(PathParser *parser)
{
	static const char *const operators[TEST_EXISTS] = {
		"==",  "!=",	   "<=",	">=",	  "<",		  ">",	  "=~",	  "in",
		"nin", "subsetof", "anyof", "noneof", "contains", "size", "empty"};
	PathTest *test = palloc0_object(PathTest);

	test->left = parse_operand(parser);
	while (test->kind < TEST_EXISTS && !take(parser, operators[test->kind]))
		test->kind++;

	if (test->kind == TEST_MATCHES)
		test->regex = parse_regex(parser);
	else if (test->kind != TEST_EXISTS)
		test->right = parse_operand(parser);
	else if (test->left.literal)
		expected(parser, "an operator");
	return test;
}

static PathTest *
parse_test(PathParser *parser)
{
	PathTest *test;

	if (++parser->nesting > MAX_NESTING)
		expected(parser, "less nesting");

	if (take(parser, "!"))
	{
		test = palloc_object(PathTest);
		*test = (PathTest){.kind = TEST_NOT, .tests = list_make1(parse_test(parser))};
	}
	else if (take(parser, "("))
	{
		test = parse_junction(parser, TEST_OR);
		require(parser, ")");
	}
	else
		test = parse_comparison(parser);
	parser->nesting--;
	return test;
}

static PathTest *
parse_junction(PathParser *parser, TestKind kind)
{
	PathTest *test = palloc0_object(PathTest);

	test->kind = kind;
	do
		test->tests =
			lappend(test->tests, kind == TEST_OR ? parse_junction(parser, TEST_AND)
												 : parse_test(parser));
	while (take(parser, kind == TEST_OR ? "||" : "&&"));
	return list_length(test->tests) == 1 ? linitial(test->tests) : test;
}

/* Leaves *index alone if there is no number. */
static bool
parse_index(PathParser *parser, int *index)
{
	int length = peek(parser) ? strspn(parser->cursor, "-0123456789") : 0;
	int64 value;

	if (!parse_integer(parser->cursor, length, &value))
		return false;
	parser->cursor += length;
	*index = Max(Min(value, PG_INT32_MAX), -PG_INT32_MAX);
	return true;
}

static void
parse_indexes(PathParser *parser, PathSegment *segment)
{
	int index = 0;
	bool has_index = parse_index(parser, &index);

	if (take(parser, ":"))
	{
		segment->kind = SEGMENT_SLICE;
		segment->begin = index;
		segment->end = PG_INT32_MAX;
		segment->stride = 1;
		parse_index(parser, &segment->end);
		if (take(parser, ":") && parse_index(parser, &segment->stride) &&
			segment->stride < 1)
			expected(parser, "a positive step");
		return;
	}

	segment->kind = SEGMENT_ELEMENTS;
	for (; has_index; has_index = parse_index(parser, &index))
	{
		segment->indexes = lappend_int(segment->indexes, index);
		if (!take(parser, ","))
			return;
	}
	expected(parser, "an index or a quoted name");
}

static void
parse_brackets(PathParser *parser, PathSegment *segment)
{
	if (take(parser, "*"))
		segment->kind = SEGMENT_CHILDREN;
	else if (take(parser, "?"))
	{
		segment->kind = SEGMENT_FILTER;
		segment->test = parse_junction(parser, TEST_OR);
	}
	else if (at_quote(parser))
	{
		do
		{
			if (!at_quote(parser))
				expected(parser, "a quoted name");
			segment->keys = lappend(segment->keys, (char *) parse_literal(parser)->text);
		} while (take(parser, ","));
	}
	else
		parse_indexes(parser, segment);
	require(parser, "]");
}

/* What follows a dot.  False for an aggregate, which is no segment. */
static bool
parse_name(PathParser *parser, JsonTreePath *path, PathSegment *segment, bool in_filter)
{
	static const char *const aggregates[] = {[AGGREGATE_MIN] = "min()",
											 [AGGREGATE_MAX] = "max()",
											 [AGGREGATE_SUM] = "sum()",
											 [AGGREGATE_AVG] = "avg()"};

	for (PathAggregate i = AGGREGATE_MIN; i <= AGGREGATE_AVG; i++)
	{
		if (take(parser, aggregates[i]))
		{
			path->aggregate = i;
			return false;
		}
	}

	if (take(parser, "*"))
		segment->kind = SEGMENT_CHILDREN;
	else if (take(parser, "length()") || take(parser, "size()"))
		segment->kind = SEGMENT_LENGTH;
	else
	{
		int length =
			strcspn(parser->cursor, in_filter ? SPACES ".[]()&|<>=!" : SPACES ".[]()");

		segment->keys = list_make1(pnstrdup(parser->cursor, length));
		parser->cursor += length;
		if (length == 0)
			expected(parser, "a name");
	}
	return true;
}

static JsonTreePath *
parse_segments(PathParser *parser, bool in_filter, bool has_root)
{
	JsonTreePath *path = palloc0_object(JsonTreePath);

	for (bool needs_dot = has_root;; needs_dot = true)
	{
		PathSegment *segment = palloc0_object(PathSegment);

		CHECK_FOR_INTERRUPTS();
		segment->at_any_depth = take(parser, "..");

		bool has_dot = segment->at_any_depth || take(parser, ".") || !needs_dot;

		if (take(parser, "["))
			parse_brackets(parser, segment);
		else if (!has_dot || !parse_name(parser, path, segment, in_filter))
			return path;

		path->segments = lappend(path->segments, segment);
		path->has_length |= segment->kind == SEGMENT_LENGTH;
		path->matches_many |=
			segment->at_any_depth ||
			(segment->kind != SEGMENT_LENGTH &&
			 list_length(segment->keys) + list_length(segment->indexes) != 1);
	}
}

JsonTreePath *
json_path_compile(const char *text, const char **problem)
{
	PathParser parser = {.text = text, .cursor = text};
	bool has_root = take(&parser, "$");
	JsonTreePath *path = parse_segments(&parser, false, has_root);

	if (peek(&parser) != '\0')
		expected(&parser, path->aggregate ? "the end" : "\".\" or \"[\"");
	*problem = parser.problem;
	return parser.problem ? nullptr : path;
}

JsonTreePath *
json_path_require(const char *text)
{
	const char *problem;
	JsonTreePath *path = json_path_compile(text, &problem);

	if (path == nullptr)
		ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
						errmsg("invalid JSONPath \"%s\"", text), errdetail("%s", problem)));
	return path;
}

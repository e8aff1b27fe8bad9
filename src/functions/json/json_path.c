/*-------------------------------------------------------------------------
 * json_path.c
 *	  Looks a JSONPath up in a tree.  What does not fit the path is no match.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "functions/common/cell_text.h"
#include "functions/json/json_path_syntax.h"
#include "functions/numbers/number.h"

/* For values that are neither equal nor in an order. */
constexpr int UNORDERED = 2;

static JsonNode *look_up(const JsonTreePath *path, JsonNode *start, JsonNode *root);

static int
sign_of(int value)
{
	return (value > 0) - (value < 0);
}

static int
compare_numbers(const JsonNode *a, const JsonNode *b)
{
	double left;
	double right;

	if (!parse_double(a->text, a->length, &left) ||
		!parse_double(b->text, b->length, &right))
		return UNORDERED;
	if (left != right)
		return left < right ? -1 : 1;
	return sign_of(json_compare_digits(json_tree_text(a), json_tree_text(b)));
}

/* -1, 0, 1 or UNORDERED.  Beside a number, a string is read as one. */
static int
compare_values(const JsonNode *a, const JsonNode *b)
{
	if (a == nullptr || b == nullptr)
		return UNORDERED;
	if (a->text && b->text && (a->kind == JSON_KIND_NUMBER || b->kind == JSON_KIND_NUMBER))
		return compare_numbers(a, b);
	if (a->kind != b->kind || list_length(a->items) != list_length(b->items))
		return UNORDERED;
	if (a->text)
		return sign_of(strcmp(a->text, b->text));

	check_stack_depth();
	foreach_ptr(JsonNode, item, a->items)
	{
		JsonNode *other = a->kind == JSON_KIND_OBJECT
							  ? json_tree_member(b, item->key)
							  : json_tree_element(b, foreach_current_index(item));

		CHECK_FOR_INTERRUPTS();
		if (compare_values(item, other) != 0)
			return UNORDERED;
	}
	return 0;
}

static bool
has_element(const JsonNode *array, const JsonNode *value)
{
	foreach_ptr(JsonNode, item, json_tree_elements(array))
	{
		CHECK_FOR_INTERRUPTS();
		if (compare_values(item, value) == 0)
			return true;
	}
	return false;
}

static bool
compare_sets(TestKind kind, const JsonNode *left, const JsonNode *right)
{
	int common = 0;

	if (!json_tree_is(left, JSON_KIND_ARRAY))
		return false;
	foreach_ptr(JsonNode, item, left->items)
		common += has_element(right, item);
	if (kind == TEST_SUBSET_OF)
		return common == list_length(left->items);
	return (common > 0) == (kind == TEST_ANY_OF);
}

/* Of an array, an object or a string; nullptr for all else. */
static JsonNode *
length_of(const JsonNode *node)
{
	if (node == nullptr || node->kind < JSON_KIND_STRING)
		return nullptr;

	int length = node->text ? pg_mbstrlen(node->text) : list_length(node->items);

	return json_tree_make(JSON_KIND_NUMBER, psprintf("%d", length));
}

static bool
compare(const PathTest *test, const JsonNode *left, const JsonNode *right)
{
	switch (test->kind)
	{
		case TEST_EXISTS:
			return left != nullptr;
		case TEST_MATCHES:
			return left && left->text && left->kind != JSON_KIND_NULL &&
				   regex_find(test->regex, left->text, left->length, 0);
		case TEST_IN:
		case TEST_NOT_IN:
			return has_element(right, left) == (test->kind == TEST_IN);
		case TEST_SUBSET_OF:
		case TEST_ANY_OF:
		case TEST_NONE_OF:
			return compare_sets(test->kind, left, right);
		case TEST_CONTAINS:
			if (json_tree_is(left, JSON_KIND_STRING))
				return json_tree_is(right, JSON_KIND_STRING) &&
					   strstr(left->text, right->text);
			return has_element(left, right);
		case TEST_SIZE:
			return compare_values(length_of(left), right) == 0;
		case TEST_EMPTY:
			return length_of(left) && json_tree_is(right, JSON_KIND_BOOLEAN) &&
				   (left->length == 0 && left->items == NIL) == (right->text[0] == 't');
		default:
			break;
	}

	int order = compare_values(left, right);

	if (order == 0)
		return test->kind == TEST_EQUAL || test->kind == TEST_AT_MOST ||
			   test->kind == TEST_AT_LEAST;
	if (order == -1 && (test->kind == TEST_LESS || test->kind == TEST_AT_MOST))
		return true;
	if (order == 1 && (test->kind == TEST_GREATER || test->kind == TEST_AT_LEAST))
		return true;
	return test->kind == TEST_DIFFERENT;
}

static JsonNode *
operand_value(const PathOperand *operand, JsonNode *current, JsonNode *root)
{
	if (operand->path == nullptr)
		return operand->literal;
	return look_up(operand->path, operand->from_root ? root : current, root);
}

static bool
passes(const PathTest *test, JsonNode *current, JsonNode *root)
{
	CHECK_FOR_INTERRUPTS();
	if (test->tests == NIL)
		return compare(test, operand_value(&test->left, current, root),
					   operand_value(&test->right, current, root));

	foreach_ptr(PathTest, part, test->tests)
	{
		if (passes(part, current, root) != (test->kind == TEST_AND))
			return test->kind == TEST_OR;
	}
	return test->kind != TEST_OR;
}

static List *
add_match(List *matches, JsonNode *node)
{
	return node ? lappend(matches, node) : matches;
}

static List *
add_slice(List *matches, const PathSegment *segment, const List *elements)
{
	int begin = json_slice_bound(segment->begin, list_length(elements));
	int end = json_slice_bound(segment->end, list_length(elements));

	for (int64 i = begin; i < end; i += segment->stride)
		matches = lappend(matches, list_nth(elements, i));
	return matches;
}

static List *
add_filtered(List *matches, const PathSegment *segment, JsonNode *node, JsonNode *root)
{
	/* An array's elements are tested, and an object itself. */
	if (node->kind == JSON_KIND_OBJECT && passes(segment->test, node, root))
		return lappend(matches, node);

	foreach_ptr(JsonNode, item, json_tree_elements(node))
	{
		bool has_own_turn = segment->at_any_depth && item->kind == JSON_KIND_OBJECT;

		if (!has_own_turn && passes(segment->test, item, root))
			matches = lappend(matches, item);
	}
	return matches;
}

static List *
add_selected(List *matches, const PathSegment *segment, JsonNode *node, JsonNode *root)
{
	switch (segment->kind)
	{
		case SEGMENT_MEMBERS:
			foreach_ptr(const char, key, segment->keys)
				matches = add_match(matches, json_tree_member(node, key));
			return matches;
		case SEGMENT_ELEMENTS:
			foreach_int(index, segment->indexes)
				matches = add_match(matches, json_tree_element(node, index));
			return matches;
		case SEGMENT_SLICE:
			return add_slice(matches, segment, json_tree_elements(node));
		case SEGMENT_CHILDREN:
			return list_concat(matches, node->items);
		case SEGMENT_FILTER:
			return add_filtered(matches, segment, node, root);
		case SEGMENT_LENGTH:
			return add_match(matches, length_of(node));
	}
	pg_unreachable();
}

static List *
add_matches(List *matches, const PathSegment *segment, JsonNode *node, JsonNode *root)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	matches = add_selected(matches, segment, node, root);
	foreach_ptr(JsonNode, item, segment->at_any_depth ? node->items : NIL)
		matches = add_matches(matches, segment, item, root);
	return matches;
}

/* Over the numbers in an array; nullptr if there are none. */
static JsonNode *
aggregate(PathAggregate function, const JsonNode *array)
{
	JsonNode *extreme = nullptr;
	double sum = 0;
	int count = 0;

	foreach_ptr(JsonNode, item, json_tree_elements(array))
	{
		double value;

		if (item->kind != JSON_KIND_NUMBER ||
			!parse_double(item->text, item->length, &value))
			continue;
		sum += value;
		if (count++ == 0 ||
			(function <= AGGREGATE_MAX &&
			 compare_numbers(item, extreme) == (function == AGGREGATE_MIN ? -1 : 1)))
			extreme = item;
	}
	if (count == 0 || function <= AGGREGATE_MAX)
		return extreme;

	StringInfo digits = makeStringInfo();

	append_double_text(digits, function == AGGREGATE_SUM ? sum : sum / count);
	return isfinite(sum) ? json_tree_make(JSON_KIND_NUMBER, digits->data) : nullptr;
}

static JsonNode *
look_up(const JsonTreePath *path, JsonNode *start, JsonNode *root)
{
	List *nodes = list_make1(start);
	JsonNode *result;

	foreach_ptr(PathSegment, segment, path->segments)
	{
		List *matches = NIL;

		foreach_ptr(JsonNode, node, nodes)
			matches = add_matches(matches, segment, node, root);
		list_free(nodes);
		nodes = matches;
	}
	if (nodes == NIL)
		return nullptr;

	result = path->matches_many ? json_tree_make_array(nodes) : linitial(nodes);
	return path->aggregate ? aggregate(path->aggregate, result) : result;
}

JsonNode *
json_path_lookup(const JsonTreePath *path, JsonNode *root)
{
	return root ? look_up(path, root, root) : nullptr;
}

JsonValue
json_path_value(const JsonTreePath *path, JsonValue root)
{
	if (path->matches_many || path->has_length || path->aggregate)
		return json_value_of_node(json_path_lookup(path, json_value_tree(&root)));

	JsonValue value = root;

	foreach_ptr(PathSegment, segment, path->segments)
		value = segment->kind == SEGMENT_MEMBERS
					? json_value_member(&value, linitial(segment->keys))
					: json_value_element(&value, linitial_int(segment->indexes));
	return value;
}

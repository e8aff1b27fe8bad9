/*-------------------------------------------------------------------------
 * patterns.c
 *	  Functions that match, replace and split.
 *
 * A pattern is a regex literal, or a string that is taken literally.  Only match()
 * reads a string as a regex.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "formula/function.h"
#include "functions/text/regex.h"

constexpr int AT_LAST = 1; /* the variant of rpartition() */

/* The regex in the second argument, or nullptr for a string. */
static Regex *
pattern_regex(const Call *call)
{
	return call->args[1].kind == KIND_REGEX ? call->args[1].regex->compiled : nullptr;
}

static bool
option_is_set(const Call *call)
{
	return call->count > 2 && value_matches(call->args[2]);
}

static void *
compile_whole(const Call *call, const char *pattern)
{
	const char *problem;
	Regex *regex = regex_try_compile(pattern, REGEX_WHOLE, &problem);

	if (regex)
		regex_set_label(regex, call->evaluator->label);
	return regex;
}

static Value
call_match(const Call *call)
{
	Value groups = array_value(nullptr, 0);

	if (call->args[1].kind == KIND_REGEX)
		call->args[1] = cstring_value(call->args[1].regex->source);

	Regex *regex = call_cached(call, 1, compile_whole);

	if (regex == nullptr)
		return error_value("match: not a valid regular expression");
	if (!regex_find(regex, call->args[0].text, call->args[0].length, 0))
		return NULL_VALUE;

	for (int i = 1; i <= regex_group_count(regex); i++)
	{
		Slice group = regex_group(regex, i);

		add_item(&groups, group.data ? slice_value(group) : NULL_VALUE);
	}
	return groups;
}

static void *
compile_replacement(const Call *call, const char *text)
{
	const char *problem;

	return regex_try_replacement(pattern_regex(call), slice_of_cstring(text), &problem);
}

static Value
call_replace(const Call *call)
{
	Regex *regex = pattern_regex(call);
	const RegexReplacement *replacement = nullptr;
	const char *problem = nullptr;

	if (regex == nullptr)
		return slice_value(slice_replace(TEXT_ARG(0), TEXT_ARG(1), TEXT_ARG(2)));

	if (call->term->args[1]->is_constant && call->term->args[2]->is_constant)
		replacement = call_cached(call, 2, compile_replacement);
	if (replacement == nullptr)
		replacement = regex_try_replacement(regex, TEXT_ARG(2), &problem);
	if (replacement)
		return slice_value(regex_replace(regex, TEXT_ARG(0), replacement, nullptr));

	/* Java reads the replacement only when there is something to replace. */
	if (regex_find(regex, call->args[0].text, call->args[0].length, 0))
		return error_value("replace: %s", problem);
	return call->args[0];
}

static void
infer_replace(Term *term)
{
	const Term *replacement = term->args[2];

	if (term->args[1]->kinds & KIND_REGEX &&
		(!replacement->is_constant || strpbrk(value_cstring(replacement->value), "$\\")))
		term->kinds |= KIND_ERROR;
}

/* NO_SLICE if the pattern does not occur. */
static Slice
find_pattern(const Call *call, bool wants_last)
{
	Regex *regex = pattern_regex(call);
	Slice string = TEXT_ARG(0);
	Slice found = NO_SLICE;

	if (regex == nullptr)
		return (Slice){(wants_last ? string_find_last : slice_find)(string, TEXT_ARG(1)),
					   call->args[1].length};

	for (bool matches = regex_find(regex, string.data, string.length, 0); matches;
		 matches = wants_last && regex_find_next(regex))
		found = regex_group(regex, 0);
	return found;
}

static Value
call_partition(const Call *call)
{
	Slice string = TEXT_ARG(0);
	Slice found = find_pattern(call, CALL_VARIANT == AT_LAST);
	Value parts = array_value(nullptr, 0);

	if (found.data == nullptr)
		found = (Slice){slice_end(string), 0};
	add_item(&parts, slice_value(slice_between(string.data, found.data)));
	if (!option_is_set(call))
		add_item(&parts, slice_value(found));
	add_item(&parts, slice_value(slice_between(slice_end(found), slice_end(string))));
	return parts;
}

static Value
split_at_spaces(Slice string, bool keeps_empty)
{
	Value pieces = array_value(nullptr, 0);
	const char *start = string.data;

	for (const char *next = start; next < slice_end(string);)
	{
		const char *here = next;

		if (!u_isWhitespace((UChar32) next_code_point(&next)))
			continue;
		if (keeps_empty || here > start)
			add_item(&pieces, slice_value(slice_between(start, here)));
		start = next;
	}
	if (keeps_empty || slice_end(string) > start)
		add_item(&pieces, slice_value(slice_between(start, slice_end(string))));
	return pieces;
}

static Value
split_at_string(Slice string, Slice separator, bool keeps_empty)
{
	Splitter splitter = {string, separator, true};
	Value pieces = array_value(nullptr, 0);
	Slice piece;

	/* A separator at the very end leaves an empty piece, even where others are dropped. */
	while (splitter_next(&splitter, &piece))
	{
		if (piece.length > 0 || keeps_empty || splitter.rest.data == nullptr)
			add_item(&pieces, slice_value(piece));
	}
	return pieces;
}

static Value
split_at_regex(Slice string, Regex *regex)
{
	Value pieces = array_value(nullptr, 0);

	foreach_ptr(Slice, piece, regex_split(regex, string))
		add_item(&pieces, slice_value(*piece));
	return pieces;
}

static Value
call_split(const Call *call)
{
	if (call->args[0].length == 0)
		return array_value(nullptr, 0);
	if (pattern_regex(call))
		return split_at_regex(TEXT_ARG(0), pattern_regex(call));
	if (call->args[1].length == 0)
		return split_at_spaces(TEXT_ARG(0), option_is_set(call));
	return split_at_string(TEXT_ARG(0), TEXT_ARG(1), option_is_set(call));
}

static Value
call_split_by_char_type(const Call *call)
{
	Value runs = array_value(nullptr, 0);
	int previous = -1;

	for (const char *next = call->args[0].text; next < slice_end(TEXT_ARG(0));)
	{
		const char *here = next;
		int category = (uint8) u_charType((UChar32) next_code_point(&next));

		if (category != previous)
			add_item(&runs, string_value(here, 0));
		runs.items[runs.length - 1].length += next - here;
		previous = category;
	}
	return runs;
}

static Value
call_split_by_lengths(const Call *call)
{
	Value pieces = array_value(nullptr, 0);
	Slice rest = TEXT_ARG(0);

	for (int i = 1; i < call->count; i++)
	{
		Slice piece = string_range(rest, 0, call->args[i].integer);

		add_item(&pieces, slice_value(piece));
		rest = slice_between(slice_end(piece), slice_end(rest));
	}
	return pieces;
}

/* clang-format off */
const Function pattern_functions[] = {
	{"match", "sp", KIND_ARRAY | KIND_NULL | KIND_ERROR, call_match, .elements = KIND_STRING | KIND_NULL,
	 DOC("match(s, regex)", "The groups of a regular expression that matches all of `s`; else null.", "match(\"AB-12\", /([A-Z]+)-(\\d+)/)")},
	{"partition", "sp|?", KIND_ARRAY, call_partition, .elements = KIND_STRING,
	 DOC("partition(s, pattern, [omit])", "What comes before the first occurrence, the occurrence unless `omit` is true, and what follows.", "partition(\"a:b:c\", \":\")")},
	{"replace", "sps", KIND_STRING, call_replace, .infer = infer_replace,
	 DOC("replace(s, pattern, replacement)", "Replaces every occurrence. After a regular expression, `$1` stands for a group.", "replace(\"Doe, Jo\", /(\\w+), (\\w+)/, \"$2 $1\")")},
	{"rpartition", "sp|?", KIND_ARRAY, call_partition, .elements = KIND_STRING, .variant = AT_LAST,
	 DOC("rpartition(s, pattern, [omit])", "Like `partition`, at the last occurrence.", "rpartition(\"a:b:c\", \":\", true)")},
	{"split", "sp|?", KIND_ARRAY, call_split, .elements = KIND_STRING,
	 DOC("split(s, pattern, [keep])", "The pieces between occurrences. With a string as pattern, empty ones are dropped unless `keep` is true.", "split(\"a;;b\", \";\")")},
	{"splitByCharType", "s", KIND_ARRAY, call_split_by_char_type, .elements = KIND_STRING,
	 DOC("splitByCharType(s)", "The runs of characters of one Unicode category.", "splitByCharType(\"XL42b\")")},
	{"splitByLengths", "si*", KIND_ARRAY, call_split_by_lengths, .elements = KIND_STRING,
	 DOC("splitByLengths(s, length, ...)", "Consecutive pieces of those lengths.", "splitByLengths(\"FR7630006\", 2, 2)")},
	{}
};
/* clang-format on */

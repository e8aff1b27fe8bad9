/*-------------------------------------------------------------------------
 * regex_edit.c
 *	  Replacing and splitting by regular expression, as Java does.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/text/regex.h"

/* Text, then a group unless this is the tail. */
typedef struct ReplacementPart
{
	StringInfoData literal;
	int group;
} ReplacementPart;

constexpr int NO_GROUP = -1;

struct RegexReplacement
{
	List *parts;
};

static ReplacementPart *
add_part(RegexReplacement *replacement)
{
	ReplacementPart *part = palloc_object(ReplacementPart);

	init_buffer(&part->literal, 0);
	part->group = NO_GROUP;
	replacement->parts = lappend(replacement->parts, part);
	return part;
}

static int
group_by_name(const Regex *regex, Slice name)
{
	for (int group = 1; group <= regex_group_count(regex); group++)
	{
		const char *known = regex_group_name(regex, group);

		if (known && slice_equals(name, slice_of_cstring(known)))
			return group;
	}
	return NO_GROUP;
}

/* Reads what follows a "$".  Returns what is wrong with it, or nullptr. */
static const char *
read_group(const Regex *regex, const char **position, int *group)
{
	const char *c = *position;
	const char *close = *c == '{' ? strchr(c, '}') : nullptr;

	if (close)
	{
		Slice name = slice_between(c + 1, close);

		*position = close + 1;
		*group = group_by_name(regex, name);
		return *group != NO_GROUP
				   ? nullptr
				   : psprintf("there is no group named \"%s\"", slice_to_cstring(name));
	}
	if (!isdigit((unsigned char) *c))
		return "$ must be followed by a group; write \\$ for a dollar sign";

	/* Further digits count only while there is such a group. */
	*group = *c++ - '0';
	while (isdigit((unsigned char) *c) &&
		   *group * 10 + (*c - '0') <= regex_group_count(regex))
		*group = *group * 10 + (*c++ - '0');
	*position = c;
	return *group <= regex_group_count(regex) ? nullptr
											  : psprintf("there is no group %d", *group);
}

RegexReplacement *
regex_try_replacement(const Regex *regex, Slice replacement, const char **problem)
{
	RegexReplacement *result = palloc0_object(RegexReplacement);
	ReplacementPart *part = add_part(result);

	*problem = nullptr;
	for (const char *c = slice_to_cstring(replacement); *c && *problem == nullptr;)
	{
		char first = *c++;

		if (first == '$')
		{
			*problem = read_group(regex, &c, &part->group);
			part = add_part(result);
		}
		else if (first != '\\')
			appendStringInfoChar(&part->literal, first);
		else if (*c)
			appendStringInfoChar(&part->literal, *c++);
		else
			*problem = "it ends in a backslash; write \\\\ for one";
	}
	return *problem ? nullptr : result;
}

RegexReplacement *
regex_replacement(const Regex *regex, Slice replacement)
{
	const char *problem;
	RegexReplacement *result = regex_try_replacement(regex, replacement, &problem);

	if (result == nullptr)
		ereport(ERROR, (errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
						errmsg("invalid replacement \"%s\": %s",
							   slice_to_cstring(replacement), problem)));
	return result;
}

Slice
regex_replace_keyed(Regex *regex, KeyedText *input, const RegexReplacement *replacement,
					bool *matched)
{
	bool found = regex_find(regex, input->key.data, input->key.length, 0);
	const char *rest = input->original.data;
	StringInfoData out;

	if (matched)
		*matched = found;
	if (!found)
		return input->original;

	init_buffer(&out, input->original.length);
	do
	{
		Slice match = keyed_original(input, regex_group(regex, 0));

		append_slice(&out, slice_between(rest, match.data));
		foreach_ptr(ReplacementPart, part, replacement->parts)
		{
			append_slice(&out, slice_of_buffer(&part->literal));
			if (part->group != NO_GROUP)
				append_slice(&out, keyed_original(input, regex_group(regex, part->group)));
		}
		rest = slice_end(match);
	} while (regex_find_next(regex));
	append_slice(&out, slice_between(rest, slice_end(input->original)));
	return slice_of_buffer(&out);
}

Slice
regex_replace(Regex *regex, Slice input, const RegexReplacement *replacement, bool *matched)
{
	KeyedText keyed =
		keyed_text(input.data ? input : slice_of_cstring(""), NORMALIZATION_EXACT);

	return regex_replace_keyed(regex, &keyed, replacement, matched);
}

List *
regex_split(Regex *regex, Slice input)
{
	const char *rest = input.data;
	List *pieces = NIL;

	for (bool found = regex_find(regex, input.data, input.length, 0); found;
		 found = regex_find_next(regex))
	{
		Slice match = regex_group(regex, 0);

		/* An empty match at the start has nothing to cut off. */
		if (slice_end(match) == input.data)
			continue;
		pieces = lappend(pieces, slice_box(slice_between(rest, match.data)));
		rest = slice_end(match);
	}
	if (pieces == NIL)
		return list_make1(slice_box(input));

	pieces = lappend(pieces, slice_box(slice_between(rest, slice_end(input))));
	while (pieces != NIL && ((Slice *) llast(pieces))->length == 0)
		pieces = list_delete_last(pieces);
	return pieces;
}

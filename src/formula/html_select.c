/*-------------------------------------------------------------------------
 * html_select.c
 *	  CSS selectors.
 *
 * A selector is applied as it is read, from the left, to a set of nodes.  Each part
 * takes one pass over the document, so nothing backtracks.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/formatting.h"

#include "formula/html.h"

typedef struct Selection
{
	const HtmlNode *root;
	bool *has; /* for each node from the root on */
	const char *next;
} Selection;

#define foreach_selected(i, selection)                                                     \
	for (int i = 0; i < (selection)->root->size; i++)                                      \
		if ((selection)->has[i])

static void
skip_spaces(Selection *selection)
{
	selection->next += strspn(selection->next, HTML_SPACES);
}

static char *
read_until(Selection *selection, const char *stops)
{
	size_t length = strcspn(selection->next, stops);

	selection->next += length;
	return pnstrdup(selection->next - length, length);
}

static char *
read_name(Selection *selection)
{
	return read_until(selection, HTML_SPACES ".#[]:,>+~*=^$()");
}

static bool
has_word(const char *words, const char *word)
{
	for (size_t length; *(words += strspn(words, HTML_SPACES)); words += length)
	{
		length = strcspn(words, HTML_SPACES);
		if (length == strlen(word) && pg_strncasecmp(words, word, length) == 0)
			return true;
	}
	return false;
}

/*
 * "op" is what precedes "=" in the selector, or "=" itself, or "]" for mere presence.
 * Only "#", for an id, minds case.
 */
static bool
value_fits(const char *value, char op, const char *wanted)
{
	size_t length = strlen(wanted);

	switch (op)
	{
		case ']':
			return true;
		case '#':
			return strcmp(value, wanted) == 0;
		case '=':
			return pg_strcasecmp(value, wanted) == 0;
		case '~':
			return has_word(value, wanted);
		case '^':
			return pg_strncasecmp(value, wanted, length) == 0;
		case '$':
			return strlen(value) >= length &&
				   pg_strcasecmp(value + strlen(value) - length, wanted) == 0;
		default:
			return strstr(asc_tolower(value, strlen(value)), asc_tolower(wanted, length)) !=
				   nullptr;
	}
}

static void
keep_by_attribute(Selection *selection, const char *name, char op, const char *wanted)
{
	foreach_selected(i, selection)
	{
		const char *value = html_attribute(selection->root + i, name);

		selection->has[i] = value && value_fits(value, op, wanted);
	}
}

/* In quotes, or up to the "]" */
static const char *
read_attribute_value(Selection *selection)
{
	skip_spaces(selection);

	char quote[] = {*selection->next, '\0'};

	if (quote[0] != '"' && quote[0] != '\'')
		return slice_to_cstring(slice_trim(slice_of_cstring(read_until(selection, "]"))));
	selection->next++;

	const char *value = read_until(selection, quote);

	selection->next += *selection->next != '\0';
	skip_spaces(selection);
	return value;
}

/* After the "[" */
static bool
apply_attribute(Selection *selection)
{
	skip_spaces(selection);

	const char *name = read_name(selection);
	const char *wanted = "";

	skip_spaces(selection);

	char op = *selection->next;

	if (op != ']')
	{
		selection->next += op != '\0' && strchr("^$*~", op);
		if (*selection->next++ != '=')
			return false;
		wanted = read_attribute_value(selection);
	}
	keep_by_attribute(selection, name, op, wanted);
	return *selection->next++ == ']';
}

/* After the ":" */
static bool
apply_position(Selection *selection)
{
	const char *name = read_name(selection);
	bool wants_last = strcmp(name, "last-child") == 0;
	long wanted = 1;

	if (strcmp(name, "nth-child") == 0 && *selection->next == '(')
	{
		char *end;

		wanted = strtol(selection->next + 1, &end, 10);
		if (*end != ')')
			return false;
		selection->next = end + 1;
	}
	else if (!wants_last && strcmp(name, "first-child") != 0)
		return false;

	for (const HtmlNode *parent = selection->root;
		 parent < selection->root + selection->root->size; parent++)
	{
		const HtmlNode *chosen = nullptr;
		long position = 0;

		foreach_child(child, parent)
		{
			if (child->tag && (wants_last || ++position == wanted))
				chosen = child;
		}
		foreach_child(child, parent)
		{
			if (child != chosen)
				selection->has[child - selection->root] = false;
		}
	}
	return true;
}

/* Narrows the selection by the likes of a.external[href]. */
static bool
apply_compound(Selection *selection)
{
	const char *start = selection->next;
	const char *tag = read_name(selection);

	selection->next += tag[0] == '\0' && *selection->next == '*';
	foreach_selected(i, selection)
	{
		const char *own = selection->root[i].tag;

		selection->has[i] =
			own && own[0] && (tag[0] == '\0' || pg_strcasecmp(own, tag) == 0);
	}

	while (*selection->next && strchr(".#[:", *selection->next))
	{
		char mark = *selection->next++;

		CHECK_FOR_INTERRUPTS();
		if (mark == '.')
			keep_by_attribute(selection, "class", '~', read_name(selection));
		else if (mark == '#')
			keep_by_attribute(selection, "id", '#', read_name(selection));
		else if (!(mark == '[' ? apply_attribute(selection) : apply_position(selection)))
			return false;
	}
	return selection->next > start;
}

/* Moves the selection to its descendants (' '), children, next or later siblings. */
static void
apply_combinator(Selection *selection, char combinator)
{
	const HtmlNode *root = selection->root;
	bool *related = palloc0_array(bool, root->size);

	for (int parent = 0; parent < root->size; parent++)
	{
		bool follows = false;

		foreach_child(child, root + parent)
		{
			int i = (int) (child - root);

			if (combinator == ' ' || combinator == '>')
				related[i] =
					selection->has[parent] || (combinator == ' ' && related[parent]);
			else if (child->tag)
			{
				related[i] = follows;
				follows = selection->has[i] || (combinator == '~' && follows);
			}
		}
	}
	pfree(selection->has);
	selection->has = related;
}

/* Up to a comma or the end */
static bool
apply_selector(Selection *selection)
{
	skip_spaces(selection);
	memset(selection->has, *selection->next != '>', selection->root->size);
	selection->has[0] = true;
	if (*selection->next != '>' && !apply_compound(selection))
		return false;

	for (;;)
	{
		char combinator = ' ';

		CHECK_FOR_INTERRUPTS();
		skip_spaces(selection);
		if (*selection->next == '\0' || *selection->next == ',')
			return true;
		if (strchr(">+~", *selection->next))
			combinator = *selection->next++;
		skip_spaces(selection);

		apply_combinator(selection, combinator);
		if (!apply_compound(selection))
			return false;
	}
}

Value
html_select(HtmlNode *root, const char *selector)
{
	Selection selection = {root, palloc_array(bool, root->size), selector};
	bool *matches = palloc0_array(bool, root->size);
	Value elements = array_value(nullptr, 0);

	do
	{
		if (!apply_selector(&selection))
			return error_value("select: the selector is not valid, or not supported");
		for (int i = 0; i < root->size; i++)
			matches[i] |= selection.has[i];
	} while (*selection.next++ == ',');

	for (int i = 0; i < root->size; i++)
	{
		if (matches[i])
			add_item(&elements, (Value){.kind = KIND_ELEMENT, .element = root + i});
	}
	return elements;
}

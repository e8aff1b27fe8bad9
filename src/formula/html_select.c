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

/* "op" is what precedes "=" in the selector, or "=" itself, or "]" for mere presence. */
static bool
value_fits(const char *value, char op, const char *wanted)
{
	size_t length = strlen(wanted);

	if (op == ']' || op == '~')
		return op == ']' || has_word(value, wanted);
	if (op == '=')
		return pg_strcasecmp(value, wanted) == 0;

	for (size_t start = 0, end = strlen(value); start + length <= end; start++)
	{
		bool is_in_place = op == '*' || (op == '^' ? start == 0 : start + length == end);

		if (is_in_place && pg_strncasecmp(value + start, wanted, length) == 0)
			return true;
	}
	return false;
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

/* After the "[" */
static bool
apply_attribute(Selection *selection)
{
	const char *name = read_name(selection);
	char op = *selection->next;
	const char *wanted = "";

	if (op != ']')
	{
		selection->next += op != '\0' && strchr("^$*~", op);
		if (*selection->next++ != '=')
			return false;

		char quote[] = {*selection->next, '\0'};

		if (quote[0] != '"' && quote[0] != '\'')
			wanted = read_until(selection, "]");
		else
		{
			selection->next++;
			wanted = read_until(selection, quote);
			selection->next += *selection->next != '\0';
		}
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
		const HtmlNode *chosen = NULL;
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
			keep_by_attribute(selection, "id", '=', read_name(selection));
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
	selection->next += strspn(selection->next, HTML_SPACES);
	memset(selection->has, *selection->next != '>', selection->root->size);
	selection->has[0] = true;
	if (*selection->next != '>' && !apply_compound(selection))
		return false;

	for (;;)
	{
		char combinator = ' ';

		CHECK_FOR_INTERRUPTS();
		selection->next += strspn(selection->next, HTML_SPACES);
		if (*selection->next == '\0' || *selection->next == ',')
			return true;
		if (strchr(">+~", *selection->next))
			combinator = *selection->next++;
		selection->next += strspn(selection->next, HTML_SPACES);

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
	Value elements = array_value(NULL, 0);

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

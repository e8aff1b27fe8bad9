/*-------------------------------------------------------------------------
 * html.c
 *	  Functions on HTML.
 *
 * libxml2 parses, and its tree is copied and freed at once, so that a value needs
 * no more care than any other.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <libxml/HTMLparser.h>

#include "miscadmin.h"

#include "formula/function.h"
#include "formula/html.h"

#define PARSE_OPTIONS                                                                      \
	(HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |   \
	 HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE)

/* Each between spaces */
#define BLOCK_TAGS                                                                         \
	" address article aside blockquote body br caption dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section summary table tbody td tfoot th thead title tr ul "
#define VOID_TAGS " area base br col embed hr img input link meta source track wbr "
#define CODE_TAGS " script style "

typedef struct Document
{
	HtmlNode *nodes;
	int count;
	int room;
} Document;

static bool
is_among(const HtmlNode *node, const char *tags)
{
	char word[NAMEDATALEN];

	if (node->tag == NULL)
		return false;
	snprintf(word, sizeof(word), " %s ", node->tag);
	return strstr(tags, word) != NULL;
}

static char *
copy_text(const xmlChar *text)
{
	const char *string = text ? (const char *) text : "";

	return pnstrdup(string, pg_encoding_verifymbstr(PG_UTF8, string, (int) strlen(string)));
}

/* Returns its place.  A parent's size is set once its children are in. */
static int
add_node(Document *document, HtmlNode node)
{
	CHECK_FOR_INTERRUPTS();
	if (document->count == document->room)
	{
		document->room *= 2;
		document->nodes = repalloc(document->nodes, sizeof(HtmlNode) * document->room);
	}
	node.size = 1;
	document->nodes[document->count] = node;
	return document->count++;
}

static void
end_node(Document *document, int place)
{
	document->nodes[place].size = document->count - place;
}

static void
copy_children(Document *document, int parent, const xmlNode *first)
{
	int holder = parent;

	check_stack_depth();
	for (const xmlNode *node = first; node; node = node->next)
	{
		HtmlNode copy = {0};

		if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE)
			copy.text = copy_text(node->content);
		else if (node->type == XML_ELEMENT_NODE)
			copy.tag = copy_text(node->name);
		else
			continue;

		for (const xmlAttr *attribute = copy.tag ? node->properties : NULL; attribute;
			 attribute = attribute->next)
		{
			copy.attributes = lappend(copy.attributes, copy_text(attribute->name));
			copy.attributes = lappend(
				copy.attributes,
				copy_text(attribute->children ? attribute->children->content : NULL));
		}

		/* Browsers put rows in a tbody, and selectors are written for what they show. */
		if (copy.tag && !is_among(&copy, " tr "))
			holder = parent;
		else if (copy.tag && is_among(&document->nodes[holder], " table "))
			holder = add_node(document, (HtmlNode){.tag = "tbody"});

		int place = add_node(document, copy);

		copy_children(document, place, copy.tag ? node->children : NULL);
		end_node(document, holder);
	}
	end_node(document, parent);
}

static Value
call_parse_html(const Call *call)
{
	Document *document = palloc_object(Document);

	*document = (Document){.nodes = palloc_array(HtmlNode, 16), .room = 16};
	add_node(document, (HtmlNode){.tag = ""});

	/* Bare text would otherwise be put in a paragraph. */
	Slice html = slice_trim(TEXT_ARG(0));
	const char *source =
		psprintf("%s%s", html.length > 0 && html.data[0] == '<' ? "" : "<body>",
				 slice_to_cstring(html));
	xmlDoc *parsed =
		htmlReadMemory(source, (int) strlen(source), NULL, "UTF-8", PARSE_OPTIONS);

	PG_TRY();
	{
		copy_children(document, 0, parsed ? parsed->children : NULL);
	}
	PG_FINALLY();
	{
		xmlFreeDoc(parsed);
	}
	PG_END_TRY();
	return (Value){.kind = KIND_ELEMENT, .element = document->nodes};
}

const char *
html_attribute(const HtmlNode *element, const char *name)
{
	for (int i = 0; i < list_length(element->attributes); i += 2)
	{
		if (pg_strcasecmp(list_nth(element->attributes, i), name) == 0)
			return list_nth(element->attributes, i + 1);
	}
	return NULL;
}

static Value
call_html_attr(const Call *call)
{
	const char *value = html_attribute(call->args[0].element, value_cstring(call->args[1]));

	return cstring_value(value ? value : "");
}

static Value
call_select(const Call *call)
{
	return html_select(call->args[0].element, value_cstring(call->args[1]));
}

static void
append_collapsed(StringInfo out, const char *text)
{
	while (*text)
	{
		pg_wchar code = next_code_point(&text);
		bool is_space = code == 0xA0 || (code <= ' ' && strchr(" \t\n\f\r", (int) code));

		if (!is_space)
			append_code_point(out, code);
		else if (out->len > 0 && out->data[out->len - 1] != ' ')
			appendStringInfoChar(out, ' ');
	}
}

static void
append_text(StringInfo out, const HtmlNode *element, bool is_deep)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (is_among(element, CODE_TAGS))
		return;

	foreach_child(child, element)
	{
		const char *gap = is_among(child, is_deep ? BLOCK_TAGS : " br ") ? " " : "";

		append_collapsed(out, child->text ? child->text : gap);
		if (is_deep)
			append_text(out, child, true);
		append_collapsed(out, gap);
	}
}

/* htmlText() and ownText() */
static Value
call_text(const Call *call)
{
	StringInfoData out;

	init_buffer(&out, 0);
	append_text(&out, call->args[0].element, term_calls(call->term, "htmlText"));
	return slice_value(slice_trim(slice_of_buffer(&out)));
}

static void
append_escaped(StringInfo out, const char *text, bool in_attribute)
{
	while (*text)
	{
		pg_wchar code = next_code_point(&text);

		if (code == '&' || code == 0xA0)
			appendStringInfoString(out, code == '&' ? "&amp;" : "&nbsp;");
		else if (in_attribute && code == '"')
			appendStringInfoString(out, "&quot;");
		else if (!in_attribute && (code == '<' || code == '>'))
			appendStringInfoString(out, code == '<' ? "&lt;" : "&gt;");
		else
			append_code_point(out, code);
	}
}

static void
append_inner_html(StringInfo out, const HtmlNode *element)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	foreach_child(child, element)
	{
		if (child->tag)
			append_html(out, child);
		else if (is_among(element, CODE_TAGS))
			appendStringInfoString(out, child->text);
		else
			append_escaped(out, child->text, false);
	}
}

void
append_html(StringInfo out, const HtmlNode *element)
{
	if (element->tag[0] == '\0')
	{
		append_inner_html(out, element);
		return;
	}

	appendStringInfo(out, "<%s", element->tag);
	for (int i = 0; i < list_length(element->attributes); i += 2)
	{
		appendStringInfo(out, " %s=\"", (char *) list_nth(element->attributes, i));
		append_escaped(out, list_nth(element->attributes, i + 1), true);
		appendStringInfoChar(out, '"');
	}
	appendStringInfoChar(out, '>');
	append_inner_html(out, element);
	if (!is_among(element, VOID_TAGS))
		appendStringInfo(out, "</%s>", element->tag);
}

static Value
call_inner_html(const Call *call)
{
	StringInfoData out;

	init_buffer(&out, 0);
	append_inner_html(&out, call->args[0].element);
	return slice_value(slice_trim(slice_of_buffer(&out)));
}

/* clang-format off */
const Function html_functions[] = {
	{"parseHtml", "s", KIND_ELEMENT, call_parse_html,
	 DOC("parseHtml(s)", "The document that some HTML stands for, with its faults mended.", "parseHtml(\"<b>bold\")")},
	{"select", "es", KIND_ARRAY | KIND_ERROR, call_select, .elements = KIND_ELEMENT,
	 DOC("select(element, selector)", "The elements that match a CSS selector: tags, `.class`, `#id`, `[attribute=value]`, combinators and `:first-child`, `:last-child`, `:nth-child(n)`.", "parseHtml(\"<i>a</i><i class=x>b</i>\").select(\"i.x\")[0]")},
	{"htmlAttr", "es", KIND_STRING, call_html_attr,
	 DOC("htmlAttr(element, name)", "The value of an attribute; empty if there is none.", "parseHtml(\"<img src=a.png>\").select(\"img\")[0].htmlAttr(\"src\")")},
	{"htmlText", "e", KIND_STRING, call_text,
	 DOC("htmlText(element)", "All the text in the element, with white space collapsed.", "parseHtml(\"<p>one</p><p>two\").htmlText()")},
	{"ownText", "e", KIND_STRING, call_text,
	 DOC("ownText(element)", "The text directly in the element.", "parseHtml(\"<p>a <b>b</b> c\").select(\"p\")[0].ownText()")},
	{"innerHtml", "e", KIND_STRING, call_inner_html,
	 DOC("innerHtml(element)", "The markup in the element.", "parseHtml(\"<p>a <b>b</b>\").select(\"p\")[0].innerHtml()")},
	{0}
};
/* clang-format on */

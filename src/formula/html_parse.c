/*-------------------------------------------------------------------------
 * html_parse.c
 *	  From HTML to a document.
 *
 * libxml2 reports tags and text as it reads, and builds no tree of its own, so a
 * document needs no more care than any other value.  Its push parser is quicker
 * still, but drops text at the end of malformed input.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>

#include "miscadmin.h"

#include "formula/html.h"
#include "functions/common/ascii.h"

constexpr int PARSE_OPTIONS = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR |
							  HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
							  HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE;

/* As in browsers, deeper elements become siblings, so no walk overflows the stack. */
constexpr int MAX_DEPTH = 512;

constexpr int FIRST_ROOM = 16;

typedef struct KnownTag
{
	const char *name;
	int traits;
} KnownTag;

/* In order, for a binary search */
/* clang-format off */
static const KnownTag known_tags[] = {
	{"address", TAG_BLOCK}, {"area", TAG_VOID}, {"article", TAG_BLOCK},
	{"aside", TAG_BLOCK}, {"base", TAG_VOID}, {"blockquote", TAG_BLOCK},
	{"body", TAG_BLOCK}, {"br", TAG_BLOCK | TAG_BREAK | TAG_VOID},
	{"caption", TAG_BLOCK}, {"col", TAG_VOID}, {"dd", TAG_BLOCK}, {"details", TAG_BLOCK},
	{"div", TAG_BLOCK}, {"dl", TAG_BLOCK}, {"dt", TAG_BLOCK}, {"embed", TAG_VOID},
	{"fieldset", TAG_BLOCK}, {"figcaption", TAG_BLOCK}, {"figure", TAG_BLOCK},
	{"footer", TAG_BLOCK}, {"form", TAG_BLOCK}, {"h1", TAG_BLOCK}, {"h2", TAG_BLOCK},
	{"h3", TAG_BLOCK}, {"h4", TAG_BLOCK}, {"h5", TAG_BLOCK}, {"h6", TAG_BLOCK},
	{"head", TAG_BLOCK}, {"header", TAG_BLOCK}, {"hr", TAG_BLOCK | TAG_VOID},
	{"html", TAG_BLOCK}, {"img", TAG_VOID}, {"input", TAG_VOID}, {"li", TAG_BLOCK},
	{"link", TAG_VOID}, {"main", TAG_BLOCK}, {"meta", TAG_VOID}, {"nav", TAG_BLOCK},
	{"ol", TAG_BLOCK}, {"option", TAG_BLOCK}, {"p", TAG_BLOCK}, {"pre", TAG_BLOCK},
	{"script", TAG_CODE}, {"section", TAG_BLOCK}, {"source", TAG_VOID},
	{"style", TAG_CODE}, {"summary", TAG_BLOCK}, {"table", TAG_BLOCK},
	{"tbody", TAG_BLOCK}, {"td", TAG_BLOCK}, {"tfoot", TAG_BLOCK}, {"th", TAG_BLOCK},
	{"thead", TAG_BLOCK}, {"title", TAG_BLOCK}, {"tr", TAG_BLOCK}, {"track", TAG_VOID},
	{"ul", TAG_BLOCK}, {"wbr", TAG_VOID},
};
/* clang-format on */

typedef struct OpenElement
{
	int node;
	bool is_implied; /* by us, so the parser will not end it */
} OpenElement;

typedef struct Builder
{
	HtmlNode *nodes;
	int count;
	int room;

	OpenElement open[MAX_DEPTH + 2]; /* from the document inwards */
	int depth;
	int ended_early; /* elements that were too deep, and that the parser has yet to end */

	ErrorData *error;
} Builder;

/* What the parser has read: a start tag, else text, else an end tag. */
typedef struct Event
{
	const char *tag;
	const xmlChar **attributes;
	Slice text;
} Event;

static int
compare_tag(const void *name, const void *known)
{
	return strcmp(name, ((const KnownTag *) known)->name);
}

static int
traits_of(const char *tag)
{
	const KnownTag *known =
		bsearch(tag, known_tags, lengthof(known_tags), sizeof(KnownTag), compare_tag);

	return known ? known->traits : 0;
}

static Slice
copy_text(Slice text)
{
	text.length = pg_encoding_verifymbstr(PG_UTF8, text.data, text.length);
	return (Slice){slice_to_cstring(text), text.length};
}

static char *
copy_string(const void *string)
{
	return unconstify(char *, copy_text(slice_of_cstring(string ? string : "")).data);
}

static int
add_node(Builder *builder, HtmlNode node)
{
	if (builder->count == builder->room)
	{
		builder->room *= 2;
		builder->nodes = repalloc(builder->nodes, sizeof(HtmlNode) * builder->room);
	}
	node.size = 1;
	builder->nodes[builder->count] = node;
	return builder->count++;
}

static void
open_element(Builder *builder, const char *tag, List *attributes, bool is_implied)
{
	int node = add_node(
		builder,
		(HtmlNode){.tag = tag, .attributes = attributes, .traits = traits_of(tag)});

	builder->open[builder->depth++] = (OpenElement){node, is_implied};
}

static void
close_element(Builder *builder)
{
	int node = builder->open[--builder->depth].node;

	builder->nodes[node].size = builder->count - node;
}

static void
start_element(Builder *builder, const char *tag, const xmlChar **attributes)
{
	const OpenElement *parent = &builder->open[builder->depth - 1];
	bool is_row = strcmp(tag, "tr") == 0;
	List *copies = NIL;

	for (int i = 0; attributes && attributes[i]; i += 2)
		copies = lappend(lappend(copies, copy_string(attributes[i])),
						 copy_string(attributes[i + 1]));

	/* Browsers put rows in a tbody, and selectors are written for what they show. */
	if (parent->is_implied && !is_row)
		close_element(builder);
	else if (is_row && strcmp(builder->nodes[parent->node].tag, "table") == 0)
		open_element(builder, "tbody", NIL, true);

	while (builder->depth > MAX_DEPTH)
	{
		builder->ended_early += !builder->open[builder->depth - 1].is_implied;
		close_element(builder);
	}
	open_element(builder, copy_string(tag), copies, false);
}

static void
end_element(Builder *builder)
{
	if (builder->depth <= MAX_DEPTH && builder->ended_early > 0)
	{
		builder->ended_early--;
		return;
	}
	if (builder->open[builder->depth - 1].is_implied)
		close_element(builder);
	if (builder->depth > 1)
		close_element(builder);
}

/* An error that jumped over the parser would leak what it holds, so it waits. */
static void
handle_event(htmlParserCtxtPtr parser, Event event)
{
	Builder *builder = parser->_private;
	MemoryContext memory = CurrentMemoryContext;

	if (builder->error)
		return;

	PG_TRY();
	{
		CHECK_FOR_INTERRUPTS();
		if (event.tag)
			start_element(builder, event.tag, event.attributes);
		else if (event.text.data)
			add_node(builder, (HtmlNode){.text = copy_text(event.text)});
		else
			end_element(builder);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);
		builder->error = CopyErrorData();
		FlushErrorState();
		xmlStopParser(parser);
	}
	PG_END_TRY();
}

static void
on_start_tag(void *parser, const xmlChar *name, const xmlChar **attributes)
{
	handle_event(parser, (Event){.tag = (const char *) name, .attributes = attributes});
}

static void
on_end_tag(void *parser, const xmlChar *name)
{
	handle_event(parser, (Event){});
}

static void
on_text(void *parser, const xmlChar *text, int length)
{
	handle_event(parser, (Event){.text = {(const char *) text, length}});
}

static void
run_parser(Builder *builder, Slice html)
{
	htmlParserCtxtPtr parser = htmlCreateMemoryParserCtxt(html.data, html.length);

	if (parser == nullptr)
		ereport(ERROR, (errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory")));

	*parser->sax = (htmlSAXHandler){.startElement = on_start_tag,
									.endElement = on_end_tag,
									.characters = on_text,
									.ignorableWhitespace = on_text,
									.cdataBlock = on_text};
	parser->_private = builder;
	htmlCtxtUseOptions(parser, PARSE_OPTIONS);
	xmlSwitchEncoding(parser, XML_CHAR_ENCODING_UTF8);
	htmlParseDocument(parser);
	htmlFreeParserCtxt(parser);
	if (builder->error)
		ReThrowError(builder->error);
}

static bool
starts_with_markup(Slice html)
{
	return html.length > 1 && html.data[0] == '<' &&
		   (is_ascii_letter(html.data[1]) || strchr("!?", html.data[1]));
}

HtmlNode *
html_parse(Slice html)
{
	Builder builder = {.nodes = palloc_array(HtmlNode, FIRST_ROOM), .room = FIRST_ROOM};

	/* Bare text would otherwise be put in a paragraph. */
	html = slice_trim(html);
	if (!starts_with_markup(html))
		html = slice_of_cstring(psprintf("<body>%s", slice_to_cstring(html)));

	open_element(&builder, "", NIL, false);
	run_parser(&builder, html);
	while (builder.depth > 0)
		close_element(&builder);
	return builder.nodes;
}

/*-------------------------------------------------------------------------
 * html.h
 *	  A parsed HTML document.
 *
 * Its nodes are one array in document order, so a node's descendants follow it.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_HTML_H
#define PREPARE_FORMULA_HTML_H

#include "formula/value.h"

#define HTML_SPACES " \t\n\r\f"

constexpr int TAG_BLOCK = 0x1; /* its text is set apart from what is around it */
constexpr int TAG_BREAK = 0x2; /* sets apart the text on either side */
constexpr int TAG_VOID = 0x4;  /* has no end tag */
constexpr int TAG_CODE = 0x8;  /* its content is neither text nor markup */

typedef struct HtmlNode
{
	const char *tag;  /* in lower case; "" for the document and nullptr for text */
	Slice text;		  /* of a text node; several may follow each other */
	List *attributes; /* alternating names and values */
	int traits;
	int size; /* itself and its descendants */
} HtmlNode;

#define foreach_child(child, parent)                                                       \
	for (const HtmlNode *child = (parent) + 1; child < (parent) + (parent)->size;          \
		 child += child->size)

/* In html_parse.c.  Returns the document, whatever the text. */
extern HtmlNode *html_parse(Slice html);

/* In html.c */
extern const char *html_attribute(const HtmlNode *element,
								  const char *name); /* or nullptr */
extern void append_html(StringInfo out, const HtmlNode *element);

/* In html_select.c.  The matches among "root" and its descendants, or an error. */
extern Value html_select(HtmlNode *root, const char *selector);

#endif

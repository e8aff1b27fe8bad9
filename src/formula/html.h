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

typedef struct HtmlNode
{
	const char *tag;  /* in lower case; "" for the document and NULL for text */
	const char *text; /* of a text node */
	List *attributes; /* alternating names and values */
	int size;		  /* itself and its descendants */
} HtmlNode;

#define foreach_child(child, parent)                                                       \
	for (const HtmlNode *child = (parent) + 1; child < (parent) + (parent)->size;          \
		 child += child->size)

/* In html.c */
extern const char *html_attribute(const HtmlNode *element, const char *name); /* or NULL */
extern void append_html(StringInfo out, const HtmlNode *element);

/* In html_select.c.  The matches among "root" and its descendants, or an error. */
extern Value html_select(HtmlNode *root, const char *selector);

#endif

/*-------------------------------------------------------------------------
 * html.c
 *	  Functions on HTML, and writing it as text or markup.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "formula/function.h"
#include "formula/html.h"

constexpr int NO_BREAK_SPACE = 0xA0;

constexpr int DEEP = 1; /* the variant of htmlText() */

static Value
call_parse_html(const Call *call)
{
	return (Value){.kind = KIND_ELEMENT, .element = html_parse(TEXT_ARG(0))};
}

const char *
html_attribute(const HtmlNode *element, const char *name)
{
	for (int i = 0; i < list_length(element->attributes); i += 2)
	{
		if (pg_strcasecmp(list_nth(element->attributes, i), name) == 0)
			return list_nth(element->attributes, i + 1);
	}
	return nullptr;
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
append_gap(StringInfo out)
{
	if (out->len > 0 && out->data[out->len - 1] != ' ')
		appendStringInfoCharMacro(out, ' ');
}

static void
append_collapsed(StringInfo out, Slice text)
{
	for (const char *next = text.data; next < slice_end(text);)
	{
		const char *here = next;
		pg_wchar code = next_code_point(&next);

		if (code == NO_BREAK_SPACE || (code <= ' ' && strchr(HTML_SPACES, (int) code)))
			append_gap(out);
		else
			append_slice(out, slice_between(here, next));
	}
}

static void
append_text(StringInfo out, const HtmlNode *element, bool is_deep)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (element->traits & TAG_CODE)
		return;

	foreach_child(child, element)
	{
		bool is_apart = child->traits & (is_deep ? TAG_BLOCK : TAG_BREAK);

		if (is_apart)
			append_gap(out);
		if (child->tag == nullptr)
			append_collapsed(out, child->text);
		else if (is_deep)
			append_text(out, child, true);
		if (is_apart)
			append_gap(out);
	}
}

/* htmlText() and ownText() */
static Value
call_text(const Call *call)
{
	StringInfoData out;

	init_buffer(&out, EXPECTED_TEXT_LENGTH);
	append_text(&out, call->args[0].element, CALL_VARIANT == DEEP);
	return slice_value(slice_trim(slice_of_buffer(&out)));
}

static void
append_escaped(StringInfo out, Slice text, bool in_attribute)
{
	for (const char *next = text.data; next < slice_end(text);)
	{
		pg_wchar code = next_code_point(&next);

		if (code == '&' || code == NO_BREAK_SPACE)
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
		else if (element->traits & TAG_CODE)
			append_slice(out, child->text);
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
		append_escaped(out, slice_of_cstring(list_nth(element->attributes, i + 1)), true);
		appendStringInfoChar(out, '"');
	}
	appendStringInfoChar(out, '>');
	append_inner_html(out, element);
	if (!(element->traits & TAG_VOID))
		appendStringInfo(out, "</%s>", element->tag);
}

static Value
call_inner_html(const Call *call)
{
	StringInfoData out;

	init_buffer(&out, EXPECTED_TEXT_LENGTH);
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
	{"htmlText", "e", KIND_STRING, call_text, .variant = DEEP,
	 DOC("htmlText(element)", "All the text in the element, with white space collapsed.", "parseHtml(\"<p>one</p><p>two\").htmlText()")},
	{"ownText", "e", KIND_STRING, call_text,
	 DOC("ownText(element)", "The text directly in the element.", "parseHtml(\"<p>a <b>b</b> c\").select(\"p\")[0].ownText()")},
	{"innerHtml", "e", KIND_STRING, call_inner_html,
	 DOC("innerHtml(element)", "The markup in the element.", "parseHtml(\"<p>a <b>b</b>\").select(\"p\")[0].innerHtml()")},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * escapes.c
 *	  escape() and unescape(), for each of their modes.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <libxml/HTMLparser.h>

#include "miscadmin.h"

#include "formula/function.h"
#include "functions/text/escape.h"

constexpr int DECODING = 1; /* the variant of unescape() */

static const char javascript_letters[] = "btnfr";
static const char javascript_controls[] = "\b\t\n\f\r";

static Slice
url_escape(Slice input)
{
	return url_encode(input, true);
}

static Slice
xml_only_unescape(Slice input)
{
	return xml_unescape(input, nullptr);
}

static Slice
html_escape(Slice input)
{
	const char *copied = input.data;
	StringInfoData out;

	init_buffer(&out, input.length);
	for (const char *next = input.data; next < slice_end(input);)
	{
		const char *here = next;
		pg_wchar code = next_code_point(&next);

		if (code <= 0x7F && code != '&' && code != '<' && code != '>' && code != '"')
			continue;

		const htmlEntityDesc *entity = htmlEntityValueLookup(code);

		CHECK_FOR_INTERRUPTS();
		append_slice(&out, slice_between(copied, here));
		if (entity)
			appendStringInfo(&out, "&%s;", entity->name);
		else
			appendStringInfo(&out, "&#%u;", code);
		copied = next;
	}
	append_slice(&out, slice_between(copied, slice_end(input)));
	return slice_of_buffer(&out);
}

static pg_wchar
html_entity(Slice name)
{
	const htmlEntityDesc *entity =
		htmlEntityLookup((const xmlChar *) slice_to_cstring(name));

	return entity ? entity->value : 0;
}

static Slice
html_unescape(Slice input)
{
	return xml_unescape(input, html_entity);
}

static bool
needs_csv_quotes(Slice input)
{
	return strpbrk(slice_to_cstring(input), ",\"\r\n") != nullptr;
}

static Slice
csv_escape(Slice input)
{
	if (!needs_csv_quotes(input))
		return input;

	Slice doubled = slice_replace(input, slice_of_cstring("\""), slice_of_cstring("\"\""));

	return slice_of_cstring(psprintf("\"%.*s\"", doubled.length, doubled.data));
}

/* Only quotes that escaping would have added are removed. */
static Slice
csv_unescape(Slice input)
{
	if (input.length < 2 || input.data[0] != '"' || slice_end(input)[-1] != '"')
		return input;

	Slice inside = slice_between(input.data + 1, slice_end(input) - 1);

	if (!needs_csv_quotes(inside))
		return input;
	return slice_replace(inside, slice_of_cstring("\"\""), slice_of_cstring("\""));
}

static Slice
javascript_escape(Slice input)
{
	StringInfoData out;

	init_buffer(&out, input.length);
	for (const char *next = input.data; next < slice_end(input);)
	{
		pg_wchar code = next_code_point(&next);
		const char *control =
			code < ' ' ? strchr(javascript_controls, (int) code) : nullptr;

		CHECK_FOR_INTERRUPTS();
		if (control)
			appendStringInfo(&out, "\\%c",
							 javascript_letters[control - javascript_controls]);
		else if (code < ' ' || code > 0x7F)
			append_unicode_escape(&out, code, true);
		else
		{
			if (strchr("'\"\\/", (int) code))
				appendStringInfoChar(&out, '\\');
			appendStringInfoCharMacro(&out, (char) code);
		}
	}
	return slice_of_buffer(&out);
}

static Slice
javascript_unescape(Slice input)
{
	const char *end = slice_end(input);
	StringInfoData out;

	init_buffer(&out, input.length);
	for (const char *next = input.data; next < end; next++)
	{
		bool is_escape = *next == '\\' && next + 1 < end;
		pg_wchar code;

		CHECK_FOR_INTERRUPTS();
		if (is_escape && next[1] == 'u')
		{
			int length = read_unicode_escape(slice_between(next, end), &code);

			if (length == 0 || !is_text_code_point(code))
				return NO_SLICE;
			append_code_point(&out, code);
			next += length - 1;
			continue;
		}

		const char *letter = is_escape ? strchr(javascript_letters, *++next) : nullptr;

		appendStringInfoChar(&out, letter ? javascript_controls[letter - javascript_letters]
										  : *next);
	}
	return slice_of_buffer(&out);
}

static Value
call_escape(const Call *call)
{
	static const struct
	{
		const char *name;
		Slice (*escape)(Slice input);
		Slice (*unescape)(Slice input);
	} modes[] = {
		{"url", url_escape, url_decode},
		{"xml", xml_escape, xml_only_unescape},
		{"html", html_escape, html_unescape},
		{"csv", csv_escape, csv_unescape},
		{"javascript", javascript_escape, javascript_unescape},
	};

	for (size_t i = 0; i < lengthof(modes); i++)
	{
		if (!string_is(call->args[1], modes[i].name))
			continue;

		Slice result =
			(CALL_VARIANT == DECODING ? modes[i].unescape : modes[i].escape)(TEXT_ARG(0));

		return result.data ? slice_value(result)
						   : error_value("unescape: an escape is malformed");
	}
	return error_value("%s: the mode must be url, xml, html, csv or javascript",
					   call->term->function->name);
}

/* clang-format off */
const Function escape_functions[] = {
	{"escape", "ss", KIND_STRING | KIND_ERROR, call_escape,
	 DOC("escape(s, mode)", "Escapes text for `url`, `xml`, `html`, `csv` or `javascript`.", "escape(\"1 < 2 €\", \"html\")")},
	{"unescape", "ss", KIND_STRING | KIND_ERROR, call_escape, .variant = DECODING,
	 DOC("unescape(s, mode)", "The reverse of `escape`.", "unescape(\"caf%C3%A9+noir\", \"url\")")},
	{}
};
/* clang-format on */

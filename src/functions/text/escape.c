/*-------------------------------------------------------------------------
 * escape.c
 *	  URL, XML and Unicode escapes.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "functions/common/ascii.h"
#include "functions/text/char_map.h"
#include "functions/text/escape.h"

constexpr int MAX_CODE_POINT = 0x10FFFF;
constexpr int MAX_REFERENCE_LENGTH = 32;

/* Reads one escape at the start of the input.  Returns its length, or 0. */
typedef int (*EscapeReader)(Slice input, pg_wchar *code, void *context);

static const struct
{
	char character;
	const char *name;
} xml_entities[] = {{'&', "amp"}, {'<', "lt"}, {'>', "gt"}, {'"', "quot"}, {'\'', "apos"}};

static Slice
after(Slice input, int skipped)
{
	return (Slice){input.data + skipped, input.length - skipped};
}

static bool
has_prefix(Slice input, const char *prefix)
{
	Slice start = slice_of_cstring(prefix);

	return input.length >= start.length && memcmp(input.data, prefix, start.length) == 0;
}

static int
digit_value(unsigned char c)
{
	if (is_ascii_digit(c))
		return c - '0';
	c |= 0x20;
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : PG_INT32_MAX;
}

int32
read_code_digits(Slice input, int count, int base)
{
	int32 value = 0;

	if (count < 1 || count > input.length)
		return -1;
	for (int i = 0; i < count; i++)
	{
		int digit = digit_value(input.data[i]);

		if (digit >= base || value * base + digit > MAX_CODE_POINT)
			return -1;
		value = value * base + digit;
	}
	return value;
}

static void
append_hex(StringInfo out, uint32 value, int count, bool upper_case)
{
	const char *digits = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";

	for (int shift = 4 * (count - 1); shift >= 0; shift -= 4)
		appendStringInfoCharMacro(out, digits[(value >> shift) & 0xF]);
}

static Slice
url_encoded(Slice character)
{
	StringInfoData out;

	if (is_ascii_alnum(character.data[0]) || strchr("-_.*", character.data[0]))
		return character;

	init_buffer(&out, 0);
	for (int i = 0; i < character.length; i++)
	{
		appendStringInfoChar(&out, '%');
		append_hex(&out, (unsigned char) character.data[i], 2, true);
	}
	return slice_of_buffer(&out);
}

static Slice
form_encoded(Slice character)
{
	return character.data[0] == ' ' ? slice_of_cstring("+") : url_encoded(character);
}

Slice
url_encode(Slice input, bool space_as_plus)
{
	static CharMap for_urls = {url_encoded};
	static CharMap for_forms = {form_encoded};

	return char_map_apply(space_as_plus ? &for_forms : &for_urls, input);
}

Slice
url_decode(Slice input)
{
	if (input.length == 0)
		return slice_of_cstring("");
	if (!memchr(input.data, '%', input.length) && !memchr(input.data, '+', input.length))
		return input;

	char *result = palloc(input.length);
	int length = 0;
	bool has_escapes = false;

	for (int i = 0; i < input.length; i++)
	{
		int32 byte = input.data[i] == '+' ? ' ' : (unsigned char) input.data[i];

		if (byte == '%')
		{
			byte = read_code_digits(after(input, i + 1), 2, 16);
			if (byte < 0)
				return NO_SLICE;
			has_escapes = true;
			i += 2;
		}
		result[length++] = (char) byte;
	}
	if (has_escapes && !pg_verify_mbstr(PG_UTF8, result, length, true))
		return NO_SLICE;
	return (Slice){result, length};
}

static const char *
xml_entity_name(char character)
{
	for (size_t i = 0; i < lengthof(xml_entities); i++)
		if (xml_entities[i].character == character)
			return xml_entities[i].name;
	return nullptr;
}

Slice
xml_escape(Slice input)
{
	/* strcspn() is quick over the long runs that stay as they are. */
	const char *rest = slice_to_cstring(input);
	StringInfoData out;

	init_buffer(&out, input.length);
	for (;;)
	{
		Slice run = {rest, (int) strcspn(rest, "&<>\"'")};

		CHECK_FOR_INTERRUPTS();
		append_slice(&out, run);
		if (*slice_end(run) == '\0')
			return slice_of_buffer(&out);
		appendStringInfoCharMacro(&out, '&');
		append_slice(&out, slice_of_cstring(xml_entity_name(*slice_end(run))));
		appendStringInfoCharMacro(&out, ';');
		rest = slice_end(run) + 1;
	}
}

/* Decodes each escape that starts with "lead" and stands for a valid character. */
static Slice
decode_escapes(Slice input, char lead, EscapeReader read, void *context)
{
	const char *found = memchr(input.data, lead, input.length);
	StringInfoData out;

	if (found == nullptr)
		return input;

	init_buffer(&out, input.length);
	do
	{
		pg_wchar code = 0;

		CHECK_FOR_INTERRUPTS();
		append_slice(&out, slice_between(input.data, found));
		input = slice_between(found, slice_end(input));

		int length = read(input, &code, context);
		bool is_valid = length > 0 && is_text_code_point(code);

		append_code_point(&out, is_valid ? code : (pg_wchar) lead);
		input = after(input, is_valid ? length : 1);
	} while ((found = memchr(input.data, lead, input.length)));
	append_slice(&out, input);
	return slice_of_buffer(&out);
}

/* What lies between the first "skipped" bytes and a nearby "closer", or NO_SLICE. */
static Slice
enclosed(Slice input, int skipped, char closer)
{
	const char *end = memchr(input.data, closer, Min(input.length, MAX_REFERENCE_LENGTH));

	return end ? slice_between(input.data + skipped, end) : NO_SLICE;
}

static pg_wchar
reference_code(Slice name, EntityLookup more)
{
	if (has_prefix(name, "#x") || has_prefix(name, "#X"))
		return read_code_digits(after(name, 2), name.length - 2, 16);
	if (has_prefix(name, "#"))
		return read_code_digits(after(name, 1), name.length - 1, 10);

	for (size_t i = 0; i < lengthof(xml_entities); i++)
		if (slice_equals(name, slice_of_cstring(xml_entities[i].name)))
			return xml_entities[i].character;
	return more ? more(name) : 0;
}

static int
read_reference(Slice input, pg_wchar *code, void *more)
{
	Slice name = enclosed(input, 1, ';');

	if (name.length == 0)
		return 0;
	*code = reference_code(name, *(EntityLookup *) more);
	return name.length + 2;
}

Slice
xml_unescape(Slice input, EntityLookup more)
{
	return decode_escapes(input, '&', read_reference, &more);
}

void
append_unicode_escape(StringInfo out, pg_wchar code, bool upper_case)
{
	if (code > 0xFFFF)
	{
		appendStringInfoString(out, "\\u");
		append_hex(out, 0xD800 + ((code - 0x10000) >> 10), 4, upper_case);
		code = 0xDC00 + (code & 0x3FF);
	}
	appendStringInfoString(out, "\\u");
	append_hex(out, code, 4, upper_case);
}

static Slice
unicode_escaped(Slice character)
{
	StringInfoData out;

	if (character.length == 1)
		return character;
	init_buffer(&out, 0);
	append_unicode_escape(&out, next_code_point(&character.data), false);
	return slice_of_buffer(&out);
}

Slice
unicode_escape(Slice input)
{
	static CharMap escapes = {unicode_escaped};

	return slice_is_ascii(input) ? input : char_map_apply(&escapes, input);
}

static int32
read_utf16_unit(Slice input)
{
	return has_prefix(input, "\\u") ? read_code_digits(after(input, 2), 4, 16) : -1;
}

int
read_unicode_escape(Slice input, pg_wchar *code)
{
	const int unit_length = 6;
	int32 first = read_utf16_unit(input);

	if (first < 0)
		return 0;

	int32 second = read_utf16_unit(after(input, unit_length));
	bool is_pair = is_utf16_surrogate_first(first) && is_utf16_surrogate_second(second);

	*code = is_pair ? surrogate_pair_to_codepoint(first, second) : (pg_wchar) first;
	return is_pair ? 2 * unit_length : unit_length;
}

static int
read_any_unicode_escape(Slice input, pg_wchar *code, void *four_digits_only)
{
	if (*(bool *) four_digits_only)
		return read_unicode_escape(input, code);

	if (has_prefix(input, "\\U"))
	{
		*code = read_code_digits(after(input, 2), 8, 16);
		return 10;
	}
	if (has_prefix(input, "\\u{"))
	{
		Slice digits = enclosed(input, 3, '}');

		*code = read_code_digits(digits, digits.length, 16);
		return digits.length + 4;
	}
	return read_unicode_escape(input, code);
}

Slice
unicode_unescape(Slice input, bool four_digits_only)
{
	return decode_escapes(input, '\\', read_any_unicode_escape, &four_digits_only);
}

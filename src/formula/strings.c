/*-------------------------------------------------------------------------
 * strings.c
 *	  Functions that measure, search and change strings.
 *
 * Positions count as Java's do, so a character above U+FFFF takes two.  It is
 * never cut in half: it goes with the range that has its first position.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "miscadmin.h"

#include "formula/function.h"
#include "functions/text/letters.h"

constexpr int CHUNK = (int) sizeof(uint64);
constexpr uint64 IN_EACH_BYTE = 0x0101010101010101;

/*
 * The positions taken by the characters that begin in up to eight bytes.  A byte
 * 10xxxxxx begins none, and 1111xxxx one that takes two.
 */
static inline int
positions_in(uint64 bytes, int count)
{
	uint64 continuing = (bytes & ~(bytes << 1)) >> 7 & IN_EACH_BYTE;
	uint64 doubled = (bytes & bytes << 1 & bytes << 2 & bytes << 3) >> 7 & IN_EACH_BYTE;

	/* The product has the sum of all bytes in its highest. */
	return count - (int) (continuing * IN_EACH_BYTE >> 56) +
		   (int) (doubled * IN_EACH_BYTE >> 56);
}

/* Moves on to the first character at or after the target, and updates *position. */
static inline const char *
skip_positions(const char *next, const char *end, int *position, int64 target)
{
	for (uint64 bytes; end - next >= CHUNK && *position + CHUNK <= target; next += CHUNK)
	{
		memcpy(&bytes, next, CHUNK);
		*position += positions_in(bytes, CHUNK);
	}
	for (; next < end; next++)
	{
		int taken = IS_HIGHBIT_SET(*next) ? positions_in((uint8) *next, 1) : 1;

		if (taken > 0 && *position >= target)
			break;
		*position += taken;
	}
	return next;
}

int
string_length(Slice string)
{
	int length = 0;

	skip_positions(string.data, slice_end(string), &length, PG_INT64_MAX);
	return length;
}

Slice
string_range(Slice string, int64 from, int64 to)
{
	int position = 0;
	const char *start = skip_positions(string.data, slice_end(string), &position, from);

	return slice_between(start, skip_positions(start, slice_end(string), &position, to));
}

const char *
string_find_last(Slice string, Slice wanted)
{
	for (int i = string.length - wanted.length; i >= 0; i--)
	{
		CHECK_FOR_INTERRUPTS();
		if (slice_equals((Slice){string.data + i, wanted.length}, wanted))
			return string.data + i;
	}
	return nullptr;
}

static Value
position_value(Slice string, const char *found)
{
	return integer_value(found ? string_length(slice_between(string.data, found)) : -1);
}

static Value
call_index_of(const Call *call)
{
	return position_value(TEXT_ARG(0), slice_find(TEXT_ARG(0), TEXT_ARG(1)));
}

static Value
call_last_index_of(const Call *call)
{
	return position_value(TEXT_ARG(0), string_find_last(TEXT_ARG(0), TEXT_ARG(1)));
}

static Value
call_contains(const Call *call)
{
	return boolean_value(slice_find(TEXT_ARG(0), TEXT_ARG(1)) != nullptr);
}

static Value
call_starts_with(const Call *call)
{
	Slice head = TEXT_ARG(0);

	head.length = Min(head.length, call->args[1].length);
	return boolean_value(slice_equals(head, TEXT_ARG(1)));
}

static Value
call_ends_with(const Call *call)
{
	Slice string = TEXT_ARG(0);
	int length = Min(string.length, call->args[1].length);

	return boolean_value(
		slice_equals((Slice){slice_end(string) - length, length}, TEXT_ARG(1)));
}

static Value
call_chomp(const Call *call)
{
	Value string = call->args[0];

	if (call_ends_with(call).boolean)
		string.length -= call->args[1].length;
	return string;
}

static Value
call_concat(const Call *call)
{
	StringInfoData out;

	init_buffer(&out, EXPECTED_TEXT_LENGTH);
	for (int i = 0; i < call->count; i++)
		append_value(&out, call->args[i]);
	return buffer_value(&out);
}

static Value
call_trim(const Call *call)
{
	return slice_value(slice_trim_unicode(TEXT_ARG(0)));
}

static Value
call_to_lowercase(const Call *call)
{
	return slice_value(letters_lower(TEXT_ARG(0)));
}

static Value
call_to_uppercase(const Call *call)
{
	return slice_value(letters_upper(TEXT_ARG(0)));
}

static Value
call_to_titlecase(const Call *call)
{
	return slice_value(letters_title(TEXT_ARG(0), "."));
}

/* What takes the place of a character that is in "from", which may be nothing. */
static Slice
substitute_for(const char *listed, Slice from, Slice to)
{
	const char *start = to.data;

	for (const char *next = from.data; next < listed && start < slice_end(to);)
	{
		next_code_point(&next);
		next_code_point(&start);
	}
	return (Slice){start, start < slice_end(to) ? pg_utf_mblen((const uint8 *) start) : 0};
}

static Value
call_replace_chars(const Call *call)
{
	Slice string = TEXT_ARG(0);
	Slice from = TEXT_ARG(1);
	const char *copied = string.data;
	bool may_be_listed[256] = {}; /* by a character's first byte */
	StringInfoData out;

	for (int i = 0; i < from.length; i++)
		may_be_listed[(uint8) from.data[i]] = true;

	init_buffer(&out, string.length);
	for (const char *next = string.data; next < slice_end(string);)
	{
		const char *here = next;

		next_code_point(&next);
		if (!may_be_listed[(uint8) *here])
			continue;

		const char *listed = slice_find(from, slice_between(here, next));

		CHECK_FOR_INTERRUPTS();
		if (listed == nullptr)
			continue;
		append_slice(&out, slice_between(copied, here));
		append_slice(&out, substitute_for(listed, from, TEXT_ARG(2)));
		copied = next;
	}
	append_slice(&out, slice_between(copied, slice_end(string)));
	return buffer_value(&out);
}

Value
character_value(int64 code)
{
	StringInfoData out;

	if (code != (pg_wchar) code || !is_text_code_point(code))
		return error_value("text cannot hold a character with the code %lld",
						   (long long) code);
	init_buffer(&out, 0);
	append_code_point(&out, code);
	return buffer_value(&out);
}

static Value
call_char(const Call *call)
{
	return character_value(call->args[0].integer);
}

static Value
call_ord(const Call *call)
{
	const char *next = call->args[0].text;

	if (slice_char_count(TEXT_ARG(0)) != 1)
		return error_value("ord: expected one character");
	return integer_value(next_code_point(&next));
}

static Value
call_unicode(const Call *call)
{
	Value codes = array_value(nullptr, 0);

	for (const char *next = call->args[0].text; next < slice_end(TEXT_ARG(0));)
		add_item(&codes, integer_value(next_code_point(&next)));
	return codes;
}

static Value
call_unicode_type(const Call *call)
{
	static const char *const names[U_CHAR_CATEGORY_COUNT] = {
		[U_UNASSIGNED] = "unassigned",
		[U_UPPERCASE_LETTER] = "uppercase letter",
		[U_LOWERCASE_LETTER] = "lowercase letter",
		[U_TITLECASE_LETTER] = "titlecase letter",
		[U_MODIFIER_LETTER] = "modifier letter",
		[U_OTHER_LETTER] = "other letter",
		[U_NON_SPACING_MARK] = "non spacing mark",
		[U_ENCLOSING_MARK] = "enclosing mark",
		[U_COMBINING_SPACING_MARK] = "combining spacing mark",
		[U_DECIMAL_DIGIT_NUMBER] = "decimal digit number",
		[U_LETTER_NUMBER] = "letter number",
		[U_OTHER_NUMBER] = "other number",
		[U_SPACE_SEPARATOR] = "space separator",
		[U_LINE_SEPARATOR] = "line separator",
		[U_PARAGRAPH_SEPARATOR] = "paragraph separator",
		[U_CONTROL_CHAR] = "control",
		[U_FORMAT_CHAR] = "format",
		[U_PRIVATE_USE_CHAR] = "private use",
		[U_SURROGATE] = "surrogate",
		[U_DASH_PUNCTUATION] = "dash punctuation",
		[U_START_PUNCTUATION] = "start punctuation",
		[U_END_PUNCTUATION] = "end punctuation",
		[U_CONNECTOR_PUNCTUATION] = "connector punctuation",
		[U_OTHER_PUNCTUATION] = "other punctuation",
		[U_MATH_SYMBOL] = "math symbol",
		[U_CURRENCY_SYMBOL] = "currency symbol",
		[U_MODIFIER_SYMBOL] = "modifier symbol",
		[U_OTHER_SYMBOL] = "other symbol",
		[U_INITIAL_PUNCTUATION] = "initial quote punctuation",
		[U_FINAL_PUNCTUATION] = "final quote punctuation",
	};
	Value types = call_unicode(call);

	for (int i = 0; i < types.length; i++)
		types.items[i] = cstring_value(names[u_charType((UChar32) types.items[i].integer)]);
	return types;
}

/* clang-format off */
const Function string_functions[] = {
	{"char", "i", KIND_STRING | KIND_ERROR, call_char, DOC("char(code)", "The character with that Unicode code.", "char(233)")},
	{"chomp", "ss", KIND_STRING, call_chomp, DOC("chomp(s, tail)", "`s` without `tail`, if it ends in that.", "chomp(\"12 kg\", \" kg\")")},
	{"concat", "?*", KIND_STRING, call_concat,
	 DOC("concat(x, ...)", "The texts of all the values, joined. Null adds nothing.", "concat(1, 2, null, \"x\")")},
	{"contains", "ss", KIND_BOOLEAN, call_contains, DOC("contains(s, part)", "Whether `s` contains `part`, taken literally.", "contains(\"a.b\", \".\")")},
	{"endsWith", "ss", KIND_BOOLEAN, call_ends_with, DOC("endsWith(s, tail)", "Whether `s` ends in `tail`.", "endsWith(\"report.pdf\", \".pdf\")")},
	{"indexOf", "ss", KIND_INTEGER, call_index_of, DOC("indexOf(s, part)", "The first position of `part`, or -1.", "indexOf(\"a-b-c\", \"-\")")},
	{"lastIndexOf", "ss", KIND_INTEGER, call_last_index_of, DOC("lastIndexOf(s, part)", "The last position of `part`, or -1.", "lastIndexOf(\"a-b-c\", \"-\")")},
	{"ord", "s", KIND_INTEGER | KIND_ERROR, call_ord, DOC("ord(character)", "The Unicode code of one character.", "ord(\"é\")")},
	{"replaceChars", "sss", KIND_STRING, call_replace_chars,
	 DOC("replaceChars(s, from, to)", "Replaces each character of `from` with the one at its place in `to`, or with nothing.", "replaceChars(\"1.234,5\", \",.\", \".\")")},
	{"startsWith", "ss", KIND_BOOLEAN, call_starts_with, DOC("startsWith(s, head)", "Whether `s` begins with `head`.", "startsWith(\"FR-75\", \"FR\")")},
	{"strip", "s", KIND_STRING, call_trim, DOC("strip(s)", "The same as `trim`.", "strip(\" a b \")")},
	{"toLowercase", "s", KIND_STRING, call_to_lowercase, DOC("toLowercase(s)", "In lower case.", "toLowercase(\"ÉTÉ\")")},
	{"toTitlecase", "s", KIND_STRING, call_to_titlecase,
	 DOC("toTitlecase(s)", "With a capital after each space and point, and the rest in lower case.", "toTitlecase(\"st. JOHN street\")")},
	{"toUppercase", "s", KIND_STRING, call_to_uppercase, DOC("toUppercase(s)", "In upper case.", "toUppercase(\"straße\")")},
	{"trim", "s", KIND_STRING, call_trim, DOC("trim(s)", "Without white space at either end.", "trim(\"  a b \")")},
	{"unicode", "s", KIND_ARRAY, call_unicode, .elements = KIND_INTEGER,
	 DOC("unicode(s)", "The code of each character.", "unicode(\"a€\")")},
	{"unicodeType", "s", KIND_ARRAY, call_unicode_type, .elements = KIND_STRING,
	 DOC("unicodeType(s)", "The general category of each character.", "unicodeType(\"a€\")")},
	{}
};
/* clang-format on */

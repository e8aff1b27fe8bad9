/*-------------------------------------------------------------------------
 * regex_property.c
 *	  Java's character properties, as members of a PCRE2 class.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "functions/text/regex_syntax.h"

#define CASED "\\p{Lu}\\p{Ll}\\p{Lt}"
#define WHITE_SPACE "\\p{Z}\\t-\\r\\x{85}"
#define NOT_GRAPHIC "\\p{Cc}\\p{Cs}\\p{Cn}"

/* Every Unicode block starts and ends at a multiple of this. */
constexpr int BLOCK_ALIGNMENT = 16;

typedef struct Property
{
	const char *names;	 /* between spaces */
	const char *ascii;	 /* nullptr unless it is a POSIX class */
	const char *unicode; /* under (?U), or with "Is" before the name */
	bool is_one_case;	 /* means any case under (?i) */
} Property;

static const Property properties[] = {
	{" lower ", "a-z", "\\p{Lowercase}", true},
	{" upper ", "A-Z", "\\p{Uppercase}", true},
	{" ascii ", "\\x00-\\x7f", "\\x00-\\x7f"},
	{" alpha ", "a-zA-Z", "\\p{Alphabetic}"},
	{" digit ", "0-9", "\\p{Nd}"},
	{" alnum ", "a-zA-Z0-9", "\\p{Alphabetic}\\p{Nd}"},
	{" punct ", "\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e", "\\p{P}"},
	{" graph ", "\\x21-\\x7e", "^\\p{Z}" NOT_GRAPHIC},
	{" print ", "\\x20-\\x7e", "^\\p{Zl}\\p{Zp}" NOT_GRAPHIC},
	{" blank ", "\\x20\\t", "\\p{Zs}\\t"},
	{" cntrl ", "\\x00-\\x1f\\x7f", "\\p{Cc}"},
	{" xdigit ", "0-9a-fA-F", "\\p{Nd}\\p{Hex_Digit}"},
	{" space ", "\\x20\\t-\\r", WHITE_SPACE},
	{" ll ", nullptr, "\\p{Ll}", true},
	{" lu ", nullptr, "\\p{Lu}", true},
	{" lt titlecase javatitlecase ", nullptr, "\\p{Lt}", true},
	{" lowercase javalowercase ", nullptr, "\\p{Lowercase}", true},
	{" uppercase javauppercase ", nullptr, "\\p{Uppercase}", true},
	{" lc ", nullptr, CASED},
	{" l1 ", nullptr, "\\x00-\\xff"},
	{" all ", nullptr, "\\p{Any}"},
	{" letter javaletter ", nullptr, "\\p{L}"},
	{" ld javaletterordigit ", nullptr, "\\p{L}\\p{Nd}"},
	{" javadigit ", nullptr, "\\p{Nd}"},
	{" javaalphabetic ", nullptr, "\\p{Alphabetic}"},
	{" javaideographic ", nullptr, "\\p{Ideographic}"},
	{" javamirrored ", nullptr, "\\p{Bidi_Mirrored}"},
	{" punctuation ", nullptr, "\\p{P}"},
	{" control javaisocontrol ", nullptr, "\\p{Cc}"},
	{" assigned javadefined ", nullptr, "^\\p{Cn}"},
	{" white_space whitespace ", nullptr, WHITE_SPACE},
	{" javaspacechar ", nullptr, "\\p{Z}"},
	{" javawhitespace ", nullptr,
	 "\\t-\\r\\x1c-\\x20\\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200a}\\x{2028}\\x{2029}"
	 "\\x{205f}\\x{3000}"},
	{" word ", nullptr, "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\x{200c}\\x{200d}"},
};

static const char *
block_members(const char *name)
{
	UBlockCode block = u_getPropertyValueEnum(UCHAR_BLOCK, name);
	UChar32 first = 0;

	if (block <= UBLOCK_NO_BLOCK)
		return nullptr;
	while (first < UCHAR_MAX_VALUE && ublock_getCode(first) != block)
		first += BLOCK_ALIGNMENT;

	UChar32 end = first;

	while (end < UCHAR_MAX_VALUE && ublock_getCode(end) == block)
		end += BLOCK_ALIGNMENT;
	return psprintf("\\x{%x}-\\x{%x}", first, end - 1);
}

/* A category, script or binary property, under the name that Unicode gives it. */
static const char *
unicode_members(const char *name)
{
	int32 category = u_getPropertyValueEnum(UCHAR_GENERAL_CATEGORY_MASK, name);
	int32 script = u_getPropertyValueEnum(UCHAR_SCRIPT, name);
	UProperty binary = u_getPropertyEnum(name);

	if (category != UCHAR_INVALID_CODE)
		return psprintf("\\p{%s}", u_getPropertyValueName(UCHAR_GENERAL_CATEGORY_MASK,
														  category, U_SHORT_PROPERTY_NAME));
	if (script != UCHAR_INVALID_CODE)
		return psprintf("\\p{sc:%s}",
						u_getPropertyValueName(UCHAR_SCRIPT, script, U_LONG_PROPERTY_NAME));
	if (binary >= UCHAR_BINARY_START && binary < UCHAR_INT_START)
		return psprintf("\\p{%s}", u_getPropertyName(binary, U_LONG_PROPERTY_NAME));
	return nullptr;
}

const char *
property_members(const char *name, int modes)
{
	PatternReader reader = {.next = slice_to_cstring(slice_of_cstring(name))};

	for (char *c = unconstify(char *, reader.next); *c; c++)
		*c = (char) pg_ascii_tolower(*c);

	if ((strncmp(name, "In", 2) == 0 && pattern_accept(&reader, "in")) ||
		pattern_accept(&reader, "blk=") || pattern_accept(&reader, "block="))
		return block_members(reader.next);

	bool is_unicode =
		pattern_accept(&reader, "is") || pattern_accept(&reader, "sc=") ||
		pattern_accept(&reader, "script=") || pattern_accept(&reader, "gc=") ||
		pattern_accept(&reader, "general_category=") || (modes & MODE_UNICODE_CLASSES);
	const char *word = psprintf(" %s ", reader.next);

	for (size_t i = 0; i < lengthof(properties); i++)
	{
		const Property *property = &properties[i];
		bool any_case = property->is_one_case && (modes & MODE_IGNORE_CASE);

		if (strstr(property->names, word) == nullptr)
			continue;
		if (property->ascii && !is_unicode)
			return any_case ? "a-zA-Z" : property->ascii;
		return any_case ? CASED : property->unicode;
	}
	return unicode_members(reader.next);
}

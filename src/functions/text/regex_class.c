/*-------------------------------------------------------------------------
 * regex_class.c
 *	  Translating the parts of a Java pattern that match one character.
 *
 * PCRE2 has no classes inside classes, and no intersection.  Those become lookaheads;
 * a class that needs neither stays a class.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "miscadmin.h"
#include "nodes/bitmapset.h"

#include "functions/text/escape.h"
#include "functions/text/letters.h"
#include "functions/text/regex_syntax.h"

/* Bounds the work on a wide range.  No later character has an accent. */
constexpr int LAST_FOLDED_IN_RANGE = 0xFFFF;

/* The union of a plain class and of items that do not fit into one. */
typedef struct CharSet
{
	StringInfoData members;
	List *others;
} CharSet;

static CharSet *read_class(PatternReader *reader);

static CharSet *
new_set(void)
{
	CharSet *set = palloc0_object(CharSet);

	init_buffer(&set->members, 0);
	return set;
}

static CharSet *
set_of_item(char *item)
{
	CharSet *set = new_set();

	set->others = list_make1(item);
	return set;
}

static bool
is_empty(const CharSet *set)
{
	return set->members.len == 0 && set->others == NIL;
}

static void
add_set(CharSet *set, const CharSet *added)
{
	append_slice(&set->members, slice_of_buffer(&added->members));
	set->others = list_concat(set->others, added->others);
}

/* One PCRE2 item, to which a repetition can be applied. */
static char *
set_item(const CharSet *set)
{
	List *items = list_copy(set->others);
	StringInfoData out;

	if (set->members.len > 0)
		items = lcons(psprintf("[%s]", set->members.data), items);
	if (list_length(items) == 1)
		return linitial(items);

	/* Atomic, or a character in two of them would be tried twice. */
	initStringInfo(&out);
	foreach_ptr(char, item, items)
		appendStringInfo(&out, "%s%s", out.len == 0 ? "(?>" : "|", item);
	appendStringInfoString(&out, items ? ")" : "(?!)");
	return out.data;
}

static CharSet *
negated(const CharSet *set)
{
	if (set->others == NIL)
		return set_of_item(psprintf("[^%s]", set->members.data));
	return set_of_item(psprintf("(?:(?!%s)(?s:.))", set_item(set)));
}

static void
append_range(CharSet *set, pg_wchar first, pg_wchar last)
{
	if (first <= last)
		appendStringInfo(&set->members, "\\x{%x}", first);
	if (first < last)
		appendStringInfo(&set->members, "-\\x{%x}", last);
}

/* The one character that this folds to, 0 for an accent, or else the same character. */
static pg_wchar
folded(pg_wchar code)
{
	char bytes[U8_MAX_LENGTH];
	int length = 0;

	if (code <= 0x7F || !is_text_code_point(code))
		return code;
	U8_APPEND_UNSAFE(bytes, length, code);

	Slice key = letters_key((Slice){bytes, length}, NORMALIZATION_NORMALIZED);

	if (slice_char_count(key) > 1)
		return code;
	return key.length == 0 ? 0 : next_code_point(&key.data);
}

/* Folds each member, since folding just the ends would make a different range. */
static void
append_folded_range(CharSet *set, pg_wchar first, pg_wchar last)
{
	Bitmapset *added = nullptr;

	for (pg_wchar code = first; code <= Min(last, Max(first, LAST_FOLDED_IN_RANGE)); code++)
	{
		pg_wchar plain = folded(code);

		CHECK_FOR_INTERRUPTS();
		if (plain != 0 && (plain < first || plain > last) &&
			!bms_is_member((int) plain, added))
		{
			append_range(set, plain, plain);
			added = bms_add_member(added, (int) plain);
		}
	}
}

static void
add_range(CharSet *set, pg_wchar first, pg_wchar last, int modes)
{
	const pg_wchar shift = 'a' - 'A';

	append_range(set, first, last);
	if (modes & MODE_FOLDED_TEXT)
		append_folded_range(set, first, last);
	if ((modes & MODE_IGNORE_CASE) && !(modes & MODE_UNICODE_CASE))
	{
		append_range(set, Max(first, 'A') + shift, Min(last, 'Z') + shift);
		if (last >= 'a')
			append_range(set, Max(first, 'a') - shift, Min(last, 'z') - shift);
	}
}

static CharSet *
read_property(PatternReader *reader, bool is_negated)
{
	const char *name = "";
	CharSet *set = new_set();

	if (pattern_accept(reader, "{"))
		name = pattern_read_until(reader, '}');
	else if (*reader->next)
	{
		const char *start = reader->next;

		next_code_point(&reader->next);
		name = slice_to_cstring(slice_between(start, reader->next));
	}

	const char *members = property_members(name, reader->modes);

	if (members == nullptr)
	{
		pattern_fail(reader, psprintf("unknown property \"%s\"", name));
		return set;
	}
	appendStringInfoString(&set->members, members + (members[0] == '^'));
	return is_negated != (members[0] == '^') ? negated(set) : set;
}

/* Reads an escape such as \d or \p{L}, or returns nullptr if none comes next. */
static CharSet *
read_named_set(PatternReader *reader)
{
	if (reader->next[0] != '\\' || reader->next[1] == '\0' ||
		strchr("dDsSwWhHvVpP", reader->next[1]) == nullptr)
		return nullptr;

	char letter = reader->next[1];
	char lower = (char) pg_ascii_tolower(letter);

	reader->next += 2;
	if (lower == 'p')
		return read_property(reader, letter != lower);

	CharSet *set = new_set();

	if ((reader->modes & MODE_UNICODE_CLASSES) && strchr("dsw", lower))
	{
		const char *name = lower == 'd' ? "Digit" : (lower == 's' ? "Space" : "IsWord");

		appendStringInfoString(&set->members, property_members(name, reader->modes));
	}
	else
		appendStringInfo(&set->members, "\\%c", lower);
	return letter != lower ? negated(set) : set;
}

static int32
read_digits(PatternReader *reader, int count, int base)
{
	int32 code = read_code_digits(slice_between(reader->next, reader->end), count, base);

	if (code >= 0)
		reader->next += count;
	return code;
}

static int32
read_octal(PatternReader *reader)
{
	int available = (int) strspn(reader->next, "01234567");

	return read_digits(reader, Min(available, *reader->next <= '3' ? 3 : 2), 8);
}

static int32
read_hex(PatternReader *reader)
{
	if (!pattern_accept(reader, "{"))
		return read_digits(reader, 2, 16);

	Slice digits = slice_of_cstring(pattern_read_until(reader, '}'));

	return read_code_digits(digits, digits.length, 16);
}

static int32
read_character_name(PatternReader *reader)
{
	UErrorCode status = U_ZERO_ERROR;
	UChar32 code =
		u_charFromName(U_UNICODE_CHAR_NAME, pattern_read_until(reader, '}'), &status);

	return U_SUCCESS(status) ? code : -1;
}

/* Reads what follows a backslash.  -1 if that is not a character. */
static int32
read_escaped(PatternReader *reader)
{
	static const char letters[] = "tnrfae";
	static const char controls[] = "\t\n\r\f\a\033";

	if (pattern_accept(reader, "0"))
		return read_octal(reader);
	if (pattern_accept(reader, "x"))
		return read_hex(reader);
	if (pattern_accept(reader, "N{"))
		return read_character_name(reader);

	bool is_control = pattern_accept(reader, "c");

	if (*reader->next == '\0')
		return -1;

	int32 code = (int32) next_code_point(&reader->next);

	if (is_control)
		return code ^ 0x40;
	if (code > 0x7F || !u_isalnum(code))
		return code;

	const char *letter = strchr(letters, code);

	return letter ? controls[letter - letters] : -1;
}

static pg_wchar
read_literal(PatternReader *reader)
{
	const char *start = reader->next;
	pg_wchar code = 0;

	reader->next += read_unicode_escape(slice_between(start, reader->end), &code);
	if (reader->next > start || *start == '\0')
		return code;
	if (!pattern_accept(reader, "\\"))
		return next_code_point(&reader->next);

	int32 escaped = read_escaped(reader);

	if (escaped < 0)
		pattern_fail(reader,
					 psprintf("invalid escape %s",
							  slice_to_cstring(slice_between(start, reader->next))));
	return Max(escaped, 0);
}

static void
read_class_member(PatternReader *reader, CharSet *set)
{
	CharSet *inner =
		pattern_accept(reader, "[") ? read_class(reader) : read_named_set(reader);

	if (inner)
	{
		add_set(set, inner);
		return;
	}

	pg_wchar first = read_literal(reader);
	pg_wchar last = first;

	pattern_skip_comments(reader);
	if (reader->next[0] == '-' && strcspn(reader->next + 1, "[]") > 0)
	{
		reader->next++;
		pattern_skip_comments(reader);
		last = read_literal(reader);
		if (last < first)
			pattern_fail(reader, "range out of order in character class");
	}
	add_range(set, first, last, reader->modes);
}

static CharSet *
intersection(CharSet *left, CharSet *right)
{
	if (is_empty(left) || is_empty(right))
		return is_empty(left) ? right : left;
	return set_of_item(psprintf("(?:(?=%s)%s)", set_item(left), set_item(right)));
}

/* Reads what follows "[".  A "]" that comes first is a member. */
static CharSet *
read_class(PatternReader *reader)
{
	bool is_negated = pattern_accept(reader, "^");
	CharSet *earlier = new_set();
	CharSet *operand = new_set();

	check_stack_depth();
	for (;;)
	{
		CHECK_FOR_INTERRUPTS();
		pattern_skip_comments(reader);
		if (*reader->next == '\0')
		{
			pattern_fail(reader, "missing terminating ] for character class");
			return operand;
		}
		if (!(is_empty(earlier) && is_empty(operand)) && pattern_accept(reader, "]"))
			break;

		if (pattern_accept(reader, "&&"))
		{
			earlier = intersection(earlier, operand);
			operand = new_set();
		}
		else
			read_class_member(reader, operand);
	}
	operand = intersection(earlier, operand);
	return is_negated ? negated(operand) : operand;
}

char *
translate_character(PatternReader *reader)
{
	CharSet *set =
		pattern_accept(reader, "[") ? read_class(reader) : read_named_set(reader);

	if (set == nullptr)
	{
		pg_wchar code = read_literal(reader);

		if ((reader->modes & MODE_FOLDED_TEXT) && code != 0 && folded(code) == 0)
			return "(?:)";

		/* PCRE2 compiles a class of one letter, in one or both cases, as that letter. */
		set = new_set();
		add_range(set, code, code, reader->modes);
	}
	return set_item(set);
}

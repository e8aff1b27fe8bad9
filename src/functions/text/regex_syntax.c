/*-------------------------------------------------------------------------
 * regex_syntax.c
 *	  Translating Java's pattern syntax to PCRE2's.
 *
 * The pattern is read in full and written anew, so nothing that means one thing to
 * Java and another to PCRE2 passes through.  Flags are applied here, by choosing what
 * to write; only Unicode case folding is left to PCRE2.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "functions/text/regex.h"
#include "functions/text/regex_syntax.h"

/* Far above what PCRE2 can compile, and low enough to bound the work done here. */
constexpr int MAX_PATTERN_BYTES = 200'000;

constexpr int MAX_LOOKBEHIND_FORMS = 256;

#define BREAKS "\\n\\r\\x{85}\\x{2028}\\x{2029}"
#define NOT_INSIDE_CRLF "(?!(?<=\\r)\\n)"

/* Java's \b knows all letters and digits, although its \w does not. */
#define WORD "[\\p{L}\\p{Nd}\\p{Mn}_]"

typedef struct Translator
{
	PatternReader reader;
	StringInfoData out;
	const char *callout;
	List *group_names;
	bool has_back_reference;
} Translator;

typedef struct Anchor
{
	const char *java;
	int modes; /* all of these must be on */
	const char *pcre;
} Anchor;

/* The first that fits is used. */
static const Anchor anchors[] = {
	{".", MODE_DOT_ALL, "(?s:.)"},
	{".", MODE_UNIX_LINES, "[^\\n]"},
	{".", 0, "[^" BREAKS "]"},
	{"^", MODE_MULTILINE | MODE_UNIX_LINES, "(?:(?<![^\\n])(?!\\z))"},
	{"^", MODE_MULTILINE, "(?:(?<![^" BREAKS "])(?!\\z)" NOT_INSIDE_CRLF ")"},
	{"^", 0, "(?:\\A)"},
	{"$", MODE_MULTILINE | MODE_UNIX_LINES, "(?![^\\n])"},
	{"$", MODE_MULTILINE, "(?:(?![^" BREAKS "])" NOT_INSIDE_CRLF ")"},
	{"$", MODE_UNIX_LINES, "(?:\\Z)"},
	{"$", 0, "(?=\\z|" NOT_INSIDE_CRLF "(?:\\r\\n|[" BREAKS "])\\z)"},
	{"\\Z", MODE_UNIX_LINES, "(?:\\Z)"},
	{"\\Z", 0, "(?=\\z|" NOT_INSIDE_CRLF "(?:\\r\\n|[" BREAKS "])\\z)"},
	{"\\A", 0, "(?:\\A)"},
	{"\\z", 0, "(?:\\z)"},
	{"\\G", 0, "(?:\\G)"},
	{"\\b", 0, "(?(?<=" WORD ")(?!" WORD ")|(?=" WORD "))"},
	{"\\B", 0, "(?(?<=" WORD ")(?=" WORD ")|(?!" WORD "))"},
	{"\\R", 0, "(?:\\r\\n|\\v)"},
	{"\\X", 0, "\\X"},
};

/* The counts of "*", "{2,5}" and the like */
typedef struct Repetition
{
	Slice text;	 /* empty if there is none */
	char manner; /* '?' for lazy, '+' for possessive, or NUL */
	long min;
	long max;
} Repetition;

static void translate_alternatives(Translator *translator);
static void translate_lookbehind(Translator *translator);

void
pattern_fail(PatternReader *reader, const char *problem)
{
	if (reader->problem == nullptr)
		reader->problem = problem;
	reader->next = reader->end;
}

bool
pattern_accept(PatternReader *reader, const char *expected)
{
	size_t length = strlen(expected);
	bool is_next = strncmp(reader->next, expected, length) == 0;

	if (is_next)
		reader->next += length;
	return is_next;
}

char *
pattern_read_until(PatternReader *reader, char closer)
{
	const char *start = reader->next;
	const char *end = strchr(start, closer);

	if (end == nullptr)
	{
		pattern_fail(reader, psprintf("missing %c", closer));
		return "";
	}
	reader->next = end + 1;
	return pnstrdup(start, end - start);
}

void
pattern_skip_comments(PatternReader *reader)
{
	while (reader->modes & MODE_COMMENTS)
	{
		reader->next += strspn(reader->next, " \t\n\v\f\r");
		if (*reader->next != '#')
			break;
		reader->next += strcspn(reader->next, "\n\r");
	}
}

/* Rewrites \Q...\E as escaped characters, as Java does before it parses. */
static char *
without_quoting(const char *pattern)
{
	StringInfoData out;
	bool is_quoted = false;

	initStringInfo(&out);
	for (const char *c = pattern; *c; c++)
	{
		if (c[0] == '\\' && c[1] == (is_quoted ? 'E' : 'Q'))
		{
			is_quoted = !is_quoted;
			c++;
		}
		else if (is_quoted && !IS_HIGHBIT_SET(*c))
			appendStringInfo(&out, "\\x%02x", *c);
		else
		{
			if (c[0] == '\\' && c[1])
				appendStringInfoChar(&out, *c++);
			appendStringInfoChar(&out, *c);
		}
	}
	return out.data;
}

static bool
folds_unicode_case(int modes)
{
	return (modes & MODE_IGNORE_CASE) && (modes & MODE_UNICODE_CASE);
}

static void
set_modes(Translator *translator, int modes)
{
	if (folds_unicode_case(modes) != folds_unicode_case(translator->reader.modes))
		appendStringInfoString(&translator->out,
							   folds_unicode_case(modes) ? "(?i)" : "(?-i)");
	translator->reader.modes = modes;
}

/* Reads the "im-s" of "(?im-s)", and returns the modes that result. */
static int
read_modes(PatternReader *reader)
{
	static const char letters[] = MODE_LETTERS;
	int modes = reader->modes;
	bool turns_on = true;

	for (; *reader->next; reader->next++)
	{
		const char *letter = strchr(letters, *reader->next);

		if (letter)
		{
			int mode = 1 << (letter - letters);

			if (mode == MODE_UNICODE_CLASSES)
				mode |= MODE_UNICODE_CASE;
			modes = turns_on ? modes | mode : modes & ~mode;
		}
		else if (*reader->next == '-' && turns_on)
			turns_on = false;
		else
			break;
	}
	return modes;
}

static int
group_number(const Translator *translator, const char *name)
{
	foreach_ptr(const char, known, translator->group_names)
	{
		if (known && strcmp(known, name) == 0)
			return foreach_current_index(known) + 1;
	}
	return 0;
}

/* Underscores are more than Java allows, but they make better column names. */
static char *
read_group_name(Translator *translator)
{
	static const char allowed[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
	PatternReader *reader = &translator->reader;
	char *name = pattern_read_until(reader, '>');

	if (name[0] == '\0' || isdigit((unsigned char) name[0]) || name[strspn(name, allowed)])
		pattern_fail(reader, psprintf("\"%s\" is not a valid group name", name));
	else if (group_number(translator, name) > 0)
		pattern_fail(reader, psprintf("two groups are named \"%s\"", name));
	return name;
}

/* Reads what follows "(".  Returns PCRE2's opener, or nullptr if this only sets flags. */
static const char *
read_group_opener(Translator *translator, int *modes)
{
	static const char *const same[] = {"(?=", "(?!", "(?<=", "(?<!", "(?>"};
	PatternReader *reader = &translator->reader;

	*modes = reader->modes;
	for (size_t i = 0; i < lengthof(same); i++)
		if (pattern_accept(reader, same[i] + 1))
			return same[i];

	char *name = pattern_accept(reader, "?<") ? read_group_name(translator) : nullptr;

	if (name || !pattern_accept(reader, "?"))
	{
		translator->group_names = lappend(translator->group_names, name);
		return "(";
	}

	*modes = read_modes(reader);
	if (pattern_accept(reader, ":"))
		return "(?:";
	if (!pattern_accept(reader, ")"))
		pattern_fail(reader, "unknown flag or kind of group after (?");
	return nullptr;
}

static void
close_group(PatternReader *reader, int outer_modes)
{
	if (!pattern_accept(reader, ")"))
		pattern_fail(reader, "missing closing parenthesis");
	reader->modes = outer_modes;
}

/* Returns whether it was a group, and not just flags. */
static bool
translate_group(Translator *translator)
{
	int outer_modes = translator->reader.modes;
	int modes;
	const char *opener = read_group_opener(translator, &modes);
	bool is_lookbehind = opener && strchr(opener, '<');

	if (opener)
		appendStringInfo(&translator->out, "%s%s", opener, translator->callout);
	set_modes(translator, modes);
	if (opener == nullptr)
		return false;

	if (is_lookbehind)
		translate_lookbehind(translator);
	else
		translate_alternatives(translator);
	close_group(&translator->reader, outer_modes);
	appendStringInfoChar(&translator->out, ')');
	return true;
}

/* Returns the group, or 0 if no back reference comes next. */
static int
read_back_reference(Translator *translator)
{
	PatternReader *reader = &translator->reader;
	int group;

	if (pattern_accept(reader, "\\k<"))
	{
		char *name = pattern_read_until(reader, '>');

		group = group_number(translator, name);
		if (group == 0)
			pattern_fail(reader, psprintf("there is no group named \"%s\"", name));
		return group;
	}
	if (reader->next[0] != '\\' || reader->next[1] < '1' || reader->next[1] > '9')
		return 0;

	/* Further digits count only while there is such a group. */
	group = reader->next[1] - '0';
	reader->next += 2;
	while (isdigit((unsigned char) *reader->next) &&
		   group * 10 + (*reader->next - '0') <= list_length(translator->group_names))
		group = group * 10 + (*reader->next++ - '0');
	return group;
}

/* Writes one item of PCRE2's.  Returns whether a repetition may follow. */
static bool
translate_atom(Translator *translator)
{
	PatternReader *reader = &translator->reader;

	if (pattern_accept(reader, "("))
		return translate_group(translator);

	for (const Anchor *anchor = anchors; anchor < anchors + lengthof(anchors); anchor++)
	{
		if ((reader->modes & anchor->modes) == anchor->modes &&
			pattern_accept(reader, anchor->java))
		{
			appendStringInfoString(&translator->out, anchor->pcre);
			return true;
		}
	}

	int group = read_back_reference(translator);

	if (group > 0)
	{
		translator->has_back_reference = true;
		appendStringInfo(&translator->out, "(?%s:%s\\g{%d})",
						 reader->modes & MODE_IGNORE_CASE ? "i" : "", translator->callout,
						 group);
	}
	else if (*reader->next && strchr("*+?{", *reader->next))
		pattern_fail(reader, psprintf("%c has nothing to repeat", *reader->next));
	else
		appendStringInfoString(&translator->out, translate_character(reader));
	return true;
}

static long
read_count(PatternReader *reader, long if_absent)
{
	size_t length = strspn(reader->next, "0123456789");
	long count = length > 0 ? strtol(reader->next, nullptr, 10) : if_absent;

	reader->next += length;
	return count;
}

static Repetition
read_repetition(PatternReader *reader)
{
	Repetition repetition = {.min = 1, .max = 1};

	pattern_skip_comments(reader);

	const char *start = reader->next;

	if (pattern_accept(reader, "{"))
	{
		repetition.min = read_count(reader, -1);
		repetition.max =
			pattern_accept(reader, ",") ? read_count(reader, PG_INT32_MAX) : repetition.min;
		if (repetition.min < 0 || !pattern_accept(reader, "}"))
			pattern_fail(reader,
						 "{ must start a count such as {2,5}; write \\{ for a brace");
	}
	else if (*start && strchr("*+?", *start))
	{
		repetition.min = *start == '+';
		repetition.max = *start == '?' ? 1 : PG_INT32_MAX;
		reader->next++;
	}
	else
		return repetition;

	repetition.text = slice_between(start, reader->next);
	pattern_skip_comments(reader);
	if (*reader->next == '?' || *reader->next == '+')
		repetition.manner = *reader->next++;
	return repetition;
}

static void
translate_repetition(Translator *translator)
{
	Repetition repetition = read_repetition(&translator->reader);

	if (repetition.text.length == 0)
		return;
	append_slice(&translator->out, repetition.text);
	if (repetition.manner)
		appendStringInfoChar(&translator->out, repetition.manner);
	appendStringInfoString(&translator->out, translator->callout);
}

static bool
group_continues(PatternReader *reader)
{
	CHECK_FOR_INTERRUPTS();
	pattern_skip_comments(reader);
	return *reader->next && *reader->next != ')';
}

static void
translate_alternatives(Translator *translator)
{
	check_stack_depth();
	while (group_continues(&translator->reader))
	{
		if (pattern_accept(&translator->reader, "|"))
			appendStringInfoChar(&translator->out, '|');
		else if (translate_atom(translator))
			translate_repetition(translator);
	}
}

/*
 * Each alternative of a lookbehind must have one length for PCRE2, where Java asks only
 * for a bound.  So "ab?" is written out in all its forms, as "a|ab".
 */
static List *read_forms(Translator *translator);

/* Each head followed by each tail */
static List *
combined_forms(PatternReader *reader, const List *heads, const List *tails)
{
	List *forms = NIL;
	size_t size = 0;

	foreach_ptr(const char, head, heads)
	{
		foreach_ptr(const char, tail, tails)
		{
			size += strlen(head) + strlen(tail);
			if (list_length(forms) == MAX_LOOKBEHIND_FORMS || size > MAX_PATTERN_BYTES)
			{
				pattern_fail(reader, "a lookbehind can match in too many ways");
				return NIL;
			}
			forms = lappend(forms, psprintf("%s%s", head, tail));
		}
	}
	return forms;
}

static List *
repeated_forms(PatternReader *reader, List *once, Repetition repetition)
{
	List *several = list_make1("");
	List *forms = NIL;

	if (repetition.max > MAX_LOOKBEHIND_FORMS || repetition.max < repetition.min)
		pattern_fail(reader, "a lookbehind needs a small limit on each repetition");
	for (long count = 0; count <= repetition.max && reader->problem == nullptr; count++)
	{
		if (count > 0)
			several = combined_forms(reader, several, once);
		if (count >= repetition.min)
			forms = list_concat(forms, several);
	}
	return forms;
}

static List *
read_item_forms(Translator *translator)
{
	PatternReader *reader = &translator->reader;
	int outer_modes = reader->modes;
	List *forms;

	if (pattern_accept(reader, "(?:"))
	{
		forms = read_forms(translator);
		close_group(reader, outer_modes);
	}
	else
	{
		StringInfoData outer = translator->out;

		init_buffer(&translator->out, 0);

		bool is_repeatable = translate_atom(translator);

		forms = list_make1(translator->out.data);
		translator->out = outer;
		if (!is_repeatable)
			return forms;
	}
	return repeated_forms(reader, forms, read_repetition(reader));
}

static List *
read_forms(Translator *translator)
{
	PatternReader *reader = &translator->reader;
	List *forms = NIL;

	check_stack_depth();
	do
	{
		List *sequence = list_make1(folds_unicode_case(reader->modes) ? "(?i:" : "(?-i:");

		while (group_continues(reader) && *reader->next != '|')
			sequence = combined_forms(reader, sequence, read_item_forms(translator));
		forms = list_concat(forms, combined_forms(reader, sequence, list_make1(")")));
	} while (pattern_accept(reader, "|"));
	return forms;
}

static void
translate_lookbehind(Translator *translator)
{
	foreach_ptr(const char, form, read_forms(translator))
		appendStringInfo(&translator->out, "%s%s", foreach_current_index(form) ? "|" : "",
						 form);
}

/* Does the pattern open with any run of characters, as ".*" and "(.+?)" do? */
static bool
opens_with_any_run(const char *pattern)
{
	PatternReader reader = {.next = pattern};

	pattern_accept(&reader, "(?iu)");
	pattern_accept(&reader, "(?iua)");

	bool is_grouped = pattern_accept(&reader, "(");

	if (!pattern_accept(&reader, ".*") && !pattern_accept(&reader, ".+"))
		return false;
	pattern_accept(&reader, "?");
	return !is_grouped ||
		   (pattern_accept(&reader, ")") && strcspn(reader.next, "*+?{") > 0);
}

RegexTranslation
regex_translate(const char *pattern, int flags, bool is_metered)
{
	Translator translator = {.callout = is_metered ? "(?C)" : ""};
	PatternReader *reader = &translator.reader;

	if (strlen(pattern) > MAX_PATTERN_BYTES)
		return (RegexTranslation){.problem = "regular expression is too large"};

	reader->next = without_quoting(pattern);
	reader->end = reader->next + strlen(reader->next);
	initStringInfo(&translator.out);
	if (flags & (REGEX_IGNORE_CASE | REGEX_IGNORE_ASCII_CASE))
		set_modes(&translator,
				  MODE_IGNORE_CASE | (flags & REGEX_IGNORE_CASE ? MODE_UNICODE_CASE : 0));

	translate_alternatives(&translator);
	if (*reader->next)
		pattern_fail(reader, "unmatched closing parenthesis");

	const char *result = psprintf("%s%s", translator.callout, translator.out.data);

	/* What fails at the start of a line then fails all along it, in quadratic time. */
	if (opens_with_any_run(pattern) && !translator.has_back_reference)
		result = psprintf("(?:\\G|(?<=[" BREAKS "]))%s", result);
	if (flags & REGEX_WHOLE)
		result = psprintf("\\A(?:%s)\\z", result);
	return (RegexTranslation){result, translator.group_names, reader->problem};
}

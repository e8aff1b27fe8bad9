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

#include "functions/regex.h"
#include "functions/regex_syntax.h"

/* Far above what PCRE2 can compile, and low enough to bound the work done here. */
#define MAX_PATTERN_BYTES 200000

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
	{"\\R", 0, "\\R"},
	{"\\X", 0, "\\X"},
};

static void translate_alternatives(Translator *translator);

void
pattern_fail(PatternReader *reader, const char *problem)
{
	if (reader->problem == NULL)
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

	if (end == NULL)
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

/* Reads what follows "(".  Returns PCRE2's opener, or NULL if this only sets flags. */
static const char *
read_group_opener(Translator *translator, int *modes)
{
	static const char *const same[] = {"(?=", "(?!", "(?<=", "(?<!", "(?>"};
	PatternReader *reader = &translator->reader;

	*modes = reader->modes;
	for (size_t i = 0; i < lengthof(same); i++)
		if (pattern_accept(reader, same[i] + 1))
			return same[i];

	char *name = pattern_accept(reader, "?<") ? read_group_name(translator) : NULL;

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
	return NULL;
}

/* Returns whether it was a group, and not just flags. */
static bool
translate_group(Translator *translator)
{
	int outer_modes = translator->reader.modes;
	int modes;
	const char *opener = read_group_opener(translator, &modes);

	if (opener)
		appendStringInfo(&translator->out, "%s%s", opener, translator->callout);
	set_modes(translator, modes);
	if (opener == NULL)
		return false;

	translate_alternatives(translator);
	if (!pattern_accept(&translator->reader, ")"))
		pattern_fail(&translator->reader, "missing closing parenthesis");
	appendStringInfoChar(&translator->out, ')');
	translator->reader.modes = outer_modes;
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

static void
translate_repetition(Translator *translator)
{
	static const char digits[] = "0123456789";
	PatternReader *reader = &translator->reader;

	pattern_skip_comments(reader);

	const char *start = reader->next;

	if (pattern_accept(reader, "{"))
	{
		size_t minimum = strspn(reader->next, digits);

		reader->next += minimum;
		if (pattern_accept(reader, ","))
			reader->next += strspn(reader->next, digits);
		if (minimum == 0 || !pattern_accept(reader, "}"))
			pattern_fail(reader,
						 "{ must start a count such as {2,5}; write \\{ for a brace");
	}
	else if (*start && strchr("*+?", *start))
		reader->next++;
	else
		return;

	append_slice(&translator->out, slice_between(start, reader->next));
	pattern_skip_comments(reader);
	if (*reader->next == '?' || *reader->next == '+')
		appendStringInfoChar(&translator->out, *reader->next++);
	appendStringInfoString(&translator->out, translator->callout);
}

static void
translate_alternatives(Translator *translator)
{
	PatternReader *reader = &translator->reader;

	check_stack_depth();
	for (pattern_skip_comments(reader); *reader->next && *reader->next != ')';
		 pattern_skip_comments(reader))
	{
		CHECK_FOR_INTERRUPTS();
		if (pattern_accept(reader, "|"))
			appendStringInfoChar(&translator->out, '|');
		else if (translate_atom(translator))
			translate_repetition(translator);
	}
}

/* Does the pattern open with any run of characters, as ".*" and "(.+?)" do? */
static bool
opens_with_any_run(const char *pattern)
{
	PatternReader reader = {.next = pattern};

	pattern_accept(&reader, "(?iu)");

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

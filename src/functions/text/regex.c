/*-------------------------------------------------------------------------
 * regex.c
 *	  Java's regular expressions, run by PCRE2.
 *
 * PCRE2 cannot be interrupted, and its own limit starts afresh at each position in
 * the text.  So a pattern has two programs.  The quick one gets short texts and a
 * low limit, which together bound its time.  The metered one gets the rest: it
 * calls back at each group and repetition, to count work and to notice a cancel.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "miscadmin.h"

#include "functions/text/regex.h"
#include "functions/text/regex_syntax.h"

constexpr int QUICK_MAX_LENGTH = 1024;
constexpr int QUICK_MATCH_LIMIT = 2000;

/* A unit of work is one call back, or moving this many bytes between two. */
constexpr int BYTES_PER_WORK = 16;
constexpr int BASE_WORK = 100'000'000;
constexpr int WORK_PER_BYTE = 200;

constexpr int MAX_BACKTRACK_KB = 64 * 1024;

typedef struct Program
{
	pcre2_code *code;
	pcre2_match_context *settings;
	bool is_machine_code;
} Program;

struct Regex
{
	const char *pattern;
	int flags;
	const char *label;
	List *group_names;
	Program quick;
	Program metered; /* compiled when first needed */

	Slice subject;
	pcre2_match_data *match;
	PCRE2_SIZE *offsets;
	int groups_set;
	int64 work_left;
	int64 last_position;

	MemoryContext memory;
	MemoryContextCallback cleanup;
};

static void
free_regex(void *arg)
{
	Regex *regex = arg;

	pcre2_match_data_free(regex->match);
	pcre2_match_context_free(regex->quick.settings);
	pcre2_match_context_free(regex->metered.settings);
	pcre2_code_free(regex->quick.code);
	pcre2_code_free(regex->metered.code);
}

static void *
allocated(void *pointer)
{
	if (pointer == nullptr)
		ereport(ERROR, (errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory")));
	return pointer;
}

static char *
error_text(int code)
{
	PCRE2_UCHAR message[256];

	pcre2_get_error_message(code, message, sizeof(message));
	return pstrdup((char *) message);
}

static pcre2_compile_context *
compile_settings(void)
{
	static pcre2_compile_context *settings = nullptr;

	if (settings == nullptr)
	{
		settings = allocated(pcre2_compile_context_create(nullptr));
		pcre2_set_compile_extra_options(settings, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
		pcre2_set_newline(settings, PCRE2_NEWLINE_LF);
		pcre2_set_bsr(settings, PCRE2_BSR_UNICODE);
	}
	return settings;
}

/* One for the process.  Its pages are only reserved until a match needs them. */
static pcre2_jit_stack *
large_stack(void)
{
	static pcre2_jit_stack *stack = nullptr;

	if (stack == nullptr)
		stack = allocated(pcre2_jit_stack_create(
			(size_t) 32 * 1024, (size_t) MAX_BACKTRACK_KB * 1024, nullptr));
	return stack;
}

/* Returns what is wrong with the pattern, or nullptr. */
static const char *
compile_program(Regex *regex, Program *program, bool is_metered)
{
	RegexTranslation translation =
		regex_translate(regex->pattern, regex->flags, is_metered);
	PCRE2_SIZE offset;
	uint32 groups;
	int error;

	if (translation.problem)
		return translation.problem;

	regex->group_names = translation.group_names;
	if (program->settings == nullptr)
		program->settings = allocated(pcre2_match_context_create(nullptr));
	program->code = pcre2_compile((PCRE2_SPTR) translation.pattern, PCRE2_ZERO_TERMINATED,
								  PCRE2_UTF, &error, &offset, compile_settings());
	if (program->code == nullptr)
		return error_text(error);

	/* Writing out the forms of a lookbehind copies any groups in it. */
	pcre2_pattern_info(program->code, PCRE2_INFO_CAPTURECOUNT, &groups);
	if (groups != (uint32) regex_group_count(regex))
		return "a lookbehind of varying length cannot capture; use (?:...)";

	/* Some platforms have no JIT, and some forbid executable memory. */
	program->is_machine_code = pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0;
	return nullptr;
}

Regex *
regex_try_compile(const char *pattern, int flags, const char **problem)
{
	Regex *regex = palloc0_object(Regex);

	regex->pattern = pstrdup(pattern);
	regex->flags = flags;
	regex->memory = CurrentMemoryContext;
	regex->cleanup = (MemoryContextCallback){free_regex, regex};
	MemoryContextRegisterResetCallback(regex->memory, &regex->cleanup);

	*problem = compile_program(regex, &regex->quick, false);
	if (*problem)
		return nullptr;

	pcre2_set_match_limit(regex->quick.settings, QUICK_MATCH_LIMIT);
	regex->match =
		allocated(pcre2_match_data_create_from_pattern(regex->quick.code, nullptr));
	regex->offsets = pcre2_get_ovector_pointer(regex->match);
	return regex;
}

[[noreturn]] static void
invalid_pattern(const char *pattern, const char *problem)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
					errmsg("invalid regular expression \"%s\": %s",
						   slice_abbreviated(slice_of_cstring(pattern)), problem)));
}

Regex *
regex_compile(const char *pattern, int flags)
{
	const char *problem;
	Regex *regex = regex_try_compile(pattern, flags, &problem);

	if (regex == nullptr)
		invalid_pattern(pattern, problem);
	return regex;
}

void
regex_set_label(Regex *regex, const char *label)
{
	regex->label = label ? MemoryContextStrdup(regex->memory, label) : nullptr;
}

char *
regex_quote(const char *literal)
{
	StringInfoData pattern;

	initStringInfo(&pattern);
	for (const char *c = literal; *c; c++)
	{
		if (strchr("\\^$.|?*+()[]{}", *c))
			appendStringInfoChar(&pattern, '\\');
		appendStringInfoChar(&pattern, *c);
	}
	return pattern.data;
}

const char *
regex_normalized(const char *pattern, Normalization normalization)
{
	static const char *const flags[] = {[NORMALIZATION_EXACT] = "",
										[NORMALIZATION_LOWERCASE] = "(?iu)",
										[NORMALIZATION_NORMALIZED] = "(?iua)"};

	return psprintf("%s%s", flags[normalization], pattern);
}

int
regex_group_count(const Regex *regex)
{
	return list_length(regex->group_names);
}

const char *
regex_group_name(const Regex *regex, int group)
{
	return list_nth(regex->group_names, group - 1);
}

static int
run(Regex *regex, const Program *program, int start)
{
	return (program->is_machine_code ? pcre2_jit_match : pcre2_match)(
		program->code, (PCRE2_SPTR) regex->subject.data, regex->subject.length, start,
		PCRE2_NO_UTF_CHECK, regex->match, program->settings);
}

static int
meter(pcre2_callout_block *block, void *arg)
{
	Regex *regex = arg;
	int64 position = (int64) block->current_position;

	regex->work_left -= 1 + llabs(position - regex->last_position) / BYTES_PER_WORK;
	regex->last_position = position;
	if (regex->work_left < 0)
		return PCRE2_ERROR_MATCHLIMIT;
	if (unlikely(QueryCancelPending || ProcDiePending) && INTERRUPTS_CAN_BE_PROCESSED())
		return PCRE2_ERROR_CALLOUT;
	return 0;
}

static void
compile_metered(Regex *regex)
{
	Program *program = &regex->metered;
	MemoryContext caller = MemoryContextSwitchTo(regex->memory);
	const char *problem = compile_program(regex, program, true);

	if (problem)
		invalid_pattern(regex->pattern, problem);
	MemoryContextSwitchTo(caller);

	pcre2_set_callout(program->settings, meter, regex);
	pcre2_set_match_limit(program->settings, PG_UINT32_MAX);
	pcre2_set_depth_limit(program->settings, PG_UINT32_MAX);
	pcre2_set_heap_limit(program->settings, MAX_BACKTRACK_KB);
	if (program->is_machine_code)
		pcre2_jit_stack_assign(program->settings, nullptr, large_stack());
}

[[noreturn]] static void
too_much_work(const Regex *regex)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
		 errmsg_about(regex->label, "regular expression reached its work limit",
					  regex->subject),
		 errdetail("The pattern is \"%s\".",
				   slice_abbreviated(slice_of_cstring(regex->pattern))),
		 errhint("Avoid a repetition inside another, or make one possessive, as in a++.")));
}

static int
run_metered(Regex *regex, int start)
{
	int result;

	if (regex->metered.code == nullptr)
		compile_metered(regex);
	do
	{
		CHECK_FOR_INTERRUPTS();
		regex->last_position = start;
		result = run(regex, &regex->metered, start);
	} while (result == PCRE2_ERROR_CALLOUT);

	if (result < PCRE2_ERROR_NOMATCH)
		too_much_work(regex);
	return result;
}

static bool
find_from(Regex *regex, int start)
{
	int result = PCRE2_ERROR_MATCHLIMIT;

	if (regex->subject.length <= QUICK_MAX_LENGTH)
		result = run(regex, &regex->quick, start);
	if (result < PCRE2_ERROR_NOMATCH)
		result = run_metered(regex, start);
	regex->groups_set = result;
	return result > 0;
}

bool
regex_find(Regex *regex, const char *text, int length, int start)
{
	regex->subject = (Slice){text ? text : "", length};
	regex->work_left = BASE_WORK + (int64) WORK_PER_BYTE * length;
	return find_from(regex, start);
}

bool
regex_find_next(Regex *regex)
{
	const char *next = regex->subject.data + regex->offsets[1];

	CHECK_FOR_INTERRUPTS();
	if (regex->offsets[0] == regex->offsets[1])
	{
		if (next == slice_end(regex->subject))
			return false;
		next_code_point(&next);
	}
	return find_from(regex, (int) (next - regex->subject.data));
}

Slice
regex_group(const Regex *regex, int group)
{
	if (group >= regex->groups_set)
		return NO_SLICE;

	const PCRE2_SIZE *bounds = regex->offsets + (ptrdiff_t) 2 * group;

	if (bounds[0] == PCRE2_UNSET)
		return NO_SLICE;
	return slice_between(regex->subject.data + bounds[0], regex->subject.data + bounds[1]);
}

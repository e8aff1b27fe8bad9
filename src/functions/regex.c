/*-------------------------------------------------------------------------
 * regex.c
 *	  Regular expressions on PCRE2.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "compat.h"
#include "functions/regex.h"

struct Regex
{
	pcre2_code *code;
	pcre2_match_data *match;
	MemoryContextCallback cleanup;
};

static void
free_regex(void *arg)
{
	Regex *regex = arg;

	pcre2_match_data_free(regex->match);
	pcre2_code_free(regex->code);
}

static char *
error_text(int code)
{
	PCRE2_UCHAR message[256];

	pcre2_get_error_message(code, message, sizeof(message));
	return pstrdup((char *) message);
}

Regex *
regex_compile(const char *pattern, int flags)
{
	Regex *regex = palloc0_object(Regex);
	uint32 options = PCRE2_UTF | (flags & REGEX_IGNORE_CASE ? PCRE2_CASELESS : 0) |
					 (flags & REGEX_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
	PCRE2_SIZE offset;
	int error;

	regex->cleanup = (MemoryContextCallback){free_regex, regex};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &regex->cleanup);

	regex->code = pcre2_compile((PCRE2_SPTR) pattern, PCRE2_ZERO_TERMINATED, options,
								&error, &offset, NULL);
	if (regex->code == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
						errmsg("invalid regular expression \"%s\": %s", pattern,
							   error_text(error))));
	regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL);
	return regex;
}

bool
regex_find(Regex *regex, const char *text, int length, int start)
{
	int result = pcre2_match(regex->code, (PCRE2_SPTR) text, length, start,
							 PCRE2_NO_UTF_CHECK, regex->match, NULL);

	if (result < PCRE2_ERROR_NOMATCH)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("regular expression failed: %s", error_text(result))));
	return result >= 0;
}

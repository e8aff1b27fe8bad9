/*-------------------------------------------------------------------------
 * date_pattern.c
 *	  Compiling a Joda-Time pattern into tokens.
 *
 * The letters that only Java's SimpleDateFormat has are taken too, since
 * Dataiku's manual points to both libraries.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/ascii.h"
#include "functions/dates/date_tokens.h"

constexpr int MAX_PATTERN_BYTES = 1000;

/* What fits an int, and more than any field needs. */
constexpr int MAX_DIGITS = 9;

typedef struct Letter
{
	char letter;
	TokenType type;
	Slot slot;
	int digits;				  /* the most that the field's values have */
	const char *parsing_hint; /* set if the letter only formats */
} Letter;

static const Letter letters[] = {
	{'G', TOKEN_NAME, SLOT_ERA},
	{'C', TOKEN_NUMBER, SLOT_CENTURY, 2},
	{'y', TOKEN_YEAR, SLOT_YEAR, MAX_DIGITS},
	{'Y', TOKEN_YEAR, SLOT_YEAR_OF_ERA, MAX_DIGITS},
	{'x', TOKEN_YEAR, SLOT_WEEK_YEAR, MAX_DIGITS},
	{'M', TOKEN_NUMBER, SLOT_MONTH, 2},
	{'L', TOKEN_NUMBER, SLOT_MONTH, 2, "Use M for the month."},
	{'w', TOKEN_NUMBER, SLOT_WEEK, 2},
	{'W', TOKEN_NUMBER, SLOT_WEEK_OF_MONTH, 1},
	{'F', TOKEN_NUMBER, SLOT_WEEKDAY_IN_MONTH, 1, "Use d for the day of the month."},
	{'D', TOKEN_NUMBER, SLOT_DAY_OF_YEAR, 3},
	{'d', TOKEN_NUMBER, SLOT_DAY, 2},
	{'E', TOKEN_NAME, SLOT_WEEKDAY},
	{'e', TOKEN_NUMBER, SLOT_WEEKDAY, 1},
	{'u', TOKEN_NUMBER, SLOT_WEEKDAY, 1, "Use e for the weekday, or y for the year."},
	{'a', TOKEN_NAME, SLOT_HALF},
	{'H', TOKEN_NUMBER, SLOT_HOUR, 2},
	{'k', TOKEN_NUMBER, SLOT_CLOCK_HOUR, 2},
	{'K', TOKEN_NUMBER, SLOT_HALF_HOUR, 2},
	{'h', TOKEN_NUMBER, SLOT_DIAL_HOUR, 2},
	{'m', TOKEN_NUMBER, SLOT_MINUTE, 2},
	{'s', TOKEN_NUMBER, SLOT_SECOND, 2},
	{'S', TOKEN_FRACTION, SLOT_FRACTION, MAX_PATTERN_BYTES},
	{'Z', TOKEN_OFFSET, SLOT_ZONE},
	{'X', TOKEN_ISO_OFFSET, SLOT_ZONE, 0, "Use Z, which reads +0100, +01:00 and Z."},
	{'z', TOKEN_ZONE_NAME, SLOT_ZONE},
};

/* Why a pattern was refused. */
typedef struct Problem
{
	const char *detail;
	const char *hint;
} Problem;

static bool
is_numeric(const DateToken *token)
{
	return token->type <= TOKEN_FRACTION;
}

static const char *
compile_field(const char *next, DatePatternUse use, DateToken *token, Problem *problem)
{
	const Letter *letter = letters;

	while (letter < letters + lengthof(letters) && letter->letter != *next)
		letter++;
	if (letter == letters + lengthof(letters))
	{
		*problem = (Problem){psprintf("The letter %c has no meaning.", *next),
							 "Put literal letters in single quotes, as in 'T'."};
		return nullptr;
	}
	if (use == DATE_PARSING && letter->parsing_hint)
	{
		*problem = (Problem){psprintf("The letter %c cannot be parsed.", *next),
							 letter->parsing_hint};
		return nullptr;
	}

	*token = (DateToken){letter->type, letter->slot};
	while (next[token->count] == *next)
		token->count++;
	token->digits[0] = token->digits[1] =
		Max(letter->digits, Min(token->count, MAX_DIGITS));

	if (token->type == TOKEN_YEAR && token->count == 2)
		token->type = TOKEN_SHORT_YEAR;
	else if (token->slot == SLOT_MONTH && token->count >= 3)
		token->type = TOKEN_NAME;
	else if (token->type == TOKEN_OFFSET && token->count >= 3)
		token->type = TOKEN_ZONE_ID;
	return next + token->count;
}

/* Takes all up to the next unquoted letter.  As in Joda, a quote may stay open. */
static const char *
compile_literal(const char *next, char *text, DateToken *token)
{
	bool is_quoted = false;

	*token = (DateToken){.type = TOKEN_LITERAL, .text = text};
	for (; *next && (is_quoted || !is_ascii_letter(*next)); next++)
	{
		if (next[0] == '\'' && next[1] != '\'')
			is_quoted = !is_quoted;
		else
		{
			next += *next == '\'';
			text[token->count++] = *next;
		}
	}
	return next;
}

/*
 * A number that another follows takes as many digits as it has letters.  If the text
 * then does not fit, it takes all that its field can have: Hmm reads 930 and 1030.
 */
static void
limit_digits(DatePattern *pattern, DateToken *token)
{
	token->digits[0] =
		token->type == TOKEN_FRACTION ? token->count : Min(token->count, MAX_DIGITS);
	if (token->type != TOKEN_NUMBER)
		token->digits[1] = token->digits[0];
	pattern->has_second_try |= token->digits[0] != token->digits[1];
}

static bool
compile_tokens(DatePattern *pattern, const char *source, DatePatternUse use,
			   Problem *problem)
{
	size_t length = strlen(source);

	if (length == 0 || length > MAX_PATTERN_BYTES)
	{
		problem->detail = psprintf("A pattern has 1 to %d bytes.", MAX_PATTERN_BYTES);
		return false;
	}

	char *literals = palloc(length);

	pattern->tokens = palloc_array(DateToken, length);
	for (const char *next = source; *next;)
	{
		DateToken *token = &pattern->tokens[pattern->token_count++];

		if (!is_ascii_letter(*next))
		{
			next = compile_literal(next, literals + (next - source), token);
			continue;
		}
		next = compile_field(next, use, token, problem);
		if (next == nullptr)
			return false;
		pattern->slots |= SLOT_BIT(token->slot);
		pattern->has_short_year |= token->type == TOKEN_SHORT_YEAR;
		if (token > pattern->tokens && is_numeric(token) && is_numeric(token - 1))
			limit_digits(pattern, token - 1);
	}
	return true;
}

static bool
has_names(const DatePattern *pattern)
{
	for (int i = 0; i < pattern->token_count; i++)
		if (pattern->tokens[i].type == TOKEN_NAME)
			return true;
	return false;
}

DatePattern *
date_pattern_compile(const char *source, const char *lang, DatePatternUse use, bool or_null)
{
	DatePattern *pattern = palloc0_object(DatePattern);
	bool is_auto = lang[0] == '\0' || pg_strcasecmp(lang, "auto") == 0;
	Problem problem = {};

	if (!compile_tokens(pattern, source, use, &problem))
	{
		if (or_null)
			return nullptr;
		ereport(ERROR, (errcode(ERRCODE_INVALID_DATETIME_FORMAT),
						errmsg("invalid date pattern \"%s\"", source),
						errdetail("%s", problem.detail),
						problem.hint ? errhint("%s", problem.hint) : 0));
	}

	pattern->names = is_auto ? &english_names : date_names(lang);
	if (is_auto && has_names(pattern))
		pattern->other_names = &french_names;
	if (pattern->names == nullptr && !or_null)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("unknown language \"%s\"", lang),
						errhint("Use \"auto\", or a locale such as \"en_US\" or \"de\".")));
	return pattern->names ? pattern : nullptr;
}

const char *
date_pattern_doubt(const DatePattern *pattern)
{
	uint32 slots = pattern->slots;

	for (int i = 0; i + 1 < pattern->token_count; i++)
	{
		const DateToken *token = &pattern->tokens[i];

		if (token->type == TOKEN_LITERAL && token->count > 0 &&
			token->text[token->count - 1] == '%')
			return "The character % stands for itself.";
	}
	if ((slots & SLOT_BIT(SLOT_DAY_OF_YEAR)) && (slots & SLOT_BIT(SLOT_MONTH)) &&
		!(slots & SLOT_BIT(SLOT_DAY)))
		return "D is the day of the year, and d the day of the month.";
	if ((slots & SLOT_BIT(SLOT_MINUTE)) && (slots & (YEAR_SLOTS | SLOT_BIT(SLOT_DAY))) &&
		!(slots & SLOT_BIT(SLOT_MONTH)) && !(slots & HOUR_SLOTS))
		return "The letter m is the minute, and M the month.";
	return nullptr;
}

bool
date_pattern_has_short_year(const DatePattern *pattern)
{
	return pattern->has_short_year;
}

int
date_first_short_year(TimestampTz now)
{
	return time_field(now, DATE_FIELD_YEAR) - 80;
}

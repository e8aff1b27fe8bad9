/*-------------------------------------------------------------------------
 * number_notation.c
 *	  Reading and writing numbers with grouping and either decimal mark.
 *
 * A grouping mark counts only where it can be one, so that a number written in
 * another notation is refused rather than read as a different number.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/slice.h"
#include "functions/numbers/number.h"

/* Bounds how much longer a number can get when it is written out. */
constexpr int MAX_EXPONENT = 1000;

/* Kinds of grouping mark */
constexpr int BY_COMMA = 0x01;
constexpr int BY_DOT = 0x02;
constexpr int BY_SPACE = 0x04;
constexpr int BY_APOSTROPHE = 0x08;

static const struct
{
	int groupings; /* those that are read */
	char grouping; /* the one that is written */
	char mark;
} notations[] = {
	[NOTATION_RAW] = {0, '\0', '.'},
	[NOTATION_EN] = {BY_COMMA, ',', '.'},
	[NOTATION_FR] = {BY_SPACE, ' ', ','},
	[NOTATION_IT] = {BY_DOT, '.', ','},
	[NOTATION_CH] = {BY_APOSTROPHE, '\'', '.'},
	[NOTATION_GUESS] = {BY_SPACE | BY_APOSTROPHE, '\0', '.'},
};

/* The kind of the grouping mark at c, or 0, and its length. */
static inline int
grouping_at(const char *c, const char *end, int *length)
{
	static const struct
	{
		const char *bytes;
		int kind;
	} wide_marks[] = {
		{"\xC2\xA0", BY_SPACE},			 /* no-break space */
		{"\xE2\x80\xAF", BY_SPACE},		 /* narrow no-break space */
		{"\xE2\x80\x89", BY_SPACE},		 /* thin space */
		{"\xE2\x80\x99", BY_APOSTROPHE}, /* typographic apostrophe */
	};

	*length = 1;
	if (c == end)
		return 0;
	if (!IS_HIGHBIT_SET(*c))
		return *c == ','	? BY_COMMA
			   : *c == '.'	? BY_DOT
			   : *c == ' '	? BY_SPACE
			   : *c == '\'' ? BY_APOSTROPHE
							: 0;

	for (size_t i = 0; i < lengthof(wide_marks); i++)
	{
		*length = strlen(wide_marks[i].bytes);
		if (end - c >= *length && memcmp(c, wide_marks[i].bytes, *length) == 0)
			return wide_marks[i].kind;
	}
	return 0;
}

/*
 * The end of the whole part: digits, or groups of three after a first of one to
 * three.  Commas may also set off pairs before the last group, as in India.
 */
static const char *
skip_whole_part(const char *start, const char *end, int groupings)
{
	const char *c = skip_digits(start, end);
	const char *valid = c;
	int length;
	int kind = grouping_at(c, end, &length) & groupings;
	bool takes_pairs = kind == BY_COMMA && c - start <= 2;

	if (kind == 0 || c == start || c - start > 3 || *start == '0')
		return c;

	/* The bound on pairs keeps a scan of "10,11,12,..." linear. */
	for (int pairs = 0; grouping_at(c, end, &length) == kind;)
	{
		const char *group = c + length;

		c = skip_digits(group, end);
		if (c - group == 3)
		{
			valid = c;
			takes_pairs = false;
			if (pairs > 0)
				break;
		}
		else if (c - group != 2 || !takes_pairs || ++pairs > 8)
			break;
	}
	return valid;
}

/* Reads digits with their grouping and fraction, and returns their end. */
static const char *
read_unsigned(const char *start, const char *end, int groupings, char mark, Decimal *result)
{
	const char *whole_end = skip_whole_part(start, end, groupings);
	bool has_fraction =
		whole_end < end && *whole_end == mark && is_digit_at(whole_end + 1, end);
	const char *number_end = has_fraction ? skip_digits(whole_end + 1, end) : whole_end;

	decimal_init(result, (int) (number_end - start));
	for (const char *c = start; c < number_end; c++)
	{
		if (is_digit_at(c, end))
			decimal_add_digit(result, *c);
	}
	if (has_fraction)
		result->exponent = (int) (whole_end + 1 - number_end);
	return number_end;
}

static int
groupings_beside(char mark)
{
	return mark == '.' ? BY_COMMA : BY_DOT;
}

/*
 * '.' or ','.  Of two different marks the last is the decimal one.  A repeated mark
 * groups, and so does a lone comma between one to three digits and exactly three.
 */
static char
guess_decimal_mark(const char *text, int length)
{
	const char *end = text + length;
	const char *last = nullptr;
	int marks = 0;
	bool differ = false;

	for (const char *c = text; c < end; c++)
	{
		if (*c != '.' && *c != ',')
			continue;
		differ |= last && *last != *c;
		last = c;
		marks++;
	}

	if (last == nullptr)
		return '.';
	if (differ)
		return *last;
	if (marks > 1)
		return *last == '.' ? ',' : '.';

	skip_sign(&text, end);
	if (*last == ',' && skip_whole_part(text, end, BY_COMMA) > last)
		return '.';
	return *last;
}

bool
parse_decimal(const char *text, int length, Notation notation, Decimal *result)
{
	const char *end = text + length;
	int groupings = notations[notation].groupings;
	char mark = notations[notation].mark;

	if (notation == NOTATION_GUESS)
	{
		mark = guess_decimal_mark(text, length);
		groupings |= groupings_beside(mark);
	}

	bool negative = skip_sign(&text, end);
	const char *c = read_unsigned(text, end, groupings, mark, result);

	if (c == text)
		return false;
	result->negative = negative;

	/* "5." is a number. */
	if (c < end && *c == mark && result->exponent == 0)
		c++;
	if (c == end)
		return true;

	int64 exponent;

	if ((*c != 'e' && *c != 'E') || !parse_integer(c + 1, (int) (end - c - 1), &exponent) ||
		exponent < -MAX_EXPONENT || exponent > MAX_EXPONENT)
		return false;
	result->exponent += (int) exponent;
	return true;
}

bool
parse_double_in(const char *text, int length, Notation notation, double *result)
{
	Decimal decimal;

	return parse_decimal(text, length, notation, &decimal) &&
		   decimal_to_double(&decimal, result);
}

const char *
scan_decimal(const char *start, const char *end, char mark, Decimal *result)
{
	int groupings = 0;

	if (mark == '\0')
	{
		/* The longer of the two readings, and where they tie, the usual guess. */
		groupings = notations[NOTATION_GUESS].groupings;

		const char *with_dot = read_unsigned(start, end, groupings | BY_COMMA, '.', result);
		const char *with_comma = read_unsigned(start, end, groupings | BY_DOT, ',', result);

		if (with_dot == with_comma)
			mark = guess_decimal_mark(start, (int) (with_dot - start));
		else
			mark = with_dot > with_comma ? '.' : ',';
	}
	return read_unsigned(start, end, groupings | groupings_beside(mark), mark, result);
}

void
append_decimal(StringInfo out, const Decimal *decimal, Notation notation)
{
	char grouping = notations[notation].grouping;
	int whole =
		decimal->count > 0 ? decimal->count + decimal->exponent : Min(decimal->exponent, 0);
	int places = Max(-decimal->exponent, 0);

	enlargeStringInfo(out, Max(whole, 1) + Max(whole, 1) / 3 + places + 2);

	char *c = out->data + out->len;

	if (decimal->negative && decimal->count > 0)
		*c++ = '-';
	if (whole <= 0)
		*c++ = '0';
	for (int i = 0; i < whole; i++)
	{
		if (grouping != '\0' && i > 0 && (whole - i) % 3 == 0)
			*c++ = grouping;
		*c++ = i < decimal->count ? decimal->digits[i] : '0';
	}
	if (places > 0)
		*c++ = notations[notation].mark;
	for (int i = whole; i < whole + places; i++)
		*c++ = i < 0 ? '0' : decimal->digits[i];
	*c = '\0';
	out->len = (int) (c - out->data);
}

Datum
decimal_to_text(const Decimal *decimal, Notation notation)
{
	StringInfoData out;

	start_text(&out);
	append_decimal(&out, decimal, notation);
	return finish_text(&out);
}

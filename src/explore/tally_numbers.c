/*-------------------------------------------------------------------------
 * tally_numbers.c
 *	  Finding the notation of a column's numbers, and the type that holds them.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "explore/tally.h"
#include "functions/types/narrowest.h"

#define NOTATION_BIT(notation) (1 << (notation))
constexpr int WITH_POINT =
	NOTATION_BIT(NOTATION_RAW) | NOTATION_BIT(NOTATION_EN) | NOTATION_BIT(NOTATION_CH);
constexpr int WITH_COMMA = NOTATION_BIT(NOTATION_FR) | NOTATION_BIT(NOTATION_IT);

constexpr int FITS_NUMBERS = FITS_BIGINT | FITS_DOUBLE | FITS_NUMERIC;

static bool
has_mark(Slice text)
{
	return memchr(text.data, '.', text.length) || memchr(text.data, ',', text.length);
}

static bool
may_be_number(Slice text)
{
	return (unsigned char) text.data[0] <= '9';
}

/* 12%, (12), 12- or a typographic minus: no step reads these as they stand. */
static bool
is_decorated_number(Slice text)
{
	const char *start = text.data;
	const char *end = slice_end(text);
	Decimal number;

	if (end[-1] == '%' || end[-1] == '-')
		end--;
	else if (*start == '(' && end[-1] == ')')
	{
		start++;
		end--;
	}
	else if (text.length > 3 && memcmp(start, "−", 3) == 0)
		start += 3;
	else
		return false;

	Slice inner = slice_trim_unicode(slice_between(start, end));

	return parse_decimal(inner.data, inner.length, NOTATION_GUESS, &number);
}

/* Spreadsheets count days from the end of 1899.  These are the years 2000 to 2036. */
static bool
is_day_number(Slice text)
{
	int64 days;

	return text.length >= 5 && !is_digit_at(text.data + 5, slice_end(text)) &&
		   parse_integer(text.data, 5, &days) && days >= 36526 && days < 50000;
}

/* As text_fits() would say of the number in plain notation, with its sign and zeros. */
static int
decimal_fits(Slice text, const Decimal *number)
{
	const char *digit = text.data + (text.data[0] == '-');
	StringInfoData plain;

	if (*digit == '+' || (*digit == '0' && is_digit_at(digit + 1, slice_end(text))))
		return 0;
	if (number->count <= MAX_EXACT_DIGITS && number->exponent <= 0 &&
		number->exponent >= -MAX_EXACT_POWER)
		return number->exponent == 0 ? FITS_NUMBERS : FITS_DOUBLE | FITS_NUMERIC;

	init_buffer(&plain, text.length);
	append_decimal(&plain, number, NOTATION_RAW);
	return text_fits(plain.data, plain.len);
}

/* The notations that read the text, and for each the types that hold what it reads. */
static int
read_in_every_notation(Slice text, bool marked, int *fits)
{
	Decimal number;
	int notations = 0;

	if (parse_double(text.data, text.length, &(double){}))
	{
		int plain_fits = text_fits(text.data, text.length);

		notations = marked ? WITH_POINT : WITH_POINT | WITH_COMMA;
		for (int i = 0; i < NOTATION_COUNT; i++)
			fits[i] = plain_fits;
	}
	else if (!may_be_number(text) ||
			 !parse_decimal(text.data, text.length, NOTATION_GUESS, &number))
		return 0;

	for (Notation i = NOTATION_EN; i < NOTATION_COUNT; i++)
	{
		if (!(notations & NOTATION_BIT(i)) &&
			parse_decimal(text.data, text.length, i, &number))
		{
			notations |= NOTATION_BIT(i);
			fits[i] = decimal_fits(text, &number);
		}
	}
	return notations | NOTATION_BIT(NOTATION_GUESS);
}

MeaningSet
tally_number(Tally *tally, Slice text)
{
	NumberTally *numbers = &tally->numbers;
	int fits[NOTATION_COUNT];
	bool marked = has_mark(text);
	bool is_code = false;
	int notations = read_in_every_notation(text, marked, fits);

	for (int i = 0; i < NOTATION_COUNT; i++)
	{
		if (notations & NOTATION_BIT(i))
		{
			numbers->readable[i]++;
			numbers->fits[i] &= fits[i];
			is_code |= fits[i] == 0;
		}
		else if (numbers->first_unreadable[i] == nullptr)
			numbers->first_unreadable[i] = quote_cell(tally, text);
	}
	if (notations == 0)
	{
		if (is_decorated_number(text))
			cells_add(tally, &numbers->decorated, text);
		return 0;
	}

	numbers->count++;
	numbers->day_numbers += is_day_number(text);
	if (is_code)
		cells_add(tally, &numbers->codes, text);
	if (marked)
		evidence_add(tally, &numbers->marks, notations & WITH_POINT, notations & WITH_COMMA,
					 text);
	return (notations & WITH_POINT ? MEANING_BIT(MEANING_DECIMAL) : 0) |
		   (notations & WITH_COMMA ? MEANING_BIT(MEANING_DECIMAL_COMMA) : 0);
}

Verdict
number_notation(const NumberTally *numbers, Notation *notation)
{
	Verdict verdict = evidence_verdict(&numbers->marks);
	int allowed = verdict == VERDICT_SECOND ? WITH_COMMA : WITH_POINT;

	/* "1 200" says nothing about the mark. */
	if (verdict == VERDICT_FIRST && numbers->marks.only[0].count == 0)
		allowed |= WITH_COMMA;

	*notation = verdict == VERDICT_SECOND ? NOTATION_FR : NOTATION_RAW;
	for (Notation i = 0; i < NOTATION_COUNT; i++)
	{
		if ((allowed & NOTATION_BIT(i)) &&
			numbers->readable[i] > numbers->readable[*notation])
			*notation = i;
	}
	return verdict;
}

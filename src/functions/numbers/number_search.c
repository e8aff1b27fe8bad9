/*-------------------------------------------------------------------------
 * number_search.c
 *	  Finding the numbers in running text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "catalog/pg_type_d.h"
#include "utils/array.h"

#include "functions/common/slice.h"
#include "functions/numbers/number.h"

typedef struct NumberSearch
{
	const char *start;
	const char *end;
	const char *next;
	char mark; /* '\0' to guess for each number */
	bool takes_multipliers;
} NumberSearch;

static NumberSearch
start_search(FunctionCallInfo fcinfo)
{
	Slice cell = PG_GETARG_SLICE(0);
	Slice mark = PG_GETARG_SLICE(1);
	NumberSearch search = {.start = cell.data,
						   .end = slice_end(cell),
						   .next = cell.data,
						   .mark = mark.length > 0 ? mark.data[0] : '\0',
						   .takes_multipliers = PG_GETARG_BOOL(2)};

	if (mark.length > 1 || strchr(".,", search.mark) == nullptr)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("decimal mark must be a point, a comma, or empty to guess")));
	return search;
}

static bool
is_alphanumeric_at(const NumberSearch *search, const char *c)
{
	return c < search->end && u_isalnum((UChar32) next_code_point(&c));
}

static bool
follows_alphanumeric(const NumberSearch *search, const char *c)
{
	if (c == search->start)
		return false;
	do
		c--;
	while (c > search->start && (*c & 0xC0) == 0x80);
	return is_alphanumeric_at(search, c);
}

static bool
follows(const NumberSearch *search, const char *c, char character)
{
	return c > search->start && c[-1] == character;
}

static char
other_mark(char mark)
{
	return mark == '.' ? ',' : '.';
}

/* Is c a mark between two digits? */
static bool
is_separator_at(const NumberSearch *search, const char *c)
{
	return c > search->start && is_digit_at(c + 1, search->end) &&
		   (*c == '.' || *c == ',') && is_digit_at(c - 1, search->end);
}

/* A mark that repeats, as in 1,2,3 or 10.0.0.1, separates numbers. */
static const char *
scan_guessing(const NumberSearch *search, const char *start, Decimal *result)
{
	if (start > search->start && is_separator_at(search, start - 1))
		return scan_decimal(start, search->end, other_mark(start[-1]), result);

	const char *end = scan_decimal(start, search->end, '\0', result);

	if (result->exponent < 0 && is_separator_at(search, end) &&
		*end == end[result->exponent - 1] && is_digit_at(start, end))
		return scan_decimal(start, search->end, other_mark(*end), result);
	return end;
}

static const char *
skip_multiplier(const NumberSearch *search, const char *end, Decimal *number)
{
	const char *c = end + (search->mark == '\0' && end < search->end && *end == ' ');
	unsigned char letter = c < search->end ? pg_ascii_tolower(*c) : '\0';

	if ((letter != 'k' && letter != 'm') || is_alphanumeric_at(search, c + 1))
		return end;
	number->exponent += letter == 'k' ? 3 : 6;
	return c + 1;
}

/* nullptr when there are no more. */
static Numeric
next_number(NumberSearch *search)
{
	char mark = search->mark ? search->mark : '.';
	Numeric found = nullptr;

	while (found == nullptr)
	{
		const char *start = search->next;
		Decimal number;

		CHECK_FOR_INTERRUPTS();
		while (start < search->end && !is_digit_at(start, search->end))
			start++;
		if (start == search->end)
			break;

		/* ".5" is a half, but not in "No.5" or "1...5". */
		if (follows(search, start, mark) && !follows_alphanumeric(search, start - 1) &&
			!follows(search, start - 1, mark))
			start--;

		search->next = search->mark ? scan_decimal(start, search->end, mark, &number)
									: scan_guessing(search, start, &number);
		if (search->takes_multipliers)
			search->next = skip_multiplier(search, search->next, &number);
		number.negative =
			follows(search, start, '-') && !follows_alphanumeric(search, start - 1);
		found = decimal_to_numeric(&number);
	}
	return found;
}

PG_FUNCTION_INFO_V1(prepare_extract_number);

Datum
prepare_extract_number(PG_FUNCTION_ARGS)
{
	NumberSearch search = start_search(fcinfo);
	Numeric number = next_number(&search);

	if (number == nullptr)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(number);
}

PG_FUNCTION_INFO_V1(prepare_extract_numbers);

Datum
prepare_extract_numbers(PG_FUNCTION_ARGS)
{
	NumberSearch search = start_search(fcinfo);
	int capacity = 8;
	int count = 0;
	Datum *numbers = palloc_array(Datum, capacity);

	for (Numeric number; (number = next_number(&search));)
	{
		if (count == capacity)
			numbers = repalloc(numbers, sizeof(Datum) * (capacity *= 2));
		numbers[count++] = NumericGetDatum(number);
	}
	if (count == 0)
		PG_RETURN_NULL();
	PG_RETURN_ARRAYTYPE_P(
		construct_array(numbers, count, NUMERICOID, -1, false, TYPALIGN_INT));
}

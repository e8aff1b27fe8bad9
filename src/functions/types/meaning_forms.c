/*-------------------------------------------------------------------------
 * meaning_forms.c
 *	  Tests for the meanings that no processor has a parser for.
 *
 * A profile runs these on every cell, so each gives up at the first byte that
 * rules it out.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "functions/numbers/measure.h"
#include "functions/numbers/number.h"
#include "functions/types/meaning_tests.h"

#define DEGREE_SIGNS "°|º|˚"

/* The length of the first of the words, written "a|b", that starts the text; or 0. */
static int
leading_word(const char *text, const char *end, const char *words, bool must_end)
{
	for (const char *word = words;; word++)
	{
		const char *c = text;

		for (; c < end && *word && *word != '|' && *word == lower_ascii(*c); c++)
			word++;
		if ((*word == '|' || *word == '\0') && (c == end || !must_end))
			return (int) (c - text);
		while (*word != '|')
		{
			if (*word++ == '\0')
				return 0;
		}
	}
}

bool
is_one_of(const char *text, int length, const char *words)
{
	return leading_word(text, text + length, words, true) > 0;
}

static bool
skip_word(const char **c, const char *end, const char *words)
{
	int length = leading_word(*c, end, words, false);

	*c += length;
	return length > 0;
}

static void
skip_space(const char **c, const char *end)
{
	if (*c < end && (**c == ' ' || IS_HIGHBIT_SET(**c)))
		skip_word(c, end, " |\xC2\xA0|\xE2\x80\xAF");
}

/* Steps over a number in any notation, and a space after it. */
static bool
skip_number(const char **c, const char *end)
{
	Decimal number;

	skip_sign(c, end);
	if (!is_digit_at(*c, end) && !(is_digit_at(*c + 1, end) && **c == '.'))
		return false;
	*c = scan_decimal(*c, end, '\0', &number);
	skip_space(c, end);
	return true;
}

bool
is_gender(const char *text, int length)
{
	return length <= (int) strlen("non-binary") &&
		   is_one_of(text, length,
					 "m|f|male|female|man|woman|men|women|boy|girl|masculine|feminine|"
					 "homme|femme|non-binary|nonbinary");
}

bool
is_measure(const char *text, int length)
{
	const char *end = text + length;

	return skip_number(&text, end) && is_measure_unit(text, (int) (end - text));
}

bool
is_temperature(const char *text, int length)
{
	const char *end = text + length;

	if (!skip_number(&text, end))
		return false;
	if (skip_word(&text, end, DEGREE_SIGNS "|degrees|deg"))
		skip_space(&text, end);
	return is_one_of(text, (int) (end - text), "c|f|k|℃|℉|celsius|fahrenheit|kelvin");
}

/* Reads a plain unsigned number. */
static bool
read_angle_part(const char **c, const char *end, double *value)
{
	const char *start = *c;

	while (is_digit_at(*c, end) || (*c < end && **c == '.'))
		(*c)++;
	return parse_double(start, (int) (*c - start), value);
}

/* 48.85, 48.85 N, N 48° 51.4' or 48°51'24"N */
static bool
is_coordinate(const char *text, int length, const char *hemispheres, double limit)
{
	static const char *const marks[] = {DEGREE_SIGNS, "'|′|’", "\"|''|″|”"};
	const char *end = text + length;
	double degrees = 0;
	double part;

	if (parse_double(text, length, &part))
		return fabs(part) <= limit;

	bool has_side = skip_word(&text, end, hemispheres) || skip_word(&text, end, "-|+");

	skip_space(&text, end);
	for (int i = 0, unit = 1; i < 3 && (i == 0 || is_digit_at(text, end)); i++, unit *= 60)
	{
		if (!read_angle_part(&text, end, &part) || (i > 0 && part >= 60))
			return false;
		degrees += part / unit;
		skip_word(&text, end, marks[i]);
		skip_space(&text, end);
		if (text == end && is_digit_at(end - 1, end))
			return false;
	}
	if (!has_side)
		skip_word(&text, end, hemispheres);
	return text == end && end[-1] != ' ' && degrees <= limit;
}

bool
is_latitude(const char *text, int length)
{
	return is_coordinate(text, length, "n|s", 90);
}

bool
is_longitude(const char *text, int length)
{
	return is_coordinate(text, length, "e|w", 180);
}

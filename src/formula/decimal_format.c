/*-------------------------------------------------------------------------
 * decimal_format.c
 *	  toString(), whose pattern for a number is one of Java's DecimalFormat.
 *
 * It rounds a decimal's binary value, and takes exact halves to the even digit.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "formula/digits.h"
#include "formula/function.h"

/* One side of a DecimalFormat pattern's ";". */
typedef struct NumberPattern
{
	StringInfoData affixes[2]; /* before and after the digits */
	int least_whole;
	int group;
	int least_places;
	int most_places;
	int exponent_digits; /* 0 for none */
	int multiplier;
} NumberPattern;

typedef struct DecimalFormat
{
	NumberPattern positive;
	NumberPattern negative; /* only its affixes count */
	bool has_negative;
} DecimalFormat;

static const char *
read_affix(const char *next, NumberPattern *pattern, StringInfo affix)
{
	bool is_quoted = false;

	init_buffer(affix, 0);
	for (; *next && (is_quoted || !strchr("#0,.;", *next)); next++)
	{
		if (*next == '\'' && next[1] != '\'')
			is_quoted = !is_quoted;
		else
		{
			next += *next == '\'';
			if (!is_quoted && *next == '%')
				pattern->multiplier = 100;
			appendStringInfoChar(affix, *next);
		}
	}
	return next;
}

/* Returns where it ends. */
static const char *
read_number_pattern(const char *next, NumberPattern *pattern)
{
	bool is_grouped = false;

	*pattern = (NumberPattern){.multiplier = 1};
	for (next = read_affix(next, pattern, &pattern->affixes[0]);
		 *next && strchr("#0,", *next); next++)
	{
		is_grouped |= *next == ',';
		pattern->group = *next == ',' ? 0 : pattern->group + is_grouped;
		pattern->least_whole += *next == '0';
	}
	if (*next == '.')
	{
		pattern->least_places = (int) strspn(++next, "0");
		pattern->most_places = (int) strspn(next, "0#");
		next += pattern->most_places;
	}
	if (strncmp(next, "E0", 2) == 0)
	{
		pattern->exponent_digits = (int) strspn(++next, "0");
		next += pattern->exponent_digits;
	}
	return read_affix(next, pattern, &pattern->affixes[1]);
}

/* nullptr if the text is no pattern. */
static void *
compile_decimal_format(const Call *call, const char *text)
{
	DecimalFormat *format = palloc_object(DecimalFormat);
	const char *rest = read_number_pattern(text, &format->positive);

	format->has_negative = *rest == ';';
	if (format->has_negative)
		rest = read_number_pattern(rest + 1, &format->negative);
	return *rest == '\0' ? format : nullptr;
}

/* Is the size of a decimal below (-1), at or above that of its shortest digits? */
static int
compare_binary_value(double number, const Decimal *shortest)
{
	/* No double has a digit that tells them apart further on than this. */
	int places = Min(40 - shortest->exponent, 340);
	char *text = psprintf("%.*f", Max(places, 0), number);
	Decimal exact;

	if (!parse_decimal(text, (int) strlen(text), NOTATION_RAW, &exact))
		return 0;
	for (int power = shortest->count + shortest->exponent; power >= exact.exponent; power--)
	{
		if (digit_for(&exact, power) != digit_for(shortest, power))
			return digit_for(&exact, power) < digit_for(shortest, power) ? -1 : 1;
	}
	return 0;
}

/* "digits" are those of the number. */
static void
round_half_even(Decimal *digits, Value number, int places)
{
	bool ends_in_half = digit_for(digits, -places - 1) == '5';

	for (int power = -places - 2; ends_in_half && power >= digits->exponent; power--)
		ends_in_half = digit_for(digits, power) == '0';
	if (!ends_in_half)
	{
		decimal_round(digits, places, ROUND_NEAREST);
		return;
	}

	int order =
		number.kind == KIND_DECIMAL ? compare_binary_value(number.decimal, digits) : 0;
	bool grows = order == 0 ? (digit_for(digits, -places) - '0') % 2 == 1 : order > 0;

	decimal_round(digits, places, grows != digits->negative ? ROUND_CEILING : ROUND_FLOOR);
}

/* Rounds as the pattern says, and returns the power of ten that it takes out. */
static int
round_for_pattern(Decimal *digits, Value number, const NumberPattern *pattern)
{
	int whole = Max(pattern->least_whole, 1);
	int places = pattern->most_places;

	if (pattern->exponent_digits == 0)
	{
		round_half_even(digits, number, places);
		return 0;
	}
	round_half_even(digits, number, places + whole - digits->count - digits->exponent);
	return take_exponent(digits, whole);
}

static Value
decimal_format(Value number, const DecimalFormat *format)
{
	const NumberPattern *pattern = &format->positive;
	StringInfoData out;
	Decimal digits;

	if (pattern->multiplier > 1)
		number = arithmetic('*', number, integer_value(pattern->multiplier));
	if (is_failure(number))
		return number;
	if (number.kind == KIND_WIDE)
		number.kind = KIND_NUMERIC;
	if (!read_digits(number, &digits))
		return value_text(number);

	const NumberPattern *side =
		digits.negative && format->has_negative ? &format->negative : pattern;

	init_buffer(&out, EXPECTED_TEXT_LENGTH);
	if (digits.negative && !format->has_negative)
		appendStringInfoChar(&out, '-');
	append_slice(&out, slice_of_buffer(&side->affixes[0]));

	int exponent = round_for_pattern(&digits, number, pattern);

	decimal_trim(&digits);

	/* "#.##" writes 0.5, and "#.00" writes .50. */
	append_fixed(&out, &digits, Max(pattern->least_whole, pattern->least_places == 0),
				 pattern->group, Max(pattern->least_places, -digits.exponent));
	if (pattern->exponent_digits > 0)
		appendStringInfo(&out, "E%s%0*d", exponent < 0 ? "-" : "", pattern->exponent_digits,
						 abs(exponent));
	append_slice(&out, slice_of_buffer(&side->affixes[1]));
	return buffer_value(&out);
}

static Value
call_to_string(const Call *call)
{
	if (call->count == 1 || !(call->args[0].kind & KINDS_NUMBER) ||
		call->args[1].length == 0)
		return value_text(call->args[0]);

	const DecimalFormat *format = call_cached(call, 1, compile_decimal_format);

	if (format == nullptr)
		return error_value("toString: not a valid pattern for a number");
	return decimal_format(call->args[0], format);
}

static void
infer_to_string(Term *term)
{
	if (term->count > 1)
		term->kinds |= KIND_ERROR | KIND_UNDEFINED;
}

/* clang-format off */
const Function decimal_format_functions[] = {
	{"toString", "x|s", KIND_STRING, call_to_string, .infer = infer_to_string,
	 DOC("toString(x, [pattern])", "The text of a value. For a number, the pattern is one of Java's DecimalFormat.", "toString(1234.5, \"#,##0.00\")")},
	{}
};
/* clang-format on */

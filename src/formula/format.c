/*-------------------------------------------------------------------------
 * format.c
 *	  Java's printf and DecimalFormat.
 *
 * Unlike C's printf, Java's rounds the digits that a decimal prints with, and
 * takes halves away from zero.  DecimalFormat rounds the binary value, to even.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "formula/function.h"
#include "functions/numbers/number.h"
#include "functions/text/letters.h"

#define DIGITS "0123456789"
#define DEFAULT_PRECISION 6
#define MAX_FIELD_WIDTH 100000

/* %[n$][flags][width][.precision]conversion */
typedef struct Directive
{
	int argument; /* from 1; 0 for the next one */
	const char *flags;
	int width;
	int precision; /* -1 for none */
	char conversion;
} Directive;

static int
read_count(const char **next)
{
	int count = 0;

	for (; isdigit((unsigned char) **next); (*next)++)
		count = Min(count * 10 + (**next - '0'), MAX_FIELD_WIDTH + 1);
	return count;
}

/* From after the "%".  False if it is malformed. */
static bool
read_directive(const char **next, Directive *directive)
{
	*directive = (Directive){.precision = -1};
	if ((*next)[strspn(*next, DIGITS)] == '$')
	{
		directive->argument = read_count(next);
		(*next)++;
	}

	size_t flag_count = strspn(*next, "-0+ ,(#<");

	directive->flags = pnstrdup(*next, flag_count);
	*next += flag_count;
	directive->width = read_count(next);
	if (**next == '.')
	{
		(*next)++;
		directive->precision = read_count(next);
	}
	directive->conversion = *(*next)++;
	return directive->conversion != '\0' && directive->width <= MAX_FIELD_WIDTH &&
		   directive->precision <= MAX_FIELD_WIDTH;
}

static bool
has_flag(const Directive *directive, char flag)
{
	return strchr(directive->flags, flag) != NULL;
}

static void
append_zeros(StringInfo out, int count)
{
	for (int i = 0; i < count; i++)
		appendStringInfoChar(out, '0');
}

/* The digit for a power of ten. */
static char
digit_for(const Decimal *number, int power)
{
	int index = number->count + number->exponent - 1 - power;

	return index >= 0 && index < number->count ? number->digits[index] : '0';
}

/* Without a sign.  "group" is the number of digits between commas, or 0. */
static void
append_fixed(StringInfo out, const Decimal *number, int least_whole, int group, int places)
{
	int whole = number->count > 0 ? number->count + number->exponent : 0;

	for (int power = Max(whole, least_whole) - 1; power >= -places; power--)
	{
		if (power == -1)
			appendStringInfoChar(out, '.');
		appendStringInfoChar(out, digit_for(number, power));
		if (group > 0 && power > 0 && power % group == 0)
			appendStringInfoChar(out, ',');
	}
}

/* False for NaN and the infinities. */
static bool
read_digits(Value number, Decimal *digits)
{
	Value text = value_text(number);

	return parse_decimal(text.text, text.length, NOTATION_RAW, digits);
}

/* Leaves "whole" digits before the point, and returns the power of ten taken out. */
static int
take_exponent(Decimal *number, int whole, int places)
{
	decimal_round_significant(number, whole + places, ROUND_NEAREST);

	int exponent = number->count > 0 ? number->count + number->exponent - whole : 0;

	number->exponent -= exponent;
	return exponent;
}

static Value
format_number(const Directive *directive, Value number)
{
	int places = directive->precision < 0 ? DEFAULT_PRECISION : directive->precision;
	char conversion = pg_ascii_tolower(directive->conversion);
	StringInfoData body;
	StringInfoData out;
	Decimal digits;

	if (!read_digits(number, &digits))
		return value_text(number);

	bool is_negative = digits.negative;

	init_buffer(&body, 0);
	if (conversion == 'e')
	{
		int exponent = take_exponent(&digits, 1, places);

		append_fixed(&body, &digits, 1, 0, places);
		appendStringInfo(&body, "e%+03d", exponent);
	}
	else
	{
		places = conversion == 'd' ? 0 : places;
		decimal_round(&digits, places, ROUND_NEAREST);
		append_fixed(&body, &digits, 1, has_flag(directive, ',') ? 3 : 0, places);
	}

	init_buffer(&out, 0);
	if (is_negative && has_flag(directive, '('))
	{
		appendStringInfoChar(&out, '(');
		appendStringInfoChar(&body, ')');
	}
	else if (is_negative || has_flag(directive, '+') || has_flag(directive, ' '))
		appendStringInfoChar(&out, is_negative				  ? '-'
								   : has_flag(directive, '+') ? '+'
															  : ' ');
	if (has_flag(directive, '0'))
		append_zeros(&out, directive->width - out.len - body.len);
	append_slice(&out, slice_of_buffer(&body));
	return buffer_value(&out);
}

static Value
format_in_base(const Directive *directive, int64 number)
{
	bool is_octal = directive->conversion == 'o';
	const char *prefix = !has_flag(directive, '#') ? "" : is_octal ? "0" : "0x";
	int width =
		has_flag(directive, '0') ? Max(directive->width - (int) strlen(prefix), 0) : 0;

	return cstring_value(psprintf(is_octal ? "%s%0*llo" : "%s%0*llx", prefix, width,
								  (unsigned long long) number));
}

/* The text before it is padded with spaces. */
static Value
format_argument(const Directive *directive, Value value)
{
	char conversion = pg_ascii_tolower(directive->conversion);

	if (conversion == 'b')
		value = boolean_value(value.kind == KIND_BOOLEAN ? value.boolean
														 : !(value.kind & KINDS_NOTHING));
	if (conversion == 's' || conversion == 'b')
	{
		Slice text = value.kind == KIND_NULL ? slice_of_cstring("null")
											 : value_slice(value_text(value));

		return slice_value(
			directive->precision < 0 ? text : string_range(text, 0, directive->precision));
	}
	if (value.kind & KINDS_SQL_NULL)
		return undefined_value(value.text);

	/* Rounding leaves a numeric a numeric, where it makes others integers. */
	if (value.kind == KIND_NUMERIC && strchr("dxoc", conversion) &&
		value_equal(value, truncated(value)))
		value = truncated(value);

	if (value.kind == KIND_INTEGER && conversion == 'c')
		return character_value(value.integer);
	if (value.kind == KIND_INTEGER && strchr("xo", conversion))
		return format_in_base(directive, value.integer);
	if (value.kind == KIND_INTEGER ? conversion == 'd'
								   : value.kind & KINDS_NUMBER && strchr("fe", conversion))
		return format_number(directive, value);
	return error_value("format: the %s does not suit its directive",
					   value.kind == KIND_INTEGER  ? "integer"
					   : value.kind & KINDS_NUMBER ? "decimal"
												   : kind_name(value.kind));
}

static void
append_padded(StringInfo out, const Directive *directive, Slice text)
{
	int padding = Max(directive->width - string_length(text), 0);

	appendStringInfoSpaces(out, has_flag(directive, '-') ? 0 : padding);
	append_slice(out, isupper((unsigned char) directive->conversion) ? letters_upper(text)
																	 : text);
	appendStringInfoSpaces(out, has_flag(directive, '-') ? padding : 0);
}

static Value
call_format(const Call *call)
{
	const char *next = value_cstring(call->args[0]);
	StringInfoData out;
	int unnumbered = 0;
	int argument = 0;

	init_buffer(&out, 0);
	while (*next)
	{
		Directive directive;
		Value piece;

		CHECK_FOR_INTERRUPTS();
		if (*next++ != '%')
		{
			appendStringInfoChar(&out, next[-1]);
			continue;
		}
		if (!read_directive(&next, &directive) ||
			!strchr("%nsSbBcCdxXofeE", directive.conversion))
			return error_value("format: a directive is not valid");

		if (strchr("%n", directive.conversion))
			piece = cstring_value(directive.conversion == 'n' ? "\n" : "%");
		else
		{
			if (!has_flag(&directive, '<'))
				argument = directive.argument > 0 ? directive.argument : ++unnumbered;
			if (argument == 0 || argument >= call->count)
				return error_value("format: too few arguments");
			piece = format_argument(&directive, call->args[argument]);
		}
		if (is_failure(piece))
			return piece;
		append_padded(&out, &directive, value_slice(piece));
	}
	return buffer_value(&out);
}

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

static void
round_half_even(Decimal *digits, Value number, int places)
{
	Decimal exact;

	decimal_trim(digits);
	if (digits->count == 0 || digits->exponent != -places - 1 ||
		digit_for(digits, -places - 1) != '5')
	{
		decimal_round(digits, places, ROUND_NEAREST);
		return;
	}

	/* The shortest digits end in a half, but the binary value may lie on either side. */
	int order = 0;

	if (number.kind == KIND_DECIMAL)
	{
		char *all = psprintf("%.*f", Min(places + 40, 340), fabs(number.decimal));

		if (parse_decimal(all, (int) strlen(all), NOTATION_RAW, &exact))
		{
			decimal_trim(&exact);
			order = digit_for(&exact, -places - 1) < '5'
						? -1
						: exact.exponent < digits->exponent;
		}
	}

	bool goes_up = order == 0 ? (digit_for(digits, -places) - '0') % 2 == 1 : order > 0;

	decimal_round(digits, places,
				  goes_up != digits->negative ? ROUND_CEILING : ROUND_FLOOR);
}

static Value
decimal_format(Value number, const char *text)
{
	NumberPattern pattern;
	NumberPattern negative;
	const char *rest = read_number_pattern(text, &pattern);
	bool has_negative = *rest == ';';
	StringInfoData out;
	Decimal digits;
	int exponent = 0;

	if (*(has_negative ? read_number_pattern(rest + 1, &negative) : rest) != '\0')
		return error_value("toString: not a valid pattern for a number");
	if (pattern.multiplier > 1)
		number = arithmetic('*', number, integer_value(pattern.multiplier));
	if (is_failure(number))
		return number;
	if (number.kind == KIND_WIDE)
		number.kind = KIND_NUMERIC;
	if (!read_digits(number, &digits))
		return value_text(number);

	const NumberPattern *side = digits.negative && has_negative ? &negative : &pattern;

	init_buffer(&out, 0);
	appendStringInfo(&out, "%s%s", digits.negative && !has_negative ? "-" : "",
					 side->affixes[0].data);

	if (pattern.exponent_digits > 0)
		exponent = take_exponent(&digits, Max(pattern.least_whole, 1), pattern.most_places);
	round_half_even(&digits, number, pattern.most_places);
	decimal_trim(&digits);

	int places = Max(pattern.least_places, digits.count > 0 ? -digits.exponent : 0);

	/* "#.##" writes 0.5, and "#.00" writes .50. */
	append_fixed(&out, &digits, Max(pattern.least_whole, pattern.least_places == 0),
				 pattern.group, places);
	if (pattern.exponent_digits > 0)
		appendStringInfo(&out, "E%s%0*d", exponent < 0 ? "-" : "", pattern.exponent_digits,
						 abs(exponent));
	appendStringInfoString(&out, side->affixes[1].data);
	return buffer_value(&out);
}

static Value
call_to_string(const Call *call)
{
	if (call->count > 1 && call->args[0].kind & KINDS_NUMBER && call->args[1].length > 0)
		return decimal_format(call->args[0], value_cstring(call->args[1]));
	return value_text(call->args[0]);
}

static void
infer_to_string(Term *term)
{
	if (term->count > 1)
		term->kinds |= KIND_ERROR | KIND_UNDEFINED;
}

/* clang-format off */
const Function format_functions[] = {
	{"format", "s|?*", KIND_STRING | KIND_ERROR | KIND_UNDEFINED, call_format,
	 DOC("format(pattern, x, ...)", "Java's printf: `%s`, `%d`, `%f`, `%e`, `%x`, `%o`, `%b` and `%c`, with flags, width and precision.", "format(\"%03d: %,.1f\", 7, 1234.56)")},
	{"toString", "x|s", KIND_STRING, call_to_string, .infer = infer_to_string,
	 DOC("toString(x, [pattern])", "The text of a value. For a number, the pattern is one of Java's DecimalFormat.", "toString(1234.5, \"#,##0.00\")")},
	{0}
};
/* clang-format on */

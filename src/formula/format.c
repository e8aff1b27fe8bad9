/*-------------------------------------------------------------------------
 * format.c
 *	  format(), which is Java's printf.
 *
 * Unlike C's, it rounds the digits that a decimal prints with, and takes halves
 * away from zero.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "formula/digits.h"
#include "formula/function.h"
#include "functions/common/ascii.h"
#include "functions/text/letters.h"

constexpr int DEFAULT_PRECISION = 6;
constexpr int MAX_FIELD_WIDTH = 100'000;

/* In the order of flag_marks */
constexpr int FLAG_LEFT = 0x01;
constexpr int FLAG_ZEROS = 0x02;
constexpr int FLAG_PLUS = 0x04;
constexpr int FLAG_SPACE = 0x08;
constexpr int FLAG_COMMAS = 0x10;
constexpr int FLAG_PARENTHESES = 0x20;
constexpr int FLAG_PREFIX = 0x40;
constexpr int FLAG_SAME_ARGUMENT = 0x80;

static const char flag_marks[] = "-0+ ,(#<";

/* Plain text, then %[n$][flags][width][.precision]conversion unless this is the tail. */
typedef struct Directive
{
	Slice before;
	int argument; /* from 1; 0 for none */
	int flags;
	int width;
	int precision;	 /* -1 for none */
	char conversion; /* in lower case; '\0' for the tail */
	bool is_upper_case;
} Directive;

static int
read_count(const char **next)
{
	int count = 0;

	for (; is_ascii_digit(**next); (*next)++)
		count = Min(count * 10 + (**next - '0'), MAX_FIELD_WIDTH + 1);
	return count;
}

/* From after the "%".  Returns where it ends, or nullptr if it is malformed. */
static const char *
read_directive(const char *next, Directive *directive)
{
	if (next[strspn(next, "0123456789")] == '$')
	{
		directive->argument = read_count(&next);
		next++;
	}
	for (const char *mark; *next && (mark = strchr(flag_marks, *next)); next++)
		directive->flags |= 1 << (mark - flag_marks);

	directive->width = read_count(&next);
	directive->precision = -1;
	if (*next == '.')
	{
		next++;
		directive->precision = read_count(&next);
	}
	if (*next == '\0' || !strchr("%nsSbBcCdxXofeE", *next) ||
		directive->width > MAX_FIELD_WIDTH || directive->precision > MAX_FIELD_WIDTH)
		return nullptr;

	directive->conversion = (char) pg_ascii_tolower(*next);
	directive->is_upper_case = directive->conversion != *next;
	return next + 1;
}

static bool
takes_argument(const Directive *directive)
{
	return directive->conversion != '%' && directive->conversion != 'n';
}

/* A List of Directive, which is NIL if one is malformed. */
static void *
compile_format(const Call *call, const char *next)
{
	List *directives = NIL;
	int unnumbered = 0;
	int previous = 0;

	while (next)
	{
		Directive *directive = palloc0_object(Directive);

		CHECK_FOR_INTERRUPTS();
		directives = lappend(directives, directive);
		directive->before = (Slice){next, (int) strcspn(next, "%")};
		next = slice_end(directive->before);
		if (*next == '\0')
			return directives;

		next = read_directive(next + 1, directive);
		if (!takes_argument(directive))
			continue;
		if (directive->flags & FLAG_SAME_ARGUMENT)
			directive->argument = previous;
		else if (directive->argument == 0)
			directive->argument = ++unnumbered;
		previous = directive->argument;
	}
	return NIL;
}

/* Pads what was written from "start" on to the directive's width, by a gap at "at". */
static void
pad(StringInfo out, const Directive *directive, int start, int at, char filler)
{
	if (directive->width == 0)
		return;

	int missing =
		directive->width - string_length((Slice){out->data + start, out->len - start});

	if (missing <= 0)
		return;
	enlargeStringInfo(out, missing);
	memmove(out->data + at + missing, out->data + at, out->len - at);
	memset(out->data + at, filler, missing);
	out->len += missing;
	out->data[out->len] = '\0';
}

/* '\0' for none */
static char
sign_mark(const Directive *directive, bool is_negative)
{
	if (is_negative)
		return directive->flags & FLAG_PARENTHESES ? '(' : '-';
	if (directive->flags & FLAG_PLUS)
		return '+';
	return directive->flags & FLAG_SPACE ? ' ' : '\0';
}

/* %d, %f and %e */
static void
append_number(StringInfo out, const Directive *directive, Value number)
{
	int places = directive->precision < 0 ? DEFAULT_PRECISION : directive->precision;
	int start = out->len;
	Decimal digits;

	if (!read_digits(number, &digits))
	{
		append_value(out, number);
		return;
	}

	char sign = sign_mark(directive, digits.negative);

	if (sign != '\0')
		appendStringInfoChar(out, sign);

	if (directive->conversion == 'e')
	{
		decimal_round_significant(&digits, 1 + places, ROUND_NEAREST);

		int exponent = take_exponent(&digits, 1);

		append_fixed(out, &digits, 1, 0, places);
		appendStringInfo(out, "e%+03d", exponent);
	}
	else
	{
		places = directive->conversion == 'd' ? 0 : places;
		decimal_round(&digits, places, ROUND_NEAREST);
		append_fixed(out, &digits, 1, directive->flags & FLAG_COMMAS ? 3 : 0, places);
	}

	if (sign == '(')
		appendStringInfoChar(out, ')');
	if (directive->flags & FLAG_ZEROS)
		pad(out, directive, start, start + (sign != '\0'), '0');
}

/* %x and %o */
static void
append_in_base(StringInfo out, const Directive *directive, int64 number)
{
	bool is_octal = directive->conversion == 'o';
	int start = out->len;

	if (directive->flags & FLAG_PREFIX)
		appendStringInfoString(out, is_octal ? "0" : "0x");

	int digits_start = out->len;

	appendStringInfo(out, is_octal ? "%llo" : "%llx", (unsigned long long) number);
	if (directive->flags & FLAG_ZEROS)
		pad(out, directive, start, digits_start, '0');
}

/* %s and %b */
static void
append_string(StringInfo out, const Directive *directive, Value value)
{
	if (directive->conversion == 'b' && value.kind != KIND_BOOLEAN)
		value = boolean_value(!(value.kind & KINDS_NOTHING));

	Slice text =
		value.kind == KIND_NULL ? slice_of_cstring("null") : value_slice(value_text(value));

	append_slice(
		out, directive->precision < 0 ? text : string_range(text, 0, directive->precision));
}

/*
 * A whole number is an integer where its type cannot say so: in a numeric, which stays
 * one when it is rounded, and in a float column, which may hold an earlier step's a - b.
 */
Value
whole_as_integer(Value value, const Term *term)
{
	bool may_be_one = value.kind == KIND_NUMERIC ||
					  (value.kind == KIND_DECIMAL && term->kinds & KIND_MISSING);

	return may_be_one && value_equal(value, truncated(value)) ? truncated(value) : value;
}

static Value
unsuitable(const Directive *directive, Value value)
{
	const char *kind = value.kind & KINDS_NUMBER ? "decimal" : kind_name(value.kind);

	if (value.kind & KINDS_SQL_NULL)
		return undefined_value(value.text);
	return error_value("format: the %s does not suit %%%c",
					   value.kind == KIND_INTEGER ? "integer" : kind,
					   directive->conversion);
}

/* Returns a failure, or else null. */
static Value
append_argument(StringInfo out, const Directive *directive, const Call *call)
{
	if (directive->argument == 0 || directive->argument >= call->count)
		return error_value("format: too few arguments");

	Value value = call->args[directive->argument];
	char conversion = directive->conversion;

	if (conversion == 's' || conversion == 'b')
	{
		append_string(out, directive, value);
		return NULL_VALUE;
	}
	if (conversion == 'f' || conversion == 'e')
	{
		if (!(value.kind & (KIND_DECIMAL | KIND_NUMERIC)))
			return unsuitable(directive, value);
		append_number(out, directive, value);
		return NULL_VALUE;
	}

	value = whole_as_integer(value, call->term->args[directive->argument]);
	if (value.kind != KIND_INTEGER)
		return unsuitable(directive, value);
	if (conversion == 'd')
		append_number(out, directive, value);
	else if (conversion != 'c')
		append_in_base(out, directive, value.integer);
	else if (is_failure(value = character_value(value.integer)))
		return value;
	else
		append_value(out, value);
	return NULL_VALUE;
}

static void
make_upper_case(StringInfo out, int start)
{
	char *written = pnstrdup(out->data + start, out->len - start);

	out->len = start;
	append_slice(out, letters_upper(slice_of_cstring(written)));
}

static Value
call_format(const Call *call)
{
	List *directives = call_cached(call, 0, compile_format);
	StringInfoData out;

	if (directives == NIL)
		return error_value("format: a directive is not valid");

	init_buffer(&out, EXPECTED_TEXT_LENGTH);
	foreach_ptr(const Directive, directive, directives)
	{
		CHECK_FOR_INTERRUPTS();
		append_slice(&out, directive->before);
		if (directive->conversion == '\0')
			break;

		int start = out.len;

		if (takes_argument(directive))
		{
			Value failure = append_argument(&out, directive, call);

			if (is_failure(failure))
				return failure;
		}
		else
			appendStringInfoChar(&out, directive->conversion == 'n' ? '\n' : '%');

		if (directive->is_upper_case)
			make_upper_case(&out, start);
		pad(&out, directive, start, directive->flags & FLAG_LEFT ? out.len : start, ' ');
	}
	return buffer_value(&out);
}

/* clang-format off */
const Function format_functions[] = {
	{"format", "s|?*", KIND_STRING | KIND_ERROR | KIND_UNDEFINED, call_format,
	 DOC("format(pattern, x, ...)", "Java's printf: `%s`, `%d`, `%f`, `%e`, `%x`, `%o`, `%b` and `%c`, with flags, width and precision.", "format(\"%03d: %,.1f\", 7, 1234.56)")},
	{}
};
/* clang-format on */

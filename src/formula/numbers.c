/*-------------------------------------------------------------------------
 * numbers.c
 *	  Functions on numbers.
 *
 * Outside its domain a function gives NaN or an infinity, as in Java.  Those that
 * lose nothing keep a numeric exact.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/hashfn.h"
#include "common/int.h"
#include "common/pg_prng.h"
#include "utils/builtins.h"

#include "formula/function.h"

constexpr Kinds KINDS_IEEE = KIND_DECIMAL | KIND_NAN;
constexpr Kinds KINDS_CHECKED = KIND_INTEGER | KIND_ERROR;

#define DEFINE_MATH(name, expression)                                                      \
	static Value call_##name(const Call *call)                                             \
	{                                                                                      \
		double x = call->args[0].decimal;                                                  \
                                                                                           \
		return decimal_value(expression);                                                  \
	}

DEFINE_MATH(acos, acos(x))
DEFINE_MATH(asin, asin(x))
DEFINE_MATH(atan, atan(x))
DEFINE_MATH(atan2, atan2(x, call->args[1].decimal))
DEFINE_MATH(cos, cos(x))
DEFINE_MATH(cosh, cosh(x))
DEFINE_MATH(degrees, 180 / M_PI * x)
DEFINE_MATH(even, 2 * ceil(x / 2) + 0.0)
DEFINE_MATH(exp, exp(x))
DEFINE_MATH(ln, log(x))
DEFINE_MATH(log, log10(x))
DEFINE_MATH(odd, 2 * ceil((x - 1) / 2) + 1)
DEFINE_MATH(pow, pow(x, call->args[1].decimal))
DEFINE_MATH(radians, M_PI / 180 * x)
DEFINE_MATH(sin, sin(x))
DEFINE_MATH(sinh, sinh(x))
DEFINE_MATH(sqrt, sqrt(x))
DEFINE_MATH(tan, tan(x))
DEFINE_MATH(tanh, tanh(x))

static Value
call_pi(const Call *call)
{
	return decimal_value(M_PI);
}

static Value
numeric_call(PGFunction function, Value number)
{
	return numeric_value(
		DatumGetNumeric(DirectFunctionCall1(function, NumericGetDatum(number.numeric))));
}

static Value
call_abs(const Call *call)
{
	Value number = call->args[0];

	if (number.kind == KIND_NUMERIC)
		return numeric_call(numeric_abs, number);
	return decimal_value(fabs(value_double(number)));
}

static void
infer_abs(Term *term)
{
	Kinds number = term->args[0]->kinds;

	term->kinds |= number & (KIND_NUMERIC | KIND_NAN);
	if (number & (KIND_INTEGER | KIND_DECIMAL) || !(number & KIND_NUMERIC))
		term->kinds |= KIND_DECIMAL;
}

static inline Value
whole_number(Value number, double (*round_decimal)(double), PGFunction round_numeric)
{
	if (number.kind == KIND_NUMERIC)
		return numeric_call(round_numeric, number);
	if (number.kind == KIND_DECIMAL)
		return truncated(decimal_value(round_decimal(number.decimal)));
	return number;
}

static Value
call_floor(const Call *call)
{
	return whole_number(call->args[0], floor, numeric_floor);
}

static Value
call_ceil(const Call *call)
{
	return whole_number(call->args[0], ceil, numeric_ceil);
}

static Value
call_round(const Call *call)
{
	Value number = call->args[0];

	/* Adding a half to a double would itself round, as it does for 0.49999999999999994. */
	if (number.kind == KIND_DECIMAL)
		return truncated(decimal_value(ceil(floor(number.decimal * 2) / 2)));
	if (number.kind == KIND_INTEGER)
		return number;

	number = arithmetic('+', number, numeric_value(int64_div_fast_to_numeric(5, 1)));
	return is_failure(number) ? number : numeric_call(numeric_floor, number);
}

static void
infer_rounding(Term *term)
{
	Kinds number = term->args[0]->kinds;

	term->kinds |= number & KIND_NUMERIC;
	if (number & (KIND_INTEGER | KIND_DECIMAL) || !(number & KIND_NUMERIC))
		term->kinds |= KIND_INTEGER;
	if (number & KIND_DECIMAL)
		term->kinds |= KIND_UNDEFINED;
}

static Value
call_mod(const Call *call)
{
	return arithmetic('%', call->args[0], call->args[1]);
}

static Value
call_quotient(const Call *call)
{
	Value ratio = arithmetic('/', call->args[0], call->args[1]);

	return is_failure(ratio) ? ratio : decimal_value(floor(ratio.decimal));
}

static uint64
magnitude(int64 number)
{
	return number < 0 ? -(uint64) number : (uint64) number;
}

static uint64
common_divisor(uint64 a, uint64 b)
{
	while (b != 0)
	{
		uint64 remainder = a % b;

		a = b;
		b = remainder;
	}
	return a;
}

static Value
call_gcd(const Call *call)
{
	return decimal_value(
		common_divisor(magnitude(call->args[0].integer), magnitude(call->args[1].integer)));
}

static Value
call_lcm(const Call *call)
{
	uint64 a = magnitude(call->args[0].integer);
	uint64 b = magnitude(call->args[1].integer);
	uint64 factor = a == 0 ? 0 : a / common_divisor(a, b);

	return decimal_value((double) factor * (double) b);
}

/* fact(n) and factn(n, step) */
static Value
call_factorial(const Call *call)
{
	int64 step = call->count > 1 ? call->args[1].integer : 1;
	int64 product = 1;

	if (call->args[0].integer < 0 || step < 1)
		return error_value("%s: an argument is out of range", call->term->function->name);
	for (int64 factor = call->args[0].integer; factor > 0; factor -= step)
	{
		if (pg_mul_s64_overflow(product, factor, &product))
			return error_value("%s: the result is too large", call->term->function->name);
	}
	return integer_value(product);
}

/* Multiplies *product by "n choose k".  Each pass at least doubles it, so few are run. */
static bool
multiply_by_binomial(int64 *product, int64 n, int64 k)
{
	int64 binomial = 1;

	k = Min(k, n - k);
	for (int64 i = 1; i <= k; i++)
	{
		int64 shared = (int64) common_divisor(binomial, i);

		if (pg_mul_s64_overflow(binomial / shared, (n - k + i) / (i / shared), &binomial))
			return false;
	}
	return !pg_mul_s64_overflow(*product, binomial, product);
}

static Value
call_combin(const Call *call)
{
	int64 n = call->args[0].integer;
	int64 k = call->args[1].integer;
	int64 product = k <= n;

	if (n < 0 || k < 0)
		return error_value("combin: an argument is negative");
	if (!multiply_by_binomial(&product, n, k))
		return error_value("combin: the result is too large");
	return integer_value(product);
}

static Value
call_multinomial(const Call *call)
{
	int64 total = 0;
	int64 product = 1;

	for (int i = 0; i < call->count; i++)
	{
		int64 part = call->args[i].integer;

		if (part < 0)
			return error_value("multinomial: an argument is negative");
		if (pg_add_s64_overflow(total, part, &total) ||
			!multiply_by_binomial(&product, total, part))
			return error_value("multinomial: the result is too large");
	}
	return integer_value(product);
}

static Value
call_to_number(const Call *call)
{
	Value value = call->args[0];

	if (value.kind & KINDS_NUMBER)
		return value;
	if (value.kind == KIND_STRING)
	{
		Slice trimmed = slice_trim(value_slice(value));

		value = auto_typed(trimmed.data, trimmed.length);
	}
	if (is_blank(value))
		return NULL_VALUE;
	return value.kind & KINDS_NUMBER ? value : error_value("toNumber: not a number");
}

static void
infer_to_number(Term *term)
{
	Kinds value = term->args[0]->kinds;

	term->kinds |= value & KINDS_NUMBER;
	if (value & ~(KINDS_NUMBER | KINDS_SQL_NULL))
		term->kinds |= KIND_INTEGER | KIND_DECIMAL | KIND_NULL | KIND_ERROR;
}

static Value
call_dec2hex(const Call *call)
{
	return cstring_value(psprintf("%llx", (unsigned long long) call->args[0].integer));
}

static Value
call_hex2dec(const Call *call)
{
	const char *text = value_cstring(call->args[0]);
	const char *digits = text + (text[0] == '-');
	size_t count = strspn(digits, "0123456789abcdefABCDEF");

	/* Sixteen digits are read as two's complement, which is what dec2hex() writes. */
	if (count == 0 || digits[count] != '\0' || count - strspn(digits, "0") > 16)
		return error_value("hex2dec: not a hexadecimal number of 64 bits");
	return integer_value((int64) strtou64(text, nullptr, 16));
}

/* A row draws one seed for a call, from which each pass of a loop gets its own. */
static Value
call_rand(const Call *call)
{
	Value seed = evaluate(call->evaluator, call->term->seed);
	pg_prng_state state;

	pg_prng_seed(&state, hash_bytes_extended((const unsigned char *) &seed.decimal,
											 sizeof(double), call->evaluator->iterations));
	if (call->count == 0)
		return decimal_value(pg_prng_double(&state));

	int64 low = call->count > 1 ? call->args[0].integer : 0;
	int64 high = call->args[call->count - 1].integer;

	if (low >= high)
		return error_value("rand: the range is empty");
	return integer_value(
		(int64) ((uint64) low + pg_prng_uint64_range(&state, 0, (uint64) high - low - 1)));
}

static void
infer_rand(Term *term)
{
	term->kinds |= term->count == 0 ? KIND_DECIMAL : KINDS_CHECKED;
}

/* clang-format off */
const Function number_functions[] = {
	{"abs", "n", 0, call_abs, .infer = infer_abs,
	 DOC("abs(x)", "The size of `x`, as a decimal.", "abs(-2.5)")},
	{"acos", "f", KINDS_IEEE, call_acos, DOC("acos(x)", "The inverse cosine, in radians.", "acos(1)")},
	{"asin", "f", KINDS_IEEE, call_asin, DOC("asin(x)", "The inverse sine, in radians.", "asin(0)")},
	{"atan", "f", KINDS_IEEE, call_atan, DOC("atan(x)", "The inverse tangent, in radians.", "atan(0)")},
	{"atan2", "ff", KINDS_IEEE, call_atan2, DOC("atan2(y, x)", "The angle of the point (`x`, `y`), in radians.", "atan2(0, 1)")},
	{"ceil", "n", 0, call_ceil, .infer = infer_rounding,
	 DOC("ceil(x)", "The least integer that is not below `x`.", "ceil(2.1)")},
	{"combin", "ii", KINDS_CHECKED, call_combin, DOC("combin(n, k)", "The number of ways to choose `k` of `n`.", "combin(5, 2)")},
	{"cos", "f", KINDS_IEEE, call_cos, DOC("cos(x)", "The cosine of `x` radians.", "cos(PI())")},
	{"cosh", "f", KINDS_IEEE, call_cosh, DOC("cosh(x)", "The hyperbolic cosine.", "round(cosh(3))")},
	{"dec2hex", "i", KIND_STRING, call_dec2hex, DOC("dec2hex(n)", "Hexadecimal digits, in lower case.", "dec2hex(255)")},
	{"degrees", "f", KINDS_IEEE, call_degrees, DOC("degrees(x)", "Radians as degrees.", "degrees(PI() / 2)")},
	{"even", "f", KINDS_IEEE, call_even, DOC("even(x)", "The least even number that is not below `x`.", "even(4.5)")},
	{"exp", "f", KINDS_IEEE, call_exp, DOC("exp(x)", "e to the power `x`.", "exp(0)")},
	{"fact", "i", KINDS_CHECKED, call_factorial, DOC("fact(n)", "The factorial, for `n` up to 20.", "fact(5)")},
	{"factn", "ii", KINDS_CHECKED, call_factorial, DOC("factn(n, step)", "The product of `n`, `n - step`, ... while they are positive.", "factn(9, 4)")},
	{"floor", "n", 0, call_floor, .infer = infer_rounding,
	 DOC("floor(x)", "The greatest integer that is not above `x`.", "floor(-2.1)")},
	{"gcd", "ii", KIND_DECIMAL, call_gcd, DOC("gcd(a, b)", "The greatest common divisor.", "gcd(12, 18)")},
	{"hex2dec", "s", KINDS_CHECKED, call_hex2dec, DOC("hex2dec(s)", "The integer with these hexadecimal digits.", "hex2dec(\"1f\")")},
	{"lcm", "ii", KIND_DECIMAL, call_lcm, DOC("lcm(a, b)", "The least common multiple.", "lcm(4, 6)")},
	{"ln", "f", KINDS_IEEE, call_ln, DOC("ln(x)", "The natural logarithm.", "ln(1)")},
	{"log", "f", KINDS_IEEE, call_log, DOC("log(x)", "The logarithm to base 10.", "log(1000)")},
	{"mod", "ii", KIND_INTEGER | KIND_UNDEFINED, call_mod,
	 DOC("mod(a, b)", "The remainder, after both have lost their fractions. `%` keeps them.", "mod(9.5, 4)")},
	{"multinomial", "i*", KINDS_CHECKED, call_multinomial,
	 DOC("multinomial(n, ...)", "The factorial of the sum, over the product of the factorials.", "multinomial(2, 3)")},
	{"odd", "f", KINDS_IEEE, call_odd, DOC("odd(x)", "The least odd number that is not below `x`.", "odd(1.5)")},
	{"PI", "", KIND_DECIMAL, call_pi, DOC("PI()", "The number pi.", "PI()")},
	{"pow", "ff", KINDS_IEEE, call_pow, DOC("pow(a, b)", "`a` to the power `b`.", "pow(2, 10)")},
	{"quotient", "ff", KINDS_IEEE | KIND_UNDEFINED, call_quotient, DOC("quotient(a, b)", "`a / b`, rounded down.", "quotient(9, 4)")},
	{"radians", "f", KINDS_IEEE, call_radians, DOC("radians(x)", "Degrees as radians.", "radians(360) / PI()")},
	{"rand", "|ii", 0, call_rand, .infer = infer_rand, .is_seeded = true,
	 DOC("rand([low, high])", "A random decimal from 0 up to 1, or an integer from `low` up to `high`. It is drawn again on each read.", "rand(1, 7) < 7")},
	{"round", "n", 0, call_round, .infer = infer_rounding,
	 DOC("round(x)", "The nearest integer; halves go up. For two places, write `round(x * 100) / 100`.", "round(-1.5)")},
	{"sin", "f", KINDS_IEEE, call_sin, DOC("sin(x)", "The sine of `x` radians.", "sin(PI() / 2)")},
	{"sinh", "f", KINDS_IEEE, call_sinh, DOC("sinh(x)", "The hyperbolic sine.", "round(sinh(3))")},
	{"sqrt", "f", KINDS_IEEE, call_sqrt, DOC("sqrt(x)", "The square root.", "sqrt(6.25)")},
	{"tan", "f", KINDS_IEEE, call_tan, DOC("tan(x)", "The tangent of `x` radians.", "round(tan(PI() / 4))")},
	{"tanh", "f", KINDS_IEEE, call_tanh, DOC("tanh(x)", "The hyperbolic tangent.", "tanh(0)")},
	{"toNumber", "x", 0, call_to_number, .infer = infer_to_number,
	 DOC("toNumber(x)", "The number in a string. An empty one gives null, and other text an error.", "toNumber(\" 12 \") + 1")},
	{}
};
/* clang-format on */

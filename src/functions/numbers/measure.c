/*-------------------------------------------------------------------------
 * measure.c
 *	  Masses, volumes and surfaces in text, and their metric form.
 *
 * Every factor is the unit's exact definition, so conversions do not round.
 * Pints, gallons and fluid ounces are those of the United States.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/slice.h"
#include "functions/numbers/measure.h"
#include "functions/numbers/number.h"

constexpr int MAX_MEASURE_LENGTH = 200;

typedef struct Unit
{
	const char *names; /* in lower case, each followed by "|" */
	const char *base;
	int64 factor; /* one of it is factor * 10^exponent of the base */
	int exponent;
} Unit;

static const Unit units[] = {
	{"kg|kgs|kilo|kilos|kilogram|kilograms|", "kg", 1, 0},
	{"g|gr|gram|grams|gramme|grammes|", "kg", 1, -3},
	{"l|liter|liters|litre|litres|dm3|dm³|", "l", 1, 0},
	{"ml|cc|cm3|cm³|milliliter|milliliters|millilitre|millilitres|", "l", 1, -3},
	{"m2|m²|sqm|sq m|", "m²", 1, 0},
	{"mg|milligram|milligrams|", "kg", 1, -6},
	{"µg|μg|mcg|", "kg", 1, -9},
	{"t|tonne|tonnes|", "kg", 1, 3},
	{"lb|lbs|pound|pounds|", "kg", 45359237, -8},
	{"oz|ounce|ounces|", "kg", INT64CONST(28349523125), -12},
	{"cl|", "l", 1, -2},
	{"dl|", "l", 1, -1},
	{"hl|", "l", 1, 2},
	{"m3|m³|", "l", 1, 3},
	{"gal|gallon|gallons|", "l", INT64CONST(3785411784), -9},
	{"qt|quart|quarts|", "l", 946352946, -9},
	{"pint|pints|", "l", 473176473, -9},
	{"fl oz|floz|fl. oz|", "l", INT64CONST(295735295625), -13},
	{"mm2|mm²|", "m²", 1, -6},
	{"cm2|cm²|", "m²", 1, -4},
	{"dm2|dm²|", "m²", 1, -2},
	{"km2|km²|sq km|", "m²", 1, 6},
	{"ha|hectare|hectares|", "m²", 1, 4},
	{"in2|in²|sq in|", "m²", 64516, -8},
	{"ft2|ft²|sqft|sq ft|", "m²", 9290304, -8},
	{"yd2|yd²|sq yd|", "m²", 83612736, -8},
	{"acre|acres|", "m²", INT64CONST(40468564224), -7},
	{"mi2|mi²|sq mi|", "m²", INT64CONST(2589988110336), -6},
};

static const Unit *
find_unit(Slice name)
{
	if (name.length == 0 || memchr(name.data, '|', name.length))
		return nullptr;

	for (size_t i = 0; i < lengthof(units); i++)
	{
		for (const char *known = units[i].names; *known; known = strchr(known, '|') + 1)
		{
			if (*known == (char) pg_ascii_tolower(name.data[0]) &&
				pg_strncasecmp(known, name.data, name.length) == 0 &&
				known[name.length] == '|')
				return &units[i];
		}
	}
	return nullptr;
}

static const Unit *
read_measure(Slice cell, Decimal *amount)
{
	cell = slice_trim(cell);

	const char *start = cell.data;
	const char *end = slice_end(cell);
	bool negative = skip_sign(&start, end);

	if (cell.length > MAX_MEASURE_LENGTH ||
		!is_digit_at(start + (start < end && *start == '.'), end))
		return nullptr;

	const char *unit = scan_decimal(start, end, '\0', amount);

	amount->negative = negative;
	return find_unit(slice_trim_unicode(slice_between(unit, end)));
}

bool
is_measure_unit(const char *text, int length)
{
	return find_unit((Slice){text, length}) != nullptr;
}

static void
multiply(Decimal *amount, int64 factor)
{
	Numeric product = numeric_mul_opt_error(decimal_to_numeric(amount),
											int64_to_numeric(factor), nullptr);

	decimal_from_numeric(NumericGetDatum(product), amount);
}

PG_FUNCTION_INFO_V1(prepare_normalize_measure);

Datum
prepare_normalize_measure(PG_FUNCTION_ARGS)
{
	text *cell = PG_GETARG_TEXT_PP(0);
	Decimal amount;
	const Unit *unit = read_measure(slice_of_text(cell), &amount);
	StringInfoData out;

	if (unit == nullptr)
		PG_RETURN_TEXT_P(cell);
	if (unit->factor != 1)
		multiply(&amount, unit->factor);
	amount.exponent += unit->exponent;
	decimal_trim(&amount);

	start_text(&out);
	append_decimal(&out, &amount, NOTATION_RAW);
	appendStringInfoChar(&out, ' ');
	appendStringInfoString(&out, unit->base);
	return finish_text(&out);
}

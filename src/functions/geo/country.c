/*-------------------------------------------------------------------------
 * country.c
 *	  Names and three-letter codes of countries, from ICU.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uloc.h>
#include <unicode/ustring.h>

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "functions/common/slice.h"

constexpr int LETTERS = 26;
constexpr int MAX_NAME_UNITS = 100;

typedef struct Country
{
	const char *name; /* "" for a code that ICU does not know */
	const char *code3;
} Country;

static void
look_up(Country *country, const char *code)
{
	char *locale = psprintf("und_%.2s", code);
	UErrorCode status = U_ZERO_ERROR;
	UChar units[MAX_NAME_UNITS];
	char name[3 * MAX_NAME_UNITS + 1];
	int length =
		uloc_getDisplayCountry(locale, ULOC_ENGLISH, units, lengthof(units), &status);

	u_strToUTF8(name, sizeof(name), nullptr, units, length, &status);

	/* ICU echoes a code that it does not know, and has a name for ZZ, which means none. */
	bool is_known = U_SUCCESS(status) && length > 2 && strncmp(code, "ZZ", 2) != 0;

	country->code3 = uloc_getISO3Country(locale);
	country->name = MemoryContextStrdup(TopMemoryContext, is_known ? name : "");
}

static Country
country_by_code(Slice code)
{
	static Country countries[LETTERS][LETTERS];

	if (code.length != 2)
		return (Country){"", ""};

	unsigned first = code.data[0] - 'A';
	unsigned second = code.data[1] - 'A';

	if (first >= LETTERS || second >= LETTERS)
		return (Country){"", ""};
	if (countries[first][second].name == nullptr)
		look_up(&countries[first][second], code.data);
	return countries[first][second];
}

PG_FUNCTION_INFO_V1(prepare_country_name);

Datum
prepare_country_name(PG_FUNCTION_ARGS)
{
	return slice_result(fcinfo, slice_of_cstring(country_by_code(PG_GETARG_SLICE(0)).name));
}

PG_FUNCTION_INFO_V1(prepare_country_code3);

Datum
prepare_country_code3(PG_FUNCTION_ARGS)
{
	return slice_result(fcinfo,
						slice_of_cstring(country_by_code(PG_GETARG_SLICE(0)).code3));
}

/*-------------------------------------------------------------------------
 * meaning.c
 *	  The table of built-in meanings.
 *
 * A text is valid when the processors for that kind of value can read it, so
 * most tests are those processors' parsers.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/geo/geometry.h"
#include "functions/json/json_tree.h"
#include "functions/numbers/currency.h"
#include "functions/numbers/number.h"
#include "functions/types/date_guess.h"
#include "functions/types/meaning.h"
#include "functions/types/meaning_tests.h"
#include "functions/web/user_agent.h"
#include "functions/web/web.h"
#include "util/suggest.h"

static bool
accepts_integer(const char *text, int length)
{
	return parse_integer(text, length, &(int64){});
}

static bool
accepts_decimal(const char *text, int length)
{
	return parse_double(text, length, &(double){});
}

static bool
accepts_decimal_comma(const char *text, int length)
{
	Decimal number;

	return parse_decimal(text, length, NOTATION_FR, &number);
}

static bool
accepts_boolean(const char *text, int length)
{
	return parse_boolean(text, length, &(bool){false});
}

static bool
is_date_of_kind(const char *text, int length, DateKind kind)
{
	DateValue date;

	return date_read(text, length, &date) && date.kind == kind;
}

static bool
accepts_date_only(const char *text, int length)
{
	return is_date_of_kind(text, length, DATE_ONLY);
}

static bool
accepts_date_no_zone(const char *text, int length)
{
	return is_date_of_kind(text, length, DATE_NO_ZONE);
}

static bool
accepts_instant(const char *text, int length)
{
	return is_date_of_kind(text, length, DATE_INSTANT);
}

static bool
accepts_any_date(const char *text, int length)
{
	DateGuess guess;

	return date_guess((Slice){text, length}, FIXED_FIRST_YEAR, &guess);
}

static bool
is_json_opened_by(const char *text, int length, char bracket)
{
	Slice trimmed = slice_trim((Slice){text, length});

	return trimmed.length > 0 && trimmed.data[0] == bracket &&
		   json_tree_parse_container(text, length) != nullptr;
}

static bool
accepts_array(const char *text, int length)
{
	return is_json_opened_by(text, length, '[');
}

static bool
accepts_object(const char *text, int length)
{
	return is_json_opened_by(text, length, '{');
}

static bool
accepts_ip_address(const char *text, int length)
{
	return parse_ip_address(text, length, nullptr);
}

static bool
accepts_url(const char *text, int length)
{
	return parse_url(text, length, nullptr);
}

static bool
accepts_email(const char *text, int length)
{
	return parse_email(text, length, nullptr);
}

static bool
accepts_geopoint(const char *text, int length)
{
	return parse_geopoint(text, length, nullptr);
}

static bool
accepts_money(const char *text, int length)
{
	return parse_currency_amount(text, length, nullptr);
}

/* clang-format off */
const Meaning builtin_meanings[MEANING_COUNT] = {
	[MEANING_TEXT] = {"Text", "Text", nullptr,
		"Anything."},
	[MEANING_INTEGER] = {"LongMeaning", "Integer", accepts_integer,
		"An optional sign and digits, within 64 bits."},
	[MEANING_DECIMAL] = {"DoubleMeaning", "Decimal", accepts_decimal,
		"A finite number, with an optional point and exponent, and no grouping."},
	[MEANING_DECIMAL_COMMA] = {"FrenchDoubleMeaning", "Decimal (comma)", accepts_decimal_comma,
		"A number with an optional decimal comma, and spaces between thousands."},
	[MEANING_BOOLEAN] = {"Boolean", "Boolean", accepts_boolean,
		"true, t, yes, y, 1 or their opposites, in any case."},
	[MEANING_DATE_ONLY] = {"DateOnly", "Date only", accepts_date_only,
		"A day in the form 2024-03-09."},
	[MEANING_DATE_NO_ZONE] = {"DatetimeNoTz", "Datetime no zone", accepts_date_no_zone,
		"A time in the form 2024-03-09 14:05:00, with an optional fraction."},
	[MEANING_DATE_INSTANT] = {"Date", "Datetime with zone", accepts_instant,
		"An ISO 8601 or RFC 822 time with its zone."},
	[MEANING_DATE_UNPARSED] = {"DateSource", "Date (unparsed)", accepts_any_date,
		"A date with a year, in any common spelling. Names are English or French."},
	[MEANING_ARRAY] = {"JSONArrayMeaning", "Array", accepts_array,
		"A JSON array. Strings may be in single quotes."},
	[MEANING_OBJECT] = {"JSONObjectMeaning", "Object", accepts_object,
		"A JSON object. Strings may be in single quotes."},
	[MEANING_PROSE] = {"FreeText", "Natural language", nullptr,
		"Anything."},
	[MEANING_BAG_OF_WORDS] = {"BagOfWordsMeaning", "Bag of words", nullptr,
		"Anything."},
	[MEANING_IP_ADDRESS] = {"IPAddress", "IP address", accepts_ip_address,
		"IPv4 or IPv6, with no prefix length."},
	[MEANING_URL] = {"URL", "URL", accepts_url,
		"A scheme, :// and a host, then an optional port, path, query and anchor."},
	[MEANING_QUERY_STRING] = {"QueryString", "HTTP query string", is_query_string,
		"key=value pairs joined by &."},
	[MEANING_USER_AGENT] = {"UserAgent", "User agent", is_user_agent,
		"The User-Agent header of a known browser, robot or library."},
	[MEANING_EMAIL] = {"Email", "E-mail address", accepts_email,
		"One @, something before it, a domain with a dot, and no spaces."},
	[MEANING_LATITUDE] = {"Latitude", "Latitude", is_latitude,
		"Up to 90 degrees, as a decimal or with minutes, seconds and N or S."},
	[MEANING_LONGITUDE] = {"Longitude", "Longitude", is_longitude,
		"Up to 180 degrees, as a decimal or with minutes, seconds and E or W."},
	[MEANING_GEOPOINT] = {"GeoPoint", "GeoPoint", accepts_geopoint,
		"A point on earth, as a geometry or as lat,lon."},
	[MEANING_GEOMETRY] = {"GeometryMeaning", "Geometry", is_geometry,
		"WKT, GeoJSON, or WKB in hexadecimal."},
	[MEANING_COUNTRY] = {"CountryMeaning", "Country", is_country,
		"An English name, or an ISO 3166 code of two or three letters, in any case."},
	[MEANING_US_STATE] = {"USStateMeaning", "US state", is_us_state,
		"The name or postal code of a state, DC or a territory, in any case."},
	[MEANING_CURRENCY_CODE] = {"CurrencyMeaning", "Currency code", is_currency_code,
		"A present or former ISO 4217 code, in capitals."},
	[MEANING_MONEY] = {"CurrencyAmountMeaning", "Money amount", accepts_money,
		"An amount with a currency symbol or code before or after it."},
	[MEANING_MEASURE] = {"Measure", "Measure", is_measure,
		"A number and a unit of mass, volume or surface that MeasureNormalize knows."},
	[MEANING_TEMPERATURE] = {"Temperature", "Temperature", is_temperature,
		"A number and C, F or K, or their names, with or without a degree sign."},
	[MEANING_GENDER] = {"Gender", "Gender", is_gender,
		"M, F, male, female, man, woman, non-binary and the like, in any case."},
};
/* clang-format on */

/* Case counts, or a script's own meaning "country" would pass for ours when undefined. */
bool
meaning_find(const char *id, MeaningCode *result)
{
	if (strcmp(id, "Number") == 0 || strcmp(id, "Numeric") == 0)
		id = builtin_meanings[MEANING_DECIMAL].id;
	for (*result = 0; *result < MEANING_COUNT; (*result)++)
	{
		if (strcmp(id, builtin_meanings[*result].id) == 0 ||
			strcmp(id, builtin_meanings[*result].name) == 0)
			return true;
	}
	return false;
}

List *
builtin_meaning_names(void)
{
	List *names = NIL;

	for (int i = 0; i < MEANING_COUNT; i++)
	{
		names = lappend(names, unconstify(char *, builtin_meanings[i].id));
		names = lappend(names, unconstify(char *, builtin_meanings[i].name));
	}
	return names;
}

static void *
meaning_of_arguments(const Datum *args)
{
	const char *id = TextDatumGetCString(args[1]);
	MeaningCode code;

	if (!meaning_find(id, &code))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("\"%s\" is not a built-in meaning", id),
						errhint_nearest(id, builtin_meaning_names())));
	return unconstify(Meaning *, &builtin_meanings[code]);
}

PG_FUNCTION_INFO_V1(prepare_is_valid);

Datum
prepare_is_valid(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);
	const Meaning *meaning = call_state(fcinfo, 1, meaning_of_arguments);

	if (cell.length == 0)
		PG_RETURN_NULL();
	PG_RETURN_BOOL(meaning->accepts == nullptr || meaning->accepts(cell.data, cell.length));
}

PG_FUNCTION_INFO_V1(prepare_list_meanings);

Datum
prepare_list_meanings(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < MEANING_COUNT; i++)
	{
		const Meaning *meaning = &builtin_meanings[i];
		Datum values[] = {CStringGetTextDatum(meaning->id),
						  CStringGetTextDatum(meaning->name),
						  CStringGetTextDatum(meaning->summary)};
		bool nulls[lengthof(values)] = {false};

		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	return (Datum) 0;
}

/*-------------------------------------------------------------------------
 * meaning_places.c
 *	  The names and codes of countries and of US states.
 *
 * Names are compared by their letters alone, without case or accents, so that
 * "Côte d'Ivoire" is "COTE D IVOIRE".
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uloc.h>
#include <unicode/ustring.h>

#include "utils/memutils.h"

#include "functions/common/slice_map.h"
#include "functions/text/letters.h"
#include "functions/types/meaning_tests.h"

constexpr int MAX_NAME_BYTES = 64;
constexpr int FIRST_GREEK_LETTER = 0x0370;
constexpr int CURLY_APOSTROPHE = 0x2019;

/* ISO 3166's own names, other common ones, and those that ICU has changed lately. */
static const char other_countries[] =
	"UK|Great Britain|England|Scotland|Wales|Northern Ireland|"
	"United Kingdom of Great Britain and Northern Ireland|United States of America|UAE|"
	"Bolivia, Plurinational State of|Brunei Darussalam|Burma|Myanmar|Cabo Verde|Cape Verde|"
	"Bonaire, Sint Eustatius and Saba|Congo|Republic of the Congo|DR Congo|"
	"Democratic Republic of the Congo|Congo, Democratic Republic of the|"
	"Congo, the Democratic Republic of the|Czech Republic|East Timor|"
	"Falkland Islands (Malvinas)|Heard Island and McDonald Islands|Holy See|Vatican|"
	"Holy See (Vatican City State)|Hong Kong|Iran, Islamic Republic of|Ivory Coast|Korea|"
	"Korea, Republic of|Republic of Korea|Korea, Democratic People's Republic of|"
	"Korea, South|Korea, North|Kosovo|XK|Lao People's Democratic Republic|Macao|Macau|"
	"Macedonia|Micronesia, Federated States of|Federated States of Micronesia|"
	"Moldova, Republic of|Republic of Moldova|Palestine|Palestine, State of|"
	"State of Palestine|People's Republic of China|Pitcairn|Republic of Ireland|"
	"Russian Federation|Saint Helena, Ascension and Tristan da Cunha|"
	"Saint Martin (French part)|Sint Maarten (Dutch part)|Slovak Republic|Swaziland|"
	"Syrian Arab Republic|Taiwan, Province of China|Tanzania, United Republic of|"
	"United Republic of Tanzania|Turkey|Türkiye|United States Minor Outlying Islands|"
	"Venezuela, Bolivarian Republic of|Virgin Islands, British|Virgin Islands, U.S.|"
	"South Georgia and the South Sandwich Islands";

static const char us_states[] =
	"AL|Alabama|AK|Alaska|AZ|Arizona|AR|Arkansas|CA|California|CO|Colorado|CT|Connecticut|"
	"DE|Delaware|FL|Florida|GA|Georgia|HI|Hawaii|ID|Idaho|IL|Illinois|IN|Indiana|IA|Iowa|"
	"KS|Kansas|KY|Kentucky|LA|Louisiana|ME|Maine|MD|Maryland|MA|Massachusetts|MI|Michigan|"
	"MN|Minnesota|MS|Mississippi|MO|Missouri|MT|Montana|NE|Nebraska|NV|Nevada|"
	"NH|New Hampshire|NJ|New Jersey|NM|New Mexico|NY|New York|NC|North Carolina|"
	"ND|North Dakota|OH|Ohio|OK|Oklahoma|OR|Oregon|PA|Pennsylvania|RI|Rhode Island|"
	"SC|South Carolina|SD|South Dakota|TN|Tennessee|TX|Texas|UT|Utah|VT|Vermont|"
	"VA|Virginia|WA|Washington|WV|West Virginia|WI|Wisconsin|WY|Wyoming|"
	"DC|District of Columbia|Washington DC|AS|American Samoa|GU|Guam|"
	"MP|Northern Mariana Islands|PR|Puerto Rico|VI|US Virgin Islands";

/* Spares other scripts the cost of folding. */
static bool
is_latin(Slice name)
{
	for (const char *c = name.data; c < slice_end(name);)
	{
		pg_wchar code = next_code_point(&c);

		if (code >= FIRST_GREEK_LETTER && code != CURLY_APOSTROPHE)
			return false;
	}
	return true;
}

/*
 * Writes the letters of a name to a buffer of MAX_NAME_BYTES, less the words that come
 * and go between its spellings.  NO_SLICE for what cannot be a name.
 */
static Slice
name_letters(Slice name, char *buffer)
{
	int length = 0;
	int word = 0;

	if (name.length > MAX_NAME_BYTES || name.data[0] == ' ' || slice_end(name)[-1] == ' ')
		return NO_SLICE;
	if (!slice_is_ascii(name))
	{
		if (!is_latin(name))
			return NO_SLICE;
		name =
			slice_replace(letters_fold(name), slice_of_cstring("’"), slice_of_cstring("'"));
	}

	for (int i = 0; i <= name.length; i++)
	{
		char c = i < name.length ? lower_ascii(name.data[i]) : ' ';

		if (c >= 'a' && c <= 'z' && length < MAX_NAME_BYTES)
		{
			buffer[length++] = c;
			continue;
		}

		/* Of punctuation, a code has only dots: "U.K." is one, "N/A" and "N-A" are not. */
		if (c != '.' && i < name.length && (name.length <= 4 || !strchr(" ,'-&()", c)))
			return NO_SLICE;
		if (name.length > 4 && length - word <= 5 && length > word &&
			is_one_of(buffer + word, length - word, "and|the|st|saint"))
			length = word;
		word = length;
	}
	return length > 0 ? (Slice){buffer, length} : NO_SLICE;
}

static void
add_name(SliceMap *names, Slice name)
{
	char buffer[MAX_NAME_BYTES];
	Slice key = name.length > 0 ? name_letters(name, buffer) : NO_SLICE;

	if (key.data)
		slice_map_put(names, (Slice){slice_to_cstring(key), key.length}, names);
}

static void
add_iso_countries(SliceMap *names)
{
	for (const char *const *code = uloc_getISOCountries(); *code; code++)
	{
		char locale[] = {'_', (*code)[0], (*code)[1], '\0'};
		UChar wide[MAX_NAME_BYTES];
		char name[MAX_NAME_BYTES];
		UErrorCode status = U_ZERO_ERROR;
		int32 length = uloc_getDisplayCountry(locale, "en", wide, lengthof(wide), &status);

		u_strToUTF8(name, sizeof(name), &length, wide, length, &status);
		if (U_SUCCESS(status))
			add_name(names, (Slice){name, length});
		add_name(names, slice_of_cstring(*code));
		add_name(names, slice_of_cstring(uloc_getISO3Country(locale)));
	}
}

/* Built at first use, and kept for the life of the process. */
static SliceMap *
load_names(const char *list, bool with_iso_countries)
{
	MemoryContext previous = MemoryContextSwitchTo(TopMemoryContext);
	SliceMap *names = slice_map_create(with_iso_countries ? 1000 : 200);

	foreach_ptr(Slice, name,
				slice_split(slice_of_cstring(list), slice_of_cstring("|"), false))
		add_name(names, *name);
	if (with_iso_countries)
		add_iso_countries(names);
	MemoryContextSwitchTo(previous);
	return names;
}

static bool
has_name(SliceMap *names, const char *text, int length)
{
	char buffer[MAX_NAME_BYTES];
	Slice key = name_letters((Slice){text, length}, buffer);

	return key.data && slice_map_get(names, key);
}

bool
is_country(const char *text, int length)
{
	static SliceMap *names = nullptr;

	if (names == nullptr)
		names = load_names(other_countries, true);
	return has_name(names, text, length);
}

bool
is_us_state(const char *text, int length)
{
	static SliceMap *names = nullptr;

	if (names == nullptr)
		names = load_names(us_states, false);
	return slice_is_ascii((Slice){text, length}) && has_name(names, text, length);
}

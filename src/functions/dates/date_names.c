/*-------------------------------------------------------------------------
 * date_names.c
 *	  The names of months, days and zones in each language.
 *
 * English and French are written out, so that they do not change with the
 * version of ICU.  It supplies the other languages.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/ucal.h>
#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/ustring.h>

#include "mb/pg_wchar.h"
#include "utils/memutils.h"

#include "functions/common/ascii.h"
#include "functions/dates/date_tokens.h"

constexpr int MAX_KEPT_LOCALES = 32;
constexpr int MAX_NAME_UNITS = 128;
constexpr int MAX_NAME_BYTES = 3 * MAX_NAME_UNITS + 1;

const DateNames english_names = {
	.locale = "en_US",
	.months = {{"January", "February", "March", "April", "May", "June", "July", "August",
				"September", "October", "November", "December"},
			   {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov",
				"Dec"}},
	.weekdays = {{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday",
				  "Sunday"},
				 {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}},
	.halves = {[NAME_SHORT] = {"AM", "PM"}},
	.eras = {[NAME_SHORT] = {"BC", "AD"}},
};

const DateNames french_names = {
	.locale = "fr_FR",
	.months = {{"janvier", "février", "mars", "avril", "mai", "juin", "juillet", "août",
				"septembre", "octobre", "novembre", "décembre"},
			   {"janv.", "févr.", "mars", "avr.", "mai", "juin", "juil.", "août", "sept.",
				"oct.", "nov.", "déc."}},
	.weekdays = {{"lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"},
				 {"lun.", "mar.", "mer.", "jeu.", "ven.", "sam.", "dim."}},
	.halves = {[NAME_SHORT] = {"AM", "PM"}},
	.eras = {[NAME_SHORT] = {"av. J.-C.", "ap. J.-C."}},
};

const char *
date_weekday_name(int day_of_week)
{
	return english_names.weekdays[NAME_FULL][day_of_week - 1];
}

/* Returns nullptr for a failure, which is what a missing name looks like. */
static char *
to_utf8(const UChar *name, int length, UErrorCode status)
{
	char bytes[MAX_NAME_BYTES];

	u_strToUTF8(bytes, sizeof(bytes), nullptr, name, length, &status);
	return U_SUCCESS(status) && length > 0 ? pstrdup(bytes) : nullptr;
}

static char *
icu_symbol(const UDateFormat *format, UDateFormatSymbolType type, int index)
{
	UChar name[MAX_NAME_UNITS];
	UErrorCode status = U_ZERO_ERROR;
	int length = udat_getSymbols(format, type, index, name, lengthof(name), &status);

	return to_utf8(name, length, status);
}

static void
copy_icu_names(DateNames *names, const UDateFormat *format)
{
	static const UDateFormatSymbolType months[] = {UDAT_MONTHS, UDAT_SHORT_MONTHS,
												   UDAT_STANDALONE_MONTHS,
												   UDAT_STANDALONE_SHORT_MONTHS};
	static const UDateFormatSymbolType weekdays[] = {UDAT_WEEKDAYS, UDAT_SHORT_WEEKDAYS,
													 UDAT_STANDALONE_WEEKDAYS,
													 UDAT_STANDALONE_SHORT_WEEKDAYS};

	for (int style = 0; style < NAME_STYLES; style++)
	{
		for (int i = 0; i < MONTHS_PER_YEAR; i++)
			names->months[style][i] = icu_symbol(format, months[style], i);
		for (int i = 0; i < 7; i++)
			names->weekdays[style][i] =
				icu_symbol(format, weekdays[style], UCAL_SUNDAY + (i + 1) % 7);
	}
	for (int i = 0; i < 2; i++)
	{
		names->halves[NAME_SHORT][i] = icu_symbol(format, UDAT_AM_PMS, i);
		names->eras[NAME_SHORT][i] = icu_symbol(format, UDAT_ERAS, i);
	}
}

/* For any other language, ICU would fall back to that of the process. */
static bool
icu_has_language(const char *language)
{
	for (int i = 0; i < uloc_countAvailable(); i++)
		if (strcmp(uloc_getAvailable(i), language) == 0)
			return true;
	return false;
}

static DateNames *
load_icu_names(const char *locale)
{
	DateNames *names = palloc0_object(DateNames);
	UErrorCode status = U_ZERO_ERROR;

	names->locale = pstrdup(locale);

	UDateFormat *format =
		udat_open(UDAT_PATTERN, UDAT_PATTERN, locale, u"UTC", -1, u"y", -1, &status);

	if (U_FAILURE(status))
		return nullptr;
	PG_TRY();
	{
		copy_icu_names(names, format);
	}
	PG_FINALLY();
	{
		udat_close(format);
	}
	PG_END_TRY();
	return names;
}

/* A pattern from a cell is compiled for each row, and ICU is too slow for that. */
static const DateNames *
kept_icu_names(const char *locale)
{
	static List *kept = NIL;

	foreach_ptr(DateNames, names, kept)
	{
		if (strcmp(names->locale, locale) == 0)
			return names;
	}
	if (list_length(kept) == MAX_KEPT_LOCALES)
		return load_icu_names(locale);

	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
	DateNames *names = load_icu_names(locale);

	if (names)
		kept = lappend(kept, names);
	MemoryContextSwitchTo(caller);
	return names;
}

const DateNames *
date_names(const char *locale)
{
	char base[ULOC_FULLNAME_CAPACITY] = "";
	char language[ULOC_LANG_CAPACITY] = "";
	UErrorCode status = U_ZERO_ERROR;

	uloc_getBaseName(locale, base, sizeof(base) - 1, &status);
	uloc_getLanguage(base, language, sizeof(language) - 1, &status);
	if (strcmp(language, "en") == 0)
		return &english_names;
	if (strcmp(language, "fr") == 0)
		return &french_names;
	if (U_FAILURE(status) || !icu_has_language(language))
		return nullptr;
	return kept_icu_names(psprintf("%s@calendar=gregorian", base));
}

/* A slot's names in one style, and the value of the first. */
static const char *const *
slot_names(const DateNames *names, Slot slot, NameStyle style, int *first)
{
	*first = slot == SLOT_MONTH || slot == SLOT_WEEKDAY;
	switch (slot)
	{
		case SLOT_MONTH:
			return names->months[style];
		case SLOT_WEEKDAY:
			return names->weekdays[style];
		case SLOT_HALF:
			return names->halves[style];
		default:
			return names->eras[style];
	}
}

const char *
date_name(const DateNames *names, Slot slot, NameStyle style, int value)
{
	int first;
	const char *const *list = slot_names(names, slot, style, &first);

	return list[value - first];
}

/* Through upper case, so that both of Turkish's letters i meet their capitals. */
static UChar32
fold_letter(const char *letter)
{
	return u_tolower(u_toupper(utf8_to_unicode((const unsigned char *) letter)));
}

/* How many bytes of the text spell the name, in any case; 0 if it does not. */
static inline int
match_name(const char *name, const char *text, const char *end)
{
	const char *start = text;

	while (*name)
	{
		if (text >= end)
			return 0;
		if (!IS_HIGHBIT_SET(*name | *text))
		{
			char case_bit = is_ascii_letter(*name) ? 'a' - 'A' : 0;

			if (((*name++ ^ *text++) & ~case_bit) != 0)
				return 0;
			continue;
		}

		int bytes = pg_utf_mblen((const unsigned char *) text);

		if (bytes > end - text || fold_letter(name) != fold_letter(text))
			return 0;
		name += pg_utf_mblen((const unsigned char *) name);
		text += bytes;
	}
	return text - start;
}

const char *
date_scan_name(const DateNames *names, Slot slot, const char *text, const char *end,
			   int *value)
{
	int longest = 0;

	for (int style = 0; style < NAME_STYLES; style++)
	{
		int first;
		const char *const *list = slot_names(names, slot, style, &first);

		for (int i = 0; i < MONTHS_PER_YEAR && list[i]; i++)
		{
			int length = match_name(list[i], text, end);

			if (length > longest)
			{
				longest = length;
				*value = first + i;
			}
		}
	}
	return longest > 0 ? text + longest : nullptr;
}

void
append_zone_long_name(StringInfo out, const DateNames *names, const Zone *zone,
					  TimestampTz instant)
{
	UChar id[NAMEDATALEN];
	UChar name[MAX_NAME_UNITS];
	UErrorCode status = U_ZERO_ERROR;
	UDate milliseconds = (UDate) time_field(instant, DATE_FIELD_UNIX_MILLISECONDS);

	/* This fails for an offset, or a zone that ICU does not know. */
	u_uastrncpy(id, zone->name, lengthof(id));
	ucal_getCanonicalTimeZoneID(id, -1, name, lengthof(name), nullptr, &status);

	UDateFormat *format =
		udat_open(UDAT_PATTERN, UDAT_PATTERN, names->locale, id, -1, u"zzzz", -1, &status);
	int length = udat_format(format, milliseconds, name, lengthof(name), nullptr, &status);

	udat_close(format);

	char *text = to_utf8(name, length, status);

	appendStringInfoString(out, text ? text : zone->name);
}

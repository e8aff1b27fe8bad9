/*-------------------------------------------------------------------------
 * detect.c
 *	  Choosing a column's meaning from its tally.
 *
 * The meaning that the most cells fit wins.  Where two are about level, the
 * column's name decides, and then the order of the table below.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "port/pg_bitutils.h"

#include "explore/tally.h"
#include "functions/types/meaning_tests.h"

/* Kinds of character.  Those in a cell spare it most of the tests. */
enum
{
	DIGIT = 1 << 0,
	LETTER = 1 << 1, /* or anything outside ASCII */
	SPACE = 1 << 2,	 /* or a control character */
	DOT = 1 << 3,
	COMMA = 1 << 4,
	DASH = 1 << 5,
	COLON = 1 << 6,
	SLASH = 1 << 7,
	AT_SIGN = 1 << 8,
	EQUALS = 1 << 9,
	BRACKET = 1 << 10,
	BRACE = 1 << 11,
	OTHER = 1 << 12,
	NOT_LOWER = 1 << 13, /* with LETTER, for any but a to z */
};

constexpr int MARKUP = COLON | SLASH | AT_SIGN | EQUALS | BRACKET | BRACE;
#define ONLY(kinds) (~((kinds) | NOT_LOWER))

constexpr int MIN_PROSE_WORDS = 10;
constexpr int MIN_PROSE_BYTES = 40;

typedef struct Detector
{
	MeaningCode code;
	int needs;		   /* a valid text has all of these kinds of character */
	int needs_one_of;  /* and one of these, if any are given */
	int excludes;	   /* and none of these */
	const char *hints; /* words in a column's name that speak for it */
	TextTest tells;	   /* without a hint, half of the cells must pass this too */
	bool is_short;	   /* so short that chance makes many cells valid */
} Detector;

/* "NO" and "and" are countries, but are seldom meant as such. */
static bool
tells_of_code(const char *text, int length)
{
	return length > 3 || (text[length - 1] >= 'A' && text[length - 1] <= 'Z' &&
						  !is_one_of(text, length, "am|pm|no|ok|in|id|all|top"));
}

static bool
is_no_number(const char *text, int length)
{
	Decimal number;

	return !parse_decimal(text, length, NOTATION_GUESS, &number);
}

/* "10K" is more often a salary. */
static bool
tells_of_temperature(const char *text, int length)
{
	return lower_ascii(text[length - 1]) != 'k';
}

/* "12A, 12E, 12W" are seats or flats. */
static bool
tells_of_angle(const char *text, int length)
{
	return length > 4 && !slice_is_ascii((Slice){text, length});
}

static bool
tells_of_prose(const char *text, int length)
{
	int words = 1;

	if (length < MIN_PROSE_BYTES)
		return false;
	for (int i = 1; i < length && words < MIN_PROSE_WORDS; i++)
		words += text[i - 1] == ' ' && lower_ascii(text[i]) >= 'a' &&
				 lower_ascii(text[i]) <= 'z';
	return words == MIN_PROSE_WORDS;
}

/* clang-format off */
static const Detector detectors[] = {
	{MEANING_INTEGER, DIGIT, 0, ONLY(DIGIT | DASH | OTHER)},
	{MEANING_DECIMAL, DIGIT, 0, MARKUP | SPACE | COMMA},
	{MEANING_DECIMAL_COMMA, DIGIT, 0, MARKUP | DOT},
	{MEANING_DATE_ONLY, DIGIT | DASH, 0, ONLY(DIGIT | DASH)},
	{MEANING_DATE_NO_ZONE, DIGIT | DASH | SPACE | COLON, 0, LETTER},
	{MEANING_DATE_INSTANT, DIGIT | COLON},
	{MEANING_DATE_UNPARSED, DIGIT, .hints = "date|day|dt|dob|birthday|timestamp"},
	{MEANING_GENDER, LETTER, 0, ONLY(LETTER | DASH), "sex|gender", .is_short = true},
	{MEANING_BOOLEAN, 0, 0, ONLY(LETTER | DIGIT), .is_short = true},
	{MEANING_IP_ADDRESS, 0, DOT | COLON, ONLY(DIGIT | LETTER | DOT | COLON), "ip"},
	{MEANING_URL, COLON | SLASH},
	{MEANING_EMAIL, AT_SIGN | DOT},
	{MEANING_USER_AGENT, LETTER | SLASH},
	{MEANING_QUERY_STRING, EQUALS},
	{MEANING_GEOPOINT, DIGIT, COMMA | LETTER, .tells = is_no_number},
	{MEANING_GEOMETRY, 0, LETTER, .tells = is_no_number},
	{MEANING_ARRAY, BRACKET},
	{MEANING_OBJECT, BRACE},
	{MEANING_LATITUDE, DIGIT, 0, MARKUP | COMMA, "lat|latitude", tells_of_angle},
	{MEANING_LONGITUDE, DIGIT, 0, MARKUP | COMMA, "lon|lng|longitude", tells_of_angle},
	{MEANING_COUNTRY, LETTER, 0, MARKUP | DIGIT, "country|nationality", tells_of_code, true},
	{MEANING_US_STATE, LETTER, 0, MARKUP | DIGIT, "state", tells_of_code, true},
	{MEANING_CURRENCY_CODE, LETTER, 0, ONLY(LETTER), "currency", tells_of_code, true},
	{MEANING_MONEY, DIGIT, NOT_LOWER | OTHER, MARKUP & ~SLASH},
	{MEANING_MEASURE, DIGIT | LETTER, 0, MARKUP, .is_short = true},
	{MEANING_TEMPERATURE, DIGIT | LETTER, 0, MARKUP, "temp|temperature", tells_of_temperature, true},
	{MEANING_PROSE, .tells = tells_of_prose},
};
/* clang-format on */

static int
kind_of_character(unsigned char c)
{
	static const char marks[] = ".,-:/@=[{"; /* in the order of their bits */

	if (c >= '0' && c <= '9')
		return DIGIT;
	if (c <= ' ')
		return SPACE;
	if (c >= 'a' && c <= 'z')
		return LETTER;
	if (IS_HIGHBIT_SET(c) || (c >= 'A' && c <= 'Z'))
		return LETTER | NOT_LOWER;
	return strchr(marks, c) ? DOT << (strchr(marks, c) - marks) : OTHER;
}

static int
kinds_in_text(Slice text)
{
	static uint16 kind_of[256];
	int kinds = 0;

	if (kind_of[0] == 0)
	{
		for (size_t c = 0; c < lengthof(kind_of); c++)
			kind_of[c] = kind_of_character(c);
	}
	for (int i = 0; i < text.length; i++)
		kinds |= kind_of[(unsigned char) text.data[i]];
	return kinds;
}

/* The detectors worth trying, as bits by position.  Never 0, since prose needs nothing. */
static uint32
detectors_for(int kinds)
{
	static uint32 known[NOT_LOWER << 1];

	if (known[kinds] != 0)
		return known[kinds];
	for (size_t i = 0; i < lengthof(detectors); i++)
	{
		const Detector *detector = &detectors[i];

		if ((kinds & detector->needs) == detector->needs && !(kinds & detector->excludes) &&
			(detector->needs_one_of == 0 || (kinds & detector->needs_one_of)))
			known[kinds] |= 1U << i;
	}
	return known[kinds];
}

MeaningSet
meanings_of_text(Slice text, MeaningSet candidates, MeaningSet *telling)
{
	MeaningSet valid = 0;

	*telling = 0;
	for (uint32 left = detectors_for(kinds_in_text(text)); left != 0; left &= left - 1)
	{
		const Detector *detector = &detectors[pg_rightmost_one_pos32(left)];
		TextTest accepts = builtin_meanings[detector->code].accepts;
		MeaningSet bit = MEANING_BIT(detector->code);

		if (!(candidates & bit) || (accepts && !accepts(text.data, text.length)))
			continue;
		valid |= bit;
		if (detector->tells && detector->tells(text.data, text.length))
			*telling |= bit;
	}
	return valid;
}

/* Words end at what is not a letter, and before a capital, as in "pickupLat". */
static bool
name_has_word(const char *name, const char *words)
{
	const char *word = name;

	for (const char *c = name;; c++)
	{
		bool is_letter = kind_of_character(*c) & LETTER;

		if (is_letter &&
			!(c > word && *c != lower_ascii(*c) && c[-1] == lower_ascii(c[-1])))
			continue;
		if (c > word && is_one_of(word, (int) (c - word), words))
			return true;
		if (*c == '\0')
			return false;
		word = is_letter ? c : c + 1;
	}
}

MeaningSet
meanings_of_name(const char *name)
{
	MeaningSet hinted = 0;

	for (size_t i = 0; i < lengthof(detectors); i++)
	{
		if (detectors[i].hints && name_has_word(name, detectors[i].hints))
			hinted |= MEANING_BIT(detectors[i].code);
	}
	return hinted;
}

static bool
is_plausible(const Tally *tally, const Detector *detector, bool is_hinted)
{
	int64 cells = tally->filled - tally->placeholders.count;
	int64 fitting = tally->fitting[detector->code];

	if (detector->tells && !is_hinted && tally->telling[detector->code] * 2 <= fitting)
		return false;
	if (detector->is_short && !is_hinted)
		return fitting > 0 && fitting * 4 >= cells * 3;
	return fitting * 2 > cells;
}

static bool
beats(const Tally *tally, MeaningCode challenger, bool is_hinted, MeaningCode holder)
{
	int64 gain = tally->fitting[challenger] - tally->fitting[holder];

	if (challenger == MEANING_PROSE)
		return false;
	if (!is_few(gain, tally->filled))
		return true;

	/* Standard dates also pass for unparsed ones, and stay standard in a column "date". */
	if (is_date_meaning(holder))
		return false;
	if (is_hinted)
		return -gain * 10 <= tally->filled;
	return is_few(-gain, tally->filled) &&
		   !is_few(tally->valid[challenger] - tally->valid[holder], tally->filled);
}

MeaningCode
detect_meaning(const Tally *tally)
{
	MeaningCode best = tally->fallback;

	for (size_t i = 0; i < lengthof(detectors); i++)
	{
		const Detector *detector = &detectors[i];
		bool is_hinted = tally->hinted & MEANING_BIT(detector->code);

		if (is_plausible(tally, detector, is_hinted) &&
			(best == MEANING_TEXT || beats(tally, detector->code, is_hinted, best)))
			best = detector->code;
	}
	return best;
}

int64
valid_cells(const Tally *tally, MeaningCode code)
{
	return builtin_meanings[code].accepts ? tally->valid[code] : tally->filled;
}

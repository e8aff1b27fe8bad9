/*-------------------------------------------------------------------------
 * number.h
 *	  Numbers and booleans in text.  Input needs no terminator, and nothing raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_NUMBER_H
#define PREPARE_NUMBER_H

#include "lib/stringinfo.h"
#include "utils/numeric.h"

/*
 * Plain numbers, in number.c
 */

/* An optional sign and digits, within 64 bits. */
extern bool parse_integer(const char *text, int length, int64 *result);

/* Also a fraction and an exponent.  No spaces or grouping, and the value is finite. */
extern bool parse_double(const char *text, int length, double *result);

typedef enum NumberForm
{
	NUMBER_NONE,
	NUMBER_INTEGER, /* sets both results */
	NUMBER_DECIMAL,
} NumberForm;

/* Both of the above, in one pass. */
extern NumberForm parse_plain_number(const char *text, int length, int64 *integer,
									 double *decimal);

/*
 * As parse_double(), with every digit kept; nullptr if it is not a number, or so long that
 * sums of its squares could overflow the type.
 */
extern Numeric parse_numeric(const char *text, int length);

/* true, t, yes, y, 1 and false, f, no, n, 0, in any case. */
extern bool parse_boolean(const char *text, int length, bool *result);

/* Up to these, digits and power of ten are exact doubles. */
constexpr int MAX_EXACT_DIGITS = 15;
constexpr int MAX_EXACT_POWER = 22;

/* So many digits fit a uint64. */
constexpr int MAX_MANTISSA_DIGITS = 19;

/* Sums of a few numbers of so many digits fit in 64 bits. */
constexpr int MAX_INT64_DIGITS = 18;

extern const double powers_of_ten[MAX_EXACT_POWER + 1];

/* The double nearest to mantissa / 10^places.  False where that takes strtod(). */
extern bool scale_down_exactly(uint64 mantissa, int places, double *result);

static inline bool
is_digit_at(const char *c, const char *end)
{
	return c < end && (unsigned char) (*c - '0') <= 9;
}

static inline const char *
skip_digits(const char *c, const char *end)
{
	while (is_digit_at(c, end))
		c++;
	return c;
}

/* Steps over a sign, and says whether it was a minus. */
static inline bool
skip_sign(const char **c, const char *end)
{
	return *c < end && (**c == '-' || **c == '+') && *(*c)++ == '-';
}

/*
 * Exact decimals, in number_decimal.c
 */

/* The value is digits * 10^exponent.  A copy of the struct shares its digits. */
typedef struct Decimal
{
	bool negative;
	char *digits; /* no leading zeros, so none for zero; trailing ones are as written */
	int count;
	int exponent;
	char space[40];
} Decimal;

typedef enum RoundMode
{
	ROUND_NEAREST, /* ties go away from zero */
	ROUND_FLOOR,
	ROUND_CEILING,
} RoundMode;

#define ROUND_MODE_NAMES "ROUND|FLOOR|CEIL"

/* Makes it zero, with room for "capacity" digits. */
extern void decimal_init(Decimal *decimal, int capacity);

static inline void
decimal_add_digit(Decimal *decimal, char digit)
{
	if (digit != '0' || decimal->count > 0)
		decimal->digits[decimal->count++] = digit;
}

/* The value is units * 10^exponent. */
extern void decimal_from_integer(int64 units, int exponent, Decimal *result);

/* The shortest digits that read back as the value, which must be finite. */
extern void decimal_from_double(double value, Decimal *result);

/* False if the value is too large for the type. */
extern bool decimal_to_double(const Decimal *decimal, double *result);
extern bool decimal_to_integer(const Decimal *decimal, int64 *result); /* or not whole */
extern Numeric decimal_to_numeric(const Decimal *decimal);			   /* or nullptr */

/* False for NaN and the infinities. */
extern bool decimal_from_numeric(Datum value, Decimal *result);

/* To so many decimal places; -2 is to hundreds.  Never adds zeros after the point. */
extern void decimal_round(Decimal *decimal, int places, RoundMode mode);
extern void decimal_round_significant(Decimal *decimal, int digits, RoundMode mode);

/* Drops the zeros that end the fraction. */
extern void decimal_trim(Decimal *decimal);

/*
 * Rounding, in rounding.c
 */

/* More would let one call write a very long run of zeros. */
constexpr int MAX_ROUND_PLACES = 1000;

typedef struct Rounding
{
	RoundMode mode;
	int digits; /* significant ones, which apply first; 0 keeps all */
	int places;
} Rounding;

/*
 * Rounds the digits that the value prints with, so 2.675 gives 2.68.  NaN and
 * infinities stay, and so does a value whose result would overflow.
 */
extern double round_double(double value, int places, RoundMode mode);

/*
 * The same in units of 10^-places, by float arithmetic.  False for a value so large, or so
 * near a boundary, that only its digits can tell.
 */
extern bool round_to_units(double value, int places, RoundMode mode, int64 *result);

/*
 * Notations, in number_notation.c
 */
typedef enum Notation
{
	NOTATION_RAW,	/* 12345.6 */
	NOTATION_EN,	/* 12,345.6 */
	NOTATION_FR,	/* 12 345,6 */
	NOTATION_IT,	/* 12.345,6 */
	NOTATION_CH,	/* 12'345.6 */
	NOTATION_GUESS, /* for reading: whichever fits; see guess_decimal_mark() */
} Notation;

/* In the order of the enum, with US for EN last */
#define NOTATION_NAMES "RAW|EN|FR|IT|CH|BEST_GUESS|US"

/* Grouping is optional, but must be in its place: "1,5" is no number in EN. */
extern bool parse_decimal(const char *text, int length, Notation notation, Decimal *result);
extern bool parse_double_in(const char *text, int length, Notation notation,
							double *result);

/* Never with an exponent. */
extern void append_decimal(StringInfo out, const Decimal *decimal, Notation notation);
extern Datum decimal_to_text(const Decimal *decimal, Notation notation);

/*
 * Reads the number that starts with a digit or a decimal mark at "start", amid other
 * text, without sign or exponent.  "mark" is '.', ',' or '\0' to guess.  Returns its end.
 */
extern const char *scan_decimal(const char *start, const char *end, char mark,
								Decimal *result);

#endif

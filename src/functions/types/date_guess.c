/*-------------------------------------------------------------------------
 * date_guess.c
 *	  Finding the pattern that a date is written in.
 *
 * The text is cut into numbers and words, and each gets a pattern letter from
 * its place and length.  The parser of DateParser then has the last word, so a
 * pattern found here works there.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "functions/common/slice_map.h"
#include "functions/dates/date_pattern.h"
#include "functions/types/date_guess.h"
#include "functions/types/meaning_tests.h"

constexpr int MIN_DATE_BYTES = 6;
constexpr int MAX_DATE_BYTES = 64;
constexpr int MAX_PIECES = 12;
constexpr int MAX_GAP_BYTES = 4;
constexpr int MAX_CACHED_SPELLINGS = 256;

/* A number or a word, and the punctuation after it. */
typedef struct Piece
{
	Slice text;
	Slice gap;
	bool is_number;
	const char *field; /* what stands for it in the pattern; nullptr until known */
} Piece;

typedef struct Pieces
{
	Piece items[MAX_PIECES];
	int count;
	DateKind kind;
	bool has_microseconds;
	bool has_orders;
	bool names_take_dots;
} Pieces;

typedef struct CompiledSpelling
{
	DateSpelling spelling;
	DatePattern *patterns[DAY_ORDERS];
} CompiledSpelling;

static inline bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* Characters of two bytes are accented letters.  Longer ones, such as 年, separate. */
static inline bool
is_letter(char c)
{
	return (lower_ascii(c) >= 'a' && lower_ascii(c) <= 'z') ||
		   (IS_HIGHBIT_SET(c) && (unsigned char) c < 0xE0);
}

static inline bool
is_punctuation(char c)
{
	return c == '-' || c == '/' || c == ' ' || c == ':' || c == '.' || c == ',' ||
		   c == '+' || c == '_';
}

static bool
cut_pieces(Slice text, Pieces *pieces)
{
	const char *c = text.data;
	const char *end = slice_end(text);

	for (pieces->count = 0; c < end; pieces->count++)
	{
		const char *start = c;
		bool is_number = is_digit(*c);

		while (c < end && (is_number ? is_digit(*c) : is_letter(*c)))
			c++;

		const char *gap = c;

		while (c < end && (is_punctuation(*c) || (unsigned char) *c >= 0xE0))
			next_code_point(&c);
		if (gap == start || c - gap > MAX_GAP_BYTES || pieces->count == MAX_PIECES)
			return false;
		pieces->items[pieces->count] =
			(Piece){slice_between(start, gap), slice_between(gap, c), is_number};
	}
	return true;
}

static inline bool
has_gap(const Piece *piece, char gap)
{
	return piece->gap.length == 1 && piece->gap.data[0] == gap;
}

static inline bool
is_number_at(const Pieces *pieces, int i, int min_digits, int max_digits)
{
	const Piece *piece = &pieces->items[i];

	return i < pieces->count && piece->is_number && piece->text.length >= min_digits &&
		   piece->text.length <= max_digits;
}

static inline bool
is_word_at(const Pieces *pieces, int i, const char *words)
{
	const Piece *piece = &pieces->items[i];

	return i < pieces->count && !piece->is_number &&
		   is_one_of(piece->text.data, piece->text.length, words);
}

static void
label_zone(Pieces *pieces, int i)
{
	Piece *piece = &pieces->items[i];

	if (is_word_at(pieces, i, "ut|utc|gmt|est|edt|cst|cdt|mst|mdt|pst|pdt"))
		piece->field = "z";
	else if (is_word_at(pieces, i, "z"))
		piece->field = "Z";
	else if (is_number_at(pieces, i, 2, 4) && piece[-1].gap.length > 0 &&
			 strchr("+-", slice_end(piece[-1].gap)[-1]))
	{
		/* The sign and the minutes are part of the offset. */
		piece[-1].gap.length--;
		piece->field = "Z";
		if (has_gap(piece, ':') && is_number_at(pieces, i + 1, 2, 2))
		{
			piece->gap.length = 0;
			piece[1].field = "";
		}
	}
	if (i < pieces->count && piece->field)
		pieces->kind = DATE_INSTANT;
}

static void
label_time(Pieces *pieces)
{
	Piece *items = pieces->items;
	int hour = 0;

	while (hour < pieces->count &&
		   !(has_gap(&items[hour], ':') && is_number_at(pieces, hour, 1, 2) &&
			 is_number_at(pieces, hour + 1, 2, 2)))
		hour++;
	if (hour == pieces->count)
		return;

	int next = hour + 2;

	pieces->kind = DATE_NO_ZONE;
	items[hour].field = "HH";
	items[hour + 1].field = "mm";
	if (has_gap(&items[next - 1], ':') && is_number_at(pieces, next, 2, 2))
	{
		items[next++].field = "ss";
		if ((has_gap(&items[next - 1], '.') || has_gap(&items[next - 1], ',')) &&
			is_number_at(pieces, next, 1, 9))
		{
			pieces->has_microseconds = items[next].text.length > 3;
			items[next++].field = "SSS";
		}
	}
	if (is_word_at(pieces, next, "am|pm"))
	{
		items[hour].field = "h";
		items[next++].field = "a";
	}
	label_zone(pieces, next);
}

/* Words that are no field: the T before a time, and the ending of "1st". */
static const char *
literal_word(const Pieces *pieces, int i)
{
	static const struct
	{
		const char *word;
		const char *quoted;
	} literals[] = {{"t", "'T'"},	{"st", "'st'"}, {"nd", "'nd'"}, {"rd", "'rd'"},
					{"th", "'th'"}, {"er", "'er'"}, {"at", "'at'"}, {"of", "'of'"}};

	for (size_t j = 0; j < lengthof(literals); j++)
	{
		if (is_word_at(pieces, i, literals[j].word))
			return literals[j].quoted;
	}
	return nullptr;
}

static bool
label_year(Piece *piece)
{
	piece->field = piece->text.length == 2 ? "yy" : "yyyy";
	return piece->text.length == 2 ||
		   (piece->text.length == 4 &&
			(piece->text.data[0] == '1' || piece->text.data[0] == '2' ||
			 piece->text.data[0] == '9'));
}

static bool
is_modern_year(const Piece *piece)
{
	return memcmp(piece->text.data, "19", 2) == 0 || memcmp(piece->text.data, "20", 2) == 0;
}

static bool
label_short_number(Piece *piece, const char *field)
{
	piece->field = field;
	return piece->text.length <= 2;
}

/* 9 March 2024, March 9, 2024, 2024 Mar 9 or March 2024 */
static bool
label_beside_month_name(Piece **numbers, int count)
{
	if (count == 1)
		return numbers[0]->text.length == 4 && label_year(numbers[0]);

	bool year_leads = numbers[0]->text.length == 4;

	return count == 2 && label_year(numbers[!year_leads]) &&
		   label_short_number(numbers[year_leads], "dd");
}

/* 2024-03 or 03/2024 */
static bool
label_month_and_year(Piece **numbers)
{
	bool year_leads = numbers[0]->text.length == 4;
	Piece *year = numbers[!year_leads];
	Piece *month = numbers[year_leads];

	month->field = "MM";
	return (has_gap(numbers[0], '-') || has_gap(numbers[0], '/')) &&
		   month->text.length == 2 && year->text.length == 4 && is_modern_year(year) &&
		   label_year(year);
}

static bool
label_three_numbers(Pieces *pieces, Piece **numbers)
{
	if (numbers[0]->gap.length == 0 || !(slice_equals(numbers[0]->gap, numbers[1]->gap) ||
										 IS_HIGHBIT_SET(numbers[0]->gap.data[0])))
		return false;
	if (numbers[0]->text.length == 4)
		return label_year(numbers[0]) && label_short_number(numbers[1], "MM") &&
			   label_short_number(numbers[2], "dd");

	/* "1.2.10" is a version, and "1 2 10" a list. */
	if (numbers[2]->text.length == 2 && !has_gap(numbers[0], '/') &&
		!has_gap(numbers[0], '-') &&
		!(has_gap(numbers[0], '.') &&
		  numbers[0]->text.length + numbers[1]->text.length == 4))
		return false;

	pieces->has_orders = true;
	return label_short_number(numbers[0], "dd") && label_short_number(numbers[1], "MM") &&
		   label_year(numbers[2]);
}

/* 20240309 or 20240309140500 */
static bool
label_compact(Pieces *pieces, Piece *number)
{
	number->field = "yyyyMMdd";
	if (number->text.length == 14 && pieces->count == 1)
	{
		number->field = "yyyyMMddHHmmss";
		pieces->kind = DATE_NO_ZONE;
	}
	return number->text.length == (int) strlen(number->field) && is_modern_year(number) &&
		   (pieces->count > 1 || number->gap.length == 0);
}

/* Labels what label_time() has left. */
static bool
label_date(Pieces *pieces)
{
	Piece *numbers[MAX_PIECES];
	Piece *words[MAX_PIECES];
	int number_count = 0;
	int word_count = 0;

	for (int i = 0; i < pieces->count; i++)
	{
		Piece *piece = &pieces->items[i];

		if (piece->field)
			continue;
		if (piece->is_number)
			numbers[number_count++] = piece;
		else if (piece->text.length > 2)
			words[word_count++] = piece;
		else if ((piece->field = literal_word(pieces, i)) == nullptr)
			return false;
	}

	bool has_weekday = word_count == 2 || (word_count == 1 && number_count == 3);

	if (number_count == 0 || word_count > 2 || (has_weekday && words[0] != pieces->items))
		return false;
	for (int i = 0; i < word_count; i++)
	{
		words[i]->field = has_weekday && i == 0 ? "EEE" : "MMM";
		if (pieces->names_take_dots && words[i]->gap.length > 1 &&
			words[i]->gap.data[0] == '.')
			words[i]->gap = (Slice){words[i]->gap.data + 1, words[i]->gap.length - 1};
	}

	if (word_count > has_weekday)
		return label_beside_month_name(numbers, number_count);
	if (number_count == 1)
		return label_compact(pieces, numbers[0]);
	if (number_count == 2)
		return pieces->count == 2 && label_month_and_year(numbers);
	return number_count == 3 && label_three_numbers(pieces, numbers);
}

/* NO_SLICE if it does not fit MAX_SPELLING_BYTES with a terminator. */
static Slice
write_pattern(const Pieces *pieces, DayOrder order, char *pattern)
{
	char *out = pattern;

	for (int i = 0; i < pieces->count; i++)
	{
		const Piece *piece = &pieces->items[i];
		const char *field = piece->field;

		if (out - pattern + sizeof("yyyyMMddHHmmss") + MAX_GAP_BYTES > MAX_SPELLING_BYTES)
			return NO_SLICE;
		if (order == MONTH_FIRST && pieces->has_orders)
			field = field[0] == 'd' ? "MM" : field[0] == 'M' ? "dd" : field;
		while (*field)
			*out++ = *field++;
		for (int j = 0; j < piece->gap.length; j++)
			*out++ = piece->gap.data[j];
	}
	*out = '\0';
	return slice_between(pattern, out);
}

/* A column has few spellings, so each is compiled once.  Junk only empties the cache. */
static const CompiledSpelling *
compiled_spelling(const Pieces *pieces, Slice pattern)
{
	static MemoryContext memory = nullptr;
	static SliceMap *cache = nullptr;
	static int cached = 0;
	CompiledSpelling *compiled = cache ? slice_map_get(cache, pattern) : nullptr;

	if (compiled)
		return compiled;
	if (memory == nullptr)
		memory = AllocSetContextCreate(TopMemoryContext, "prepare date spellings",
									   ALLOCSET_SMALL_SIZES);

	MemoryContext previous = MemoryContextSwitchTo(memory);

	if (cache == nullptr || cached == MAX_CACHED_SPELLINGS)
	{
		cache = nullptr;
		cached = 0;
		MemoryContextReset(memory);
		cache = slice_map_create(MAX_CACHED_SPELLINGS);
	}

	compiled = palloc0_object(CompiledSpelling);

	DateSpelling *spelling = &compiled->spelling;

	for (DayOrder order = 0; order < DAY_ORDERS; order++)
	{
		write_pattern(pieces, order, spelling->patterns[order]);
		compiled->patterns[order] =
			date_pattern_compile(spelling->patterns[order], "auto", DATE_PARSING, false);
	}
	spelling->has_orders = pieces->has_orders;
	spelling->has_short_year = date_pattern_has_short_year(compiled->patterns[DAY_FIRST]);
	spelling->kind = pieces->kind;
	slice_map_put(cache, slice_of_cstring(spelling->patterns[DAY_FIRST]), compiled);
	cached++;
	MemoryContextSwitchTo(previous);
	return compiled;
}

static bool
guess_and_parse(Slice text, bool names_take_dots, int first_year, DateGuess *guess)
{
	Pieces pieces;
	char buffer[MAX_SPELLING_BYTES];

	if (text.length < MIN_DATE_BYTES || text.length > MAX_DATE_BYTES ||
		!cut_pieces(text, &pieces))
		return false;

	pieces.kind = DATE_ONLY;
	pieces.has_microseconds = pieces.has_orders = false;
	pieces.names_take_dots = names_take_dots;
	label_time(&pieces);

	Slice pattern =
		label_date(&pieces) ? write_pattern(&pieces, DAY_FIRST, buffer) : NO_SLICE;

	if (pattern.data == nullptr)
		return false;

	const CompiledSpelling *compiled = compiled_spelling(&pieces, pattern);

	guess->spelling = &compiled->spelling;
	guess->has_microseconds = pieces.has_microseconds;
	for (int order = 0; order <= pieces.has_orders; order++)
		guess->parses[order] =
			date_parse(compiled->patterns[order], text.data, text.length, pieces.kind,
					   &zone_utc, first_year, &guess->values[order]);
	if (!pieces.has_orders)
	{
		guess->parses[MONTH_FIRST] = guess->parses[DAY_FIRST];
		guess->values[MONTH_FIRST] = guess->values[DAY_FIRST];
	}
	return guess->parses[DAY_FIRST] || guess->parses[MONTH_FIRST];
}

/* To the parser, the dot of "janv." is part of the name, and that of "Jan." is not. */
bool
date_guess(Slice text, int first_year, DateGuess *guess)
{
	return guess_and_parse(text, false, first_year, guess) ||
		   (text.length <= MAX_DATE_BYTES && slice_find(text, slice_of_cstring(". ")) &&
			guess_and_parse(text, true, first_year, guess));
}

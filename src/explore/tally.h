/*-------------------------------------------------------------------------
 * tally.h
 *	  What a pass over a column counts, and what follows from the counts.
 *
 * A tally has a fixed size, however many cells it sees.  A cell is "valid" for a
 * meaning as it stands, as FilterOnBadType sees it.  It "fits" one if it would be
 * valid after trimming and a change of notation, which tells what a column is for.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_TALLY_H
#define PREPARE_TALLY_H

#include "compiler/pipeline.h"
#include "functions/numbers/number.h"
#include "functions/types/date_guess.h"
#include "functions/types/meaning.h"

constexpr int NOTATION_COUNT = NOTATION_GUESS;
constexpr int MAX_SPELLINGS = 16;

typedef uint32 MeaningSet;

#define MEANING_BIT(code) ((MeaningSet) 1 << (code))

/* Some cells, and the first of them in quotes, cut short if it is long. */
typedef struct Cells
{
	int64 count;
	const char *example;
} Cells;

/* For text that can be read in two ways: decimal point or comma, day or month first. */
typedef struct Evidence
{
	Cells only[2];
	Cells either;
} Evidence;

typedef enum Verdict
{
	VERDICT_FIRST,
	VERDICT_SECOND,
	VERDICT_AMBIGUOUS, /* the cells do not tell */
	VERDICT_MIXED,	   /* they tell both */
} Verdict;

static inline bool
is_settled(Verdict verdict)
{
	return verdict == VERDICT_FIRST || verdict == VERDICT_SECOND;
}

typedef struct NumberTally
{
	int64 count; /* in any notation */
	int64 readable[NOTATION_COUNT];
	const char *first_unreadable[NOTATION_COUNT];
	int fits[NOTATION_COUNT]; /* the types that hold all that is readable */
	Evidence marks;			  /* point, then comma */
	Cells codes;			  /* such as 007 */
	int64 day_numbers;		  /* such as 45376, a date to a spreadsheet */
	Cells decorated;		  /* such as 12% or (12), which are not counted above */
} NumberTally;

typedef struct SpellingTally
{
	DateSpelling spelling;
	Evidence orders;
} SpellingTally;

typedef struct DateTally
{
	List *spellings;
	int fits; /* the types that read every date as it stands */
	bool has_microseconds;
	const char *first_unreadable;
} DateTally;

typedef struct Tally
{
	const Column *column;
	MemoryContext memory;
	bool is_text;
	MeaningSet candidates;
	MeaningSet hinted;	  /* by the column's name */
	MeaningCode fallback; /* its meaning if no candidate stands out */

	int64 filled;
	Cells padded;
	bool has_wide_padding; /* such as a no-break space */
	Cells placeholders;	   /* "n/a", or nothing but spaces; these fit no meaning */

	int64 valid[MEANING_COUNT];
	int64 fitting[MEANING_COUNT];
	int64 telling[MEANING_COUNT]; /* fitting, and unlikely to be by chance */
	MeaningSet has_misfit;
	const char *first_misfit[MEANING_COUNT];

	NumberTally numbers;
	DateTally dates;
} Tally;

/*
 * In tally.c
 */
extern Tally *tally_start(const Column *column);
extern void tally_add(Tally *tally, Slice text);

extern char *shorten_cell(Slice text, int max_chars);
extern const char *quote_cell(const Tally *tally, Slice text);
extern void cells_add(const Tally *tally, Cells *cells, Slice text);
extern void evidence_add(const Tally *tally, Evidence *evidence, bool first, bool second,
						 Slice text);
extern Verdict evidence_verdict(const Evidence *evidence);

/* So small a part of the whole that it should decide nothing. */
static inline bool
is_few(int64 part, int64 whole)
{
	return part * 100 <= whole;
}

/*
 * In detect.c
 */

/* The candidates for which the text is valid, and those of them that it tells of. */
extern MeaningSet meanings_of_text(Slice text, MeaningSet candidates, MeaningSet *telling);

extern MeaningSet meanings_of_name(const char *name);
extern MeaningCode detect_meaning(const Tally *tally);
extern int64 valid_cells(const Tally *tally, MeaningCode code);

/*
 * In tally_numbers.c
 */

/* Takes trimmed text, and returns the meanings that it fits.  So does tally_date(). */
extern MeaningSet tally_number(Tally *tally, Slice text);

/* The notation that reads the most cells, unless the verdict is ambiguous or mixed. */
extern Verdict number_notation(const NumberTally *numbers, Notation *notation);

/*
 * In tally_dates.c
 */
extern MeaningSet tally_date(Tally *tally, Slice text);

/* Its first two values are those of DayOrder.  "evidence" gets what it rests on. */
extern Verdict spelling_order(const DateTally *dates, const DateSpelling *spelling,
							  Evidence *evidence);

static inline bool
is_number_meaning(MeaningCode code)
{
	return code == MEANING_INTEGER || code == MEANING_DECIMAL ||
		   code == MEANING_DECIMAL_COMMA || code == MEANING_LATITUDE ||
		   code == MEANING_LONGITUDE;
}

static inline bool
is_date_meaning(MeaningCode code)
{
	return code >= MEANING_DATE_ONLY && code <= MEANING_DATE_UNPARSED;
}

#endif

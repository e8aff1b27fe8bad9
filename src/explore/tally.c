/*-------------------------------------------------------------------------
 * tally.c
 *	  Counting the cells of a column under every meaning at once.
 *
 * No candidate is dropped along the way, so the counts are exact for whichever
 * wins, in whatever order the rows come.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "port/pg_bitutils.h"
#include "utils/lsyscache.h"

#include "explore/tally.h"
#include "functions/types/meaning_tests.h"
#include "functions/types/narrowest.h"
#include "util/json_text.h"

constexpr int MAX_EXAMPLE_CHARS = 30;

constexpr MeaningSet ALL_MEANINGS = MEANING_BIT(MEANING_COUNT) - 1;
constexpr MeaningSet COORDINATES =
	MEANING_BIT(MEANING_LATITUDE) | MEANING_BIT(MEANING_LONGITUDE);

static_assert(MEANING_COUNT < 32, "a MeaningSet has a bit for each meaning");

Tally *
tally_start(const Column *column)
{
	static const MeaningCode by_class[CELL_OTHER + 1] = {
		[CELL_INTEGER] = MEANING_INTEGER,		   [CELL_FLOAT] = MEANING_DECIMAL,
		[CELL_NUMERIC] = MEANING_DECIMAL,		   [CELL_BOOLEAN] = MEANING_BOOLEAN,
		[CELL_DATE] = MEANING_DATE_ONLY,		   [CELL_TIMESTAMP] = MEANING_DATE_NO_ZONE,
		[CELL_TIMESTAMPTZ] = MEANING_DATE_INSTANT,
	};
	Tally *tally = palloc0_object(Tally);
	CellClass class = cell_class(column->value);

	tally->column = column;
	tally->memory = CurrentMemoryContext;
	tally->is_text = class == CELL_TEXT;
	tally->fallback = by_class[class];
	tally->candidates = MEANING_BIT(tally->fallback);
	tally->hinted = meanings_of_name(column->name);
	if (cell_is_number(column->value))
		tally->candidates |= COORDINATES & tally->hinted;
	else if (tally->fallback == MEANING_TEXT &&
			 getBaseType(column->value->typid) != BYTEAOID)
		tally->candidates = ALL_MEANINGS;

	tally->dates.fits = FITS_ALL;
	for (int i = 0; i < NOTATION_COUNT; i++)
		tally->numbers.fits[i] = FITS_ALL;
	return tally;
}

char *
shorten_cell(Slice text, int max_chars)
{
	int length = pg_mbcharcliplen(text.data, text.length, max_chars);

	return psprintf("%s%s", pnstrdup(text.data, length), length < text.length ? "..." : "");
}

const char *
quote_cell(const Tally *tally, Slice text)
{
	return MemoryContextStrdup(tally->memory,
							   json_quoted(shorten_cell(text, MAX_EXAMPLE_CHARS)));
}

void
cells_add(const Tally *tally, Cells *cells, Slice text)
{
	if (cells->count++ == 0)
		cells->example = quote_cell(tally, text);
}

void
evidence_add(const Tally *tally, Evidence *evidence, bool first, bool second, Slice text)
{
	if (first || second)
		cells_add(tally, first && second ? &evidence->either : &evidence->only[second],
				  text);
}

/* One typo must neither settle a thousand ambiguous cells nor unsettle a clear column. */
Verdict
evidence_verdict(const Evidence *evidence)
{
	int64 first = evidence->only[0].count;
	int64 second = evidence->only[1].count;

	if (evidence->either.count > 0 && is_few(Max(first, second), evidence->either.count))
		return VERDICT_AMBIGUOUS;
	if (Min(first, second) * 10 > Max(first, second))
		return VERDICT_MIXED;
	return first >= second ? VERDICT_FIRST : VERDICT_SECOND;
}

static bool
is_placeholder_text(Slice text)
{
	return text.length == 0 ||
		   (text.length <= (int) strlen("missing") &&
			!is_digit_at(slice_end(text) - 1, slice_end(text)) &&
			is_one_of(text.data, text.length,
					  "n/a|na|n.a.|#n/a|null|nan|none|missing|unknown|\\n|-|--|–|—|?|."));
}

static inline void
count_meanings(int64 *counts, MeaningSet meanings)
{
	for (; meanings != 0; meanings &= meanings - 1)
		counts[pg_rightmost_one_pos32(meanings)]++;
}

static void
keep_misfit(Tally *tally, MeaningSet meanings, Slice text)
{
	const char *example = quote_cell(tally, text);

	for (MeaningCode code = 0; code < MEANING_COUNT; code++)
	{
		if (meanings & MEANING_BIT(code))
			tally->first_misfit[code] = example;
	}
	tally->has_misfit |= meanings;
}

/* Counts a padded cell as it stands, which is how FilterOnBadType would see it. */
static void
count_padded(Tally *tally, Slice text, Slice trimmed)
{
	count_meanings(tally->valid,
				   meanings_of_text(text, tally->candidates, &(MeaningSet){}));
	cells_add(tally, &tally->padded, text);
	tally->has_wide_padding |= slice_trim(text).length > trimmed.length;
}

void
tally_add(Tally *tally, Slice text)
{
	Slice trimmed = tally->is_text ? slice_trim_unicode(text) : text;
	bool is_placeholder = tally->is_text && is_placeholder_text(trimmed);
	bool reads_spellings = !is_placeholder && tally->candidates == ALL_MEANINGS;
	MeaningSet telling = 0;
	MeaningSet fitting = 0;

	/* Finding a date's spelling is its test too, and too costly to do twice. */
	if (trimmed.length > 0)
		fitting = meanings_of_text(
			trimmed, tally->candidates & ~MEANING_BIT(MEANING_DATE_UNPARSED), &telling);
	if (reads_spellings)
		fitting |= tally_date(tally, trimmed);

	tally->filled++;
	if (trimmed.length < text.length)
		count_padded(tally, text, trimmed);
	else
		count_meanings(tally->valid, fitting);
	if (is_placeholder)
	{
		cells_add(tally, &tally->placeholders, text);
		return;
	}

	if (reads_spellings)
		fitting |= tally_number(tally, trimmed);
	count_meanings(tally->fitting, fitting);
	count_meanings(tally->telling, telling);

	MeaningSet new_misfits = tally->candidates & ~fitting & ~tally->has_misfit;

	if (new_misfits)
		keep_misfit(tally, new_misfits, text);
}

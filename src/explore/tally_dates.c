/*-------------------------------------------------------------------------
 * tally_dates.c
 *	  Finding the patterns of a column's dates, and whether the day comes first.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "explore/tally.h"
#include "functions/types/narrowest.h"

/* nullptr if the column already has too many. */
static SpellingTally *
find_spelling(Tally *tally, const DateSpelling *spelling)
{
	foreach_ptr(SpellingTally, known, tally->dates.spellings)
	{
		if (strcmp(known->spelling.patterns[DAY_FIRST], spelling->patterns[DAY_FIRST]) == 0)
			return known;
	}
	if (list_length(tally->dates.spellings) == MAX_SPELLINGS)
		return nullptr;

	MemoryContext previous = MemoryContextSwitchTo(tally->memory);
	SpellingTally *added = palloc0_object(SpellingTally);

	added->spelling = *spelling;
	tally->dates.spellings = lappend(tally->dates.spellings, added);
	MemoryContextSwitchTo(previous);
	return added;
}

MeaningSet
tally_date(Tally *tally, Slice text)
{
	DateTally *dates = &tally->dates;
	DateGuess guess;
	bool is_date = date_guess(text, FIXED_FIRST_YEAR, &guess);
	SpellingTally *spelling = is_date ? find_spelling(tally, guess.spelling) : nullptr;

	if (spelling)
		evidence_add(tally, &spelling->orders, guess.parses[DAY_FIRST],
					 guess.parses[MONTH_FIRST], text);
	else if (dates->first_unreadable == nullptr)
		dates->first_unreadable = quote_cell(tally, text);
	if (!is_date)
		return 0;

	dates->has_microseconds |= guess.has_microseconds;
	if (dates->fits != 0)
		dates->fits &= text_fits(text.data, text.length) &
					   (FITS_DATE | FITS_TIMESTAMP | FITS_TIMESTAMPTZ);
	return MEANING_BIT(MEANING_DATE_UNPARSED);
}

static void
merge_cells(Cells *into, const Cells *cells)
{
	into->count += cells->count;
	if (into->example == nullptr)
		into->example = cells->example;
}

static char
separator_of(const DateSpelling *spelling)
{
	return strstr(spelling->patterns[DAY_FIRST], "dd")[strlen("dd")];
}

/* Dates with the same separator are taken to have one order, with or without a time. */
Verdict
spelling_order(const DateTally *dates, const DateSpelling *spelling, Evidence *evidence)
{
	*evidence = (Evidence){};
	if (!spelling->has_orders)
		return VERDICT_FIRST;

	foreach_ptr(SpellingTally, other, dates->spellings)
	{
		if (!other->spelling.has_orders ||
			separator_of(&other->spelling) != separator_of(spelling))
			continue;
		merge_cells(&evidence->either, &other->orders.either);
		for (int order = 0; order < DAY_ORDERS; order++)
			merge_cells(&evidence->only[order], &other->orders.only[order]);
	}
	return evidence_verdict(evidence);
}

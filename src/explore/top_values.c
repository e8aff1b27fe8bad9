/*-------------------------------------------------------------------------
 * top_values.c
 *	  The most frequent texts of a column.  Ties are in code point order.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "explore/analysis.h"

constexpr int MAX_TOP_VALUES = 20;
constexpr int MAX_INVALID_VALUES = 5;
constexpr int MAX_LABEL_CHARS = 100;

typedef struct Frequency
{
	text *value;
	int64 count;
} Frequency;

typedef struct Ranking
{
	int limit;
	int length;
	Frequency top[MAX_TOP_VALUES + 1]; /* the last is for one on its way out */
	int64 distinct;
} Ranking;

/* Takes over the value's memory. */
static void
rank_value(Ranking *ranking, Frequency candidate)
{
	int place = ranking->length++;

	for (; place > 0 && ranking->top[place - 1].count < candidate.count; place--)
		ranking->top[place] = ranking->top[place - 1];
	ranking->top[place] = candidate;
	if (ranking->length > ranking->limit)
		pfree(ranking->top[--ranking->length].value);
	ranking->distinct++;
}

/* Keeps the cells that fail a test, or all of them if there is none. */
static bool
read_failing(Slice cell, void *test, Datum *value)
{
	TextTest accepts = *(TextTest *) test;

	if (accepts && accepts(cell.data, cell.length))
		return false;
	*value = PointerGetDatum(cstring_to_text_with_len(cell.data, cell.length));
	return true;
}

static Ranking
rank_cells(Analysis *analysis, TextTest skipped, int limit)
{
	Tuplesortstate *sorted = sort_cells(analysis, TEXTOID, read_failing, &skipped);
	Ranking ranking = {limit};
	Frequency run = {};
	Datum next;

	while (next_sorted(sorted, &next))
	{
		if (run.value &&
			slice_equals(slice_of_text(run.value), slice_of_text(DatumGetTextPP(next))))
		{
			run.count++;
			pfree(DatumGetPointer(next));
			continue;
		}
		if (run.value)
			rank_value(&ranking, run);
		run = (Frequency){DatumGetTextPP(next), 1};
	}
	if (run.value)
		rank_value(&ranking, run);
	return ranking;
}

static void
add_ranking(Analysis *analysis, const char *section, const Ranking *ranking, int64 largest)
{
	for (int i = 0; i < ranking->length; i++)
		add_count(analysis, section,
				  shorten_cell(slice_of_text(ranking->top[i].value), MAX_LABEL_CHARS),
				  ranking->top[i].count, largest);
}

void
add_top_values(Analysis *analysis)
{
	Ranking ranking = rank_cells(analysis, nullptr, MAX_TOP_VALUES);

	add_statistic(analysis, "distinct", psprintf(INT64_FORMAT, ranking.distinct));
	add_ranking(analysis, "top values", &ranking, ranking.top[0].count);
}

void
add_invalid_values(Analysis *analysis)
{
	if (valid_cells(analysis->tally, analysis->meaning) == analysis->tally->filled)
		return;

	Ranking ranking = rank_cells(analysis, builtin_meanings[analysis->meaning].accepts,
								 MAX_INVALID_VALUES);

	add_ranking(analysis, "invalid values", &ranking, analysis->sample.rows);
}

/*-------------------------------------------------------------------------
 * distribution.c
 *	  Quartiles, mean, deviation and a histogram, for numbers and dates.
 *
 * Cells are read as the profile's suggestion would read them.  Arithmetic is in
 * long double, which holds every bigint and timestamp, and the square of any double.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "access/xact.h"

#include "explore/analysis.h"
#include "explore/histogram.h"
#include "functions/dates/date_pattern.h"
#include "functions/types/narrowest.h"

constexpr int QUARTILES = 3;

typedef struct Distribution
{
	const Tally *tally;
	Scale scale;
	Notation notation;
	int first_year;

	int64 count;
	long double minimum;
	long double maximum;
	long double mean;
	long double squares; /* of the distances from the mean */
} Distribution;

static bool
choose_number_scale(Distribution *distribution)
{
	const Tally *tally = distribution->tally;

	if (!tally->is_text)
	{
		distribution->scale.is_whole = tally->fallback == MEANING_INTEGER;
		return true;
	}

	Verdict verdict = number_notation(&tally->numbers, &distribution->notation);
	int fits = tally->numbers.fits[distribution->notation];

	distribution->scale.is_whole = fits & FITS_BIGINT;

	/* Postal codes have no mean, but one padded cell does not make a column of codes. */
	return is_settled(verdict) && is_few(tally->numbers.codes.count, tally->numbers.count);
}

static bool
choose_date_scale(Distribution *distribution)
{
	const DateTally *dates = &distribution->tally->dates;

	distribution->scale = (Scale){.is_whole = true, .is_date = true};
	distribution->first_year = date_first_short_year(GetCurrentTransactionStartTimestamp());
	foreach_ptr(SpellingTally, counted, dates->spellings)
	{
		if (!is_settled(spelling_order(dates, &counted->spelling, &(Evidence){})))
			return false;
	}
	return true;
}

static bool
read_date(Distribution *distribution, Slice text, Timestamp *time)
{
	DateValue date;
	DateGuess guess;

	if (!date_read(text.data, text.length, &date))
	{
		if (!distribution->tally->is_text ||
			!date_guess(text, distribution->first_year, &guess))
			return false;

		Verdict order =
			spelling_order(&distribution->tally->dates, guess.spelling, &(Evidence){});

		if (!is_settled(order) || !guess.parses[order])
			return false;
		date = guess.values[order];
	}
	distribution->scale.kind = Max(distribution->scale.kind, date.kind);
	*time = date.time;
	return true;
}

static bool
read_whole_number(Slice text, Notation notation, int64 *result)
{
	Decimal number;

	return parse_decimal(text.data, text.length, notation, &number) &&
		   decimal_to_integer(&number, result);
}

static long double
value_of(const Scale *scale, Datum value)
{
	return scale->is_whole ? (long double) DatumGetInt64(value) : DatumGetFloat8(value);
}

/* Welford's method, which keeps a small spread about a large mean. */
static void
accumulate(Distribution *distribution, long double value)
{
	long double distance = value - distribution->mean;

	if (distribution->count++ == 0)
		distribution->minimum = distribution->maximum = value;
	distribution->minimum = Min(distribution->minimum, value);
	distribution->maximum = Max(distribution->maximum, value);
	distribution->mean += distance / distribution->count;
	distribution->squares += distance * (value - distribution->mean);
}

static bool
read_cell(Slice cell, void *context, Datum *value)
{
	Distribution *distribution = context;
	const Scale *scale = &distribution->scale;
	Slice text = slice_trim_unicode(cell);
	int64 whole;
	double real;

	if (scale->is_whole)
	{
		if (scale->is_date ? !read_date(distribution, text, &whole)
						   : !read_whole_number(text, distribution->notation, &whole))
			return false;
		*value = Int64GetDatum(whole);
	}
	else if (parse_double_in(text.data, text.length, distribution->notation, &real))
		*value = Float8GetDatum(real);
	else
		return false;

	accumulate(distribution, value_of(scale, *value));
	return true;
}

/* Fills the histogram, interpolates the quartiles as percentile_cont() does, and counts. */
static int64
walk_sorted(const Distribution *distribution, Tuplesortstate *sorted, Histogram *histogram,
			long double *quartiles)
{
	long double previous = 0;
	int64 distinct = 0;
	Datum next;

	for (int64 rank = 0; next_sorted(sorted, &next); rank++)
	{
		long double value = value_of(&distribution->scale, next);

		for (int i = 0; i < QUARTILES; i++)
		{
			int64 quarters = (distribution->count - 1) * (i + 1);

			if (rank == quarters / 4)
				quartiles[i] = value;
			else if (rank == quarters / 4 + 1)
				quartiles[i] += (value - previous) * (quarters % 4) / 4;
		}
		histogram_add(histogram, value);
		distinct += rank == 0 || value != previous;
		previous = value;
	}
	return distinct;
}

static void
add_summary(Analysis *analysis, const Distribution *distribution,
			const long double *quartiles)
{
	static const char *const labels[QUARTILES] = {"first quartile", "median",
												  "third quartile"};
	const Scale *scale = &distribution->scale;

	add_statistic(analysis, "minimum", scale_exact_text(scale, distribution->minimum));
	for (int i = 0; i < QUARTILES; i++)
		add_statistic(analysis, labels[i], scale_text(scale, quartiles[i]));
	add_statistic(analysis, "maximum", scale_exact_text(scale, distribution->maximum));
	add_statistic(analysis, "mean", scale_text(scale, distribution->mean));
	add_statistic(analysis, "standard deviation",
				  distribution->count > 1
					  ? scale_distance_text(
							scale, sqrtl(distribution->squares / (distribution->count - 1)))
					  : nullptr);
}

bool
add_distribution(Analysis *analysis)
{
	Distribution distribution = {analysis->tally};

	if (!(is_number_meaning(analysis->meaning) && choose_number_scale(&distribution)) &&
		!(is_date_meaning(analysis->meaning) && choose_date_scale(&distribution)))
		return false;

	Tuplesortstate *sorted =
		sort_cells(analysis, distribution.scale.is_whole ? INT8OID : FLOAT8OID, read_cell,
				   &distribution);
	Histogram histogram =
		histogram_start(&distribution.scale, distribution.minimum, distribution.maximum);
	long double quartiles[QUARTILES] = {};
	int64 distinct = walk_sorted(&distribution, sorted, &histogram, quartiles);

	if (distribution.count == 0)
		return false;

	add_statistic(analysis, "distinct", psprintf(INT64_FORMAT, distinct));
	add_summary(analysis, &distribution, quartiles);
	for (int bin = 0; bin < histogram.bins; bin++)
		add_count(analysis, "histogram", histogram_label(&histogram, bin),
				  histogram.counts[bin], histogram.largest);
	return true;
}

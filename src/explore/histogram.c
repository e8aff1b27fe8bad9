/*-------------------------------------------------------------------------
 * histogram.c
 *	  Bins with round edges, and the text of numbers and dates on their scale.
 *
 * A bin is 1, 2 or 5 times a power of ten wide, or some whole units of the
 * calendar.  The narrowest width that needs no more than MAX_BINS is taken.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "common/shortest_dec.h"

#include "explore/histogram.h"

static char *
date_text(DateKind kind, long double time)
{
	StringInfoData out;

	initStringInfo(&out);
	date_append(&out, date_as_kind((DateValue){DATE_NO_ZONE, llroundl(time)}, kind));
	return out.data;
}

static bool
is_bigint(long double value)
{
	return value == floorl(value) && value >= PG_INT64_MIN && value <= PG_INT64_MAX;
}

char *
scale_exact_text(const Scale *scale, long double value)
{
	if (scale->is_date)
		return date_text(scale->kind, value);
	if (scale->is_whole)
		return is_bigint(value) ? psprintf(INT64_FORMAT, (int64) value)
								: psprintf("%.0f", (double) value);
	return double_to_shortest_decimal((double) value);
}

char *
scale_text(const Scale *scale, long double value)
{
	if (scale->is_date)
		return date_text(scale->kind, roundl(value / 1000) * 1000);
	if (scale->is_whole && is_bigint(value))
		return scale_exact_text(scale, value);
	return psprintf("%.*g", DBL_DIG, (double) value);
}

char *
scale_distance_text(const Scale *scale, long double distance)
{
	if (!scale->is_date)
		return psprintf("%.*g", DBL_DIG, (double) distance);
	if (distance >= USECS_PER_DAY || scale->kind == DATE_ONLY)
		return psprintf("%.2f days", (double) (distance / USECS_PER_DAY));
	return psprintf("%.3f seconds", (double) (distance / USECS_PER_SEC));
}

/*
 * multiple * 10^power.  Going through its digits makes the edge 0.3 the very double
 * that the cell "0.3" is.
 */
static long double
round_edge(const Scale *scale, int64 multiple, int power)
{
	const char *digits = psprintf(INT64_FORMAT "e%d", multiple, power);

	return scale->is_whole ? strtold(digits, nullptr) : strtod(digits, nullptr);
}

static bool
try_number_bins(Histogram *histogram, long double minimum, long double maximum, int factor,
				int power)
{
	const Scale *scale = histogram->scale;
	int64 first = (int64) floorl(minimum / (factor * powl(10, power)));

	/* The division may have rounded to either side of an edge. */
	if (round_edge(scale, first * factor, power) > minimum)
		first--;
	else if (round_edge(scale, (first + 1) * factor, power) <= minimum)
		first++;

	histogram->edges[0] = round_edge(scale, first * factor, power);
	for (histogram->bins = 1; histogram->bins <= MAX_BINS; histogram->bins++)
	{
		histogram->edges[histogram->bins] =
			round_edge(scale, (first + histogram->bins) * factor, power);
		if (histogram->edges[histogram->bins] > maximum)
			return true;
	}
	return false;
}

static void
choose_number_bins(Histogram *histogram, long double minimum, long double maximum)
{
	/* No finer than the digits of an edge can tell apart. */
	long double finest = Max(fabsl(minimum), fabsl(maximum)) * powl(10, -DBL_DIG + 1);
	int power = (int) floorl(log10l(Max((maximum - minimum) / MAX_BINS, finest)));

	if (histogram->scale->is_whole)
		power = Max(power, 0);
	while (!try_number_bins(histogram, minimum, maximum, 1, power) &&
		   !try_number_bins(histogram, minimum, maximum, 2, power) &&
		   !try_number_bins(histogram, minimum, maximum, 5, power))
		power++;
}

/* Bins of several units start at a multiple of them: 1990, or a quarter past. */
static bool
try_date_bins(Histogram *histogram, Timestamp minimum, Timestamp maximum, int count,
			  DateUnit unit)
{
	DateValue edge = {DATE_NO_ZONE, minimum};
	DateParts parts;

	date_split(minimum, &parts);

	int units[] = {[DATE_UNIT_YEAR] = parts.year,
				   [DATE_UNIT_HOUR] = parts.hour,
				   [DATE_UNIT_MINUTE] = parts.minute,
				   [DATE_UNIT_SECOND] = parts.second};

	if (!date_truncate(edge, unit, &edge) ||
		!date_add(edge, -((units[unit] % count + count) % count), unit, &edge))
		return false;

	histogram->edges[0] = edge.time;
	for (histogram->bins = 1;
		 histogram->bins <= MAX_BINS && date_add(edge, count, unit, &edge);
		 histogram->bins++)
	{
		histogram->edges[histogram->bins] = edge.time;
		if (edge.time > maximum)
			return true;
	}
	return false;
}

static void
choose_date_bins(Histogram *histogram, Timestamp minimum, Timestamp maximum)
{
	static const struct
	{
		DateUnit unit;
		int counts[12]; /* up to a zero */
	} widths[] = {
		{DATE_UNIT_SECOND, {1, 5, 15}},
		{DATE_UNIT_MINUTE, {1, 5, 15}},
		{DATE_UNIT_HOUR, {1, 3, 6}},
		{DATE_UNIT_DAY, {1, 2}},
		{DATE_UNIT_WEEK, {1}},
		{DATE_UNIT_MONTH, {1}},
		{DATE_UNIT_QUARTER, {1}},
		{DATE_UNIT_YEAR, {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000}},
	};

	for (size_t i = 0; i < lengthof(widths); i++)
	{
		if (histogram->scale->kind == DATE_ONLY && widths[i].unit > DATE_UNIT_DAY)
			continue;
		for (const int *count = widths[i].counts; *count > 0; count++)
		{
			if (try_date_bins(histogram, minimum, maximum, *count, widths[i].unit))
				return;
		}
	}

	/* The dates that a cell can spell span ten thousand years. */
	elog(ERROR, "no bins cover the dates");
}

Histogram
histogram_start(const Scale *scale, long double minimum, long double maximum)
{
	Histogram histogram = {scale, 1, {minimum, maximum}};

	if (minimum == maximum)
		return histogram;
	if (scale->is_date)
		choose_date_bins(&histogram, (Timestamp) minimum, (Timestamp) maximum);
	else
		choose_number_bins(&histogram, minimum, maximum);
	return histogram;
}

void
histogram_add(Histogram *histogram, long double value)
{
	while (histogram->current < histogram->bins - 1 &&
		   value >= histogram->edges[histogram->current + 1])
		histogram->current++;
	histogram->counts[histogram->current]++;
	histogram->largest = Max(histogram->largest, histogram->counts[histogram->current]);
}

char *
histogram_label(const Histogram *histogram, int bin)
{
	Scale scale = *histogram->scale;
	long double low = histogram->edges[bin];
	long double high = histogram->edges[bin + 1];

	/* A bin that only one value can fall in is named after it. */
	if (high == low || (scale.is_whole && !scale.is_date && high - low == 1))
		return scale_exact_text(&scale, low);
	if (scale.is_date && high - low >= USECS_PER_DAY)
	{
		scale.kind = DATE_ONLY;
		if (high - low == USECS_PER_DAY)
			return scale_exact_text(&scale, low);
	}
	return psprintf("[%s, %s)", scale_exact_text(&scale, low),
					scale_exact_text(&scale, high));
}

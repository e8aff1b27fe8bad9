/*-------------------------------------------------------------------------
 * histogram.h
 *	  Bins with round edges, and the text of numbers and dates on their scale.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_HISTOGRAM_H
#define PREPARE_HISTOGRAM_H

#include "functions/dates/date.h"

constexpr int MAX_BINS = 16;

typedef struct Scale
{
	bool is_whole; /* values are 64-bit integers rather than doubles */
	bool is_date;  /* and those are timestamps */
	DateKind kind;
} Scale;

typedef struct Histogram
{
	const Scale *scale;
	int bins;
	long double edges[MAX_BINS + 1]; /* a bin has its lower edge and not its upper one */
	int64 counts[MAX_BINS];
	int64 largest;
	int current; /* the bin of the last value */
} Histogram;

/* Of a value that a cell had, of one that was computed, and of a distance between two. */
extern char *scale_exact_text(const Scale *scale, long double value);
extern char *scale_text(const Scale *scale, long double value);
extern char *scale_distance_text(const Scale *scale, long double distance);

extern Histogram histogram_start(const Scale *scale, long double minimum,
								 long double maximum);
extern void histogram_add(Histogram *histogram, long double value); /* in rising order */
extern char *histogram_label(const Histogram *histogram, int bin);

#endif

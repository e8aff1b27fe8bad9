/*-------------------------------------------------------------------------
 * bar.h
 *	  Counts drawn in characters.  A count above zero always shows.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_BAR_H
#define PREPARE_BAR_H

/* Of a fixed width, in three parts; "" if all are zero. */
extern char *validity_bar(int64 valid, int64 invalid, int64 empty);

/* The largest count gets the full width. */
extern char *count_bar(int64 count, int64 largest);

#endif

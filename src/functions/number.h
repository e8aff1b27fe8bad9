/*-------------------------------------------------------------------------
 * number.h
 *	  Plain numbers in text.  Input needs no terminator, and nothing raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_NUMBER_H
#define PREPARE_NUMBER_H

/* An optional sign and digits, within 64 bits. */
extern bool parse_integer(const char *text, int length, int64 *result);

/* Also a fraction and an exponent.  No spaces or grouping, and the value is finite. */
extern bool parse_double(const char *text, int length, double *result);

#endif

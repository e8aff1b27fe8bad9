/*-------------------------------------------------------------------------
 * narrowest.h
 *	  Which SQL types hold a text without loss.
 *
 * "007", "+1" and "12E3" are codes rather than numbers, so only text holds
 * them.  AND the results over a column's filled cells, starting from FITS_ALL.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_NARROWEST_H
#define PREPARE_NARROWEST_H

/* Narrowest first */
constexpr int FITS_BOOLEAN = 0x01;
constexpr int FITS_BIGINT = 0x02;
constexpr int FITS_DOUBLE = 0x04; /* its shortest digits are the same number */
constexpr int FITS_NUMERIC = 0x08;
constexpr int FITS_DATE = 0x10;		   /* 2024-03-09 */
constexpr int FITS_TIMESTAMP = 0x20;   /* a date, or one with a time after a space or T */
constexpr int FITS_TIMESTAMPTZ = 0x40; /* with a time, and Z or an offset */
constexpr int FITS_ALL = 0x7F;

/* PostgreSQL's input function for each of these types reads the text, under any setting. */
extern int text_fits(const char *text, int length);

/* 0 for a type that has no bit. */
extern int type_fits_bit(Oid typid);

/* Text when nothing fits, and for FITS_ALL, which means that there were no values. */
extern Oid narrowest_type(int fits);

#endif

/*-------------------------------------------------------------------------
 * ascii.h
 *	  Classes of ASCII characters.  Those of <ctype.h> follow the locale.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ASCII_H
#define PREPARE_ASCII_H

/* These take a char or a code point. */
static inline bool
is_ascii_letter(uint32 c)
{
	return (c | 0x20) - 'a' < 26;
}

static inline bool
is_ascii_digit(uint32 c)
{
	return c - '0' < 10;
}

static inline bool
is_ascii_alnum(uint32 c)
{
	return is_ascii_letter(c) | is_ascii_digit(c);
}

#endif

/*-------------------------------------------------------------------------
 * escape.h
 *	  URL, XML and Unicode escapes.
 *
 * Decoding never gives a NUL, half a surrogate pair or invalid UTF-8.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ESCAPE_H
#define PREPARE_ESCAPE_H

#include "functions/common/slice.h"

/* Keeps letters, digits and "-_.*".  A space is "+" or "%20". */
extern Slice url_encode(Slice input, bool space_as_plus);

/* Reads "+" as a space.  NO_SLICE if an escape is malformed, or the result is not text. */
extern Slice url_decode(Slice input);

extern Slice xml_escape(Slice input);

/* The code point of an entity, or 0 if the name is unknown. */
typedef pg_wchar (*EntityLookup)(Slice name);

/*
 * Reads XML's five entities, numeric references, and the entities that "more" knows
 * unless it is nullptr.  Anything else stays as it is.
 */
extern Slice xml_unescape(Slice input, EntityLookup more);

/* Writes what is not ASCII as \uxxxx, one for each UTF-16 unit. */
extern Slice unicode_escape(Slice input);
extern void append_unicode_escape(StringInfo out, pg_wchar code, bool upper_case);

/*
 * Reads \uXXXX, and unless "four_digits_only" also \UXXXXXXXX and \u{X}.  Anything
 * else stays as it is.
 */
extern Slice unicode_unescape(Slice input, bool four_digits_only);

/*
 * Reads \uXXXX, or a surrogate pair of them, at the start of the input.  Returns the
 * number of bytes read, or 0.  Check the code point with is_text_code_point().
 */
extern int read_unicode_escape(Slice input, pg_wchar *code);

/* Reads exactly that many digits.  -1 if they are not there, or exceed U+10FFFF. */
extern int32 read_code_digits(Slice input, int count, int base);

#endif

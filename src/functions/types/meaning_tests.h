/*-------------------------------------------------------------------------
 * meaning_tests.h
 *	  The validity tests that exist only for the table of meanings.
 *
 * Input is not empty and needs no terminator.  Nothing raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_MEANING_TESTS_H
#define PREPARE_MEANING_TESTS_H

static inline char
lower_ascii(char c)
{
	return c >= 'A' && c <= 'Z' ? (char) (c - 'A' + 'a') : c;
}

/* In meaning_forms.c */

/* "words" is written "yes|no", in lower case.  The text's ASCII case is ignored. */
extern bool is_one_of(const char *text, int length, const char *words);

extern bool is_gender(const char *text, int length);
extern bool is_measure(const char *text, int length);
extern bool is_temperature(const char *text, int length);
extern bool is_latitude(const char *text, int length);
extern bool is_longitude(const char *text, int length);

/* In meaning_places.c */
extern bool is_country(const char *text, int length);
extern bool is_us_state(const char *text, int length);

#endif

/*-------------------------------------------------------------------------
 * icu_text.h
 *	  Case and accents as ICU gives them.  Only letters.c needs this.
 *
 * ICU writes into our own buffers, so an error leaves nothing of the library's behind.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ICU_TEXT_H
#define PREPARE_ICU_TEXT_H

#include "functions/common/slice.h"

extern Slice icu_lower(Slice input);
extern Slice icu_upper(Slice input);
extern Slice icu_title(Slice word);

/* Lower case without accents, in NFC. */
extern Slice icu_fold(Slice input);

/* Can NFC combine this character with an earlier one, or move it before one? */
extern bool icu_joins_previous(pg_wchar code);

#endif

/*-------------------------------------------------------------------------
 * user_meaning.h
 *	  The meanings that users define in the table prepare.meanings.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_USER_MEANING_H
#define PREPARE_USER_MEANING_H

#include "functions/text/letters.h"

typedef enum MeaningKind
{
	KIND_DECLARATIVE,
	KIND_VALUES_LIST,
	KIND_VALUES_MAPPING,
	KIND_PATTERN,
} MeaningKind;

typedef struct UserMeaning
{
	const char *id;
	MeaningKind kind;
	Normalization normalization;
	List *values; /* C strings: the values, keys or patterns */
	List *labels; /* of a mapping, one for each key */
} UserMeaning;

/* nullptr if there is none.  Rows that contradict each other are an error. */
extern UserMeaning *user_meaning_read(const char *id);

extern List *user_meaning_ids(void);

#endif

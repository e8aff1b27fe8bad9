/*-------------------------------------------------------------------------
 * name_set.h
 *	  A hash table of names, which are equal when their bytes are.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_NAME_SET_H
#define PREPARE_NAME_SET_H

#include "common/hashfn.h"
#include "fmgr.h"

#include "compat.h"

/* The bytes are not copied, and need no terminator. */
typedef struct NameKey
{
	const char *text;
	int length;
} NameKey;

typedef struct NameEntry
{
	NameKey key;
	int number; /* the caller's */
	char status;
} NameEntry;

static inline NameKey
name_key(Datum name)
{
	text *bytes = DatumGetTextPP(name);

	return (NameKey){VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes)};
}

/* Defines name_set_hash, name_set_create(), name_set_insert(), name_set_lookup(), ... */
#define SH_PREFIX name_set
#define SH_ELEMENT_TYPE NameEntry
#define SH_KEY_TYPE NameKey
#define SH_KEY key
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key).text, (key).length)
#define SH_EQUAL(table, a, b)                                                              \
	((a).length == (b).length && memcmp((a).text, (b).text, (a).length) == 0)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

#endif

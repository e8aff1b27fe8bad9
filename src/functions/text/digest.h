/*-------------------------------------------------------------------------
 * digest.h
 *	  Digests of text, from the library that the server uses.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DIGEST_H
#define PREPARE_DIGEST_H

#include "common/cryptohash.h"

#include "functions/common/slice.h"

/* In lower-case hexadecimal.  The type is PG_MD5, PG_SHA1, PG_SHA256 or PG_SHA512. */
extern Slice digest_hex(pg_cryptohash_type type, Slice input);

#endif

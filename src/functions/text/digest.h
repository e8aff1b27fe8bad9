/*-------------------------------------------------------------------------
 * digest.h
 *	  Digests of text.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DIGEST_H
#define PREPARE_DIGEST_H

#include "common/cryptohash.h"

#include "functions/common/slice.h"

/* What prepare.digest() knows */
#define DIGEST_CHOICES "SHA256|SHA512|MD5"

/* In lower-case hexadecimal.  The type is PG_MD5, PG_SHA1, PG_SHA256 or PG_SHA512. */
extern Slice digest_hex(pg_cryptohash_type type, Slice input);

#endif

/*-------------------------------------------------------------------------
 * digest.c
 *	  Digests of text, from the library that the server uses.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/md5.h"
#include "common/sha1.h"
#include "common/sha2.h"
#include "utils/builtins.h"

#include "functions/digest.h"

Slice
digest_hex(pg_cryptohash_type type, Slice input)
{
	static const int lengths[] = {[PG_MD5] = MD5_DIGEST_LENGTH,
								  [PG_SHA1] = SHA1_DIGEST_LENGTH,
								  [PG_SHA256] = PG_SHA256_DIGEST_LENGTH,
								  [PG_SHA512] = PG_SHA512_DIGEST_LENGTH};
	uint8 digest[PG_SHA512_DIGEST_LENGTH];
	char *hex = palloc(2 * sizeof(digest));

	/* After an error, the resource owner frees this. */
	pg_cryptohash_ctx *state = pg_cryptohash_create(type);

	if (pg_cryptohash_init(state) < 0 ||
		pg_cryptohash_update(state, (const uint8 *) input.data, input.length) < 0 ||
		pg_cryptohash_final(state, digest, lengths[type]) < 0)
		elog(ERROR, "could not compute a digest: %s", pg_cryptohash_error(state));
	pg_cryptohash_free(state);
	return (Slice){hex, (int) hex_encode((char *) digest, lengths[type], hex)};
}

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

#include "functions/text/digest.h"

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

PG_FUNCTION_INFO_V1(prepare_sole_pepper);

/*
 * Without its pepper a digest is guessable, and would look no different.  This is not
 * left to prepare.reject(), which is volatile and would keep parallel workers away.
 */
Datum
prepare_sole_pepper(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_GETARG_INT64(0) != 1 || PG_ARGISNULL(1) ||
		PG_GETARG_SLICE(1).length == 0)
		ereport(ERROR,
				(errcode(ERRCODE_DATA_EXCEPTION),
				 errmsg("%s: the dataset does not hold exactly one pepper",
						PG_ARGISNULL(2) ? "" : text_to_cstring(PG_GETARG_TEXT_PP(2))),
				 errhint("Give it one row, in which the pepper is not empty.")));
	PG_RETURN_DATUM(PG_GETARG_DATUM(1));
}

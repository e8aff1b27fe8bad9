/*-------------------------------------------------------------------------
 * digest.c
 *	  Digests of text.
 *
 * These come from OpenSSL itself.  The server's wrapper has it look the algorithm up
 * for each value, which takes longer than the digest of a cell.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/choice.h"
#include "functions/text/digest.h"

constexpr int VISITOR_ID_LENGTH = 32;

static void
check_openssl(bool succeeded)
{
	if (likely(succeeded))
		return;

	const char *reason = ERR_reason_error_string(ERR_get_error());

	ERR_clear_error();
	ereport(ERROR, (errcode(ERRCODE_EXTERNAL_ROUTINE_EXCEPTION),
					errmsg("could not compute a digest: %s",
						   reason ? reason : "OpenSSL failure")));
}

/* Each algorithm has one context, which lasts as long as the process. */
static EVP_MD_CTX *
start_digest(pg_cryptohash_type type)
{
	static const EVP_MD *(*const algorithms[])(void) = {[PG_MD5] = EVP_md5,
														[PG_SHA1] = EVP_sha1,
														[PG_SHA256] = EVP_sha256,
														[PG_SHA512] = EVP_sha512};
	static EVP_MD_CTX *contexts[lengthof(algorithms)];
	static bool has_algorithm[lengthof(algorithms)];

	if (contexts[type] == nullptr)
		contexts[type] = EVP_MD_CTX_new();
	check_openssl(contexts[type] != nullptr);

	/* Given no algorithm, a context keeps the one that it has. */
	has_algorithm[type] =
		EVP_DigestInit_ex(contexts[type],
						  has_algorithm[type] ? nullptr : algorithms[type](), nullptr) == 1;
	check_openssl(has_algorithm[type]);
	return contexts[type];
}

static void
add_to_digest(EVP_MD_CTX *context, Slice input)
{
	if (input.length > 0)
		check_openssl(EVP_DigestUpdate(context, input.data, input.length) == 1);
}

static Slice
finish_digest(EVP_MD_CTX *context)
{
	unsigned char digest[EVP_MAX_MD_SIZE];
	unsigned int length;
	char *hex = palloc(2 * sizeof(digest));

	check_openssl(EVP_DigestFinal_ex(context, digest, &length) == 1);
	return (Slice){hex, (int) hex_encode((char *) digest, length, hex)};
}

Slice
digest_hex(pg_cryptohash_type type, Slice input)
{
	EVP_MD_CTX *context = start_digest(type);

	add_to_digest(context, input);
	return finish_digest(context);
}

static void *
set_up_algorithm(const Datum *args)
{
	static pg_cryptohash_type types[] = {PG_SHA256, PG_SHA512, PG_MD5};

	return &types[choice_argument(args[1], "algorithm", DIGEST_CHOICES)];
}

PG_FUNCTION_INFO_V1(prepare_digest);

Datum
prepare_digest(PG_FUNCTION_ARGS)
{
	pg_cryptohash_type *type = call_state_between(fcinfo, 1, 2, set_up_algorithm);
	EVP_MD_CTX *context = start_digest(*type);

	add_to_digest(context, PG_GETARG_SLICE(0));
	add_to_digest(context, PG_GETARG_SLICE(2));
	add_to_digest(context, PG_GETARG_SLICE(3));
	return slice_result(fcinfo, finish_digest(context));
}

PG_FUNCTION_INFO_V1(prepare_visitor_id);

Datum
prepare_visitor_id(PG_FUNCTION_ARGS)
{
	StringInfoData message;

	/* No text holds a NUL, so that keeps the cells apart. */
	init_buffer(&message, 200);
	for (int i = 0; i < PG_NARGS(); i++)
	{
		if (!PG_ARGISNULL(i))
			append_slice(&message, PG_GETARG_SLICE(i));
		appendStringInfoCharMacro(&message, '\0');
	}
	if (message.len == PG_NARGS())
		PG_RETURN_NULL();
	return slice_result(
		fcinfo,
		(Slice){digest_hex(PG_SHA256, slice_of_buffer(&message)).data, VISITOR_ID_LENGTH});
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

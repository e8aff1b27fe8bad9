/*-------------------------------------------------------------------------
 * encodings.c
 *	  Base64, digests and identifiers.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/ucnv.h>

#include "common/base64.h"
#include "utils/builtins.h"

#include "formula/function.h"
#include "functions/text/digest.h"

constexpr int DECODING = 1; /* the variant of fromBase64() */

/* Returns the length that the result needs, or -1 for an unknown character set. */
static int
convert_into(char *out, int room, Slice input, const char *charset, bool decodes)
{
	UErrorCode status = U_ZERO_ERROR;
	UConverter *converter = ucnv_open(charset, &status);
	int length;

	if (decodes)
		length = ucnv_toAlgorithmic(UCNV_UTF8, converter, out, room, input.data,
									input.length, &status);
	else
	{
		/* Java's stand-in for a character that the set lacks */
		ucnv_setSubstString(converter, u"?", 1, &status);
		length = ucnv_fromAlgorithmic(converter, UCNV_UTF8, out, room, input.data,
									  input.length, &status);
	}
	ucnv_close(converter);
	return U_SUCCESS(status) || status == U_BUFFER_OVERFLOW_ERROR ? length : -1;
}

/* Between UTF-8 and the call's character set.  NO_SLICE if that is unknown. */
static Slice
convert_charset(const Call *call, Slice input)
{
	const char *charset = call->count > 1 ? value_cstring(call->args[1]) : "UTF-8";
	bool decodes = CALL_VARIANT == DECODING;
	UErrorCode status = U_ZERO_ERROR;

	/* ICU takes "" for the platform's default, and has a syntax for options and files. */
	if (ucnv_countAliases(charset, &status) == 0)
		return NO_SLICE;

	/* Java writes this one big-endian, after a byte-order mark. */
	if (!decodes && pg_strcasecmp(charset, "UTF-16") == 0)
		charset = "UTF-16BE,version=1";

	int length = convert_into(nullptr, 0, input, charset, decodes);

	if (length < 0)
		return NO_SLICE;

	char *converted = palloc(length);

	return convert_into(converted, length, input, charset, decodes) == length
			   ? (Slice){converted, length}
			   : NO_SLICE;
}

static Value
call_to_base64(const Call *call)
{
	Slice bytes = call->count == 1 ? TEXT_ARG(0) : convert_charset(call, TEXT_ARG(0));

	if (bytes.data == nullptr)
		return error_value("toBase64: unknown character set");

	int room = pg_b64_enc_len(bytes.length);
	char *digits = palloc(room);

	return string_value(
		digits, pg_b64_encode((const void *) bytes.data, bytes.length, digits, room));
}

static Value
call_from_base64(const Call *call)
{
	StringInfoData digits;

	/* The server's decoder insists on padding, and takes no line breaks. */
	init_buffer(&digits, call->args[0].length);
	for (int i = 0; i < call->args[0].length; i++)
	{
		if (!strchr(NULL_SPACES, call->args[0].text[i]))
			appendStringInfoChar(&digits, call->args[0].text[i]);
	}
	while (digits.len % 4 != 0)
		appendStringInfoChar(&digits, '=');

	char *bytes = palloc(digits.len);
	int length = pg_b64_decode(digits.data, digits.len, (void *) bytes, digits.len);

	if (length < 0)
		return error_value("fromBase64: not valid Base64");

	Slice text = convert_charset(call, (Slice){bytes, length});

	if (text.data == nullptr)
		return error_value("fromBase64: unknown character set");
	if (memchr(text.data, '\0', text.length))
		return error_value("fromBase64: text cannot hold a zero byte");
	return slice_value(text);
}

/* The variant is the type of digest. */
static Value
call_digest(const Call *call)
{
	return slice_value(digest_hex(CALL_VARIANT, TEXT_ARG(0)));
}

/* From a standard digest, so that it is the same on every machine and version. */
static Value
call_hash(const Call *call)
{
	char *digits = pnstrdup(digest_hex(PG_SHA256, TEXT_ARG(0)).data, 16);

	return integer_value((int64) strtou64(digits, nullptr, 16));
}

static Value
call_uuid(const Call *call)
{
	Value drawn = value_text(evaluate(call->evaluator, call->term->seed));

	if (call->evaluator->iterations == 0)
		return drawn;

	/* Each pass of a loop derives its own from the row's. */
	char *seed =
		psprintf("%s " UINT64_FORMAT, value_cstring(drawn), call->evaluator->iterations);
	const char *hex = digest_hex(PG_SHA256, slice_of_cstring(seed)).data;

	return cstring_value(psprintf("%.8s-%.4s-4%.3s-%c%.3s-%.12s", hex, hex + 8, hex + 12,
								  "89ab"[hex[15] % 4], hex + 16, hex + 19));
}

/* clang-format off */
const Function encoding_functions[] = {
	{"toBase64", "s|s", KIND_STRING | KIND_ERROR, call_to_base64,
	 DOC("toBase64(s, [charset])", "Base64 of the text's bytes, in UTF-8 unless another character set is named.", "toBase64(\"thé\")")},
	{"fromBase64", "s|s", KIND_STRING | KIND_ERROR, call_from_base64, .variant = DECODING,
	 DOC("fromBase64(s, [charset])", "The reverse of `toBase64`.", "fromBase64(\"dGjp\", \"ISO-8859-1\")")},
	{"md5", "s", KIND_STRING, call_digest, .variant = PG_MD5, DOC("md5(s)", "The MD5 digest, in hexadecimal.", "md5(\"a\")")},
	{"sha1", "s", KIND_STRING, call_digest, .variant = PG_SHA1, DOC("sha1(s)", "The SHA-1 digest, in hexadecimal.", "sha1(\"a\")[0, 8]")},
	{"sha256", "s", KIND_STRING, call_digest, .variant = PG_SHA256, DOC("sha256(s)", "The SHA-256 digest, in hexadecimal.", "sha256(\"a\")[0, 8]")},
	{"sha512", "s", KIND_STRING, call_digest, .variant = PG_SHA512, DOC("sha512(s)", "The SHA-512 digest, in hexadecimal.", "sha512(\"a\")[0, 8]")},
	{"hash", "s", KIND_INTEGER, call_hash,
	 DOC("hash(s)", "The first 64 bits of the SHA-256 digest, as an integer. Dataiku's algorithm is unpublished, so its values differ.", "hash(\"a\")")},
	{"uuid", "", KIND_STRING, call_uuid, .is_seeded = true,
	 DOC("uuid()", "A random UUID. It is drawn again on each read.", "uuid().length()")},
	{}
};
/* clang-format on */

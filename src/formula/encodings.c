/*-------------------------------------------------------------------------
 * encodings.c
 *	  Escapes, Base64, digests and identifiers.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <libxml/HTMLparser.h>
#include <unicode/ucnv.h>

#include "common/base64.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "formula/function.h"
#include "functions/text/digest.h"
#include "functions/text/escape.h"

#define DECODING 1

static const char javascript_letters[] = "btnfr";
static const char javascript_controls[] = "\b\t\n\f\r";

static Slice
url_escape(Slice input)
{
	return url_encode(input, true);
}

static Slice
xml_only_unescape(Slice input)
{
	return xml_unescape(input, NULL);
}

static Slice
html_escape(Slice input)
{
	const char *copied = input.data;
	StringInfoData out;

	init_buffer(&out, input.length);
	for (const char *next = input.data; next < slice_end(input);)
	{
		const char *here = next;
		pg_wchar code = next_code_point(&next);

		if (code <= 0x7F && code != '&' && code != '<' && code != '>' && code != '"')
			continue;

		const htmlEntityDesc *entity = htmlEntityValueLookup(code);

		CHECK_FOR_INTERRUPTS();
		append_slice(&out, slice_between(copied, here));
		if (entity)
			appendStringInfo(&out, "&%s;", entity->name);
		else
			appendStringInfo(&out, "&#%u;", code);
		copied = next;
	}
	append_slice(&out, slice_between(copied, slice_end(input)));
	return slice_of_buffer(&out);
}

static pg_wchar
html_entity(Slice name)
{
	const htmlEntityDesc *entity =
		htmlEntityLookup((const xmlChar *) slice_to_cstring(name));

	return entity ? entity->value : 0;
}

static Slice
html_unescape(Slice input)
{
	return xml_unescape(input, html_entity);
}

static bool
needs_csv_quotes(Slice input)
{
	return strpbrk(slice_to_cstring(input), ",\"\r\n") != NULL;
}

static Slice
csv_escape(Slice input)
{
	if (!needs_csv_quotes(input))
		return input;

	Slice doubled = slice_replace(input, slice_of_cstring("\""), slice_of_cstring("\"\""));

	return slice_of_cstring(psprintf("\"%.*s\"", doubled.length, doubled.data));
}

/* Only quotes that escaping would have added are removed. */
static Slice
csv_unescape(Slice input)
{
	if (input.length < 2 || input.data[0] != '"' || slice_end(input)[-1] != '"')
		return input;

	Slice inside = slice_between(input.data + 1, slice_end(input) - 1);

	if (!needs_csv_quotes(inside))
		return input;
	return slice_replace(inside, slice_of_cstring("\"\""), slice_of_cstring("\""));
}

static Slice
javascript_escape(Slice input)
{
	StringInfoData out;

	init_buffer(&out, input.length);
	for (const char *next = input.data; next < slice_end(input);)
	{
		pg_wchar code = next_code_point(&next);
		const char *control = code < ' ' ? strchr(javascript_controls, (int) code) : NULL;

		CHECK_FOR_INTERRUPTS();
		if (control)
			appendStringInfo(&out, "\\%c",
							 javascript_letters[control - javascript_controls]);
		else if (code < ' ' || code > 0x7F)
			append_unicode_escape(&out, code, true);
		else
		{
			if (strchr("'\"\\/", (int) code))
				appendStringInfoChar(&out, '\\');
			appendStringInfoCharMacro(&out, (char) code);
		}
	}
	return slice_of_buffer(&out);
}

static Slice
javascript_unescape(Slice input)
{
	const char *end = slice_end(input);
	StringInfoData out;

	init_buffer(&out, input.length);
	for (const char *next = input.data; next < end; next++)
	{
		bool is_escape = *next == '\\' && next + 1 < end;
		pg_wchar code;

		CHECK_FOR_INTERRUPTS();
		if (is_escape && next[1] == 'u')
		{
			int length = read_unicode_escape(slice_between(next, end), &code);

			if (length == 0 || !is_text_code_point(code))
				return NO_SLICE;
			append_code_point(&out, code);
			next += length - 1;
			continue;
		}

		const char *letter = is_escape ? strchr(javascript_letters, *++next) : NULL;

		appendStringInfoChar(&out, letter ? javascript_controls[letter - javascript_letters]
										  : *next);
	}
	return slice_of_buffer(&out);
}

/* escape() and unescape() */
static Value
call_escape(const Call *call)
{
	static const struct
	{
		const char *name;
		Slice (*escape)(Slice input);
		Slice (*unescape)(Slice input);
	} modes[] = {
		{"url", url_escape, url_decode},
		{"xml", xml_escape, xml_only_unescape},
		{"html", html_escape, html_unescape},
		{"csv", csv_escape, csv_unescape},
		{"javascript", javascript_escape, javascript_unescape},
	};

	for (size_t i = 0; i < lengthof(modes); i++)
	{
		if (!string_is(call->args[1], modes[i].name))
			continue;

		Slice result =
			(CALL_VARIANT == DECODING ? modes[i].unescape : modes[i].escape)(TEXT_ARG(0));

		return result.data ? slice_value(result)
						   : error_value("unescape: an escape is malformed");
	}
	return error_value("%s: the mode must be url, xml, html, csv or javascript",
					   call->term->function->name);
}

/* NO_SLICE for an unknown character set.  What cannot be converted gets a substitute. */
static Slice
convert_charset(Slice input, const char *from, const char *to)
{
	UErrorCode status = U_ZERO_ERROR;
	int length = ucnv_convert(to, from, NULL, 0, input.data, input.length, &status);
	char *converted = palloc((Size) length + 1);

	if (status == U_BUFFER_OVERFLOW_ERROR)
	{
		status = U_ZERO_ERROR;
		ucnv_convert(to, from, converted, length + 1, input.data, input.length, &status);
	}
	return U_SUCCESS(status) ? (Slice){converted, length} : NO_SLICE;
}

/* ICU takes "" for the platform's default, and has a syntax for options and files. */
static const char *
charset_argument(const Call *call)
{
	const char *name = call->count > 1 ? value_cstring(call->args[1]) : "UTF-8";
	UErrorCode status = U_ZERO_ERROR;

	/* Java writes this one big-endian, after a byte-order mark. */
	if (pg_strcasecmp(name, "UTF-16") == 0 && CALL_VARIANT != DECODING)
		return "UTF-16BE,version=1";
	return ucnv_countAliases(name, &status) > 0 ? name : NULL;
}

static Value
call_to_base64(const Call *call)
{
	const char *charset = charset_argument(call);
	Slice bytes = call->count == 1 ? TEXT_ARG(0)
				  : charset		   ? convert_charset(TEXT_ARG(0), "UTF-8", charset)
								   : NO_SLICE;

	if (bytes.data == NULL)
		return error_value("toBase64: unknown character set");

	int room = pg_b64_enc_len(bytes.length);
	char *digits = palloc(room);

	return string_value(
		digits, pg_b64_encode((const void *) bytes.data, bytes.length, digits, room));
}

static Value
call_from_base64(const Call *call)
{
	const char *charset = charset_argument(call);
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

	Slice text =
		charset ? convert_charset((Slice){bytes, length}, charset, "UTF-8") : NO_SLICE;

	if (text.data == NULL)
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

	return integer_value((int64) strtou64(digits, NULL, 16));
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
	{"escape", "ss", KIND_STRING | KIND_ERROR, call_escape,
	 DOC("escape(s, mode)", "Escapes text for `url`, `xml`, `html`, `csv` or `javascript`.", "escape(\"1 < 2 €\", \"html\")")},
	{"unescape", "ss", KIND_STRING | KIND_ERROR, call_escape, .variant = DECODING,
	 DOC("unescape(s, mode)", "The reverse of `escape`.", "unescape(\"caf%C3%A9+noir\", \"url\")")},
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
	{0}
};
/* clang-format on */

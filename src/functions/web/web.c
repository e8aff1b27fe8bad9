/*-------------------------------------------------------------------------
 * web.c
 *	  URLs, e-mail addresses, query strings and IP addresses.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <arpa/inet.h>

#include "functions/common/ascii.h"
#include "functions/numbers/number.h"
#include "functions/text/escape.h"
#include "functions/web/web.h"

constexpr int MAX_PORT = 65'535;
constexpr int IPV4_IN_IPV6_OFFSET = 12;

/* The first such byte, or "end". */
static inline const char *
find_byte(const char *start, const char *end, char byte)
{
	const char *found = memchr(start, byte, end - start);

	return found ? found : end;
}

constexpr int LABEL = 0x01;
constexpr int DOT = 0x02;

/* Letters outside ASCII count, as in "münchen.de". */
/* clang-format off */
static const uint8 host_bytes[PG_UINT8_MAX + 1] = {
	['a' ... 'z'] = LABEL, ['A' ... 'Z'] = LABEL, ['0' ... '9'] = LABEL,
	['-'] = LABEL, ['_'] = LABEL, [0x80 ... 0xFF] = LABEL, ['.'] = DOT};
/* clang-format on */

/* Labels joined by single dots */
static bool
is_host_name(const char *start, const char *end)
{
	uint8 previous = DOT;
	bool is_valid = start < end;

	/* Reading on after a fault is quicker than a branch on each byte. */
	for (const char *c = start; c < end; c++)
	{
		uint8 class = host_bytes[(uint8) *c];

		is_valid &= (class != 0) & !(class & previous & DOT);
		previous = class;
	}
	return is_valid;
}

static bool
parse_authority(const char *start, const char *end, Url *url)
{
	const char *last_at = memrchr(start, '@', end - start);
	const char *host = last_at ? last_at + 1 : start;
	const char *host_end;
	int64 port = -1;

	if (host < end && *host == '[')
	{
		host_end = find_byte(host, end, ']');
		if (host_end == end || !parse_ip_address(host + 1, host_end - host - 1, nullptr))
			return false;
		host_end++;
	}
	else
	{
		host_end = find_byte(host, end, ':');
		if (!is_host_name(host, host_end))
			return false;
	}

	if (host_end < end && *host_end != ':')
		return false;
	if (end - host_end > 1 &&
		(!is_ascii_digit(host_end[1]) ||
		 !parse_integer(host_end + 1, end - host_end - 1, &port) || port > MAX_PORT))
		return false;

	url->host = slice_between(host, host_end);
	url->port = port;
	return !slice_has_byte_up_to(slice_between(start, host), ' ');
}

bool
parse_url(const char *text, int length, Url *result)
{
	const char *end = text + length;
	const char *c = text;
	Url url = {};

	while (c < end &&
		   (is_ascii_letter(*c) ||
			(c > text && (is_ascii_digit(*c) || *c == '+' || *c == '-' || *c == '.'))))
		c++;
	if (c == text || end - c < 3 || memcmp(c, "://", 3) != 0)
		return false;

	const char *authority = c + 3;
	const char *anchor = find_byte(authority, end, '#');
	const char *query = find_byte(authority, anchor, '?');
	const char *path = find_byte(authority, query, '/');

	/* Logs hold unescaped spaces after the host, so only control characters are refused. */
	if (!parse_authority(authority, path, &url) ||
		slice_has_byte_up_to(slice_between(path, end), ' ' - 1))
		return false;

	url.scheme = slice_between(text, c);
	url.path = slice_between(path, query);
	if (query < anchor)
		url.query = slice_between(query + 1, anchor);
	if (anchor < end)
		url.anchor = slice_between(anchor + 1, end);
	if (result)
		*result = url;
	return true;
}

bool
parse_email(const char *text, int length, Email *result)
{
	const char *end = text + length;
	const char *at = find_byte(text, end, '@');

	if (at == text || at == end || slice_has_byte_up_to(slice_between(text, at), ' ') ||
		!is_host_name(at + 1, end) || find_byte(at, end, '.') == end || end[-1] == '.')
		return false;

	/* "mailto:jo@example.org" and "ftp://jo@example.org" are URIs. */
	if (find_byte(text, at, ':') < at)
		return false;

	if (result)
		*result = (Email){slice_between(text, at), slice_between(at + 1, end)};
	return true;
}

bool
is_query_string(const char *text, int length)
{
	const char *end = text + length;

	if (length == 0 || slice_has_byte_up_to(slice_between(text, end), ' ') ||
		parse_url(text, length, nullptr))
		return false;

	for (const char *pair = text; pair < end;)
	{
		const char *pair_end = find_byte(pair, end, '&');
		const char *equals = find_byte(pair, pair_end, '=');

		if (equals == pair || equals == pair_end)
			return false;
		pair = pair_end + 1;
	}
	return true;
}

bool
parse_ip_address(const char *text, int length, inet *result)
{
	char terminated[INET6_ADDRSTRLEN];
	struct in6_addr bytes;

	if (length >= (int) sizeof(terminated))
		return false;
	memcpy(terminated, text, length);
	terminated[length] = '\0';

	bool is_written_as_v6 = memchr(text, ':', length) != nullptr;

	if (inet_pton(is_written_as_v6 ? AF_INET6 : AF_INET, terminated, &bytes) != 1)
		return false;
	if (result == nullptr)
		return true;

	bool is_mapped = is_written_as_v6 && IN6_IS_ADDR_V4MAPPED(&bytes);

	memset(result, 0, sizeof(inet));
	ip_family(result) = is_written_as_v6 && !is_mapped ? PGSQL_AF_INET6 : PGSQL_AF_INET;
	ip_bits(result) = ip_maxbits(result);
	memcpy(ip_addr(result), bytes.s6_addr + (is_mapped ? IPV4_IN_IPV6_OFFSET : 0),
		   ip_addrsize(result));
	SET_INET_VARSIZE(result);
	return true;
}

/* A part with a broken escape stays as written, rather than be lost. */
static Slice *
decoded_part(const char *start, const char *end)
{
	Slice written = slice_between(start, end);
	Slice decoded = url_decode(written);

	return slice_box(decoded.data ? decoded : written);
}

List *
query_pairs(Slice query)
{
	bool has_mark = query.length > 0 && query.data[0] == '?';
	Splitter pairs = {slice_between(query.data + has_mark, slice_end(query)),
					  slice_of_cstring("&")};
	List *parts = NIL;

	for (Slice pair; splitter_next(&pairs, &pair);)
	{
		const char *equals = memchr(pair.data, '=', pair.length);

		if (equals && equals > pair.data)
		{
			parts = lappend(parts, decoded_part(pair.data, equals));
			parts = lappend(parts, decoded_part(equals + 1, slice_end(pair)));
		}
	}
	return parts;
}

/*-------------------------------------------------------------------------
 * web.h
 *	  URLs, e-mail addresses, query strings and IP addresses.
 *
 * Input needs no terminator, and nothing raises.  A result pointer may be nullptr,
 * to test validity alone.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_WEB_H
#define PREPARE_WEB_H

#include "utils/inet.h"

#include "functions/common/slice.h"

/* The parts point into the input; an absent one has length 0. */
typedef struct Url
{
	Slice scheme;
	Slice host;
	int port; /* -1 for none */
	Slice path;
	Slice query;
	Slice anchor;
} Url;

typedef struct Email
{
	Slice local_part;
	Slice domain;
} Email;

/* scheme://[user@]host[:port][/path][?query][#anchor] */
extern bool parse_url(const char *text, int length, Url *result);

/* One "@", something before it, a domain with a dot, and no spaces. */
extern bool parse_email(const char *text, int length, Email *result);

/* Nothing but key=value pairs joined by "&", with no spaces. */
extern bool is_query_string(const char *text, int length);

/* A List of Slice: each key, then its value, decoded.  A part without "=" has none. */
extern List *query_pairs(Slice query);

/* IPv4 or IPv6, with no prefix length.  An IPv4-mapped address becomes IPv4. */
extern bool parse_ip_address(const char *text, int length, inet *result);

#endif

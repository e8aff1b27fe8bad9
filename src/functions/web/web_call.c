/*-------------------------------------------------------------------------
 * web_call.c
 *	  The SQL functions on URLs, e-mail addresses, query strings and IP addresses.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/datum.h"

#include "functions/common/slice_list.h"
#include "functions/web/web.h"

/* Defines prepare_NAME(): NULL for an invalid cell, else an expression over "parsed". */
#define PARSING_FUNCTION(name, type, parser, result)                                       \
	PG_FUNCTION_INFO_V1(prepare_##name);                                                   \
	Datum prepare_##name(PG_FUNCTION_ARGS)                                                 \
	{                                                                                      \
		Slice cell = PG_GETARG_SLICE(0);                                                   \
		type parsed;                                                                       \
                                                                                           \
		if (!parser(cell.data, cell.length, &parsed))                                      \
			PG_RETURN_NULL();                                                              \
		return result;                                                                     \
	}

PARSING_FUNCTION(url_scheme, Url, parse_url, slice_result(fcinfo, parsed.scheme))
PARSING_FUNCTION(url_host, Url, parse_url, slice_result(fcinfo, parsed.host))
PARSING_FUNCTION(url_port, Url, parse_url, Int64GetDatum(parsed.port))
PARSING_FUNCTION(url_path, Url, parse_url, slice_result(fcinfo, parsed.path))
PARSING_FUNCTION(url_query, Url, parse_url, slice_result(fcinfo, parsed.query))
PARSING_FUNCTION(url_anchor, Url, parse_url, slice_result(fcinfo, parsed.anchor))
PARSING_FUNCTION(email_local_part, Email, parse_email,
				 slice_result(fcinfo, parsed.local_part))
PARSING_FUNCTION(email_domain, Email, parse_email, slice_result(fcinfo, parsed.domain))
PARSING_FUNCTION(to_inet, inet, parse_ip_address,
				 datumCopy(InetPGetDatum(&parsed), false, -1))

PG_FUNCTION_INFO_V1(prepare_query_pairs);

Datum
prepare_query_pairs(PG_FUNCTION_ARGS)
{
	return slices_to_array(query_pairs(PG_GETARG_SLICE(0)));
}

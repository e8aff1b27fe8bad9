/*-------------------------------------------------------------------------
 * reject.c
 *	  The deliberate error that a recipe raises rather than lose a value.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "fmgr.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "compat.h"

#define MAX_SHOWN_BYTES 200

PG_FUNCTION_INFO_V1(prepare_reject);

Datum
prepare_reject(PG_FUNCTION_ARGS)
{
	char *value = PG_ARGISNULL(1) ? "" : text_to_cstring(PG_GETARG_TEXT_PP(1));
	int length = strlen(value);
	int shown = pg_mbcliplen(value, length, MAX_SHOWN_BYTES);

	if (PG_ARGISNULL(0) || PG_ARGISNULL(2))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("problem and remedy must not be null")));

	ereport(ERROR, (errcode(ERRCODE_DATA_EXCEPTION),
					errmsg("%s: \"%.*s%s\"", text_to_cstring(PG_GETARG_TEXT_PP(0)), shown,
						   value, shown < length ? "..." : ""),
					errhint("%s", text_to_cstring(PG_GETARG_TEXT_PP(2)))));
}

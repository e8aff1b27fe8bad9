/*-------------------------------------------------------------------------
 * reject.c
 *	  The deliberate error that a recipe raises rather than lose a value.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "functions/common/reject.h"

void
reject_value(const text *problem, Slice value, const text *remedy)
{
	ereport(ERROR, (errcode(ERRCODE_DATA_EXCEPTION),
					errmsg_about(nullptr, text_to_cstring(problem), value),
					errhint("%s", text_to_cstring(remedy))));
}

PG_FUNCTION_INFO_V1(prepare_reject);

Datum
prepare_reject(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(2))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("problem and remedy must not be null")));

	reject_value(PG_GETARG_TEXT_PP(0),
				 PG_ARGISNULL(1) ? slice_of_cstring("") : PG_GETARG_SLICE(1),
				 PG_GETARG_TEXT_PP(2));
	PG_RETURN_NULL();
}

/*-------------------------------------------------------------------------
 * edit.c
 *	  The entry points that change a stored recipe.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/call.h"
#include "catalog/view.h"

PG_FUNCTION_INFO_V1(prepare_refresh);

Datum
prepare_refresh(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "recipe");

	CompileRequest *request = &recipe_open_for_edit(PG_GETARG_OID(0))->request;

	if (!PG_ARGISNULL(1))
		request->source = PG_GETARG_OID(1);
	return return_report(fcinfo, recipe_save_as_owner(request)->reports);
}

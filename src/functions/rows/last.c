/*-------------------------------------------------------------------------
 * last.c
 *	  The transition function of the aggregates that keep their last input.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "fmgr.h"

PG_FUNCTION_INFO_V1(prepare_take_latest);

Datum
prepare_take_latest(PG_FUNCTION_ARGS)
{
	fcinfo->isnull = PG_ARGISNULL(1);
	return PG_GETARG_DATUM(1);
}

/*-------------------------------------------------------------------------
 * reference.c
 *	  The tables of reference data, which users fill.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "processors/reference.h"
#include "util/query.h"

bool
step_needs_table(Pipeline *pipeline, const char *table, const char *hint)
{
	if (query_value(psprintf("SELECT 1 FROM prepare.%s LIMIT 1", table)))
		return true;
	step_unsupported(
		pipeline, psprintf("needs reference data, and prepare.%s is empty", table), hint);
	return false;
}

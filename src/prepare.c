/*-------------------------------------------------------------------------
 * prepare.c
 *	  Module initialization.  README.md in this folder is the map of the rest.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "catalog/progress.h"
#include "compat.h"

PG_MODULE_MAGIC;

void
_PG_init(void)
{
	progress_define_setting();
	MarkGUCPrefixReserved("prepare");
}

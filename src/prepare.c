/*-------------------------------------------------------------------------
 * prepare.c
 *	  Module initialization.  README.md in this folder is the map of the rest.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "bridge/interpreter.h"
#include "bridge/node.h"
#include "catalog/progress.h"
#include "compat.h"
#include "util/jit.h"

PG_MODULE_MAGIC;

void
_PG_init(void)
{
	interpreter_define_settings();
	progress_define_setting();
	MarkGUCPrefixReserved("prepare");

	python_node_install();
	physical_order_install();
	jit_limit_install();
}

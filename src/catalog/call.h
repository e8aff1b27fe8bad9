/*-------------------------------------------------------------------------
 * call.h
 *	  Arguments and results that the SQL entry points have in common.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CALL_H
#define PREPARE_CALL_H

#include "fmgr.h"
#include "nodes/primnodes.h"

#include "compiler/compile.h"

extern void require_argument(FunctionCallInfo fcinfo, int position, const char *name);
extern RangeVar *relation_name_argument(FunctionCallInfo fcinfo, int position,
										const char *name);

/* A script given as text or jsonb, normalized. */
extern ScriptValue *script_argument(FunctionCallInfo fcinfo, int position);

/* A request to compile all of a script, for no view. */
extern CompileRequest request_from_arguments(FunctionCallInfo fcinfo, int source,
											 int script, int options);

extern Datum return_report(FunctionCallInfo fcinfo, const List *reports);

#endif

/*-------------------------------------------------------------------------
 * call_state.h
 *	  What an SQL function derives from its arguments, such as a compiled pattern.
 *
 * It is kept from row to row, and made again when those arguments change.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CALL_STATE_H
#define PREPARE_CALL_STATE_H

#include "fmgr.h"

#include "compat.h"

/*
 * Runs in a memory context that lasts as long as the result.  So do "args", which
 * are detoasted, and numbered as in the call.
 */
typedef void *(*CallSetup)(const Datum *args);

/* The state for the arguments from "first" on, which must not be NULL.  Uses fn_extra. */
extern void *call_state(FunctionCallInfo fcinfo, int first, CallSetup setup);

/* The same, for those from "first" up to but not including "end". */
extern void *call_state_between(FunctionCallInfo fcinfo, int first, int end,
								CallSetup setup);

/* As call_state(), for arguments that are known not to change within the query. */
extern void *call_state_once(FunctionCallInfo fcinfo, int first, CallSetup setup);

/* Is it the same in every call through this FmgrInfo? */
extern bool is_constant_argument(const FmgrInfo *call, int position);

#endif

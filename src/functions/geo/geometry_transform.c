/*-------------------------------------------------------------------------
 * geometry_transform.c
 *	  PostGIS's ST_Transform, giving NULL for a geometry that it cannot project.
 *
 * Which coordinates a projection refuses cannot be told in advance, so the error
 * is caught in a subtransaction.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "nodes/value.h"
#include "parser/parse_func.h"
#include "parser/parse_type.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/resowner.h"
#include "utils/syscache.h"

#include "compat.h"

constexpr int MAX_ARGUMENTS = 3;

/* The function that takes our own arguments, in the schema of the geometry's type. */
static FmgrInfo *
find_transform(FunctionCallInfo fcinfo)
{
	Oid types[MAX_ARGUMENTS] = {InvalidOid};

	for (int i = 0; i < PG_NARGS(); i++)
		types[i] = get_fn_expr_argtype(fcinfo->flinfo, i);

	Type type = typeidType(types[0]);
	char *schema = get_namespace_name(((Form_pg_type) GETSTRUCT(type))->typnamespace);

	ReleaseSysCache(type);

	Oid function =
		LookupFuncName(list_make2(makeString(schema), makeString("st_transform")),
					   PG_NARGS(), types, false);

	if (get_func_rettype(function) != types[0] || get_func_retset(function) ||
		get_func_prokind(function) != PROKIND_FUNCTION)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("type %s is not the geometry type of PostGIS",
							   format_type_be(types[0]))));
	if (function_aclcheck(function, GetUserId(), ACL_EXECUTE) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, get_func_name(function));
	InvokeFunctionExecuteHook(function);

	FmgrInfo *transform = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(FmgrInfo));

	fmgr_info_cxt(function, transform, fcinfo->flinfo->fn_mcxt);
	return transform;
}

PG_FUNCTION_INFO_V1(prepare_try_transform);

Datum
prepare_try_transform(PG_FUNCTION_ARGS)
{
	MemoryContext memory = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	volatile Datum result = 0;
	LOCAL_FCINFO(call, MAX_ARGUMENTS);

	if (fcinfo->flinfo->fn_extra == nullptr)
		fcinfo->flinfo->fn_extra = find_transform(fcinfo);
	InitFunctionCallInfoData(*call, fcinfo->flinfo->fn_extra, PG_NARGS(),
							 PG_GET_COLLATION(), nullptr, nullptr);
	memcpy(call->args, fcinfo->args, PG_NARGS() * sizeof(NullableDatum));

	BeginInternalSubTransaction(nullptr);
	MemoryContextSwitchTo(memory);
	PG_TRY();
	{
		result = FunctionCallInvoke(call);
		fcinfo->isnull = call->isnull;
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);

		ErrorData *error = CopyErrorData();

		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
		MemoryContextSwitchTo(memory);
		CurrentResourceOwner = owner;

		/* PostGIS gives its errors no code.  A cancellation, for one, has its own. */
		if (error->sqlerrcode != ERRCODE_INTERNAL_ERROR)
			ReThrowError(error);
		fcinfo->isnull = true;
	}
	PG_END_TRY();
	MemoryContextSwitchTo(memory);
	CurrentResourceOwner = owner;
	return result;
}

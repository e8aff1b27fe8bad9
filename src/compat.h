/*-------------------------------------------------------------------------
 * compat.h
 *	  Every difference between the supported server versions.
 *
 * The rest of the code is written to the newest API, which this file supplies on
 * older servers.  A call whose arguments changed gets a name of its own.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_COMPAT_H
#define PREPARE_COMPAT_H

#include "fmgr.h"
#include "nodes/pg_list.h"

#if PG_VERSION_NUM < 150000
#error "prepare needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#if PG_VERSION_NUM < 160000
extern void _PG_init(void);

#ifndef palloc_object
#define palloc_object(type) ((type *) palloc(sizeof(type)))
#define palloc0_object(type) ((type *) palloc0(sizeof(type)))
#define palloc_array(type, count) ((type *) palloc(sizeof(type) * (count)))
#define palloc0_array(type, count) ((type *) palloc0(sizeof(type) * (count)))
#endif

/* 16 moved permissions out of the range table, and gave parsers soft errors. */
#define query_check_permissions(query) ExecCheckRTPerms((query)->rtable, true)
#define parse_qualified_name(string) stringToQualifiedNameList(string)
#define parse_type_name(string, typid, typmod) parseTypeString(string, typid, typmod, false)
#define function_aclcheck(function, role, mode) pg_proc_aclcheck(function, role, mode)
#define schema_aclcheck(schema, role, mode) pg_namespace_aclcheck(schema, role, mode)
#define relation_ownercheck(relation, role) pg_class_ownercheck(relation, role)
#define tuplesort_next_datum(sort, value, is_null)                                         \
	tuplesort_getdatum(sort, true, value, is_null, nullptr)
#else
#define tuplesort_next_datum(sort, value, is_null)                                         \
	tuplesort_getdatum(sort, true, true, value, is_null, nullptr)
#define query_check_permissions(query)                                                     \
	ExecCheckPermissions((query)->rtable, (query)->rteperminfos, true)
#define parse_qualified_name(string) stringToQualifiedNameList(string, nullptr)
#define parse_type_name(string, typid, typmod)                                             \
	parseTypeString(string, typid, typmod, nullptr)
#define function_aclcheck(function, role, mode)                                            \
	object_aclcheck(ProcedureRelationId, function, role, mode)
#define schema_aclcheck(schema, role, mode)                                                \
	object_aclcheck(NamespaceRelationId, schema, role, mode)
#define relation_ownercheck(relation, role)                                                \
	object_ownercheck(RelationRelationId, relation, role)
#endif

/*
 * Where 15's headers do not suit C23: they cast a pointer straight to an integer, which
 * nullptr forbids, and declare a walker's callback with "()", which now takes nothing.
 */
#if PG_VERSION_NUM < 160000
#include "nodes/nodeFuncs.h"

#undef PointerGetDatum
#define PointerGetDatum(pointer) ((Datum) (const void *) {pointer})

#define AS_WALKER(callback) ((bool (*)(void))(pg_funcptr_t) (callback))
#define expression_tree_walker(node, callback, context)                                    \
	expression_tree_walker(node, AS_WALKER(callback), context)
#define query_tree_walker(query, callback, context, flags)                                 \
	query_tree_walker(query, AS_WALKER(callback), context, flags)
#define planstate_tree_walker(state, callback, context)                                    \
	planstate_tree_walker(state, AS_WALKER(callback), context)
#endif

/* Returns false for bad input.  On 15, use it only for types whose input holds no locks. */
#if PG_VERSION_NUM < 160000
static inline bool
input_function_call_safe(FmgrInfo *input, char *text, Oid ioparam, int32 typmod,
						 Datum *result)
{
	MemoryContext memory = CurrentMemoryContext;
	volatile bool is_valid = true;

	PG_TRY();
	{
		*result = InputFunctionCall(input, text, ioparam, typmod);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);
		if (ERRCODE_TO_CATEGORY(geterrcode()) != ERRCODE_DATA_EXCEPTION &&
			geterrcode() != ERRCODE_SYNTAX_ERROR &&
			geterrcode() != ERRCODE_PROGRAM_LIMIT_EXCEEDED)
			PG_RE_THROW();
		FlushErrorState();
		is_valid = false;
	}
	PG_END_TRY();
	return is_valid;
}
#else
#include "nodes/miscnodes.h"

static inline bool
input_function_call_safe(FmgrInfo *input, char *text, Oid ioparam, int32 typmod,
						 Datum *result)
{
	ErrorSaveContext errors = {.type = T_ErrorSaveContext};

	return InputFunctionCallSafe(input, text, ioparam, typmod, (Node *) &errors, result);
}
#endif

/* 17 added loops that declare their own variable. */
#if PG_VERSION_NUM < 170000
#define foreach_declaring(type, var, list, fetch)                                          \
	for (type var = 0, *var##__once = (void *) 1; var##__once; var##__once = nullptr)      \
		for (ForEachState var##__state = {(list), 0};                                      \
			 var##__state.i < list_length(var##__state.l) &&                               \
			 (var = fetch(&var##__state.l->elements[var##__state.i]), true);               \
			 var##__state.i++)
#define foreach_ptr(type, var, list) foreach_declaring(type *, var, list, lfirst)
#define foreach_node(type, var, list) foreach_ptr(type, var, list)
#define foreach_int(var, list) foreach_declaring(int, var, list, lfirst_int)
#define foreach_oid(var, list) foreach_declaring(Oid, var, list, lfirst_oid)
#undef foreach_current_index
#define foreach_current_index(var) (var##__state.i)
#endif

/* 18 dropped the execute_once argument, gave ProcedureCreate() one, and split explain.h. */
#if PG_VERSION_NUM < 180000
#define NO_TRANSFORMS PointerGetDatum(nullptr)
#define executor_run(query) ExecutorRun(query, ForwardScanDirection, 0, true)
#else
#include "commands/explain_format.h"
#include "commands/explain_state.h"

#define NO_TRANSFORMS PointerGetDatum(nullptr), NIL
#define executor_run(query) ExecutorRun(query, ForwardScanDirection, 0)
#endif

#endif

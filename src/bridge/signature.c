/*-------------------------------------------------------------------------
 * signature.c
 *	  Writing and reading the signature of a Python step.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "utils/builtins.h"

#include "bridge/signature.h"
#include "script/value.h"
#include "util/json_text.h"

extern Datum prepare_apply(PG_FUNCTION_ARGS);

const char *
signature_mode_name(const Signature *signature)
{
	return list_nth(split_choices(MODE_NAMES), signature->mode);
}

static void
append_names(StringInfo json, const char *key, const List *names)
{
	if (names == NIL)
		return;
	appendStringInfo(json, ", \"%s\":", key);
	append_json_names(json, names);
}

static void
append_flag(StringInfo json, const char *key, bool is_set)
{
	if (is_set)
		appendStringInfo(json, ", \"%s\":true", key);
}

char *
signature_to_json(const Signature *signature)
{
	StringInfo json = makeStringInfo();

	appendStringInfo(json, "{\"step\":%d, \"mode\":\"%s\"", signature->step,
					 signature_mode_name(signature));
	append_flag(json, "frames", signature->frames);
	append_flag(json, "retries", signature->retries);
	append_flag(json, "pure", signature->pure);
	append_flag(json, "whole", signature->whole);
	append_flag(json, "errors", signature->records_errors);
	if (signature->batch > 0)
		appendStringInfo(json, ", \"batch\":%d", signature->batch);
	if (signature->fanout != 1)
		appendStringInfo(json, ", \"fanout\":%.2g", signature->fanout);

	append_names(json, "in", signature->inputs);
	append_names(json, "integers", signature->integers);
	append_names(json, "floats", signature->floats);
	append_names(json, "keys", signature->keys);
	foreach_ptr(List, columns, signature->others)
	{
		appendStringInfoString(json,
							   foreach_current_index(columns) ? "," : ", \"others\":[");
		append_json_names(json, columns);
	}
	if (signature->others)
		appendStringInfoChar(json, ']');
	append_names(json, "out", signature->outputs);
	append_names(json, "declared", signature->declared);
	appendStringInfoChar(json, '}');
	return json->data;
}

#define MEMBER(reader, key) reader(script_member(object, key), key)

Signature *
signature_from_json(const char *json)
{
	ScriptValue *object = script_parse_json(json, "signature");
	Signature *signature = palloc_object(Signature);

	*signature = (Signature){
		.step = MEMBER(script_integer, "step"),
		.mode = script_choice(script_member(object, "mode"), "mode", MODE_NAMES),
		.frames = MEMBER(script_boolean, "frames"),
		.retries = MEMBER(script_boolean, "retries"),
		.pure = MEMBER(script_boolean, "pure"),
		.whole = MEMBER(script_boolean, "whole"),
		.records_errors = MEMBER(script_boolean, "errors"),
		.batch = MEMBER(script_integer, "batch"),
		.fanout = script_member(object, "fanout") ? MEMBER(script_number, "fanout") : 1,
		.inputs = MEMBER(script_strings, "in"),
		.integers = MEMBER(script_strings, "integers"),
		.floats = MEMBER(script_strings, "floats"),
		.keys = MEMBER(script_strings, "keys"),
		.outputs = MEMBER(script_strings, "out"),
		.declared = MEMBER(script_strings, "declared"),
	};
	/* A script's rows stem from no input row, which the node knows by "frames". */
	signature->frames |= signature->mode == MODE_SCRIPT;

	foreach_ptr(ScriptValue, columns, script_items(script_member(object, "others")))
		signature->others = lappend(signature->others, script_strings(columns, "others"));
	return signature;
}

static bool
is_constant(const List *args, int position, Oid typid)
{
	const Const *arg = list_nth(args, position);

	return IsA(arg, Const) && arg->consttype == typid && !arg->constisnull;
}

Signature *
signature_of_call(const Node *node)
{
	const FuncExpr *call = (const FuncExpr *) node;
	FmgrInfo function;

	if (node == nullptr || !IsA(node, FuncExpr) || !call->funcretset ||
		list_length(call->args) < APPLY_CELLS ||
		!is_constant(call->args, APPLY_FUNCTION, REGPROCEDUREOID) ||
		!is_constant(call->args, APPLY_SIGNATURE, TEXTOID))
		return nullptr;

	fmgr_info(call->funcid, &function);
	if (function.fn_addr != prepare_apply)
		return nullptr;
	return signature_from_json(
		TextDatumGetCString(list_nth_node(Const, call->args, APPLY_SIGNATURE)->constvalue));
}

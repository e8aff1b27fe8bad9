/*-------------------------------------------------------------------------
 * build.c
 *	  build() and run(): which query fills a table, and who runs it.
 *
 * A recipe runs as its owner, so that its code never has the builder's
 * privileges.  In turn the builder must get nothing that SELECT on the recipe
 * would not show: no hidden rows, and no columns that its source has since gained.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "rewrite/rewriteSupport.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "catalog/call.h"
#include "catalog/load.h"
#include "catalog/recipe.h"
#include "catalog/role.h"
#include "catalog/shape.h"
#include "functions/common/choice.h"
#include "util/lineage.h"
#include "util/query.h"

static void
require_select(Oid recipe)
{
	Oid schema = get_rel_namespace(recipe);

	if (pg_class_aclcheck(recipe, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
		pg_attribute_aclcheck_all(recipe, GetUserId(), ACL_SELECT, ACLMASK_ALL) !=
			ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_VIEW, get_rel_name(recipe));
	if (schema_aclcheck(schema, GetUserId(), ACL_USAGE) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(schema));
}

static bool
caller_owns(Oid recipe)
{
	return relation_ownercheck(recipe, GetUserId());
}

/* Any function that is not immutable may ask who is reading.  A script cannot call one. */
static bool
view_depends_on_reader(Relation view)
{
	return RelationHasSecurityInvoker(view) || RelationIsSecurityView(view) ||
		   (!OidIsValid(get_rewrite_oid(RelationGetRelid(view), DEFINITION_RULE, true)) &&
			contain_mutable_functions((Node *) get_view_query(view)));
}

static bool
rows_depend_on_reader(const List *inputs)
{
	bool found = false;

	foreach_oid(relid, inputs)
	{
		Relation input = relation_open(relid, AccessShareLock);

		found |= input->rd_rel->relkind == RELKIND_VIEW ? view_depends_on_reader(input)
														: input->rd_rel->relrowsecurity;
		relation_close(input, NoLock);
	}
	return found;
}

/* Whoever owns a relation can have code run by those who read it. */
static bool
may_read_as_owner(Oid recipe, const CompileRequest *request)
{
	List *named = list_make1_oid(recipe);

	foreach_ptr(Dataset, dataset, request->datasets)
		named = lappend_oid(named, dataset->relation);
	foreach_oid(input, relations_behind(named))
	{
		if (!has_privs_of_role(relation_owner(input), relation_owner(recipe)))
			return false;
	}
	return !rows_depend_on_reader(relations_behind(list_make1_oid(recipe)));
}

/* Finding columns again in no rows would lose them all. */
static bool
has_no_rows_to_learn_from(Oid recipe, const Definition *definition)
{
	Oid source = definition->request.source;
	bool learns = false;

	foreach_ptr(StepReport, report, definition->reports)
		learns |= report->findings != nullptr;
	if (!learns || !OidIsValid(source))
		return false;

	RoleScope scope = become_owner(recipe);
	List *rows = query_rows(psprintf("SELECT FROM %s LIMIT 1", sql_relation_name(source)));

	leave_role(scope);
	return rows == NIL;
}

/*
 * A view follows the renaming of a column, and its script does not.  And only the
 * owner may decide that new source columns are to be seen.
 */
static bool
may_compile_again(Oid recipe, const Definition *definition)
{
	const CompileRequest *request = &definition->request;
	bool same_columns =
		strcmp(definition->columns,
			   column_names_digest(recipe, request->source, request->datasets)) == 0;
	bool same_names = strcmp(definition->names, dependency_names(recipe)) == 0;

	if (same_columns && has_no_rows_to_learn_from(recipe, definition))
		return false;
	return caller_owns(recipe) ? same_columns || same_names : same_columns && same_names;
}

/*
 * Finds the recipe's columns again; nullptr if its view is to be taken as it stands.  The
 * view is changed, and its readers locked out, only if they differ from the view's.
 */
static Compiled *
compile_again(Oid recipe, Definition *definition, const Target *target)
{
	if (!may_compile_again(recipe, definition))
		return nullptr;
	definition->request.target = target->relid;
	definition->request.earlier_reports = target->is_new ? NIL : definition->reports;

	bool may_edit = caller_owns(recipe);
	RoleScope scope = become_owner(recipe);
	Compiled *compiled = recipe_compile(&definition->request);
	List *old = shape_of_relation(recipe);
	List *new = shape_ordered_like(shape_of_query(compiled->sql), old);

	if (list_length(old) == list_length(new) &&
		shape_common_prefix(old, new) == list_length(old))
		compiled->sql = shape_select(new, compiled->sql);
	else if (may_edit)
	{
		recipe_open_for_edit(recipe);
		recipe_store(&definition->request, compiled);
	}
	leave_role(scope);
	return compiled;
}

/* A chain is one query, so a new value would fail in whichever recipe it is new to. */
static void
update_earlier_recipes(Oid recipe, const Target *target)
{
	foreach_oid(input, list_delete_last(relations_behind(list_make1_oid(recipe))))
	{
		Definition *definition =
			caller_owns(input) ? definition_load(input, AccessShareLock, true) : nullptr;
		Compiled *compiled =
			definition ? compile_again(input, definition, target) : nullptr;

		if (compiled)
			compiled_discard(compiled);
	}
}

static Target *
target_arguments(FunctionCallInfo fcinfo, int name, int mode)
{
	require_argument(fcinfo, mode, "mode");

	BuildMode chosen = choice_argument(PG_GETARG_DATUM(mode), "mode", BUILD_MODES);

	return target_lock(relation_name_argument(fcinfo, name, "target"), chosen);
}

/* Builds from a compiled script, or else from the view "recipe". */
static Datum
build(FunctionCallInfo fcinfo, Target *target, const Compiled *compiled, Oid recipe,
	  Oid reader, TimestampTz started)
{
	BuildQuery query = {
		.sql = compiled ? compiled->sql : psprintf("TABLE %s", sql_relation_name(recipe)),
		.inputs =
			compiled ? compiled_inputs(compiled) : relations_behind(list_make1_oid(recipe)),
		.reader = reader,
	};
	RoleScope scope = become_role(reader);

	query.shape = shape_of_query(query.sql);
	leave_role(scope);

	int64 rows = load_target(target, &query, started);

	if (compiled)
		compiled_discard(compiled);

	Datum values[] = {
		ObjectIdGetDatum(target->relid),
		Int64GetDatum(rows),
		DirectFunctionCall2(timestamp_mi, TimestampTzGetDatum(GetCurrentTimestamp()),
							TimestampTzGetDatum(started)),
	};
	bool nulls[lengthof(values)] = {};
	TupleDesc columns;

	get_call_result_type(fcinfo, nullptr, &columns);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}

PG_FUNCTION_INFO_V1(prepare_build);

Datum
prepare_build(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "recipe");

	TimestampTz started = GetCurrentTimestamp();
	Oid recipe = PG_GETARG_OID(0);

	/* The target first: a build that waits must not hold up the other one's edit. */
	Target *target = target_arguments(fcinfo, 1, 2);

	definition_load(recipe, AccessShareLock, false);
	require_select(recipe);

	/* One snapshot, taken after the wait, finds the columns and reads the rows. */
	PushActiveSnapshot(GetTransactionSnapshot());

	Oid reader = GetUserId();
	Compiled *compiled = nullptr;

	if (caller_owns(recipe))
		update_earlier_recipes(recipe, target);

	Definition *definition = definition_load(recipe, NoLock, false);

	if (caller_owns(recipe) || may_read_as_owner(recipe, &definition->request))
	{
		reader = relation_owner(recipe);
		compiled = compile_again(recipe, definition, target);
	}

	Datum result = build(fcinfo, target, compiled, recipe, reader, started);

	PopActiveSnapshot();
	return result;
}

PG_FUNCTION_INFO_V1(prepare_run);

Datum
prepare_run(PG_FUNCTION_ARGS)
{
	TimestampTz started = GetCurrentTimestamp();
	CompileRequest request = request_from_arguments(fcinfo, 0, 1, 3);
	Target *target = target_arguments(fcinfo, 2, 4);

	request.target = target->relid;
	PushActiveSnapshot(GetTransactionSnapshot());

	Datum result =
		build(fcinfo, target, recipe_compile(&request), InvalidOid, GetUserId(), started);

	PopActiveSnapshot();
	return result;
}

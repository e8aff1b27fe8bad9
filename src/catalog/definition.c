/*-------------------------------------------------------------------------
 * definition.c
 *	  Stores a recipe's definition on its view, and reads it back.
 *
 * The rule calls prepare.definition(source, script, options, compiled, datasets).
 * "compiled" is {"report", "sql", "names", "columns", "libraries", "datasets"}, whose
 * last member holds the script's name for each relation in the argument "datasets".
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "common/hashfn.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "rewrite/rewriteSupport.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "catalog/definition.h"
#include "catalog/shape.h"
#include "util/json_text.h"
#include "util/lineage.h"
#include "util/query.h"

enum
{
	ARG_SOURCE,
	ARG_SCRIPT,
	ARG_OPTIONS,
	ARG_COMPILED,
	ARG_DATASETS,
	ARG_COUNT,
};

char *
dependency_names(Oid view)
{
	List *rows = catalog_rows(psprintf(
		"SELECT coalesce(encode(sha256(convert_to(string_agg(name, ',' ORDER BY name COLLATE \"C\"), 'UTF8')), 'hex'), '') "
		"FROM (SELECT (pg_identify_object(d.refclassid, d.refobjid, d.refobjsubid)).identity "
		"      FROM pg_rewrite r JOIN pg_depend d "
		"        ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid "
		"      WHERE r.ev_class = %u AND r.ev_type = '1' AND d.refobjid <> r.ev_class "
		"      UNION SELECT attname FROM pg_attribute WHERE attrelid = %u) AS names(name)",
		view, view));

	return ((char **) linitial(rows))[0];
}

char *
column_names_digest(Oid view, Oid source, const List *datasets)
{
	List *relations =
		OidIsValid(source) ? list_make2_oid(view, source) : list_make1_oid(view);
	uint64 digest = 0;

	foreach_ptr(Dataset, dataset, datasets)
		relations = lappend_oid(relations, dataset->relation);
	foreach_oid(relation, relations)
	{
		char *names = shape_names(shape_of_relation(relation));

		digest = hash_bytes_extended((unsigned char *) names, strlen(names), digest);
	}
	return psprintf(UINT64_FORMAT, digest);
}

static void
append_strings(StringInfo json, const char *key, const List *values)
{
	appendStringInfo(json, ",\"%s\":", key);
	append_json_names(json, values);
}

static char *
compiled_json(Oid view, Oid source, const Compiled *compiled)
{
	StringInfoData json;
	List *dataset_names = NIL;

	initStringInfo(&json);
	appendStringInfoString(&json, "{\"report\":[");
	foreach_ptr(StepReport, report, compiled->reports)
	{
		appendStringInfo(&json, "%s{\"step\":%d", foreach_current_index(report) ? "," : "",
						 report->number);
		append_json_member(&json, "type", report->type);
		append_json_member(&json, "engine", engine_name(report->engine));
		append_json_member(&json, "reason", report->reason);
		append_json_member(&json, "hint", report->hint);
		if (report->findings)
			appendStringInfo(&json, ",\"findings\":%s", script_to_json(report->findings));
		appendStringInfoChar(&json, '}');
	}
	appendStringInfoChar(&json, ']');

	foreach_ptr(Dataset, dataset, compiled->datasets)
		dataset_names = lappend(dataset_names, (void *) dataset->name);

	append_json_member(&json, "sql", compiled->sql);
	append_json_member(&json, "names", dependency_names(view));
	append_json_member(&json, "columns",
					   column_names_digest(view, source, compiled->datasets));
	append_strings(&json, "libraries", compiled->libraries);
	append_strings(&json, "datasets", dataset_names);
	appendStringInfoChar(&json, '}');
	return json.data;
}

static char *
regclass_literal(Oid relation)
{
	return psprintf("%s::regclass", OidIsValid(relation)
										? quote_literal_cstr(sql_relation_name(relation))
										: "NULL");
}

void
definition_store(Oid view, const CompileRequest *request, const Compiled *compiled)
{
	StringInfoData datasets;

	initStringInfo(&datasets);
	foreach_ptr(Dataset, dataset, compiled->datasets)
		appendStringInfo(&datasets, "%s%s", datasets.len ? ", " : "",
						 regclass_literal(dataset->relation));

	command_run("CREATE OR REPLACE RULE " DEFINITION_RULE " AS ON DELETE TO %s DO INSTEAD "
				"SELECT prepare.definition(%s, %s, %s, %s, ARRAY[%s]::regclass[])",
				sql_relation_name(view), regclass_literal(request->source),
				quote_literal_cstr(script_to_json(request->script)),
				quote_literal_cstr(script_to_json(request->options)),
				quote_literal_cstr(compiled_json(view, request->source, compiled)),
				datasets.data);
}

void
definition_clear(Oid view)
{
	command_run("CREATE OR REPLACE RULE " DEFINITION_RULE
				" AS ON DELETE TO %s DO INSTEAD NOTHING",
				sql_relation_name(view));
}

static bool
is_constant(const Node *node, Oid typid)
{
	return IsA(node, Const) && ((const Const *) node)->consttype == typid &&
		   (typid == REGCLASSOID || !((const Const *) node)->constisnull);
}

/* The arguments in the view's rule, or NIL if it has none of the right form. */
static List *
rule_arguments(Relation view)
{
	Oid rule_id = get_rewrite_oid(RelationGetRelid(view), DEFINITION_RULE, true);
	RewriteRule *rule = nullptr;

	for (int i = 0; view->rd_rules && i < view->rd_rules->numLocks; i++)
		if (view->rd_rules->rules[i]->ruleId == rule_id)
			rule = view->rd_rules->rules[i];

	if (view->rd_rel->relkind != RELKIND_VIEW || rule == nullptr || rule->actions == NIL)
		return NIL;

	List *targets = linitial_node(Query, rule->actions)->targetList;

	if (targets == NIL || !IsA(linitial_node(TargetEntry, targets)->expr, FuncExpr))
		return NIL;

	List *args = ((FuncExpr *) linitial_node(TargetEntry, targets)->expr)->args;

	if (list_length(args) != ARG_COUNT ||
		!is_constant(list_nth(args, ARG_SOURCE), REGCLASSOID) ||
		!is_constant(list_nth(args, ARG_SCRIPT), JSONBOID) ||
		!is_constant(list_nth(args, ARG_OPTIONS), JSONBOID) ||
		!is_constant(list_nth(args, ARG_COMPILED), JSONBOID) ||
		!IsA(list_nth(args, ARG_DATASETS), ArrayExpr))
		return NIL;
	return copyObject(args);
}

static List *
load_arguments(Oid relid, LOCKMODE lock)
{
	Relation view = try_relation_open(relid, lock);

	if (view == nullptr)
		return NIL;

	List *args = rule_arguments(view);

	relation_close(view, NoLock);
	return args;
}

static ScriptValue *
json_argument(const List *args, int position)
{
	Datum json = list_nth_node(Const, args, position)->constvalue;

	return script_parse_stored_json(DatumGetCString(DirectFunctionCall1(jsonb_out, json)),
									"stored recipe");
}

static const char *
optional_member(const ScriptValue *object, const char *key)
{
	ScriptValue *member = script_member(object, key);

	return member ? script_string(member, key) : nullptr;
}

static List *
stored_reports(const ScriptValue *compiled)
{
	List *reports = NIL;

	foreach_ptr(ScriptValue, row,
				script_objects(script_member(compiled, "report"), "report"))
	{
		StepReport *report =
			report_start(script_integer(script_member(row, "step"), "step"),
						 optional_member(row, "type"));

		report->engine =
			script_choice(script_member(row, "engine"), "engine", ENGINE_NAMES);
		report_note(report, optional_member(row, "reason"), optional_member(row, "hint"));
		report->findings = script_member(row, "findings");
		reports = lappend(reports, report);
	}
	return reports;
}

static List *
stored_datasets(const ScriptValue *compiled, const ArrayExpr *relations)
{
	List *datasets = NIL;
	ListCell *name;
	ListCell *relation;

	forboth(name, script_strings(script_member(compiled, "datasets"), "datasets"), relation,
			relations->elements)
	{
		Dataset *dataset = palloc_object(Dataset);

		if (!is_constant(lfirst(relation), REGCLASSOID))
			continue;
		dataset->name = lfirst(name);
		dataset->relation = DatumGetObjectId(lfirst_node(Const, relation)->constvalue);
		datasets = lappend(datasets, dataset);
	}
	return datasets;
}

Definition *
definition_load(Oid view, LOCKMODE lock, bool missing_ok)
{
	List *args = load_arguments(view, lock);

	if (args == NIL && missing_ok)
		return nullptr;
	if (args == NIL)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a recipe",
							   DatumGetCString(DirectFunctionCall1(regclassout, view))),
						errhint("The view prepare.recipes lists the recipes.")));

	Definition *definition = palloc_object(Definition);
	ScriptValue *compiled = json_argument(args, ARG_COMPILED);

	definition->request = (CompileRequest){
		.source = DatumGetObjectId(list_nth_node(Const, args, ARG_SOURCE)->constvalue),
		.script = script_normalize(json_argument(args, ARG_SCRIPT)),
		.options = json_argument(args, ARG_OPTIONS),
		.datasets = stored_datasets(compiled, list_nth(args, ARG_DATASETS)),
		.upto_step = -1,
		.view_schema = get_rel_namespace(view),
		.view_name = get_rel_name(view),
		.existing_view = view,
		.editor = GetUserId(),
		.is_stored = true,
	};
	definition->reports = stored_reports(compiled);
	definition->sql = script_string(script_member(compiled, "sql"), "sql");
	definition->names = script_string(script_member(compiled, "names"), "names");
	definition->columns = script_string(script_member(compiled, "columns"), "columns");
	return definition;
}

PG_FUNCTION_INFO_V1(prepare_definition);

/* Runs only when someone tries to delete from a recipe. */
Datum
prepare_definition(PG_FUNCTION_ARGS)
{
	ereport(ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("cannot delete from a recipe"), errdetail("Recipes are read-only."),
			 errhint("Change the source table, or add a step that filters rows.")));
}

PG_FUNCTION_INFO_V1(prepare_stored_definition);

Datum
prepare_stored_definition(PG_FUNCTION_ARGS)
{
	List *args = load_arguments(PG_GETARG_OID(0), AccessShareLock);
	Datum values[ARG_DATASETS];
	bool nulls[ARG_DATASETS];
	TupleDesc columns;

	if (args == NIL)
		PG_RETURN_NULL();

	for (int i = 0; i < ARG_DATASETS; i++)
	{
		values[i] = list_nth_node(Const, args, i)->constvalue;
		nulls[i] = list_nth_node(Const, args, i)->constisnull;
	}
	get_call_result_type(fcinfo, nullptr, &columns);
	PG_RETURN_DATUM(
		HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls)));
}

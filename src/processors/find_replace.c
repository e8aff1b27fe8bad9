/*-------------------------------------------------------------------------
 * find_replace.c
 *	  The processor that replaces values, substrings and patterns.
 *
 * A few exact rules print as CASE or replace().  A typed column that no rule can
 * match is left alone, and keeps its type if every replacement has that type.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "functions/text/replace.h"
#include "processors/dataset_query.h"
#include "sqlgen/match.h"

/* Built-in SQL tries each rule in turn, which is slower beyond this many. */
constexpr int MAX_CASE_RULES = 4;
constexpr int MAX_REPLACE_CALLS = 2;

typedef struct Mapping
{
	ReplaceOptions options;
	MatchMode mode;
	List *rules;			/* as written */
	SqlExpr *dataset_pairs; /* in their place */
} Mapping;

static SqlExpr *
sql_slice(Slice slice)
{
	return sql_string(slice_to_cstring(slice));
}

static List *
read_rules(const Step *step, Matching matching)
{
	List *rules = NIL;

	step_require(step, "mapping");
	foreach_ptr(ScriptValue, pair, step_objects(step, "mapping"))
	{
		ScriptValue *from = script_member(pair, "from");
		const char *to = script_string(script_member(pair, "to"), "to");
		ReplaceRule *rule = palloc_object(ReplaceRule);

		if (from == nullptr && script_member(pair, "to") == nullptr)
		{
			if (pair->items == NIL)
				continue;
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("each item of \"mapping\" needs \"from\" and \"to\"")));
		}

		/* In a pattern's replacement, ${name} may be a group. */
		to = (matching == MATCHING_PATTERN ? expand_defined_variables
										   : expand_variables)(step, to);
		rule->from =
			slice_of_cstring(expand_defined_variables(step, script_string(from, "from")));
		rule->to = slice_of_cstring(to);
		if (rule->from.length > 0 || matching == MATCHING_FULL_STRING)
			rules = lappend(rules, rule);
	}
	return rules;
}

static SqlExpr *
read_dataset_pairs(Pipeline *pipeline)
{
	DatasetQuery query = dataset_query(
		pipeline, "mappingDatasetRef",
		list_make2("mappingDatasetFromColumn", "mappingDatasetToColumn"), true);

	return sql_template(TEXTARRAYOID,
						"(SELECT coalesce(array_agg(ARRAY[c1, c2]$1), '{}') FROM $2)",
						query.order_by, query.rows);
}

static SqlExpr *
sql_pairs(const List *rules)
{
	List *pairs = NIL;

	foreach_ptr(ReplaceRule, rule, rules)
		pairs = lappend(pairs, sql_template(InvalidOid, "[$1, $2]", sql_slice(rule->from),
											sql_slice(rule->to)));
	return sql_template(TEXTARRAYOID, "ARRAY[$1]", sql_commas(pairs));
}

static bool
may_match_empty(const Mapping *mapping)
{
	if (mapping->mode.matching != MATCHING_FULL_STRING)
		return false;

	foreach_ptr(ReplaceRule, rule, mapping->rules)
	{
		if (rule->from.length == 0)
			return true;
	}
	return mapping->dataset_pairs != nullptr;
}

static SqlExpr *
replace_natively(SqlExpr *cell, const Mapping *mapping)
{
	const MatchMode *mode = &mapping->mode;
	SqlExpr *subject = cell_text(cell);

	if (may_match_empty(mapping))
		subject = sql_call(TEXTOID, "coalesce", subject, sql_string(""));
	return sql_call(
		TEXTOID,
		mapping->dataset_pairs ? "prepare.replace_fixed_pairs" : "prepare.replace_pairs",
		subject,
		mapping->dataset_pairs ? mapping->dataset_pairs : sql_pairs(mapping->rules),
		sql_string(list_nth(split_choices(MATCHING_CHOICES), mode->matching)),
		sql_string(list_nth(split_choices(NORMALIZATION_CHOICES), mode->normalization)),
		sql_boolean(mapping->options.first_only), sql_step_label(mode->step));
}

static List *
possible_rules(const SqlExpr *cell, const List *rules, MatchMode mode)
{
	List *possible = NIL;

	foreach_ptr(ReplaceRule, rule, rules)
	{
		if (rule->from.length == 0 ||
			match_is_possible(cell, slice_to_cstring(rule->from), mode))
			possible = lappend(possible, rule);
	}
	return possible;
}

/* The replacement as a value of the cell's type, or nullptr.  A numeric keeps its zeros. */
static SqlExpr *
typed_replacement(const SqlExpr *cell, const char *to)
{
	SqlExpr *literal = match_literal(cell, to);

	return literal ? literal : match_literal(cell, match_spelling(cell, to));
}

static bool
replacements_fit_type(const SqlExpr *cell, const List *rules)
{
	foreach_ptr(ReplaceRule, rule, rules)
	{
		if (rule->to.length > 0 &&
			typed_replacement(cell, slice_to_cstring(rule->to)) == nullptr)
			return false;
	}
	return cell_class(cell) != CELL_TEXT;
}

/* At most one of the rules applies.  "unchanged" has the type of the result. */
static SqlExpr *
replace_by_case(SqlExpr *cell, const List *rules, MatchMode mode, SqlExpr *unchanged)
{
	List *branches = NIL;

	foreach_ptr(ReplaceRule, rule, rules)
	{
		char *from = slice_to_cstring(rule->from);
		char *to = slice_to_cstring(rule->to);

		branches = lappend(branches, from[0] ? match_any(cell, list_make1(from), mode)
											 : cell_is_empty(cell));
		if (to[0] == '\0')
			branches = lappend(branches, sql_null(unchanged->typid));
		else
			branches = lappend(branches, unchanged->typid == TEXTOID
											 ? sql_string(to)
											 : typed_replacement(cell, to));
	}
	return sql_case(unchanged->typid, branches, unchanged);
}

/* Chains are followed first, so that each replacement stays as it was written. */
static const Mapping *
spelled_for(const SqlExpr *cell, const Mapping *mapping)
{
	if (cell_class(cell) != CELL_FLOAT && cell_class(cell) != CELL_NUMERIC)
		return mapping;

	Mapping *spelled = palloc_object(Mapping);

	*spelled = *mapping;
	spelled->rules = replace_resolve(mapping->rules, &mapping->options);
	spelled->options.first_only = true;
	foreach_ptr(ReplaceRule, rule, spelled->rules)
		rule->from = slice_of_cstring(match_spelling(cell, slice_to_cstring(rule->from)));
	return spelled;
}

/* A numeric is looked up without its last zeros, which it keeps if no rule matches. */
static SqlExpr *
replace_by_lookup(SqlExpr *cell, const Mapping *mapping)
{
	List *keys = NIL;

	if (cell_class(cell) != CELL_NUMERIC)
		return replace_natively(cell, mapping);

	foreach_ptr(ReplaceRule, rule, mapping->rules)
		keys = lappend(keys, slice_to_cstring(rule->from));
	return sql_if(
		sql_or(list_make2(cell_is_empty(cell), match_any(cell, keys, mapping->mode))),
		replace_natively(match_whole_key(cell, NORMALIZATION_EXACT), mapping),
		cell_text(cell));
}

static SqlExpr *
replace_whole_cells(SqlExpr *cell, const Mapping *mapping)
{
	MatchMode mode = mapping->mode;
	List *rules =
		possible_rules(cell, replace_resolve(mapping->rules, &mapping->options), mode);
	bool is_few = list_length(rules) <= MAX_CASE_RULES;

	if (rules == NIL)
		return cell;
	if (!replacements_fit_type(cell, rules))
		return is_few && mode.normalization == NORMALIZATION_EXACT
				   ? replace_by_case(cell, rules, mode, cell_text(cell))
				   : replace_by_lookup(cell, mapping);

	/* These read back from text the same under any setting. */
	if (!is_few && (cell_class(cell) == CELL_INTEGER || cell_class(cell) == CELL_NUMERIC))
		return sql_cast(replace_by_lookup(cell, mapping), getBaseType(cell->typid));
	return replace_by_case(cell, rules, mode, cell_or_null(cell));
}

static SqlExpr *
replace_substrings(SqlExpr *cell, const Mapping *mapping)
{
	SqlExpr *result = cell_text(cell);

	if (mapping->mode.normalization != NORMALIZATION_EXACT ||
		list_length(mapping->rules) > (mapping->options.first_only ? 1 : MAX_REPLACE_CALLS))
		return replace_natively(cell, mapping);

	foreach_ptr(ReplaceRule, rule, mapping->rules)
		result = sql_call(TEXTOID, "replace", result, sql_slice(rule->from),
						  sql_slice(rule->to));
	return cell_or_null(result);
}

static SqlExpr *
replaced(SqlExpr *cell, const Mapping *mapping)
{
	if (mapping->dataset_pairs)
		return replace_natively(cell, mapping);
	if (mapping->mode.matching == MATCHING_FULL_STRING)
		return replace_whole_cells(cell, spelled_for(cell, mapping));
	if (possible_rules(cell, mapping->rules, mapping->mode) == NIL)
		return cell;
	if (mapping->mode.matching == MATCHING_SUBSTRING)
		return replace_substrings(cell, mapping);
	return replace_natively(cell, mapping);
}

static Mapping
read_mapping(Pipeline *pipeline, const Step *step)
{
	MatchMode mode = {step_choice(step, "matching"), step_choice(step, "normalization"),
					  step};
	Mapping mapping = {.mode = mode,
					   .options = {mode.matching, mode.normalization,
								   step_boolean(step, "stopAfterFirstMatch")}};

	if (step_boolean(step, "useDatasetForMapping"))
		mapping.dataset_pairs = read_dataset_pairs(pipeline);
	else
		mapping.rules = read_rules(step, mode.matching);

	/* A bad pattern fails now, and not when the recipe is read. */
	if (mode.matching == MATCHING_PATTERN)
		replacer_create(mapping.rules, &mapping.options);
	return mapping;
}

static void
compile_find_replace(Pipeline *pipeline, const Step *step)
{
	Mapping mapping = read_mapping(pipeline, step);
	bool is_legacy = step_has(step, "input") && !step_has(step, "columns") &&
					 !step_has(step, "appliesTo");
	List *columns =
		is_legacy ? list_make1(step_column(pipeline, "input")) : step_scope(pipeline);
	const char *output =
		is_legacy ? step_string(step, "output") : step_scope_output(pipeline, "output");

	foreach_ptr(Column, column, columns)
		column_output(pipeline, column, output, replaced(column->value, &mapping));
}

/* clang-format off */
const Processor find_replace_processors[] = {
	{
		.name = "FindReplace",
		.summary = "Replaces values, substrings or patterns.",
		.notes = "Each rule works on the result of the one before, so to swap two values set `stopAfterFirstMatch`. "
			"With `FULL_STRING`, a `from` of `\"\"` matches empty cells; the other modes skip such rules, and empty cells. "
			"With `PATTERN`, `to` may hold `$1` and `${name}`, and `\\$` is a dollar sign. "
			"Ignoring case or accents does not change the text that is kept.\n\n"
			"Rules match the cell's text, but with `FULL_STRING` a `from` of `4` in `mapping` also finds the float or `numeric` 4.0. A typed column keeps its type if no rule can match that type, or if with `FULL_STRING` every replacement is empty or a value of the type. Otherwise it becomes text.\n\n"
			"A mapping dataset is read with each query, in the order of its primary key, else in the order in which it gives its rows.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("output", PARAM_COLUMN, nullptr, "For a single column: a new column, placed after it. By default the work is in place."),
			OPTIONAL("mapping", PARAM_OBJECTS, nullptr, "The rules, as pairs of `from` and `to`."),
			MATCHING_PARAM("matching"), NORMALIZATION_PARAM("normalization"),
			OPTIONAL("stopAfterFirstMatch", PARAM_BOOLEAN, "false", "Apply only the first rule that matches."),
			OPTIONAL("useDatasetForMapping", PARAM_BOOLEAN, "false", "Take the rules from a dataset instead."),
			OPTIONAL("mappingDatasetRef", PARAM_DATASET, nullptr, "That dataset."),
			OPTIONAL("mappingDatasetFromColumn", PARAM_COLUMN, nullptr, "Its column of values to find."),
			OPTIONAL("mappingDatasetToColumn", PARAM_COLUMN, nullptr, "Its column of replacements."),
			IGNORED("input")),
		.example = EXAMPLE({"columns": ["country"], "mapping": [{"from": "FR", "to": "France"}]}),
		.compile = compile_find_replace,
	},
	{}
};
/* clang-format on */

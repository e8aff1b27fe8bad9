/*-------------------------------------------------------------------------
 * choices.c
 *	  Processors that choose each cell from among constants and other cells.
 *
 * The result has the narrowest type that holds every choice.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "nodes/value.h"
#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "formula/formula.h"
#include "functions/types/narrowest.h"
#include "processors/conditions.h"
#include "processors/operands.h"
#include "sqlgen/date_cell.h"
#include "sqlgen/match.h"

/* A cell, or else a constant, which may be "" */
typedef struct Choice
{
	SqlExpr *cell;
	const char *constant;
} Choice;

/* In the order of ACTION_CHOICES */
typedef enum ActionKind
{
	ASSIGN_VALUE,
	ASSIGN_COLUMN,
	ASSIGN_FORMULA,
} ActionKind;

#define ACTION_CHOICES "ASSIGN_VALUE|ASSIGN_COLUMN|ASSIGN_FORMULA"

typedef struct Assignment
{
	const char *column;
	Choice *choice;
} Assignment;

static Choice *
make_choice(SqlExpr *cell, const char *constant)
{
	Choice *choice = palloc_object(Choice);

	*choice = (Choice){cell, constant};
	return choice;
}

static Oid
type_for_both(SqlExpr *a, SqlExpr *b)
{
	CellClass first = cell_class(a);
	CellClass second = cell_class(b);

	if (first != CELL_TEXT && getBaseType(a->typid) == getBaseType(b->typid))
		return getBaseType(a->typid);
	if (cell_is_temporal(a) && cell_is_temporal(b))
		return date_kind_type(Max(cell_date_kind(a), cell_date_kind(b)));
	if (!cell_is_number(a) || !cell_is_number(b))
		return TEXTOID;
	if (first == CELL_NUMERIC || second == CELL_NUMERIC)
		return NUMERICOID;
	return first == CELL_INTEGER && second == CELL_INTEGER ? INT8OID : FLOAT8OID;
}

/* For constants alone.  They are numbers or booleans only if that changes none of them. */
static Oid
type_for_constants(const List *choices)
{
	int fits = FITS_ALL;

	foreach_ptr(Choice, choice, choices)
	{
		if (choice->constant[0] != '\0')
			fits &= text_fits(choice->constant, (int) strlen(choice->constant));
	}
	if (fits == FITS_ALL || !(fits & (FITS_BOOLEAN | FITS_BIGINT | FITS_NUMERIC)))
		return TEXTOID;

	Oid typid = fits & (FITS_BOOLEAN | FITS_BIGINT) ? narrowest_type(fits) : NUMERICOID;

	foreach_ptr(Choice, choice, choices)
	{
		if (choice->constant[0] != '\0' &&
			!match_literal(sql_null(typid), choice->constant))
			return TEXTOID;
	}
	return typid;
}

static Oid
type_for_choices(const List *choices)
{
	SqlExpr *sample = nullptr;

	foreach_ptr(Choice, choice, choices)
	{
		if (choice->cell)
			sample = sql_null(type_for_both(sample ? sample : choice->cell, choice->cell));
	}
	if (sample == nullptr)
		return type_for_constants(choices);

	foreach_ptr(Choice, choice, choices)
	{
		if (choice->cell == nullptr)
			sample = cell_widened(sample, choice->constant);
	}
	return sample->typid;
}

static SqlExpr *
choice_sql(const Choice *choice, Oid typid)
{
	SqlExpr *cell = choice->cell;

	if (cell == nullptr)
		return cell_constant(choice->constant, typid);
	if (typid == TEXTOID)
		return cell_text(cell);
	if (cell_is_temporal(cell))
		return cell_as_kind(cell, cell_date_kind(sql_null(typid)));
	if (cell_class(cell) == CELL_FLOAT && typid != getBaseType(cell->typid))
		cell = cell_text(cell);
	return sql_cast(cell, typid);
}

static void
compile_coalesce(Pipeline *pipeline, const Step *step)
{
	List *columns = step_scope(pipeline);
	List *choices = NIL;
	List *values = NIL;

	foreach_ptr(Column, column, columns)
	{
		if (!column->is_absent)
			choices = lappend(choices, make_choice(column->value, nullptr));
	}
	choices = lappend(
		choices, make_choice(nullptr, step_boolean(step, "useDefaultValue")
										  ? expand_defined_variables(
												step, step_string(step, "defaultValue"))
										  : ""));

	Oid typid = type_for_choices(choices);

	foreach_ptr(Choice, choice, choices)
	{
		SqlExpr *value = choice_sql(choice, typid);

		if (choice->cell)
			values = lappend(values, cell_or_null(value));
		else if (choice->constant[0] != '\0' || values == NIL)
			values = lappend(values, value);
	}
	column_write(pipeline, step_string(step, "outputColumn"),
				 sql_call_list(typid, "coalesce", values),
				 columns ? llast(columns) : nullptr);
}

/* The rows that meet a condition, and what is written on them. */
typedef struct Branch
{
	SqlExpr *condition; /* nullptr for "else" */
	List *assignments;
} Branch;

static Choice *
read_action(Pipeline *pipeline, const ScriptValue *action, List **columns)
{
	static const char *const keys[] = {"value", "column", "formula"};
	const ScriptValue *given = script_member(action, "operator");
	ActionKind kind =
		given ? script_choice(given, "operator", ACTION_CHOICES) : ASSIGN_VALUE;
	const char *text = script_string(script_member(action, keys[kind]), keys[kind]);

	if (kind == ASSIGN_VALUE)
		return make_choice(nullptr, expand_defined_variables(pipeline->step, text));
	if (kind == ASSIGN_COLUMN)
	{
		*columns = lappend(*columns, column_read(pipeline, text));
		return make_choice(((Column *) llast(*columns))->value, nullptr);
	}

	Formula *formula = formula_compile(pipeline, text, nullptr);

	*columns = list_concat(*columns, formula->columns);
	if (formula_is_blank(formula))
		return make_choice(nullptr, "");
	return make_choice(sql_shared(formula_value(formula)), nullptr);
}

/* Actions see what earlier ones wrote, so they run on the table and are then undone. */
static Branch *
read_branch(Pipeline *pipeline, SqlExpr *condition, const ScriptValue *actions,
			List **columns)
{
	Branch *branch = palloc0_object(Branch);
	List *table = list_copy(pipeline->columns);
	List *values = NIL;

	foreach_ptr(Column, column, table)
		values = lappend(values, column->value);

	branch->condition = condition ? sql_shared(condition) : nullptr;
	foreach_ptr(ScriptValue, action, script_objects(actions, "actions"))
	{
		Assignment *assignment = palloc_object(Assignment);
		Choice *choice = assignment->choice = read_action(pipeline, action, columns);
		const char *name =
			script_string(script_member(action, "outputColumnName"), "outputColumnName");
		Column *output =
			column_write(pipeline, name,
						 choice_sql(choice, type_for_choices(list_make1(choice))), nullptr);

		assignment->column = output->name;
		branch->assignments = lappend(branch->assignments, assignment);
	}

	pipeline->columns = table;
	foreach_ptr(Column, column, table)
		column->value = list_nth(values, foreach_current_index(column));
	return branch;
}

static SqlExpr *
value_by_branch(const List *branches, const char *name, const Column *existing)
{
	List *choices = NIL;
	List *parts = NIL;

	foreach_ptr(Branch, branch, branches)
	{
		Choice *choice = make_choice(existing ? existing->value : nullptr, "");

		foreach_ptr(Assignment, assignment, branch->assignments)
		{
			if (strcmp(assignment->column, name) == 0)
				choice = assignment->choice;
		}
		choices = lappend(choices, choice);
	}

	Oid typid = type_for_choices(choices);

	foreach_ptr(Branch, branch, branches)
	{
		if (branch->condition)
			parts = lappend(parts, branch->condition);
		parts = lappend(
			parts, choice_sql(list_nth(choices, foreach_current_index(branch)), typid));
	}

	SqlExpr *otherwise = llast(parts);

	return sql_case(typid, list_delete_last(parts), otherwise);
}

static void
compile_if_rule(Pipeline *pipeline, const Step *step)
{
	const ScriptValue *rule = step_param(step, "visualIfDesc");
	List *written =
		list_concat_copy(script_objects(script_member(rule, "ifThen"), "ifThen"),
						 script_objects(script_member(rule, "elseIfThens"), "elseIfThens"));
	List *read = NIL;
	List *branches = NIL;
	List *names = NIL;

	if (script_member(rule, "ifThen") == nullptr)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("\"visualIfDesc\" lacks \"ifThen\""),
			 errhint("Give it the first branch, with a \"filter\" and its \"actions\".")));

	foreach_ptr(ScriptValue, branch, written)
	{
		SqlExpr *condition =
			visual_condition(pipeline, script_member(branch, "filter"), &read);

		branches = lappend(branches, read_branch(pipeline, condition,
												 script_member(branch, "actions"), &read));
	}
	branches = lappend(branches, read_branch(pipeline, nullptr,
											 script_member(rule, "elseActions"), &read));

	foreach_ptr(Branch, branch, branches)
	{
		foreach_ptr(Assignment, assignment, branch->assignments)
			names = list_append_unique(names, makeString(pstrdup(assignment->column)));
	}

	Column *after = step_boolean(step, "legacyPositioning")
						? nullptr
						: rightmost_column(pipeline, read);

	foreach_node(String, name, names)
	{
		Column *existing = column_target(pipeline, strVal(name));
		Column *output =
			column_write(pipeline, strVal(name),
						 value_by_branch(branches, strVal(name), existing), after);

		after = existing ? after : output;
	}
}

/* clang-format off */
const Processor choice_processors[] = {
	{
		.name = "VisualIfRule",
		.summary = "Writes columns by if, else-if and else rules.",
		.notes = "Only the first branch whose filter matches runs. Filters see the row as it entered the step, and a branch's actions run in order. "
			"Where no action writes a column, it keeps its value or is empty. New columns go after the rightmost one that the rule reads.\n\n"
			"A branch is `{\"filter\": {\"uiData\": {\"mode\", \"conditions\"}}, \"actions\": [...]}`. The mode is `&&`, `||`, or `CUSTOM` for a formula in the filter's `expression`; `SQL` is refused. "
			"A condition has `input`, `operator` and its operand, or is a group with its own `mode` and `conditions`. "
			"An action has `outputColumnName` and an `operator`: `ASSIGN_VALUE` with `value`, `ASSIGN_COLUMN` with `column`, or `ASSIGN_FORMULA` with `formula`.\n\n"
			"| Operators | Operand |\n|---|---|\n"
			"| `is empty`, `not empty`, `empty string`, `not empty string`, `true`, `false`, `empty array`, `not empty array` | |\n"
			"| `== [string]`, `!= [string]`, `== [string]i`, `contains`, `not contains`, `contains [string]i`, `not contains [string]i`, `starts with`, `ends with`, `regex` (the whole cell), `array contains`, `array not contains`, `geoWithin`, `geoContains` | `string` |\n"
			"| `==`, `!=`, `<`, `<=`, `>`, `>=`, `><` (between) or `<>` (outside), then `[number]` | `num`, `num2` |\n"
			"| `==` (the same day), `<`, `<=`, `>`, `>=` or `><`, then `[date]` | `date`, `time`, `date2`, `time2`, in UTC |\n"
			"| `==`, `!=`, `<`, `<=`, `>` or `>=`, then `[column]`; `==` or `!=`, then `[NaNcolumn]` (as text) | `col` |\n"
			"| `in` or `not in`, then `[string]`, `[number]` or `[date]` | `items` |\n\n"
			"On an empty or unreadable cell, `!=` and the `not` operators are true and the other comparisons false.",
		.params = PARAMS(
			REQUIRED("visualIfDesc", PARAM_OBJECT, "The rule: the branch `ifThen`, the branches `elseIfThens`, and `elseActions`."),
			OPTIONAL("legacyPositioning", PARAM_BOOLEAN, "false", "Put new columns at the end.")),
		.example = EXAMPLE({"visualIfDesc": {"ifThen": {"filter": {"uiData": {"mode": "&&", "conditions": [{"input": "qty", "operator": ">= [number]", "num": 2}]}}, "actions": [{"outputColumnName": "size", "operator": "ASSIGN_VALUE", "value": "bulk"}]}, "elseActions": [{"outputColumnName": "size", "operator": "ASSIGN_VALUE", "value": "single"}]}}),
		.compile = compile_if_rule,
	},
	{
		.name = "Coalesce",
		.summary = "Takes the first cell that is not empty.",
		.notes = "Both NULL and `''` are skipped. The result keeps the columns' type, is widened to hold them all and the default, or is text.",
		.params = PARAMS(SCOPE_PARAMS,
			REQUIRED("outputColumn", PARAM_COLUMN, "The result, after the last selected column."),
			OPTIONAL("useDefaultValue", PARAM_BOOLEAN, "false", "Use `defaultValue` where all are empty."),
			OPTIONAL("defaultValue", PARAM_STRING, nullptr, "That value.")),
		.example = EXAMPLE({"columns": ["city", "country"], "outputColumn": "place"}),
		.compile = compile_coalesce,
	},
	{}
};
/* clang-format on */

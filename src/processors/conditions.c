/*-------------------------------------------------------------------------
 * conditions.c
 *	  The conditions that Dataiku's editor builds from menus.
 *
 * A test does not hold on an empty or unreadable cell, so its negation does.  A
 * condition keeps the keys of operators that were tried earlier, so each test reads
 * only its own.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "formula/formula.h"
#include "functions/text/regex.h"
#include "processors/actions.h"
#include "processors/conditions.h"
#include "processors/operands.h"
#include "sqlgen/date_cell.h"
#include "sqlgen/match.h"
#include "sqlgen/postgis.h"
#include "util/suggest.h"

typedef struct Test
{
	Pipeline *pipeline;
	const ScriptValue *condition;
	SqlExpr *cell;
	const char *variant; /* from the operator's entry */
	List **columns;
} Test;

typedef struct VisualOperator
{
	const char *token;
	const char *negated_token;
	SqlExpr *(*test)(const Test *test);
	const char *variant;
} VisualOperator;

static const ScriptValue *
required_member(const ScriptValue *object, const char *key)
{
	const ScriptValue *member = script_member(object, key);

	if (member == nullptr || (member->text && member->text[0] == '\0'))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a condition lacks \"%s\"", key),
						errdetail("The condition is %s.", script_to_json(object))));
	return member;
}

static SqlExpr *
read_column(const Test *test, const char *key)
{
	Column *column = column_read(test->pipeline,
								 script_string(required_member(test->condition, key), key));

	*test->columns = lappend(*test->columns, column);
	return column->value;
}

static const char *
string_of(const Test *test, const ScriptValue *holder)
{
	return expand_defined_variables(
		test->pipeline->step, script_string(script_member(holder, "string"), "string"));
}

static SqlExpr *
matches(const Test *test, const List *values, Matching matching)
{
	MatchMode mode = {matching,
					  test->variant ? NORMALIZATION_LOWERCASE : NORMALIZATION_EXACT,
					  test->pipeline->step};

	return match_any(test->cell, values, mode);
}

static SqlExpr *
test_empty(const Test *test)
{
	return cell_is_empty(test->cell);
}

static SqlExpr *
test_boolean(const Test *test)
{
	SqlExpr *truth = cell_class(test->cell) == CELL_BOOLEAN
						 ? test->cell
						 : sql_call(BOOLOID, "prepare.to_boolean", cell_text(test->cell));

	return sql_template(BOOLOID, test->variant, truth);
}

static SqlExpr *
test_equal(const Test *test)
{
	const char *wanted = string_of(test, test->condition);

	if (wanted[0] == '\0')
		return test_empty(test);
	return matches(test, list_make1((void *) wanted), MATCHING_FULL_STRING);
}

static SqlExpr *
test_contains(const Test *test)
{
	return matches(test, list_make1((void *) string_of(test, test->condition)),
				   MATCHING_SUBSTRING);
}

static SqlExpr *
test_regex(const Test *test)
{
	const char *pattern = string_of(test, test->condition);

	/* Checked as written, since the group around it would mend "a)|(b". */
	regex_compile(pattern, 0);
	return matches(test, list_make1(psprintf("\\A(?:%s)\\z", pattern)), MATCHING_PATTERN);
}

static SqlExpr *
test_with_string(const Test *test)
{
	return sql_template(BOOLOID, test->variant, cell_or_null(cell_text(test->cell)),
						sql_typed(sql_string(string_of(test, test->condition))));
}

/* An item is a bare value, or an object like a condition, perhaps with only "string". */
static const ScriptValue *
item_member(const ScriptValue *item, const char *key)
{
	if (item->text)
		return item;
	if (script_member(item, key) == nullptr && script_member(item, "string"))
		key = "string";
	return required_member(item, key);
}

static List *
items_of(const Test *test)
{
	return script_items(script_member(test->condition, "items"));
}

static SqlExpr *
test_in_strings(const Test *test)
{
	List *values = NIL;

	foreach_ptr(ScriptValue, item, items_of(test))
		values =
			lappend(values, (void *) (item->text ? item->text : string_of(test, item)));
	return matches(test, values, MATCHING_FULL_STRING);
}

/* NaN would be above every bound. */
static SqlExpr *
number_test(SqlExpr *number, const char *op, const ScriptValue *bound)
{
	List *tests = list_make1(number_compare(number, op, script_decimal(bound, "num")));

	return sql_and(op[0] == '>'
					   ? list_concat(tests, number_compare_special(number, "<>", "NaN"))
					   : tests);
}

static SqlExpr *
number_between(SqlExpr *number, const ScriptValue *low, const ScriptValue *high)
{
	return sql_and(list_make2(number_compare(number, ">=", script_decimal(low, "num")),
							  number_test(number, "<=", high)));
}

static SqlExpr *
test_number(const Test *test)
{
	SqlExpr *number = cell_number(test->cell);
	const ScriptValue *bound = required_member(test->condition, "num");

	if (strcmp(test->variant, "=") == 0)
		return number_between(number, bound, bound);
	if (strcmp(test->variant, "inside") == 0)
		return number_between(number, bound, required_member(test->condition, "num2"));
	if (strcmp(test->variant, "outside") == 0)
		return sql_or(
			list_make2(number_test(number, "<", bound),
					   number_test(number, ">", required_member(test->condition, "num2"))));
	return number_test(number, test->variant, bound);
}

static SqlExpr *
test_in_numbers(const Test *test)
{
	SqlExpr *number = cell_number(test->cell);
	List *tests = NIL;

	foreach_ptr(ScriptValue, item, items_of(test))
		tests = lappend(tests, number_between(number, item_member(item, "num"),
											  item_member(item, "num")));
	return sql_or(tests);
}

static DateValue
read_moment(const ScriptValue *day, const ScriptValue *time)
{
	const char *clock = script_string(time, "time");
	const char *text = script_string(day, "date");
	DateValue moment;

	if (clock[0] != '\0')
		text = psprintf("%sT%s", text, clock);
	if (!date_read_iso(text, (int) strlen(text), &moment))
		ereport(ERROR, (errcode(ERRCODE_INVALID_DATETIME_FORMAT),
						errmsg("\"%s\" is not a date", text),
						errhint("Write \"date\" as yyyy-MM-dd, and \"time\" as HH:mm.")));
	return moment;
}

/* A zoneless column meets a zoneless literal, so that the TimeZone plays no part. */
static SqlExpr *
date_test(SqlExpr *date, const char *op, DateValue moment)
{
	DateKind kind = cell_date_kind(date) == DATE_INSTANT ? DATE_INSTANT : DATE_NO_ZONE;

	return sql_compare(date, op, sql_date_literal(date_as_kind(moment, kind)));
}

static SqlExpr *
is_on_day(SqlExpr *date, const ScriptValue *day)
{
	DateValue start = date_as_kind(read_moment(day, nullptr), DATE_ONLY);
	DateValue end;
	List *tests = list_make1(date_test(date, ">=", start));

	if (date_add(start, 1, DATE_UNIT_DAY, &end))
		tests = lappend(tests, date_test(date, "<", end));
	return sql_and(tests);
}

static SqlExpr *
date_cell(const Test *test)
{
	return cell_is_temporal(test->cell) ? test->cell : cell_instant(test->cell);
}

static SqlExpr *
date_bound_test(const Test *test, SqlExpr *date, const char *op, const char *day_key,
				const char *time_key)
{
	return date_test(date, op,
					 read_moment(required_member(test->condition, day_key),
								 script_member(test->condition, time_key)));
}

static SqlExpr *
test_date(const Test *test)
{
	SqlExpr *date = date_cell(test);

	if (strcmp(test->variant, "=") == 0)
		return is_on_day(date, required_member(test->condition, "date"));
	if (strcmp(test->variant, "inside") == 0)
		return sql_and(list_make2(date_bound_test(test, date, ">=", "date", "time"),
								  date_bound_test(test, date, "<=", "date2", "time2")));
	return date_bound_test(test, date, test->variant, "date", "time");
}

static SqlExpr *
test_in_dates(const Test *test)
{
	SqlExpr *date = date_cell(test);
	List *tests = NIL;

	foreach_ptr(ScriptValue, item, items_of(test))
		tests = lappend(tests, is_on_day(date, item_member(item, "date")));
	return sql_or(tests);
}

static SqlExpr *
text_comparison(SqlExpr *a, const char *op, SqlExpr *b)
{
	SqlExpr *left = sql_template(TEXTOID, "$1 COLLATE \"C\"", cell_or_null(cell_text(a)));

	/* It overrides the columns' own collations, so there is no clash to settle. */
	left->collation = InvalidOid;
	return sql_compare(left, op, cell_or_null(cell_text(b)));
}

static SqlExpr *
test_column_text(const Test *test)
{
	return text_comparison(test->cell, "=", read_column(test, "col"));
}

static SqlExpr *
test_column(const Test *test)
{
	SqlExpr *a = test->cell;
	SqlExpr *b = read_column(test, "col");
	const char *op = test->variant;

	if (cell_is_temporal(a) && cell_is_temporal(b) && cell_class(a) != cell_class(b))
		return sql_compare(cell_instant(a), op, cell_instant(b));
	if ((cell_is_number(a) || cell_is_temporal(a)) &&
		getBaseType(a->typid) == getBaseType(b->typid))
		return sql_compare(a, op, b);

	SqlExpr *as_numbers = cell_class(a) == CELL_INTEGER && cell_class(b) == CELL_INTEGER
							  ? sql_compare(a, op, b)
							  : sql_compare(cell_numeric(a), op, cell_numeric(b));

	if (cell_is_number(a) && cell_is_number(b))
		return as_numbers;
	return sql_call(BOOLOID, "coalesce", as_numbers, text_comparison(a, op, b));
}

/* The variant is a formula over the cell and the string. */
static SqlExpr *
test_array(const Test *test)
{
	return sql_call(BOOLOID, "prepare.evaluate", sql_null(BOOLOID),
					sql_string(test->variant), test->cell,
					sql_typed(sql_string(string_of(test, test->condition))));
}

static SqlExpr *
test_geometry(const Test *test)
{
	if (!postgis_is_installed())
	{
		step_unsupported(test->pipeline, POSTGIS_REASON, POSTGIS_HINT);
		return sql_boolean(false);
	}

	SqlExpr *shape = sql_typed(sql_string(string_of(test, test->condition)));

	return postgis_call(BOOLOID, test->variant, postgis_repaired(test->cell),
						postgis_repaired(shape));
}

#define IGNORING_CASE "i"

static const VisualOperator operators[] = {
	{"is empty", "not empty", test_empty},
	{"empty string", "not empty string", test_empty},
	{"true", nullptr, test_boolean, "$1 IS TRUE"},
	{"false", nullptr, test_boolean, "$1 IS FALSE"},
	{"== [string]", "!= [string]", test_equal},
	{"== [string]i", "!= [string]i", test_equal, IGNORING_CASE},
	{"contains", "not contains", test_contains},
	{"contains [string]i", "not contains [string]i", test_contains, IGNORING_CASE},
	{"starts with", "not starts with", test_with_string, "starts_with($1, $2)"},
	{"ends with", "not ends with", test_with_string, "right($1, length($2)) = $2"},
	{"regex", "not regex", test_regex},
	{"== [number]", "!= [number]", test_number, "="},
	{"> [number]", nullptr, test_number, ">"},
	{"< [number]", nullptr, test_number, "<"},
	{">= [number]", nullptr, test_number, ">="},
	{"<= [number]", nullptr, test_number, "<="},
	{">< [number]", nullptr, test_number, "inside"},
	{"<> [number]", nullptr, test_number, "outside"},
	{"== [date]", "!= [date]", test_date, "="},
	{"> [date]", nullptr, test_date, ">"},
	{"< [date]", nullptr, test_date, "<"},
	{">= [date]", nullptr, test_date, ">="},
	{"<= [date]", nullptr, test_date, "<="},
	{">< [date]", nullptr, test_date, "inside"},
	{"== [column]", "!= [column]", test_column, "="},
	{"> [column]", nullptr, test_column, ">"},
	{"< [column]", nullptr, test_column, "<"},
	{">= [column]", nullptr, test_column, ">="},
	{"<= [column]", nullptr, test_column, "<="},
	{"== [NaNcolumn]", "!= [NaNcolumn]", test_column_text},
	{"in [string]", "not in [string]", test_in_strings},
	{"in [number]", "not in [number]", test_in_numbers},
	{"in [date]", "not in [date]", test_in_dates},
	{"array contains", "array not contains", test_array,
	 "arrayContains(forEach(strval($1), item, toString(item)), strval($2))"},
	{"empty array", "not empty array", test_array, "arrayLen(strval($1)) == 0"},
	{"geoWithin", nullptr, test_geometry, "st_within"},
	{"geoContains", nullptr, test_geometry, "st_contains"},
};

static SqlExpr *
single_condition(Pipeline *pipeline, const ScriptValue *condition, List **columns)
{
	Slice space = slice_of_cstring(" ");
	Slice written =
		slice_of_cstring(script_string(required_member(condition, "operator"), "operator"));
	const char *token =
		slice_to_cstring(slice_join(slice_split(written, space, false), space));
	List *tokens = NIL;

	for (const VisualOperator *op = operators; op < operators + lengthof(operators); op++)
	{
		bool is_negated = op->negated_token && strcmp(op->negated_token, token) == 0;
		Test test = {pipeline, condition, nullptr, op->variant, columns};

		tokens = lappend(tokens, (void *) op->token);
		if (op->negated_token)
			tokens = lappend(tokens, (void *) op->negated_token);
		if (!is_negated && strcmp(op->token, token) != 0)
			continue;

		test.cell = read_column(&test, "input");
		return is_negated ? sql_is_not_true(op->test(&test)) : op->test(&test);
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown operator \"%s\" in a condition", token),
					errhint_nearest(token, tokens)));
}

static SqlExpr *
group_condition(Pipeline *pipeline, const ScriptValue *group, List **columns)
{
	const char *mode = script_string(script_member(group, "mode"), "mode");
	List *parts = NIL;

	check_stack_depth();
	if (mode[0] != '\0' && strcmp(mode, "&&") != 0 && strcmp(mode, "||") != 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("unknown mode \"%s\" in a condition", mode),
						errdetail("Valid values are &&, || and CUSTOM.")));

	foreach_ptr(ScriptValue, item,
				script_objects(script_member(group, "conditions"), "conditions"))
	{
		const ScriptValue *inner = script_member(item, "subCondition");

		if (inner == nullptr && script_member(item, "conditions"))
			inner = item;
		parts = lappend(parts, inner ? group_condition(pipeline, inner, columns)
									 : single_condition(pipeline, item, columns));
	}
	return parts && strcmp(mode, "||") == 0 ? sql_or(parts) : sql_and(parts);
}

SqlExpr *
visual_condition(Pipeline *pipeline, const ScriptValue *filter, List **columns)
{
	const ScriptValue *enabled = script_member(filter, "enabled");
	const ScriptValue *form = script_member(filter, "uiData");
	const ScriptValue *expression = script_member(filter, "expression");
	const char *mode = script_string(script_member(form, "mode"), "mode");

	if (enabled && !script_boolean(enabled, "enabled"))
		return sql_boolean(true);

	if (strcmp(mode, "SQL") == 0)
	{
		step_unsupported(pipeline,
						 "has a condition in raw SQL, which a script may not supply",
						 "Write the condition as a formula, with the mode CUSTOM.");
		return sql_boolean(false);
	}
	if (strcmp(mode, "CUSTOM") != 0 && (form || expression == nullptr))
		return group_condition(pipeline, form, columns);

	Formula *formula = formula_compile(
		pipeline, script_string(required_member(filter, "expression"), "expression"),
		nullptr);

	*columns = list_concat(*columns, formula->columns);
	return formula_condition(formula);
}

/*-------------------------------------------------------------------------
 * aggregates.c
 *	  The functions that Group and Window offer, for cells of any type.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compiler/keys.h"
#include "processors/aggregates.h"
#include "processors/operands.h"

/* The two middle values, which are one and the same in an odd count. */
#define MIDDLE_VALUES                                                                      \
	"percentile_disc('{0.5, 0.500000000001}'::float8[]) WITHIN GROUP (ORDER BY $1)"

static bool
is_arithmetic(AggregateFunction function)
{
	return function == AGGREGATE_SUM || function == AGGREGATE_AVG ||
		   function == AGGREGATE_STDDEV || function == AGGREGATE_VARIANCE ||
		   function == AGGREGATE_MEDIAN;
}

static bool
adds_intervals(AggregateFunction function, const SqlExpr *cell)
{
	return getBaseType(cell->typid) == INTERVALOID &&
		   (function == AGGREGATE_SUM || function == AGGREGATE_AVG);
}

static void
read_column(Pipeline *pipeline, Aggregate *aggregate, const char *name)
{
	if (name[0] == '\0')
	{
		if (aggregate->function != AGGREGATE_COUNT)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("function \"%s\" needs a \"column\"", aggregate->name)));
		return;
	}

	Column *column = column_read(pipeline, name);
	SqlExpr *cell = aggregate->cell = column->value;

	if (is_arithmetic(aggregate->function) && !adds_intervals(aggregate->function, cell) &&
		(cell_is_temporal(cell) || cell_class(cell) == CELL_OTHER))
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("function \"%s\" needs numbers, and column \"%s\" is of type %s",
						aggregate->name, column->name, format_type_be(cell->typid))));
	if (aggregate->output[0] == '\0')
		aggregate->output = psprintf("%s_%s", column->name, aggregate->name);
}

static int
read_number(const ScriptValue *item, const char *key, int fallback, int min)
{
	ScriptValue *given = script_member(item, key);
	int64 number = given ? script_integer(given, key) : fallback;

	if (number < min || number > PG_INT32_MAX)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("\"%s\" must be between %d and %d", key, min, PG_INT32_MAX)));
	return (int) number;
}

static Aggregate *
read_aggregate(Pipeline *pipeline, const ScriptValue *item, const char *functions)
{
	Aggregate *aggregate = palloc0_object(Aggregate);
	ScriptValue *separator = script_member(item, "separator");
	const char *column = script_string(script_member(item, "column"), "column");

	script_check_keys(item, "aggregates",
					  "function|column|output|separator|offset|buckets");
	aggregate->function =
		script_choice(script_member(item, "function"), "function", functions);
	aggregate->name = list_nth(split_choices(functions), aggregate->function);
	aggregate->output = script_string(script_member(item, "output"), "output");
	aggregate->separator = separator ? script_string(separator, "separator") : ",";
	aggregate->number = aggregate->function == AGGREGATE_NTILE
							? read_number(item, "buckets", 0, 1)
							: read_number(item, "offset", 1, 0);

	if (aggregate->function == AGGREGATE_COUNT && strcmp(column, "*") == 0 &&
		column_find(pipeline, column) == nullptr)
		column = "";
	if (aggregate->function < AGGREGATE_ROW_NUMBER)
		read_column(pipeline, aggregate, column);
	if (aggregate->output[0] == '\0')
		aggregate->output = aggregate->name;
	return aggregate;
}

List *
step_aggregates(Pipeline *pipeline, const char *functions)
{
	List *aggregates = NIL;

	foreach_ptr(ScriptValue, item, step_objects(pipeline->step, "aggregates"))
	{
		Aggregate *aggregate = read_aggregate(pipeline, item, functions);

		foreach_ptr(Aggregate, earlier, aggregates)
		{
			if (strcmp(earlier->output, aggregate->output) == 0)
				ereport(ERROR,
						(errcode(ERRCODE_DUPLICATE_COLUMN),
						 errmsg("two aggregates have the output \"%s\"", aggregate->output),
						 errhint("Give each an \"output\" of its own.")));
		}
		aggregates = lappend(aggregates, aggregate);
	}
	return aggregates;
}

/* An integer, a double precision or a numeric.  True counts as 1. */
static SqlExpr *
operand(SqlExpr *cell)
{
	if (cell_class(cell) == CELL_BOOLEAN)
		return sql_cast(cell, INT4OID);
	if (cell_class(cell) == CELL_FLOAT)
		return float_as_double(cell);
	return cell_is_number(cell) ? sql_cast(cell, getBaseType(cell->typid))
								: cell_numeric(cell);
}

static bool
is_small_integer(const SqlExpr *number)
{
	return number->typid == INT2OID || number->typid == INT4OID;
}

static SqlExpr *
arithmetic_call(AggregateFunction function, SqlExpr *cell)
{
	const char *name = list_nth(split_choices(GROUP_FUNCTIONS), function);

	if (adds_intervals(function, cell))
		return sql_call(INTERVALOID, name, cell);

	SqlExpr *number = operand(cell);

	if (number->typid == FLOAT8OID)
		return sql_call(FLOAT8OID, psprintf("prepare.exact_%s", name), number);
	return sql_call(function == AGGREGATE_SUM && is_small_integer(number) ? INT8OID
																		  : NUMERICOID,
					name, number);
}

/* The cell, or its text if min() and max() do not take its type. */
static SqlExpr *
comparable(SqlExpr *cell)
{
	Oid typid = getBaseType(cell->typid);
	bool is_taken = cell_class(cell) != CELL_OTHER || type_is_enum(typid) ||
					typid == TIMEOID || typid == TIMETZOID || typid == INTERVALOID ||
					typid == INETOID;

	return is_taken ? cell : cell_text(cell);
}

static SqlExpr *
truth_call(bool all, SqlExpr *cell)
{
	if (cell_class(cell) != CELL_BOOLEAN)
		cell = sql_call(BOOLOID, "prepare.to_boolean", cell_text(cell));
	return sql_call(BOOLOID, all ? "bool_and" : "bool_or", cell);
}

static SqlExpr *
framed(SqlExpr *call, SqlExpr *window)
{
	return window ? sql_over(call, window) : call;
}

static SqlExpr *
extreme(bool is_least, SqlExpr *cell, SqlExpr *window)
{
	if (cell_class(cell) == CELL_BOOLEAN)
		return framed(truth_call(is_least, cell), window);

	SqlExpr *key = sort_key(comparable(cell));

	return without_sort_collation(
		framed(sql_call(key->typid, is_least ? "min" : "max", key), window),
		comparable(cell));
}

/* With a nullptr window, of a group. */
SqlExpr *
aggregate_of_window(AggregateFunction function, SqlExpr *cell, SqlExpr *window)
{
	if (function == AGGREGATE_COUNT)
		return framed(cell ? sql_call(INT8OID, "count", cell_or_null(cell))
						   : sql_verbatim(INT8OID, "count(*)"),
					  window);
	if (function == AGGREGATE_MIN || function == AGGREGATE_MAX)
		return extreme(function == AGGREGATE_MIN, cell, window);
	if (function == AGGREGATE_BOOL_AND || function == AGGREGATE_BOOL_OR)
		return framed(truth_call(function == AGGREGATE_BOOL_AND, cell), window);
	return framed(arithmetic_call(function, cell), window);
}

/* Half of a small integer is exact as a float. */
static SqlExpr *
median_operand(SqlExpr *cell)
{
	SqlExpr *number = operand(cell);

	return is_small_integer(number) ? sql_cast(number, FLOAT8OID) : number;
}

/* Unlike avg(), this keeps every digit and cannot overflow. */
static SqlExpr *
exact_midpoint(SqlExpr *low, SqlExpr *high)
{
	return sql_template(NUMERICOID, "trim_scale($1 * 0.5 + $2 * 0.5)", low, high);
}

static SqlExpr *
median_of_group(SqlExpr *cell)
{
	SqlExpr *number = median_operand(cell);

	if (number->typid == FLOAT8OID)
		return sql_template(FLOAT8OID, "prepare.median() WITHIN GROUP (ORDER BY $1)",
							number);

	/* PostgreSQL computes an aggregate that is written twice once. */
	return exact_midpoint(sql_template(number->typid, "(" MIDDLE_VALUES ")[1]", number),
						  sql_template(number->typid, "(" MIDDLE_VALUES ")[2]", number));
}

SqlExpr *
aggregate_of_group(AggregateFunction function, SqlExpr *cell)
{
	if (function == AGGREGATE_COUNT_DISTINCT)
		return sql_template(INT8OID, "count(DISTINCT $1)", sort_key(cell));
	if (function == AGGREGATE_MEDIAN)
		return median_of_group(cell);
	if (function != AGGREGATE_MODE)
		return aggregate_of_window(function, cell, nullptr);

	SqlExpr *key = sort_key(cell);

	return without_sort_collation(
		sql_template(key->typid, "mode() WITHIN GROUP (ORDER BY $1)", key), cell);
}

static SqlExpr *
filtered_over(SqlExpr *call, SqlExpr *condition, const List *partition)
{
	return sql_over(sql_template(call->typid, "$1 FILTER (WHERE $2)", call, condition),
					sql_window(partition, NIL, nullptr));
}

static SqlExpr *
position_by(const char *call, SqlExpr *key, const List *partition)
{
	return sql_over(sql_verbatim(INT8OID, call),
					sql_window(partition, list_make1(key), nullptr));
}

static SqlExpr *
median_of_partition(SqlExpr *cell, const List *partition)
{
	SqlExpr *number = median_operand(cell);
	SqlExpr *is_middle =
		sql_template(BOOLOID, "2 * $1 - $2 BETWEEN 0 AND 2",
					 position_by("row_number()", number, partition),
					 aggregate_of_partition(AGGREGATE_COUNT, number, partition));

	if (number->typid == FLOAT8OID)
		return filtered_over(arithmetic_call(AGGREGATE_AVG, number), is_middle, partition);
	return exact_midpoint(
		filtered_over(sql_call(number->typid, "min", number), is_middle, partition),
		filtered_over(sql_call(number->typid, "max", number), is_middle, partition));
}

static SqlExpr *
mode_of_partition(SqlExpr *cell, const List *partition)
{
	SqlExpr *key = sort_key(cell);
	SqlExpr *frequency =
		aggregate_of_partition(AGGREGATE_COUNT, cell, lappend(list_copy(partition), key));
	SqlExpr *value = cell_or_null(group_key(cell));

	return sql_over(sql_call(value->typid, "first_value", value),
					sql_window(partition, list_make2(descending(frequency), key), nullptr));
}

SqlExpr *
aggregate_of_partition(AggregateFunction function, SqlExpr *cell, const List *partition)
{
	if (function == AGGREGATE_MEDIAN)
		return median_of_partition(cell, partition);
	if (function == AGGREGATE_MODE)
		return mode_of_partition(cell, partition);
	if (function != AGGREGATE_COUNT_DISTINCT)
		return aggregate_of_window(function, cell, sql_window(partition, NIL, nullptr));

	SqlExpr *highest =
		sql_call(INT8OID, "max", position_by("dense_rank()", sort_key(cell), partition));

	return sql_call(INT8OID, "coalesce",
					filtered_over(highest, cell_is_filled(cell), partition),
					sql_integer(0));
}

/*-------------------------------------------------------------------------
 * statistics.c
 *	  Processors that need a statistic of the whole column.
 *
 * The statistic is part of the view, so it follows the data.  Over a plain scan
 * of a table it comes from a subquery: reading twice is quicker than sorting whole
 * rows, and a reader's filters still reach the indexes.  Rows that are costly or
 * impossible to produce twice go through window functions instead.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "utils/lsyscache.h"

#include "compiler/keys.h"
#include "compiler/processor.h"
#include "processors/aggregates.h"
#include "processors/cast.h"
#include "processors/operands.h"

/* A subquery repeats earlier ones, so this keeps a chain of them from doubling. */
constexpr int MAX_SUBQUERY_LENGTH = 2000;

/* Each subquery costs the parser memory for every column of the source. */
constexpr int MAX_REREAD_COLUMNS = 20'000;

/* The current rows again, with the value as c1; nullptr unless that is cheap and safe. */
static SqlExpr *
second_reading(Pipeline *pipeline, SqlExpr *value)
{
	char kind = get_rel_relkind(pipeline->request->source);

	if ((kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE &&
		 kind != RELKIND_MATVIEW) ||
		pipeline->query->last_pinned >= 0 || pipeline->query->joins > 0)
		return nullptr;

	pipeline->reread_columns += list_length(pipeline->columns);
	if (pipeline->reread_columns > MAX_REREAD_COLUMNS)
		return nullptr;

	char *rows = pipeline_select(pipeline, list_make1(pipeline_value(pipeline, value)));

	return strlen(rows) <= MAX_SUBQUERY_LENGTH ? sql_verbatim(InvalidOid, rows) : nullptr;
}

static SqlExpr *
reread_value(const SqlExpr *value)
{
	SqlExpr *column = sql_verbatim(value->typid, "c1");

	column->collation = value->collation;
	return column;
}

/* One NaN must not become the value of every empty cell. */
static SqlExpr *
finite_number(SqlExpr *cell)
{
	List *tests = list_concat(number_compare_special(cell, ">", "-Infinity"),
							  number_compare_special(cell, "<", "Infinity"));

	return tests ? sql_if(sql_and(tests), cell, nullptr) : cell_number(cell);
}

/* A type that holds both the cell and a mean of such cells. */
static Oid
type_with_fractions(const SqlExpr *cell)
{
	Oid typid = getBaseType(cell->typid);

	if (cell_class(cell) == CELL_INTEGER)
		return typid == INT8OID ? NUMERICOID : FLOAT8OID;
	return cell_class(cell) == CELL_TEXT ? TEXTOID : typid;
}

static SqlExpr *
statistic_as(Oid typid, SqlExpr *statistic)
{
	/* A mean of tiny reals can be too small for a real. */
	if (typid == FLOAT4OID)
		return cell_try_cast(
			sql_template(NUMERICOID, "round($1::numeric, 44)", cell_text(statistic)),
			typid);
	return sql_cast(statistic, typid);
}

static SqlExpr *
filled_with_number(Pipeline *pipeline, AggregateFunction function, SqlExpr *cell)
{
	Oid typid = type_with_fractions(cell);
	SqlExpr *number = finite_number(cell);
	SqlExpr *rows = second_reading(pipeline, number);
	SqlExpr *filler = rows ? aggregate_of_group(function, reread_value(number))
						   : aggregate_of_partition(function, number, NIL);

	if (filler->typid == NUMERICOID && typid != FLOAT8OID && function == AGGREGATE_AVG)
		filler = sql_call(NUMERICOID, "trim_scale", filler);
	filler = statistic_as(typid, filler);

	/* The conversions go inside the subquery, where they run once. */
	if (rows)
		filler = sql_template(typid, "(SELECT $1 FROM ($2) AS whole)", filler, rows);
	return sql_call(typid, "coalesce", sql_cast(cell_or_null(cell), typid), filler);
}

/*
 * Counting in a hash table is quicker than mode(), which sorts.  Empty cells are counted
 * too and ranked last, which spares a test of each row.
 */
static SqlExpr *
most_frequent(SqlExpr *value, SqlExpr *rows)
{
	SqlExpr *filled = cell_or_null(value);

	return sql_template(
		filled->typid,
		"(SELECT $1 FROM ($2) AS whole GROUP BY c1 ORDER BY $3, count(*) DESC, $4 LIMIT 1)",
		filled, rows, cell_is_empty(value), sort_key(value));
}

static SqlExpr *
filled_with_mode(Pipeline *pipeline, SqlExpr *cell)
{
	SqlExpr *key = cell_class(cell) == CELL_TEXT ? cell_text(cell) : group_key(cell);
	SqlExpr *rows = second_reading(pipeline, key);
	SqlExpr *mode = rows ? most_frequent(reread_value(key), rows)
						 : aggregate_of_partition(AGGREGATE_MODE, key, NIL);

	return from_group_key(cell, sql_call(mode->typid, "coalesce", cell_or_null(key), mode));
}

static void
compile_fill_computed(Pipeline *pipeline, const Step *step)
{
	bool has_scope = step_has(step, "appliesTo") || step_has(step, "columns") ||
					 !step_has(step, "column");
	AggregateFunction function =
		step_chose(step, "mode", "MEAN") ? AGGREGATE_AVG : AGGREGATE_MEDIAN;

	foreach_ptr(Column, column,
				has_scope ? step_scope(pipeline)
						  : list_make1(step_column(pipeline, "column")))
	{
		if (step_chose(step, "mode", "MODE"))
			column_update(pipeline, column, filled_with_mode(pipeline, column->value));
		else if (cell_is_number(column->value) || cell_class(column->value) == CELL_TEXT)
			column_update(pipeline, column,
						  filled_with_number(pipeline, function, column->value));
	}
}

/* Does a value stay, given what ranks before it and the number of filled cells? */
static SqlExpr *
ranks_high_enough(const Step *step, SqlExpr *values_before, SqlExpr *rows_before,
				  SqlExpr *total)
{
	if (step_chose(step, "thresholdMode", "COUNT"))
		return sql_compare(
			values_before, "<",
			sql_integer(step_integer_between(step, "countThreshold", 0, PG_INT32_MAX)));

	const char *ratio = step_decimal(step, "cumRatioThreshold");

	if (compare_decimals(ratio, "0") < 0 || compare_decimals(ratio, "1") > 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"cumRatioThreshold\" must be between 0 and 1")));
	return sql_compare(rows_before,
					   "<=", sql_operator(NUMERICOID, total, "*", sql_decimal(ratio)));
}

static SqlExpr *
is_frequent_by_window(const Step *step, SqlExpr *key)
{
	SqlExpr *frequency =
		aggregate_of_partition(AGGREGATE_COUNT, key, list_make1(sort_key(key)));
	SqlExpr *ranking =
		sql_window(NIL, list_make2(descending(frequency), sort_key(key)), nullptr);

	return ranks_high_enough(
		step,
		sql_template(INT8OID, "$1 - 1",
					 sql_over(sql_verbatim(INT8OID, "dense_rank()"), ranking)),
		sql_template(INT8OID, "$1 - 1", sql_over(sql_verbatim(INT8OID, "rank()"), ranking)),
		aggregate_of_partition(AGGREGATE_COUNT, key, NIL));
}

/* The values that stay, as a subquery with the column c1. */
static SqlExpr *
frequent_values(const Step *step, SqlExpr *key, SqlExpr *rows)
{
	SqlExpr *value = reread_value(key);
	SqlExpr *stays =
		ranks_high_enough(step, sql_verbatim(INT8OID, "count(*) OVER w - 1"),
						  sql_verbatim(NUMERICOID, "sum(count(*)) OVER w - count(*)"),
						  sql_verbatim(NUMERICOID, "sum(count(*)) OVER ()"));

	return sql_template(
		InvalidOid,
		"(SELECT c1 FROM (SELECT c1, $1 AS stays FROM ($2) AS whole WHERE $3 GROUP BY c1"
		" WINDOW w AS (ORDER BY count(*) DESC, $4)) AS ranked WHERE stays)",
		stays, rows, sql_commas(list_make1(cell_is_filled(value))), sort_key(value));
}

/* A join, since IN (subquery) turns quadratic when the planner expects many values. */
static SqlExpr *
is_frequent_by_join(Pipeline *pipeline, SqlExpr *key, SqlExpr *rows)
{
	SqlJoin *join = sql_join(pipeline->query, "LEFT JOIN",
							 frequent_values(pipeline->step, key, rows), nullptr);
	SqlExpr *match = sql_join_column(join, "c1", key->typid, -1, key->collation);

	join->on = sql_compare(key, "=", match);
	pipeline_join(pipeline, join);
	return sql_compare(match, "IS NOT", sql_verbatim(InvalidOid, "NULL"));
}

static void
compile_merge_long_tail(Pipeline *pipeline, const Step *step)
{
	const char *replacement = step_string(step, "replacementValue");
	List *columns = step_scope(pipeline);
	List *keys = NIL;
	List *readings = NIL;

	/* All read the rows as they are before the first join. */
	foreach_ptr(Column, column, columns)
	{
		SqlExpr *cell = column->value;

		keys = lappend(keys, cell_class(cell) == CELL_OTHER || cell_class(cell) == CELL_TEXT
								 ? cell_text(cell)
								 : cell);
		readings = lappend(readings, second_reading(pipeline, llast(keys)));
	}

	foreach_ptr(Column, column, columns)
	{
		SqlExpr *key = list_nth(keys, foreach_current_index(column));
		SqlExpr *rows = list_nth(readings, foreach_current_index(column));
		SqlExpr *is_frequent = rows ? is_frequent_by_join(pipeline, key, rows)
									: is_frequent_by_window(step, key);
		SqlExpr *widened = cell_widened(column->value, replacement);

		column_update(pipeline, column,
					  sql_if(sql_or(list_make2(is_frequent, cell_is_empty(column->value))),
							 widened, cell_constant(replacement, widened->typid)));
	}
}

static void
compile_ntile(Pipeline *pipeline, const Step *step)
{
	SqlExpr *buckets = sql_integer(step_integer_between(step, "n", 1, PG_INT32_MAX));
	List *columns = step_scope(pipeline);
	List *ties = columns ? tie_breakers(pipeline) : NIL;

	foreach_ptr(Column, column, columns)
	{
		List *order = list_make1(sort_key(column->value));

		if (cell_class(column->value) == CELL_TEXT)
			order = lcons(cell_numeric(column->value), order);

		SqlExpr *bucket = sql_over(sql_call(INT4OID, "ntile", buckets),
								   sql_window(NIL, list_concat(order, ties), nullptr));

		column_output(pipeline, column, step_scope_output(pipeline, "outCol"),
					  sql_cast(bucket, INT8OID));
	}
}

/* clang-format off */
const Processor statistics_processors[] = {
	{
		.name = "FillEmptyWithComputedValue",
		.summary = "Fills empty cells with the column's mean, median or most frequent value.",
		.notes = "The value is computed at each read, over the rows that reach this step. Mean and median skip what is not a finite number, "
			"and make an integer column `double precision`, or `numeric` if it was `bigint`. The median of an even count is the midpoint. "
			"Of equally frequent values the smallest wins.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("column", PARAM_COLUMN, nullptr, "One column, in place of `columns`."),
			CHOICE("mode", "MEAN|MEDIAN|MODE", nullptr, "The value to fill with.")),
		.example = EXAMPLE({"columns": ["price"], "mode": "MEDIAN"}),
		.compile = compile_fill_computed,
	},
	{
		.name = "MergeLongTailValues",
		.summary = "Replaces all but the most frequent values.",
		.notes = "Values are counted at each read, and ranked by frequency, then by value. Empty cells are not counted, and stay. "
			"With `CUM_RATIO`, the value that takes the running share above the ratio is the last to stay.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("thresholdMode", "COUNT|CUM_RATIO", nullptr, "Keep a number of values, or a share of the rows."),
			OPTIONAL("countThreshold", PARAM_INTEGER, "10", "With `COUNT`: how many values stay."),
			OPTIONAL("cumRatioThreshold", PARAM_NUMBER, "0.8", "With `CUM_RATIO`: the share, from 0 to 1."),
			OPTIONAL("replacementValue", PARAM_STRING, nullptr, "What the other values become.")),
		.example = EXAMPLE({"columns": ["country"], "thresholdMode": "COUNT", "countThreshold": 1, "replacementValue": "other"}),
		.compile = compile_merge_long_tail,
	},
	{
		.name = "ComputeNTile",
		.summary = "Numbers the rows into buckets of equal size, by the value of a column.",
		.notes = "Buckets run from 1, for the lowest values. In a text column the numbers come first, by value, then other text. "
			"Empty cells come last, and get a bucket too. Equal values may fall in two buckets, by the row order.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("n", PARAM_INTEGER, "100", "The number of buckets."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "For a single column: the result, after it; else in place.")),
		.example = EXAMPLE({"columns": ["price"], "n": 4, "outCol": "quartile"}),
		.compile = compile_ntile,
	},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * window.c
 *	  The step that adds running totals, ranks and neighbouring values.
 *
 * Whatever tells tied rows apart sorts by tie_breakers() too, so that no result
 * depends on the plan.  Ranks and range frames treat tied rows alike.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"
#include "utils/timestamp.h"

#include "compiler/keys.h"
#include "compiler/processor.h"
#include "functions/common/cell_text.h"
#include "functions/numbers/number.h"
#include "functions/types/convert.h"
#include "processors/aggregates.h"
#include "processors/cast.h"
#include "processors/operands.h"
#include "sqlgen/date_cell.h"

/* With offsets and times within these, a frame's edge is always a valid timestamp. */
constexpr int MAX_OFFSET_YEARS = 1000;
#define SAFE_TIMES "'3700-01-01 BC' AND '293000-01-01'"

typedef struct SortColumn
{
	SqlExpr *cell;
	bool is_descending;
} SortColumn;

typedef struct Window
{
	List *partition;
	List *order;		/* ORDER BY items, which may leave ties */
	SqlExpr *frame;		/* or nullptr */
	SqlExpr *range_key; /* in a range frame, what the offsets are measured on */
	List *peers;		/* and the values on which its tied rows agree */
} Window;

typedef enum OffsetKind
{
	OFFSET_ROWS,
	OFFSET_NUMBER,
	OFFSET_TIME,
} OffsetKind;

static List *
sort_columns(Pipeline *pipeline, const Step *step)
{
	List *columns = NIL;

	foreach_ptr(ScriptValue, item, script_items(step_param(step, "orderBy")))
	{
		SortColumn *column = palloc_object(SortColumn);
		ScriptValue *name = item;

		if (item->kind == SCRIPT_OBJECT)
		{
			script_check_keys(item, "orderBy", "column|descending");
			name = script_member(item, "column");
		}
		if (name == nullptr)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("each object in \"orderBy\" needs a \"column\"")));
		column->cell = column_read(pipeline, script_string(name, "orderBy"))->value;
		column->is_descending =
			script_boolean(script_member(item, "descending"), "descending");
		columns = lappend(columns, column);
	}
	return columns;
}

static SqlExpr *
order_item(const SortColumn *column, SqlExpr *key)
{
	return column->is_descending ? descending(key) : key;
}

/* The text of an offset; nullptr for no limit. */
static const char *
offset_text(const ScriptValue *frame, const char *name, const char *fallback)
{
	const char *text = script_string(script_member(frame, name), name);

	if (text[0] == '\0')
		return fallback;
	return pg_strcasecmp(text, "unbounded") == 0 ? nullptr : text;
}

static bool
is_number(const char *text)
{
	return parse_numeric(text, (int) strlen(text)) != nullptr;
}

static bool
is_integer(const char *text)
{
	return convert_constant(text, INT8OID) != nullptr;
}

/* No limit counts as above zero. */
static int
offset_sign(const char *text)
{
	if (text && is_number(text))
		return compare_decimals(text, "0");
	return text && text[0] == '-' ? -1 : 1;
}

[[noreturn]] static void
bad_offset(const char *name, const char *text, const char *expected)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"%s\" must be %s", name, expected),
					errdetail("Its value is \"%s\".", text)));
}

/* A bare number is so many days. */
static SqlExpr *
time_offset(const char *name, const char *text)
{
	const char *input =
		convert_constant(is_number(text) ? psprintf("%s days", text) : text, INTERVALOID);

	if (input == nullptr || strchr(input, '-') || strstr(input, "infinity"))
		bad_offset(name, text, "an interval such as \"7 days\"");

	Interval *span = DatumGetIntervalP(
		DirectFunctionCall3(interval_in, CStringGetDatum(input),
							ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));

	if ((double) span->month / MONTHS_PER_YEAR +
			(span->day + (double) span->time / USECS_PER_DAY) / DAYS_PER_YEAR >
		MAX_OFFSET_YEARS)
		bad_offset(name, text, psprintf("at most %d years", MAX_OFFSET_YEARS));

	/* In UTC a day is 24 hours, which the server adds without taking the date apart. */
	span->time += span->day * USECS_PER_DAY;
	span->day = 0;

	CellWriter *writer = cell_writer(INTERVALOID, CurrentMemoryContext);

	return sql_literal(slice_to_cstring(cell_slice(writer, IntervalPGetDatum(span))),
					   INTERVALOID);
}

static SqlExpr *
number_offset(const char *name, const char *text, OffsetKind kind, const SqlExpr *key)
{
	Oid typid = INT8OID;

	if (kind == OFFSET_NUMBER && cell_class(key) != CELL_INTEGER)
		typid = cell_class(key) == CELL_FLOAT ? FLOAT8OID : NUMERICOID;

	const char *input =
		is_number(text) && text[0] != '-' ? convert_constant(text, typid) : nullptr;

	if (input == nullptr)
		bad_offset(name, text, kind == OFFSET_ROWS ? "a whole number of rows" : "a number");
	return typid == INT8OID ? sql_decimal(input) : sql_literal(input, typid);
}

/* One edge of the frame.  A negative offset lies on the other side of the row. */
static SqlExpr *
frame_edge(const char *text, bool is_start, OffsetKind kind, const SqlExpr *key)
{
	const char *name = is_start ? "preceding" : "following";

	if (text == nullptr)
		return sql_verbatim(InvalidOid,
							is_start ? "UNBOUNDED PRECEDING" : "UNBOUNDED FOLLOWING");
	if (offset_sign(text) == 0)
		return sql_verbatim(InvalidOid, "CURRENT ROW");

	bool is_negative = text[0] == '-';
	SqlExpr *offset = kind == OFFSET_TIME
						  ? time_offset(name, text + is_negative)
						  : number_offset(name, text + is_negative, kind, key);

	return sql_commas(list_make1(sql_template(
		InvalidOid, is_start != is_negative ? "$1 PRECEDING" : "$1 FOLLOWING", offset)));
}

/* In UTC, since the length of a day in a timestamptz frame depends on TimeZone. */
static SqlExpr *
time_key(SqlExpr *cell)
{
	SqlExpr *time = cell;

	if (cell_class(cell) == CELL_TEXT)
		time = sql_shared(cell_try_cast(cell, TIMESTAMPOID));
	else if (cell_class(cell) != CELL_DATE)
		time = cell_timestamp(cell);
	return sql_if(
		sql_template(BOOLOID, "$1 BETWEEN " SAFE_TIMES " OR NOT isfinite($1)", time), time,
		nullptr);
}

/*
 * A number, or a date in days, far beyond the numbers.  With a fixed scale, times that
 * are whole days apart round alike.
 */
static SqlExpr *
number_or_days(SqlExpr *text)
{
	return sql_template(NUMERICOID,
						"coalesce($1, round(extract(epoch FROM $2) + 1e40, 20) / 86400)",
						cell_numeric(text), cell_try_cast(text, TIMESTAMPOID));
}

static bool
is_distance(const char *offset)
{
	return offset && offset_sign(offset) != 0;
}

static OffsetKind
choose_range_key(Window *window, const List *columns, const char *start, const char *end)
{
	if (list_length(columns) != 1)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a range frame needs exactly one column in \"orderBy\"")));

	SortColumn *column = linitial(columns);
	SqlExpr *cell = column->cell;
	bool has_interval = (start && !is_number(start)) || (end && !is_number(end));
	bool has_fraction = (start && !is_integer(start)) || (end && !is_integer(end));
	bool is_time =
		cell_is_temporal(cell) || (cell_class(cell) == CELL_TEXT && has_interval);

	if (is_time)
		window->range_key = time_key(cell);
	else if (cell_class(cell) == CELL_FLOAT)
		window->range_key = float_as_double(cell);
	else if (cell_is_number(cell))
		window->range_key = has_fraction ? cell_numeric(cell) : cell;
	else if (cell_class(cell) == CELL_TEXT)
		window->range_key = number_or_days(cell);
	else
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("a range frame needs numbers or dates in \"orderBy\"")));

	window->range_key = sql_shared(window->range_key);
	window->peers = list_make1(window->range_key);

	/* With no distance to measure, other text has its place too. */
	if (cell_class(cell) == CELL_TEXT && !is_distance(start) && !is_distance(end))
		window->peers = lappend(window->peers, sql_if(cell_is_empty(window->range_key),
													  sort_key(cell), nullptr));
	window->order = NIL;
	foreach_ptr(SqlExpr, key, window->peers)
		window->order = lappend(window->order, order_item(column, key));
	return is_time ? OFFSET_TIME : OFFSET_NUMBER;
}

static void
read_frame(Window *window, const ScriptValue *frame, const List *columns)
{
	script_check_keys(frame, "frame", "mode|preceding|following");

	bool is_range = script_member(frame, "mode") &&
					script_choice(script_member(frame, "mode"), "mode", "rows|range") == 1;
	const char *start = offset_text(frame, "preceding", nullptr);
	const char *end = offset_text(frame, "following", "0");
	OffsetKind kind =
		is_range ? choose_range_key(window, columns, start, end) : OFFSET_ROWS;

	if (offset_sign(start) + offset_sign(end) < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the frame ends before it starts")));
	window->frame = sql_template(
		InvalidOid, is_range ? "RANGE BETWEEN $1 AND $2" : "ROWS BETWEEN $1 AND $2",
		frame_edge(start, true, kind, window->range_key),
		frame_edge(end, false, kind, window->range_key));
}

static List *
total_order(Pipeline *pipeline, const Window *window)
{
	return window->order ? list_concat_copy(window->order, tie_breakers(pipeline))
						 : total_row_order(pipeline);
}

/* The window for a function that sees the frame; "fallback" stands in for none. */
static SqlExpr *
framed_window(Pipeline *pipeline, const Window *window, const char *fallback)
{
	if (window->range_key || (window->frame == nullptr && fallback == nullptr))
		return sql_window(window->partition, window->order, window->frame);
	return sql_window(window->partition, total_order(pipeline, window),
					  window->frame ? window->frame : sql_verbatim(InvalidOid, fallback));
}

#define WHOLE_PARTITION "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"

static SqlExpr *
edge_value(Pipeline *pipeline, const Window *window, const Aggregate *aggregate)
{
	const char *function =
		aggregate->function == AGGREGATE_FIRST ? "first_value" : "last_value";
	SqlExpr *cell = cell_or_null(aggregate->cell);

	/* A range frame sorts by one key, so the rows that it ties agree on a value first. */
	if (window->range_key)
		cell = sql_over(sql_call(cell->typid, function, cell),
						sql_window(list_concat_copy(window->partition, window->peers),
								   tie_breakers(pipeline),
								   sql_verbatim(InvalidOid, WHOLE_PARTITION)));
	return sql_over(sql_call(cell->typid, function, cell),
					framed_window(pipeline, window, WHOLE_PARTITION));
}

[[noreturn]] static void
refuse_frame(const Aggregate *aggregate, const char *frame)
{
	ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("function \"%s\" does not take %s", aggregate->name, frame),
					errhint("Move it to a Window step of its own.")));
}

static SqlExpr *
over_total_order(Pipeline *pipeline, const Window *window, SqlExpr *call)
{
	return sql_over(call,
					sql_window(window->partition, total_order(pipeline, window), nullptr));
}

static SqlExpr *
rank_value(Pipeline *pipeline, const Window *window, const Aggregate *aggregate)
{
	Oid typid = aggregate->function >= AGGREGATE_PERCENT_RANK ? FLOAT8OID : INT8OID;

	return sql_over(sql_call(typid, aggregate->name),
					sql_window(window->partition,
							   window->order ? window->order : pipeline_row_order(pipeline),
							   nullptr));
}

static SqlExpr *
window_value(Pipeline *pipeline, const Window *window, const Aggregate *aggregate)
{
	SqlExpr *cell = aggregate->cell;

	switch (aggregate->function)
	{
		case AGGREGATE_COUNT_DISTINCT:
		case AGGREGATE_MEDIAN:
		case AGGREGATE_MODE:
			if (window->frame)
				refuse_frame(aggregate, "a frame");
			return aggregate_of_partition(aggregate->function, cell, window->partition);
		case AGGREGATE_FIRST:
		case AGGREGATE_LAST:
			return edge_value(pipeline, window, aggregate);
		case AGGREGATE_CONCAT:
			if (window->range_key)
				refuse_frame(aggregate, "a range frame");
			return sql_over(sql_call(TEXTOID, "string_agg", cell_or_null(cell_text(cell)),
									 sql_string(aggregate->separator)),
							framed_window(pipeline, window,
										  window->order ? "ROWS UNBOUNDED PRECEDING"
														: WHOLE_PARTITION));
		case AGGREGATE_LAG:
		case AGGREGATE_LEAD:
			cell = cell_or_null(cell);
			return over_total_order(pipeline, window,
									sql_call(cell->typid, aggregate->name, cell,
											 aggregate->number == 1
												 ? nullptr
												 : sql_integer(aggregate->number)));
		case AGGREGATE_ROW_NUMBER:
			return over_total_order(pipeline, window,
									sql_verbatim(INT8OID, "row_number()"));
		case AGGREGATE_NTILE:
			return sql_cast(over_total_order(
								pipeline, window,
								sql_call(INT4OID, "ntile", sql_integer(aggregate->number))),
							INT8OID);
		case AGGREGATE_RANK:
		case AGGREGATE_DENSE_RANK:
		case AGGREGATE_PERCENT_RANK:
		case AGGREGATE_CUME_DIST:
			return rank_value(pipeline, window, aggregate);
		default:
			return aggregate_of_window(aggregate->function, cell,
									   framed_window(pipeline, window, nullptr));
	}
}

static void
compile_window(Pipeline *pipeline, const Step *step)
{
	Window window = {};
	List *columns = sort_columns(pipeline, step);
	List *aggregates = step_aggregates(pipeline, WINDOW_FUNCTIONS);
	List *values = NIL;

	foreach_ptr(Column, column, step_columns(pipeline, "partitionBy"))
		window.partition = lappend(window.partition, group_key(column->value));
	foreach_ptr(SortColumn, column, columns)
		window.order = lappend(window.order, order_item(column, sort_key(column->cell)));
	if (step_has(step, "frame"))
		read_frame(&window, step_param(step, "frame"), columns);

	/* Every function sees the columns as they were before the step. */
	foreach_ptr(Aggregate, aggregate, aggregates)
		values = lappend(values, window_value(pipeline, &window, aggregate));
	foreach_ptr(Aggregate, aggregate, aggregates)
		column_write(pipeline, aggregate->output,
					 list_nth(values, foreach_current_index(aggregate)), nullptr);
}

/* clang-format off */
const Processor window_processors[] = {
	{
		.name = "Window",
		.summary = "Adds running or moving aggregates, ranks, and values from neighbouring rows.",
		.notes = "Takes the functions of `Group`, and `lag` and `lead` (with an `offset`, by default 1), `row_number`, `rank`, `dense_rank`, "
			"`percent_rank`, `cume_dist` and `ntile` (with `buckets`). Outputs go at the end. Empty cells sort last in either direction, "
			"text sorts by code point unless its column has a collation, and the row order breaks ties.\n\n"
			"Without a frame, an aggregate covers the partition, or with `orderBy` all rows up to this one and those tied with it. "
			"`first` and `last` then cover the partition; `count_distinct`, `median` and `mode` always do.\n\n"
			"A frame has a `mode`, `rows` or `range`, and reaches from `preceding` (by default `unbounded`) to `following` (by default 0). "
			"A negative offset lies on the other side: `\"following\": -1` ends before this row. "
			"A range is measured on the one `orderBy` column, in numbers or in intervals such as `7 days`, in UTC. A bare number over dates, typed or as text, is days. "
			"Cells that cannot be measured are one group, at the end.",
		.params = PARAMS(
			OPTIONAL("partitionBy", PARAM_COLUMNS, nullptr, "Rows are seen only by those with the same values here."),
			OPTIONAL("orderBy", PARAM_COLUMNS, nullptr, "Names, or objects with `column` and `descending`."),
			OPTIONAL("frame", PARAM_OBJECT, nullptr, "The rows that an aggregate covers: `mode`, `preceding`, `following`."),
			REQUIRED("aggregates", PARAM_OBJECTS, "Each has a `function`, a `column` and an `output`.")),
		.example = EXAMPLE({"orderBy": ["day"], "frame": {"mode": "range", "preceding": "6 days"}, "aggregates": [{"function": "sum", "column": "qty", "output": "week_qty"}]}),
		.compile = compile_window,
	},
	{}
};
/* clang-format on */

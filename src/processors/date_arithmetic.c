/*-------------------------------------------------------------------------
 * date_arithmetic.c
 *	  Processors that add to dates, truncate them and subtract them.
 *
 * Built-in operators serve where a comparison can keep them from overflowing.
 * Text may hold a different kind of date in each row, so it stays text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/int.h"

#include "compiler/processor.h"
#include "processors/date_params.h"
#include "processors/holidays.h"

static SqlExpr *
unit_name(DateUnit unit)
{
	return sql_string(date_unit_names[unit]);
}

static SqlExpr *
difference_end(Pipeline *pipeline, const Step *step)
{
	if (step_chose(step, "compareTo", "COLUMN"))
		return cell_date_argument(step_column(pipeline, "input2")->value);
	if (step_chose(step, "compareTo", "NOW"))
	{
		step_varies(pipeline, "the clock");
		return sql_verbatim(TIMESTAMPTZOID, "now()");
	}

	step_require(step, "refDate");
	return sql_date_literal(step_date(step_string(step, "refDate"), "refDate"));
}

static SqlExpr *
plain_difference(SqlExpr *start, SqlExpr *end, DateUnit unit)
{
	if (start->typid == DATEOID && end->typid == DATEOID && unit == DATE_UNIT_DAY)
		return sql_template(
			INT8OID, "CASE WHEN isfinite($1) AND isfinite($2) THEN ($2 - $1)::bigint END",
			start, end);
	return sql_call(INT8OID, "prepare.date_difference", start, end, unit_name(unit));
}

/* nullptr if the step is unsupported. */
static SqlExpr *
working_difference(Pipeline *pipeline, SqlExpr *start, SqlExpr *end, DateUnit unit)
{
	const Step *step = pipeline->step;
	SqlExpr *calendar = step_calendar(pipeline);
	SqlExpr *holidays = step_boolean(step, "excludeHolidays")
							? bank_holiday_array(pipeline, calendar)
							: sql_array(DATEOID, NIL);
	SqlExpr *zone = holidays ? step_zone(pipeline, calendar) : nullptr;

	if (zone == nullptr)
		return nullptr;
	return sql_call(INT8OID, "prepare.working_difference", start, end, holidays, calendar,
					sql_boolean(step_boolean(step, "excludeWeekends")), unit_name(unit),
					zone);
}

static void
compile_difference(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "input1");
	DateUnit unit = step_choice(step, "outputUnit");
	SqlExpr *first = cell_date_argument(input->value);
	SqlExpr *second = difference_end(pipeline, step);
	SqlExpr *start = step_boolean(step, "reverse") ? second : first;
	SqlExpr *end = step_boolean(step, "reverse") ? first : second;
	SqlExpr *difference =
		step_boolean(step, "excludeWeekends") || step_boolean(step, "excludeHolidays")
			? working_difference(pipeline, start, end, unit)
			: plain_difference(start, end, unit);

	if (difference)
		column_write(pipeline, step_string(step, "output"), difference, input);
}

/* In place, text that is not a date stays as it is. */
static void
write_dates(Pipeline *pipeline, Column *input, SqlExpr *result)
{
	const char *output = step_string(pipeline->step, "outCol");

	if (!cell_is_temporal(input->value) &&
		(output[0] == '\0' || column_target(pipeline, output) == input))
		result = sql_template(
			TEXTOID, "coalesce($1, CASE WHEN prepare.to_date($2) IS NULL THEN $2 END)",
			result, cell_text(input->value));
	column_output(pipeline, input, output, result);
}

/* A typed date plus a fixed length of time; nullptr if built-in SQL does not serve. */
static SqlExpr *
builtin_sum(SqlExpr *date, int64 amount, DateUnit unit)
{
	int64 seconds;

	if (!cell_is_temporal(date) || date_unit_seconds(unit) == 0 ||
		pg_mul_s64_overflow(amount, date_unit_seconds(unit), &seconds) ||
		seconds != (int32) seconds ||
		(date->typid == DATEOID && seconds % SECS_PER_DAY != 0))
		return nullptr;

	/* An interval's days would follow the TimeZone; its seconds do not. */
	SqlExpr *length = date->typid == DATEOID
						  ? sql_integer(seconds / SECS_PER_DAY)
						  : sql_literal(psprintf("%d seconds", (int) seconds), INTERVALOID);
	Timestamp edge = seconds < 0 ? MIN_TIMESTAMP : END_TIMESTAMP - 1;
	DateValue limit = {DATE_NO_ZONE, edge - seconds * USECS_PER_SEC};
	SqlExpr *fits =
		sql_compare(date, seconds < 0 ? ">=" : "<=",
					sql_date_literal(date_as_kind(limit, cell_date_kind(date))));

	return sql_case(date->typid,
					SQL_LIST(fits, sql_operator(date->typid, date, "+", length),
							 sql_not(sql_call(BOOLOID, "isfinite", date)), date),
					nullptr);
}

static SqlExpr *
amount_in_column(Pipeline *pipeline, const Step *step)
{
	bool has_alias = !step_has(step, "valueCol") && step_has(step, "incrementCol");
	SqlExpr *cell = step_column(pipeline, has_alias ? "incrementCol" : "valueCol")->value;

	if (cell_class(cell) == CELL_INTEGER)
		return cell;
	return sql_template(INT8OID, "CASE WHEN abs($1) < 9e18 THEN trunc($1)::bigint END",
						cell_is_number(cell) ? cell : cell_double(cell));
}

static void
compile_increment(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	SqlExpr *date = cell_date_argument(input->value);
	DateUnit unit = step_choice(step, "datePart");
	SqlExpr *amount;
	SqlExpr *sum = nullptr;

	if (step_chose(step, "incrementBy", "COLUMN"))
		amount = amount_in_column(pipeline, step);
	else
	{
		step_require(step, "increment");

		/* Any larger amount is out of range as well. */
		int64 count = Max(Min(step_number(step, "increment"), 1e15), -1e15);

		amount = sql_integer(count);
		sum = builtin_sum(date, count, unit);
	}
	if (sum == nullptr)
		sum = sql_call(date->typid, "prepare.date_add", date, amount, unit_name(unit));
	write_dates(pipeline, input, sum);
}

static void
compile_truncate(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	SqlExpr *date = cell_date_argument(input->value);
	DateUnit unit = step_choice(step, "datePart");

	if (date->typid == DATEOID && unit > DATE_UNIT_DAY)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("column \"%s\" has no time of day to truncate", input->name),
						errhint("Set \"datePart\" to DAY or a longer unit.")));
	if (date->typid != DATEOID || unit != DATE_UNIT_DAY)
		date = sql_call(date->typid, "prepare.date_truncate", date, unit_name(unit));
	write_dates(pipeline, input, date);
}

/* clang-format off */
const Processor date_arithmetic_processors[] = {
	{
		.name = "DateDifference",
		.summary = "Counts the time from a date to another, or to now.",
		.notes = "The result is a `bigint`: the end minus `input1`, in complete units, cut toward zero. "
			"Months and years follow the calendar, counted from the earlier date, so 31 January to 29 February is one month. "
			"A zoneless date counts as UTC. If a side is not a date, or is infinite, the result is empty.\n\n"
			"An exclusion takes out the time that falls on those local days before the units are counted; a zoneless date is then local time. "
			"Weekends and bank holidays are those of `HolidaysComputer`.",
		.params = PARAMS(
			REQUIRED("input1", PARAM_COLUMN, "The start."),
			CHOICE("compareTo", "NOW|COLUMN|DATE", nullptr, "Where the end comes from. `NOW` is the start of the transaction."),
			OPTIONAL("input2", PARAM_COLUMN, nullptr, "With `COLUMN`: the end."),
			OPTIONAL("refDate", PARAM_STRING, nullptr, "With `DATE`: the end, in ISO 8601."),
			REQUIRED("output", PARAM_COLUMN, "The output, placed after `input1`."),
			CHOICE("outputUnit", "YEARS|QUARTERS|MONTHS|WEEKS|DAYS|HOURS|MINUTES|SECONDS", nullptr, "What to count."),
			OPTIONAL("reverse", PARAM_BOOLEAN, "false", "Negates the result."),
			OPTIONAL("excludeWeekends", PARAM_BOOLEAN, "false", "Leaves out weekends: Saturday and Sunday if there is no calendar."),
			OPTIONAL("excludeHolidays", PARAM_BOOLEAN, "false", "Leaves out the calendar's bank holidays."),
			CALENDAR_PARAMS,
			ZONE_PARAMS("With an exclusion: decides where days begin. `use_preferred_timezone` is the calendar's own.")),
		.example = EXAMPLE({"input1": "day", "compareTo": "COLUMN", "input2": "shipped", "output": "delay", "outputUnit": "HOURS", "excludeWeekends": true}),
		.compile = compile_difference,
	},
	{
		.name = "DateIncrement",
		.summary = "Adds an amount of time to dates.",
		.notes = "The type is kept, and text keeps its kind of date. Arithmetic is in UTC. A day past the end of a month becomes its last, "
			"and hours added to a date with no time give the day that they reach. A fraction in the amount is dropped. "
			"The result is empty if the amount is, or if it is out of range. In place, text that is not a date stays as it is.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "Dates."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "The output, placed after the input. In place if absent."),
			CHOICE("datePart", DATE_UNIT_NAMES, nullptr, "The unit."),
			CHOICE("incrementBy", "STATIC|COLUMN", "STATIC", "Where the amount comes from."),
			OPTIONAL("increment", PARAM_NUMBER, nullptr, "With `STATIC`: the amount, which may be negative."),
			OPTIONAL("valueCol", PARAM_COLUMN, nullptr, "With `COLUMN`: each row's amount."),
			OPTIONAL("incrementCol", PARAM_COLUMN, nullptr, "Another name for `valueCol`.")),
		.example = EXAMPLE({"inCol": "day", "outCol": "due", "datePart": "MONTH", "increment": 1}),
		.compile = compile_increment,
	},
	{
		.name = "DateTruncate",
		.summary = "Moves dates back to the start of their year, month, day or other unit.",
		.notes = "The type is kept, and text keeps its kind of date. Instants are truncated in UTC, and weeks start on Monday. "
			"A unit below a day is refused for a column of type `date`, and leaves such text as it is. In place, text that is not a date stays as it is.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "Dates."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "The output, placed after the input. In place if absent."),
			CHOICE("datePart", DATE_UNIT_NAMES, "YEAR", "The unit.")),
		.example = EXAMPLE({"inCol": "shipped", "datePart": "MONTH"}),
		.compile = compile_truncate,
	},
	{}
};
/* clang-format on */

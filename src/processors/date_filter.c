/*-------------------------------------------------------------------------
 * date_filter.c
 *	  FilterOnDate and FlagOnDate.
 *
 * Wherever a test is a range of time, the bounds are brought to the column's type
 * and the column stays bare, so that indexes and partitions serve it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/numbers/number.h"
#include "processors/actions.h"
#include "processors/date_params.h"
#include "processors/operands.h"

/* With more values than this, one lookup is quicker than a range for each. */
constexpr int MAX_RANGES = 12;

/* Further from now than this, a relative bound could overflow, and is left out. */
constexpr int MAX_RELATIVE_YEARS = 5000;

#define PART_NAMES                                                                         \
	"YEAR|QUARTER_OF_YEAR|MONTH_OF_YEAR|WEEK_OF_YEAR|DAY_OF_MONTH|DAY_OF_WEEK|HOUR_OF_DAY|INDIVIDUAL"

typedef struct Part
{
	DateField field;
	DateUnit period;
	int periods_per_year; /* rounded down */
} Part;

/* In the order of PART_NAMES */
static const Part parts[] = {
	{DATE_FIELD_YEAR, DATE_UNIT_YEAR, 1},	 {DATE_FIELD_QUARTER, DATE_UNIT_QUARTER, 4},
	{DATE_FIELD_MONTH, DATE_UNIT_MONTH, 12}, {DATE_FIELD_ISO_WEEK, DATE_UNIT_WEEK, 52},
	{DATE_FIELD_DAY, DATE_UNIT_DAY, 365},	 {DATE_FIELD_DAY_OF_WEEK, DATE_UNIT_DAY, 365},
	{DATE_FIELD_HOUR, DATE_UNIT_HOUR, 8760}, {DATE_FIELD_DAY, DATE_UNIT_DAY, 365},
};

/* The periods around the current one that a relative filter takes. */
typedef struct Window
{
	int64 last;
	int64 next;
	bool has_current;
	bool ends_now;
} Window;

/* A typed column itself; text is read once, as UTC. */
static SqlExpr *
comparable(SqlExpr *cell)
{
	return cell_is_temporal(cell) ? cell_date_argument(cell) : cell_timestamp(cell);
}

/* Either bound may be nullptr. */
static SqlExpr *
within(SqlExpr *date, SqlExpr *low, const char *high_operator, SqlExpr *high)
{
	List *tests = NIL;

	if (low)
		tests = lappend(tests, sql_compare(date, ">=", low));
	if (high)
		tests = lappend(tests, sql_compare(date, high_operator, high));
	return tests ? sql_and(tests) : cell_is_filled(date);
}

static SqlExpr *
literal_like(const SqlExpr *date, DateValue value)
{
	return sql_date_literal(date_as_kind(value, cell_date_kind(date)));
}

/* Instants meet a bound in the step's zone, and zoneless dates meet it as written. */
static SqlExpr *
range_bound(const Step *step, const char *param, const SqlExpr *date, bool for_instants)
{
	if (!step_has(step, param))
		return nullptr;

	DateValue bound = step_date(step_string(step, param), param);
	bool is_midnight = date_as_kind(bound, DATE_ONLY).time == bound.time;

	/* Years have four digits, so neither of these can overflow. */
	if (for_instants)
		date_from_zone_leniently(bound, step_fixed_zone(step), &bound);
	else if (date->typid == DATEOID && !is_midnight && strcmp(param, "min") == 0)
		date_add(bound, 1, DATE_UNIT_DAY, &bound);
	return literal_like(date, bound);
}

static SqlExpr *
in_bounds(const Step *step, SqlExpr *date, bool for_instants)
{
	return within(date, range_bound(step, "min", date, for_instants),
				  "<=", range_bound(step, "max", date, for_instants));
}

static SqlExpr *
in_range(const Step *step, SqlExpr *cell)
{
	const Zone *zone = step_fixed_zone(step);
	SqlExpr *date = comparable(cell);

	if (cell_is_temporal(cell) || (zone->rules == nullptr && zone->offset == 0))
		return in_bounds(step, date, date->typid == TIMESTAMPTZOID);
	return sql_if(sql_call(BOOLOID, "prepare.is_instant", cell_text(cell)),
				  in_bounds(step, date, true), in_bounds(step, date, false));
}

static SqlExpr *
in_period(SqlExpr *date, DateValue start, DateUnit unit)
{
	DateValue end;
	bool has_end = date_add(start, 1, unit, &end);

	return within(date, literal_like(date, start), "<",
				  has_end ? literal_like(date, end) : nullptr);
}

static SqlExpr *
is_among(SqlExpr *value, const List *literals)
{
	return sql_template(BOOLOID, "$1 IN ($2)", value, sql_commas(literals));
}

static SqlExpr *
on_days(const List *values, SqlExpr *cell)
{
	bool by_ranges = cell_is_temporal(cell) && cell_date_kind(cell) != DATE_ONLY &&
					 list_length(values) <= MAX_RANGES;
	List *items = NIL;

	foreach_ptr(const char, value, values)
	{
		DateValue day = date_as_kind(step_date(value, "values"), DATE_ONLY);

		items = lappend(items, by_ranges ? in_period(comparable(cell), day, DATE_UNIT_DAY)
										 : sql_date_literal(day));
	}
	return by_ranges ? sql_or(items) : is_among(cell_date(cell), items);
}

static SqlExpr *
has_field(const List *values, SqlExpr *cell, DateField field)
{
	List *numbers = NIL;
	List *years = NIL;

	foreach_ptr(const char, value, values)
	{
		DateValue start = {DATE_NO_ZONE};
		int64 number;

		if (!parse_integer(value, strlen(value), &number) || number != (int32) number)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("\"values\" must hold whole numbers, not \"%s\"", value)));
		numbers = lappend(numbers, sql_bigint(number));
		if (field == DATE_FIELD_YEAR && cell_is_temporal(cell) && number <= 9999 &&
			date_join(&(DateParts){.year = number, .month = 1, .day = 1}, &start.time))
			years = lappend(years, in_period(comparable(cell), start, DATE_UNIT_YEAR));
	}
	if (list_length(years) == list_length(values) && list_length(years) <= MAX_RANGES)
		return sql_or(years);
	return is_among(sql_call(INT8OID, "prepare.date_field", cell_date_argument(cell),
							 sql_string(date_field_names[field])),
					numbers);
}

static const Part *
step_part(const Step *step)
{
	return &parts[step_choice(step, "part")];
}

static SqlExpr *
in_part(const Step *step, SqlExpr *cell)
{
	List *values = NIL;

	foreach_ptr(char, value, step_strings(step, "values"))
	{
		if (value[0] != '\0')
			values = lappend(values, value);
	}
	if (values == NIL)
		return sql_boolean(false);
	if (step_chose(step, "part", "INDIVIDUAL"))
		return on_days(values, cell);
	return has_field(values, cell, step_part(step)->field);
}

static Window
step_window(const Step *step)
{
	step_require(step, "option");

	ScriptValue *option = step_param(step, "option");

	if (option->kind == SCRIPT_OBJECT)
	{
		script_warn_of_keys(option, "option",
							"last|next|containsCurrentDatePart|isUntilNow");
		return (Window){
			script_integer(script_member(option, "last"), "last"),
			script_integer(script_member(option, "next"), "next"),
			script_boolean(script_member(option, "containsCurrentDatePart"),
						   "containsCurrentDatePart"),
			script_boolean(script_member(option, "isUntilNow"), "isUntilNow"),
		};
	}

	switch (script_choice(option, "option", "THIS|TO|LAST|NEXT"))
	{
		case 0:
			return (Window){.has_current = true};
		case 1:
			return (Window){.ends_now = true};
		case 2:
			return (Window){.last = step_integer(step, "relativeMin")};
		default:
			return (Window){.next = step_integer(step, "relativeMax")};
	}
}

/* As a subquery, a bound is computed once, and not again for each row of a scan. */
static SqlExpr *
clock_bound(const SqlExpr *date, SqlExpr *utc_time)
{
	SqlExpr *bound = date->typid == TIMESTAMPTZOID ? cell_instant(utc_time) : utc_time;

	return sql_template(bound->typid, "(SELECT $1)", bound);
}

static SqlExpr *
utc_now(void)
{
	return cell_timestamp(sql_verbatim(TIMESTAMPTZOID, "now()"));
}

/* The start of the period that is so many after the current one. */
static SqlExpr *
period_start(const SqlExpr *date, const Part *part, int64 shift)
{
	bool is_quarter = part->period == DATE_UNIT_QUARTER;
	const char *unit = date_unit_names[part->period];
	SqlExpr *start = sql_call(TIMESTAMPOID, "date_trunc", sql_string(unit), utc_now());
	int limit = MAX_RELATIVE_YEARS * part->periods_per_year;

	if (shift < -limit || shift > limit)
		return nullptr;
	if (shift != 0)
		start =
			sql_operator(TIMESTAMPOID, start, "+",
						 sql_literal(psprintf("%d %s", (int) shift * (is_quarter ? 3 : 1),
											  is_quarter ? "month" : unit),
									 INTERVALOID));
	return clock_bound(date, start);
}

static SqlExpr *
in_periods(SqlExpr *date, const Part *part, int64 first, int64 last)
{
	return within(date, period_start(date, part, first), "<",
				  period_start(date, part, Min(last, PG_INT32_MAX) + 1));
}

static SqlExpr *
in_window(const Step *step, SqlExpr *cell)
{
	const Part *part = step_part(step);
	Window window = step_window(step);
	SqlExpr *date = comparable(cell);
	List *sides = NIL;

	if (window.last < 0 || window.next < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a number of periods must not be negative")));
	if (window.ends_now)
		return within(date, period_start(date, part, -window.last),
					  "<=", clock_bound(date, utc_now()));
	if (window.has_current)
		return in_periods(date, part, -window.last, window.next);

	if (window.last > 0)
		sides = lappend(sides, in_periods(date, part, -window.last, -1));
	if (window.next > 0)
		sides = lappend(sides, in_periods(date, part, 1, window.next));
	return sql_or(sides);
}

static SqlExpr *
date_matches(SqlExpr *cell, void *context)
{
	static SqlExpr *(*const tests[])(const Step *, SqlExpr *) = {in_range, in_window,
																 in_part};
	const Step *step = context;
	SqlExpr *matches = tests[step_choice(step, "filterType")](step, cell);

	if (step_boolean(step, "includeEmptyValues"))
		return sql_or(list_make2(matches, cell_is_empty(cell)));
	return matches;
}

static void
compile_date_filter(Pipeline *pipeline, const Step *step)
{
	if (step_chose(step, "filterType", "RELATIVE"))
		step_varies(pipeline, "the clock");
	apply_cell_action(pipeline, date_matches, (void *) step);
}

/* clang-format off */
#define DATE_FILTER_PARAMS(action) \
	PARAMS(SCOPE_PARAMS, ACTION_PARAMS(action), \
		CHOICE("filterType", "RANGE|RELATIVE|PART", "RANGE", "Between two bounds, in periods around now, or by one field."), \
		OPTIONAL("min", PARAM_STRING, nullptr, "With `RANGE`: the earliest match, in ISO 8601. No bound if absent."), \
		OPTIONAL("max", PARAM_STRING, nullptr, "With `RANGE`: the latest match."), \
		OPTIONAL("timezone_id", PARAM_STRING, "UTC", "With `RANGE`: the zone of bounds that have none. The other types use UTC."), \
		CHOICE("part", PART_NAMES, "YEAR", "With `PART`: the field. With `RELATIVE`: the period, which is a day for `DAY_OF_MONTH`, `DAY_OF_WEEK` and `INDIVIDUAL`."), \
		OPTIONAL("values", PARAM_STRINGS, nullptr, "With `PART`: whole numbers, or days as `yyyy-MM-dd` for `INDIVIDUAL`. Weeks are ISO, and Monday is 1."), \
		OPTIONAL("option", PARAM_OBJECT, nullptr, "With `RELATIVE`: `last` and `next` count whole periods around the current one, `containsCurrentDatePart` adds that, and `isUntilNow` adds it and stops at now. Older scripts have `THIS`, `TO` (until now), `LAST` or `NEXT`."), \
		OPTIONAL("relativeMin", PARAM_INTEGER, "1", "With the option `LAST`: how many periods."), \
		OPTIONAL("relativeMax", PARAM_INTEGER, "1", "With the option `NEXT`: how many periods."), \
		OPTIONAL("includeEmptyValues", PARAM_BOOLEAN, "false", "An empty cell matches too."))

const Processor date_filter_processors[] = {
	{
		.name = "FilterOnDate",
		.summary = "Keeps, removes or clears dates by range, by field or relative to now.",
		.notes = "Only dates match: typed ones, or text in a standard form. Bounds are included, and each is a moment, so a `max` at midnight leaves out the rest of that day. "
			"Zoneless dates are compared with the bounds as written, and a date with no time is its midnight, though it never matches `HOUR_OF_DAY` in `PART`. "
			"On a typed column, ranges, relative periods, years and single days use its indexes and partitions.",
		.params = DATE_FILTER_PARAMS(nullptr),
		.example = EXAMPLE({"columns": ["shipped"], "action": "KEEP_ROW", "min": "2024-07-01", "timezone_id": "Europe/Paris"}),
		.compile = compile_date_filter,
	},
	{
		.name = "FlagOnDate",
		.summary = "Flags rows by their dates.",
		.notes = "Dates match as in `FilterOnDate`.",
		.params = DATE_FILTER_PARAMS("FLAG"),
		.example = EXAMPLE({"columns": ["day"], "filterType": "PART", "part": "QUARTER_OF_YEAR", "values": ["3"], "flagColumn": "summer"}),
		.compile = compile_date_filter,
	},
	{}
};
/* clang-format on */

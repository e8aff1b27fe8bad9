/*-------------------------------------------------------------------------
 * holidays.c
 *	  Looks days up in prepare.holidays.
 *
 * The view reads the table, so holidays that are added later count at once.  Each
 * lookup is grouped by its key, and so never multiplies rows.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/formatting.h"

#include "compiler/processor.h"
#include "processors/date_params.h"
#include "processors/holidays.h"
#include "util/query.h"

/* The one calendar for which Dataiku has school holidays */
#define SCHOOL_CALENDAR "FR"

SqlExpr *
step_calendar(Pipeline *pipeline)
{
	const char *id = step_string(pipeline->step, "calendar_id");

	if (strcmp(id, "extract_from_column") != 0)
		return sql_string(asc_toupper(id, strlen(id)));

	SqlExpr *code =
		sql_template(TEXTOID, "upper(nullif($1, '') COLLATE \"C\") COLLATE \"default\"",
					 cell_text(step_column(pipeline, "calendar_src")->value));

	code->collation = InvalidOid;
	code = sql_shared(code);
	code->name = "calendar";
	return code;
}

/* Marks the step unsupported if the calendar has no such days, else notes their years. */
static bool
needs_holidays(Pipeline *pipeline, SqlExpr *calendar, const char *kind)
{
	const char *code = calendar->constant;
	const char *which =
		code ? psprintf("%s holidays of %s", kind, code) : psprintf("%s holidays", kind);

	step_require(pipeline->step, "calendar_id");

	char *years = query_value(psprintf(
		"SELECT extract(year FROM min(day)) || ' to ' || extract(year FROM max(day)) "
		"FROM prepare.holidays WHERE kind = '%s' AND calendar = %s",
		kind, code ? quote_literal_cstr(code) : "calendar"));

	if (years)
		report_note(pipeline->report, psprintf("knows %s from %s", which, years), nullptr);
	else
		step_unsupported(
			pipeline,
			psprintf("needs reference data, and prepare.holidays has no %s", which),
			psprintf(
				"Load the %s into prepare.holidays with \\copy; docs/holidays.md shows how.",
				which));
	return years != nullptr;
}

static SqlExpr *
joined_column(SqlJoin *join, const char *name, Oid typid)
{
	return sql_join_column(join, name, typid, -1, InvalidOid);
}

static SqlExpr *
joins_calendar(SqlJoin *join, SqlExpr *calendar)
{
	return sql_compare(joined_column(join, "calendar", TEXTOID), "=", calendar);
}

SqlExpr *
bank_holiday_array(Pipeline *pipeline, SqlExpr *calendar)
{
	if (!needs_holidays(pipeline, calendar, "bank"))
		return nullptr;
	if (calendar->constant)
		return sql_template(
			DATEARRAYOID,
			"(SELECT array_agg(DISTINCT day ORDER BY day) FROM prepare.holidays "
			"WHERE kind = 'bank' AND calendar = $1)",
			calendar);

	SqlJoin *join = sql_join(
		pipeline->query, "LEFT JOIN",
		sql_template(RECORDOID,
					 "(SELECT calendar, array_agg(DISTINCT day ORDER BY day) AS days "
					 "FROM prepare.holidays WHERE kind = 'bank' GROUP BY calendar)",
					 nullptr),
		nullptr);
	SqlExpr *days = joined_column(join, "days", DATEARRAYOID);

	join->on = joins_calendar(join, calendar);
	pipeline_join(pipeline, join);
	return days;
}

#define JSON_LIST(column, kind)                                                            \
	"array_to_json(array_agg(DISTINCT " column " ORDER BY " column ") "                    \
	"FILTER (WHERE kind = '" kind "' AND " column " <> ''))::text COLLATE \"default\""

/* Take its columns, and then pass it to pipeline_join(). */
static SqlJoin *
holiday_join(Pipeline *pipeline, SqlExpr *calendar, SqlExpr *day)
{
	/* clang-format off */
	SqlJoin *join = sql_join(pipeline->query, "LEFT JOIN", sql_template(RECORDOID,
		"(SELECT calendar, day, "
		"bool_or(kind = 'bank') AS bank, "
		"bool_or(kind = 'school') AS school, "
		JSON_LIST("name", "bank") " AS bank_reasons, "
		JSON_LIST("name", "school") " AS school_reasons, "
		JSON_LIST("zone", "school") " AS zones "
		"FROM prepare.holidays GROUP BY calendar, day)", nullptr), nullptr);
	/* clang-format on */

	join->on =
		sql_and(list_make2(sql_compare(joined_column(join, "day", DATEOID), "=", day),
						   joins_calendar(join, calendar)));
	return join;
}

/* NULL where nothing is known: without a day, or for a calendar that is not loaded. */
static SqlExpr *
holiday_flag(SqlJoin *join, const char *kind, SqlExpr *calendar, SqlExpr *day)
{
	SqlExpr *is_known = sql_call(BOOLOID, "isfinite", day);

	if (calendar->constant == nullptr)
		is_known = sql_and(list_make2(
			is_known,
			sql_template(BOOLOID, "$1 IN (SELECT DISTINCT calendar FROM prepare.holidays)",
						 calendar)));
	return sql_if(
		is_known,
		sql_template(BOOLOID, "coalesce($1, false)", joined_column(join, kind, BOOLOID)),
		nullptr);
}

static SqlExpr *
local_day(SqlExpr *cell, SqlExpr *zone)
{
	bool is_zoneless = cell_is_temporal(cell) && cell_date_kind(cell) != DATE_INSTANT;

	if (!is_utc(zone) && !(is_zoneless && zone->constant))
		cell =
			sql_call(TIMESTAMPOID, "prepare.to_local_time", cell_date_argument(cell), zone);

	return sql_shared(cell_date(cell));
}

static void
compile_holidays(Pipeline *pipeline, const Step *step)
{
	Column *after = step_column(pipeline, "inCol");
	bool bank = step_boolean(step, "flagBankHolidays");
	bool school = step_boolean(step, "flagSchoolHolidays");
	bool reasons = step_boolean(step, "extractReasons");
	bool zones = step_boolean(step, "extractZones");
	SqlExpr *calendar = step_calendar(pipeline);
	bool has_schools = calendar->constant == nullptr || calendar->constant[0] == '\0' ||
					   strcmp(calendar->constant, SCHOOL_CALENDAR) == 0;

	if (((bank || (reasons && !school)) && !needs_holidays(pipeline, calendar, "bank")) ||
		((school || zones) && has_schools && !needs_holidays(pipeline, calendar, "school")))
		return;

	SqlExpr *zone = step_zone(pipeline, calendar);

	if (zone == nullptr)
		return;

	SqlExpr *day = local_day(after->value, zone);
	SqlJoin *join = holiday_join(pipeline, calendar, day);
	const struct
	{
		bool is_wanted;
		const char *suffix;
		SqlExpr *value;
	} outputs[] = {
		{bank, "bank", holiday_flag(join, "bank", calendar, day)},
		{school, "school", holiday_flag(join, "school", calendar, day)},
		{step_boolean(step, "flagWeekends"), "weekend",
		 sql_call(BOOLOID, "prepare.is_weekend", day, calendar)},
		{reasons, "bank_reasons", joined_column(join, "bank_reasons", TEXTOID)},
		{reasons, "school_reasons", joined_column(join, "school_reasons", TEXTOID)},
		{zones, "zones", joined_column(join, "zones", TEXTOID)},
	};

	if (bank || school || reasons || zones)
		pipeline_join(pipeline, join);
	for (size_t i = 0; i < lengthof(outputs); i++)
	{
		const char *name =
			psprintf("%s%s", step_string(step, "outColPrefix"), outputs[i].suffix);

		if (outputs[i].is_wanted)
			after = column_write(pipeline, name, outputs[i].value, after);
	}
}

/* clang-format off */
const Processor holiday_processors[] = {
	{
		.name = "HolidaysComputer",
		.summary = "Flags the dates that are bank holidays, school holidays or in a weekend.",
		.notes = "Holidays come from [`prepare.holidays`](holidays.md), which you fill; the report gives the years that it covers, and outside them no day is a holiday. "
			"Weekends need no data: they are Saturday and Sunday, but Friday and Saturday for `OM` and `SA`, and for `AE` before 2022. "
			"Flags are true or false, and empty for a cell that is not a date or a row whose calendar is not loaded. "
			"Reasons and zones are JSON arrays, and empty on other days. Outputs follow the input in the order listed here.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "Dates."),
			OPTIONAL("outColPrefix", PARAM_STRING, nullptr, "Starts the name of each output."),
			CALENDAR_PARAMS,
			ZONE_PARAMS("Decides on which day an instant falls. `use_preferred_timezone` is the zone of the calendars `AE`, `DE`, `ES`, `FR`, `IN`, `OM`, `SA` and `US`, and UTC for others."),
			OPTIONAL("flagBankHolidays", PARAM_BOOLEAN, "false", "Adds `bank`."),
			OPTIONAL("flagSchoolHolidays", PARAM_BOOLEAN, "false", "Adds `school`. Only `FR` must have such days."),
			OPTIONAL("flagWeekends", PARAM_BOOLEAN, "false", "Adds `weekend`."),
			OPTIONAL("extractReasons", PARAM_BOOLEAN, "false", "Adds `bank_reasons` and `school_reasons`: the holidays' names."),
			OPTIONAL("extractZones", PARAM_BOOLEAN, "false", "Adds `zones`: the school zones that are on holiday.")),
		.example = EXAMPLE({"inCol": "shipped", "outColPrefix": "on_", "calendar_id": "FR", "timezone_id": "use_preferred_timezone", "flagWeekends": true}),
		.compile = compile_holidays,
	},
	{}
};
/* clang-format on */

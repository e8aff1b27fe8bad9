/*-------------------------------------------------------------------------
 * date_convert.c
 *	  Processors that turn text and numbers into dates, and dates into them.
 *
 * The server's to_char() and date_part() look up their unit and zone for every
 * row, and raise or mislead on extreme values, so these steps call our functions.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/dates/date_pattern.h"
#include "processors/date_params.h"

static DateKind
parser_output_kind(const Step *step)
{
	ScriptValue *type = step_param(step, "outType");

	if (type && type->kind == SCRIPT_OBJECT)
		type = script_member(type, "type");
	if (type == nullptr)
		return DATE_INSTANT;
	return script_choice(type, "outType", "dateonly|datetimenotz|date");
}

/* Refuses a bad pattern before any row is read, and warns of one in another notation. */
static DatePattern *
checked_pattern(const char *format, const char *lang, DatePatternUse use)
{
	DatePattern *pattern = date_pattern_compile(format, lang, use, false);
	const char *doubt = date_pattern_doubt(pattern);

	if (doubt)
		ereport(WARNING,
				(errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				 errmsg("date pattern \"%s\" may not mean what was intended", format),
				 errdetail("%s", doubt),
				 errhint("Patterns are those of Joda-Time, such as dd/MM/yyyy HH:mm:ss.")));
	return pattern;
}

/* A call for each of the texts. */
static List *
parse_by_format(Pipeline *pipeline, const List *texts, const char *format, DateKind kind,
				SqlExpr *zone)
{
	static const char *const parsers[] = {"prepare.parse_date", "prepare.parse_timestamp",
										  "prepare.parse_timestamptz"};
	const char *lang = step_string(pipeline->step, "lang");
	List *args = SQL_LIST(sql_string(format), sql_string(lang));
	List *calls = NIL;

	if (kind == DATE_INSTANT)
		args = lappend(args, zone);
	if (date_pattern_has_short_year(checked_pattern(format, lang, DATE_PARSING)))
	{
		args = lappend(args, sql_template(INT4OID, "prepare.first_short_year()", nullptr));
		step_varies(pipeline, "the clock");
	}
	foreach_ptr(SqlExpr, text, texts)
		calls = lappend(calls, sql_call_list(date_kind_type(kind), parsers[kind],
											 lcons(text, list_copy(args))));
	return calls;
}

/* NULL unless the cell is a whole number. */
static SqlExpr *
whole_number(SqlExpr *cell)
{
	if (cell_class(cell) == CELL_INTEGER)
		return cell;
	if (cell_is_number(cell))
		return sql_template(
			INT8OID, "CASE WHEN abs($1) < 9e18 AND $1 = trunc($1) THEN $1::bigint END",
			cell);
	return sql_call(INT8OID, "prepare.to_bigint", cell_text(cell));
}

static SqlExpr *
parse_cell(Pipeline *pipeline, SqlExpr *cell, DateKind kind, SqlExpr *zone)
{
	List *attempts = NIL;

	if (cell_is_temporal(cell))
	{
		if (kind != DATE_INSTANT || is_utc(zone))
			return cell_as_kind(cell, kind);
		return sql_call(TIMESTAMPTZOID, "prepare.from_local_time", cell_date_argument(cell),
						zone);
	}

	List *texts = list_make1(cell_text(cell));

	/* The float 20240309 is written 20240309.0, which yyyyMMdd does not fit. */
	if (cell_class(cell) == CELL_FLOAT || cell_class(cell) == CELL_NUMERIC)
		texts = lcons(cell_text(whole_number(cell)), texts);

	foreach_ptr(const char, format, step_strings(pipeline->step, "formats"))
	{
		if (format[0] != '\0')
			attempts =
				list_concat(attempts, parse_by_format(pipeline, texts, format, kind, zone));
	}
	if (attempts == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"formats\" has no pattern"),
						errhint("Give at least one, such as \"yyyy-MM-dd\".")));
	if (list_length(attempts) == 1)
		return linitial(attempts);
	return sql_call_list(date_kind_type(kind), "coalesce", attempts);
}

static void
compile_parser(Pipeline *pipeline, const Step *step)
{
	List *inputs = step_scope(pipeline);
	DateKind kind = parser_output_kind(step);
	SqlExpr *zone = kind == DATE_INSTANT ? step_zone(pipeline, nullptr) : sql_string("UTC");

	if (zone == nullptr)
		return;
	foreach_ptr(Column, input, inputs)
		column_output(pipeline, input, step_scope_output(pipeline, "outCol"),
					  parse_cell(pipeline, input->value, kind, zone));
}

static void
compile_formatter(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	const char *format = step_string(step, "format");
	const char *lang = step_string(step, "lang");
	const char *output = step_string(step, "outCol");
	SqlExpr *zone = step_zone(pipeline, nullptr);

	if (zone == nullptr)
		return;
	checked_pattern(format, lang, DATE_FORMATTING);

	SqlExpr *text =
		sql_call(TEXTOID, "prepare.format_date", cell_date_argument(input->value),
				 sql_string(format), sql_string(lang), zone);

	if (output[0] == '\0' || column_target(pipeline, output) == input)
		text = sql_call(TEXTOID, "coalesce", text, cell_text(input->value));
	column_output(pipeline, input, output, text);
}

static void
compile_extractor(Pipeline *pipeline, const Step *step)
{
	static const struct
	{
		const char *param;
		DateField field;
	} outputs[] = {
		{"outYearColumn", DATE_FIELD_YEAR},
		{"outMonthColumn", DATE_FIELD_MONTH},
		{"outWeekYearColumn", DATE_FIELD_ISO_YEAR},
		{"outWeekOfYearColumn", DATE_FIELD_ISO_WEEK},
		{"outDayColumn", DATE_FIELD_DAY},
		{"outDayOfWeekColumn", DATE_FIELD_DAY_OF_WEEK},
		{"outHourColumn", DATE_FIELD_HOUR},
		{"outMinuteColumn", DATE_FIELD_MINUTE},
		{"outSecondColumn", DATE_FIELD_SECOND},
		{"outMSColumn", DATE_FIELD_MILLISECOND},
		{"outTimestampColumn", DATE_FIELD_UNIX_SECONDS},
	};
	Column *input = step_column(pipeline, "column");
	Column *last = input;
	SqlExpr *date = cell_date_argument(input->value);
	SqlExpr *zone = step_zone(pipeline, nullptr);

	if (zone == nullptr)
		return;
	for (size_t i = 0; i < lengthof(outputs); i++)
	{
		const char *name = step_string(step, outputs[i].param);

		if (name[0] != '\0')
			last =
				column_write(pipeline, name,
							 sql_call(INT8OID, "prepare.date_field", date,
									  sql_string(date_field_names[outputs[i].field]), zone),
							 last);
	}
}

static void
compile_unix_parser(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	SqlExpr *count = whole_number(input->value);
	bool is_milliseconds = step_boolean(step, "milliseconds");
	SqlExpr *instant;

	/* An integer's seconds are always in range. */
	if (count->typid == INT4OID && !is_milliseconds)
		instant = sql_call(TIMESTAMPTZOID, "to_timestamp", count);
	else
		instant = sql_call(TIMESTAMPTZOID, "prepare.from_unix_time", count,
						   sql_boolean(is_milliseconds));
	column_output(pipeline, input, step_string(step, "outCol"), instant);
}

/* clang-format off */
const Processor date_convert_processors[] = {
	{
		.name = "DateParser",
		.summary = "Parses text into dates, by Joda patterns.",
		.notes = "A cell that fits no pattern becomes empty, in place too. So does a local time that daylight saving skips; a repeated one is the earlier instant. "
			"An offset in the text beats the zone, and for `dateonly` and `datetimenotz` such text is moved to UTC. "
			"A column that already has a date type is only converted, and the patterns are not used. A whole float or `numeric` is also read without its `.0`. "
			"`yy` is a year from 80 before the current one to 19 after it. See the [pattern letters](functions/dates.md#patterns).",
		.params = PARAMS(SCOPE_PARAMS,
			REQUIRED("formats", PARAM_STRINGS, "Patterns, tried in order."),
			OPTIONAL("lang", PARAM_STRING, "auto", "The locale of month and day names. `auto` tries English and French."),
			ZONE_PARAMS("The zone of text that has none, for an instant."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "For a single column: the output, placed after it. In place if absent."),
			OPTIONAL("outType", PARAM_OBJECT, nullptr, "Its `type` is `date` (`timestamptz`, the default), `dateonly` (`date`) or `datetimenotz` (`timestamp`).")),
		.example = EXAMPLE({"columns": ["ordered"], "formats": ["dd/MM/yyyy", "d MMMM yyyy"], "outType": {"type": "dateonly"}}),
		.compile = compile_parser,
	},
	{
		.name = "DateFormatter",
		.summary = "Writes dates as text, by a Joda pattern.",
		.notes = "A cell that is not a date, or is infinite, stays as it is in place, and leaves a new column empty.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "Dates."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "The output, placed after the input. In place if absent."),
			REQUIRED("format", PARAM_STRING, "The pattern."),
			OPTIONAL("lang", PARAM_STRING, "auto", "The locale of month and day names. `auto` is English."),
			ZONE_PARAMS("The zone in which instants are shown.")),
		.example = EXAMPLE({"inCol": "shipped", "outCol": "label", "format": "EEEE d MMMM, HH:mm", "timezone_id": "Europe/Paris"}),
		.compile = compile_formatter,
	},
	{
		.name = "DateComponentsExtractor",
		.summary = "Extracts the year, month, weekday and other fields of dates.",
		.notes = "Each output is a `bigint`, made only if it is named. They follow the input in the order listed here. "
			"A date with no time has no hour, minute, second or millisecond. A cell that is not a date, or is infinite, has no fields.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "Dates."),
			ZONE_PARAMS("The zone in which instants are read."),
			OPTIONAL("outYearColumn", PARAM_COLUMN, nullptr, "The year."),
			OPTIONAL("outMonthColumn", PARAM_COLUMN, nullptr, "1 to 12."),
			OPTIONAL("outWeekYearColumn", PARAM_COLUMN, nullptr, "The year that the ISO week belongs to."),
			OPTIONAL("outWeekOfYearColumn", PARAM_COLUMN, nullptr, "The ISO week, 1 to 53."),
			OPTIONAL("outDayColumn", PARAM_COLUMN, nullptr, "The day of the month."),
			OPTIONAL("outDayOfWeekColumn", PARAM_COLUMN, nullptr, "Monday is 1 and Sunday 7."),
			OPTIONAL("outHourColumn", PARAM_COLUMN, nullptr, "0 to 23."),
			OPTIONAL("outMinuteColumn", PARAM_COLUMN, nullptr, "0 to 59."),
			OPTIONAL("outSecondColumn", PARAM_COLUMN, nullptr, "0 to 59."),
			OPTIONAL("outMSColumn", PARAM_COLUMN, nullptr, "Milliseconds, 0 to 999."),
			OPTIONAL("outTimestampColumn", PARAM_COLUMN, nullptr, "Seconds since 1970. A zoneless date counts as UTC.")),
		.example = EXAMPLE({"column": "shipped", "outYearColumn": "year", "outDayOfWeekColumn": "weekday"}),
		.compile = compile_extractor,
	},
	{
		.name = "UNIXTimestampParser",
		.summary = "Turns seconds or milliseconds since 1970 into instants.",
		.notes = "Only whole numbers count, negative ones too. Any other cell, or one out of range, becomes empty.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "Whole numbers."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "The output, placed after the input. In place if absent."),
			OPTIONAL("milliseconds", PARAM_BOOLEAN, "false", "The numbers are milliseconds.")),
		.example = EXAMPLE({"inCol": "qty", "outCol": "moment"}),
		.compile = compile_unix_parser,
	},
	{}
};
/* clang-format on */

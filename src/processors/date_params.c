/*-------------------------------------------------------------------------
 * date_params.c
 *	  Time zones and dates among the params of a step.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "processors/date_params.h"
#include "processors/ip_location.h"

#define PREFERRED_ZONE "use_preferred_timezone"

static const struct
{
	const char *calendar;
	const char *zone;
} preferred_zones[] = {
	{"AE", "Asia/Dubai"},	{"DE", "Europe/Berlin"},	{"ES", "Europe/Madrid"},
	{"FR", "Europe/Paris"}, {"IN", "Asia/Kolkata"},		{"OM", "Asia/Muscat"},
	{"SA", "Asia/Riyadh"},	{"US", "America/New_York"},
};

static SqlExpr *
preferred_zone(SqlExpr *calendar)
{
	List *branches = NIL;

	for (size_t i = 0; i < lengthof(preferred_zones); i++)
	{
		SqlExpr *code = sql_string(preferred_zones[i].calendar);
		SqlExpr *zone = sql_string(preferred_zones[i].zone);

		if (calendar->constant == nullptr)
			branches =
				list_concat(branches, SQL_LIST(sql_compare(calendar, "=", code), zone));
		else if (strcmp(calendar->constant, code->constant) == 0)
			return zone;
	}
	return sql_case(TEXTOID, branches, sql_string("UTC"));
}

const Zone *
step_fixed_zone(const Step *step)
{
	const char *name = step_string(step, "timezone_id");

	if (name[0] == '\0' || strcmp(name, PREFERRED_ZONE) == 0)
		return &zone_utc;

	const Zone *zone = zone_find(name, strlen(name));

	if (zone == nullptr)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("unknown time zone \"%s\"", name),
			 errhint(
				 "Use a name such as \"Europe/Paris\", or an offset such as \"+02:00\".")));
	return zone;
}

SqlExpr *
step_zone(Pipeline *pipeline, SqlExpr *calendar)
{
	const char *name = step_string(pipeline->step, "timezone_id");

	if (strcmp(name, "extract_from_column") == 0)
		return cell_text(step_column(pipeline, "timezone_src")->value);
	if (strcmp(name, "extract_from_ip") == 0)
		return ip_time_zone(pipeline, step_column(pipeline, "timezone_src")->value);
	if (strcmp(name, PREFERRED_ZONE) == 0 && calendar)
		return preferred_zone(calendar);
	return sql_string(step_fixed_zone(pipeline->step)->name);
}

bool
is_utc(const SqlExpr *zone)
{
	return zone->constant && strcmp(zone->constant, zone_utc.name) == 0;
}

DateValue
step_date(const char *text, const char *param)
{
	DateValue value;

	if (!date_read_iso(text, strlen(text), &value))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_DATETIME_FORMAT),
			 errmsg("invalid date \"%s\" in \"%s\"", text, param),
			 errhint(
				 "Write it as 2024-01-31, 2024-01-31T18:30:00 or 2024-01-31T18:30:00Z.")));
	return value;
}

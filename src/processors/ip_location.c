/*-------------------------------------------------------------------------
 * ip_location.c
 *	  Looks IP addresses up in prepare.ip_locations.
 *
 * Ranges do not overlap, so only the last that starts at or before an address can
 * hold it.  That is one descent of the primary key, however many there are.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "processors/geo.h"
#include "processors/ip_location.h"
#include "processors/reference.h"
#include "util/query.h"

#define LOAD_HINT                                                                          \
	"Load address ranges into prepare.ip_locations with \\copy; docs/reference-data.md shows how, from DB-IP's free file."

#define LOCATION_ROW                                                                       \
	"ROW(continent_code, country_code, region, region_code, region_hierarchy, city, "      \
	"postal_code, latitude, longitude, timezone)::prepare.ip_location"

/* A prepare.ip_location, which is NULL or blank for an address in no range. */
static SqlExpr *
location_of(Pipeline *pipeline, SqlExpr *cell)
{
	Oid typid = extension_type("ip_location");
	SqlExpr *text = getBaseType(cell->typid) == INETOID ? sql_call(TEXTOID, "host", cell)
														: cell_text(cell);
	SqlExpr *address = sql_shared(sql_call(INETOID, "prepare.to_inet", text));
	SqlExpr *index = sql_verbatim(
		InvalidOid, "(SELECT prepare.index_locations(first_ip, last_ip, " LOCATION_ROW ") "
					"FROM prepare.ip_locations WHERE first_ip < '::')");
	ReferenceLookup lookup = {
		.table = "ip_locations",
		.in_table =
			sql_template(typid,
						 "(SELECT CASE WHEN $1 <= last_ip THEN " LOCATION_ROW " END "
						 "FROM prepare.ip_locations WHERE first_ip <= $1 "
						 "ORDER BY first_ip DESC LIMIT 1)",
						 address),
		.in_memory = sql_call(typid, "prepare.find_location", index, address),
		.table_fraction = 1,
	};

	address->name = "address";
	return reference_lookup(pipeline, lookup, "location");
}

static SqlExpr *
location_field(SqlExpr *location, const char *name, Oid typid)
{
	return sql_template(typid, psprintf("($1).%s", name), location);
}

static SqlExpr *
location_text(SqlExpr *location, const char *name)
{
	return cell_or_null(location_field(location, name, TEXTOID));
}

SqlExpr *
ip_time_zone(Pipeline *pipeline, SqlExpr *cell)
{
	if (!step_needs_table(pipeline, "ip_locations", LOAD_HINT))
		return nullptr;
	if (query_value("SELECT 1 FROM prepare.ip_locations WHERE timezone <> '' LIMIT 1") ==
		nullptr)
	{
		step_unsupported(pipeline, "needs time zones, and prepare.ip_locations has none",
						 "Load a source that fills its column \"timezone\".");
		return nullptr;
	}
	return location_text(location_of(pipeline, cell), "timezone");
}

static void
compile_resolver(Pipeline *pipeline, const Step *step)
{
	Column *after = step_column(pipeline, "inCol");

	if (!step_needs_table(pipeline, "ip_locations", LOAD_HINT))
		return;

	SqlExpr *location = location_of(pipeline, after->value);
	SqlExpr *code = location_field(location, "country_code", TEXTOID);
	SqlExpr *latitude = location_field(location, "latitude", FLOAT8OID);
	SqlExpr *longitude = location_field(location, "longitude", FLOAT8OID);
	const struct
	{
		const char *param;
		const char *suffix;
		SqlExpr *value;
	} outputs[] = {
		{"extract_country", "country", sql_call(TEXTOID, "prepare.country_name", code)},
		{"extract_countrycode", "country_code", cell_or_null(code)},
		{"extract_countrycode3", "country_code3",
		 sql_call(TEXTOID, "prepare.country_code3", code)},
		{"extract_continentcode", "continent_code",
		 location_text(location, "continent_code")},
		{"extract_region", "region", location_text(location, "region")},
		{"extract_region", "region_code", location_text(location, "region_code")},
		{"extract_region", "region_hierarchy", location_text(location, "region_hierarchy")},
		{"extract_city", "city", location_text(location, "city")},
		{"extract_postalcode", "postal_code", location_text(location, "postal_code")},
		{"extract_latlng", "latitude", latitude},
		{"extract_latlng", "longitude", longitude},
		{"extract_geopoint", "geopoint", sql_geopoint(latitude, longitude)},
		{"extract_timezone", "timezone", location_text(location, "timezone")},
	};

	for (size_t i = 0; i < lengthof(outputs); i++)
	{
		if (step_boolean(step, outputs[i].param))
			after = column_write(
				pipeline,
				psprintf("%s%s", step_string(step, "outColPrefix"), outputs[i].suffix),
				outputs[i].value, after);
	}
}

/* clang-format off */
const Processor ip_location_processors[] = {
	{
		.name = "GeoIPResolver",
		.summary = "Finds where an IP address is, in the table `prepare.ip_locations`.",
		.notes = "The columns follow the input, in the order of these params. They are empty for an address that is invalid or in no range, and for what the loaded data lacks. Country names are ICU's English ones.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "IPv4 or IPv6 addresses."),
			OPTIONAL("outColPrefix", PARAM_STRING, nullptr, "Goes directly before each name below."),
			OPTIONAL("extract_country", PARAM_BOOLEAN, "false", "Add `country`, its name."),
			OPTIONAL("extract_countrycode", PARAM_BOOLEAN, "false", "Add `country_code`, of two letters."),
			OPTIONAL("extract_countrycode3", PARAM_BOOLEAN, "false", "Add `country_code3`, of three letters."),
			OPTIONAL("extract_continentcode", PARAM_BOOLEAN, "false", "Add `continent_code`."),
			OPTIONAL("extract_region", PARAM_BOOLEAN, "false", "Add `region`, `region_code` and `region_hierarchy`."),
			OPTIONAL("extract_city", PARAM_BOOLEAN, "false", "Add `city`."),
			OPTIONAL("extract_postalcode", PARAM_BOOLEAN, "false", "Add `postal_code`."),
			OPTIONAL("extract_latlng", PARAM_BOOLEAN, "false", "Add `latitude` and `longitude`."),
			OPTIONAL("extract_geopoint", PARAM_BOOLEAN, "false", "Add `geopoint`."),
			OPTIONAL("extract_timezone", PARAM_BOOLEAN, "false", "Add `timezone`.")),
		.example = EXAMPLE({"inCol": "ip", "outColPrefix": "ip_", "extract_country": true, "extract_geopoint": true}),
		.compile = compile_resolver,
	},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * outside_data.c
 *	  Processors that need a web service, or data that does not come with us.
 *
 * They are listed so that the report can say what to do in their place.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"

static void
compile_geocoder(Pipeline *pipeline, const Step *step)
{
	step_unsupported(
		pipeline, "calls a web service for each row",
		"Geocode the distinct addresses once into a table, and bring the results over with MemoryEquiJoiner.");
}

/* Nothing reads the key, and a stored script is as public as its view's definition. */
static void
forget_api_key(const Step *step)
{
	List *kept = NIL;

	if (step->params == nullptr)
		return;
	foreach_ptr(ScriptValue, param, step->params->items)
	{
		if (param->key == nullptr || strcmp(param->key, "apiKey") != 0)
			kept = lappend(kept, param);
	}
	step->params->items = kept;
}

static void
compile_reverse_geocoder(Pipeline *pipeline, const Step *step)
{
	step_unsupported(
		pipeline, "needs the boundaries of administrative areas",
		"Load a table of towns, such as that of GeoNames, and use NearestNeighbourGeoJoiner; "
		"or join a table of boundaries with PostGIS, in a view.");
}

static void
compile_zip_code_geocoder(Pipeline *pipeline, const Step *step)
{
	step_unsupported(
		pipeline, "needs the locations of postcodes",
		"Load a table of postcodes, such as that of GeoNames, and use Join on country and postcode.");
}

static bool
refuse_census_figures(Pipeline *pipeline, const Step *step)
{
	static const char *const figures[] = {"basicDemography", "housing", "fiscal",
										  "employment", "companies"};

	for (size_t i = 0; i < lengthof(figures); i++)
	{
		if (!step_boolean(step, figures[i]))
			continue;
		step_unsupported(
			pipeline, "needs French census data",
			"Load the figures from INSEE into a table and use MemoryEquiJoiner. "
			"Set basicDemography, housing, fiscal, employment and companies to false here.");
		return true;
	}
	return false;
}

static void
compile_french_departement(Pipeline *pipeline, const Step *step)
{
	step_column(pipeline, "column");
	refuse_census_figures(pipeline, step);
}

static void
compile_french_postcode(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "column");

	if (refuse_census_figures(pipeline, step) || !step_boolean(step, "departement"))
		return;

	/* Corsica's two departments share one prefix, and those overseas have three digits. */
	SqlExpr *departement = sql_template(
		TEXTOID,
		"CASE WHEN $1 <> trunc($1) THEN NULL "
		"WHEN $1 BETWEEN 20000 AND 20199 THEN '2A' "
		"WHEN $1 BETWEEN 20200 AND 20999 THEN '2B' "
		"WHEN $1 BETWEEN 1000 AND 95999 THEN lpad(($1::integer / 1000)::text, 2, '0') "
		"WHEN $1 BETWEEN 97100 AND 97899 OR $1 BETWEEN 98400 AND 98899 THEN ($1::integer / 100)::text END",
		cell_double(input->value));

	column_write(pipeline, psprintf("%s_departement", step_string(step, "prefix")),
				 departement, input);
}

/* clang-format off */
#define CENSUS_PARAMS \
	OPTIONAL("basicDemography", PARAM_BOOLEAN, "true", "Figures on population. Must be `false`."), \
	OPTIONAL("housing", PARAM_BOOLEAN, "true", "Figures on dwellings. Must be `false`."), \
	OPTIONAL("fiscal", PARAM_BOOLEAN, "true", "Figures on taxes. Must be `false`."), \
	OPTIONAL("employment", PARAM_BOOLEAN, "true", "Figures on jobs. Must be `false`."), \
	OPTIONAL("companies", PARAM_BOOLEAN, "true", "Figures on businesses. Must be `false`."), \
	IGNORED("sourceDatasetVersion")

const Processor outside_data_processors[] = {
	{
		.name = "EnrichFrenchPostcode",
		.summary = "Finds the department of a French postcode. Census figures are unsupported.",
		.notes = "The department is the postcode's first two digits, or three overseas; Corsica gives `2A` or `2B`. A few villages use the postcode of a neighbouring department. Any other cell gives an empty one.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The postcodes. A leading zero may be missing."),
			OPTIONAL("prefix", PARAM_STRING, "postcode", "Starts the name of the output."),
			OPTIONAL("departement", PARAM_BOOLEAN, "true", "Add `<prefix>_departement` after the input."),
			CENSUS_PARAMS),
		.example = EXAMPLE({"column": "qty", "basicDemography": false, "housing": false, "fiscal": false, "employment": false, "companies": false}),
		.compile = compile_french_postcode,
	},
	{
		.name = "EnrichFrenchDepartement",
		.summary = "Unsupported: adds census figures for a French department.",
		.notes = "Load the figures from INSEE into a table, and use `MemoryEquiJoiner`.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The departments' codes."),
			IGNORED("prefix"), CENSUS_PARAMS),
		.example = EXAMPLE({"column": "qty"}),
		.compile = compile_french_departement,
	},
	{
		.name = "Geocoder",
		.summary = "Unsupported: asks a web service where an address is.",
		.notes = "Geocode the addresses once into a table, and use `MemoryEquiJoiner`. A disabled step is stored without its `apiKey`.",
		.params = PARAMS(IGNORED("inCol"), IGNORED("api"), IGNORED("apiKey"), IGNORED("prefixOutCol")),
		.example = EXAMPLE({"inCol": "city", "prefixOutCol": "geo_"}),
		.compile = compile_geocoder,
		.protect_secrets = forget_api_key,
	},
	{
		.name = "CityLevelReverseGeocoder",
		.summary = "Unsupported: finds the administrative areas that hold a point.",
		.notes = "Load a table of towns and use `NearestNeighbourGeoJoiner`, or join a table of boundaries with PostGIS.",
		.params = PARAMS(IGNORED("inputCol"), IGNORED("doOutputBoundaries"),
			IGNORED("l1OutCol"), IGNORED("l2OutCol"), IGNORED("l3OutCol"), IGNORED("l4OutCol"),
			IGNORED("l5OutCol"), IGNORED("l6OutCol"), IGNORED("l7OutCol"), IGNORED("l8OutCol")),
		.example = EXAMPLE({"inputCol": "point", "l8OutCol": "town"}),
		.compile = compile_reverse_geocoder,
	},
	{
		.name = "ZipCodeGeocoder",
		.summary = "Unsupported: finds where a postcode is.",
		.notes = "Load a table of postcodes, and use `Join` on country and postcode.",
		.params = PARAMS(IGNORED("countryCol"), IGNORED("zipCodeCol"), IGNORED("outputCol")),
		.example = EXAMPLE({"countryCol": "country", "zipCodeCol": "qty", "outputCol": "place"}),
		.compile = compile_zip_code_geocoder,
	},
	{}
};
/* clang-format on */

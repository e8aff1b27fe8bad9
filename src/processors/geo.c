/*-------------------------------------------------------------------------
 * geo.c
 *	  Processors for points, areas and coordinate systems.
 *
 * Geometries are WKT text.  Only measuring and projecting them needs PostGIS.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "functions/geo/geometry.h"
#include "functions/numbers/number.h"
#include "processors/geo.h"
#include "sqlgen/postgis.h"
#include "util/query.h"

double
step_metres_per_unit(const Step *step, const char *param)
{
	/* In the order of DISTANCE_UNITS */
	static const double metres[] = {
		METRES_PER_KILOMETRE, METRES_PER_MILE, 1, 0.3048, 0.9144, 1852};

	return metres[step_choice(step, param)];
}

SqlExpr *
sql_geopoint(SqlExpr *latitude, SqlExpr *longitude)
{
	return sql_call(TEXTOID, "prepare.geopoint", cell_double(latitude),
					cell_double(longitude));
}

static SqlExpr *
in_units(SqlExpr *metres, double metres_per_unit)
{
	return sql_operator(FLOAT8OID, metres, "/", sql_double(metres_per_unit));
}

SqlExpr *
sql_point_distance(const List *from, const List *to, double metres_per_unit)
{
	return in_units(
		sql_call_list(FLOAT8OID, "prepare.point_distance", list_concat_copy(from, to)),
		metres_per_unit);
}

static void
compile_point_creator(Pipeline *pipeline, const Step *step)
{
	SqlExpr *latitude = step_column(pipeline, "lat_column")->value;
	SqlExpr *longitude = step_column(pipeline, "lon_column")->value;

	column_write(pipeline, step_string(step, "out_column"),
				 sql_geopoint(latitude, longitude), nullptr);
}

static void
compile_point_extractor(Pipeline *pipeline, const Step *step)
{
	Column *after = step_column(pipeline, "column");
	SqlExpr *point = sql_shared(cell_geometry_text(after->value));

	after = step_optional_output(pipeline, "lat_col",
								 sql_call(FLOAT8OID, "prepare.latitude", point), after);
	step_optional_output(pipeline, "lon_col",
						 sql_call(FLOAT8OID, "prepare.longitude", point), after);
}

static SqlExpr *
reference_point(const Step *step)
{
	step_require(step, "refLatitude");
	step_require(step, "refLongitude");

	GeoPoint point = {step_number(step, "refLongitude"), step_number(step, "refLatitude")};

	if (!is_on_earth(point))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "\"refLatitude\" must be within 90 degrees, and \"refLongitude\" within 180")));
	return sql_geopoint(sql_double(point.lat), sql_double(point.lon));
}

static SqlExpr *
reference_geometry(const Step *step)
{
	const char *text = step_string(step, "refGeometry");
	Geometry geometry;

	step_require(step, "refGeometry");
	if (!parse_geometry(text, strlen(text), &geometry))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("\"refGeometry\" is not a geometry"),
			 errhint(
				 "Write it as WKT, such as POINT(2.35 48.85), with the longitude first.")));
	return sql_string(text);
}

static void
compile_distance(Pipeline *pipeline, const Step *step)
{
	Column *after = step_column(pipeline, "input1");
	SqlExpr *one = cell_geometry_text(after->value);
	SqlExpr *other;

	if (step_chose(step, "compareTo", "COLUMN"))
	{
		step_require(step, "input2");
		after = step_column(pipeline, "input2");
		other = cell_geometry_text(after->value);
	}
	else if (step_chose(step, "compareTo", "GEOPOINT"))
		other = reference_point(step);
	else
		other = reference_geometry(step);

	column_write(pipeline, step_string(step, "output"),
				 in_units(sql_call(FLOAT8OID, "prepare.geo_distance", one, other),
						  step_metres_per_unit(step, "outputUnit")),
				 after);
}

static SqlExpr *
extent_in_metres(const Step *step, const char *param, double most)
{
	step_require(step, param);

	double unit = step_metres_per_unit(step, "unitMode");
	double extent = step_number(step, param);

	if (!(extent > 0 && extent * unit < most))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("\"%s\" must be above 0 and below %.0f", param, most / unit)));
	return sql_double(extent * unit);
}

static void
compile_buffer(Pipeline *pipeline, const Step *step)
{
	const double equator = 2 * M_PI * EQUATORIAL_RADIUS;
	Column *input = step_column(pipeline, "inputColumn");
	SqlExpr *centre = cell_geometry_text(input->value);
	SqlExpr *area;

	if (step_chose(step, "shapeMode", "CIRCLE"))
		area = sql_call(TEXTOID, "prepare.geo_circle", centre,
						extent_in_metres(step, "radius", equator / 4));
	else
	{
		SqlExpr *width = extent_in_metres(step, "width", equator);

		area = sql_call(TEXTOID, "prepare.geo_rectangle", centre, width,
						extent_in_metres(step, "height", equator / 2));
	}
	column_write(pipeline, step_string(step, "outputColumn"), area, input);
}

static bool
step_has_postgis(Pipeline *pipeline)
{
	if (postgis_is_installed())
		return true;
	step_unsupported(pipeline, POSTGIS_REASON, POSTGIS_HINT);
	return false;
}

/* NULL unless the geometry has that many dimensions. */
static SqlExpr *
measure_from(int dimensions, SqlExpr *geometry, SqlExpr *measure)
{
	SqlExpr *applies =
		sql_and(SQL_LIST(sql_not(postgis_call(BOOLOID, "st_isempty", geometry)),
						 sql_compare(postgis_call(INT4OID, "st_dimension", geometry),
									 ">=", sql_integer(dimensions))));

	return sql_if(applies, measure, nullptr);
}

static void
compile_geometry_info(Pipeline *pipeline, const Step *step)
{
	Column *after = step_column(pipeline, "inputCol");

	if (!step_has_postgis(pipeline))
		return;

	SqlExpr *geometry = postgis_geometry(after->value);
	SqlExpr *centroid = postgis_call(postgis_type(), "st_centroid", geometry);
	SqlExpr *length =
		sql_operator(FLOAT8OID, postgis_call(FLOAT8OID, "st_length", geometry), "+",
					 postgis_call(FLOAT8OID, "st_perimeter", geometry));
	SqlExpr *area = postgis_call(FLOAT8OID, "st_area", geometry);

	after = step_optional_output(pipeline, "centroidCol", postgis_text(centroid), after);
	after = step_optional_output(pipeline, "lengthCol", measure_from(1, geometry, length),
								 after);
	step_optional_output(pipeline, "areaCol", measure_from(2, geometry, area), after);
}

/* The system's number in PostGIS, or 0 for a definition that it does not list. */
static int
find_srid(const char *crs)
{
	const char *colon = strchr(crs, ':');
	const char *digits = colon ? colon + 1 : crs;
	const char *condition = psprintf("srtext = %s", quote_literal_cstr(crs));
	int64 code;
	bool is_code = parse_integer(digits, strlen(digits), &code);

	if (is_code)
		condition =
			psprintf("auth_name ILIKE %s AND auth_srid = " INT64_FORMAT,
					 quote_literal_cstr(colon ? pnstrdup(crs, colon - crs) : "EPSG"), code);

	char *srid = query_value(psprintf("SELECT min(srid) FROM %s WHERE %s",
									  postgis_name("spatial_ref_sys"), condition));

	if (srid == nullptr && is_code)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("coordinate system \"%s\" does not exist", crs),
				 errhint("The table spatial_ref_sys lists those that PostGIS knows.")));
	return srid ? pg_strtoint32(srid) : 0;
}

/* A definition that PostGIS cannot read would otherwise leave every cell unchanged. */
static void
check_definitions(const char *from, const char *to)
{
	if (query_value(psprintf(
			"SELECT prepare.try_transform(%s('POINT EMPTY'), %s::text, %s::text)::text",
			postgis_name("st_geomfromtext"), quote_literal_cstr(from),
			quote_literal_cstr(to))) == nullptr)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("PostGIS cannot transform from \"%s\" to \"%s\"", from, to),
			 errhint(
				 "Give each system as a code, such as EPSG:4326, or as a PROJ or WKT definition.")));
}

static void
compile_change_crs(Pipeline *pipeline, const Step *step)
{
	Column *column = step_column(pipeline, "geomCol");

	if (!step_has_postgis(pipeline))
		return;

	const char *from = step_string(step, "fromCRS");
	const char *to = step_string(step, "toCRS");
	int from_srid = find_srid(from);
	int to_srid = find_srid(to);
	Oid type = postgis_type();
	SqlExpr *geometry = postgis_geometry(column->value);

	if (from_srid && to_srid)
		geometry =
			sql_call(type, "prepare.try_transform",
					 postgis_call(type, "st_setsrid", geometry, sql_integer(from_srid)),
					 sql_integer(to_srid));
	else
	{
		check_definitions(from, to);
		geometry = sql_call(type, "prepare.try_transform", geometry, sql_string(from),
							sql_string(to));
		report_note(
			pipeline->report, "sets up the projection for each row",
			"Name both systems by their codes, as in EPSG:4326, which is far faster.");
	}

	if (getBaseType(column->value->typid) == type)
		column_update(pipeline, column,
					  sql_call(type, "coalesce", geometry, column->value));
	else
		column_update(pipeline, column,
					  sql_call(TEXTOID, "coalesce", postgis_text(geometry),
							   cell_geometry_text(column->value)));
}

#define READS_GEOMETRIES                                                                   \
	"A geometry may be WKT, GeoJSON, `lat,lon`, or of a PostGIS type or `point`. "

/* clang-format off */
const Processor geo_processors[] = {
	{
		.name = "GeoPointCreator",
		.summary = "Makes the text `POINT(lon lat)` from two columns.",
		.notes = "The result is empty unless both cells are numbers. Their range is not checked, so projected coordinates pass too.",
		.params = PARAMS(
			REQUIRED("lat_column", PARAM_COLUMN, "The latitude."),
			REQUIRED("lon_column", PARAM_COLUMN, "The longitude."),
			REQUIRED("out_column", PARAM_COLUMN, "The point, placed last.")),
		.example = EXAMPLE({"lat_column": "lat", "lon_column": "lon", "out_column": "place"}),
		.compile = compile_point_creator,
	},
	{
		.name = "GeoPointExtractor",
		.summary = "Takes the latitude and longitude out of a point.",
		.notes = READS_GEOMETRIES "The columns follow the input, and are empty for anything but one point within 90 and 180 degrees.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The points."),
			OPTIONAL("lat_col", PARAM_COLUMN, nullptr, "The column for the latitude, if any."),
			OPTIONAL("lon_col", PARAM_COLUMN, nullptr, "The column for the longitude, if any.")),
		.example = EXAMPLE({"column": "point", "lat_col": "y", "lon_col": "x"}),
		.compile = compile_point_extractor,
	},
	{
		.name = "GeoDistanceProcessor",
		.summary = "Computes the shortest distance over the earth between two geometries.",
		.notes = READS_GEOMETRIES "Coordinates are degrees on the WGS 84 ellipsoid, and edges follow great circles. Geometries that touch or overlap give 0; an empty or invalid one gives an empty cell. PostGIS is not needed. The time for two lines or polygons grows with the product of their sizes.",
		.params = PARAMS(
			REQUIRED("input1", PARAM_COLUMN, "The geometries to measure from."),
			CHOICE("compareTo", "COLUMN|GEOPOINT|GEOMETRY", "COLUMN", "What to measure to."),
			OPTIONAL("input2", PARAM_COLUMN, nullptr, "With `COLUMN`: the other geometries."),
			OPTIONAL("refLatitude", PARAM_NUMBER, nullptr, "With `GEOPOINT`: its latitude."),
			OPTIONAL("refLongitude", PARAM_NUMBER, nullptr, "With `GEOPOINT`: its longitude."),
			OPTIONAL("refGeometry", PARAM_STRING, nullptr, "With `GEOMETRY`: its WKT."),
			REQUIRED("output", PARAM_COLUMN, "The distance, placed after `input2` or else `input1`."),
			CHOICE("outputUnit", DISTANCE_UNITS, "KILOMETERS", "The unit of the distance.")),
		.example = EXAMPLE({"input1": "point", "compareTo": "GEOPOINT", "refLatitude": 45.76, "refLongitude": 4.84, "output": "km_to_lyon"}),
		.compile = compile_distance,
	},
	{
		.name = "GeoPointBufferProcessor",
		.summary = "Draws a circle or a rectangle around a point, as a WKT polygon.",
		.notes = "The earth is taken as a sphere with the equator's radius. A circle has a vertex every 3 degrees, clockwise from north; a rectangle starts in the north-west. Longitudes run past 180 rather than wrap around. An invalid point gives an empty cell.",
		.params = PARAMS(
			REQUIRED("inputColumn", PARAM_COLUMN, "The centres."),
			REQUIRED("outputColumn", PARAM_COLUMN, "The polygon, placed after the input."),
			CHOICE("shapeMode", "CIRCLE|RECTANGLE", nullptr, "The shape."),
			CHOICE("unitMode", DISTANCE_UNITS, "KILOMETERS", "The unit of the sizes."),
			OPTIONAL("radius", PARAM_NUMBER, nullptr, "With `CIRCLE`: its radius."),
			OPTIONAL("width", PARAM_NUMBER, nullptr, "With `RECTANGLE`: its whole extent from west to east."),
			OPTIONAL("height", PARAM_NUMBER, nullptr, "With `RECTANGLE`: its whole extent from south to north.")),
		.example = EXAMPLE({"inputColumn": "point", "outputColumn": "area", "shapeMode": "RECTANGLE", "width": 2, "height": 1}),
		.compile = compile_buffer,
	},
	{
		.name = "GeometryInfoExtractor",
		.summary = "Computes the centroid, length and area of a geometry. Needs PostGIS.",
		.notes = READS_GEOMETRIES "Measures are planar, in the units of the coordinates: usually degrees. A polygon's length is its perimeter. The columns follow the input, and are empty for an invalid cell or a measure that does not apply.",
		.params = PARAMS(
			REQUIRED("inputCol", PARAM_COLUMN, "The geometries."),
			OPTIONAL("centroidCol", PARAM_COLUMN, nullptr, "The column for the centroid, if any."),
			OPTIONAL("lengthCol", PARAM_COLUMN, nullptr, "The column for the length, if any."),
			OPTIONAL("areaCol", PARAM_COLUMN, nullptr, "The column for the area, if any.")),
		.example = EXAMPLE({"inputCol": "point", "centroidCol": "centre"}),
		.compile = compile_geometry_info,
	},
	{
		.name = "ChangeCRSProcessor",
		.summary = "Converts geometries to another coordinate system, in place. Needs PostGIS.",
		.notes = READS_GEOMETRIES "The result is WKT with x before y, but a `geometry` column stays one. A cell that is invalid, or that the target system cannot hold, is unchanged. The recipe does not run in parallel.",
		.params = PARAMS(
			REQUIRED("geomCol", PARAM_COLUMN, "The geometries."),
			REQUIRED("fromCRS", PARAM_STRING, "Their system: a code such as `EPSG:4326`, or a WKT definition."),
			REQUIRED("toCRS", PARAM_STRING, "The system to convert to.")),
		.example = EXAMPLE({"geomCol": "point", "fromCRS": "EPSG:4326", "toCRS": "EPSG:3857"}),
		.compile = compile_change_crs,
	},
	{}
};
/* clang-format on */

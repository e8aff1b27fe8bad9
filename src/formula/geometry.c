/*-------------------------------------------------------------------------
 * geometry.c
 *	  Functions on geometries, which are WKT text.
 *
 * Only the distance is computed here.  The others are calls of PostGIS, and reach
 * the evaluator as inputs.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "formula/translate.h"
#include "functions/geo/geometry.h"
#include "sqlgen/postgis.h"

constexpr int DEFAULT_SEGMENTS = 8;
constexpr int MAX_SEGMENTS = 1000;

static Value
call_geo_distance(const Call *call)
{
	bool in_miles = string_is(call->args[2], "MILES");
	GeoPoint from;
	GeoPoint to;

	if (!in_miles && !string_is(call->args[2], "KILOMETERS"))
		return error_value("geoDistance: the unit must be KILOMETERS or MILES");
	if (!parse_geopoint(call->args[0].text, call->args[0].length, &from) ||
		!parse_geopoint(call->args[1].text, call->args[1].length, &to))
		return error_value("geoDistance: expected two points");

	double unit = in_miles ? METRES_PER_MILE : METRES_PER_KILOMETRE;

	return decimal_value(
		round_double(geodesic_distance(from, to) / unit, 2, ROUND_NEAREST));
}

/* A variable of with() is the same for the whole row, so its value can take its place. */
static Term *
without_with_variables(Term *term)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (term->type == TERM_VARIABLE && term->declaration->definition)
		return without_with_variables(term->declaration->definition);
	for (int i = 0; i < term->count; i++)
		term->args[i] = without_with_variables(term->args[i]);
	return term;
}

/* NULL outside the bounds, where GEOS would raise or run out of memory. */
static SqlExpr *
bounded_number(SqlExpr *value, double low, double high)
{
	SqlExpr *number = sql_shared(cell_double(value));

	return sql_template(FLOAT8OID, "CASE WHEN $1 BETWEEN $2 AND $3 THEN $1 END", number,
						sql_double(low), sql_double(high));
}

static SqlExpr *
postgis_sql(const Term *call, SqlExpr **args)
{
	SqlExpr *geometry = postgis_geometry(args[0]);
	Oid type = postgis_type();

	if (call->function->result & KIND_BOOLEAN)
		return postgis_call(BOOLOID,
							term_calls(call, "geoWithin") ? "st_within" : "st_contains",
							postgis_repaired(args[0]), postgis_repaired(args[1]));

	if (term_calls(call, "geoBuffer"))
	{
		SqlExpr *segments =
			call->count > 2 ? sql_cast(bounded_number(args[2], 1, MAX_SEGMENTS), INT4OID)
							: sql_integer(DEFAULT_SEGMENTS);

		geometry = postgis_call(type, "st_buffer", geometry,
								bounded_number(args[1], -1e15, 1e15), segments);
	}
	else if (term_calls(call, "geoSimplify"))
		geometry =
			postgis_call(type, "st_simplify", geometry, bounded_number(args[1], 0, 1e15));
	else
		geometry = postgis_call(
			type, term_calls(call, "geoEnvelope") ? "st_envelope" : "st_makevalid",
			geometry);
	return postgis_text(geometry);
}

SqlExpr *
geometry_sql(Pipeline *pipeline, Term *call, bool reads_own_output)
{
	SqlExpr *unknown = sql_null(type_of_kinds(call->function->result));
	SqlExpr *args[3] = {unknown, unknown, unknown};

	if (!postgis_is_installed())
	{
		step_unsupported(pipeline, POSTGIS_REASON, POSTGIS_HINT);
		return unknown;
	}

	for (int i = 0; i < call->count; i++)
	{
		Term *arg = without_with_variables(call->args[i]);

		term_infer(arg);
		if (arg->free_variables != NIL || reads_own_output)
		{
			step_unsupported(
				pipeline,
				psprintf(
					"%s() cannot read a loop's variable, or earlier rows of its own output",
					call->function->name),
				"Fold the array into rows first, or use a Window step.");
			return unknown;
		}
		args[i] = sql_typed(term_value(pipeline, arg));
	}
	return sql_shared(postgis_sql(call, args));
}

/* clang-format off */
const Function geometry_functions[] = {
	{"geoBuffer", "sf|i", KIND_STRING,
	 DOC("geoBuffer(geometry, distance, [segments])", "The area within a distance, with 8 segments to a quarter circle by default. Needs PostGIS.", "geoBuffer(\"POINT(0 0)\", 1, 1).startsWith(\"POLYGON\")")},
	{"geoContains", "ss", KIND_BOOLEAN,
	 DOC("geoContains(a, b)", "Whether `b` is inside `a`, and not only on its boundary. Needs PostGIS.", "geoContains(\"POLYGON((0 0, 4 0, 0 4, 0 0))\", \"POINT(1 1)\")")},
	{"geoDistance", "sss", KIND_DECIMAL | KIND_ERROR, call_geo_distance,
	 DOC("geoDistance(a, b, unit)", "The distance between two points on the earth, in `KILOMETERS` or `MILES`, to two places.", "geoDistance(\"POINT(0 0)\", \"POINT(1 0)\", \"KILOMETERS\")")},
	{"geoEnvelope", "s", KIND_STRING,
	 DOC("geoEnvelope(geometry)", "The bounding box. Needs PostGIS.", "geoEnvelope(\"LINESTRING(0 0, 2 1)\")")},
	{"geoMakeValid", "s", KIND_STRING,
	 DOC("geoMakeValid(geometry)", "The geometry, repaired if it is invalid. Needs PostGIS.", "geoMakeValid(\"POLYGON((0 0, 2 2, 2 0, 0 2, 0 0))\").startsWith(\"MULTI\")")},
	{"geoSimplify", "sf", KIND_STRING,
	 DOC("geoSimplify(geometry, tolerance)", "Leaves out vertices by the Douglas-Peucker method. Needs PostGIS.", "geoSimplify(\"LINESTRING(0 0, 1 0.1, 2 0)\", 0.5)")},
	{"geoWithin", "ss", KIND_BOOLEAN,
	 DOC("geoWithin(a, b)", "The same as `geoContains(b, a)`. Needs PostGIS.", "geoWithin(\"POINT(9 9)\", \"POLYGON((0 0, 4 0, 0 4, 0 0))\")")},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * geometry_json.c
 *	  Reads geometries from GeoJSON.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/geo/geometry_read.h"
#include "functions/json/json_tree.h"
#include "functions/numbers/number.h"

static bool
read_json_vertex(Geometry *geometry, Shape *shape, const JsonNode *position)
{
	Vertex vertex;

	if (!json_tree_is(position, JSON_KIND_ARRAY) || list_length(position->items) > 4)
		return false;
	foreach_ptr(JsonNode, number, position->items)
	{
		if (number->kind != JSON_KIND_NUMBER ||
			!parse_double(number->text, number->length,
						  &vertex.ordinates[foreach_current_index(number)]))
			return false;
	}
	return add_vertex(geometry, shape, &vertex, list_length(position->items));
}

static Shape *read_json(Geometry *geometry, const JsonNode *object, int depth);

static Shape *
read_json_body(Geometry *geometry, GeometryType type, const JsonNode *array, int depth)
{
	Shape *shape = new_shape(type);

	if (!json_tree_is(array, JSON_KIND_ARRAY))
		return nullptr;
	if (type == GEOMETRY_POINT && array->items)
		return read_json_vertex(geometry, shape, array) ? shape : nullptr;

	foreach_ptr(JsonNode, item, array->items)
	{
		bool is_valid;

		if (type == GEOMETRY_LINE)
			is_valid = read_json_vertex(geometry, shape, item);
		else if (type == GEOMETRY_COLLECTION)
			is_valid = add_part(shape, read_json(geometry, item, depth + 1));
		else
			is_valid =
				add_part(shape, read_json_body(geometry, part_type(type), item, depth));
		if (!is_valid)
			return nullptr;
	}
	return shape;
}

static Shape *
read_json(Geometry *geometry, const JsonNode *object, int depth)
{
	const JsonNode *name = json_tree_member(object, "type");

	if (depth >= MAX_NESTING || !json_tree_is(name, JSON_KIND_STRING))
		return nullptr;
	if (strcmp(name->text, "Feature") == 0)
		return read_json(geometry, json_tree_member(object, "geometry"), depth + 1);

	for (GeometryType type = GEOMETRY_POINT; type <= GEOMETRY_COLLECTION; type++)
	{
		const char *member = type == GEOMETRY_COLLECTION ? "geometries" : "coordinates";

		if (strcmp(name->text, geometry_type_names[type]) == 0)
			return read_json_body(geometry, type, json_tree_member(object, member), depth);
	}
	return nullptr;
}

Shape *
read_geojson(Geometry *geometry, Slice text)
{
	return read_json(geometry, json_tree_parse(text.data, text.length), 0);
}

/*-------------------------------------------------------------------------
 * lookup.c
 *	  Joins that bring columns over from another dataset, and never add or drop a row.
 *
 * Each is a left join on equality, to a subquery that keeps one row per key.  The
 * approximate joins first replace the key on our side by the closest on the other,
 * through an index that the query builds for itself (functions/rows/lookup_index.h).
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/rows/lookup_index.h"
#include "processors/geo.h"
#include "processors/operands.h"
#include "processors/text_words.h"
#include "util/suggest.h"

#define DISTANCE_COLUMN "join_distance"

typedef struct Lookup
{
	Pipeline *pipeline;
	Pipeline *other;   /* reads the other dataset */
	List *copied;	   /* its columns */
	List *carried;	   /* further values of the row that is found */
	const char *rows;  /* a SELECT of the key as c1, both of those, and the order */
	const char *order; /* of those rows, for ORDER BY */
} Lookup;

static Column *
other_column(const Lookup *lookup, const char *name)
{
	return relation_column(lookup->other->request->source, lookup->other->columns, name);
}

static SqlExpr *
other_value(const Lookup *lookup, const char *param)
{
	return other_column(lookup, step_string(lookup->pipeline->step, param))->value;
}

static Lookup
lookup_open(Pipeline *pipeline)
{
	const Step *step = pipeline->step;
	Lookup lookup = {pipeline,
					 pipeline_open_dataset(pipeline, step_string(step, "rightInput"))};

	foreach_ptr(const char, name, step_strings(step, "copyColumns"))
		lookup.copied = list_append_unique_ptr(lookup.copied, other_column(&lookup, name));
	return lookup;
}

static SqlExpr *
collated(SqlExpr *text, const char *collation)
{
	return sql_template(TEXTOID, psprintf("$1 COLLATE \"%s\"", collation), text);
}

/* Where the rows have no order, what they would bring over settles which is the last. */
static List *
other_order(const Lookup *lookup, SqlExpr *key)
{
	if (lookup->other->row_order)
		return lookup->other->row_order;

	List *order = NIL;

	foreach_ptr(Column, column, lookup->copied)
		order = lappend(order, collated(cell_text(column->value), "C"));
	return lappend(order, collated(cell_text(key), "C"));
}

static List *
brought_values(const Lookup *lookup)
{
	List *values = NIL;

	foreach_ptr(Column, column, lookup->copied)
		values = lappend(values, column->value);
	return list_concat(values, lookup->carried);
}

/* Keeps the last row for each key. */
static void
lookup_set_key(Lookup *lookup, SqlExpr *key)
{
	/* Bytes sort several times faster than a locale does, and are equal just as often. */
	List *values = list_make1(key->typid == TEXTOID ? collated(key, "C") : key);
	List *ascending = NIL;
	List *descending = NIL;

	values = list_concat(values, brought_values(lookup));
	foreach_ptr(SqlExpr, value, other_order(lookup, key))
	{
		values = lappend(values, value);
		ascending = lappend(ascending, psprintf("c%d", list_length(values)));
		descending = lappend(descending, psprintf("c%d DESC", list_length(values)));
	}

	/* Keys that ascend would tempt the planner to sort our rows too, for a merge join. */
	lookup->order = join_names(ascending);
	lookup->rows =
		psprintf("SELECT DISTINCT ON (c1) * FROM (\n%s) AS dataset ORDER BY c1 DESC, %s",
				 pipeline_select(lookup->other, values), join_names(descending));
}

/* Built once per query, as the subquery refers to nothing outside. */
static SqlExpr *
lookup_index(const Lookup *lookup, const char *builder)
{
	SqlExpr *keys =
		sql_verbatim(TEXTARRAYOID, psprintf("array_agg(c1 ORDER BY %s)", lookup->order));

	return sql_template(InvalidOid, "(SELECT $1 FROM ($2) AS lookup)",
						sql_call(InvalidOid, builder, keys),
						sql_verbatim(InvalidOid, lookup->rows));
}

/* Joins, and adds the copied columns.  Returns the carried values. */
static List *
lookup_join(const Lookup *lookup, SqlExpr *key)
{
	Pipeline *pipeline = lookup->pipeline;
	const char *prefix = step_string(pipeline->step, "copyPrefix");
	SqlJoin *join =
		sql_join(pipeline->query, "LEFT JOIN",
				 sql_verbatim(RECORDOID, psprintf("(%s)", lookup->rows)), nullptr);
	SqlExpr *found = sql_join_column(join, "c1", key->typid, -1, InvalidOid);
	List *values = NIL;

	foreach_ptr(SqlExpr, value, brought_values(lookup))
		values =
			lappend(values, sql_join_column(join, psprintf("c%d", list_length(values) + 2),
											value->typid, value->typmod, value->collation));
	join->on = sql_compare(key, "=", found);
	pipeline_join(pipeline, join);

	foreach_ptr(Column, column, lookup->copied)
		column_write(pipeline, psprintf("%s%s", prefix, column->name),
					 list_nth(values, foreach_current_index(column)), nullptr);
	return list_copy_tail(values, list_length(lookup->copied));
}

/* The cell's text, or NULL if it is empty, in a collation that gives way to any other. */
static SqlExpr *
text_key(SqlExpr *cell)
{
	SqlExpr *key = cell_class(cell) == CELL_TEXT ? cell_or_null(cell) : cell_text(cell);

	if (OidIsValid(key->collation))
	{
		key = collated(key, "default");
		key->collation = InvalidOid;
	}
	return key;
}

/* The cell as a key to compare with the other: by value if both have one, else as text. */
static SqlExpr *
exact_key(SqlExpr *cell, const SqlExpr *other)
{
	CellClass class = cell_class(cell);

	if ((class == cell_class(other) && (class == CELL_INTEGER || class == CELL_DATE)) ||
		(cell->typid == UUIDOID && other->typid == UUIDOID))
		return cell;
	return cell_is_number(cell) && cell_is_number(other) ? cell_numeric(cell)
														 : text_key(cell);
}

static void
join_exactly(Lookup *lookup, SqlExpr *ours, SqlExpr *theirs)
{
	lookup_set_key(lookup, exact_key(theirs, ours));
	lookup_join(lookup, exact_key(ours, theirs));
}

static bool
simplifies(const Step *step)
{
	return step_boolean(step, "normalize") || step_boolean(step, "clearStopWords") ||
		   step_boolean(step, "stem") || step_boolean(step, "sortAlphabetically");
}

static void
join_fuzzily(Lookup *lookup, SqlExpr *ours, SqlExpr *theirs)
{
	Pipeline *pipeline = lookup->pipeline;
	int distance =
		step_integer_between(pipeline->step, "maxLevenshtein", 0, MAX_SPELLING_DISTANCE);

	if (simplifies(pipeline->step))
	{
		if (!step_can_simplify(pipeline))
			return;
		ours = step_simplified(pipeline, ours);
		theirs = step_simplified(pipeline, theirs);
	}
	lookup_set_key(lookup, text_key(theirs));
	lookup_join(lookup, sql_call(TEXTOID, "prepare.closest_spelling",
								 lookup_index(lookup, "prepare.index_spellings"),
								 text_key(ours), sql_integer(distance)));
}

static void
compile_equi_join(Pipeline *pipeline, const Step *step)
{
	SqlExpr *ours = step_column(pipeline, "leftCol")->value;
	Lookup lookup = lookup_open(pipeline);
	SqlExpr *theirs = other_value(&lookup, "rightCol");

	if (step_boolean(step, "fuzzy"))
		join_fuzzily(&lookup, ours, theirs);
	else
		join_exactly(&lookup, ours, theirs);
}

static void
compile_nearest_join(Pipeline *pipeline, const Step *step)
{
	static const char *const needed[] = {"leftLatCol", "leftLonCol", "rightInput",
										 "rightLatCol", "rightLonCol"};

	for (size_t i = 0; i < lengthof(needed); i++)
	{
		if (step_has(step, needed[i]))
			continue;
		step_unsupported(
			pipeline,
			psprintf(
				"has no \"%s\"; Dataiku's names for this step's params are not published",
				needed[i]),
			"Give it leftLatCol, leftLonCol, rightInput, rightLatCol, rightLonCol and copyColumns.");
		return;
	}

	SqlExpr *latitude = cell_double(step_column(pipeline, "leftLatCol")->value);
	SqlExpr *longitude = cell_double(step_column(pipeline, "leftLonCol")->value);
	Lookup lookup = lookup_open(pipeline);
	SqlExpr *their_latitude = cell_double(other_value(&lookup, "rightLatCol"));
	SqlExpr *their_longitude = cell_double(other_value(&lookup, "rightLonCol"));

	lookup.carried = list_make2(their_latitude, their_longitude);
	lookup_set_key(&lookup, sql_geopoint(their_latitude, their_longitude));

	List *found =
		lookup_join(&lookup, sql_call(TEXTOID, "prepare.closest_place",
									  lookup_index(&lookup, "prepare.index_places"),
									  latitude, longitude));

	column_write(pipeline, DISTANCE_COLUMN,
				 sql_point_distance(list_make2(latitude, longitude), found,
									step_metres_per_unit(step, "outputUnit")),
				 nullptr);
}

#define LAST_ROW_WINS                                                                      \
	"the last wins: by primary key, else by physical order, else by the text of the copied columns. "
#define STAYS_LIVE "The other dataset is read whenever the recipe is."

/* clang-format off */
#define COPY_SUMMARY "Its columns to bring over. They go last, and keep their types."
#define PREFIX_PARAM OPTIONAL("copyPrefix", PARAM_STRING, nullptr, "Goes before their names. A column of the same name is overwritten.")

#define EQUI_JOIN_PARAMS(is_fuzzy) PARAMS( \
	REQUIRED("leftCol", PARAM_COLUMN, "The key in this table."), \
	REQUIRED("rightInput", PARAM_DATASET, "The other dataset."), \
	REQUIRED("rightCol", PARAM_COLUMN, "The key in the other dataset."), \
	REQUIRED("copyColumns", PARAM_COLUMNS, COPY_SUMMARY), \
	PREFIX_PARAM, \
	OPTIONAL("fuzzy", PARAM_BOOLEAN, is_fuzzy, "Match the closest key. The params below count only with this."), \
	OPTIONAL("maxLevenshtein", PARAM_INTEGER, "1", "The most edits by which keys may differ."), \
	SIMPLIFICATION_PARAMS("false"), \
	IGNORED("forceRawLevenshteinEngine"))

const Processor lookup_processors[] = {
	{
		.name = "MemoryEquiJoiner",
		.summary = "Brings columns over from the row of another dataset that has the same key.",
		.notes = "No row is added or dropped. Two number columns are compared by value, and other keys as text. An empty one matches nothing. Of several matches " LAST_ROW_WINS STAYS_LIVE,
		.params = EQUI_JOIN_PARAMS("false"),
		.example = EXAMPLE({"leftCol": "city", "rightInput": "cities", "rightCol": "city", "copyColumns": ["population"]}),
		.compile = compile_equi_join,
	},
	{
		.name = "MemoryEquiJoinerFuzzy",
		.summary = "Brings columns over from the row of another dataset whose key is spelt most alike.",
		.notes = "No row is added or dropped. The distance is Damerau-Levenshtein: adding, dropping or changing a character, or swapping two neighbours, is one edit. Both keys are simplified first, as by `TextSimplifierProcessor`, if any such param is set. An empty key matches nothing. Of equally close rows " LAST_ROW_WINS STAYS_LIVE " Its keys are indexed in memory for each query.",
		.params = EQUI_JOIN_PARAMS("true"),
		.example = EXAMPLE({"leftCol": "city", "rightInput": "cities", "rightCol": "city", "copyColumns": ["population"], "maxLevenshtein": 2, "normalize": true}),
		.compile = compile_equi_join,
	},
	{
		.name = "NearestNeighbourGeoJoiner",
		.summary = "Brings columns over from the nearest place in another dataset, with its distance.",
		.notes = "Dataiku's names for these params are not published, so an exported step must be edited to use them. No row is added or dropped. The nearest place is that with the shortest straight line through the earth; `join_distance`, placed last, is the distance over its surface. Rows without valid coordinates match nothing. Of equally near rows " LAST_ROW_WINS STAYS_LIVE " Its places are indexed in memory for each query.",
		.params = PARAMS(
			OPTIONAL("leftLatCol", PARAM_COLUMN, nullptr, "The latitude in this table."),
			OPTIONAL("leftLonCol", PARAM_COLUMN, nullptr, "The longitude in this table."),
			OPTIONAL("rightInput", PARAM_DATASET, nullptr, "The other dataset."),
			OPTIONAL("rightLatCol", PARAM_COLUMN, nullptr, "Its latitude."),
			OPTIONAL("rightLonCol", PARAM_COLUMN, nullptr, "Its longitude."),
			OPTIONAL("copyColumns", PARAM_COLUMNS, nullptr, COPY_SUMMARY),
			PREFIX_PARAM,
			CHOICE("outputUnit", DISTANCE_UNITS, "KILOMETERS", "The unit of the distance.")),
		.example = EXAMPLE({"leftLatCol": "lat", "leftLonCol": "lon", "rightInput": "cities", "rightLatCol": "lat", "rightLonCol": "lon", "copyColumns": ["city"], "copyPrefix": "nearest_"}),
		.compile = compile_nearest_join,
	},
	{}
};
/* clang-format on */

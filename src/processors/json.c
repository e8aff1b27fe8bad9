/*-------------------------------------------------------------------------
 * json.c
 *	  Processors that read and build arrays and JSON objects, row by row.
 *
 * A step that gives an array for an array keeps the column's type: text, json,
 * jsonb or an SQL array.  Values taken out of JSON are text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "functions/json/json_path.h"
#include "processors/discover.h"
#include "processors/reshape.h"

/* More than any array holds, and small enough to add to its length. */
constexpr int MAX_INDEX = 1 << 30;

/* json, jsonb, or else text */
static Oid
json_type(const SqlExpr *value)
{
	Oid typid = getBaseType(value->typid);

	return typid == JSONOID || typid == JSONBOID ? typid : TEXTOID;
}

/* The function gives jsonb for jsonb, else text.  The result has the cell's type. */
static SqlExpr *
call_keeping_type(const char *function, SqlExpr *cell, SqlExpr *second, SqlExpr *third)
{
	SqlExpr *json = cell_json(cell);

	return sql_cast(sql_call(json->typid, function, json, second, third), json_type(cell));
}

static void
compile_flattener(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	const char *separator = step_string(step, "separator");
	SqlExpr *cell = pipeline_value(pipeline, cell_json(input->value));
	SqlExpr *options = sql_commas(
		SQL_LIST(sql_integer(step_integer_between(step, "maxDepth", 1, PG_INT32_MAX)),
				 sql_string(separator), sql_boolean(step_boolean(step, "flattenArrays")),
				 sql_boolean(step_boolean(step, "nullAsEmpty"))));
	const char *prefix =
		step_boolean(step, "prefixOutputs") ? psprintf("%s%s", input->name, separator) : "";
	KnownNames known = discover_pair_names(
		pipeline, sql_call(TEXTARRAYOID, "prepare.json_flatten", cell, options));
	SqlExpr *cells =
		sql_call(TEXTARRAYOID, "prepare.json_spread", cell, known.arguments, options);

	discover_write_spread(pipeline, known, cells, prefix, input);
}

static void
compile_path_extractor(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	Column *existing = column_target(pipeline, step_string(step, "outCol"));
	const char *path = step_string(step, "expression");
	SqlExpr *found =
		sql_call(TEXTOID, existing ? "prepare.json_match" : "prepare.json_path",
				 cell_json(input->value), sql_string(path),
				 sql_boolean(step_boolean(step, "singleValue")));

	json_path_require(path);
	if (existing)
		found =
			cell_or_null(sql_call(TEXTOID, "coalesce", found, cell_text(existing->value)));
	column_write(pipeline, step_string(step, "outCol"), found, input);
}

static int
step_index(const Step *step, const char *name)
{
	return Max(Min(step_integer(step, name), MAX_INDEX), -MAX_INDEX);
}

/* How many elements come before the index, which counts from the end if negative. */
static SqlExpr *
elements_before(SqlExpr *array, int index)
{
	if (index >= 0)
		return sql_integer(index);
	return sql_template(INT4OID, "coalesce(array_length($1, 1), 0) - $2", array,
						sql_integer(-index));
}

/* [:] makes the first subscript 1, whatever it was. */
static SqlExpr *
extract_from_sql_array(SqlExpr *array, const Step *step, bool is_range)
{
	if (is_range)
		return sql_template(get_array_type(cell_element_type(array)),
							"(($1)[:])[$2 + 1:$3]", array,
							elements_before(array, step_index(step, "begin")),
							elements_before(array, step_index(step, "end")));
	return cell_or_null(sql_template(cell_element_type(array), "(($1)[:])[$2 + 1]", array,
									 elements_before(array, step_index(step, "index"))));
}

static SqlExpr *
extract_from_json(SqlExpr *cell, const Step *step, bool is_range)
{
	if (is_range)
		return call_keeping_type("prepare.json_slice", cell,
								 sql_integer(step_index(step, "begin")),
								 sql_integer(step_index(step, "end")));
	return sql_call(TEXTOID, "prepare.json_element", cell_json(cell),
					sql_integer(step_index(step, "index")));
}

static void
compile_array_extract(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "input");
	bool is_range = step_chose(step, "mode", "RANGE");
	SqlExpr *part = OidIsValid(cell_element_type(input->value))
						? extract_from_sql_array(cell_or_null(input->value), step, is_range)
						: extract_from_json(input->value, step, is_range);

	column_output(pipeline, input, step_string(step, "output"), part);
}

static void
compile_array_sort(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "input");
	const char *output = step_string(step, "output");
	SqlExpr *cell = input->value;
	SqlExpr *by_number = sql_boolean(step_chose(step, "sortingType", "NUM"));
	SqlExpr *descending = sql_boolean(step_boolean(step, "descending"));

	if (OidIsValid(cell_element_type(cell)))
	{
		cell = cell_or_null(cell);
		column_output(
			pipeline, input, output,
			sql_call(cell->typid, "prepare.sort_elements", cell, by_number, descending));
		return;
	}

	Oid typid = json_type(cell);
	SqlExpr *sorted = call_keeping_type("prepare.json_sort", cell, by_number, descending);

	if (output[0] == '\0' || column_target(pipeline, output) == input)
		sorted = sql_call(typid, "coalesce", sorted,
						  typid == TEXTOID ? cell_text(cell) : sql_cast(cell, typid));
	column_output(pipeline, input, output, sorted);
}

/* The type that json_type() gives for all the columns, or else text. */
static Oid
common_json_type(const List *columns)
{
	Oid typid = columns ? json_type(((Column *) linitial(columns))->value) : TEXTOID;

	foreach_ptr(Column, column, columns)
	{
		if (json_type(column->value) != typid)
			return TEXTOID;
	}
	return typid;
}

/* A jsonb[] if all the cells are jsonb, else a text[]. */
static SqlExpr *
json_cells(const List *columns)
{
	bool is_jsonb = common_json_type(columns) == JSONBOID;
	List *cells = NIL;

	foreach_ptr(Column, column, columns)
		cells =
			lappend(cells, is_jsonb ? cell_json(column->value) : cell_text(column->value));
	return sql_array(is_jsonb ? JSONBOID : TEXTOID, cells);
}

static void
write_after_last(Pipeline *pipeline, const Step *step, SqlExpr *value, const List *inputs)
{
	column_write(pipeline, step_string(step, "outputColumn"), value,
				 inputs ? llast(inputs) : nullptr);
}

static void
compile_concat_arrays(Pipeline *pipeline, const Step *step)
{
	List *inputs = step_columns(pipeline, "inputColumns");
	SqlExpr *cells = json_cells(inputs);
	SqlExpr *joined = cells->typid == JSONBARRAYOID
						  ? sql_call(JSONBOID, "prepare.jsonb_concat", cells)
						  : sql_call(TEXTOID, "prepare.json_concat", cells);

	write_after_last(pipeline, step, sql_cast(joined, common_json_type(inputs)), inputs);
}

static void
compile_zip_arrays(Pipeline *pipeline, const Step *step)
{
	List *inputs = list_concat_unique_ptr(NIL, step_columns(pipeline, "inputColumns"));
	SqlExpr *cells = json_cells(inputs);
	SqlExpr *zipped = sql_call(
		TEXTOID, cells->typid == JSONBARRAYOID ? "prepare.jsonb_zip" : "prepare.json_zip",
		cells, sql_strings(column_names(inputs)));

	write_after_last(pipeline, step, zipped, inputs);
}

static void
compile_nest(Pipeline *pipeline, const Step *step)
{
	List *inputs = step_scope(pipeline);
	bool at_end =
		step_chose(step, "appliesTo", "PATTERN") || step_chose(step, "appliesTo", "ALL");
	char *kinds = palloc0(list_length(inputs) + 1);
	List *texts = NIL;

	foreach_ptr(Column, input, inputs)
	{
		texts = lappend(texts, cell_text(input->value));
		kinds[foreach_current_index(input)] =
			json_type(input->value) == TEXTOID ? 't' : 'j';
	}

	SqlExpr *object = sql_call(TEXTOID, "prepare.json_nest", sql_array(TEXTOID, texts),
							   sql_strings(column_names(inputs)), sql_string(kinds));

	write_after_last(pipeline, step, object, at_end ? NIL : inputs);
}

/* clang-format off */
const Processor json_processors[] = {
	{
		.name = "JSONFlattener",
		.summary = "Makes a column for each member of a JSON object.",
		.notes = "The columns are `text`, after the input, in order of first appearance in the whole source. Numbers keep their digits. "
			"Bad JSON gives empty cells. Of two paths with one name, the later wins. "
			"A member that first appears later is an error until the recipe is refreshed, unless it is empty.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "The objects. The column is kept."),
			OPTIONAL("maxDepth", PARAM_INTEGER, "10", "How many levels to open. Anything deeper stays JSON."),
			OPTIONAL("flattenArrays", PARAM_BOOLEAN, "false", "Open arrays too, with indexes from 0 as names."),
			OPTIONAL("nullAsEmpty", PARAM_BOOLEAN, "true", "Read `null` as an empty cell. Otherwise it is the text `null`."),
			OPTIONAL("prefixOutputs", PARAM_BOOLEAN, "true", "Start each name with the input's."),
			OPTIONAL("separator", PARAM_STRING, "_", "Joins the parts of a name.")),
		.example = EXAMPLE({"inCol": "details"}),
		.compile = compile_flattener,
	},
	{
		.name = "JSONPathExtractor",
		.summary = "Extracts a value from JSON by a JSONPath.",
		.notes = "A path with a wildcard, slice, list, filter or `..` gives an array of its matches. Where nothing matches, an existing output column keeps its value; a match of `null` or `\"\"` empties it.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "The arrays or objects."),
			REQUIRED("outCol", PARAM_COLUMN, "The result, as `text`, after the input."),
			REQUIRED("expression", PARAM_STRING, "The path, such as `$.items[?(@.qty > 1)].name`."),
			OPTIONAL("singleValue", PARAM_BOOLEAN, "true", "Give the first element of an array, and nothing for an object. Otherwise give their JSON.")),
		.example = EXAMPLE({"inCol": "details", "outCol": "weight", "expression": "$.box.kg"}),
		.compile = compile_path_extractor,
	},
	{
		.name = "ArrayExtractProcessor",
		.summary = "Takes one element or a range from an array.",
		.notes = "Positions count from 0, and from the end if negative. An index out of range, or a cell that is not an array, gives an empty cell. "
			"A range keeps the column's type. An SQL array gives its element type, and has no single element if it has several dimensions.",
		.params = PARAMS(
			REQUIRED("input", PARAM_COLUMN, "The arrays."),
			OPTIONAL("output", PARAM_COLUMN, nullptr, "The result, after the input; in place if empty."),
			CHOICE("mode", "INDEX|RANGE", nullptr, "One element, or a shorter array."),
			OPTIONAL("index", PARAM_INTEGER, "0", "With `INDEX`: the element."),
			OPTIONAL("begin", PARAM_INTEGER, "0", "With `RANGE`: the first element."),
			OPTIONAL("end", PARAM_INTEGER, "0", "With `RANGE`: the element after the last.")),
		.example = EXAMPLE({"input": "items", "output": "last_item", "mode": "INDEX", "index": -1}),
		.compile = compile_array_extract,
	},
	{
		.name = "ArraySortProcessor",
		.summary = "Sorts the elements of an array.",
		.notes = "`ALPHA` compares text by code point. `NUM` also reads numbers in strings. In either direction `null` goes last, and with `NUM` so does all that is not a number. "
			"The result keeps the column's type. In place, a cell that is not an array stays as it is.",
		.params = PARAMS(
			REQUIRED("input", PARAM_COLUMN, "The arrays."),
			OPTIONAL("output", PARAM_COLUMN, nullptr, "The result, after the input; in place if empty."),
			CHOICE("sortingType", "ALPHA|NUM|ALPHANUM", "ALPHA", "By text or by number. `ALPHANUM` is `ALPHA`."),
			OPTIONAL("descending", PARAM_BOOLEAN, "false", "Largest first.")),
		.example = EXAMPLE({"input": "items", "sortingType": "NUM"}),
		.compile = compile_array_sort,
	},
	{
		.name = "ConcatArrays",
		.summary = "Joins arrays end to end.",
		.notes = "A cell that is not an array adds nothing. The result is JSON: of type `json` or `jsonb` if all inputs are, else `text`.",
		.params = PARAMS(
			REQUIRED("inputColumns", PARAM_COLUMNS, "The arrays, in order."),
			REQUIRED("outputColumn", PARAM_COLUMN, "The result, after the last input.")),
		.example = EXAMPLE({"inputColumns": ["items", "items"], "outputColumn": "twice"}),
		.compile = compile_concat_arrays,
	},
	{
		.name = "ZipArrays",
		.summary = "Combines arrays into one array of objects, keyed by column name.",
		.notes = "The result is JSON `text`, as long as the longest input. A shorter input, or one that is not an array, leaves its key out.",
		.params = PARAMS(
			REQUIRED("inputColumns", PARAM_COLUMNS, "The arrays."),
			REQUIRED("outputColumn", PARAM_COLUMN, "The result, after the last input.")),
		.example = EXAMPLE({"inputColumns": ["items"], "outputColumn": "lines"}),
		.compile = compile_zip_arrays,
	},
	{
		.name = "NestProcessor",
		.summary = "Gathers columns into a JSON object.",
		.notes = "A cell that is a JSON number, array or object, or of type `json` or `jsonb`, is embedded as such. Any other is a string, including `true` and `007`. "
			"Empty cells are left out. The inputs are kept.",
		.params = PARAMS(SCOPE_PARAMS,
			REQUIRED("outputColumn", PARAM_COLUMN, "The object, as `text`. It follows the last listed column, or goes at the end.")),
		.example = EXAMPLE({"columns": ["city", "qty", "items"], "outputColumn": "summary"}),
		.compile = compile_nest,
	},
	{}
};
/* clang-format on */

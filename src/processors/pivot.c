/*-------------------------------------------------------------------------
 * pivot.c
 *	  Processors that merge rows, and make a column for each label in them.
 *
 * Dataiku does these in one pass over ordered rows.  Here windows in that order
 * number the rows and find their groups, and one GROUP BY picks the values.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compiler/keys.h"
#include "compiler/processor.h"
#include "processors/discover.h"
#include "processors/reshape.h"
#include "util/query.h"

/* In the order of the param's choices */
typedef enum OtherColumns
{
	OTHERS_CLEAR,
	OTHERS_KEEP_FIRST,
	OTHERS_KEEP_IF_CONSTANT,
	OTHERS_MAKE_ARRAY,
} OtherColumns;

typedef struct Labels
{
	List *names;
	SqlExpr *number; /* of a row's label among them */
} Labels;

/* The call over all rows up to the current one.  "partition" may be nullptr. */
static SqlExpr *
running(Pipeline *pipeline, SqlExpr *call, SqlExpr *partition, const char *name)
{
	SqlExpr *window = sql_window(SQL_LIST(partition), pipeline_row_order(pipeline),
								 sql_verbatim(InvalidOid, "ROWS UNBOUNDED PRECEDING"));
	SqlExpr *value = pipeline_value(pipeline, sql_over(call, window));

	value->name = name;
	return value;
}

static SqlExpr *
row_position(Pipeline *pipeline)
{
	/* Each window sorts for itself, and all must see tied rows in the same order. */
	number_tied_rows(pipeline);
	return running(pipeline, sql_verbatim(INT8OID, "row_number()"), nullptr, "place");
}

/* A value that is equal where the cells are, and NULL where they are empty. */
static SqlExpr *
identity_of(SqlExpr *cell)
{
	if (cell_class(cell) != CELL_OTHER && cell_class(cell) != CELL_TEXT)
		return cell_or_null(cell);

	/* Bytes sort several times faster than a locale does, and are equal just as often. */
	return sql_template(TEXTOID, "$1 COLLATE \"C\"", cell_or_null(cell_text(cell)));
}

/* An aggregate: the value in the last row of the group that passes the filter, if any. */
static SqlExpr *
latest(SqlExpr *value, SqlExpr *position, SqlExpr *filter)
{
	value = sql_typed(sql_cast(value, getBaseType(value->typid)));
	if (filter == nullptr)
		return sql_call(value->typid, "prepare.latest", value, position);
	return sql_template(value->typid, "prepare.latest($1, $2) FILTER (WHERE $3)", value,
						position, filter);
}

static Labels
guarded_labels(Pipeline *pipeline, SqlExpr *label)
{
	KnownNames known = discover_names(pipeline, label, 0, OVERFLOW_KEEP);

	return (Labels){known.names, discover_number(pipeline, label, known)};
}

static List *
latest_per_label(SqlExpr *value, SqlExpr *position, Labels labels)
{
	List *aggregates = NIL;

	for (int i = 1; i <= list_length(labels.names); i++)
		aggregates =
			lappend(aggregates, latest(value, position,
									   sql_compare(labels.number, "=", sql_integer(i))));
	return aggregates;
}

static void
write_labelled(Pipeline *pipeline, const List *labels, const List *values)
{
	foreach_ptr(const char, name, labels)
		discover_write(pipeline, "", name, list_nth(values, foreach_current_index(name)),
					   nullptr);
}

/* The aggregate for a column that is not the index, the labels or the values. */
static SqlExpr *
other_column(SqlExpr *cell, SqlExpr *position, OtherColumns action)
{
	SqlExpr *is_filled = cell_is_filled(cell);
	SqlExpr *first = latest(cell, sql_template(INT8OID, "-$1", position), is_filled);

	if (action == OTHERS_KEEP_FIRST)
		return first;

	if (action == OTHERS_MAKE_ARRAY)
	{
		bool is_json = cell_is_number(cell) || cell_class(cell) == CELL_BOOLEAN ||
					   cell->typid == JSONOID || cell->typid == JSONBOID;
		SqlExpr *value = is_json ? cell_or_null(cell) : cell_text(cell);

		return cell_text(sql_template(get_array_type(value->typid),
									  "array_agg($1 ORDER BY $2) FILTER (WHERE $3)", value,
									  position, is_filled));
	}

	SqlExpr *compared =
		cell_is_number(cell) || cell_is_temporal(cell)
			? cell
			: sql_template(TEXTOID, "$1 COLLATE \"C\"", cell_or_null(cell_text(cell)));

	return sql_if(sql_template(BOOLOID, "min($1) = max($1)", compared), first, nullptr);
}

static void
compile_pivot(Pipeline *pipeline, const Step *step)
{
	Column *index = step_column(pipeline, "indexColumn");
	Column *labels_column = step_column(pipeline, "labelsColumn");
	Column *values_column = step_column(pipeline, "valuesColumn");
	OtherColumns action = step_choice(step, "otherColumnsAction");
	List *columns = pipeline->columns;

	SqlExpr *identity = identity_of(index->value);
	SqlExpr *position = row_position(pipeline);
	SqlExpr *group = running(pipeline, sql_call(INT8OID, "prepare.run_number", identity),
							 nullptr, "run");

	pipeline_filter(pipeline, sql_template(BOOLOID, "$1 IS NOT NULL", identity));

	SqlExpr *label = pipeline_value(
		pipeline, sql_call(TEXTOID, "prepare.strip", cell_text(labels_column->value)));
	Labels labels = guarded_labels(pipeline, label);
	List *aggregates =
		latest_per_label(cell_or_null(values_column->value), position, labels);
	List *kept = NIL;

	foreach_ptr(Column, column, columns)
	{
		if (column == index)
			aggregates = lappend(aggregates, latest(column->value, position, nullptr));
		else if (action != OTHERS_CLEAR && column != labels_column &&
				 column != values_column)
			aggregates = lappend(aggregates, other_column(column->value, position, action));
		else
			continue;
		kept = lappend(kept, column);
	}

	/* With the index among the keys, the planner expects many groups and sorts once. */
	List *keys = list_make2(group, pipeline_value(pipeline, identity));
	List *values = pipeline_group(pipeline, keys, aggregates);
	int next = list_length(labels.names);

	pipeline->row_order = list_make1(group);
	pipeline_sort(pipeline, pipeline->row_order, -1);
	pipeline->columns = columns;
	foreach_ptr(Column, column, columns)
		column_update(pipeline, column,
					  list_member_ptr(kept, column) ? list_nth(values, next++)
													: cell_emptied(column->value));
	write_labelled(pipeline, labels.names, values);
}

#define TOO_MANY_ROWS_REMEDY                                                               \
	"Filter or sample the rows in an earlier step, or raise \"maxRows\"."

static void
check_row_count(Pipeline *pipeline, SqlExpr *key, int max_rows)
{
	const char *count = query_value(
		psprintf("SELECT count(*) FROM (SELECT 1 FROM (%s) AS rows LIMIT %d) AS first",
				 pipeline_select(pipeline, list_make1(key)), max_rows + 1));

	if (pg_strtoint32(count) > max_rows)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("cannot transpose more than %d rows", max_rows),
						errhint(TOO_MANY_ROWS_REMEDY)));
}

static void
compile_transpose(Pipeline *pipeline, const Step *step)
{
	Column *key_column = step_column(pipeline, "column");
	int max_rows = step_integer_between(step, "maxRows", 1, MaxHeapAttributeNumber - 1);
	List *others = list_delete_ptr(list_copy(pipeline->columns), key_column);
	SqlExpr *position = row_position(pipeline);

	check_row_count(pipeline, key_column->value, max_rows);

	SqlExpr *key = pipeline_value(
		pipeline, sql_template(TEXTOID, "coalesce($1, ($2 - 1)::text)",
							   cell_or_null(cell_text(key_column->value)), position));

	/* The other columns become rows, and so leave room. */
	pipeline->columns = list_make1(key_column);
	pipeline_require(
		pipeline, sql_compare(position, "<=", sql_integer(max_rows)),
		psprintf("there are more than %d rows, the next with the key", max_rows), key,
		TOO_MANY_ROWS_REMEDY);

	Labels labels = guarded_labels(pipeline, key);
	List *folded = expand_columns(pipeline, others, column_names(others));
	List *order = list_make1(lthird(folded));
	List *values = pipeline_group(pipeline, list_make2(lthird(folded), linitial(folded)),
								  latest_per_label(lsecond(folded), position, labels));

	pipeline_sort(pipeline, order, -1);
	column_write(pipeline, key_column->name, linitial(folded), nullptr);
	write_labelled(pipeline, labels.names, values);
}

static void
compile_triggered_unfold(Pipeline *pipeline, const Step *step)
{
	Column *key_column = step_column(pipeline, "keyColumn");
	SqlExpr *event = cell_or_null(cell_text(step_column(pipeline, "foldColumn")->value));
	SqlExpr *data = cell_or_null(step_column(pipeline, "dataColumn")->value);
	const char *trigger = step_string(step, "foldTrigger");
	SqlExpr *is_trigger = sql_compare(event, "=", sql_string(trigger));
	SqlExpr *key = identity_of(key_column->value);

	step_require(step, "foldTrigger");
	pipeline_filter(pipeline, sql_template(BOOLOID, "$1 IS NOT NULL", key));

	/* A group is known by the position of its trigger. */
	SqlExpr *position = row_position(pipeline);
	SqlExpr *opened = running(
		pipeline, sql_template(INT8OID, "max($1) FILTER (WHERE $2)", position, is_trigger),
		key, "opened");

	pipeline_filter(pipeline, sql_template(BOOLOID, "$1 IS NOT NULL", opened));
	pipeline->columns = list_make1(key_column);

	Labels labels =
		guarded_labels(pipeline, sql_call(TEXTOID, "nullif", event, sql_string(trigger)));
	List *aggregates = latest_per_label(data, position, labels);

	aggregates = lappend(aggregates, latest(key_column->value, position, nullptr));
	aggregates = lappend(aggregates, latest(data, position, is_trigger));

	/* The key goes first, as the windows below want the groups in that order. */
	key = pipeline_value(pipeline, key);

	List *values = pipeline_group(pipeline, list_make2(key, opened), aggregates);

	pipeline->row_order = list_make1(opened);

	SqlExpr *opening = llast(values);
	SqlExpr *previous =
		running(pipeline, sql_call(opening->typid, "lag", opening), key, "previous");
	SqlExpr *closed = running(pipeline, sql_call(INT8OID, "lead", opened), key, "closed");

	pipeline->row_order = list_make2(closed, opened);
	pipeline_sort(pipeline, pipeline->row_order, -1);
	column_write(pipeline, key_column->name, list_nth(values, list_length(labels.names)),
				 nullptr);
	discover_write(pipeline, "", trigger, opening, nullptr);
	write_labelled(pipeline, labels.names, values);
	discover_write(pipeline, "prev_", trigger, previous, nullptr);
}

/* clang-format off */
#define LATER_LABEL_NOTE "One that first appears later is an error until the recipe is refreshed. "

const Processor pivot_processors[] = {
	{
		.name = "Pivot",
		.summary = "Merges consecutive rows with the same index into one, with a column per label.",
		.notes = "Needs a row order. A new row starts at each change of the index, so set the option `order_by` to the index for one row per value. "
			"Rows with an empty index are dropped. Nothing is aggregated: the last value of a repeated label wins. "
			"Labels are trimmed, and their columns go at the end with the type of the values. " LATER_LABEL_NOTE
			"The labels and values columns stay, emptied. In the other columns, empty cells do not count as values.",
		.params = PARAMS(
			REQUIRED("indexColumn", PARAM_COLUMN, "Identifies a row of the result."),
			REQUIRED("labelsColumn", PARAM_COLUMN, "Names the new columns."),
			REQUIRED("valuesColumn", PARAM_COLUMN, "Fills them."),
			CHOICE("otherColumnsAction", "CLEAR|KEEP_FIRST|KEEP_IF_CONSTANT|MAKE_ARRAY", "CLEAR", "Every other column is emptied, or takes the first value, the only value, or a JSON array of all.")),
		.example = EXAMPLE({"indexColumn": "id", "labelsColumn": "country", "valuesColumn": "qty", "otherColumnsAction": "KEEP_FIRST"}),
		.compile = compile_pivot,
	},
	{
		.name = "Transpose",
		.summary = "Turns rows into columns, and columns into rows.",
		.notes = "Needs a row order. More rows than `maxRows` are an error, where Dataiku drops all after the first 100. "
			"The last row with a repeated key wins, and an empty key is replaced by the row's position, from 0. " LATER_LABEL_NOTE
			"All values take one type, as in `MultiColumnFold`. No rows give no rows.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "Its values name the new columns. It then holds the old columns' names."),
			OPTIONAL("maxRows", PARAM_INTEGER, "100", "The most rows to accept, up to 1599. Not in Dataiku.")),
		.example = EXAMPLE({"column": "country"}),
		.compile = compile_transpose,
	},
	{
		.name = "RepeatableUnfold",
		.summary = "Gathers each key's events into rows, starting a new one at each trigger event.",
		.notes = "Needs a row order. The columns are the key, the trigger, one per other event, and `prev_<trigger>` with the value of the key's previous trigger. "
			"The last value of a repeated event wins. " LATER_LABEL_NOTE
			"Other columns are dropped, and so are rows with an empty key and events before a key's first trigger. "
			"Rows come in the order in which their groups close, then those still open.",
		.params = PARAMS(
			REQUIRED("keyColumn", PARAM_COLUMN, "Whose events these are."),
			REQUIRED("foldColumn", PARAM_COLUMN, "The event's name."),
			REQUIRED("foldTrigger", PARAM_STRING, "The name that starts a new row for its key."),
			REQUIRED("dataColumn", PARAM_COLUMN, "The event's value.")),
		.example = EXAMPLE({"keyColumn": "name", "foldColumn": "country", "foldTrigger": "FR", "dataColumn": "day"}),
		.compile = compile_triggered_unfold,
	},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * python_script.c
 *	  The step that runs a whole Python script over a DataFrame.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "bridge/python_step.h"
#include "bridge/step_function.h"
#include "bridge/wire.h"
#include "compiler/processor.h"
#include "util/json_text.h"

/* In the order of the param "input" */
typedef enum ScriptInput
{
	INPUT_ALL,
	INPUT_BATCH,
	INPUT_ROW,
	INPUT_NONE,
} ScriptInput;

#define INPUT_NAMES "all|batch|row|none"

static List *
other_inputs(const Step *step)
{
	ScriptValue *others = step_param(step, "otherInputs");

	if (others && others->kind != SCRIPT_OBJECT)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"otherInputs\" must map variables to relations")));
	if (others && list_length(others->items) > MAX_OTHER_TABLES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("\"otherInputs\" has more than %d relations", MAX_OTHER_TABLES)));
	return others ? others->items : NIL;
}

static int
compare_keys(const ListCell *a, const ListCell *b)
{
	return strcmp(((ScriptValue *) lfirst(a))->key, ((ScriptValue *) lfirst(b))->key);
}

static Oid
script_function(Pipeline *pipeline, ScriptInput input, const List *others)
{
	const Step *step = pipeline->step;
	StringInfo settings = makeStringInfo();
	List *outputs = step_strings(step, "outputVariables");
	List *variables = NIL;

	if (step_has(step, "code") == step_has(step, "file"))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("exactly one of \"code\" and \"file\" must be given")));
	if (outputs == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"outputVariables\" must not be empty")));
	if (step_has(step, "sampleSize") && input != INPUT_ALL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"sampleSize\" applies only where \"input\" is \"all\"")));

	python_setting(settings, "mode", "script");
	python_setting(settings, "input", list_nth(split_choices(INPUT_NAMES), input));
	python_setting(settings, "variable", step_string(step, "inputVariable"));
	foreach_ptr(ScriptValue, other, others)
		variables = lappend(variables, (void *) other->key);
	appendStringInfoString(settings, "\"others\": ");
	append_json_names(settings, variables);
	appendStringInfoString(settings, ", \"outputs\": ");
	append_json_names(settings, outputs);
	appendStringInfoString(settings, ", ");

	if (step_has(step, "sampleSize"))
		appendStringInfo(settings, "\"sample\": %d, \"seed\": " UINT64_FORMAT ", ",
						 step_integer_between(step, "sampleSize", 1, PG_INT32_MAX),
						 (uint64) step_integer(step, "seed"));

	const char *source = step_has(step, "code") ? "code" : "file";

	python_setting(settings, source, step_string(step, source));
	return step_function(pipeline, settings->data,
						 step_has(step, "code") ? step_string(step, "code") : nullptr);
}

/* The view's own SQL reads the relation, so privileges and dependencies are the usual. */
static void
add_other_table(Pipeline *pipeline, PythonStep *python, const ScriptValue *other)
{
	Oid relation = pipeline_dataset(pipeline, script_string(other, other->key));
	List *columns = relation_columns(relation, "t");
	List *names = NIL;
	StringInfo nulls = makeStringInfo();
	StringInfo cells = makeStringInfo();

	foreach_ptr(Column, column, columns)
	{
		const char *comma = names ? ", " : "";

		/* Unlike NULL::domain, this breaks no constraint. */
		appendStringInfo(nulls, "%s(NULL::%s).%s", comma, sql_relation_name(relation),
						 quote_identifier(column->name));
		appendStringInfo(cells, "%st.%s", comma, quote_identifier(column->name));
		names = lappend(names, (void *) column->name);
	}

	StringInfo order = makeStringInfo();

	foreach_ptr(SqlExpr, key, relation_row_order(relation, columns))
		appendStringInfo(order, "%s t.%s", order->len ? "," : " ORDER BY",
						 quote_identifier(key->name));

	python->signature.others = lappend(python->signature.others, names);
	python->others = lappend(
		python->others,
		sql_verbatim(
			RECORDARRAYOID,
			psprintf(
				"(SELECT array_prepend(ROW(%s), ARRAY(SELECT ROW(%s) FROM %s AS t%s)))",
				nulls->data, cells->data, sql_relation_name(relation), order->data)));
}

static void
report_script(Pipeline *pipeline, const PythonStep *python, ScriptInput input)
{
	static const char *const inputs[] = {"all rows at once", "batches of rows",
										 "one row at a time", "no input"};

	Assert(input < lengthof(inputs));
	report_note(
		pipeline->report,
		psprintf("script over %s; %s; runs in one process and no filter passes it",
				 step_has(pipeline->step, "sampleSize") ? "a sample" : inputs[input],
				 python_reads(python)),
		input == INPUT_ROW
			? "A PythonUDF step, or \"input\": \"batch\", is much faster."
			: "Every read runs the script; prepare.build() keeps its result.");
}

static void
compile_python_script(Pipeline *pipeline, const Step *step)
{
	PythonStep python = {
		.signature = {
			.step = step->number, .mode = MODE_SCRIPT, .frames = true, .fanout = 1}};
	ScriptInput input = step_choice(step, "input");
	List *others = list_copy(other_inputs(step));

	if (input == INPUT_BATCH)
		step_require(step, "batchSize");
	if (input == INPUT_BATCH || input == INPUT_ROW)
		python.signature.batch =
			input == INPUT_ROW ? 1
							   : step_integer_between(step, "batchSize", 1, MAX_BATCH_ROWS);
	python.signature.whole = input == INPUT_ALL && !step_has(step, "sampleSize");

	/* Storing the script as jsonb changes the order of its keys. */
	list_sort(others, compare_keys);
	python.function = script_function(pipeline, input, others);
	if (!OidIsValid(python.function))
		return;

	foreach_ptr(Column, column, input == INPUT_NONE ? NIL : pipeline->columns)
		python_add_input(&python, column->name, column->value);
	foreach_ptr(ScriptValue, other, others)
		add_other_table(pipeline, &python, other);
	python.visible = python.signature.inputs;

	ScriptValue *varies = script_member(python_describe(pipeline, &python), "varies");

	report_script(pipeline, &python, input);
	if (varies)
		step_varies(pipeline, script_string(varies, "varies"));

	if (input == INPUT_NONE)
		pipeline_sort(pipeline, NIL, 1);
	else
		python_order_input(pipeline, &python);

	python_sample(pipeline, &python, true);
	if (python.outputs == NIL && step_objects(step, "outputColumns") == NIL)
	{
		foreach_ptr(const char, name, python.signature.inputs)
			python_add_output(pipeline, &python, name);
	}
	python_declare_outputs(pipeline, &python);
	python_apply(pipeline, &python);
	python_replace_columns(pipeline, &python);
}

/* clang-format off */
const Processor python_script_processors[] = {
	{
		.name = "PythonScript",
		.summary = "Runs a Python script over the rows as a pandas DataFrame.",
		.notes = "See [Python steps](python.md#whole-table-scripts).",
		.params = PARAMS(
			OPTIONAL("code", PARAM_STRING, nullptr, "The script."),
			OPTIONAL("file", PARAM_STRING, nullptr, "Instead of `code`: a path on the server, read at each run."),
			CHOICE("input", INPUT_NAMES, "all", "What one run of the script gets."),
			OPTIONAL("batchSize", PARAM_INTEGER, nullptr, "With `batch`: rows per run."),
			OPTIONAL("sampleSize", PARAM_INTEGER, nullptr, "With `all`: keep a uniform sample of this many rows."),
			OPTIONAL("seed", PARAM_INTEGER, "0", "Chooses the sample."),
			OPTIONAL("inputVariable", PARAM_STRING, "df", "The variable that holds the rows."),
			OPTIONAL("otherInputs", PARAM_OBJECT, nullptr, "More variables, each with the name of its relation."),
			OPTIONAL("outputVariables", PARAM_STRINGS, "df", "One DataFrame gives the rows; otherwise each variable gives a column."),
			PYTHON_TYPE_PARAMS),
		.example = EXAMPLE({"code": "df = df.groupby('country')[['qty']].sum()"}),
		.compile = compile_python_script,
	},
	{}
};
/* clang-format on */

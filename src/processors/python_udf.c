/*-------------------------------------------------------------------------
 * python_udf.c
 *	  Dataiku's Python function step, in cell, row and rows mode.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "bridge/python_step.h"
#include "bridge/step_function.h"
#include "bridge/wire.h"
#include "compiler/processor.h"
#include "functions/text/regex.h"
#include "util/suggest.h"

/* What the syntax tree shows of the columns that the code touches. */
typedef struct Access
{
	bool is_known;	  /* else it may touch any */
	bool returns_row; /* so the columns that it does not write pass by */
	List *reads;
	List *writes;
	List *deletes;
} Access;

#define DESCRIBED(reader, key) reader(script_member(description, key), key)

/* Dataiku's default is to stop, but a column for errors says otherwise. */
static bool
is_tolerant(const Step *step)
{
	return step_has(step, "stopOnError") ? !step_boolean(step, "stopOnError")
										 : step_has(step, "errorColumn");
}

static Oid
udf_function(Pipeline *pipeline, const Signature *signature)
{
	const Step *step = pipeline->step;
	const char *code = step_string(step, "pythonSourceCode");
	StringInfo settings = makeStringInfo();

	python_setting(settings, "mode", signature_mode_name(signature));
	if (signature->mode == MODE_CELL)
	{
		step_require(step, "column");
		python_setting(settings, "output", step_string(step, "column"));
	}
	appendStringInfo(settings, "\"vectorize\": %d, \"tolerant\": %d, ", signature->frames,
					 is_tolerant(step));
	python_setting(settings, "code", code);
	return step_function(pipeline, settings->data, code);
}

static List *
visible_columns(Pipeline *pipeline)
{
	const Step *step = pipeline->step;
	List *listed = step_columns(pipeline, "sourceColumnsList");
	Regex *pattern =
		step_has(step, "sourceColumnsPattern")
			? regex_compile(step_string(step, "sourceColumnsPattern"), REGEX_WHOLE)
			: nullptr;
	List *columns = NIL;

	foreach_ptr(Column, column, pipeline->columns)
	{
		if ((listed == NIL && pattern == nullptr) || list_member_ptr(listed, column) ||
			(pattern && regex_find(pattern, column->name, strlen(column->name), 0)))
			columns = lappend(columns, column);
	}
	return columns;
}

/* A column goes in under the name that the code has for it. */
static void
choose_inputs(Pipeline *pipeline, PythonStep *python, const Access *access,
			  const List *visible)
{
	foreach_ptr(const char, name, access->reads)
	{
		Column *column = column_find(pipeline, name);
		bool is_new = name_position(access->writes, name) >= 0;

		if (column && list_member_ptr(visible, column))
			python_add_input(python, name, column->value);
		else if (column == nullptr && !is_new && pipeline->options->missing_as_empty)
			python_add_input(python, name, sql_null(TEXTOID));
	}

	/* Where the code does not write one after all, the old value must come back. */
	foreach_ptr(const char, name, access->writes)
	{
		Column *column = column_target(pipeline, name);

		if (column && (access->returns_row || list_member_ptr(visible, column)))
			python_add_input(python, name, column->value);
	}

	/* A row that fails is kept as it came, so all that the code may replace goes in. */
	bool replaces_row = python->signature.mode != MODE_CELL && !access->returns_row;

	if (!access->is_known || (replaces_row && is_tolerant(pipeline->step)))
	{
		foreach_ptr(Column, column, visible)
			python_add_input(python, column->name, column->value);
	}
}

/* float() and int() give the same for a number as for its text, so none is made. */
static void
choose_numbers(PythonStep *python, const ScriptValue *description)
{
	Signature *signature = &python->signature;
	List *integers = DESCRIBED(script_strings, "integers");
	List *floats = DESCRIBED(script_strings, "floats");

	foreach_ptr(SqlExpr, input, python->inputs)
	{
		char *name = list_nth(signature->inputs, foreach_current_index(input));

		if (cell_class(input) == CELL_INTEGER && name_position(integers, name) >= 0)
			signature->integers = lappend(signature->integers, name);
		if (cell_class(input) == CELL_FLOAT && name_position(floats, name) >= 0)
			signature->floats = lappend(signature->floats, name);
	}
}

static void
find_cell_output(Pipeline *pipeline, PythonStep *python, const char *annotation)
{
	const char *name = step_string(pipeline->step, "column");

	if (annotation[0])
		python_declare_output(pipeline, python, name, annotation);
	python_declare_outputs(pipeline, python);

	foreach_ptr(PythonOutput, output, python->outputs)
	{
		if (strcmp(output->name, name) != 0)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("\"outputColumns\" names \"%s\", but the output is \"%s\"",
							output->name, name)));
	}
	python_sample(pipeline, python, python->outputs == NIL);
	python_add_output(pipeline, python, name);
}

static void
find_row_outputs(Pipeline *pipeline, PythonStep *python, const Access *access)
{
	python_sample(pipeline, python, true);

	/* With no rows to go by, the code is taken to give back the columns that it got. */
	if (python->outputs == NIL && !access->returns_row &&
		!(python->signature.mode == MODE_ROWS &&
		  step_objects(pipeline->step, "outputColumns")))
	{
		foreach_ptr(const char, name, python->signature.inputs)
			python_add_output(pipeline, python, name);
	}

	/* A branch that no sampled row took may write a column too. */
	foreach_ptr(const char, name, access->returns_row ? access->writes : NIL)
	{
		if (name_position(access->deletes, name) < 0)
			python_add_output(pipeline, python, name);
	}
	python_declare_outputs(pipeline, python);
}

static void
write_row(Pipeline *pipeline, const PythonStep *python, const Access *access,
		  const List *visible)
{
	List *replaced = access->returns_row ? NIL : list_copy(visible);

	if (!access->returns_row && list_length(visible) == list_length(pipeline->columns))
	{
		python_replace_columns(pipeline, python);
		return;
	}

	foreach_ptr(const char, name, access->returns_row ? access->deletes : NIL)
	{
		if (list_member_ptr(visible, column_target(pipeline, name)))
			replaced = lappend(replaced, column_target(pipeline, name));
	}
	foreach_ptr(PythonOutput, output, python->outputs)
		replaced = list_delete_ptr(
			replaced, column_write(pipeline, output->name, output->value, nullptr));
	foreach_ptr(Column, column, replaced)
		column_drop(pipeline, column);
}

static void
report_udf(Pipeline *pipeline, const PythonStep *python, const Access *access,
		   const char *state)
{
	const Signature *signature = &python->signature;
	StepReport *report = pipeline->report;
	bool is_declared = step_has(pipeline->step, "rowwise");

	report_note(report,
				psprintf("%s%s mode; %s", signature->frames ? "vectorized " : "",
						 signature_mode_name(signature), python_reads(python)),
				nullptr);

	if (python->is_rowwise)
		report_note(
			report,
			signature->mode == MODE_CELL || access->returns_row
				? "row-wise, so filters and parallel workers pass it"
				: "row-wise, so parallel workers pass it, but filters on the columns it returns do not",
			nullptr);
	else
		report_note(
			report,
			psprintf("%s, so it sees every row in one process and no filter passes it",
					 is_declared ? "declared not row-wise"
								 : psprintf("the code %s",
											signature->frames ? "is vectorized" : state)),
			is_declared
				? nullptr
				: "If each row's result depends on that row alone, set rowwise to true.");

	if (signature->frames && !signature->retries && is_tolerant(pipeline->step))
		report_note(report,
					psprintf("the code %s, so an error marks its whole batch", state),
					nullptr);

	if (!access->is_known &&
		list_length(signature->inputs) == list_length(pipeline->columns) &&
		list_length(signature->inputs) > 1)
		report_note(
			report, nullptr,
			"To send fewer columns, name each as row[\"name\"] or set sourceColumnsList.");
	if (!signature->frames && (signature->integers || signature->floats))
		report_note(report, nullptr, "Arithmetic is faster with vectorize set to true.");
	report_note(report, nullptr,
				signature->mode == MODE_ROWS ? "A fold or split step would run in SQL."
											 : "A formula would run in SQL.");
}

static void
compile_python_udf(Pipeline *pipeline, const Step *step)
{
	PythonStep python = {.signature = {.step = step->number, .fanout = 1}};
	Signature *signature = &python.signature;

	signature->mode = step_choice(step, "mode");
	signature->frames = step_boolean(step, "vectorize");
	signature->records_errors = step_has(step, "errorColumn");
	if (signature->frames && step_has(step, "vectorSize"))
		signature->batch = step_integer_between(step, "vectorSize", 1, MAX_BATCH_ROWS);

	python.function = udf_function(pipeline, signature);
	if (!OidIsValid(python.function))
		return;

	List *visible = visible_columns(pipeline);

	python.visible = column_names(visible);

	ScriptValue *description = python_describe(pipeline, &python);
	const char *state = DESCRIBED(script_string, "state");
	Access access = {
		script_member(description, "reads") != nullptr,
		DESCRIBED(script_boolean, "returns_row"), DESCRIBED(script_strings, "reads"),
		DESCRIBED(script_strings, "writes"), DESCRIBED(script_strings, "deletes")};

	python.is_rowwise = step_has(step, "rowwise") ? step_boolean(step, "rowwise")
												  : !state[0] && !signature->frames;
	signature->retries = signature->frames && (python.is_rowwise || !state[0]);
	signature->pure = !signature->frames && python.is_rowwise && !state[0] &&
					  !script_member(description, "varies");
	choose_inputs(pipeline, &python, &access, visible);
	choose_numbers(&python, description);

	/* A cell that fails keeps its old value. */
	Column *overwritten = column_target(pipeline, step_string(step, "column"));

	if (signature->mode == MODE_CELL && overwritten && is_tolerant(step))
		python_add_input(&python, step_string(step, "column"), overwritten->value);

	report_udf(pipeline, &python, &access, state);
	if (script_member(description, "varies"))
		step_varies(pipeline, DESCRIBED(script_string, "varies"));
	python_order_input(pipeline, &python);

	if (signature->mode == MODE_CELL)
		find_cell_output(pipeline, &python, DESCRIBED(script_string, "type"));
	else
		find_row_outputs(pipeline, &python, &access);
	python_apply(pipeline, &python);

	if (signature->mode == MODE_CELL)
		column_write(pipeline, step_string(step, "column"),
					 ((PythonOutput *) linitial(python.outputs))->value, nullptr);
	else if (signature->mode == MODE_ROW)
		write_row(pipeline, &python, &access, visible);
	else
		python_replace_columns(pipeline, &python);

	if (python.error)
		column_write(pipeline, step_string(step, "errorColumn"), python.error, nullptr);
}

/* clang-format off */
const Processor python_udf_processors[] = {
	{
		.name = "PythonUDF",
		.summary = "Calls a Python function on each row, or on batches of rows.",
		.notes = "See [Python steps](python.md). `prepare.python()` builds this step without JSON escapes.",
		.params = PARAMS(
			CHOICE("mode", "CELL|ROW|MULTI_ROWS", nullptr, "The function returns a value, a row, or a list of rows."),
			REQUIRED("pythonSourceCode", PARAM_STRING, "Defines `process`."),
			OPTIONAL("column", PARAM_COLUMN, nullptr, "With `CELL`: the output, placed last."),
			OPTIONAL("vectorize", PARAM_BOOLEAN, "false", "Pass batches of pandas columns."),
			OPTIONAL("vectorSize", PARAM_INTEGER, nullptr, "Rows per batch; 65,536 if absent."),
			OPTIONAL("sourceColumnsList", PARAM_COLUMNS, nullptr, "The only columns that the code gets."),
			OPTIONAL("sourceColumnsPattern", PARAM_REGEX, nullptr, "The same, by whole name."),
			OPTIONAL("errorColumn", PARAM_COLUMN, nullptr, "Receives the message of a row's exception."),
			OPTIONAL("stopOnError", PARAM_BOOLEAN, nullptr, "Fail at the first exception; true unless `errorColumn` is given."),
			OPTIONAL("rowwise", PARAM_BOOLEAN, nullptr, "Whether each result depends on its row alone; if absent, true only where that can be proven."),
			PYTHON_TYPE_PARAMS,
			IGNORED("usePythonUnicode"), IGNORED("useKernel"), IGNORED("envSelection"), IGNORED("fixedEnvName")),
		.example = EXAMPLE({"mode": "CELL", "column": "initials", "pythonSourceCode": "def process(row):\n    return ''.join(word[0] for word in row['name'].split())"}),
		.compile = compile_python_udf,
	},
	{}
};
/* clang-format on */

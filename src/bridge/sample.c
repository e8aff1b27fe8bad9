/*-------------------------------------------------------------------------
 * sample.c
 *	  Finds a Python step's outputs and their types by running it on the first rows.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/xact.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#include "bridge/execution.h"
#include "bridge/python_step.h"
#include "functions/common/cell_text.h"
#include "functions/types/narrowest.h"
#include "util/query.h"

typedef struct Sample
{
	TupleDesc columns;
	Tuplestorestate *rows;
	TupleTableSlot *row;
	int *fits;			  /* of each input, where it is text and may be numbers */
	CellWriter **writers; /* nullptr for the other inputs */
	StringInfoData cell;
} Sample;

/* What has been seen of one output. */
typedef struct Evidence
{
	PythonOutput *output; /* its type is that of the column it replaces, while that fits */
	bool keeps_type;
	bool is_variable;
	int fits;
	Oid hinted_type; /* what the Python types say, where the text cannot; or InvalidOid */
} Evidence;

static bool
store_row(TupleTableSlot *row, void *context)
{
	Sample *sample = context;

	tuplestore_puttupleslot(sample->rows, row);
	for (int i = 0; i < sample->columns->natts; i++)
	{
		if (sample->writers[i] == nullptr || row->tts_isnull[i] || sample->fits[i] == 0)
			continue;
		resetStringInfo(&sample->cell);
		append_cell_text(&sample->cell, sample->writers[i], row->tts_values[i]);
		if (sample->cell.len > 0)
			sample->fits[i] &= text_fits(sample->cell.data, sample->cell.len);
	}
	return true;
}

static TupleTableSlot *
next_sampled_row(void *context)
{
	Sample *sample = context;

	if (!tuplestore_gettupleslot(sample->rows, true, false, sample->row))
		return nullptr;
	slot_getallattrs(sample->row);
	return sample->row;
}

static bool
may_be_numbers(const Pipeline *pipeline, const PythonStep *python, const SqlExpr *input)
{
	return python->signature.frames && cell_class(input) == CELL_TEXT &&
		   step_boolean(pipeline->step, "inferTypes");
}

static Sample *
take_sample(Pipeline *pipeline, PythonStep *python)
{
	Sample *sample = palloc0_object(Sample);
	List *cells = list_concat_copy(python->inputs, python->keys);
	int width = list_length(cells);

	sample->columns = CreateTemplateTupleDesc(width);
	sample->fits = palloc_array(int, width);
	sample->writers = palloc0_array(CellWriter *, width);
	foreach_ptr(SqlExpr, input, cells)
	{
		int i = foreach_current_index(input);

		TupleDescInitEntry(sample->columns, i + 1, nullptr, input->typid, -1, 0);
		sample->fits[i] = FITS_ALL;
		if (may_be_numbers(pipeline, python, input))
			sample->writers[i] = cell_writer(input->typid, CurrentMemoryContext);
	}
	sample->rows = tuplestore_begin_heap(false, false, work_mem);
	sample->row = MakeSingleTupleTableSlot(sample->columns, &TTSOpsMinimalTuple);
	initStringInfo(&sample->cell);

	query_each(psprintf("SELECT * FROM (%s) AS sample LIMIT %d",
						pipeline_select(pipeline, cells), SAMPLE_ROWS),
			   store_row, sample);

	foreach_ptr(char, name, python->signature.inputs)
	{
		int i = foreach_current_index(name);
		Oid type = sample->writers[i]
					   ? narrowest_type(step_input_fits(pipeline, name, sample->fits[i]))
					   : InvalidOid;

		if (type == INT8OID)
			python->signature.integers = lappend(python->signature.integers, name);
		else if (type == FLOAT8OID || type == NUMERICOID)
			python->signature.floats = lappend(python->signature.floats, name);
	}
	return sample;
}

/* Any type's input function may be asked, so an error needs a subtransaction. */
static bool
column_fits(const PythonOutput *type, const WireColumn *column, int rows)
{
	MemoryContext memory = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	volatile bool fits = true;
	Output output;

	if (type->typid == TEXTOID)
		return true;

	BeginInternalSubTransaction(nullptr);
	PG_TRY();
	{
		output_init(&output, 0, type->name, type->typid, type->typmod, false);
		output_read(&output, column, rows);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);

		ErrorData *error = CopyErrorData();

		FlushErrorState();
		fits = false;
		if (error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		{
			RollbackAndReleaseCurrentSubTransaction();
			ReThrowError(error);
		}
	}
	PG_END_TRY();
	RollbackAndReleaseCurrentSubTransaction();
	MemoryContextSwitchTo(memory);
	CurrentResourceOwner = owner;
	return fits;
}

static Evidence *
evidence_for(Pipeline *pipeline, PythonStep *python, List **all, const char *name)
{
	foreach_ptr(Evidence, evidence, *all)
	{
		if (strcmp(evidence->output->name, name) == 0)
			return evidence;
	}

	Evidence *evidence = palloc0_object(Evidence);

	evidence->output = python_add_output(pipeline, python, pstrdup(name));
	evidence->keeps_type = column_target(pipeline, name) != nullptr;
	evidence->fits = FITS_ALL;
	*all = lappend(*all, evidence);
	return evidence;
}

static void
weigh_hint(Evidence *evidence, const ScriptValue *hint)
{
	static const Oid types[] = {TEXTOID, NUMERICOID, BYTEAOID, INTERVALOID};

	if (hint == nullptr)
		return;

	Oid type = types[script_choice(hint, "hint", "text|numeric|bytea|interval")];
	Oid before = evidence->hinted_type;

	if (!OidIsValid(before) || type == before)
		evidence->hinted_type = type;
	else
		evidence->hinted_type =
			type == NUMERICOID || before == NUMERICOID ? NUMERICOID : TEXTOID;
}

static void
weigh_column(Evidence *evidence, const ScriptValue *found, const WireColumn *column,
			 int rows)
{
	PythonOutput *output = evidence->output;

	if (column->encoding != WIRE_TEXT)
		malformed_reply();
	weigh_hint(evidence, script_member(found, "hint"));
	evidence->is_variable |= script_member(found, "is_variable") != nullptr;

	for (int row = 0, offset = 0, length; row < rows && evidence->fits; row++)
	{
		const char *cell = wire_next_text(column, &offset, &length);

		if (length > 0)
			evidence->fits &= text_fits(cell, length);
	}

	/* numeric(6, 2) may fail where numeric does not. */
	while (evidence->keeps_type && !column_fits(output, column, rows))
	{
		evidence->keeps_type = output->typmod >= 0;
		output->typmod = -1;
	}
}

static void
settle_type(Pipeline *pipeline, const Evidence *evidence)
{
	PythonOutput *output = evidence->output;
	Oid hinted = evidence->hinted_type;
	bool is_decimal = hinted == NUMERICOID && evidence->fits & FITS_NUMERIC;

	if (hinted == BYTEAOID || (hinted == INTERVALOID && !evidence->keeps_type))
		output->typid = hinted;
	else if (evidence->is_variable)
		output->typid = TEXTOID;
	else if (evidence->keeps_type)
		return;
	else
		output->typid = narrowest_type(step_output_fits(
			pipeline, output->name, is_decimal ? FITS_NUMERIC : evidence->fits));
	output->typmod = -1;
}

static bool
copy_other_table(TupleTableSlot *row, void *table)
{
	*(Datum *) table = datumCopy(row->tts_values[0], false, -1);
	return true;
}

static Execution *
start_discovery(Pipeline *pipeline, const PythonStep *python, Sample *sample)
{
	int *cells = palloc_array(int, sample->columns->natts);
	Datum *others = palloc_array(Datum, list_length(python->others));

	for (int i = 0; i < sample->columns->natts; i++)
		cells[i] = i;

	foreach_ptr(SqlExpr, other, python->others)
	{
		SqlQuery *query = level_start(nullptr);
		SqlOutput table = {"rows", level_value(query, other)};

		query_each(sql_print(query, list_make1(&table)), copy_other_table,
				   &others[foreach_current_index(other)]);
	}

	return execution_create(&(ExecutionSetup){.function = python->function,
											  .signature = &python->signature,
											  .source = next_sampled_row,
											  .source_arg = sample,
											  .row = sample->columns,
											  .cells = cells,
											  .others = others,
											  .table_columns = python->visible});
}

static void
discover_outputs(Pipeline *pipeline, PythonStep *python, Sample *sample)
{
	Execution *execution = start_discovery(pipeline, python, sample);
	List *all = NIL;
	int64 rows_out = 0;
	Reply *reply;

	/* One row can give any number, and the sample bounds what comes out too. */
	while (rows_out < 10 * SAMPLE_ROWS && (reply = execution_next_reply(execution)))
	{
		ListCell *found;
		ListCell *column;

		rows_out += reply->rows;
		forboth(found, script_items(reply->meta), column, reply->columns)
		{
			const char *name = script_string(script_member(lfirst(found), "name"), "name");

			weigh_column(evidence_for(pipeline, python, &all, name), lfirst(found),
						 lfirst(column), reply->rows);
		}
	}

	foreach_ptr(Evidence, evidence, all)
		settle_type(pipeline, evidence);
	if (signature_has_ordinal(&python->signature) && execution->rows_in > 0 && rows_out > 0)
		python->signature.fanout = (double) rows_out / execution->rows_in;

	execution_end(execution);
	MemoryContextDelete(execution->batch_memory);
	MemoryContextDelete(execution->reply_memory);
}

void
python_sample(Pipeline *pipeline, PythonStep *python, bool run)
{
	bool is_needed = run;

	foreach_ptr(SqlExpr, input, python->inputs)
		is_needed |= may_be_numbers(pipeline, python, input);

	/* After an unsupported step the rows are not what this step would get. */
	if (!is_needed || pipeline->is_incomplete)
		return;

	Sample *sample = take_sample(pipeline, python);

	step_learns_from_rows(pipeline);
	if (run)
		discover_outputs(pipeline, python, sample);
	ExecDropSingleTupleTableSlot(sample->row);
	tuplestore_end(sample->rows);
}

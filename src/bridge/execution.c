/*-------------------------------------------------------------------------
 * execution.c
 *	  One run of a Python step: pulls rows, sends batches and hands out results.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "bridge/execution.h"
#include "functions/common/cell_text.h"
#include "util/json_text.h"
#include "util/suggest.h"

/* Plain batches double from one row, so that a LIMIT costs at most twice its rows. */
constexpr int MAX_PLAIN_ROWS = 2048;

/* Each cell becomes a Python object, and a batch of them should stay in the cache. */
constexpr int MAX_PLAIN_CELLS = 8192;

/* Vectorized code can tell where a batch ends, so its batches never vary. */
constexpr int VECTORIZED_ROWS = 65'536;

void
wrong_arguments(void)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("the arguments of a Python step do not match its signature")));
}

void
setup_result(ExecutionSetup *setup, const Node *argument, Datum value, bool is_null)
{
	setup->result_is_record = exprType(argument) == RECORDOID;
	if (!setup->result_is_record)
	{
		setup->result = CreateTemplateTupleDesc(1);
		TupleDescInitEntry(setup->result, 1, nullptr, exprType(argument),
						   exprTypmod(argument), 0);
		return;
	}
	if (is_null)
		wrong_arguments();

	HeapTupleHeader row = DatumGetHeapTupleHeader(value);

	setup->result = lookup_rowtype_tupdesc_copy(HeapTupleHeaderGetTypeId(row),
												HeapTupleHeaderGetTypMod(row));
}

static void
check_result_types(const Execution *execution)
{
	const Signature *signature = execution->setup.signature;
	TupleDesc result = execution->setup.result;
	int count = execution->output_count;

	if (result->natts != count + signature_has_ordinal(signature) ||
		(signature_has_ordinal(signature) &&
		 TupleDescAttr(result, count)->atttypid != INT8OID))
		wrong_arguments();

	/* Outputs are of base types, so that no domain's constraint is passed over. */
	for (int i = 0; i < count; i++)
	{
		Oid typid = TupleDescAttr(result, i)->atttypid;

		if (getBaseType(typid) != typid || get_typtype(typid) == TYPTYPE_PSEUDO)
			wrong_arguments();
	}
}

static int
keep_column(List **kept, int position)
{
	foreach_int(candidate, *kept)
	{
		if (candidate == position)
			return foreach_current_index(candidate);
	}
	*kept = lappend_int(*kept, position);
	return list_length(*kept) - 1;
}

static void
create_outputs(Execution *execution, List **kept)
{
	const ExecutionSetup *setup = &execution->setup;
	const Signature *signature = setup->signature;
	int count = execution->output_count =
		list_length(signature->outputs) + signature->records_errors;

	check_result_types(execution);
	execution->outputs = palloc_array(Output, count);
	execution->replaced = palloc_array(int, count);
	execution->fields = palloc0_array(Datum, count + 1);
	execution->field_nulls = palloc0_array(bool, count + 1);
	if (setup->result_is_record)
		execution->record =
			make_expanded_record_from_tupdesc(setup->result, execution->memory);

	for (int i = 0; i < count; i++)
	{
		Form_pg_attribute type = TupleDescAttr(setup->result, i);
		bool is_error = i == list_length(signature->outputs);
		const char *name = is_error ? "error" : list_nth(signature->outputs, i);
		int input = is_error || signature_has_ordinal(signature)
						? -1
						: name_position(signature->inputs, name);

		output_init(&execution->outputs[i], signature->step, name, type->atttypid,
					type->atttypmod, name_position(signature->declared, name) >= 0);
		execution->replaced[i] = -1;
		if (input >= 0 && !(execution->outputs[i].is_declared && type->atttypmod >= 0) &&
			getBaseType(execution->row_types[setup->cells[input]]) == type->atttypid)
			execution->replaced[i] = keep_column(kept, setup->cells[input]);
	}
}

Execution *
execution_create(const ExecutionSetup *setup)
{
	Execution *execution = palloc0_object(Execution);
	const Signature *signature = setup->signature;
	List *kept = list_copy(setup->passed);

	execution->setup = *setup;
	execution->memory = CurrentMemoryContext;
	execution->batch_memory =
		AllocSetContextCreate(execution->memory, "Python batch", ALLOCSET_DEFAULT_SIZES);
	execution->reply_memory =
		AllocSetContextCreate(execution->memory, "Python reply", ALLOCSET_DEFAULT_SIZES);
	execution->channel = channel_create(setup->function, signature->step);

	execution->row_types = palloc_array(Oid, setup->row->natts);
	for (int i = 0; i < setup->row->natts; i++)
		execution->row_types[i] = TupleDescAttr(setup->row, i)->atttypid;
	execution->batch = batch_of_inputs(signature, setup->cells, execution->row_types);

	if (setup->result)
		create_outputs(execution, &kept);
	for (int i = list_length(signature->inputs); i < signature_cells(signature); i++)
		keep_column(&kept, setup->cells[i]);
	execution->rows = row_buffer_create(kept, execution->row_types);

	/* Anyone can write a signature, and a batch of frames would overrun this array. */
	if (setup->result && signature->pure && !signature->frames &&
		!signature_has_ordinal(signature))
		execution->places = palloc_array(int, MAX_PLAIN_ROWS);

	execution_restart(execution, true);
	return execution;
}

static const char *
json_boolean(bool value)
{
	return value ? "true" : "false";
}

/* The members of an OPEN request, which Step in step.py reads. */
static char *
describe_layout(const Execution *execution)
{
	const ExecutionSetup *setup = &execution->setup;
	const Signature *signature = setup->signature;
	bool is_discovery = setup->result == nullptr;
	int outputs = is_discovery ? 0 : list_length(signature->outputs);
	StringInfo json = makeStringInfo();

	appendStringInfo(json, "\"step\": %d, \"discover\": %s, \"retries\": %s, ",
					 signature->step, json_boolean(is_discovery),
					 json_boolean(signature->retries));
	appendStringInfo(json, "\"records_errors\": %s, \"inputs\": %s, \"numbers\": ",
					 json_boolean(signature->records_errors),
					 batch_describe(execution->batch));
	append_json_names(json, list_concat_copy(signature->integers, signature->floats));
	appendStringInfoString(json, ", \"columns\": ");
	append_json_names(json, is_discovery ? setup->table_columns : signature->inputs);

	appendStringInfoString(json, ", \"outputs\": [");
	for (int i = 0; i < outputs; i++)
	{
		const Output *output = &execution->outputs[i];

		appendStringInfo(json, "%s[%s,\"%s\",%s]", i ? "," : "", json_quoted(output->name),
						 type_kind(output->typid),
						 json_boolean(execution->replaced[i] >= 0));
	}
	appendStringInfoChar(json, ']');
	return json->data;
}

static void
open_execution(Execution *execution)
{
	Channel *channel = execution->channel;

	channel_ask(channel,
				channel_request(channel, MESSAGE_OPEN, 0, describe_layout(execution)));
	execution->is_open = true;
	execution->whole_bytes = send_other_tables(execution);
}

static void
send_request(Execution *execution, MessageKind kind, int rows)
{
	if (!execution->is_open)
		open_execution(execution);

	StringInfo request = channel_request(execution->channel, kind, rows, "");

	if (kind == MESSAGE_ROWS)
		batch_move(execution->batch, request);
	channel_send(execution->channel, request);
	execution->sent_rows = rows;
	execution->batch_rows = execution->rows->rows;
	execution->batch_reply_bytes = 0;
	execution->parent = -1;
}

static int
next_batch_limit(const Execution *execution)
{
	const Signature *signature = execution->setup.signature;

	if (signature->frames)
		return signature->batch > 0 ? signature->batch : VECTORIZED_ROWS;
	if (execution->batch_reply_bytes > MAX_BATCH_BYTES)
		return Max(execution->batch_rows / 2, 1);

	int most =
		Min(MAX_PLAIN_ROWS, MAX_PLAIN_CELLS / Max(list_length(signature->inputs), 1));

	return Max(Min(2 * execution->batch_rows, most), 1);
}

/* Returns false when there was nothing left to send. */
static bool
send_next_batch(Execution *execution)
{
	const ExecutionSetup *setup = &execution->setup;
	const Signature *signature = setup->signature;
	RowBuffer *rows = execution->rows;
	int limit = next_batch_limit(execution);
	int sent = 0;
	int blank_place = -1;
	Size bytes = 0;

	row_buffer_reset(rows);
	MemoryContextReset(execution->batch_memory);

	/* What passes by depends on the reader, so it must not end a vectorized batch. */
	while (rows->rows < limit && !execution->source_is_done &&
		   bytes + (signature->frames ? 0 : rows->bytes) < MAX_BATCH_BYTES)
	{
		MemoryContextSwitchTo(execution->memory);

		TupleTableSlot *row = setup->source(setup->source_arg);

		MemoryContextSwitchTo(execution->batch_memory);
		execution->source_is_done = row == nullptr;
		if (row == nullptr)
			break;

		int place = sent;

		if (execution->places)
		{
			if (batch_is_blank_row(execution->batch, row->tts_isnull))
				place = blank_place = blank_place < 0 ? sent : blank_place;
			execution->places[rows->rows] = place;
		}
		if (place == sent)
		{
			bytes += batch_add(execution->batch, row->tts_values, row->tts_isnull);
			sent++;
		}
		row_buffer_add(rows, row->tts_values, row->tts_isnull);
	}

	MemoryContextSwitchTo(execution->batch_memory);
	if (signature->whole)
		check_whole_size(signature, execution->whole_bytes += bytes);

	if (rows->rows > 0)
	{
		execution->batches++;
		execution->rows_in += rows->rows;
		send_request(execution, MESSAGE_ROWS, sent);
		return true;
	}
	if (signature->mode != MODE_SCRIPT || execution->is_finished)
		return false;
	execution->is_finished = true;
	send_request(execution, MESSAGE_FINISH, 0);
	return true;
}

/* The first row that a place among those sent stands for. */
static int
row_at_place(const Execution *execution, int place)
{
	int row = place;

	while (execution->places && execution->places[row] != place)
		row++;
	return row;
}

/* ", where id = 7" */
static char *
failed_row_key(Execution *execution, const Reply *failure)
{
	const ExecutionSetup *setup = &execution->setup;
	ScriptValue *number = script_member(failure->meta, "row");
	int64 place = script_integer(number, "row");
	RowBuffer *rows = execution->rows;
	StringInfo text = makeStringInfo();

	if (number == nullptr || place < 0 || place >= execution->sent_rows)
		return nullptr;

	int row = row_at_place(execution, place);

	if (row >= rows->rows_in_memory)
		return nullptr;

	row_buffer_fetch(rows, row);
	foreach_ptr(const char, name, setup->signature->keys)
	{
		int position = setup->cells[list_length(setup->signature->inputs) +
									foreach_current_index(name)];
		int kept = 0;

		while (rows->columns[kept].position != position)
			kept++;
		appendStringInfo(text, "%s %s = ", text->len ? " and" : ", where", name);
		if (rows->nulls[kept])
			appendStringInfoString(text, "NULL");
		else
			append_cell_text(
				text, cell_writer(execution->row_types[position], CurrentMemoryContext),
				rows->values[kept]);
	}
	return text->data;
}

static Reply *
receive_reply(Execution *execution)
{
	instr_time start;
	instr_time end;

	MemoryContextReset(execution->reply_memory);
	MemoryContextSwitchTo(execution->reply_memory);

	INSTR_TIME_SET_CURRENT(start);
	Reply *reply = channel_receive(execution->channel);
	INSTR_TIME_SET_CURRENT(end);
	INSTR_TIME_ACCUM_DIFF(execution->python_time, end, start);

	if (reply && reply->kind == MESSAGE_FAILURE)
		channel_raise(execution->channel, reply, failed_row_key(execution, reply));
	if (reply && reply->kind != MESSAGE_ROWS)
		malformed_reply();
	if (reply)
		execution->batch_reply_bytes += reply->size;
	return reply;
}

Reply *
execution_next_reply(Execution *execution)
{
	MemoryContext caller = CurrentMemoryContext;
	const ExecutionSetup *setup = &execution->setup;
	Reply *reply = nullptr;

	while (reply == nullptr)
	{
		if (execution->is_open && execution->batch_rows >= 0 &&
			(reply = receive_reply(execution)))
			break;

		/* In cell and row mode, no row may go without its result. */
		if (setup->result && !signature_has_ordinal(setup->signature) &&
			execution->parent + 1 < execution->batch_rows)
			malformed_reply();
		if (!send_next_batch(execution))
			break;
	}
	MemoryContextSwitchTo(caller);
	return reply;
}

static bool
read_next_reply(Execution *execution)
{
	const Signature *signature = execution->setup.signature;
	bool has_parents = signature->mode == MODE_ROWS && !signature->frames;
	Reply *reply = execution_next_reply(execution);

	if (reply == nullptr)
		return false;
	if (list_length(reply->columns) != execution->output_count + has_parents ||
		(has_parents && ((WireColumn *) llast(reply->columns))->encoding != WIRE_INTEGERS))
		malformed_reply();
	if (execution->places && reply->rows != execution->sent_rows)
		malformed_reply();

	MemoryContext caller = MemoryContextSwitchTo(execution->reply_memory);

	for (int i = 0; i < execution->output_count; i++)
		output_read(&execution->outputs[i], list_nth(reply->columns, i), reply->rows);
	MemoryContextSwitchTo(caller);

	execution->parents =
		has_parents ? ((WireColumn *) llast(reply->columns))->data : nullptr;
	execution->reply_rows = execution->places ? execution->batch_rows : reply->rows;
	execution->reply_next = 0;
	return true;
}

/* Vectorized rows mode and scripts give rows that stem from no one input row. */
static inline void
fetch_parent(Execution *execution, int result)
{
	int64 parent = execution->parent + 1;

	if (execution->parents)
		memcpy(&parent, execution->parents + (Size) result * sizeof(parent),
			   sizeof(parent));
	else if (signature_has_ordinal(execution->setup.signature))
		return;

	if (unlikely(parent < Max(execution->parent, 0) || parent >= execution->rows->rows))
		malformed_reply();
	execution->parent = parent;
	row_buffer_fetch(execution->rows, parent);
}

/* Python sees '' as None, so None in its place is no change. */
static inline bool
is_still_empty(const Output *output, const RowBuffer *rows, int input)
{
	return input >= 0 && !rows->nulls[input] &&
		   (output->typid == TEXTOID || output->typid == VARCHAROID) &&
		   VARSIZE_ANY_EXHDR(DatumGetPointer(rows->values[input])) == 0;
}

bool
execution_next(Execution *execution, Datum *result, bool *is_null)
{
	const RowBuffer *rows = execution->rows;

	while (unlikely(execution->reply_next >= execution->reply_rows))
	{
		if (!read_next_reply(execution))
			return false;
	}

	int row = execution->reply_next++;
	int count = execution->output_count;

	fetch_parent(execution, row);
	if (execution->places)
		row = execution->places[row];
	for (int i = 0; i < count; i++)
	{
		const Output *output = &execution->outputs[i];
		char state = output->states[row];
		int input = execution->replaced[i];

		execution->fields[i] = output->values[row];
		execution->field_nulls[i] = state != 0;
		if (state == MASK_UNCHANGED || (state != 0 && is_still_empty(output, rows, input)))
		{
			if (input < 0)
				malformed_reply();
			execution->fields[i] = rows->values[input];
			execution->field_nulls[i] = rows->nulls[input];
		}
	}
	execution->fields[count] = Int64GetDatum(++execution->ordinal);

	if (execution->record)
		expanded_record_set_fields(execution->record, execution->fields,
								   execution->field_nulls, false);
	*result = execution->record ? ExpandedRecordGetRODatum(execution->record)
								: execution->fields[0];
	*is_null = execution->record ? false : execution->field_nulls[0];
	return true;
}

void
execution_restart(Execution *execution, bool keep_state)
{
	if (!keep_state)
		execution_end(execution);
	execution->source_is_done = execution->is_finished = false;
	execution->reply_rows = execution->reply_next = 0;
	execution->batch_reply_bytes = 0;

	/* Replies to the last batch are of no more use. */
	execution->batch_rows = -1;
}

void
execution_end(Execution *execution)
{
	MemoryContext caller = MemoryContextSwitchTo(execution->reply_memory);

	channel_close(execution->channel);
	row_buffer_reset(execution->rows);
	execution->is_open = false;
	execution->ordinal = 0;
	MemoryContextSwitchTo(caller);
}

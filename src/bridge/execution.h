/*-------------------------------------------------------------------------
 * execution.h
 *	  One run of a Python step: pulls rows, sends batches and hands out results.
 *
 * The plan node, apply() on its own and the compiler's sampling all run a step
 * through this.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_EXECUTION_H
#define PREPARE_EXECUTION_H

#include "portability/instr_time.h"
#include "utils/expandedrecord.h"

#include "bridge/batch.h"
#include "bridge/channel.h"
#include "bridge/output.h"
#include "bridge/row_buffer.h"

/* Gives the next row with all its columns extracted, or nullptr. */
typedef TupleTableSlot *(*RowSource)(void *arg);

typedef struct ExecutionSetup
{
	Oid function;
	const Signature *signature;
	RowSource source;
	void *source_arg;
	TupleDesc row;		 /* of the source */
	const int *cells;	 /* where the inputs, then the keys, stand in it */
	List *passed;		 /* positions of the columns to hand out with each result */
	const Datum *others; /* the other tables, each a record[] */

	/* The outputs' types; nullptr to discover the outputs among these columns instead. */
	TupleDesc result;
	bool result_is_record;
	List *table_columns;
} ExecutionSetup;

typedef struct Execution
{
	ExecutionSetup setup;
	MemoryContext memory;
	MemoryContext batch_memory;
	MemoryContext reply_memory;
	Channel *channel;
	Batch *batch;
	Oid *row_types;

	/* The current result's row: "passed" first, then what this module needs. */
	RowBuffer *rows;

	int output_count; /* with the error, without the ordinal */
	Output *outputs;
	int *replaced; /* for each output, the kept input that it may equal, or -1 */
	ExpandedRecordHeader *record;
	Datum *fields;
	bool *field_nulls;

	bool is_open;
	bool source_is_done;
	bool is_finished;
	int batch_rows;
	Size batch_reply_bytes;
	Size whole_bytes;

	/*
	 * Pure code gets one blank row of a batch, whose result serves them all.  Then this
	 * has, for each row, the place among those sent that answers it.  Else nullptr.
	 */
	int *places;
	int sent_rows;

	int reply_rows;
	int reply_next;
	const char *parents; /* in plain rows mode, the row behind each result */
	int parent;			 /* the row behind the current result */
	int64 ordinal;

	/* Since the caller last cleared them */
	int64 batches;
	int64 rows_in;
	instr_time python_time;
} Execution;

/* Raises: a call of apply() does not have the arguments that its signature lists. */
[[noreturn]] extern void wrong_arguments(void);

extern Execution *execution_create(const ExecutionSetup *setup);

/* The next result, valid until the next call, as are rows->values and rows->nulls. */
extern bool execution_next(Execution *execution, Datum *result, bool *is_null);

/* In discovery, the next reply instead; or nullptr. */
extern Reply *execution_next_reply(Execution *execution);

/* Reads the source anew.  The code's state is kept only if asked. */
extern void execution_restart(Execution *execution, bool keep_state);
extern void execution_end(Execution *execution);

/* The outputs' types, from apply()'s first argument and its value. */
extern void setup_result(ExecutionSetup *setup, const Node *argument, Datum value,
						 bool is_null);

/* In other_tables.c: sends them, and returns their size. */
extern Size send_other_tables(Execution *execution);
extern void check_whole_size(const Signature *signature, Size bytes);

#endif

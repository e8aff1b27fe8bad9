/*-------------------------------------------------------------------------
 * query.c
 *	  Running the SQL that this extension writes.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/xact.h"
#include "executor/executor.h"
#include "executor/spi.h"
#include "parser/analyze.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "util/jit.h"
#include "util/query.h"

typedef struct CallbackReceiver
{
	DestReceiver receiver;
	RowCallback callback;
	void *context;
	MemoryContext memory;
} CallbackReceiver;

int
set_search_path(const char *path)
{
	int level = NewGUCNestLevel();

	set_config_option("search_path", path, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
					  true, 0, false);
	return level;
}

int
restrict_search_path(void)
{
	return set_search_path("pg_catalog, pg_temp");
}

/* A position in our SQL would otherwise be shown as one in the user's statement. */
static void
own_error_position(void *sql)
{
	int position = geterrposition();

	if (position > 0)
	{
		errposition(0);
		internalerrposition(position);
		internalerrquery(sql);
	}
}

Query *
query_analyze(const char *sql)
{
	ErrorContextCallback callback = {error_context_stack, own_error_position, (void *) sql};
	int level = restrict_search_path();

	error_context_stack = &callback;

	List *statements = pg_parse_query(sql);

	if (list_length(statements) != 1)
		elog(ERROR, "generated SQL is not one statement");

	Query *query =
		parse_analyze_fixedparams(linitial(statements), sql, nullptr, 0, nullptr);

	error_context_stack = callback.previous;
	AtEOXact_GUC(true, level);
	return query;
}

QueryDesc *
query_start(const char *sql, DestReceiver *receiver)
{
	/* The query may read what this transaction has just created. */
	CommandCounterIncrement();
	PushCopiedSnapshot(GetActiveSnapshot());
	UpdateActiveSnapshotCommandId();

	Query *query = linitial(QueryRewrite(query_analyze(sql)));
	PlannedStmt *plan = pg_plan_query(query, sql, CURSOR_OPT_PARALLEL_OK, nullptr);

	jit_limit(plan);

	QueryDesc *execution = CreateQueryDesc(plan, sql, GetActiveSnapshot(), InvalidSnapshot,
										   receiver, nullptr, nullptr, 0);

	ExecutorStart(execution, 0);
	return execution;
}

uint64
query_finish(QueryDesc *execution)
{
	executor_run(execution);

	uint64 rows = execution->estate->es_processed;

	ExecutorFinish(execution);
	ExecutorEnd(execution);
	FreeQueryDesc(execution);
	PopActiveSnapshot();
	return rows;
}

static bool
receive_row(TupleTableSlot *row, DestReceiver *self)
{
	CallbackReceiver *receiver = (CallbackReceiver *) self;
	MemoryContext previous = MemoryContextSwitchTo(receiver->memory);

	slot_getallattrs(row);

	bool wants_more = receiver->callback(row, receiver->context);

	MemoryContextSwitchTo(previous);
	return wants_more;
}

void
query_each(const char *sql, RowCallback callback, void *context)
{
	CallbackReceiver receiver = {*None_Receiver, callback, context, CurrentMemoryContext};

	receiver.receiver.receiveSlot = receive_row;
	query_finish(query_start(sql, &receiver.receiver));
}

static bool
collect_row(TupleTableSlot *row, void *context)
{
	List **rows = context;
	TupleDesc columns = row->tts_tupleDescriptor;
	char **cells = palloc0_array(char *, columns->natts);

	for (int i = 0; i < columns->natts; i++)
	{
		Oid output;
		bool is_varlena;

		if (row->tts_isnull[i])
			continue;
		getTypeOutputInfo(TupleDescAttr(columns, i)->atttypid, &output, &is_varlena);
		cells[i] = OidOutputFunctionCall(output, row->tts_values[i]);
	}
	*rows = lappend(*rows, cells);
	return true;
}

List *
query_rows(const char *sql)
{
	List *rows = NIL;

	query_each(sql, collect_row, &rows);
	return rows;
}

char *
query_value(const char *sql)
{
	List *rows = query_rows(sql);

	return rows ? ((char **) linitial(rows))[0] : nullptr;
}

uint64
command_run(const char *format, ...)
{
	StringInfoData sql;

	initStringInfo(&sql);
	for (;;)
	{
		va_list args;

		va_start(args, format);
		int needed = appendStringInfoVA(&sql, format, args);
		va_end(args);

		if (needed == 0)
			break;
		enlargeStringInfo(&sql, needed);
	}

	int level = restrict_search_path();

	SPI_connect();
	if (SPI_execute(sql.data, false, 0) < 0)
		elog(ERROR, "could not run generated SQL: %s", sql.data);

	uint64 rows = SPI_processed;

	SPI_finish();
	AtEOXact_GUC(true, level);
	pfree(sql.data);
	return rows;
}

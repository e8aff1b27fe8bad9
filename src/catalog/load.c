/*-------------------------------------------------------------------------
 * load.c
 *	  Moving a query's rows into a build's target.
 *
 * Rows are read as one role and written as another, so neither role's code runs
 * with the other's privileges.  A new table takes them as they come.  For an existing
 * one they are spooled first: the query then sees the table untouched, holds no
 * reader up, and may use parallel workers, as an INSERT cannot.
 *
 * Old rows go by DELETE: after TRUNCATE an older snapshot would see none at all.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/xact.h"
#include "commands/trigger.h"
#include "executor/spi.h"
#include "executor/tstoreReceiver.h"
#include "miscadmin.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "catalog/bulk.h"
#include "catalog/load.h"
#include "catalog/progress.h"
#include "catalog/role.h"
#include "catalog/shape.h"
#include "sqlgen/expr.h"
#include "util/citus.h"
#include "util/query.h"

#define SPOOL_NAME "built_rows"

/*
 * The planner charges so much for passing a row to the leader that a query which
 * keeps most of its rows never gets workers.  The true cost is about that of a scan.
 */
constexpr double PARALLEL_TUPLE_DISCOUNT = 0.1;

typedef struct ProgressReceiver
{
	DestReceiver receiver;
	DestReceiver *next;
	Progress *progress;
} ProgressReceiver;

static void
forward_startup(DestReceiver *self, int operation, TupleDesc columns)
{
	DestReceiver *next = ((ProgressReceiver *) self)->next;

	next->rStartup(next, operation, columns);
}

static bool
forward_row(TupleTableSlot *row, DestReceiver *self)
{
	ProgressReceiver *receiver = (ProgressReceiver *) self;

	progress_advance(receiver->progress);
	return receiver->next->receiveSlot(row, receiver->next);
}

static void
forward_shutdown(DestReceiver *self)
{
	DestReceiver *next = ((ProgressReceiver *) self)->next;

	next->rShutdown(next);
}

static QueryDesc *
start_with_workers(const char *sql, DestReceiver *receiver)
{
	int level = NewGUCNestLevel();

	set_config_option("parallel_tuple_cost",
					  psprintf("%g", parallel_tuple_cost * PARALLEL_TUPLE_DISCOUNT),
					  PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);

	QueryDesc *execution = query_start(sql, receiver);

	AtEOXact_GUC(true, level);
	return execution;
}

/* Sends the query's rows to "next", with their columns in the order of "shape". */
static TupleDesc
read_rows(const BuildQuery *query, const List *shape, DestReceiver *next,
		  Progress *progress)
{
	ProgressReceiver receiver = {
		{forward_row, forward_startup, forward_shutdown, None_Receiver->rDestroy, DestNone},
		next,
		progress,
	};
	RoleScope scope = become_role(query->reader);
	QueryDesc *execution =
		start_with_workers(shape_select(shape, query->sql), &receiver.receiver);
	TupleDesc columns = CreateTupleDescCopy(execution->tupDesc);

	progress->plan = execution->planstate;
	progress->expected_rows = execution->plannedstmt->planTree->plan_rows;
	query_finish(execution);
	leave_role(scope);
	return columns;
}

/* Under the caller's search path, which the target's triggers may rely on. */
static uint64
write_rows(const char *sql, int count, Oid *types, Datum *values, Snapshot crosscheck)
{
	if (SPI_execute_snapshot(SPI_prepare(sql, count, types), values, nullptr,
							 crosscheck ? GetLatestSnapshot() : InvalidSnapshot, crosscheck,
							 false, false, 0) < 0)
		elog(ERROR, "could not run generated SQL: %s", sql);
	return SPI_processed;
}

/*
 * Opens the write.  AFTER triggers wait for its end, so that foreign keys which refer
 * to the target are checked against the new rows.
 */
static void
begin_write(const Target *target)
{
	target_add_columns(target);
	SPI_connect();
	AfterTriggerBeginQuery();

	/* Rows that are too new for the transaction to see must not stay unnoticed. */
	if (target->mode == BUILD_REPLACE && !target->is_new)
		write_rows(psprintf("DELETE FROM %s", sql_relation_name(target->relid)), 0, nullptr,
				   nullptr,
				   IsolationUsesXactSnapshot() ? GetTransactionSnapshot()
											   : InvalidSnapshot);
}

static void
end_write(void)
{
	AfterTriggerEndQuery(nullptr);
	SPI_finish();
	CommandCounterIncrement();
}

/* As with COPY, a recipe may supply the values of an identity column. */
static char *
insert_into(const Target *target, const List *shape)
{
	return psprintf("INSERT INTO %s %s OVERRIDING SYSTEM VALUE",
					sql_relation_name(target->relid),
					shape ? psprintf("(%s)", shape_names(shape)) : "");
}

static uint64
bulk_from_spool(const Target *target, Tuplestorestate *spool, TupleDesc columns,
				const Progress *reading)
{
	Progress progress = {target->name, "written", .expected_rows = reading->rows,
						 .last_notice = reading->last_notice};
	DestReceiver *bulk = bulk_receiver(target->relid, false);
	TupleTableSlot *row = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);

	bulk->rStartup(bulk, CMD_SELECT, columns);
	while (tuplestore_gettupleslot(spool, true, false, row))
	{
		CHECK_FOR_INTERRUPTS();
		bulk->receiveSlot(row, bulk);
		progress_advance(&progress);
	}
	bulk->rShutdown(bulk);
	ExecDropSingleTupleTableSlot(row);
	return progress.rows;
}

/* Citus plans an INSERT's query by itself, and does not see the spool. */
static uint64
insert_through_table(const char *insert)
{
	write_rows("CREATE TEMP TABLE prepare_spool AS TABLE " SPOOL_NAME, 0, nullptr, nullptr,
			   InvalidSnapshot);

	uint64 written = write_rows(psprintf("%s TABLE pg_temp.prepare_spool", insert), 0,
								nullptr, nullptr, InvalidSnapshot);

	command_run("DROP TABLE pg_temp.prepare_spool");
	return written;
}

static uint64
insert_from_spool(const Target *target, const List *shape, Tuplestorestate *spool,
				  TupleDesc columns, const Progress *reading)
{
	EphemeralNamedRelationData rows = {
		.md = {.name = SPOOL_NAME, .tupdesc = columns, .enrtuples = reading->rows},
		.reldata = spool,
	};
	Oid types[] = {TEXTOID, INT8OID, TIMESTAMPTZOID};
	Datum values[] = {CStringGetTextDatum(reading->target), Int64GetDatum(reading->rows),
					  TimestampTzGetDatum(reading->last_notice)};
	char *insert = insert_into(target, shape);

	SPI_register_relation(&rows);
	if (citus_manages(target->relid))
		return insert_through_table(insert);
	return write_rows(psprintf("%s SELECT * FROM " SPOOL_NAME
							   " WHERE prepare.count_written($1, $2, $3)",
							   insert),
					  lengthof(values), types, values, InvalidSnapshot);
}

static uint64
load_through_spool(const Target *target, const BuildQuery *query, bool in_bulk,
				   Progress *progress)
{
	List *shape = shape_ordered_like(query->shape, shape_of_relation(target->relid));
	Tuplestorestate *spool = tuplestore_begin_heap(false, false, work_mem);
	DestReceiver *receiver = CreateTuplestoreDestReceiver();

	SetTuplestoreDestReceiverParams(receiver, spool, CurrentMemoryContext, false, nullptr,
									nullptr);
	progress->verb = "read";

	TupleDesc columns = read_rows(query, shape, receiver, progress);

	begin_write(target);

	uint64 written = in_bulk ? bulk_from_spool(target, spool, columns, progress)
							 : insert_from_spool(target, shape, spool, columns, progress);

	end_write();
	tuplestore_end(spool);
	return written;
}

static uint64
load_directly(const Target *target, const BuildQuery *query, Progress *progress)
{
	progress->verb = "written";
	read_rows(query, shape_of_relation(target->relid), bulk_receiver(target->relid, true),
			  progress);
	CommandCounterIncrement();
	return progress->rows;
}

/* Citus can run a plain INSERT ... SELECT on the shards, where no row has to travel. */
static uint64
load_by_insert_select(const Target *target, const BuildQuery *query)
{
	begin_write(target);

	RoleScope scope = become_role(query->reader);
	uint64 written = command_run("%s\n%s", insert_into(target, query->shape),
								 shape_select(query->shape, query->sql));

	leave_role(scope);
	end_write();
	return written;
}

uint64
load_target(Target *target, const BuildQuery *query, TimestampTz started)
{
	Progress progress = {.target = target->name, .last_notice = started};

	target_prepare(target, query->shape, query->inputs);

	bool has_shards = citus_manages(target->relid);
	bool in_bulk = !has_shards && bulk_is_safe(target->relid, query->shape);

	if (has_shards && query->reader == GetUserId())
		return load_by_insert_select(target, query);
	if (in_bulk && target->is_new)
		return load_directly(target, query, &progress);
	return load_through_spool(target, query, in_bulk, &progress);
}

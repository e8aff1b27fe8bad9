/*-------------------------------------------------------------------------
 * load.c
 *	  Moving a query's rows into a build's target.
 *
 * Rows are read as one role and written as another, so neither role's code runs
 * with the other's privileges.  A bare table takes them as they come.  For any
 * other they are spooled and then inserted, which also lets the query use parallel
 * workers, as an INSERT cannot.
 *
 * Old rows go by DELETE: after TRUNCATE an older snapshot would see none at all.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/xact.h"
#include "commands/extension.h"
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
#include "catalog/call.h"
#include "catalog/load.h"
#include "catalog/progress.h"
#include "catalog/shape.h"
#include "util/query.h"

#define SPOOL_NAME "built_rows"

/*
 * The planner charges so much for passing a row to the leader that a query which
 * keeps most of its rows never gets workers.  The true cost is about that of a scan.
 */
#define PARALLEL_TUPLE_DISCOUNT 0.1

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
	OwnerScope scope = become_role(query->reader);
	QueryDesc *execution =
		start_with_workers(shape_select(shape, query->sql), &receiver.receiver);
	TupleDesc columns = CreateTupleDescCopy(execution->tupDesc);

	progress->plan = execution->planstate;
	progress->expected_rows = execution->plannedstmt->planTree->plan_rows;
	query_finish(execution);
	leave_owner(scope);
	return columns;
}

/* Under the caller's search path, which the target's triggers may rely on. */
static uint64
write_rows(const char *sql, int count, Oid *types, Datum *values, Snapshot crosscheck)
{
	if (SPI_execute_snapshot(SPI_prepare(sql, count, types), values, NULL,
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
		write_rows(
			psprintf("DELETE FROM %s", sql_relation_name(target->relid)), 0, NULL, NULL,
			IsolationUsesXactSnapshot() ? GetTransactionSnapshot() : InvalidSnapshot);
}

static void
end_write(void)
{
	AfterTriggerEndQuery(NULL);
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
load_in_bulk(const Target *target, const BuildQuery *query, Progress *progress)
{
	begin_write(target);
	end_write();

	progress->verb = "written";
	read_rows(query, shape_of_relation(target->relid),
			  bulk_receiver(target->relid, target->is_new), progress);
	CommandCounterIncrement();
	return progress->rows;
}

static uint64
load_from_spool(const Target *target, const BuildQuery *query, Progress *progress)
{
	Tuplestorestate *spool = tuplestore_begin_heap(false, false, work_mem);
	DestReceiver *receiver = CreateTuplestoreDestReceiver();

	SetTuplestoreDestReceiverParams(receiver, spool, CurrentMemoryContext, false, NULL,
									NULL);
	progress->verb = "read";

	TupleDesc columns = read_rows(query, query->shape, receiver, progress);
	EphemeralNamedRelationData rows = {
		.md = {.name = SPOOL_NAME, .tupdesc = columns, .enrtuples = progress->rows},
		.reldata = spool,
	};
	Oid types[] = {TEXTOID, INT8OID, TIMESTAMPTZOID};
	Datum values[] = {CStringGetTextDatum(target->name), Int64GetDatum(progress->rows),
					  TimestampTzGetDatum(progress->last_notice)};

	begin_write(target);
	SPI_register_relation(&rows);

	uint64 written = write_rows(psprintf("%s SELECT * FROM " SPOOL_NAME
										 " WHERE prepare.count_written($1, $2, $3)",
										 insert_into(target, query->shape)),
								lengthof(values), types, values, InvalidSnapshot);

	end_write();
	tuplestore_end(spool);
	return written;
}

/* Citus can run a plain INSERT ... SELECT on the shards, where no row has to travel. */
static bool
is_distributed(Oid table)
{
	return OidIsValid(get_extension_oid("citus", true)) &&
		   query_value(psprintf(
			   "SELECT 1 FROM pg_dist_partition WHERE logicalrelid::oid = %u", table));
}

static uint64
load_by_insert_select(const Target *target, const BuildQuery *query)
{
	begin_write(target);

	OwnerScope scope = become_role(query->reader);
	uint64 written = command_run("%s\n%s", insert_into(target, query->shape),
								 shape_select(query->shape, query->sql));

	leave_owner(scope);
	end_write();
	return written;
}

uint64
load_target(Target *target, const BuildQuery *query, TimestampTz started)
{
	Progress progress = {.target = target->name, .last_notice = started};

	target_prepare(target, query->shape, query->inputs);

	bool has_shards = is_distributed(target->relid);

	if (has_shards && query->reader == GetUserId())
		return load_by_insert_select(target, query);
	if (!has_shards && bulk_is_safe(target->relid, query->shape))
		return load_in_bulk(target, query, &progress);
	return load_from_spool(target, query, &progress);
}

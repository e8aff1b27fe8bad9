/*-------------------------------------------------------------------------
 * bulk.c
 *	  Writing a query's rows to a bare table a page at a time, as COPY does.
 *
 * Nothing here looks at indexes, constraints, triggers, rules, policies or
 * partitions.  No user's code runs, so it does not matter who the current user is
 * once bulk_is_safe() has agreed.  Only the leader of a parallel query writes.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "catalog/bulk.h"
#include "catalog/shape.h"

constexpr int BATCH_ROWS = 1000;
constexpr int BATCH_BYTES = 256 * 1024;

typedef struct BulkReceiver
{
	DestReceiver receiver;
	Relation table;
	int options;
	CommandId command;
	BulkInsertState state;
	MemoryContext batch_memory;
	TupleTableSlot *slots[BATCH_ROWS];
	int rows;
	Size bytes;
} BulkReceiver;

static bool
is_bare(Relation table)
{
	Form_pg_class class = table->rd_rel;
	TupleConstr *constraints = RelationGetDescr(table)->constr;

	return class->relkind == RELKIND_RELATION &&
		   table->rd_tableam == GetHeapamTableAmRoutine() && !class->relhasindex &&
		   !class->relhastriggers && !class->relhasrules && !class->relrowsecurity &&
		   !class->relispartition && !class->relhassubclass &&
		   (constraints == nullptr ||
			(!constraints->has_not_null && constraints->num_check == 0));
}

bool
bulk_is_safe(Oid relid, const List *shape)
{
	Relation table = table_open(relid, RowExclusiveLock);
	TupleDesc columns = RelationGetDescr(table);
	bool is_safe =
		is_bare(table) && pg_class_aclcheck(relid, GetUserId(), ACL_INSERT) == ACLCHECK_OK;

	for (int i = 0; is_safe && i < columns->natts; i++)
	{
		Form_pg_attribute stored = TupleDescAttr(columns, i);
		Form_pg_attribute given = shape_find(shape, &stored->attname);

		/* An outer join can put a NULL into a domain that forbids one. */
		is_safe =
			given && same_type(stored, given) && !DomainHasConstraints(given->atttypid);
	}
	table_close(table, NoLock);
	return is_safe;
}

static void
flush(BulkReceiver *bulk)
{
	MemoryContext previous = MemoryContextSwitchTo(bulk->batch_memory);

	table_multi_insert(bulk->table, bulk->slots, bulk->rows, bulk->command, bulk->options,
					   bulk->state);
	for (int i = 0; i < bulk->rows; i++)
		ExecClearTuple(bulk->slots[i]);
	bulk->rows = 0;
	bulk->bytes = 0;

	MemoryContextSwitchTo(previous);
	MemoryContextReset(bulk->batch_memory);
}

static void
bulk_startup(DestReceiver *self, int operation, TupleDesc columns)
{
	BulkReceiver *bulk = (BulkReceiver *) self;

	/* Neither can be assigned once workers are running. */
	(void) GetCurrentTransactionId();
	bulk->command = GetCurrentCommandId(true);

	bulk->state = GetBulkInsertState();
	bulk->batch_memory =
		AllocSetContextCreate(CurrentMemoryContext, "build batch", ALLOCSET_DEFAULT_SIZES);
	for (int i = 0; i < BATCH_ROWS; i++)
		bulk->slots[i] = MakeSingleTupleTableSlot(columns, &TTSOpsHeapTuple);
}

static bool
bulk_receive(TupleTableSlot *row, DestReceiver *self)
{
	BulkReceiver *bulk = (BulkReceiver *) self;
	MemoryContext previous = MemoryContextSwitchTo(bulk->batch_memory);
	HeapTuple tuple = ExecCopySlotHeapTuple(row);

	MemoryContextSwitchTo(previous);
	ExecStoreHeapTuple(tuple, bulk->slots[bulk->rows++], true);

	/* Values that are stored out of line may all be fetched when the batch is written. */
	bulk->bytes += tuple->t_len;
	if (bulk->rows == BATCH_ROWS || bulk->bytes >= BATCH_BYTES ||
		HeapTupleHasExternal(tuple))
		flush(bulk);
	return true;
}

static void
bulk_shutdown(DestReceiver *self)
{
	BulkReceiver *bulk = (BulkReceiver *) self;

	if (bulk->rows > 0)
		flush(bulk);
	for (int i = 0; i < BATCH_ROWS; i++)
		ExecDropSingleTupleTableSlot(bulk->slots[i]);
	FreeBulkInsertState(bulk->state);
	table_finish_bulk_insert(bulk->table, bulk->options);
	table_close(bulk->table, NoLock);
}

DestReceiver *
bulk_receiver(Oid table, bool is_new)
{
	BulkReceiver *bulk = palloc0_object(BulkReceiver);

	bulk->receiver = *None_Receiver;
	bulk->receiver.rStartup = bulk_startup;
	bulk->receiver.receiveSlot = bulk_receive;
	bulk->receiver.rShutdown = bulk_shutdown;
	bulk->table = table_open(table, RowExclusiveLock);
	bulk->options = is_new ? TABLE_INSERT_SKIP_FSM : 0;
	return &bulk->receiver;
}

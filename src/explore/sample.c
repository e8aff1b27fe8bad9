/*-------------------------------------------------------------------------
 * sample.c
 *	  One pass over the first rows, a random sample or all of a relation.
 *
 * Only a random sample keeps rows in memory.  The same call on the same rows
 * takes the same sample.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_inherits.h"
#include "common/pg_prng.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "catalog/call.h"
#include "explore/sample.h"
#include "functions/common/cell_text.h"
#include "functions/common/choice.h"
#include "util/query.h"

/* After its first rows, a table up to this size is read on to count its records. */
constexpr int MAX_COUNTED_BLOCKS = 64 * 1024 * 1024 / BLCKSZ;

typedef struct Pass
{
	Sample *sample;
	CellCallback callback;
	void *context;
	CellWriter **writers;
	MemoryContext row_memory;
	int64 seen;

	/* For a random sample */
	pg_prng_state random;
	List *reservoir;
	TupleDesc row_type;
} Pass;

Sample
sample_from_arguments(FunctionCallInfo fcinfo, int position)
{
	require_argument(fcinfo, 0, "relation");
	require_argument(fcinfo, position, "sample");

	Sample sample = {PG_GETARG_OID(0), choice_argument(PG_GETARG_DATUM(position), "sample",
													   "first|random|all")};

	if (sample.method == SAMPLE_ALL)
		return sample;

	require_argument(fcinfo, position + 1, "max_rows");
	sample.max_rows = PG_GETARG_INT32(position + 1);
	if (sample.max_rows < 1)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"max_rows\" must be at least 1"),
						errhint("To read every row, set \"sample\" to 'all'.")));
	return sample;
}

static bool
is_cheap_to_count(Oid parent)
{
	uint64 blocks = 0;

	foreach_oid(relid, find_all_inheritors(parent, AccessShareLock, nullptr))
	{
		Relation relation = relation_open(relid, NoLock);
		char kind = relation->rd_rel->relkind;

		if (RELKIND_HAS_STORAGE(kind))
			blocks += RelationGetNumberOfBlocks(relation);
		relation_close(relation, NoLock);
		if (kind == RELKIND_VIEW || kind == RELKIND_FOREIGN_TABLE ||
			blocks > MAX_COUNTED_BLOCKS)
			return false;
	}
	return true;
}

static void
deliver_row(Pass *pass, const TupleTableSlot *row)
{
	MemoryContext previous = MemoryContextSwitchTo(pass->row_memory);

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < row->tts_tupleDescriptor->natts; i++)
	{
		Slice text = row->tts_isnull[i] ? NO_SLICE
										: cell_slice(pass->writers[i], row->tts_values[i]);

		if (text.length > 0)
			pass->callback(i, text, pass->context);
	}
	pass->sample->rows++;
	MemoryContextSwitchTo(previous);
	MemoryContextReset(pass->row_memory);
}

/* Each row seen so far has the same chance to be in the reservoir. */
static void
offer_row(Pass *pass, TupleTableSlot *row)
{
	if (pass->row_type == nullptr)
		pass->row_type = CreateTupleDescCopy(row->tts_tupleDescriptor);
	if (pass->seen < pass->sample->max_rows)
	{
		pass->reservoir = lappend(pass->reservoir, ExecCopySlotMinimalTuple(row));
		return;
	}

	uint64 place = pg_prng_uint64_range(&pass->random, 0, pass->seen);

	if (place < (uint64) pass->sample->max_rows)
	{
		ListCell *cell = list_nth_cell(pass->reservoir, (int) place);

		pfree(lfirst(cell));
		lfirst(cell) = ExecCopySlotMinimalTuple(row);
	}
}

static bool
receive_row(TupleTableSlot *row, void *context)
{
	Pass *pass = context;

	if (pass->sample->method == SAMPLE_RANDOM)
		offer_row(pass, row);
	else if (pass->sample->method == SAMPLE_ALL || pass->seen < pass->sample->max_rows)
		deliver_row(pass, row);
	pass->seen++;
	return true;
}

static void
deliver_reservoir(Pass *pass)
{
	TupleTableSlot *row = MakeSingleTupleTableSlot(pass->row_type, &TTSOpsMinimalTuple);

	foreach_ptr(MinimalTupleData, tuple, pass->reservoir)
	{
		slot_getallattrs(ExecStoreMinimalTuple(tuple, row, true));
		deliver_row(pass, row);
	}
	ExecDropSingleTupleTableSlot(row);
}

static void
set_for_scan(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
					  false);
}

void
sample_scan(Sample *sample, const List *columns, CellCallback callback, void *context)
{
	Pass pass = {sample, callback, context,
				 palloc_array(CellWriter *, list_length(columns))};
	bool is_limited =
		sample->method == SAMPLE_FIRST && !is_cheap_to_count(sample->relation);
	StringInfoData sql;

	initStringInfo(&sql);
	appendStringInfoString(&sql, "SELECT");
	foreach_ptr(Column, column, columns)
	{
		int i = foreach_current_index(column);

		pass.writers[i] = cell_writer(column->value->typid, CurrentMemoryContext);
		appendStringInfo(&sql, "%s %s", i > 0 ? "," : "", quote_identifier(column->name));
	}
	appendStringInfo(&sql, " FROM %s", sql_relation_name(sample->relation));
	if (is_limited)
		appendStringInfo(&sql, " LIMIT %d", sample->max_rows);

	int settings = NewGUCNestLevel();

	/* Either would change which rows come first, from one call to the next. */
	if (sample->method != SAMPLE_ALL)
	{
		set_for_scan("synchronize_seqscans", "off");
		set_for_scan("max_parallel_workers_per_gather", "0");
	}
	pass.row_memory = AllocSetContextCreate(CurrentMemoryContext, "prepare sample row",
											ALLOCSET_DEFAULT_SIZES);
	pg_prng_seed(&pass.random, 1);
	query_each(sql.data, receive_row, &pass);
	AtEOXact_GUC(true, settings);

	if (pass.reservoir != NIL)
		deliver_reservoir(&pass);
	MemoryContextDelete(pass.row_memory);
	sample->records = is_limited && pass.seen == sample->max_rows ? -1 : pass.seen;
}

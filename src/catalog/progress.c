/*-------------------------------------------------------------------------
 * progress.c
 *	  Notices that tell how far a long build has come.
 *
 * The planner can only guess how many rows a script's filters keep, so the
 * percentage follows the scans of the input tables for as long as they run.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <limits.h>

#include "access/heapam.h"
#include "nodes/nodeFuncs.h"
#include "storage/bufmgr.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/timestamp.h"

#include "catalog/progress.h"
#include "compat.h"

/* Once rows are known to come in numbers, the clock is read less often. */
constexpr int ROWS_TIMED_SINGLY = 4096;
constexpr int ROWS_PER_CLOCK_READ = 32;

typedef struct ScannedBlocks
{
	double done;
	double total;
} ScannedBlocks;

static int interval_ms = 2000;

void
progress_define_setting(void)
{
	DefineCustomIntVariable("prepare.progress_interval",
							"Sets the time between the progress notices of a build.",
							"-1 turns them off.", &interval_ms, interval_ms, -1, INT_MAX,
							PGC_USERSET, GUC_UNIT_MS, nullptr, nullptr, nullptr);
}

static double
blocks_done(HeapScanDesc scan)
{
	ParallelBlockTableScanDesc shared = (void *) scan->rs_base.rs_parallel;

	if (shared)
		return Min(pg_atomic_read_u64(&shared->phs_nallocated), shared->phs_nblocks);
	if (!scan->rs_inited)
		return scan->rs_nblocks;

	/* A scan may start where another one is, and wrap around. */
	return ((uint64) scan->rs_cblock + scan->rs_nblocks - scan->rs_startblock) %
		   scan->rs_nblocks;
}

static bool
add_scanned_blocks(PlanState *node, void *context)
{
	ScannedBlocks *blocks = context;
	ScanState *scan = (ScanState *) node;

	if (IsA(node, SeqScanState) &&
		scan->ss_currentRelation->rd_tableam == GetHeapamTableAmRoutine())
	{
		HeapScanDesc heap = (HeapScanDesc) scan->ss_currentScanDesc;

		blocks->total +=
			heap ? heap->rs_nblocks : RelationGetNumberOfBlocks(scan->ss_currentRelation);
		blocks->done += heap ? blocks_done(heap) : 0;
	}
	return planstate_tree_walker(node, add_scanned_blocks, context);
}

static double
fraction_done(const Progress *progress)
{
	ScannedBlocks blocks = {};

	if (progress->plan)
		add_scanned_blocks(progress->plan, &blocks);
	if (blocks.done > 0 && blocks.done < blocks.total)
		return blocks.done / blocks.total;
	return progress->rows / Max(progress->expected_rows, 1);
}

void
progress_advance(Progress *progress)
{
	progress->rows++;
	if (interval_ms < 0 ||
		(progress->rows > ROWS_TIMED_SINGLY && progress->rows % ROWS_PER_CLOCK_READ != 0))
		return;

	TimestampTz now = GetCurrentTimestamp();

	if (!TimestampDifferenceExceeds(progress->last_notice, now, interval_ms))
		return;

	int percent = (int) (100 * Min(fraction_done(progress), 1));

	progress->last_notice = now;
	progress->percent = Min(Max(progress->percent, percent), 99);
	ereport(NOTICE, (errmsg_plural("building \"%s\": %lld row %s (%d%%)",
								   "building \"%s\": %lld rows %s (%d%%)", progress->rows,
								   progress->target, (long long) progress->rows,
								   progress->verb, progress->percent),
					 errhidestmt(true), errhidecontext(true)));
}

PG_FUNCTION_INFO_V1(prepare_count_written);

Datum
prepare_count_written(PG_FUNCTION_ARGS)
{
	if (fcinfo->flinfo->fn_extra == nullptr)
	{
		MemoryContext previous = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		Progress *progress = palloc_object(Progress);

		*progress = (Progress){
			.target = text_to_cstring(PG_GETARG_TEXT_PP(0)),
			.verb = "written",
			.expected_rows = PG_GETARG_INT64(1),
			.last_notice = TIMESTAMP_NOT_FINITE(PG_GETARG_TIMESTAMPTZ(2))
							   ? GetCurrentTimestamp()
							   : PG_GETARG_TIMESTAMPTZ(2),
		};
		fcinfo->flinfo->fn_extra = progress;
		MemoryContextSwitchTo(previous);
	}
	progress_advance(fcinfo->flinfo->fn_extra);
	PG_RETURN_BOOL(true);
}

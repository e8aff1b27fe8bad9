/*-------------------------------------------------------------------------
 * analysis.c
 *	  prepare.analyze_column(): statistics, then top values or a histogram.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "catalog/call.h"
#include "explore/advice.h"
#include "explore/analysis.h"
#include "explore/bar.h"

#define STATISTICS "statistics"

static void
add_row(Analysis *analysis, const char **cells)
{
	tuplestore_puttuple(analysis->result,
						BuildTupleFromCStrings(analysis->result_type, (char **) cells));
}

void
add_statistic(Analysis *analysis, const char *label, const char *value)
{
	add_row(analysis, (const char *[]){STATISTICS, label, value, nullptr, nullptr});
}

void
add_count(Analysis *analysis, const char *section, const char *label, int64 count,
		  int64 largest)
{
	double share = 100.0 * (double) count / (double) analysis->sample.rows;

	add_row(analysis, (const char *[]){section, label, psprintf(INT64_FORMAT, count),
									   count_bar(count, largest),
									   analysis->sample.rows > 0 ? psprintf("%.1f", share)
																 : nullptr});
}

Tuplesortstate *
sort_cells(Analysis *analysis, Oid typid, CellReader reader, void *context)
{
	Oid less = lookup_type_cache(typid, TYPECACHE_LT_OPR)->lt_opr;
	Tuplesortstate *sort = tuplesort_begin_datum(typid, less, C_COLLATION_OID, false,
												 work_mem, nullptr, TUPLESORT_NONE);
	TupleTableSlot *row =
		MakeSingleTupleTableSlot(analysis->cell_type, &TTSOpsMinimalTuple);
	MemoryContext cell_memory = AllocSetContextCreate(
		CurrentMemoryContext, "prepare sorted cell", ALLOCSET_DEFAULT_SIZES);

	tuplestore_rescan(analysis->cells);
	while (tuplestore_gettupleslot(analysis->cells, true, false, row))
	{
		MemoryContext previous = MemoryContextSwitchTo(cell_memory);
		text *cell = DatumGetTextPP(slot_getattr(row, 1, &(bool){false}));
		Datum value;

		CHECK_FOR_INTERRUPTS();
		if (reader(slice_of_text(cell), context, &value))
			tuplesort_putdatum(sort, value, false);
		MemoryContextSwitchTo(previous);
		MemoryContextReset(cell_memory);
	}
	MemoryContextDelete(cell_memory);
	ExecDropSingleTupleTableSlot(row);
	tuplesort_performsort(sort);
	return sort;
}

bool
next_sorted(Tuplesortstate *sort, Datum *value)
{
	CHECK_FOR_INTERRUPTS();
	if (tuplesort_next_datum(sort, value, &(bool){false}))
		return true;
	tuplesort_end(sort);
	return false;
}

static void
keep_cell(int column, Slice text, void *context)
{
	Analysis *analysis = context;
	Datum cell = PointerGetDatum(cstring_to_text_with_len(text.data, text.length));

	tally_add(analysis->tally, text);
	tuplestore_putvalues(analysis->cells, analysis->cell_type, &cell, &(bool){false});
}

static void
add_overview(Analysis *analysis)
{
	const Sample *sample = &analysis->sample;
	const Tally *tally = analysis->tally;
	const char *note = advise(tally, analysis->meaning).doubt;
	int64 valid = valid_cells(tally, analysis->meaning);

	add_statistic(analysis, "meaning", builtin_meanings[analysis->meaning].name);
	if (note)
		add_statistic(analysis, "note", note);
	if (sample->records >= 0)
		add_statistic(analysis, "records", psprintf(INT64_FORMAT, sample->records));
	add_statistic(analysis, "rows", psprintf(INT64_FORMAT, sample->rows));
	add_count(analysis, STATISTICS, "valid", valid, sample->rows);
	add_count(analysis, STATISTICS, "invalid", tally->filled - valid, sample->rows);
	add_count(analysis, STATISTICS, "empty", sample->rows - tally->filled, sample->rows);
}

PG_FUNCTION_INFO_V1(prepare_analyze_column);

Datum
prepare_analyze_column(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Analysis analysis = {sample_from_arguments(fcinfo, 2)};
	Oid relation = analysis.sample.relation;

	require_argument(fcinfo, 1, "column_name");

	Column *column = relation_column(relation, relation_columns(relation, INPUT_ALIAS),
									 text_to_cstring(PG_GETARG_TEXT_PP(1)));

	analysis.tally = tally_start(column);
	analysis.cells = tuplestore_begin_heap(false, false, work_mem);
	analysis.cell_type = CreateTemplateTupleDesc(1);
	TupleDescInitEntry(analysis.cell_type, 1, "cell", TEXTOID, -1, 0);
	sample_scan(&analysis.sample, list_make1(column), keep_cell, &analysis);
	analysis.meaning = detect_meaning(analysis.tally);

	InitMaterializedSRF(fcinfo, 0);
	analysis.result = result->setResult;
	analysis.result_type = TupleDescGetAttInMetadata(result->setDesc);
	add_overview(&analysis);
	if (!add_distribution(&analysis))
		add_top_values(&analysis);
	add_invalid_values(&analysis);
	tuplestore_end(analysis.cells);
	return (Datum) 0;
}

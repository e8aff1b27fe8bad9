/*-------------------------------------------------------------------------
 * profile.c
 *	  prepare.profile(): the meaning and the state of every column.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "explore/advice.h"
#include "explore/bar.h"
#include "explore/sample.h"

static void
count_cell(int column, Slice text, void *tallies)
{
	tally_add(list_nth(tallies, column), text);
}

static HeapTuple
profile_row(AttInMetadata *row_type, const Tally *tally, const Sample *sample)
{
	const SqlExpr *value = tally->column->value;
	MeaningCode meaning = detect_meaning(tally);
	Advice advice = advise(tally, meaning);
	int64 valid = valid_cells(tally, meaning);
	int64 invalid = tally->filled - valid;
	int64 empty = sample->rows - tally->filled;
	const char *cells[] = {
		tally->column->name,
		format_type_with_typemod(value->typid, value->typmod),
		builtin_meanings[meaning].name,
		psprintf(INT64_FORMAT, valid),
		psprintf(INT64_FORMAT, invalid),
		psprintf(INT64_FORMAT, empty),
		validity_bar(valid, invalid, empty),
		sample->records >= 0 ? psprintf(INT64_FORMAT, sample->records) : nullptr,
		advice.script,
		advice.note,
	};

	return BuildTupleFromCStrings(row_type, (char **) cells);
}

PG_FUNCTION_INFO_V1(prepare_profile);

Datum
prepare_profile(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Sample sample = sample_from_arguments(fcinfo, 1);
	List *columns = relation_columns(sample.relation, INPUT_ALIAS);
	List *tallies = NIL;

	foreach_ptr(Column, column, columns)
		tallies = lappend(tallies, tally_start(column));
	sample_scan(&sample, columns, count_cell, tallies);

	InitMaterializedSRF(fcinfo, 0);

	AttInMetadata *row_type = TupleDescGetAttInMetadata(result->setDesc);

	foreach_ptr(Tally, tally, tallies)
		tuplestore_puttuple(result->setResult, profile_row(row_type, tally, &sample));
	return (Datum) 0;
}

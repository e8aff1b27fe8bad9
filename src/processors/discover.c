/*-------------------------------------------------------------------------
 * discover.c
 *	  Columns that are named by values in the data.
 *
 * Sorting the rows would read them all before the first could be counted.  So
 * they arrive in any order, and each name remembers its earliest sighting.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/sortsupport.h"
#include "utils/typcache.h"

#include "functions/common/slice_list.h"
#include "functions/common/slice_map.h"
#include "processors/discover.h"
#include "util/query.h"

/* For a name that is empty and has no prefix. */
#define BLANK_NAME "(empty)"

typedef struct Sighting
{
	char *name;
	Datum *keys; /* of the row order */
	bool *nulls;
	int position; /* within the cell */
} Sighting;

typedef struct Discovery
{
	Pipeline *pipeline;
	int limit;
	Overflow overflow;
	int stride; /* 2 to skip the values of pairs */

	int key_count;
	SortSupport comparators;
	TupleDesc row_type; /* the keys, then the names */

	List *sightings;
	SliceMap *by_name;
	MemoryContext memory; /* of those two */
	MemoryContext row_memory;
} Discovery;

static int
compare_places(const Discovery *discovery, const Sighting *a, const Sighting *b)
{
	for (int i = 0; i < discovery->key_count; i++)
	{
		int order = ApplySortComparator(a->keys[i], a->nulls[i], b->keys[i], b->nulls[i],
										&discovery->comparators[i]);

		if (order != 0)
			return order;
	}
	return a->position - b->position;
}

static int
compare_sightings(const void *a, const void *b, void *discovery)
{
	const Sighting *left = lfirst((const ListCell *) a);
	const Sighting *right = lfirst((const ListCell *) b);
	int order = compare_places(discovery, left, right);

	return order != 0 ? order : strcmp(left->name, right->name);
}

static List *
sorted_sightings(Discovery *discovery)
{
	if (discovery->sightings)
		qsort_arg(list_head(discovery->sightings), list_length(discovery->sightings),
				  sizeof(ListCell), compare_sightings, discovery);
	return discovery->sightings;
}

static void
remember_place(const Discovery *discovery, Sighting *sighting, const Sighting *place)
{
	MemoryContext previous = MemoryContextSwitchTo(discovery->memory);

	sighting->position = place->position;
	for (int i = 0; i < discovery->key_count; i++)
	{
		Form_pg_attribute key = TupleDescAttr(discovery->row_type, i);

		if (sighting->keys[i] != (Datum) 0 && !key->attbyval)
			pfree(DatumGetPointer(sighting->keys[i]));
		sighting->keys[i] = (Datum) 0;
		sighting->nulls[i] = place->nulls[i];
		if (!place->nulls[i])
			sighting->keys[i] = datumCopy(place->keys[i], key->attbyval, key->attlen);
	}
	MemoryContextSwitchTo(previous);
}

static void
add_sighting(Discovery *discovery, Slice name, const Sighting *place)
{
	MemoryContext previous = MemoryContextSwitchTo(discovery->memory);
	Sighting *sighting = palloc_object(Sighting);

	sighting->name = name.data ? slice_to_cstring(name) : "";
	sighting->keys = palloc0_array(Datum, discovery->key_count);
	sighting->nulls = palloc_array(bool, discovery->key_count);
	remember_place(discovery, sighting, place);
	slice_map_put(discovery->by_name, slice_of_cstring(sighting->name), sighting);
	discovery->sightings = lappend(discovery->sightings, sighting);
	MemoryContextSwitchTo(previous);
}

static void
start_sightings(Discovery *discovery, MemoryContext parent)
{
	discovery->memory = AllocSetContextCreate(parent, "sightings", ALLOCSET_DEFAULT_SIZES);

	MemoryContext previous = MemoryContextSwitchTo(discovery->memory);

	discovery->sightings = NIL;
	discovery->by_name = slice_map_create(64);
	MemoryContextSwitchTo(previous);
}

/* A name that is not among the first now can get there only by an earlier sighting. */
static void
keep_first(Discovery *discovery)
{
	MemoryContext old_memory = discovery->memory;
	List *first = list_truncate(sorted_sightings(discovery), discovery->limit);

	start_sightings(discovery, MemoryContextGetParent(old_memory));
	foreach_ptr(Sighting, sighting, first)
		add_sighting(discovery, slice_of_cstring(sighting->name), sighting);
	MemoryContextDelete(old_memory);
}

static void
report_overflow(const Discovery *discovery, int level)
{
	const Step *step = discovery->pipeline->step;

	ereport(level,
			(errcode(ERRCODE_TOO_MANY_COLUMNS),
			 errmsg("step %d (%s) finds more than %d distinct values", step->number,
					step->type, discovery->limit),
			 errhint("Raise \"limit\", or set \"overflowAction\" to KEEP or CLIP.")));
}

static void
check_count(Discovery *discovery)
{
	int count = list_length(discovery->sightings);

	if (discovery->overflow == OVERFLOW_ERROR && count > discovery->limit)
		report_overflow(discovery, ERROR);
	if (discovery->overflow == OVERFLOW_CLIP && count > discovery->limit)
	{
		if (count > 2 * discovery->limit)
			keep_first(discovery);
	}
	else
		columns_check_room(discovery->pipeline, count);
}

static void
sight(Discovery *discovery, Slice name, const Sighting *place)
{
	Sighting *sighting = slice_map_get(discovery->by_name, name);

	CHECK_FOR_INTERRUPTS();
	if (sighting == nullptr)
	{
		add_sighting(discovery, name, place);
		check_count(discovery);
	}
	else if (compare_places(discovery, place, sighting) < 0)
		remember_place(discovery, sighting, place);
}

static void
prepare_comparators(Discovery *discovery, TupleDesc row_type)
{
	discovery->row_type = CreateTupleDescCopy(row_type);
	discovery->comparators = palloc0_array(SortSupportData, discovery->key_count);
	for (int i = 0; i < discovery->key_count; i++)
	{
		Form_pg_attribute key = TupleDescAttr(row_type, i);
		Oid less_than = lookup_type_cache(key->atttypid, TYPECACHE_LT_OPR)->lt_opr;

		if (!OidIsValid(less_than))
			ereport(ERROR, (errcode(ERRCODE_UNDEFINED_FUNCTION),
							errmsg("the columns of \"order_by\" must be sortable")));
		discovery->comparators[i].ssup_cxt = CurrentMemoryContext;
		discovery->comparators[i].ssup_collation = key->attcollation;
		PrepareSortSupportFromOrderingOp(less_than, &discovery->comparators[i]);
	}
}

static bool
receive_names(TupleTableSlot *row, void *context)
{
	Discovery *discovery = context;
	Sighting place = {.keys = row->tts_values, .nulls = row->tts_isnull};
	Datum cell = row->tts_values[discovery->key_count];

	if (row->tts_isnull[discovery->key_count])
		return true;
	if (discovery->row_type == nullptr)
		prepare_comparators(discovery, row->tts_tupleDescriptor);

	MemoryContext previous = MemoryContextSwitchTo(discovery->row_memory);

	if (TupleDescAttr(discovery->row_type, discovery->key_count)->atttypid != TEXTARRAYOID)
		sight(discovery, slice_of_text(DatumGetTextPP(cell)), &place);
	else
	{
		List *names = slices_of_array(cell);

		for (; place.position < list_length(names); place.position += discovery->stride)
			sight(discovery, *(Slice *) list_nth(names, place.position), &place);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextReset(discovery->row_memory);
	return true;
}

static KnownNames
known_names(const Step *step, List *names, bool is_clipped)
{
	const char *problem = is_clipped ? ""
									 : psprintf("step %d (%s): a new value has no column",
												step->number, step->type);

	return (KnownNames){names,
						sql_commas(SQL_LIST(sql_strings(names), sql_string(problem),
											sql_string(is_clipped ? "" : REFRESH_REMEDY)))};
}

static KnownNames
discover(Pipeline *pipeline, SqlExpr *names, int stride, int limit, Overflow overflow)
{
	Discovery discovery = {
		.pipeline = pipeline,
		.limit = Min(limit, MaxHeapAttributeNumber + 1),
		.overflow = limit > 0 ? overflow : OVERFLOW_KEEP,
		.stride = stride,
		.key_count = list_length(pipeline->row_order),
		.row_memory = AllocSetContextCreate(CurrentMemoryContext, "discovery row",
											ALLOCSET_DEFAULT_SIZES),
	};
	List *values = lappend(list_copy(pipeline->row_order), pipeline_value(pipeline, names));
	List *found = NIL;

	start_sightings(&discovery, CurrentMemoryContext);
	query_each(pipeline_select(pipeline, values), receive_names, &discovery);
	MemoryContextDelete(discovery.row_memory);

	if (discovery.overflow == OVERFLOW_WARN && list_length(discovery.sightings) > limit)
		report_overflow(&discovery, WARNING);
	if (discovery.overflow == OVERFLOW_CLIP)
		keep_first(&discovery);

	foreach_ptr(Sighting, sighting, sorted_sightings(&discovery))
		found = lappend(found, sighting->name);
	step_learns_from_rows(pipeline);
	report_note(pipeline->report, "takes its columns from the data", nullptr);
	return known_names(pipeline->step, found,
					   discovery.overflow == OVERFLOW_CLIP && list_length(found) == limit);
}

KnownNames
discover_names(Pipeline *pipeline, SqlExpr *names, int limit, Overflow overflow)
{
	return discover(pipeline, names, 1, limit, overflow);
}

KnownNames
discover_pair_names(Pipeline *pipeline, SqlExpr *pairs)
{
	return discover(pipeline, pairs, 2, 0, OVERFLOW_KEEP);
}

SqlExpr *
discover_check(Pipeline *pipeline, SqlExpr *call, const char *alias)
{
	call = sql_pinned(call);
	call->name = alias;
	level_require(pipeline->query, pipeline_value(pipeline, call));
	return call;
}

SqlExpr *
discover_number(Pipeline *pipeline, SqlExpr *name, KnownNames known)
{
	return discover_check(pipeline,
						  sql_call(INT4OID, "prepare.column_number", name, known.arguments),
						  "column_number");
}

Column *
discover_write(Pipeline *pipeline, const char *prefix, const char *name, SqlExpr *value,
			   Column *after)
{
	const char *full_name =
		prefix[0] || name[0] ? psprintf("%s%s", prefix, name) : BLANK_NAME;
	bool replaces = column_target(pipeline, full_name) != nullptr;

	if (replaces)
		ereport(WARNING,
				(errcode(ERRCODE_DUPLICATE_COLUMN),
				 errmsg("step %d (%s) overwrites column \"%s\", whose name is in the data",
						pipeline->step->number, pipeline->step->type, full_name),
				 errhint("To keep it, rename it in an earlier step.")));

	Column *column = column_write(pipeline, full_name, value, after);

	return replaces ? after : column;
}

void
discover_write_spread(Pipeline *pipeline, KnownNames known, SqlExpr *call,
					  const char *prefix, Column *after)
{
	SqlExpr *cells = discover_check(pipeline, call, "cells");

	foreach_ptr(const char, name, known.names)
	{
		SqlExpr *position = sql_integer(foreach_current_index(name) + 1);

		after =
			discover_write(pipeline, prefix, name,
						   sql_call(TEXTOID, "prepare.cell_at", cells, position), after);
	}
}

void
discover_pairs(Pipeline *pipeline, SqlExpr *pairs, const char *prefix, Column *after)
{
	pairs = pipeline_value(pipeline, pairs);

	KnownNames known = discover_pair_names(pipeline, pairs);

	discover_write_spread(pipeline, known,
						  sql_call(TEXTARRAYOID, "prepare.spread", pairs, known.arguments),
						  prefix, after);
}

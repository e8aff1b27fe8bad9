/*-------------------------------------------------------------------------
 * pipeline.h
 *	  The table as it stands between two steps, and all that a step may do to it.
 *
 * Each column is one typed expression over the source.  A processor replaces
 * expressions and changes rows through the functions here; it never thinks
 * about subqueries.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_PIPELINE_H
#define PREPARE_PIPELINE_H

#include "compiler/report.h"
#include "functions/common/slice.h"
#include "script/script.h"
#include "sqlgen/cell.h"
#include "sqlgen/level.h"

typedef struct Column
{
	const char *name; /* of any length */
	SqlExpr *value;
	Slice lower_name;	  /* made when first needed */
	const char *spelling; /* how the script named it, if in another case */
	bool is_absent;		  /* stands for a missing column; not in the table */
} Column;

/* A relation that the script names, beside its source. */
typedef struct Dataset
{
	const char *name;
	Oid relation;
} Dataset;

typedef struct CompileRequest
{
	Oid source;			  /* InvalidOid for none */
	ScriptValue *script;  /* normalized */
	ScriptValue *options; /* an object */
	List *datasets;		  /* what the script's names meant when it was stored */
	int upto_step;		  /* the last step to compile, or -1 for all */
	bool count_rows;

	/* For a build into a table that exists; see findings.c. */
	Oid target;
	List *earlier_reports; /* of this same script */

	/* The view that the query is for; a nullptr name if it will not be kept. */
	Oid view_schema;
	const char *view_name;
	Oid existing_view; /* the recipe that is being compiled again, if any */
	Oid editor;		   /* who asked for that, which need not be the role that compiles */
	bool is_stored;	   /* others may get to read the script */
} CompileRequest;

typedef struct Pipeline
{
	const CompileRequest *request;
	Options *options;
	const Step *step;	/* the one being compiled */
	StepReport *report; /* its report */

	List *columns;
	SqlQuery *query;

	List *row_order; /* NIL when the rows have none */
	const char *row_order_note;
	bool row_order_may_tie; /* it is the user's columns, which need not tell rows apart */

	List *departures;	/* columns that earlier steps renamed or removed */
	bool is_incomplete; /* an unsupported step may have had outputs */

	List *reports;
	List *datasets;
	List *step_functions; /* OIDs of the PL/Python functions that were created */
	List *libraries;	  /* names of the Python libraries in use */
	int reread_columns;	  /* of all subqueries that read the source again */
} Pipeline;

/*
 * Columns, in columns.c.  A name matches exactly, else ignoring case if that is
 * unique.
 */

/* nullptr if there is none. */
extern Column *column_find(Pipeline *pipeline, const char *name);

/* A missing one is an error, or with missing_columns = empty an absent column. */
extern Column *column_read(Pipeline *pipeline, const char *name);

/* For dropping, moving and renaming: a missing one is a warning, and nullptr. */
extern Column *column_find_or_warn(Pipeline *pipeline, const char *name);

/* In place.  An absent column is created at the end. */
extern void column_update(Pipeline *pipeline, Column *column, SqlExpr *value);

/* Overwrites the column of that name, else adds one after "after", or last if nullptr. */
extern Column *column_write(Pipeline *pipeline, const char *name, SqlExpr *value,
							const Column *after);

/* column_write() after the input, or in place if the name is "". */
extern Column *column_output(Pipeline *pipeline, Column *input, const char *name,
							 SqlExpr *value);

/* The column that column_write() would overwrite, or nullptr. */
extern Column *column_target(Pipeline *pipeline, const char *name);

extern List *column_names(const List *columns);
extern void column_drop(Pipeline *pipeline, Column *column);
extern void column_rename(Pipeline *pipeline, Column *column, const char *name);

/* From 0; -1 for nullptr or an absent column. */
extern int column_position(const Pipeline *pipeline, const Column *column);
extern void column_move(Pipeline *pipeline, Column *column, int position);

/* Refuses, before any work is done, to add more columns than a table can have. */
extern void columns_check_room(const Pipeline *pipeline, int64 added);

/* The columns that a step's params name, in scope.c */
extern Column *step_column(Pipeline *pipeline, const char *param);
extern List *step_columns(Pipeline *pipeline, const char *param);
extern List *step_scope(Pipeline *pipeline);
extern List *step_scope_existing(Pipeline *pipeline); /* warns of missing ones */

/* column_write() if the param names a column.  Returns where the next one goes. */
extern Column *step_optional_output(Pipeline *pipeline, const char *param, SqlExpr *value,
									Column *after);

/* A scoped step's output name, or "" for in place: it counts for one column only. */
extern const char *step_scope_output(const Pipeline *pipeline, const char *param);

/* clang-format off */
#define SCOPE_PARAMS \
	CHOICE("appliesTo", "SINGLE_COLUMN|COLUMNS|PATTERN|ALL", "COLUMNS", "How columns are picked."), \
	OPTIONAL("columns", PARAM_COLUMNS, nullptr, "The columns to work on."), \
	OPTIONAL("appliesToPattern", PARAM_REGEX, nullptr, "With `PATTERN`: must match a column's whole name.")
/* clang-format on */

/*
 * Rows, in rows.c
 */

/* Fixes a value as of the current rows, for use after they have changed. */
extern SqlExpr *pipeline_value(Pipeline *pipeline, SqlExpr *value);

/* Keeps the rows for which the condition is true. */
extern void pipeline_filter(Pipeline *pipeline, SqlExpr *condition);

/*
 * Runs set-returning calls side by side, one row out per value.  Returns the
 * values.  The first call decides the rows; the others must give no more, and are
 * left out if nothing reads them.  See number_tied_rows() for their order.
 */
extern List *pipeline_expand(Pipeline *pipeline, const List *calls);

/* Joins what sql_join() and sql_join_column() describe. */
extern void pipeline_join(Pipeline *pipeline, SqlJoin *join);

/*
 * Groups by values from pipeline_value() or of columns, and returns the values of
 * the aggregates.  The table is left with no columns, and in the keys' order.
 */
extern List *pipeline_group(Pipeline *pipeline, const List *keys, const List *aggregates);

/* Sorts the rows and keeps the first "limit", or all if that is negative. */
extern void pipeline_sort(Pipeline *pipeline, const List *keys, int64 limit);

/* The keys of the row order, for ORDER BY.  An error if there is none. */
extern List *pipeline_row_order(Pipeline *pipeline);

/*
 * Makes a read of the recipe fail at a row where "holds" is false, with the
 * message 'step N (Type): problem: "value"' and the remedy as its hint.
 */
extern void pipeline_require(Pipeline *pipeline, SqlExpr *holds, const char *problem,
							 SqlExpr *value, const char *remedy);

#define REFRESH_REMEDY "Call prepare.refresh() on the recipe to find its columns again."

/* The current rows as a SELECT of columns c1, c2, ..., to learn from the data. */
extern char *pipeline_select(Pipeline *pipeline, const List *values);

/* One aggregate, such as "max", over the current rows; nullptr for NULL. */
extern char *pipeline_measure(Pipeline *pipeline, const char *aggregate, SqlExpr *value);

/*
 * Findings, in findings.c
 */

/* The step's columns or their types depend on the rows that there are now. */
extern void step_learns_from_rows(Pipeline *pipeline);

/*
 * These take the text_fits() of all values of a column that the step reads or writes, and
 * return those that also hold the values of an earlier compile.
 */
extern int step_input_fits(Pipeline *pipeline, const char *name, int fits);
extern int step_output_fits(Pipeline *pipeline, const char *name, int fits);

/* The type for a new column of which the step has seen no value. */
extern Oid step_unseen_output_type(const Pipeline *pipeline, const char *name);

/*
 * The source, in source.c
 */
extern void pipeline_open_source(Pipeline *pipeline);

/* If so, filters should avoid IS TRUE and COALESCE, which postgres_fdw does not send. */
extern bool pipeline_source_is_foreign(const Pipeline *pipeline);

/*
 * What a script names, in names.c
 */

/* A built-in type, one on the path, or one beside the source. */
extern void pipeline_type(const Pipeline *pipeline, const char *name, Oid *typid,
						  int32 *typmod);

/* One of the types in the schema "prepare". */
extern Oid extension_type(const char *name);

/* The relation that a script's dataset name stands for.  The caller may read it. */
extern Oid pipeline_dataset(Pipeline *pipeline, const char *name);

/* A pipeline of its own over that relation, free of the options of the script's source. */
extern Pipeline *pipeline_open_dataset(Pipeline *pipeline, const char *name);

/*
 * Any relation, in relation.c
 */

/* Some column must be readable.  Those that are read are checked on the finished query. */
extern void relation_require_readable(Oid relation);

/* Its columns as inputs under an alias, and lookups among them by name. */
extern List *relation_columns(Oid relation, const char *alias);
extern Column *relation_column(Oid relation, const List *columns, const char *name);
extern List *relation_values(Oid relation, const List *columns, const List *names);

/* The values of its primary key among those columns, or NIL. */
extern List *relation_row_order(Oid relation, const List *columns);

/*
 * The step's report, in compile.c
 */

/* The step cannot run.  Return from the processor after this. */
extern void step_unsupported(Pipeline *pipeline, const char *reason, const char *hint);

/* The result changes between reads, because of "the clock" or "random numbers". */
extern void step_varies(Pipeline *pipeline, const char *cause);

#endif

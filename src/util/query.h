/*-------------------------------------------------------------------------
 * query.h
 *	  Running the SQL that this extension writes.
 *
 * That SQL names built-in objects without a schema and everything else with
 * one, so it is parsed with only pg_catalog on the path.  It runs under the
 * caller's own path, which functions in the caller's views may rely on.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_QUERY_H
#define PREPARE_QUERY_H

#include "executor/execdesc.h"
#include "nodes/parsenodes.h"
#include "tcop/dest.h"

#include "compat.h"

/* Returns the level to hand to AtEOXact_GUC(). */
extern int set_search_path(const char *path);

/* The same, leaving only pg_catalog on the path. */
extern int restrict_search_path(void);

/* Parses and analyzes one SELECT. */
extern Query *query_analyze(const char *sql);

/* These run a SELECT to its end, in parallel where that pays, and return the row count. */
extern QueryDesc *query_start(const char *sql, DestReceiver *receiver);
extern uint64 query_finish(QueryDesc *execution);

/* Calls back for each row, in the caller's memory context, until it returns false. */
typedef bool (*RowCallback)(TupleTableSlot *row, void *context);
extern void query_each(const char *sql, RowCallback callback, void *context);

/* Each row as an array of CellText, with nullptr for NULL.  Select text or integers. */
typedef char *CellText; /* foreach_ptr() cannot take a type that ends in a star */
extern List *query_rows(const char *sql);

/* The first column of the first row, or nullptr. */
extern char *query_value(const char *sql);

/* Runs any other statement.  User code that it fires sees the restricted path. */
extern uint64 command_run(const char *format, ...) pg_attribute_printf(1, 2);

#endif

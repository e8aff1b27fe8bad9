/*-------------------------------------------------------------------------
 * citus.h
 *	  All that this extension asks of Citus.  Without it, nothing here has an effect.
 *
 * Citus copies objects to its workers when it sees their DDL.  It sees none for a
 * step function or for an edit of a recipe, as both are made in the catalogs.  So
 * recipes stay on the coordinator, and step functions are sent explicitly.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CITUS_H
#define PREPARE_CITUS_H

#include "access/attnum.h"

#include "compat.h"

/* Is it a distributed or a reference table? */
extern bool citus_manages(Oid relation);

/* Does a read of these relations read such a table? */
extern bool citus_is_behind(const List *relations);

/* InvalidAttrNumber unless the table is split into shards. */
extern AttrNumber citus_distribution_column(Oid relation);

/*
 * Citus refuses DDL after a transaction has read over several connections to a worker.
 * Call this before reading a source, which may be InvalidOid, for a recipe to be stored.
 */
extern void citus_expect_ddl(Oid source);

/* Runs DDL that the workers are not to see. */
extern void citus_run_locally(const char *command);

/* Updates the workers' copies of a view, if Citus has made any after all. */
extern void citus_update_view(Oid view);

extern void citus_send_function(Oid function);

/* Drops a function on all nodes.  False, with nothing done, if it was never sent. */
extern bool citus_drop_function(Oid function);

/*
 * In an sql_drop trigger, which runs before the workers get the DROP.  If they have
 * a copy of a dropped view, their own trigger will drop its functions.
 */
extern void citus_leave_to_workers(const List *functions);

#endif

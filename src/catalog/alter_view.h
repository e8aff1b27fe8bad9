/*-------------------------------------------------------------------------
 * alter_view.h
 *	  Giving a view another query and other columns, in place.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ALTER_VIEW_H
#define PREPARE_ALTER_VIEW_H

#include "compat.h"

/* The view's columns must be the first of the query's.  The others are added. */
extern void view_replace_query(Oid view, const char *sql);

/*
 * Leaves the first "kept" columns, and returns the grants, comments and labels of
 * the others.  The caller holds an exclusive lock, has made sure that nothing uses
 * the view or its row type, and replaces the view's query next.
 */
extern List *view_cut_columns(Oid view, int kept);

/* Gives what was returned above to the columns that now have the same names. */
extern void view_restore_columns(Oid view, const List *belongings);

#endif

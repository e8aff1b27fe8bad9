/*-------------------------------------------------------------------------
 * bulk.h
 *	  Writing a query's rows to a bare table a page at a time, as COPY does.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_BULK_H
#define PREPARE_BULK_H

#include "tcop/dest.h"

#include "compat.h"

/* Would an INSERT of such rows by the current user do nothing but store them? */
extern bool bulk_is_safe(Oid table, const List *shape);

/* Takes rows in the order of the table's columns. */
extern DestReceiver *bulk_receiver(Oid table, bool is_new);

#endif

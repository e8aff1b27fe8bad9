/*-------------------------------------------------------------------------
 * view.h
 *	  Making a compiled script into a read-only view.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_VIEW_H
#define PREPARE_VIEW_H

#include "compiler/compile.h"

/*
 * Creates the view that the request names, or changes it in place.  That may reorder
 * the columns of the SQL, and may leave dependent recipes empty until they are stored.
 */
extern void view_store(const CompileRequest *request, Compiled *compiled);

#endif

/*-------------------------------------------------------------------------
 * view.h
 *	  Making a compiled script into a read-only view.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_VIEW_H
#define PREPARE_VIEW_H

#include "compiler/compile.h"

/* Compiles the request, and creates or replaces the view that it names. */
extern Compiled *recipe_save(const CompileRequest *request);

/* Drops the step functions of a query that is not kept. */
extern void compiled_discard(const Compiled *compiled);

#endif

/*-------------------------------------------------------------------------
 * view.h
 *	  Making a compiled script into a read-only view.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_VIEW_H
#define PREPARE_VIEW_H

#include "catalog/definition.h"

/* Compiles the request, and creates or replaces the view that it names. */
extern Compiled *recipe_save(const CompileRequest *request);

/* Compiles a stored recipe again, as its owner, whose privileges the caller must have. */
extern Compiled *recipe_refresh(Oid view);

/* Locks a recipe in order to change it, if the caller may. */
extern Definition *recipe_open_for_edit(Oid view);

/* recipe_save() of a stored recipe's request, as its owner. */
extern Compiled *recipe_save_as_owner(const CompileRequest *request);

/* Drops the step functions of a query that is not kept. */
extern void compiled_discard(const Compiled *compiled);

#endif

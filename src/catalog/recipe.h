/*-------------------------------------------------------------------------
 * recipe.h
 *	  Compiling and saving a recipe, and with it those that read it.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_RECIPE_H
#define PREPARE_RECIPE_H

#include "catalog/definition.h"

/* Compiles the request, and creates or replaces the view that it names. */
extern Compiled *recipe_save(const CompileRequest *request);

/* Locks a recipe and those that read it for a change, if the caller may make one. */
extern Definition *recipe_open_for_edit(Oid view);

/* recipe_save() of a stored recipe's request, as its owner. */
extern Compiled *recipe_save_as_owner(const CompileRequest *request);

/* The two halves of recipe_save().  The second may reorder the columns of the SQL. */
extern Compiled *recipe_compile(const CompileRequest *request);
extern void recipe_store(const CompileRequest *request, Compiled *compiled);

/* All that a run of the query reads, down to tables and partitions. */
extern List *compiled_inputs(const Compiled *compiled);

/* Drops the step functions of a query that is not kept. */
extern void compiled_discard(const Compiled *compiled);

#endif

/*-------------------------------------------------------------------------
 * step_function.h
 *	  The PL/Python function that holds a step's code, and the libraries in it.
 *
 * Its body is three statements: the step's settings, its libraries, and a call of
 * the runtime.  It knows nothing of columns, so it changes only when code does.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_STEP_FUNCTION_H
#define PREPARE_STEP_FUNCTION_H

#include "compiler/pipeline.h"

/* A condition on pg_proc p */
#define IS_STEP_FUNCTION                                                                   \
	"p.prosrc LIKE '%%return prepare_runtime.serve(batch, step, libraries)%%'"

/* Raises unless the user may run code as the server's operating-system account. */
extern void check_may_supply_python(void);

/*
 * Finds or creates the function for the current step.  "settings" are the members
 * of a Python dict.  Libraries are looked for in the imports of "code"; if that is
 * nullptr, all are taken.  Returns InvalidOid, with the step reported as unsupported,
 * if PL/Python is missing.
 */
extern Oid step_function(Pipeline *pipeline, const char *settings, const char *code);

/* OIDs of the step functions that a view calls. */
extern List *view_step_functions(Oid view);

/* Drops those on which nothing depends any longer. */
extern void drop_unused_step_functions(const List *functions);

/* In imports.c: the name and source of each library that the code may import. */
extern List *imported_libraries(const char *code);

#endif

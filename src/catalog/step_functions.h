/*-------------------------------------------------------------------------
 * step_functions.h
 *	  The lifetime of the PL/Python functions behind a recipe's steps.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_STEP_FUNCTIONS_H
#define PREPARE_STEP_FUNCTIONS_H

#include "compat.h"

/* OIDs of the step functions that a view calls. */
extern List *view_step_functions(Oid view);

/* Drops those on which nothing depends any longer. */
extern void drop_unused_step_functions(const List *functions);

#endif

/*-------------------------------------------------------------------------
 * jit.h
 *	  Keeps PostgreSQL's JIT from long recipes, until their rows repay it.
 *
 * JIT starts at a plan's cost, which is operations times rows.  But compiling takes
 * time for each operation, so it is the rows alone that decide whether it pays.  A
 * long script reaches the cost on a small table, and then compiles for many seconds.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_UTIL_JIT_H
#define PREPARE_UTIL_JIT_H

#include "nodes/parsenodes.h"
#include "nodes/plannodes.h"

/* A condition that is always true, and has jit_limit() applied to any plan with it. */
#define LIMIT_JIT "prepare.limit_jit()"

extern bool jit_is_slow_for(Query *query);

/* Takes JIT out of a plan with too few rows. */
extern void jit_limit(PlannedStmt *plan);

extern void jit_limit_install(void);

#endif

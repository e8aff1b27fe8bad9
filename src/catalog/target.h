/*-------------------------------------------------------------------------
 * target.h
 *	  The table that a build writes: its lock, its checks and its columns.
 *
 * All of this runs as the caller of the build, never as the recipe's owner.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_TARGET_H
#define PREPARE_TARGET_H

#include "nodes/primnodes.h"

#include "compat.h"

#define BUILD_MODES "create|replace|append"

typedef enum BuildMode
{
	BUILD_CREATE,
	BUILD_REPLACE,
	BUILD_APPEND,
} BuildMode;

typedef struct Target
{
	BuildMode mode;
	Oid schema;
	const char *name;
	Oid relid;	 /* InvalidOid until a missing table is created */
	bool is_new; /* created by this build */
	List *tree;	 /* an existing table, and its partitions or children */
	List *added; /* the columns that an existing table is to gain */
} Target;

/* Checks the caller's privileges, and waits for any other build of that name. */
extern Target *target_lock(RangeVar *name, BuildMode mode);

/* Creates a missing table, or makes sure that an existing one can take such rows. */
extern void target_prepare(Target *target, const List *shape, const List *inputs);

/* In drift.c.  An error names a column that does not fit; new ones go in "added". */
extern void target_check_drift(Target *target, const List *shape);

/* Late, because this locks readers out. */
extern void target_add_columns(const Target *target);

#endif

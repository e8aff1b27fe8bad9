/*-------------------------------------------------------------------------
 * suggest.h
 *	  Lists of names, and the nearest valid name for a mistyped one.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SUGGEST_H
#define PREPARE_SUGGEST_H

#include "compat.h"

/* The closest of the candidates (C strings), or nullptr when none is close. */
extern const char *nearest_name(const char *name, const List *candidates);

/* For use inside ereport(): hints at the nearest name, if there is one. */
extern int errhint_nearest(const char *name, const List *candidates);

/* From 0, or -1 */
extern int name_position(const List *names, const char *name);

/* "a, b, c" */
extern char *join_names(const List *names);

#endif

/*-------------------------------------------------------------------------
 * dependents.h
 *	  What depends on a recipe, and how far that limits an edit.
 *
 * A dependent recipe is compiled again, so it follows any change.  Every other
 * dependent object knows the columns by position and type.
 *
 * Compiling runs the code behind a recipe's inputs as its owner.  The editor chooses
 * that code, so a recipe that the editor could not edit counts as a plain view.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DEPENDENTS_H
#define PREPARE_DEPENDENTS_H

#include "compat.h"

#define PREVIEW_NAME "preview"

typedef struct Dependents
{
	List *recipes; /* OIDs of those that select from the view directly */
	Oid preview;   /* this session's, if it does */
	List *others;  /* descriptions, such as "view totals" */
} Dependents;

extern Dependents dependents_of(Oid view, Oid editor);

/* An error that names the other objects, unless "shape" has all of the view's columns. */
extern void dependents_check_shape(const Dependents *dependents, Oid view,
								   const List *shape);

/* The recipes that read the view, however indirectly, each after its inputs. */
extern List *recipes_ahead(Oid view, Oid editor);

#endif

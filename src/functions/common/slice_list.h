/*-------------------------------------------------------------------------
 * slice_list.h
 *	  A List of Slice, to and from SQL values.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SLICE_LIST_H
#define PREPARE_SLICE_LIST_H

#include "functions/common/slice.h"

/* A text[], in which an empty slice is NULL. */
extern Datum slices_to_array(const List *slices);

/* The elements of a text[] of any shape.  NULL gives NO_SLICE. */
extern List *slices_of_array(Datum array);

/* A JSON array of strings, in which NO_SLICE is null. */
extern Slice slices_to_json(const List *slices);

#endif

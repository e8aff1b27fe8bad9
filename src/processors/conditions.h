/*-------------------------------------------------------------------------
 * conditions.h
 *	  The conditions that Dataiku's editor builds from menus.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CONDITIONS_H
#define PREPARE_CONDITIONS_H

#include "compiler/pipeline.h"

/* True where the filter matches, else false or NULL.  Adds the columns that it reads. */
extern SqlExpr *visual_condition(Pipeline *pipeline, const ScriptValue *filter,
								 List **columns);

#endif

/*-------------------------------------------------------------------------
 * reference.h
 *	  The tables of reference data, which users fill.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REFERENCE_H
#define PREPARE_REFERENCE_H

#include "compiler/pipeline.h"

/*
 * Does the table in schema "prepare" have rows?  If not, the step is marked
 * unsupported, with the hint.
 */
extern bool step_needs_table(Pipeline *pipeline, const char *table, const char *hint);

#endif

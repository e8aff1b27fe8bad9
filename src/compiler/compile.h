/*-------------------------------------------------------------------------
 * compile.h
 *	  A script and a source in; one SELECT and a report out.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_COMPILE_H
#define PREPARE_COMPILE_H

#include "compiler/pipeline.h"

typedef struct Compiled
{
	char *sql;	   /* nullptr if a step is unsupported */
	List *outputs; /* SqlOutput */
	List *reports;
	List *relations; /* OIDs of all that the query names */
	List *inputs;	 /* those, and the datasets that only Python reads */
	List *datasets;
	List *step_functions; /* created for the query; the caller keeps or drops them */
	List *libraries;
	bool is_slow_to_jit;
} Compiled;

/* "processors" are the step types that the script may use. */
extern Compiled *compile_script(const CompileRequest *request, const List *processors);

/* In finish.c: prints the query, and checks that the caller may run it. */
extern void finish_query(Pipeline *pipeline, const List *steps, Compiled *compiled);

#endif

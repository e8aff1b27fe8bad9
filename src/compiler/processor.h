/*-------------------------------------------------------------------------
 * processor.h
 *	  A processor: one table entry and one function.
 *
 * The entry feeds the check of params, the view "processors" and the reference
 * page.  A file in processors/ registers its entries by defining an array
 * "const Processor NAME_processors[]" that ends in {0}.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_PROCESSOR_H
#define PREPARE_PROCESSOR_H

#include "compiler/pipeline.h"

typedef struct Processor
{
	const char *name;
	const char *summary; /* one sentence */
	const char *notes;	 /* Markdown for the reference: behaviour and choices; or nullptr */
	const ParamSpec *params;
	const char *example; /* params as JSON, over the table in sql/examples.sql */
	void (*compile)(Pipeline *pipeline, const Step *step);

	/* Refuses or removes a secret before a script is stored, in disabled steps too. */
	void (*protect_secrets)(const Step *step);
} Processor;

/* Spares an example its backslashes. */
#define EXAMPLE(...) #__VA_ARGS__

#endif

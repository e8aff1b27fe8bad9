/*-------------------------------------------------------------------------
 * output.h
 *	  Turns the columns of a reply into values of a step's output types.
 *
 * A type that the user declared reads whatever its input function reads.  A type
 * that was inferred takes only what it holds without loss.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_OUTPUT_H
#define PREPARE_OUTPUT_H

#include "bridge/wire.h"
#include "functions/types/convert.h"

typedef struct Output
{
	int step;
	const char *name;
	Oid typid;
	int32 typmod;
	bool is_declared;
	int lossless_bit; /* of text_fits(), where a value must have it to be read */
	FmgrInfo input;
	Oid input_parameter;
	Converter *money; /* nullptr for other types */

	/* The last column that was read */
	Datum *values;
	char *states; /* 0, MASK_NULL or MASK_UNCHANGED */
} Output;

extern void output_init(Output *output, int step, const char *name, Oid typid, int32 typmod,
						bool is_declared);

/* Fills in values and states, in the current memory context. */
extern void output_read(Output *output, const WireColumn *column, int rows);

#endif

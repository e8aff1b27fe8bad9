/*-------------------------------------------------------------------------
 * batch.h
 *	  Packs the columns that a step reads, for one request.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_BATCH_H
#define PREPARE_BATCH_H

#include "bridge/signature.h"
#include "bridge/wire.h"

typedef struct Batch Batch;

/* What the runtime calls values of this type: "text", "integer", "date", ... */
extern const char *type_kind(Oid typid);

/* The real 0.1 is meant as 0.1, not as 0.10000000149. */
extern double real_as_double(float4 real);

/* A batch of the signature's inputs, at these positions in rows of these types. */
extern Batch *batch_of_inputs(const Signature *signature, const int *positions,
							  const Oid *row_types);

/* A batch of all the columns of one of a script's other tables. */
extern Batch *batch_of_table(const List *names, const Oid *row_types);

/* [[name, kind], ...] */
extern char *batch_describe(const Batch *batch);

/* Are all the cells that the batch takes from this row NULL? */
extern bool batch_is_blank_row(const Batch *batch, const bool *nulls);

/* Returns the row's size in bytes.  Leaves garbage in the current context. */
extern Size batch_add(Batch *batch, const Datum *values, const bool *nulls);

/* Appends the columns to a request, and empties the batch. */
extern void batch_move(Batch *batch, StringInfo request);

#endif

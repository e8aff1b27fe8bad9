/*-------------------------------------------------------------------------
 * shards.h
 *	  Says which step takes the rows of a Citus table off its shards.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SHARDS_H
#define PREPARE_SHARDS_H

#include "compiler/pipeline.h"

/* Can each shard compute its part of the current rows by itself? */
extern bool pipeline_is_on_shards(Pipeline *pipeline);

/* The same after a step that started on the shards.  If not, its report says so. */
extern bool step_stays_on_shards(Pipeline *pipeline);

#endif

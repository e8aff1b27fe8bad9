/*-------------------------------------------------------------------------
 * progress.h
 *	  Notices that tell how far a long build has come.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_PROGRESS_H
#define PREPARE_PROGRESS_H

#include "datatype/timestamp.h"
#include "nodes/execnodes.h"

typedef struct Progress
{
	const char *target;
	const char *verb; /* what is done to the rows: "read" or "written" */
	double expected_rows;
	PlanState *plan; /* if set, its table scans are a better guide than the above */
	TimestampTz last_notice;
	int64 rows;
	int percent;
} Progress;

extern void progress_define_setting(void);

/* Counts a row, and raises a notice if one is due. */
extern void progress_advance(Progress *progress);

#endif

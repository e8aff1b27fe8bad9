/*-------------------------------------------------------------------------
 * ip_location.h
 *	  Where an IP address is, for steps outside ip_location.c.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_IP_LOCATION_H
#define PREPARE_IP_LOCATION_H

#include "compiler/pipeline.h"

/*
 * The name of the time zone at the cell's address, or an SQL NULL.  Returns nullptr if
 * the step is unsupported for lack of data.
 */
extern SqlExpr *ip_time_zone(Pipeline *pipeline, SqlExpr *cell);

#endif

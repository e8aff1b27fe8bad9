/*-------------------------------------------------------------------------
 * measure.h
 *	  Masses, volumes and surfaces in text, such as "500 g".
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_MEASURE_H
#define PREPARE_MEASURE_H

/* Is this the name of a unit of mass, volume or surface? */
extern bool is_measure_unit(const char *text, int length);

#endif

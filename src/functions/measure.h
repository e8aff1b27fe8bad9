/*-------------------------------------------------------------------------
 * measure.h
 *	  Masses, volumes and surfaces in text, such as "500 g".
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_MEASURE_H
#define PREPARE_MEASURE_H

/* Is the text a number and a unit that normalize_measure() knows? */
extern bool is_known_measure(const char *text, int length);

#endif

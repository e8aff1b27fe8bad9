/*-------------------------------------------------------------------------
 * reject.h
 *	  The deliberate error that a recipe raises rather than lose a value.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REJECT_H
#define PREPARE_REJECT_H

#include "functions/common/slice.h"

[[noreturn]] extern void reject_value(const text *problem, Slice value, const text *remedy);

#endif

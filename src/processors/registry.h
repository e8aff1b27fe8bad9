/*-------------------------------------------------------------------------
 * registry.h
 *	  The list of all processors.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REGISTRY_H
#define PREPARE_REGISTRY_H

#include "compiler/processor.h"

extern List *all_processors(void);

#endif

/*-------------------------------------------------------------------------
 * datum.h
 *	  Between SQL's values and a formula's.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_DATUM_H
#define PREPARE_FORMULA_DATUM_H

#include "formula/value.h"
#include "functions/common/cell_text.h"

/* The value may point into the datum.  With "as_text" it is always a string. */
extern Value value_from_datum(CellWriter *type, NullableDatum cell, bool as_text);

/* The type is one that type_of_kinds() gives, and must hold the value. */
extern NullableDatum value_to_datum(Value value, Oid typid);

#endif

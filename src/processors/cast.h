/*-------------------------------------------------------------------------
 * cast.h
 *	  A cell in another SQL type.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CAST_H
#define PREPARE_CAST_H

#include "sqlgen/expr.h"

/* NULL where it does not fit.  type_converts_softly() must hold for the type. */
extern SqlExpr *cell_try_cast(SqlExpr *value, Oid typid);

#endif

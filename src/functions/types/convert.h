/*-------------------------------------------------------------------------
 * convert.h
 *	  Converting a cell to any SQL type, the same under any setting.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CONVERT_H
#define PREPARE_CONVERT_H

#include "functions/common/cell_text.h"

/* False for types whose input depends on a setting, or cuts text short in silence. */
extern bool type_is_convertible(Oid typid);

/* Can a value that does not fit be told without ending the transaction? */
extern bool type_converts_softly(Oid typid);

/* A constant as input for that type under any setting; nullptr if it does not fit. */
extern char *convert_constant(const char *constant, Oid typid);

typedef struct Converter Converter;
typedef bool (*TextReader)(Converter *converter, Slice cell, Datum *result);

struct Converter
{
	CellWriter *source;
	Oid typid;
	int32 typmod;
	bool is_soft; /* else a value that does not fit may raise its type's own error */

	TextReader read;
	bool trims;
	FmgrInfo input;
	Oid input_param;

	Converter *element; /* if the target is an array */
	bool is_from_array; /* and so is the source */
};

/* It lives in the current memory context. */
extern Converter *converter_create(Oid source, Oid target);
extern void converter_set_typmod(Converter *converter, int32 typmod);

/* These return false for what does not fit. */
extern bool convert_text(Converter *converter, Slice cell, Datum *result);

/* If "is_empty" is given, a value whose text is '' sets it, and has no result. */
extern bool convert_value(Converter *converter, Datum value, Datum *result, bool *is_empty);

#endif

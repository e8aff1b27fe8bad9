/*-------------------------------------------------------------------------
 * cell_text.h
 *	  The text of a typed value, the same under any setting of the connection.
 *
 * Floats have their shortest exact digits and always a point or an exponent.
 * Dates are ISO 8601, instants in UTC.  Arrays and rows are JSON.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CELL_TEXT_H
#define PREPARE_CELL_TEXT_H

#include "datatype/timestamp.h"
#include "fmgr.h"
#include "lib/stringinfo.h"

#include "functions/common/slice.h"
#include "functions/common/text_settings.h"

typedef struct CellWriter
{
	Oid base_type;
	FmgrInfo output; /* for types that have no case of their own */
	bool gives_json;
	bool names_objects;
} CellWriter;

extern CellWriter *cell_writer(Oid typid, MemoryContext memory);
extern void append_cell_text(StringInfo out, CellWriter *writer, Datum value);

/* The same, with no copy of a value that is text already. */
extern Slice cell_slice(CellWriter *writer, Datum value);

extern void append_double_text(StringInfo out, double value);
extern void append_date_text(StringInfo out, int32 days);
extern void append_timestamp_text(StringInfo out, Timestamp value, bool is_instant);

#endif

/*-------------------------------------------------------------------------
 * convert.h
 *	  Converting a cell to any SQL type, the same under any setting.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CONVERT_H
#define PREPARE_CONVERT_H

/* False for types whose input depends on a setting, or cuts text short in silence. */
extern bool type_is_convertible(Oid typid);

/* Can a value that does not fit be told without ending the transaction? */
extern bool type_converts_softly(Oid typid);

/* A constant as input for that type under any setting; NULL if it does not fit. */
extern char *convert_constant(const char *constant, Oid typid);

#endif

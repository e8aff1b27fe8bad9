/*-------------------------------------------------------------------------
 * match.h
 *	  Matching a cell against values: whole, in part or by pattern.
 *
 * The test is on the cell's text.  An exact one is written so that an index on the
 * column can serve it, whatever its type.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SQL_MATCH_H
#define PREPARE_SQL_MATCH_H

#include "functions/text/letters.h"
#include "script/script.h"
#include "sqlgen/cell.h"

/* clang-format off */
#define MATCHING_PARAM(name) \
	CHOICE(name, MATCHING_CHOICES, "FULL_STRING", "Match the whole cell, a part of it, or a regular expression anywhere in it.")
#define NORMALIZATION_PARAM(name) \
	CHOICE(name, NORMALIZATION_CHOICES, "EXACT", "`LOWERCASE` ignores case; `NORMALIZED` ignores accents too.")
/* clang-format on */

typedef struct MatchMode
{
	Matching matching;
	Normalization normalization;
	const Step *step; /* named if a pattern reaches its work limit */
} MatchMode;

/* The text by which a cell is compared, and the same for a value of the script. */
extern SqlExpr *match_key(SqlExpr *cell, Normalization normalization);
extern const char *match_key_of(const char *value, Normalization normalization);

/*
 * The same for whole values, where a float or numeric matches however its number is
 * written: 4, 4.0 or 4.00.  match_spelling() gives the one text that is compared.
 */
extern SqlExpr *match_whole_key(SqlExpr *cell, Normalization normalization);
extern const char *match_spelling(const SqlExpr *cell, const char *value);

/* Such as 007, which is a code: no number column has it, or can hold it. */
extern bool is_zero_padded(const char *value);

/* Does the cell match any of the values, which are C strings?  False or NULL if empty. */
extern SqlExpr *match_any(SqlExpr *cell, const List *values, MatchMode mode);

/* Would "" match any of them? */
extern bool match_accepts_empty(const List *values, MatchMode mode);

/* The literal of the cell's base type with exactly this text; nullptr if none is known. */
extern SqlExpr *match_literal(const SqlExpr *cell, const char *value);

/* False if the cell's type alone rules a match out, as an integer does for "n/a". */
extern bool match_is_possible(const SqlExpr *cell, const char *value, MatchMode mode);

/*
 * A call of prepare.regex_like() or prepare.regex_count() on the cell.  An invalid
 * pattern is an error now.
 */
extern SqlExpr *match_regex_call(Oid typid, const char *function, SqlExpr *cell,
								 const char *pattern, MatchMode mode);

/* The last argument of the prepare.regex_*() functions: "step 3 (FindReplace)". */
extern SqlExpr *sql_step_label(const Step *step);

#endif

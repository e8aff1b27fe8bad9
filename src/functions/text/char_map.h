/*-------------------------------------------------------------------------
 * char_map.h
 *	  Converting text one character at a time, through a table.
 *
 * The table learns each character's result from a plain function when it first meets
 * that character, and lasts as long as the process.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CHAR_MAP_H
#define PREPARE_CHAR_MAP_H

#include "functions/common/slice.h"

/* Declare it static, with only "convert" set. */
typedef struct CharMap
{
	/* Gives NO_SLICE for a character whose result depends on its neighbors. */
	Slice (*convert)(Slice character);
	struct CharResult **pages;
} CharMap;

/* False, with nothing appended, if a character depends on its neighbors. */
extern bool append_mapped(StringInfo out, CharMap *map, Slice input);

/* NO_SLICE in that case. */
extern Slice char_map_apply(CharMap *map, Slice input);

/* The bytes that one character becomes, or -1 in that case. */
extern int char_map_length(CharMap *map, Slice character);

#endif

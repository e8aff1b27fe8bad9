/*-------------------------------------------------------------------------
 * json_text.h
 *	  Pieces of the JSON that the extension writes for itself.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_JSON_TEXT_H
#define PREPARE_JSON_TEXT_H

#include "lib/stringinfo.h"

#include "compat.h"

/* escape_json() for text that has no terminator. */
extern void append_json_string(StringInfo out, const char *text, int length);

/* "text", which is a string literal in Python too. */
extern char *json_quoted(const char *text);

/* ["a","b"] */
extern void append_json_names(StringInfo json, const List *names);

/* ,"key":"value" after an earlier member; nothing if the value is nullptr. */
extern void append_json_member(StringInfo json, const char *key, const char *value);

#endif

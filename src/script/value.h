/*-------------------------------------------------------------------------
 * value.h
 *	  The JSON of a script, as plain structs.
 *
 * The readers are as lenient as Dataiku: 10, 10.0 and "10" are one number.  Each
 * takes the name of what it reads, for its error, and takes nullptr as the
 * type's blank: "", 0, false or no items.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SCRIPT_VALUE_H
#define PREPARE_SCRIPT_VALUE_H

#include "compat.h"

typedef enum ScriptKind
{
	SCRIPT_NULL,
	SCRIPT_BOOLEAN,
	SCRIPT_NUMBER,
	SCRIPT_STRING,
	SCRIPT_ARRAY,
	SCRIPT_OBJECT,
} ScriptKind;

typedef struct ScriptValue
{
	ScriptKind kind;
	const char *key;  /* its name, in an object */
	const char *text; /* a scalar's text, without quotes */
	List *items;	  /* elements or members, in order */
} ScriptValue;

/* In parse.c.  "what" names the document in errors. */
extern ScriptValue *script_parse_json(const char *json, const char *what);

/* The same without limits, which a script may outgrow by being stored or edited. */
extern ScriptValue *script_parse_stored_json(const char *json, const char *what);

extern char *script_to_json(const ScriptValue *value);

/* nullptr when the member is absent or JSON null, or "object" is nullptr. */
extern ScriptValue *script_member(const ScriptValue *object, const char *key);

extern const char *script_string(const ScriptValue *value, const char *name);
extern bool script_boolean(const ScriptValue *value, const char *name);
extern double script_number(const ScriptValue *value, const char *name);
extern int64 script_integer(const ScriptValue *value, const char *name);

/* A lone value counts as a list of one. */
extern List *script_items(const ScriptValue *value);
extern List *script_strings(const ScriptValue *value, const char *name);
extern List *script_objects(const ScriptValue *value, const char *name);

/* The value's position in choices, which is written "A|B|C".  Case is ignored. */
extern int script_choice(const ScriptValue *value, const char *name, const char *choices);
extern int find_choice(const char *text, const char *name, const char *choices);
extern List *split_choices(const char *choices);

/* Refuses an object of the script that has a key not among "A|B|C". */
extern void script_check_keys(const ScriptValue *object, const char *name,
							  const char *keys);

/* The same with a warning, for Dataiku's steps, to which a release may add keys. */
extern void script_warn_of_keys(const ScriptValue *object, const char *name,
								const char *keys);

#endif

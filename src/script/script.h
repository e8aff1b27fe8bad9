/*-------------------------------------------------------------------------
 * script.h
 *	  A script as a flat list of steps, and the options it is compiled with.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SCRIPT_H
#define PREPARE_SCRIPT_H

#include "script/value.h"

typedef struct Options
{
	ScriptValue *variables; /* an object, or nullptr */
	ScriptValue *datasets;	/* an object, or nullptr */
	List *order_by;			/* names of source columns */
	bool missing_as_empty;
	bool require_pushdown;
	Size expanded_bytes; /* what variables have added to the script so far */
} Options;

typedef struct ParamSpec
{
	const char *name;
	const char *type; /* for the reference; nullptr marks a key that we accept and ignore */
	bool required;
	const char *fallback; /* text of the default value, or nullptr */
	const char *summary;
	const char *choices; /* "A|B|C" */
} ParamSpec;

/* clang-format off */
#define PARAM_COLUMN "column"
#define PARAM_COLUMNS "list of columns"
#define PARAM_STRING "string"
#define PARAM_STRINGS "list of strings"
#define PARAM_BOOLEAN "boolean"
#define PARAM_INTEGER "integer"
#define PARAM_NUMBER "number"
#define PARAM_REGEX "regex"
#define PARAM_FORMULA "formula"
#define PARAM_DATASET "dataset"
#define PARAM_OBJECT "object"
#define PARAM_OBJECTS "list of objects"

#define PARAMS(...) ((const ParamSpec[]){__VA_ARGS__, {}})
#define REQUIRED(name, type, summary) {name, type, true, nullptr, summary, nullptr}
#define OPTIONAL(name, type, fallback, summary) {name, type, false, fallback, summary, nullptr}
/* With a nullptr fallback the choice is required. */
#define CHOICE(name, choices, fallback, summary) {name, "choice", false, fallback, summary, choices}
#define IGNORED(name) {name, nullptr, false, nullptr, nullptr, nullptr}
/* clang-format on */

typedef struct Step
{
	int number; /* from 1, with groups flattened */
	const char *type;
	const char *comment;
	bool disabled;
	ScriptValue *params; /* an object, or nullptr */
	const ParamSpec *specs;
	Options *options;

	/* Where the step sits in the script, for editing */
	ScriptValue *node;
	ScriptValue *parent; /* the list that holds the node */
} Step;

/* Brings an export, one step, or a list of either to the form {"steps": [...]}. */
extern ScriptValue *script_normalize(ScriptValue *script);
extern List *script_steps(ScriptValue *normalized, Options *options);

/* In options.c */
extern Options *script_options(const ScriptValue *options);

/*
 * In params.c.  Exports carry stale values for modes that are not selected, so
 * a param's value is checked only when it is read.  An absent param reads as its
 * fallback, else as its type's blank.
 */
extern void step_check_params(Step *step, const ParamSpec *specs);
extern bool step_has(const Step *step, const char *name); /* given, and not "" */
extern void step_require(const Step *step, const char *name);
extern ScriptValue *step_param(const Step *step, const char *name);
extern const char *step_string(const Step *step, const char *name);
extern bool step_boolean(const Step *step, const char *name);
extern double step_number(const Step *step, const char *name);
extern int64 step_integer(const Step *step, const char *name);
extern int step_integer_between(const Step *step, const char *name, int min, int max);
extern List *step_strings(const Step *step, const char *name);
extern List *step_objects(const Step *step, const char *name);
extern int step_choice(const Step *step, const char *name);
extern bool step_chose(const Step *step, const char *name, const char *choice);

/* In variables.c.  Replaces ${name}; an undefined one is an error, or stays as it is. */
extern const char *expand_variables(const Step *step, const char *text);
extern const char *expand_defined_variables(const Step *step, const char *text);

#endif

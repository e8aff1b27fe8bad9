/*-------------------------------------------------------------------------
 * python_step.h
 *	  Compiling a Python step: what PythonUDF and PythonScript have in common.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_PYTHON_STEP_H
#define PREPARE_PYTHON_STEP_H

#include "bridge/signature.h"
#include "compiler/pipeline.h"

constexpr int SAMPLE_ROWS = 10'000;

typedef struct PythonOutput
{
	const char *name;
	Oid typid;
	int32 typmod;
	SqlExpr *value; /* set by python_apply() */
} PythonOutput;

typedef struct PythonStep
{
	Oid function;
	Signature signature;
	bool is_rowwise;
	List *visible;	/* names of the columns that the code could read */
	List *inputs;	/* SqlExpr, one per name in the signature */
	List *keys;		/* likewise */
	List *others;	/* SqlExpr: the other tables */
	List *outputs;	/* PythonOutput */
	SqlExpr *error; /* set by python_apply() */
} PythonStep;

/* clang-format off */
#define PYTHON_TYPE_PARAMS \
	OPTIONAL("outputColumns", PARAM_OBJECTS, nullptr, "`name` and SQL `type` of outputs. Others are found from a sample."), \
	OPTIONAL("inferTypes", PARAM_BOOLEAN, "true", "Give pandas the text columns that hold only numbers as numbers.")
/* clang-format on */

/* Adds a member to the settings of step_function(). */
extern void python_setting(StringInfo settings, const char *key, const char *text);

/* Has the runtime analyze the code: the result of describe() in analysis.py. */
extern ScriptValue *python_describe(Pipeline *pipeline, const PythonStep *python);

extern void python_add_input(PythonStep *python, const char *name, SqlExpr *value);

/* Notes the rows' key.  A step that is not row-wise gets them as one stream, in order. */
extern void python_order_input(Pipeline *pipeline, PythonStep *python);

/* Adds an output unless it is there, with the type of the column that it replaces. */
extern PythonOutput *python_add_output(Pipeline *pipeline, PythonStep *python,
									   const char *name);

extern void python_declare_output(Pipeline *pipeline, PythonStep *python, const char *name,
								  const char *type);

/* Applies the param outputColumns. */
extern void python_declare_outputs(Pipeline *pipeline, PythonStep *python);

/* Adds the call to the query, and sets the values of the outputs. */
extern void python_apply(Pipeline *pipeline, PythonStep *python);

/* Makes the outputs the only columns. */
extern void python_replace_columns(Pipeline *pipeline, const PythonStep *python);

/* "reads a, b" */
extern char *python_reads(const PythonStep *python);

/*
 * In sample.c.  Finds which text inputs are numbers, and if "run" is set runs the
 * code to find its outputs.
 */
extern void python_sample(Pipeline *pipeline, PythonStep *python, bool run);

#endif

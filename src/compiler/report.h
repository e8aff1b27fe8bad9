/*-------------------------------------------------------------------------
 * report.h
 *	  What the compiler has to say about each step.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REPORT_H
#define PREPARE_REPORT_H

#include "script/value.h"

#define ENGINE_NAMES "sql|native|python|unsupported|disabled"

/* In that order.  A step has the last of these that any part of it needs. */
typedef enum Engine
{
	ENGINE_SQL,
	ENGINE_NATIVE,
	ENGINE_PYTHON,
	ENGINE_UNSUPPORTED,
	ENGINE_DISABLED,
} Engine;

typedef struct StepReport
{
	int number; /* 0 describes the source */
	const char *type;
	Engine engine;
	const char *reason;
	const char *hint;
	List *native_names;	   /* the functions and tables of ours that its SQL uses */
	int64 rows_out;		   /* -1 unless counted */
	ScriptValue *findings; /* an object; nullptr unless the step learned from the rows */
} StepReport;

extern const char *engine_name(Engine engine);

extern StepReport *report_start(int number, const char *type);
extern bool report_blocks(const StepReport *report);

/*
 * Adds to the reason, a phrase in lower case, and to the hint, a sentence.  Either
 * may be nullptr.  What is already there is not added again.
 */
extern void report_note(StepReport *report, const char *reason, const char *hint);

/* Raise an error that lists every such step, if there is one. */
extern void report_refuse_unsupported(const List *reports);
extern void report_refuse_blockers(const List *reports);

#endif

/*-------------------------------------------------------------------------
 * signature.h
 *	  What goes into a Python step and what comes out: apply()'s third argument.
 *
 *   prepare.apply(result, function, signature, inputs..., keys..., other tables...)
 *
 * "result" is NULL of the output's type, or a ROW() of those when there are not
 * exactly one.  Past PACKED_FROM, inputs and keys travel in one ROW().
 *
 * The signature is JSON in stored views, so its members may be added to but not changed.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SIGNATURE_H
#define PREPARE_SIGNATURE_H

#include "lib/stringinfo.h"
#include "nodes/primnodes.h"

#include "compat.h"

constexpr int APPLY_RESULT = 0;
constexpr int APPLY_FUNCTION = 1;
constexpr int APPLY_SIGNATURE = 2;
constexpr int APPLY_CELLS = 3;

constexpr int PACKED_FROM = 60;
constexpr int MAX_OTHER_TABLES = 32;

typedef enum StepMode
{
	MODE_CELL,
	MODE_ROW,
	MODE_ROWS,
	MODE_SCRIPT,
} StepMode;

#define MODE_NAMES "cell|row|rows|script"

typedef struct Signature
{
	int step;
	StepMode mode;
	bool frames;   /* the code takes pandas columns */
	bool retries;  /* and may be called again on parts of a batch that fails */
	bool pure;	   /* plain code that gives equal results for equal cells */
	int batch;	   /* rows per call that the code asked for, or 0 */
	bool whole;	   /* all rows are held at once */
	double fanout; /* rows out per row in, for the planner */

	/* Names */
	List *inputs;
	List *integers; /* inputs that go as integers, or failing that as floats */
	List *floats;	/* inputs that go as floats */
	List *keys;		/* not sent, but shown with an error */
	List *others;	/* for each other table, the list of its columns */
	List *outputs;
	List *declared; /* outputs whose types the user gave */

	/* After the outputs come a row's error, and then its ordinal. */
	bool records_errors;
} Signature;

static inline bool
signature_has_ordinal(const Signature *signature)
{
	return signature->mode == MODE_ROWS || signature->mode == MODE_SCRIPT;
}

static inline int
signature_cells(const Signature *signature)
{
	return list_length(signature->inputs) + list_length(signature->keys);
}

extern char *signature_to_json(const Signature *signature);
extern Signature *signature_from_json(const char *json);
extern const char *signature_mode_name(const Signature *signature);

/* Of a call of apply() with a constant function and signature, else nullptr. */
extern Signature *signature_of_call(const Node *node);

#endif

/*-------------------------------------------------------------------------
 * function.h
 *	  The table of functions, and the evaluator that calls them.
 *
 * Each function is written once, in the file of its family.  Its entry feeds the
 * parser, type inference, the evaluator and the view "formula_functions".
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_FUNCTION_H
#define PREPARE_FORMULA_FUNCTION_H

#include "formula/term.h"

typedef struct Evaluator
{
	/* The cell in an input, some rows back.  With "as_text" it is not auto-typed. */
	Value (*read)(struct Evaluator *evaluator, int input, int64 offset, bool as_text);

	const char *label; /* names the step in an error about a limit; or nullptr */

	uint64 row;			  /* counts from 1 */
	uint64 iterations;	  /* of all loops on this row */
	Size memory_at_start; /* of the first of them */
} Evaluator;

typedef struct Call
{
	Value *args; /* converted as the function's params say */
	int count;
	Term *term;
	Evaluator *evaluator;
} Call;

#define TEXT_ARG(n) value_slice(call->args[n])
#define CALL_VARIANT (call->term->function->variant)

/* Of the binary operators, from the loosest */
typedef enum Precedence
{
	PRECEDENCE_NONE,
	PRECEDENCE_OR,
	PRECEDENCE_AND,
	PRECEDENCE_COMPARISON,
	PRECEDENCE_SUM,
	PRECEDENCE_PRODUCT,
} Precedence;

/*
 * "params" has a letter for each argument.  Those after "|" are optional, and "*"
 * repeats the last.
 *
 *	s	string, or the text of a number, boolean or date
 *	p	pattern: a regex, else as s
 *	n	number
 *	f	number, as a decimal
 *	i	number, as an integer
 *	t	date, or a string that holds one
 *	a	array, or its JSON
 *	o	object, or its JSON
 *	e	HTML element
 *	x	any value
 *	?	any value, and SQL's NULL too; with all others that makes the result NULL
 *	v	the name of a variable, for the last argument of a control
 */
typedef struct Function
{
	const char *name;
	const char *params;

	/* What it may give, apart from what its arguments cause. */
	Kinds result;

	/* One of these, or neither for PostGIS.  A control evaluates its own arguments. */
	Value (*call)(const Call *call);
	Value (*control)(Evaluator *evaluator, Term *term);

	void (*infer)(Term *term); /* adds to the kinds, where they depend on arguments */
	Kinds elements;
	int variant;	/* tells apart functions that share their code */
	bool is_seeded; /* reads chance or the clock, through its term's seed */
	Precedence precedence;

	/* For the reference.  Operators and the compiler's own functions have none. */
	const char *signature;
	const char *summary;
	const char *example;
} Function;

#define DOC(how_called, what_it_does, sample)                                              \
	.signature = (how_called), .summary = (what_it_does), .example = (sample)

/*
 * In registry.c
 */

/* Finds a name as it is spelled, or in lower case. */
extern const Function *function_find(const char *name);
extern const char *function_suggest(const char *name);
extern int function_min_args(const Function *function);
extern int function_max_args(const Function *function);
extern char *function_params(const Function *function, int count); /* a letter each */
extern bool function_needs_postgis(const Function *function);

/*
 * In evaluate.c
 */

/* Chooses how a variable or a call is run.  Inputs are left to whoever supplies them. */
extern void choose_runner(Term *term);

/* Makes a costly call that is written several times run once for each row. */
extern void share_repeated_calls(Term *term);

static inline Value
evaluate(Evaluator *evaluator, Term *term)
{
	return term->is_constant ? term->value : term->run(evaluator, term);
}

/* The value as a param letter wants it, else an error or SQL's NULL. */
extern Value convert_argument(Value value, char param);
extern Kinds accepted_kinds(char param); /* those that always convert */

/* What a function that skips blank arguments gives if all are. */
extern Value nothing_among(const Call *call);

/* "step 3 (CreateColumnWithGREL): ", or "" */
extern const char *error_prefix(const Evaluator *evaluator);

/* Each pass of a loop calls this, which stops a row that uses too much memory. */
extern void count_iteration(Evaluator *evaluator);

/*
 * What "build" makes of a string argument, such as a compiled pattern.  It is kept
 * for as long as the argument stays the same.
 */
typedef void *(*CacheBuilder)(const Call *call, const char *text);
extern void *call_cached(const Call *call, int position, CacheBuilder build);

/*
 * In infer.c, for the functions' own rules
 */

/* The failures that converting an argument may pass on. */
extern Kinds argument_failures(const Term *argument, char param);

/* The kinds in an argument that is an array, or the JSON of one. */
extern Kinds element_kinds(const Term *array);

/* A decimal that is written out, where it meets a numeric, is exact too. */
extern void match_exactness(Term **terms, int count);

/* Adds the kinds of a term whose value is one of the choices. */
extern void infer_one_of(Term *term, Term **choices, int count);

/* The same for one that is any of its arguments that are not blank. */
extern void infer_first_filled(Term *term);

/*
 * What one family lends to others
 */

/* In arithmetic.c, for two numbers.  The result may be wide. */
extern Value arithmetic(char op, Value a, Value b);

/* In cells.c.  Where val(), strval() or numval() takes its offset; 0 for other terms. */
extern int cell_offset_position(const Term *term);

/* In format.c.  The value of a term, as an integer if only its SQL type says otherwise. */
extern Value whole_as_integer(Value value, const Term *term);

/* In strings.c.  Positions count UTF-16 units, and are clamped to the string. */
extern int string_length(Slice string);
extern Slice string_range(Slice string, int64 from, int64 to);
extern const char *string_find_last(Slice string, Slice wanted); /* or nullptr */
extern Value character_value(int64 code);						 /* or an error */

/* What isNull() overlooks */
#define NULL_SPACES " \t\n\r"

#endif

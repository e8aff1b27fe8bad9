/*-------------------------------------------------------------------------
 * term.h
 *	  A formula as a tree.
 *
 * A script's formula names columns.  Once those are bound, any subtree can be
 * printed with $1, $2, ... in their place, and is parsed again from that text by
 * the function that evaluates it.  Operators, indexing and array literals are
 * calls like any other.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_TERM_H
#define PREPARE_FORMULA_TERM_H

#include "formula/value.h"

typedef enum TermType
{
	TERM_LITERAL,
	TERM_NAME, /* a column, not yet bound */
	TERM_INPUT,
	TERM_DECLARATION, /* the name that a control gives to a variable */
	TERM_VARIABLE,
	TERM_CALL,
} TermType;

/* $0 stands for the formula's own results on earlier rows. */
constexpr int OWN_OUTPUT = 0;

struct Evaluator;

typedef struct Term
{
	TermType type;
	int position;	  /* in bytes from the start of the formula */
	const char *text; /* a name, or a literal as written */

	const struct Function *function;
	struct Term **args;
	const char *params; /* the function's letter for each of them */
	int count;
	int height;
	struct Term *seed; /* an input that holds what rand(), uuid() or now() drew */

	int input;				  /* its number, in the evaluator */
	struct SqlExpr *source;	  /* its value, in the compiler; nullptr for the own output */
	struct Term *declaration; /* of a variable */
	struct Term *definition;  /* of a declaration in with() */

	/* Set by term_infer(), except that an input's kinds are given. */
	Kinds kinds;
	Kinds elements;		   /* the kinds in it, if it is an array */
	bool reads_row;		   /* has an input */
	List *free_variables;  /* declared outside it */
	bool feeds_arithmetic; /* may pass on a wide integer */
	bool is_constant;

	/* For the evaluator */
	Value (*run)(struct Evaluator *evaluator, struct Term *term);
	Value value; /* of a constant, or the latest of a declaration or a repeated call */
	uint64 row;	 /* on which a repeated call had that value */
	struct CallCache *cache;
	MemoryContext memory; /* lasts as long as the term */
} Term;

/* In parse.c.  "is_bound" admits $1 and the functions that the compiler adds. */
extern Term *term_parse(const char *source, bool is_bound);

/* In term.c */
extern Term *term_make(TermType type, int position);
extern Term *term_literal(Value value);
extern Term *term_call(const char *function, const List *args);
extern bool term_calls(const Term *term, const char *function);

/* For parsed terms: are they written alike, and free of chance and variables? */
extern bool terms_are_same(const Term *a, const Term *b);

/* Collects the sources of the inputs, in the order of their numbers. */
extern char *term_print(const Term *term, List **sources);

/* Makes any error that is raised show a place in a formula, until it is popped. */
typedef struct ErrorPlace
{
	ErrorContextCallback callback;
	const char *source;
	int position;
} ErrorPlace;

extern void error_place_push(ErrorPlace *place, const char *source);
extern void error_place_pop(const ErrorPlace *place);
extern int error_place_character(const ErrorPlace *place); /* from 1 */

/* In infer.c.  Finds the kinds of every term, and the values of constant ones. */
extern void term_infer(Term *term);

/* The kinds in a column of a type, and the type of a column that holds some kinds. */
extern Kinds kinds_of_type(Oid typid);
extern Oid type_of_kinds(Kinds kinds);

#endif

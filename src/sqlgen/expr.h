/*-------------------------------------------------------------------------
 * expr.h
 *	  Typed SQL expressions.
 *
 * An expression is a template over other expressions.  Templates are written
 * by us; a script's text enters only through the literal constructors, which
 * quote it.  Built-in objects are named without a schema, all others with one.
 *
 * Expressions are immutable to their users and may be used any number of times,
 * in any later step: the printer works out where each must be computed.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SQL_EXPR_H
#define PREPARE_SQL_EXPR_H

#include "catalog/pg_type_d.h"

#include "compat.h"

typedef enum SqlPrecedence
{
	SQL_PREC_LOOSE, /* always parenthesized as an operand */
	SQL_PREC_OR,
	SQL_PREC_AND,
	SQL_PREC_NOT,
	SQL_PREC_COMPARE,
	SQL_PREC_OTHER,
	SQL_PREC_ADD,
	SQL_PREC_MULTIPLY,
	SQL_PREC_ATOM,
} SqlPrecedence;

typedef enum SqlSharing
{
	SQL_INLINE, /* written out wherever it is used */
	SQL_SHARED, /* may be computed once, ahead of its uses */
	SQL_PINNED, /* must be a select-list entry: windows, sets, volatile calls */
	SQL_INPUT,	/* a column of a FROM item */
} SqlSharing;

/* Text, then an argument unless this is the tail. */
typedef struct SqlPart
{
	const char *text;
	struct SqlExpr *arg;
	SqlPrecedence at_least; /* a looser argument gets parentheses */
} SqlPart;

typedef struct SqlExpr
{
	Oid typid;
	int32 typmod;
	Oid collation; /* set only where it is not the default */
	List *parts;
	SqlPrecedence precedence;
	SqlSharing sharing;
	bool is_native;		  /* this template calls the extension */
	bool is_instant;	  /* this template takes a few machine instructions */
	bool is_cheap;		  /* worth computing again where that spares the planner */
	bool is_tall;		  /* a CASE that is printed with a line per keyword */
	bool is_untyped;	  /* a bare string literal */
	const char *constant; /* a literal's value as text; nullptr for all else */

	/* Known bounds on a number's size, which can spare an overflow guard; 0 if unknown */
	double largest;
	double smallest; /* of those above zero */

	/* Set by the compiler */
	const char *name; /* preferred alias */
	int step;		  /* the step that made it */
	int level;		  /* the query level that computes it; -1 until placed */
	int copies;		  /* computed values in it, were every one written out */
} SqlExpr;

/*
 * $1, $2, ... stand for the arguments, which get parentheses where they need
 * them.  "typid" must be the type that PostgreSQL gives the result.
 */
#define sql_template(typid, template, ...)                                                 \
	sql_template_list(typid, template, SQL_LIST(__VA_ARGS__))
extern SqlExpr *sql_template_list(Oid typid, const char *template, const List *args);

#define sql_call(typid, function, ...) sql_call_list(typid, function, SQL_LIST(__VA_ARGS__))
extern SqlExpr *sql_call_list(Oid typid, const char *function, const List *args);

#define SQL_LIST(...) sql_list((SqlExpr *[]) {__VA_ARGS__ __VA_OPT__(, ) nullptr})
extern List *sql_list(SqlExpr **null_terminated);

/* SQL that is complete and already quoted, such as a printed subquery. */
extern SqlExpr *sql_verbatim(Oid typid, const char *sql);
extern SqlExpr *sql_input(const char *alias, const char *name, Oid typid, int32 typmod,
						  Oid collation);

extern SqlExpr *sql_operator(Oid typid, SqlExpr *left, const char *op, SqlExpr *right);
extern SqlExpr *sql_compare(SqlExpr *left, const char *op, SqlExpr *right);
extern SqlExpr *sql_and(const List *conditions); /* true when empty */
extern SqlExpr *sql_or(const List *conditions);	 /* false when empty */
extern SqlExpr *sql_not(SqlExpr *condition);
extern SqlExpr *sql_cast(SqlExpr *value, Oid typid); /* no-op for its own type */
extern SqlExpr *sql_array(Oid element_type, const List *elements);

/* "a, b, c": a fragment for use in a template. */
extern SqlExpr *sql_commas(const List *items);

/* "branches" alternates conditions and results.  "otherwise" may be nullptr. */
extern SqlExpr *sql_case(Oid typid, const List *branches, SqlExpr *otherwise);
extern SqlExpr *sql_if(SqlExpr *condition, SqlExpr *then, SqlExpr *otherwise);

/*
 * Lets a costly value that is used several times be computed once.  It may then
 * run on rows where a surrounding CASE would have skipped it, so it must not be
 * able to raise.  A column's value is shared without asking.
 */
extern SqlExpr *sql_shared(SqlExpr *value);

/*
 * For a window function or a volatile call, which includes every function that
 * raises on purpose.  It runs once per row, after the filters of earlier steps.
 */
extern SqlExpr *sql_pinned(SqlExpr *value);

/* In literal.c, the one place that quotes */
extern SqlExpr *sql_string(const char *value);
extern SqlExpr *sql_integer(int64 value); /* integer if it fits, else bigint */
extern SqlExpr *sql_bigint(int64 value);
extern SqlExpr *sql_double(double value);
extern SqlExpr *sql_boolean(bool value);
extern SqlExpr *sql_null(Oid typid);
extern SqlExpr *sql_literal(const char *value, Oid typid);
extern List *sql_string_list(const List *values);
extern SqlExpr *sql_strings(const List *values); /* text[] */
extern SqlExpr *sql_typed(SqlExpr *value); /* where a bare 'x' would not resolve to text */

extern char *sql_type_name(Oid typid, int32 typmod);
extern char *sql_relation_name(Oid relation);
extern char *sql_comment_text(const char *text);

/* The name itself, or for one over 63 bytes a prefix and a hash of the whole. */
extern const char *sql_short_name(const char *name);

#endif

/*-------------------------------------------------------------------------
 * definition.h
 *	  What a recipe's view remembers about how it was made.
 *
 * The definition is the argument list of a call in a DELETE rule on the view.
 * There it follows renames, is dumped with the view and goes when the view does.
 * The view's owner can write such a rule by hand, so nothing in it is trusted:
 * it is compiled again only as that owner.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DEFINITION_H
#define PREPARE_DEFINITION_H

#include "storage/lockdefs.h"

#include "compiler/compile.h"

#define DEFINITION_RULE "prepare_recipe"

typedef struct Definition
{
	CompileRequest request; /* ready to compile again */
	List *reports;
	const char *sql;
	const char *names;	 /* dependency_names() when "sql" was printed */
	const char *columns; /* column_names_digest() at that time */
} Definition;

extern void definition_store(Oid view, const CompileRequest *request,
							 const Compiled *compiled);

/* Leaves the view a recipe, but with nothing to load until definition_store(). */
extern void definition_clear(Oid view);

/* An error, or nullptr if "missing_ok", when the relation is not a recipe. */
extern Definition *definition_load(Oid view, LOCKMODE lock, bool missing_ok);

/* A digest of the names in the view's query, which changes when any is renamed. */
extern char *dependency_names(Oid view);

/* A digest of the names of all columns of the view and of its inputs, used or not. */
extern char *column_names_digest(Oid view, Oid source, const List *datasets);

#endif

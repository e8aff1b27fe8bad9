/*-------------------------------------------------------------------------
 * imports.c
 *	  Finds the stored libraries that a piece of code imports.
 *
 * This must be known before there is a function to ask Python with, so it goes by
 * the text.  To take a library too many does no harm.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "bridge/step_function.h"
#include "functions/text/regex.h"
#include "util/query.h"

/* A package comes whole, so only the name up to the first dot counts. */
static bool
mentions(const char *code, const char *library)
{
	char *package = regex_quote(pnstrdup(library, strcspn(library, ".")));
	Regex *statement = regex_compile(
		psprintf(
			"\\bfrom[ \\t]+%s\\b|\\bimport\\b(?:[^\\r\\n;#\\\\]|\\\\\\r?\\n)*?\\b%s\\b",
			package, package),
		0);

	return regex_find(statement, code, strlen(code), 0);
}

List *
imported_libraries(const char *code)
{
	List *libraries = query_rows(
		"SELECT name, source FROM prepare.library_sources ORDER BY name COLLATE \"C\"");

	if (code == nullptr)
		return libraries;

	List *sources = list_make1((void *) code);
	List *found = NIL;

	/* The list grows as libraries are found, which may import others. */
	foreach_ptr(const char, source, sources)
	{
		foreach_ptr(CellText, library, libraries)
		{
			if (!list_member_ptr(found, library) && mentions(source, library[0]))
			{
				found = lappend(found, library);
				sources = lappend(sources, library[1]);
			}
		}
	}
	return found;
}

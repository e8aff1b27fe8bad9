/*-------------------------------------------------------------------------
 * user_meaning.c
 *	  Reading a definition from the table prepare.meanings.
 *
 * A definition is read when a script is compiled, and written into its query.
 * A view that read the table instead would find every cell invalid, without a
 * word, once the definition was deleted.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "processors/user_meaning.h"
#include "script/value.h"
#include "util/query.h"

/* In the order of MeaningKind */
#define KIND_CHOICES "DECLARATIVE|VALUES_LIST|VALUES_MAPPING|PATTERN"

/* A setting that each row repeats, as its position among the choices. */
static int
common_choice(const char *id, const List *rows, int column, const char *name,
			  const char *choices)
{
	const char *first = ((char **) linitial(rows))[column];

	foreach_ptr(CellText, row, rows)
	{
		if (strcmp(row[column], first) != 0)
			ereport(ERROR, (errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
							errmsg("meaning \"%s\" has more than one %s", id, name),
							errdetail("Its rows in prepare.meanings have both %s and %s.",
									  first, row[column])));
	}
	return find_choice(first, name, choices);
}

UserMeaning *
user_meaning_read(const char *id)
{
	UserMeaning *meaning = palloc0_object(UserMeaning);
	List *rows = query_rows(
		psprintf("SELECT kind, coalesce(normalization, 'EXACT'), value, label "
				 "FROM prepare.meanings WHERE id = %s ORDER BY value COLLATE \"C\"",
				 quote_literal_cstr(id)));

	if (rows == NIL)
		return nullptr;

	meaning->id = id;
	meaning->kind = common_choice(id, rows, 0, "kind", KIND_CHOICES);
	meaning->normalization =
		common_choice(id, rows, 1, "normalization", NORMALIZATION_CHOICES);
	foreach_ptr(CellText, row, rows)
	{
		meaning->values = lappend(meaning->values, row[2]);
		if (meaning->kind == KIND_VALUES_MAPPING)
			meaning->labels = lappend(meaning->labels, row[3]);
	}
	return meaning;
}

List *
user_meaning_ids(void)
{
	List *ids = NIL;

	foreach_ptr(CellText, row,
				query_rows("SELECT DISTINCT id FROM prepare.meanings ORDER BY 1"))
		ids = lappend(ids, row[0]);
	return ids;
}

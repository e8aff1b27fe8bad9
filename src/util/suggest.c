/*-------------------------------------------------------------------------
 * suggest.c
 *	  Lists of names, and the nearest valid name for a mistyped one.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "utils/formatting.h"
#include "utils/varlena.h"

#include "util/suggest.h"

/* Longer names are not typed by hand, and the distance is quadratic. */
constexpr int MAX_COMPARED_LENGTH = 255;

/* Is the text at the start of a word, as "lower" is in "toLowercase"? */
static bool
starts_a_word(const char *text, const char *name)
{
	for (const char *c = name; *c; c++)
	{
		bool is_start =
			c == name || isupper((unsigned char) *c) || !isalpha((unsigned char) c[-1]);

		if (is_start && pg_strncasecmp(c, text, strlen(text)) == 0)
			return true;
	}
	return false;
}

const char *
nearest_name(const char *name, const List *candidates)
{
	int length = strlen(name);
	const char *nearest = nullptr;
	int nearest_score = PG_INT32_MAX;

	if (length == 0 || length > MAX_COMPARED_LENGTH)
		return nullptr;

	char *typed = asc_tolower(name, length);

	foreach_ptr(const char, candidate, candidates)
	{
		int other_length = strlen(candidate);

		if (other_length > MAX_COMPARED_LENGTH)
			continue;

		char *other = asc_tolower(candidate, other_length);
		int distance =
			varstr_levenshtein(typed, length, other, other_length, 1, 1, 1, true);
		bool is_typo = distance <= Max(length, other_length) / 2;
		bool is_part = length >= 3 && starts_a_word(name, candidate);

		/* A name that contains the typed one is as good as two slips. */
		int score = is_part ? Min(distance, 2) * 256 + distance : distance * 257;

		if ((is_typo || is_part) && score < nearest_score)
		{
			nearest = candidate;
			nearest_score = score;
		}
		pfree(other);
	}
	return nearest;
}

int
errhint_nearest(const char *name, const List *candidates)
{
	const char *nearest = nearest_name(name, candidates);

	return nearest ? errhint("Perhaps you meant \"%s\".", nearest) : 0;
}

char *
join_names(const List *names)
{
	StringInfoData joined;

	initStringInfo(&joined);
	foreach_ptr(const char, name, names)
		appendStringInfo(&joined, "%s%s", foreach_current_index(name) ? ", " : "", name);
	return joined.data;
}

int
name_position(const List *names, const char *name)
{
	foreach_ptr(const char, candidate, names)
	{
		if (strcmp(candidate, name) == 0)
			return foreach_current_index(candidate);
	}
	return -1;
}

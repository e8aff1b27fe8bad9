/*-------------------------------------------------------------------------
 * lookup_spelling.c
 *	  Finds the key with the least Damerau-Levenshtein distance to a text.
 *
 * Keys are held in a trie, so a common prefix is compared once, and a branch is
 * left as soon as it costs too many edits.  That alone explores much of the top of
 * the trie.  But one half of the text holds at most half of the edits: so a second
 * trie holds the keys backwards, and each is searched with a tighter allowance for
 * the half that it meets first.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "functions/rows/lookup_index.h"

constexpr int TOO_FAR = PG_INT32_MAX / 2;

/* In preorder, without the root */
typedef struct TrieNode
{
	pg_wchar letter;
	int32 depth; /* 1 for a key's first letter */
	int32 after; /* the first node that is not below this one */
	int32 key;	 /* the number of the key that ends here, or -1 */
} TrieNode;

typedef struct Trie
{
	int32 offset;
	int32 count;
} Trie;

typedef struct SpellingIndex
{
	int32 vl_len_;
	int32 longest; /* in characters */
	int32 keys_offset;
	Trie tries[2]; /* forwards, then backwards */
} SpellingIndex;

typedef struct Spelling
{
	pg_wchar *letters;
	int length;
	int key;
} Spelling;

typedef struct Search
{
	Spelling text;
	int limit;		  /* edits in all */
	int strict_until; /* within this many letters of the text ... */
	int strict_limit; /* ... only so many edits */
	pg_wchar *path;	  /* the letters that lead to the current node */
	int *table;		  /* a row per depth: the distances on a band around the diagonal */
	int best_distance;
	int best_key;
} Search;

static Spelling
spell(Slice text, int key)
{
	Spelling spelling = {palloc_array(pg_wchar, text.length), 0, key};

	for (const char *c = text.data; c < slice_end(text);)
		spelling.letters[spelling.length++] = next_code_point(&c);
	return spelling;
}

static void
reverse_spelling(Spelling *spelling)
{
	for (int i = 0, j = spelling->length - 1; i < j; i++, j--)
	{
		pg_wchar letter = spelling->letters[i];

		spelling->letters[i] = spelling->letters[j];
		spelling->letters[j] = letter;
	}
}

static int
common_prefix(const Spelling *a, const Spelling *b)
{
	int length = 0;

	while (length < a->length && length < b->length &&
		   a->letters[length] == b->letters[length])
		length++;
	return length;
}

static int
compare_spellings(const void *left, const void *right)
{
	const Spelling *a = left;
	const Spelling *b = right;
	int common = common_prefix(a, b);

	CHECK_FOR_INTERRUPTS();
	if (common < a->length && common < b->length)
		return (int) a->letters[common] - (int) b->letters[common];
	return a->length != b->length ? a->length - b->length : a->key - b->key;
}

static Trie
append_trie(StringInfo index, Spelling *spellings, int count, int longest)
{
	Trie trie = {index->len, 0};
	int *path = palloc_array(int, longest); /* the node at each depth */

	qsort(spellings, count, sizeof(Spelling), compare_spellings);
	for (int i = 0; i < count; i++)
	{
		const Spelling *spelling = &spellings[i];

		CHECK_FOR_INTERRUPTS();
		for (int at = i ? common_prefix(spelling - 1, spelling) : 0; at < spelling->length;
			 at++)
		{
			TrieNode node = {spelling->letters[at], at + 1, 0, -1};

			appendBinaryStringInfo(index, (const char *) &node, sizeof(node));
			path[at] = trie.count++;
		}

		TrieNode *nodes = (TrieNode *) (index->data + trie.offset);

		for (int at = 0; at < spelling->length; at++)
			nodes[path[at]].after = trie.count;

		/* A key sorts before those that extend it, so its last node is the newest. */
		nodes[trie.count - 1].key = spelling->key;
	}
	return trie;
}

PG_FUNCTION_INFO_V1(prepare_index_spellings);

Datum
prepare_index_spellings(PG_FUNCTION_ARGS)
{
	StringInfoData index;
	SpellingIndex header = {};
	int count;
	IndexKey *keys = lookup_index_start(&index, sizeof(header), PG_GETARG_DATUM(0), &count);
	Spelling *spellings = palloc_array(Spelling, count);

	for (int i = 0; i < count; i++)
	{
		spellings[i] = spell(lookup_index_key(index.data, keys[i]), i);
		header.longest = Max(header.longest, spellings[i].length);
	}
	header.keys_offset = index.len;
	appendBinaryStringInfo(&index, (const char *) keys, count * sizeof(IndexKey));

	header.tries[0] = append_trie(&index, spellings, count, header.longest);
	for (int i = 0; i < count; i++)
		reverse_spelling(&spellings[i]);
	header.tries[1] = append_trie(&index, spellings, count, header.longest);

	memcpy(index.data, &header, sizeof(header));
	return lookup_index_finish(&index);
}

/* A row has a cell to spare at each end of the band, which always reads TOO_FAR. */
static inline size_t
row_width(int limit)
{
	return 2 * limit + 3;
}

/* Indexed by the number of letters of the text; valid within the band. */
static inline int *
table_row(const Search *search, int depth)
{
	return search->table + depth * (row_width(search->limit) - 1) + search->limit + 1;
}

/*
 * The distance by way of a swap, with insertions or deletions between the swapped
 * letters.  "column" is where the text last had the path's final letter.
 */
static int
swap_distance(const Search *search, int depth, int at, int column)
{
	for (int row = depth - 1; row >= 1 && depth - row <= search->limit; row--)
	{
		if (search->path[row - 1] != search->text.letters[at - 1])
			continue;
		if (abs(row - column) > search->limit)
			break;
		return table_row(search, row - 1)[column - 1] + (depth - row) + (at - column) - 1;
	}
	return TOO_FAR;
}

/* Fills in the row for the path's last letter.  Says whether a match may lie below. */
static bool
extend_path(const Search *search, int depth)
{
	const int *above = table_row(search, depth - 1);
	int *row = table_row(search, depth);
	const pg_wchar *letters = search->text.letters;
	pg_wchar letter = search->path[depth - 1];
	int first = Max(depth - search->limit, 1);
	int last = Min(depth + search->limit, search->text.length);
	int column =
		first > 1 && first - 1 <= last && letters[first - 2] == letter ? first - 1 : 0;
	bool is_alive =
		depth <= (search->strict_until > 0 ? search->strict_limit : search->limit);

	row[first - 1] = depth <= search->limit ? depth : TOO_FAR;
	row[depth + search->limit + 1] = TOO_FAR;
	for (int at = first; at <= last; at++)
	{
		int distance = above[at - 1];

		if (letters[at - 1] == letter)
			column = at;
		else
		{
			distance = Min(distance, Min(above[at], row[at - 1])) + 1;
			if (column > 0 && at - column < distance)
			{
				int swapped = swap_distance(search, depth, at, column);

				distance = Min(distance, swapped);
			}
		}
		row[at] = distance;
		is_alive |=
			distance <= (at < search->strict_until ? search->strict_limit : search->limit);
	}
	return is_alive;
}

static void
search_trie(Search *search, const SpellingIndex *index, Trie trie)
{
	const TrieNode *nodes = (const TrieNode *) ((const char *) index + trie.offset);
	int length = search->text.length;
	int *top = table_row(search, 0);

	for (int at = 0; at <= search->limit; at++)
		top[at] = at;
	top[search->limit + 1] = TOO_FAR;

	for (int i = 0; i < trie.count;)
	{
		const TrieNode *node = &nodes[i];

		CHECK_FOR_INTERRUPTS();
		search->path[node->depth - 1] = node->letter;
		if (!extend_path(search, node->depth))
		{
			i = node->after;
			continue;
		}
		if (node->key >= 0 && abs(node->depth - length) <= search->limit)
		{
			int distance = table_row(search, node->depth)[length];

			if (distance <= search->limit &&
				(distance < search->best_distance ||
				 (distance == search->best_distance && node->key > search->best_key)))
			{
				search->best_distance = distance;
				search->best_key = node->key;
			}
		}
		i = node->depth < length + search->limit ? i + 1 : node->after;
	}
}

/* The two allowances add up to limit - 1, so a match keeps to at least one of them. */
static void
search_within(Search *search, const SpellingIndex *index, int limit)
{
	int length = search->text.length;
	size_t deepest = Min(length + limit, index->longest);

	search->limit = limit;
	search->path = palloc_array(pg_wchar, deepest);
	search->table =
		palloc_extended((deepest + 1) * row_width(limit) * sizeof(int), MCXT_ALLOC_HUGE);

	search->strict_until = length / 2;
	search->strict_limit = limit / 2;
	search_trie(search, index, index->tries[0]);
	if (limit > 0)
	{
		search->strict_until = length - 1 - search->strict_until;
		search->strict_limit = limit - 1 - search->strict_limit;
		reverse_spelling(&search->text);
		search_trie(search, index, index->tries[1]);
		reverse_spelling(&search->text);
	}
	pfree(search->path);
	pfree(search->table);
}

PG_FUNCTION_INFO_V1(prepare_closest_spelling);

Datum
prepare_closest_spelling(PG_FUNCTION_ARGS)
{
	const SpellingIndex *index = (SpellingIndex *) PG_GETARG_VARLENA_P(0);
	Slice cell = PG_GETARG_SLICE(1);
	int max_distance = PG_GETARG_INT32(2);

	if (max_distance < 0 || max_distance > MAX_SPELLING_DISTANCE)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("distance must be between 0 and %d", MAX_SPELLING_DISTANCE)));
	if (cell.length == 0 || slice_char_count(cell) - max_distance > index->longest)
		PG_RETURN_NULL();

	Search search = {.text = spell(cell, -1), .best_distance = TOO_FAR, .best_key = -1};

	/* Most cells are close to a key, and each further edit costs several times as much. */
	for (int limit = 0; search.best_key < 0;
		 limit = Min(limit + 1 + limit / 3, max_distance))
	{
		search_within(&search, index, limit);
		if (search.best_key < 0 && limit == max_distance)
			PG_RETURN_NULL();
	}

	const IndexKey *keys = (const IndexKey *) ((const char *) index + index->keys_offset);

	return slice_result(fcinfo, lookup_index_key(index, keys[search.best_key]));
}

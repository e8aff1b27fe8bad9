/*-------------------------------------------------------------------------
 * slice_trie.c
 *	  Finding where any of many texts occur in another, in one pass.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/slice_trie.h"

constexpr int BYTE_VALUES = 256;

/* One level for each byte of a key */
typedef struct TrieNode
{
	char byte;
	struct TrieNode *child;
	struct TrieNode *sibling;
	List *numbers; /* of the key that ends here */
} TrieNode;

struct SliceTrie
{
	TrieNode *by_first_byte[BYTE_VALUES];

	/* A bit for each pair of bytes at which a key may start.  It rules most places out. */
	uint64 openings[BYTE_VALUES][BYTE_VALUES / 64];
};

SliceTrie *
slice_trie_create(void)
{
	return palloc0_object(SliceTrie);
}

void
slice_trie_add(SliceTrie *trie, Slice key, int number)
{
	const uint8 *bytes = (const uint8 *) key.data;
	TrieNode *node = nullptr;

	if (key.length <= 0)
		return;
	if (key.length == 1)
		memset(trie->openings[bytes[0]], 0xFF, sizeof(trie->openings[0]));
	else
		trie->openings[bytes[0]][bytes[1] / 64] |= UINT64CONST(1) << bytes[1] % 64;

	for (int i = 0; i < key.length; i++)
	{
		TrieNode **link = node ? &node->child : &trie->by_first_byte[bytes[0]];

		while (*link && (*link)->byte != key.data[i])
			link = &(*link)->sibling;
		if (*link == nullptr)
		{
			*link = palloc0_object(TrieNode);
			(*link)->byte = key.data[i];
		}
		node = *link;
	}
	node->numbers = lappend_int(node->numbers, number);
}

/* Visits the keys with which the text starts. */
static bool
visit_prefixes(const SliceTrie *trie, Slice text, TrieVisitor visit, void *context)
{
	const TrieNode *node = trie->by_first_byte[(uint8) text.data[0]];

	CHECK_FOR_INTERRUPTS();
	for (int length = 0; node && length < text.length;)
	{
		if (node->byte != text.data[length])
		{
			node = node->sibling;
			continue;
		}
		length++;
		if (node->numbers && !visit((Slice){text.data, length}, node->numbers, context))
			return false;
		node = node->child;
	}
	return true;
}

void
slice_trie_search(const SliceTrie *trie, Slice text, TrieVisitor visit, void *context)
{
	const uint8 *bytes = (const uint8 *) text.data;

	for (int i = 0; i < text.length; i++)
	{
		bool may_start =
			i + 1 == text.length ||
			(trie->openings[bytes[i]][bytes[i + 1] / 64] >> bytes[i + 1] % 64 & 1);

		if (unlikely(may_start) &&
			!visit_prefixes(trie, (Slice){text.data + i, text.length - i}, visit, context))
			return;
	}
}

/*-------------------------------------------------------------------------
 * slice_trie.h
 *	  Finding where any of many texts occur in another, in one pass.
 *
 * A trie lives in the memory context it was created in, and does not keep its keys.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SLICE_TRIE_H
#define PREPARE_SLICE_TRIE_H

#include "functions/common/slice.h"

typedef struct SliceTrie SliceTrie;

extern SliceTrie *slice_trie_create(void);

/* A key may have several numbers.  An empty key occurs nowhere. */
extern void slice_trie_add(SliceTrie *trie, Slice key, int number);

/* Gets a key's numbers, in the order in which they were added.  False ends the search. */
typedef bool (*TrieVisitor)(Slice occurrence, const List *numbers, void *context);

/* Visits every occurrence of every key, by where it starts.  They may overlap. */
extern void slice_trie_search(const SliceTrie *trie, Slice text, TrieVisitor visit,
							  void *context);

#endif

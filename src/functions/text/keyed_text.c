/*-------------------------------------------------------------------------
 * keyed_text.c
 *	  A text's key, which knows what part of the text each of its parts came from.
 *
 * The two are aligned by clusters: a character, with the accents and other marks that
 * join it.  A match of a cluster's first character takes all of it, except for marks at
 * its end that the key has kept, such as Thai vowels.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/text/keyed_text.h"

KeyedText
keyed_text(Slice input, Normalization normalization)
{
	return (KeyedText){.original = input,
					   .key = letters_key(input, normalization),
					   .lines_up =
						   normalization == NORMALIZATION_EXACT || slice_is_ascii(input),
					   .normalization = normalization};
}

static Slice
character_at(const char *position)
{
	const char *next = position;

	next_code_point(&next);
	return slice_between(position, next);
}

/* The cluster at "start", and the number of bytes that it has in the key. */
static Slice
read_cluster(const KeyedText *keyed, const char *start, int *key_length)
{
	Slice cluster = character_at(start);

	*key_length = letters_key_length(cluster, keyed->normalization);
	while (slice_end(cluster) < slice_end(keyed->original) &&
		   IS_HIGHBIT_SET(*slice_end(cluster)))
	{
		Slice next = character_at(slice_end(cluster));
		int added = letters_key_length(next, keyed->normalization);

		if (added > 0)
			break;
		if (added < 0)
			*key_length = -1;
		cluster.length += next.length;
	}
	if (*key_length < 0)
		*key_length = letters_key(cluster, keyed->normalization).length;
	return cluster;
}

/* The bytes of the whole characters with which both end. */
static int
shared_ending(Slice a, Slice b)
{
	int shared = 0;

	for (int i = 1; i <= Min(a.length, b.length) && slice_end(a)[-i] == slice_end(b)[-i];
		 i++)
		if (!U8_IS_TRAIL(slice_end(a)[-i]))
			shared = i;
	return shared;
}

static int *
find_origins(const KeyedText *keyed)
{
	Slice key = keyed->key;
	int *origins = palloc_extended(sizeof(int) * ((Size) key.length + 1), MCXT_ALLOC_HUGE);
	int filled = 0;

	for (int start = 0; start < keyed->original.length;)
	{
		int length;
		Slice cluster = read_cluster(keyed, keyed->original.data + start, &length);
		Slice part = {key.data + filled, Min(length, key.length - filled)};
		int kept = shared_ending(part, cluster);

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < part.length; i++)
			origins[filled++] =
				i == 0 ? start : start + cluster.length - Min(kept, part.length - i);
		start += cluster.length;
	}
	while (filled <= key.length)
		origins[filled++] = keyed->original.length;
	return origins;
}

Slice
keyed_original(KeyedText *keyed, Slice part)
{
	if (part.data == nullptr)
		return NO_SLICE;

	int start = (int) (part.data - keyed->key.data);
	int end = start + part.length;

	if (!keyed->lines_up)
	{
		if (keyed->origins == nullptr)
			keyed->origins = find_origins(keyed);
		start = keyed->origins[start];
		end = keyed->origins[end];
	}
	return (Slice){keyed->original.data + start, end - start};
}

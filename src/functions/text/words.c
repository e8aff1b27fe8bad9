/*-------------------------------------------------------------------------
 * words.c
 *	  Cutting text into words, and simplifying them.
 *
 * The server's stemming dictionaries drop stop words too, so the stemmer is set up
 * from their template.  It is slow, and words repeat, so stems are remembered.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>
#include <unistd.h>

#include "catalog/namespace.h"
#include "catalog/pg_ts_template.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "tsearch/ts_public.h"
#include "utils/syscache.h"

#include "functions/common/ascii.h"
#include "functions/common/slice_map.h"
#include "functions/text/letters.h"
#include "functions/text/words.h"

constexpr int EXPECTED_STOP_WORDS = 200;
constexpr int MAX_REMEMBERED_STEMS = 50'000;

/* Stemming a longer word takes quadratic time, and it is no word of any language. */
constexpr int MAX_STEMMED_BYTES = 100;

struct Simplifier
{
	WordOptions options;
	MemoryContext memory;
	SliceMap *known; /* from a word in lower case to its stem, or to stop_word */
	int stem_count;
	Datum stemmer;
	FmgrInfo lexize;
};

static Slice stop_word;

static char *
language_name(const WordOptions *options)
{
	Slice name = letters_lower(slice_of_cstring(options->language));

	return slice_to_cstring(
		slice_replace(name, slice_of_cstring("_2021"), slice_of_cstring("")));
}

static List *
catalog_name(char *name)
{
	return list_make2(makeString("pg_catalog"), makeString(name));
}

const char *
word_options_problem(const WordOptions *options)
{
	char *language = language_name(options);
	bool is_name =
		language[strspn(language, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0';

	if (options->stem &&
		!OidIsValid(get_ts_dict_oid(catalog_name(psprintf("%s_stem", language)), true)))
		return psprintf("PostgreSQL has no stemmer for the language \"%s\"", language);
	if (options->drop_stop_words &&
		(!is_name || access(get_tsearch_config_filename(language, "stop"), R_OK) != 0))
		return psprintf("PostgreSQL has no stop words for the language \"%s\"", language);
	return nullptr;
}

static void
load_stop_words(Simplifier *simplifier, const char *language)
{
	StopList list;

	readstoplist(language, &list, nullptr);
	for (int i = 0; i < list.len; i++)
	{
		Slice word = slice_of_cstring(list.stop[i]);

		slice_map_put(simplifier->known,
					  simplifier->options.normalize ? letters_fold(word)
													: letters_lower(word),
					  &stop_word);
	}
}

static void
load_stemmer(Simplifier *simplifier, char *language)
{
	Oid snowball = get_ts_template_oid(catalog_name("snowball"), false);
	HeapTuple tuple = SearchSysCache1(TSTEMPLATEOID, ObjectIdGetDatum(snowball));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for text search template %u", snowball);

	FormData_pg_ts_template template = *(Form_pg_ts_template) GETSTRUCT(tuple);
	List *settings = list_make1(makeDefElem("language", (Node *) makeString(language), -1));

	ReleaseSysCache(tuple);
	simplifier->stemmer = OidFunctionCall1(template.tmplinit, PointerGetDatum(settings));
	fmgr_info(template.tmpllexize, &simplifier->lexize);
}

Simplifier *
simplifier_create(const WordOptions *options)
{
	Simplifier *simplifier = palloc0_object(Simplifier);
	const char *problem = word_options_problem(options);

	if (problem)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", problem)));

	simplifier->options = *options;
	simplifier->memory = CurrentMemoryContext;
	simplifier->known = slice_map_create(EXPECTED_STOP_WORDS);
	if (options->drop_stop_words)
		load_stop_words(simplifier, language_name(options));
	if (options->stem)
		load_stemmer(simplifier, language_name(options));
	return simplifier;
}

static Slice
stem_of(Simplifier *simplifier, Slice word)
{
	if (word.length > MAX_STEMMED_BYTES)
		return word;

	TSLexeme *result = (TSLexeme *) DatumGetPointer(
		FunctionCall4(&simplifier->lexize, simplifier->stemmer, PointerGetDatum(word.data),
					  Int32GetDatum(word.length), PointerGetDatum(nullptr)));
	Slice stem =
		result->lexeme && result->lexeme[0] ? slice_of_cstring(result->lexeme) : word;

	if (simplifier->stem_count < MAX_REMEMBERED_STEMS)
	{
		MemoryContext caller = MemoryContextSwitchTo(simplifier->memory);

		slice_map_put(simplifier->known, slice_of_cstring(slice_to_cstring(word)),
					  slice_box(slice_of_cstring(slice_to_cstring(stem))));
		simplifier->stem_count++;
		MemoryContextSwitchTo(caller);
	}
	return stem;
}

static List *
add_word(List *words, Simplifier *simplifier, Slice word)
{
	const WordOptions *options = &simplifier->options;

	if (options->drop_stop_words || options->stem)
	{
		Slice lower = options->normalize ? word : letters_lower(word);
		const Slice *known = slice_map_get(simplifier->known, lower);

		if (known == &stop_word)
			return words;
		if (options->stem)
			word = known ? *known : stem_of(simplifier, lower);
	}
	return lappend(words, slice_box(word));
}

static inline bool
continues_word(pg_wchar code, bool is_inside)
{
	if (code <= 0x7F)
		return is_ascii_alnum(code);
	return U_GET_GC_MASK((UChar32) code) &
		   (U_GC_L_MASK | U_GC_N_MASK | (is_inside ? U_GC_M_MASK : 0));
}

static int
compare_words(const ListCell *a, const ListCell *b)
{
	return slice_compare(*(Slice *) lfirst(a), *(Slice *) lfirst(b));
}

List *
simplify_to_words(Simplifier *simplifier, Slice input)
{
	List *words = NIL;

	if (simplifier->options.normalize)
		input = letters_fold(input);

	for (const char *next = input.data, *end = slice_end(input); next < end;)
	{
		const char *start = next;
		const char *stop = next;

		CHECK_FOR_INTERRUPTS();
		while (next < end && continues_word(next_code_point(&next), stop > start))
			stop = next;
		if (stop > start)
			words = add_word(words, simplifier, slice_between(start, stop));
	}
	if (simplifier->options.sort)
		list_sort(words, compare_words);
	return words;
}

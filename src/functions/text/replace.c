/*-------------------------------------------------------------------------
 * replace.c
 *	  Replacing by many rules, each of which works on the result of the one before.
 *
 * The cost does not grow with rules that do not apply.  A whole cell takes one hash
 * lookup.  For substrings, one pass over the cell finds the next rule that occurs in
 * it.  Only patterns are tried one by one.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/choice.h"
#include "functions/common/slice_list.h"
#include "functions/common/slice_map.h"
#include "functions/common/slice_trie.h"
#include "functions/text/regex.h"
#include "functions/text/replace.h"

constexpr int NO_RULE = PG_INT32_MAX;

typedef struct PatternRule
{
	Regex *regex;
	RegexReplacement *replacement;
} PatternRule;

struct Replacer
{
	ReplaceOptions options;
	List *rules;
	SliceMap *by_key;
	SliceTrie *substrings; /* numbered by their place among the rules */
};

static ReplaceRule *
keyed_rule(const ReplaceRule *rule, Normalization normalization)
{
	ReplaceRule *keyed = palloc_object(ReplaceRule);

	CHECK_FOR_INTERRUPTS();
	*keyed = (ReplaceRule){letters_key(rule->from, normalization), rule->to};
	return keyed;
}

/* Works backwards, so that the map always holds the outcome of the later rules. */
static SliceMap *
resolve_chains(const List *rules, const ReplaceOptions *options)
{
	SliceMap *by_key = slice_map_create(list_length(rules));

	for (int i = list_length(rules) - 1; i >= 0; i--)
	{
		ReplaceRule *rule = keyed_rule(list_nth(rules, i), options->normalization);
		ReplaceRule *next =
			slice_map_get(by_key, letters_key(rule->to, options->normalization));

		if (next && !options->first_only)
			rule->to = next->to;
		slice_map_put(by_key, rule->from, rule);
	}
	return by_key;
}

List *
replace_resolve(const List *rules, const ReplaceOptions *options)
{
	SliceMap *by_key = resolve_chains(rules, options);
	List *resolved = NIL;

	foreach_ptr(ReplaceRule, rule, rules)
	{
		Slice key = letters_key(rule->from, options->normalization);
		ReplaceRule *outcome = slice_map_get(by_key, key);

		if (outcome)
			resolved = lappend(resolved, outcome);
		slice_map_put(by_key, key, nullptr);
	}
	return resolved;
}

static void
add_substring_rule(Replacer *replacer, ReplaceRule *rule)
{
	slice_trie_add(replacer->substrings, rule->from, list_length(replacer->rules));
	replacer->rules = lappend(replacer->rules, rule);
}

static void
add_pattern_rule(Replacer *replacer, const ReplaceRule *rule)
{
	PatternRule *compiled = palloc_object(PatternRule);

	compiled->regex = regex_compile(
		regex_normalized(slice_to_cstring(rule->from), replacer->options.normalization), 0);
	compiled->replacement = regex_replacement(compiled->regex, rule->to);
	regex_set_label(compiled->regex, replacer->options.label);
	replacer->rules = lappend(replacer->rules, compiled);
}

Replacer *
replacer_create(const List *rules, const ReplaceOptions *options)
{
	Replacer *replacer = palloc0_object(Replacer);

	replacer->options = *options;
	if (options->matching == MATCHING_FULL_STRING)
	{
		replacer->by_key = resolve_chains(rules, options);
		return replacer;
	}

	if (options->matching == MATCHING_SUBSTRING)
		replacer->substrings = slice_trie_create();
	foreach_ptr(ReplaceRule, rule, rules)
	{
		if (options->matching == MATCHING_SUBSTRING)
			add_substring_rule(replacer, keyed_rule(rule, options->normalization));
		else if (rule->from.length > 0)
			add_pattern_rule(replacer, rule);
	}
	return replacer;
}

static Slice
replace_whole(const Replacer *replacer, Slice cell)
{
	ReplaceRule *rule =
		slice_map_get(replacer->by_key, letters_key(cell, replacer->options.normalization));

	return rule ? rule->to : cell;
}

typedef struct RuleSearch
{
	int first; /* the earliest rule that may still apply */
	int best;
} RuleSearch;

static bool
note_rules(Slice occurrence, const List *rules, void *context)
{
	RuleSearch *search = context;

	for (int i = list_length(rules) - 1; i >= 0 && list_nth_int(rules, i) >= search->first;
		 i--)
		search->best = Min(search->best, list_nth_int(rules, i));
	return search->best > search->first;
}

/* The position of the first rule from "first" on that occurs in the text, or NO_RULE. */
static int
next_occurring_rule(const Replacer *replacer, Slice key, int first)
{
	RuleSearch search = {first, NO_RULE};

	slice_trie_search(replacer->substrings, key, note_rules, &search);
	return search.best;
}

static Slice
replace_occurrences(KeyedText *cell, const ReplaceRule *rule)
{
	const char *rest = cell->original.data;
	const char *found;
	Slice unseen = cell->key;
	StringInfoData out;

	init_buffer(&out, cell->original.length);
	while ((found = slice_find(unseen, rule->from)))
	{
		Slice match = keyed_original(cell, (Slice){found, rule->from.length});

		CHECK_FOR_INTERRUPTS();
		append_slice(&out, slice_between(rest, match.data));
		append_slice(&out, rule->to);
		rest = slice_end(match);
		unseen = slice_between(found + rule->from.length, slice_end(unseen));
	}
	append_slice(&out, slice_between(rest, slice_end(cell->original)));
	return slice_of_buffer(&out);
}

static Slice
replace_substrings(const Replacer *replacer, Slice cell)
{
	for (int next = 0; next < list_length(replacer->rules); next++)
	{
		KeyedText keyed = keyed_text(cell, replacer->options.normalization);

		next = next_occurring_rule(replacer, keyed.key, next);
		if (next == NO_RULE)
			break;
		cell = replace_occurrences(&keyed, list_nth(replacer->rules, next));
		if (replacer->options.first_only)
			break;
	}
	return cell;
}

static Slice
replace_patterns(const Replacer *replacer, Slice cell)
{
	/* The patterns themselves ignore case. */
	bool needs_key = replacer->options.normalization == NORMALIZATION_NORMALIZED;
	bool matched = true;
	KeyedText keyed;

	foreach_ptr(PatternRule, rule, replacer->rules)
	{
		CHECK_FOR_INTERRUPTS();
		if (cell.length == 0)
			break;
		if (matched)
			keyed = keyed_text(cell,
							   needs_key ? NORMALIZATION_NORMALIZED : NORMALIZATION_EXACT);
		cell = regex_replace_keyed(rule->regex, &keyed, rule->replacement, &matched);
		if (matched && replacer->options.first_only)
			break;
	}
	return cell;
}

static void *
set_up_replacer(const Datum *args)
{
	ArrayType *pairs = DatumGetArrayTypeP(args[1]);
	List *texts = slices_of_array(args[1]);
	List *rules = NIL;
	ReplaceOptions options = {
		.matching = choice_argument(args[2], "matching", MATCHING_CHOICES),
		.normalization = choice_argument(args[3], "normalization", NORMALIZATION_CHOICES),
		.first_only = DatumGetBool(args[4]),
		.label = TextDatumGetCString(args[5])};

	if (texts != NIL && ARR_DIMS(pairs)[ARR_NDIM(pairs) - 1] != 2)
		ereport(ERROR, (errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
						errmsg("each pair must have two elements"),
						errhint("Write ARRAY[['from', 'to'], ...].")));

	foreach_ptr(Slice, slice, texts)
		*slice = slice->data ? *slice : slice_of_cstring("");
	for (int i = 0; i < list_length(texts); i += 2)
	{
		ReplaceRule *rule = palloc_object(ReplaceRule);

		*rule =
			(ReplaceRule){*(Slice *) list_nth(texts, i), *(Slice *) list_nth(texts, i + 1)};
		rules = lappend(rules, rule);
	}
	return replacer_create(rules, &options);
}

static Datum
replace_cell(FunctionCallInfo fcinfo, const Replacer *replacer)
{
	static Slice (*const methods[])(const Replacer *,
									Slice) = {[MATCHING_FULL_STRING] = replace_whole,
											  [MATCHING_SUBSTRING] = replace_substrings,
											  [MATCHING_PATTERN] = replace_patterns};
	text *cell = PG_GETARG_TEXT_PP(0);
	Slice result = methods[replacer->options.matching](replacer, slice_of_text(cell));

	if (result.data == VARDATA_ANY(cell) && result.length > 0)
		PG_RETURN_TEXT_P(cell);
	return slice_result(fcinfo, result);
}

PG_FUNCTION_INFO_V1(prepare_replace_pairs);

Datum
prepare_replace_pairs(PG_FUNCTION_ARGS)
{
	return replace_cell(fcinfo, call_state(fcinfo, 1, set_up_replacer));
}

PG_FUNCTION_INFO_V1(prepare_replace_fixed_pairs);

/* Comparing the pairs at each row would cost as much as the table they come from. */
Datum
prepare_replace_fixed_pairs(PG_FUNCTION_ARGS)
{
	return replace_cell(fcinfo, call_state_once(fcinfo, 1, set_up_replacer));
}

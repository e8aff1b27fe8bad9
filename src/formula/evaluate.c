/*-------------------------------------------------------------------------
 * evaluate.c
 *	  The evaluator, which defines the language.
 *
 * What goes wrong on a row is a value, never a raised error.  The exceptions are
 * limits on work and memory, where an empty cell would hide the loss.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "formula/function.h"

#define MAX_LOOP_MEMORY_MB 256
#define ARGS_ON_STACK 6

#define KINDS_WITH_TEXT (KINDS_STRING | KINDS_NUMBER | KIND_BOOLEAN | KINDS_DATE)

typedef struct CallCache
{
	MemoryContext memory;
	Value key; /* of no kind while there is nothing in the cache */
	void *built;
} CallCache;

Kinds
accepted_kinds(char param)
{
	switch (param)
	{
		case 's':
			return KINDS_WITH_TEXT;
		case 'p':
			return KINDS_WITH_TEXT | KIND_REGEX;
		case 'n':
		case 'f':
		case 'i':
			return KINDS_NUMBER;
		case 't':
			return KINDS_DATE;
		case 'a':
			return KIND_ARRAY;
		case 'o':
			return KIND_OBJECT;
		case 'e':
			return KIND_ELEMENT;
		default:
			return KINDS_ANY | KIND_EMPTY;
	}
}

static Value
convert_accepted(Value value, char param)
{
	switch (param)
	{
		case 's':
		case 'p':
			return value.kind & (KIND_STRING | KIND_REGEX) ? value : value_text(value);
		case 'f':
			return decimal_value(value_double(value));
		case 'i':
			return truncated(value);
		default:
			return value;
	}
}

Value
convert_argument(Value value, char param)
{
	Kinds accepted = accepted_kinds(param);

	if (value.kind == KIND_ERROR || param == '?')
		return value;
	if (value.kind & KINDS_SQL_NULL)
		return undefined_value(value.text);
	if (value.kind & accepted)
		return convert_accepted(value, param);
	if (param == 't')
		return value_date(value);

	if (value.kind == KIND_STRING && (param == 'a' || param == 'o'))
	{
		JsonNode *json = json_tree_parse_container(value.text, value.length);

		if (json_tree_is(json, param == 'a' ? JSON_KIND_ARRAY : JSON_KIND_OBJECT))
			return value_from_json(json);
	}
	return error_value(
		"expected %s %s, got %s", strchr("aoe", param) ? "an" : "a", kind_name(accepted),
		value.kind == KIND_STRING && value.length == 0 ? "an empty string"
													   : kind_name(value.kind));
}

static Value
call_function(Evaluator *evaluator, Term *term)
{
	Value on_stack[ARGS_ON_STACK];
	Value *args = term->count > ARGS_ON_STACK ? palloc_array(Value, term->count) : on_stack;
	const Value *undefined = NULL;

	for (int i = 0; i < term->count; i++)
	{
		char param = function_param(term->function, i);

		args[i] = evaluate(evaluator, term->args[i]);
		if (args[i].kind == KIND_ERROR)
			return args[i];

		args[i] = convert_argument(args[i], param);
		if (args[i].kind == KIND_ERROR)
			return error_value("%s: %s", term->function->name, args[i].text);
		if (args[i].kind == KIND_UNDEFINED && param != '?' && undefined == NULL)
			undefined = &args[i];
	}
	if (undefined)
		return *undefined;
	return term->function->call(&(Call){args, term->count, term, evaluator});
}

Value
evaluate_term(Evaluator *evaluator, Term *term)
{
	if (term->type == TERM_INPUT)
		return evaluator->read(evaluator, term->input, 0, false);
	if (term->type == TERM_VARIABLE)
		return term->declaration->value;

	check_stack_depth();
	if (term->function->control)
		return term->function->control(evaluator, term);
	return call_function(evaluator, term);
}

const char *
error_prefix(const Evaluator *evaluator)
{
	return evaluator->label ? psprintf("%s: ", evaluator->label) : "";
}

void
count_iteration(Evaluator *evaluator)
{
	Size memory = MemoryContextMemAllocated(CurrentMemoryContext, false);

	CHECK_FOR_INTERRUPTS();
	if (evaluator->iterations++ == 0)
		evaluator->memory_at_start = memory;
	if (memory > evaluator->memory_at_start + (Size) MAX_LOOP_MEMORY_MB * 1024 * 1024)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("%sthe loops of a formula need more than %d MB for one row",
							   error_prefix(evaluator), MAX_LOOP_MEMORY_MB)));
}

void *
call_cached(const Call *call, int position, CacheBuilder build)
{
	Term *term = call->term;
	Value key = call->args[position];

	if (term->cache == NULL)
		term->cache = MemoryContextAllocZero(term->memory, sizeof(CallCache) * term->count);

	CallCache *cache = &term->cache[position];

	if (cache->key.kind == KIND_STRING && value_equal(cache->key, key))
		return cache->built;

	cache->key.kind = 0;
	if (cache->memory)
		MemoryContextReset(cache->memory);
	else
		cache->memory =
			AllocSetContextCreate(term->memory, "formula argument", ALLOCSET_SMALL_SIZES);

	MemoryContext caller = MemoryContextSwitchTo(cache->memory);
	char *text = value_cstring(key);

	cache->built = build(call, text);
	cache->key = cstring_value(text);
	MemoryContextSwitchTo(caller);
	return cache->built;
}

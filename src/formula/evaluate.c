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

constexpr int MAX_LOOP_MEMORY_MB = 256;
constexpr int ARGS_ON_STACK = 6;

/* Terms up to this height need so little stack that they run without checking it. */
constexpr int UNCHECKED_HEIGHT = 8;

constexpr Kinds KINDS_PRINTABLE = KINDS_NUMBER | KIND_BOOLEAN | KINDS_DATE;

/* By param letter: the kinds that it takes as they are, and those that always convert. */
static const struct
{
	Kinds ready;
	Kinds convertible;
} param_kinds[128] = {
	['s'] = {KINDS_STRING, KINDS_PRINTABLE},
	['p'] = {KINDS_STRING | KIND_REGEX, KINDS_PRINTABLE},
	['n'] = {KINDS_NUMBER},
	['f'] = {KIND_DECIMAL, KINDS_NUMBER},
	['i'] = {KIND_INTEGER, KINDS_NUMBER},
	['t'] = {KINDS_DATE},
	['a'] = {KIND_ARRAY},
	['o'] = {KIND_OBJECT},
	['e'] = {KIND_ELEMENT},
	['x'] = {(KINDS_ANY | KIND_EMPTY) & ~KINDS_SQL_NULL},
	['?'] = {KINDS_ANY | KIND_EMPTY},
};

typedef struct CallCache
{
	MemoryContext memory;
	Value key; /* of no kind while there is nothing in the cache */
	void *built;
} CallCache;

Kinds
accepted_kinds(char param)
{
	return param_kinds[(int) param].ready | param_kinds[(int) param].convertible;
}

static inline bool
is_ready(Value value, char param)
{
	return (value.kind & param_kinds[(int) param].ready) != 0;
}

static Value
wrong_kind(Value value, char param)
{
	bool is_empty = value.kind == KIND_STRING && value.length == 0;

	return error_value("expected %s %s, got %s", strchr("aoe", param) ? "an" : "a",
					   kind_name(accepted_kinds(param)),
					   is_empty ? "an empty string" : kind_name(value.kind));
}

Value
convert_argument(Value value, char param)
{
	if (is_ready(value, param) || value.kind == KIND_ERROR)
		return value;
	if (value.kind & KINDS_SQL_NULL)
		return undefined_value(value.text);

	if (value.kind & param_kinds[(int) param].convertible)
	{
		if (param == 'f')
			return decimal_value(value_double(value));
		return param == 'i' ? truncated(value) : value_text(value);
	}
	if (param == 't')
		return value_date(value);
	if (value.kind == KIND_STRING && (param == 'a' || param == 'o'))
	{
		JsonNode *json = json_tree_parse_container(value.text, value.length);

		if (json_tree_is(json, param == 'a' ? JSON_KIND_ARRAY : JSON_KIND_OBJECT))
			return value_from_json(json);
	}
	return wrong_kind(value, param);
}

static Value
run_function(Evaluator *evaluator, Term *term)
{
	Value on_stack[ARGS_ON_STACK];
	Value *args = term->count > ARGS_ON_STACK ? palloc_array(Value, term->count) : on_stack;
	const Value *undefined = nullptr;

	for (int i = 0; i < term->count; i++)
	{
		Value arg = args[i] = evaluate(evaluator, term->args[i]);

		if (is_ready(arg, term->params[i]))
			continue;
		if (arg.kind == KIND_ERROR)
			return arg;

		args[i] = convert_argument(arg, term->params[i]);
		if (args[i].kind == KIND_ERROR)
			return error_value("%s: %s", term->function->name, args[i].text);
		if (args[i].kind == KIND_UNDEFINED && undefined == nullptr)
			undefined = &args[i];
	}
	if (undefined)
		return *undefined;
	return term->function->call(&(Call){args, term->count, term, evaluator});
}

static Value
run_checking_stack(Evaluator *evaluator, Term *term)
{
	const Function *function = term->function;

	check_stack_depth();
	return (function->control ? function->control : run_function)(evaluator, term);
}

static Value
run_variable(Evaluator *evaluator, Term *term)
{
	return term->declaration->value;
}

void
choose_runner(Term *term)
{
	if (term->type == TERM_VARIABLE)
		term->run = run_variable;
	else if (term->height > UNCHECKED_HEIGHT)
		term->run = run_checking_stack;
	else
		term->run = term->function->control ? term->function->control : run_function;
}

static Value
run_once_per_row(Evaluator *evaluator, Term *term)
{
	if (term->row != evaluator->row)
	{
		term->value = run_checking_stack(evaluator, term);
		term->row = evaluator->row;
	}
	return term->value;
}

/* Such as parseJson(details), which builds a whole tree to give one member. */
static bool
is_worth_sharing(const Term *term)
{
	return term->type == TERM_CALL && term->function->call && term->free_variables == NIL &&
		   term->kinds & (KIND_ARRAY | KIND_OBJECT | KIND_ELEMENT);
}

/* Returns the term, or the same one from among those that were seen. */
static Term *
shared_term(Term *term, List **seen)
{
	check_stack_depth();
	if (term->is_constant)
		return term;
	for (int i = 0; i < term->count; i++)
		term->args[i] = shared_term(term->args[i], seen);
	if (!is_worth_sharing(term))
		return term;

	foreach_ptr(Term, earlier, *seen)
	{
		CHECK_FOR_INTERRUPTS();
		if (terms_are_same(earlier, term))
		{
			earlier->run = run_once_per_row;
			return earlier;
		}
	}
	*seen = lappend(*seen, term);
	return term;
}

void
share_repeated_calls(Term *term)
{
	List *seen = NIL;

	shared_term(term, &seen);
}

Value
nothing_among(const Call *call)
{
	for (int i = 0; i < call->count; i++)
	{
		if (call->args[i].kind & KINDS_SQL_NULL)
			return undefined_value(nullptr);
	}
	return NULL_VALUE;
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

	if (term->cache == nullptr)
		term->cache = MemoryContextAllocZero(term->memory, sizeof(CallCache) * term->count);

	CallCache *cache = &term->cache[position];

	if (cache->key.kind == KIND_STRING &&
		(term->args[position]->is_constant || value_equal(cache->key, key)))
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

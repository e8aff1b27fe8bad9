/*-------------------------------------------------------------------------
 * controls.c
 *	  Choices, variables and loops.
 *
 * A loop's rule of inference runs twice: before its body's, to give kinds to the
 * variables, and after.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "formula/function.h"

constexpr int MAX_RANGE_LENGTH = 1'000'000;

constexpr int FILTERING = 1; /* the variant of filter() */

static Term *
last_argument(const Term *term)
{
	return term->args[term->count - 1];
}

static Value
run_if(Evaluator *evaluator, Term *term)
{
	Value condition = evaluate(evaluator, term->args[0]);

	if (condition.kind == KIND_ERROR)
		return condition;
	return evaluate(evaluator, term->args[value_holds(condition) ? 1 : 2]);
}

static void
infer_if(Term *term)
{
	term->kinds = term->args[0]->kinds & KIND_ERROR;
	infer_one_of(term, term->args + 1, 2);
}

static Value
call_coalesce(const Call *call)
{
	for (int i = 0; i < call->count; i++)
	{
		if (!is_blank(call->args[i]))
			return call->args[i];
	}
	return nothing_among(call);
}

static bool
switch_matches(Value a, Value b)
{
	if ((a.kind == KIND_STRING) != (b.kind == KIND_STRING) &&
		!((a.kind | b.kind) & (KINDS_NOTHING | KINDS_DATE)))
		return value_equal(value_text(a), value_text(b));
	return value_equal(a, b);
}

static Value
run_switch(Evaluator *evaluator, Term *term)
{
	Value subject = evaluate(evaluator, term->args[0]);
	int i = 1;

	if (subject.kind == KIND_ERROR)
		return subject;
	for (; i + 1 < term->count; i += 2)
	{
		Value candidate = evaluate(evaluator, term->args[i]);

		if (candidate.kind == KIND_ERROR)
			return candidate;
		if (switch_matches(subject, candidate))
			return evaluate(evaluator, term->args[i + 1]);
	}
	return i < term->count ? evaluate(evaluator, term->args[i]) : NULL_VALUE;
}

static void
infer_switch(Term *term)
{
	Term **results = palloc_array(Term *, term->count);
	int count = 0;

	term->kinds = term->count % 2 ? KIND_NULL : 0;
	for (int i = 0; i < term->count; i++)
	{
		term->kinds |= term->args[i]->kinds & KIND_ERROR;
		if (i > 0 && (i % 2 == 0 || i == term->count - 1))
			results[count++] = term->args[i];
	}
	infer_one_of(term, results, count);
}

static Value
run_with(Evaluator *evaluator, Term *term)
{
	Value value = evaluate(evaluator, term->args[0]);

	if (value.kind == KIND_ERROR)
		return value;
	term->args[1]->value = value;
	return evaluate(evaluator, term->args[2]);
}

static void
infer_with(Term *term)
{
	term->args[1]->kinds = term->args[0]->kinds & ~KIND_ERROR;
	term->args[1]->elements = term->args[0]->elements;
	term->kinds = term->args[2]->kinds | (term->args[0]->kinds & KIND_ERROR);
	term->elements = term->args[2]->elements;
}

static Value
loop_argument(Evaluator *evaluator, Term *term, int position)
{
	return convert_argument(evaluate(evaluator, term->args[position]),
							term->params[position]);
}

/* One pass, with "item" in the last variable.  A failure leaves a null. */
static Value
run_body(Evaluator *evaluator, Term *term, Value item)
{
	count_iteration(evaluator);
	term->args[term->count - 2]->value = item;

	Value result = evaluate(evaluator, last_argument(term));

	return result.kind == KIND_ERROR ? NULL_VALUE : result;
}

/* forEach, forEachIndex and filter */
static Value
run_array_loop(Evaluator *evaluator, Term *term)
{
	Value array = loop_argument(evaluator, term, 0);
	Value results = array_value(nullptr, 0);
	bool is_filter = term->function->variant == FILTERING;

	if (is_failure(array))
		return array;
	for (int i = 0; i < array.length; i++)
	{
		/* Where there is no index, the element takes its place. */
		term->args[1]->value = integer_value(i);

		Value result = run_body(evaluator, term, array.items[i]);

		if (!is_filter)
			add_item(&results, result);
		else if (value_matches(result))
			add_item(&results, array.items[i]);
	}
	return results;
}

static Kinds
body_kinds(const Term *term)
{
	Kinds kinds = last_argument(term)->kinds;

	return kinds & KIND_ERROR ? (kinds & ~KIND_ERROR) | KIND_NULL : kinds;
}

static void
infer_array_loop(Term *term)
{
	Term *item = term->args[term->count - 2];

	term->args[1]->kinds = KIND_INTEGER;
	item->kinds = element_kinds(term->args[0]);
	item->elements = KINDS_ANY;
	term->kinds = KIND_ARRAY | argument_failures(term->args[0], 'a');
	term->elements = term->function->variant == FILTERING ? item->kinds : body_kinds(term);
}

static Value
run_for_range(Evaluator *evaluator, Term *term)
{
	Value bounds[3];
	Value results = array_value(nullptr, 0);
	int direction;
	int order;

	for (int i = 0; i < 3; i++)
	{
		bounds[i] = loop_argument(evaluator, term, i);
		if (is_failure(bounds[i]))
			return bounds[i];
	}

	Value step = bounds[2];

	if (!value_order(step, integer_value(0), &direction) || direction == 0)
		return error_value("forRange: the step is zero");

	/* Multiplying, where adding up would let rounding errors grow. */
	for (int64 pass = 0;; pass++)
	{
		Value item = arithmetic('*', integer_value(pass), step);

		if (!is_failure(item))
			item = arithmetic('+', bounds[0], item);
		if (!value_order(item, bounds[1], &order) ||
			(direction > 0 ? order >= 0 : order <= 0))
			return results;
		if (pass == MAX_RANGE_LENGTH)
			ereport(ERROR,
					(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					 errmsg("%sforRange would give more than %d elements",
							error_prefix(evaluator), MAX_RANGE_LENGTH),
					 errdetail("It runs from %s to %s by %s.", value_cstring(bounds[0]),
							   value_cstring(bounds[1]), value_cstring(step))));
		add_item(&results, run_body(evaluator, term, item));
	}
}

static void
infer_for_range(Term *term)
{
	term->args[3]->kinds = (term->args[0]->kinds | term->args[2]->kinds) & KINDS_NUMBER;
	term->elements = body_kinds(term);
}

static Value
run_object_filter(Evaluator *evaluator, Term *term)
{
	Value object = loop_argument(evaluator, term, 0);
	Value kept = array_value(nullptr, 0);

	if (is_failure(object))
		return object;
	for (int i = 0; i < object.length; i += 2)
	{
		term->args[1]->value = object.items[i];
		if (value_matches(run_body(evaluator, term, object.items[i + 1])))
		{
			add_item(&kept, object.items[i]);
			add_item(&kept, object.items[i + 1]);
		}
	}
	return object_value(kept);
}

static void
infer_object_filter(Term *term)
{
	term->args[1]->kinds = KIND_STRING;
	term->args[2]->kinds = term->args[2]->elements = KINDS_ANY;
}

/* clang-format off */
const Function control_functions[] = {
	{"if", "???", .control = run_if, .infer = infer_if,
	 DOC("if(condition, a, b)", "`a` if the condition holds, else `b`.", "if(2 > 1, \"yes\", \"no\")")},
	{"switch", "???*", .control = run_switch, .infer = infer_switch,
	 DOC("switch(x, match, result, ..., [default])", "The result after the first match that equals `x`. With `\"true\"` as `x`, the matches are conditions.", "switch(\"b\", \"a\", 1, \"b\", 2, 0)")},
	{"coalesce", "?*", 0, call_coalesce, .infer = infer_first_filled,
	 DOC("coalesce(x, ...)", "The first argument that is neither null nor empty.", "coalesce(\"\", null, 0, 5)")},
	{"with", "?v?", .control = run_with, .infer = infer_with,
	 DOC("with(x, v, expression)", "The expression, with the variable `v` set to `x`.", "with(1 + 2, n, n * n)")},
	{"forEach", "av?", .control = run_array_loop, .infer = infer_array_loop,
	 DOC("forEach(array, v, expression)", "An array of the expression for each element `v`; null where it fails.", "forEach([1, 2, 3], n, n * 10)")},
	{"forEachIndex", "avv?", .control = run_array_loop, .infer = infer_array_loop,
	 DOC("forEachIndex(array, i, v, expression)", "Like `forEach`, with the position in `i`.", "forEachIndex([\"a\", \"b\"], i, s, s + i)")},
	{"filter", "av?", .control = run_array_loop, .infer = infer_array_loop, .variant = FILTERING,
	 DOC("filter(array, v, condition)", "The elements `v` for which the condition is true or a number other than 0.", "filter([4, 9, 6], n, n > 5)")},
	{"forRange", "nnnv?", KIND_ARRAY | KIND_ERROR | KIND_UNDEFINED, .control = run_for_range, .infer = infer_for_range,
	 DOC("forRange(from, to, step, v, expression)", "An array of the expression for each `v` from `from` up to, and without, `to`. More than a million elements stop the query.", "forRange(1, 4, 1, n, n * n)")},
	{"objectFilter", "ovv?", KIND_OBJECT | KIND_ERROR | KIND_UNDEFINED, .control = run_object_filter, .infer = infer_object_filter,
	 DOC("objectFilter(object, k, v, condition)", "The members, with key `k` and value `v`, for which the condition is true.", "objectFilter('{\"a\": 1, \"b\": 5}', k, v, v > 2)")},
	{}
};
/* clang-format on */

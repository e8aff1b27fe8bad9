/*-------------------------------------------------------------------------
 * totals.c
 *	  Functions that make one value of several, and leave out the empty ones.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "formula/function.h"

/* The arguments, with the elements of any array in its place. */
static Value
spread_arguments(const Call *call)
{
	Value all = array_value(nullptr, 0);

	for (int i = 0; i < call->count; i++)
	{
		Value arg = call->args[i];
		Value array = arg.kind == KIND_STRING && memchr(arg.text, '[', arg.length)
						  ? convert_argument(arg, 'a')
						  : arg;

		if (array.kind != KIND_ARRAY)
			add_item(&all, arg);
		for (int j = 0; array.kind == KIND_ARRAY && j < array.length; j++)
			add_item(&all, array.items[j]);
	}
	return all;
}

static Value
add_to_total(Value total, Value number)
{
	if (number.kind == KIND_INTEGER && total.kind == KIND_DECIMAL)
		number = decimal_value((double) number.integer);
	return is_failure(total) ? total : arithmetic('+', total, number);
}

/* Exact if the term has only numerics and integers to add. */
static Value
zero_total(const Call *call)
{
	return call->term->kinds & KIND_NUMERIC ? numeric_value(int64_to_numeric(0))
											: decimal_value(0);
}

static Value
call_sum(const Call *call)
{
	Value all = spread_arguments(call);
	Value total = zero_total(call);

	for (int i = 0; i < all.length; i++)
	{
		if (all.items[i].kind & KINDS_NUMBER)
			total = add_to_total(total, all.items[i]);
	}
	return total;
}

static Value
call_avg(const Call *call)
{
	Value all = spread_arguments(call);
	Value total = zero_total(call);
	int count = 0;

	for (int i = 0; i < all.length; i++)
	{
		Value item = all.items[i];

		if (is_blank(item))
			continue;
		if (item.kind == KIND_STRING)
			item = auto_typed(item.text, item.length);
		if (!(item.kind & KINDS_NUMBER))
			return error_value("avg: expected a number, got %s", kind_name(item.kind));
		total = add_to_total(total, item);
		count++;
	}
	if (count == 0)
		return call->term->kinds & KIND_NULL ? NULL_VALUE : undefined_value(nullptr);
	return is_failure(total) ? total : arithmetic('/', total, integer_value(count));
}

static void
infer_total(Term *term)
{
	Kinds items = 0;

	for (int i = 0; i < term->count; i++)
		items |= (term->args[i]->kinds & ~KIND_ARRAY) | element_kinds(term->args[i]);

	term->kinds |= KIND_UNDEFINED | (items & KIND_NAN);
	term->kinds |= (items & (KIND_NUMERIC | KIND_DECIMAL | KIND_STRING)) == KIND_NUMERIC
					   ? KIND_NUMERIC
					   : KIND_DECIMAL;
	if (term_calls(term, "avg") && items & ~(KINDS_NUMBER | KINDS_SQL_NULL))
		term->kinds |= KIND_ERROR | KIND_NULL;
}

/* The variant is 1 for max() and -1 for min(). */
static Value
call_extreme(const Call *call)
{
	bool wants_max = CALL_VARIANT > 0;
	bool is_list = call->count == 1 && call->args[0].kind == KIND_ARRAY;
	Value all = is_list ? call->args[0] : array_value(call->args, call->count);
	Value best = nothing_among(call);
	int order;

	for (int i = 0; i < all.length; i++)
	{
		Value item = all.items[i];

		if (is_blank(item))
			continue;
		if (!value_order(item, is_blank(best) ? item : best, &order))
			return error_value("%s: cannot compare %s with %s", call->term->function->name,
							   kind_name(item.kind),
							   kind_name((is_blank(best) ? item : best).kind));
		if (is_blank(best) || (wants_max ? order > 0 : order < 0))
			best = item;
	}
	return best;
}

static void
infer_extreme(Term *term)
{
	infer_first_filled(term);
	if (term->count == 1 && term->kinds & KIND_ARRAY)
		term->kinds = (term->kinds & ~KIND_ARRAY) | term->elements | KIND_NULL;

	if (!have_one_order(term->kinds & ~KINDS_BLANK))
		term->kinds |= KIND_ERROR;

	/* A string that meets a number is an error, and so is never the result. */
	for (int i = 0; i < term->count; i++)
	{
		if (!(term->args[i]->kinds & ~KINDS_NUMBER))
			term->kinds &= KINDS_NUMBER | KINDS_BLANK;
	}
}

/* clang-format off */
const Function total_functions[] = {
	{"avg", "?*", 0, call_avg, .infer = infer_total,
	 DOC("avg(x, ...)", "The mean of numbers, or of an array. Empty values are left out.", "avg(2, \"\", 5)")},
	{"max", "?*", 0, call_extreme, .infer = infer_extreme, .variant = 1,
	 DOC("max(x, ...)", "The greatest of some numbers, strings or dates. Empty values are left out.", "max(3, 11, 7)")},
	{"min", "?*", 0, call_extreme, .infer = infer_extreme, .variant = -1,
	 DOC("min(x, ...)", "The least of some numbers, strings or dates. Empty values are left out.", "min(\"pear\", \"fig\")")},
	{"sum", "?*", 0, call_sum, .infer = infer_total,
	 DOC("sum(x, ...)", "The total of numbers, or of an array. Anything else is left out, so an empty cell does no harm.", "sum(1, \"\", 2.5)")},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * cells.c
 *	  Functions that read cells, and those that the steps put around a formula.
 *
 * By the time val(), strval() and numval() run, an input has taken the place of
 * the column's name.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "formula/function.h"

constexpr int AS_TEXT = 1; /* the variant of strval() */

int
cell_offset_position(const Term *term)
{
	int position = term_calls(term, "numval") ? 1 : 2;
	bool reads_cell =
		position == 1 || term_calls(term, "val") || term_calls(term, "strval");

	return reads_cell ? position : 0;
}

static Value
read_cell(Evaluator *evaluator, Term *term, int offset_position, bool as_text)
{
	Value offset = integer_value(0);

	if (term->args[0]->type != TERM_INPUT)
		return error_value("%s: there is no such column", term->function->name);
	if (offset_position < term->count)
		offset = convert_argument(evaluate(evaluator, term->args[offset_position]), 'i');
	if (is_failure(offset))
		return offset;
	if (offset.integer < 0)
		return error_value("%s: the offset is negative", term->function->name);
	return evaluator->read(evaluator, term->args[0]->input, offset.integer, as_text);
}

static Value
run_val(Evaluator *evaluator, Term *term)
{
	Value cell = read_cell(evaluator, term, 2, term->function->variant == AS_TEXT);

	if (term->count > 1 && is_blank(cell) && !is_failure(cell))
		return evaluate(evaluator, term->args[1]);
	return cell;
}

static Kinds
offset_failures(const Term *term)
{
	int position = cell_offset_position(term);

	if (position >= term->count)
		return 0;

	const Term *offset = term->args[position];
	bool is_valid =
		offset->is_constant && offset->kinds == KIND_INTEGER && offset->value.integer >= 0;

	return is_valid ? 0 : KIND_ERROR | argument_failures(offset, 'i');
}

static void
infer_val(Term *term)
{
	term->kinds = term->function->variant == AS_TEXT ? KIND_STRING : term->args[0]->kinds;
	if (term->count > 1)
	{
		match_exactness(term->args, 2);
		term->kinds &= ~KIND_MISSING;
		infer_one_of(term, term->args + 1, 1);
	}
	term->kinds |= offset_failures(term);
}

static Value
run_numval(Evaluator *evaluator, Term *term)
{
	Value cell = read_cell(evaluator, term, 1, false);

	if (cell.kind == KIND_INTEGER)
		return decimal_value((double) cell.integer);
	if (cell.kind == KIND_MISSING)
		return undefined_value(nullptr);
	return cell.kind & KINDS_NUMBER || is_failure(cell) ? cell : NULL_VALUE;
}

static void
infer_numval(Term *term)
{
	Kinds cell = term->args[0]->kinds;

	term->kinds =
		(cell & KIND_NUMERIC ? KIND_NUMERIC : KIND_DECIMAL) | offset_failures(term);
	if (cell & KIND_MISSING)
		term->kinds |= KIND_UNDEFINED;
	if (cell & ~(KINDS_NUMBER | KIND_MISSING))
		term->kinds |= KIND_NULL;
}

static Value
run_or_keep(Evaluator *evaluator, Term *term)
{
	Value result = evaluate(evaluator, term->args[0]);

	return result.kind & KINDS_KEEPING ? evaluate(evaluator, term->args[1]) : result;
}

static void
infer_or_keep(Term *term)
{
	match_exactness(term->args, 2);
	term->kinds = (term->args[0]->kinds & ~KINDS_KEEPING) | term->args[1]->kinds;
	term->elements = term->args[0]->elements;
}

static Value
run_error_message(Evaluator *evaluator, Term *term)
{
	Value result = evaluate(evaluator, term->args[0]);

	return is_failure(result) && result.text ? cstring_value(result.text) : NULL_VALUE;
}

static Value
call_row_matches(const Call *call)
{
	return boolean_value(value_matches(call->args[0]));
}

/* clang-format off */
const Function column_functions[] = {
	{"val", "?|??", .control = run_val, .infer = infer_val,
	 DOC("val(name, [default], [offset])", "The cell in the column of that name, `offset` rows earlier; `default` if it is empty.", "val(\"unit price\", 0)")},
	{"strval", "?|??", .control = run_val, .infer = infer_val, .variant = AS_TEXT,
	 DOC("strval(name, [default], [offset])", "Like `val`, but always the cell's exact text, so that `007` keeps its zeros.", "strval(\"zip\")")},
	{"numval", "?|?", .control = run_numval, .infer = infer_numval,
	 DOC("numval(name, [offset])", "The cell as a decimal; null if it is no number.", "numval(\"unit price\")")},
	{"orKeep", "??", .control = run_or_keep, .infer = infer_or_keep},
	{"errorMessage", "?", KIND_STRING | KIND_NULL, .control = run_error_message},
	{"rowMatches", "?", KIND_BOOLEAN, call_row_matches},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * term.c
 *	  Making terms, printing them, and pointing at them in errors.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "formula/function.h"

Term *
term_make(TermType type, int position)
{
	Term *term = palloc0_object(Term);

	term->type = type;
	term->position = position;
	term->memory = CurrentMemoryContext;
	return term;
}

static char *
quoted(Value string)
{
	StringInfoData out;

	init_buffer(&out, 0);
	appendStringInfoChar(&out, '"');
	for (int i = 0; i < string.length; i++)
	{
		char c = string.text[i];

		if (strchr("\"\\\n", c))
			appendStringInfoChar(&out, '\\');
		appendStringInfoChar(&out, c == '\n' ? 'n' : c);
	}
	appendStringInfoChar(&out, '"');
	return out.data;
}

Term *
term_literal(Value value)
{
	Term *term = term_make(TERM_LITERAL, 0);

	term->value = value;
	term->is_constant = true;
	if (value.kind == KIND_STRING)
		term->text = quoted(value);
	else
		term->text = value.kind == KIND_NULL ? "null" : value_cstring(value);
	return term;
}

Term *
term_call(const char *function, const List *args)
{
	Term *term = term_make(TERM_CALL, 0);

	term->function = function_find(function);
	term->args = palloc_array(Term *, list_length(args));
	term->params = function_params(term->function, list_length(args));
	foreach_ptr(Term, arg, args)
	{
		term->args[term->count++] = arg;
		term->height = Max(term->height, arg->height + 1);
	}
	return term;
}

bool
term_calls(const Term *term, const char *function)
{
	return term->type == TERM_CALL && strcmp(term->function->name, function) == 0;
}

bool
terms_are_same(const Term *a, const Term *b)
{
	check_stack_depth();
	if (a->type != b->type || a->function != b->function || a->count != b->count)
		return false;
	if (a->type == TERM_LITERAL)
		return strcmp(a->text, b->text) == 0;
	if (a->type == TERM_INPUT)
		return a->input == b->input;
	if (a->type != TERM_CALL || a->seed)
		return false;

	for (int i = 0; i < a->count; i++)
	{
		if (!terms_are_same(a->args[i], b->args[i]))
			return false;
	}
	return true;
}

static int
input_number(const Term *input, List **sources)
{
	if (input->source == nullptr)
		return OWN_OUTPUT;

	foreach_ptr(void, source, *sources)
	{
		if (source == input->source)
			return foreach_current_index(source) + 1;
	}
	*sources = lappend(*sources, input->source);
	return list_length(*sources);
}

static void
print_term(StringInfo out, const Term *term, Precedence at_least, List **sources)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (term->type == TERM_INPUT)
		appendStringInfo(out, "$%d", input_number(term, sources));
	else if (term->type != TERM_CALL)
		appendStringInfoString(out, term->text);
	else if (term->function->precedence != PRECEDENCE_NONE)
	{
		Precedence precedence = term->function->precedence;

		appendStringInfoString(out, precedence < at_least ? "(" : "");
		print_term(out, term->args[0], precedence, sources);
		appendStringInfo(out, " %s ", term->function->name);
		print_term(out, term->args[1], precedence + 1, sources);
		appendStringInfoString(out, precedence < at_least ? ")" : "");
	}
	else
	{
		bool is_array = term_calls(term, "[]");

		appendStringInfoString(out, is_array ? "[" : psprintf("%s(", term->function->name));
		for (int i = 0; i < term->count + (term->seed != nullptr); i++)
		{
			appendStringInfoString(out, i > 0 ? ", " : "");
			print_term(out, i < term->count ? term->args[i] : term->seed, PRECEDENCE_NONE,
					   sources);
		}
		appendStringInfoChar(out, is_array ? ']' : ')');
	}
}

char *
term_print(const Term *term, List **sources)
{
	StringInfoData out;

	init_buffer(&out, 0);
	print_term(&out, term, PRECEDENCE_NONE, sources);
	return out.data;
}

int
error_place_character(const ErrorPlace *place)
{
	return pg_mbstrlen_with_len(place->source, place->position) + 1;
}

/* Clients show the line with a caret under it, as they do for SQL. */
static void
show_place(void *arg)
{
	const ErrorPlace *place = arg;

	internalerrquery(place->source);
	internalerrposition(error_place_character(place));
	errcontext("formula, at position %d", error_place_character(place));
}

void
error_place_push(ErrorPlace *place, const char *source)
{
	*place = (ErrorPlace){{error_context_stack, show_place, place}, source, 0};
	error_context_stack = &place->callback;
}

void
error_place_pop(const ErrorPlace *place)
{
	error_context_stack = place->callback.previous;
}

/*-------------------------------------------------------------------------
 * bind.c
 *	  Resolves what a formula reads from outside itself.
 *
 * Afterwards a formula is a pure function of its inputs: columns, earlier rows,
 * random numbers and the clock are all SQL expressions.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "compiler/keys.h"
#include "formula/translate.h"

typedef struct Binder
{
	Formula *formula;
	Pipeline *pipeline;
	ErrorPlace place;
} Binder;

static Term *bind_term(Binder *binder, Term *term);

Term *
input_term(SqlExpr *source)
{
	Term *input = term_make(TERM_INPUT, 0);

	input->source = source;
	input->kinds = source ? kinds_of_type(source->typid) : KIND_MISSING;
	return input;
}

static Column *
named_column(Binder *binder, const char *name, int position)
{
	binder->place.position = position;

	Column *column = column_read(binder->pipeline, name);

	binder->formula->columns = list_append_unique_ptr(binder->formula->columns, column);
	return column;
}

/* Dataiku's own names give way to a column. */
static bool
is_reserved_name(Binder *binder, const Term *term, const char *name)
{
	if (term->type != TERM_NAME || strcmp(term->text, name) != 0)
		return false;
	foreach_ptr(Column, column, binder->pipeline->columns)
	{
		if (strcmp(column->name, name) == 0)
			return false;
	}
	return true;
}

static bool
is_member_of(Binder *binder, const Term *term, const char *name)
{
	return term_calls(term, "get") && term->count == 2 &&
		   is_reserved_name(binder, term->args[0], name);
}

/* Dataiku keeps every number in a variable as a decimal. */
static Value
variable_value(const ScriptValue *variable)
{
	Value items = array_value(nullptr, 0);

	check_stack_depth();
	if (variable == nullptr || variable->kind == SCRIPT_NULL)
		return NULL_VALUE;
	if (variable->kind == SCRIPT_STRING)
		return cstring_value(variable->text);
	if (variable->kind == SCRIPT_NUMBER)
		return decimal_value(script_number(variable, "variables"));
	if (variable->kind == SCRIPT_BOOLEAN)
		return boolean_value(script_boolean(variable, "variables"));

	foreach_ptr(ScriptValue, item, variable->items)
	{
		if (variable->kind == SCRIPT_OBJECT)
			add_item(&items, cstring_value(item->key));
		add_item(&items, variable_value(item));
	}
	return variable->kind == SCRIPT_OBJECT ? object_value(items) : items;
}

static Term *
variable_term(Value value)
{
	if (value.kind & (KIND_STRING | KIND_BOOLEAN | KIND_NULL))
		return term_literal(value);
	return term_call("parseJson", list_make1(term_literal(value_text(value))));
}

/* Binds a term, and finds out whether it is constant. */
static Term *
bind_and_infer(Binder *binder, Term *term)
{
	term = bind_term(binder, term);
	term_infer(term);
	return term;
}

/* Only the variable that is asked for is written into the view. */
static Term *
bind_variable(Binder *binder, Term *key)
{
	const ScriptValue *variables = binder->pipeline->options->variables;

	key = bind_and_infer(binder, key);
	if (key->is_constant)
		return variable_term(
			variable_value(script_member(variables, value_cstring(key->value))));

	Value all =
		variables ? variable_value(variables) : object_value(array_value(nullptr, 0));

	return term_call("get", list_make2(variable_term(all), key));
}

/* A copy of val(), strval() or numval() with an input for the name. */
static Term *
read_of(const Term *call, Term *input, int count)
{
	List *args = list_make1(input);

	for (int i = 1; i < count; i++)
		args = lappend(args, call->args[i]);
	if (count == 1 && term_calls(call, "val"))
		return input;
	return term_call(call->function->name, args);
}

static const Term *
offset_of(const Term *call)
{
	int position = cell_offset_position(call);

	return position < call->count ? call->args[position] : nullptr;
}

/* -1 unless the offset is known now, and valid. */
static int64
known_offset(const Term *call)
{
	const Term *offset = offset_of(call);
	Value rows =
		offset && offset->is_constant ? convert_argument(offset->value, 'i') : NULL_VALUE;

	if (offset == nullptr)
		return 0;
	return rows.kind == KIND_INTEGER && rows.integer >= 0 ? rows.integer : -1;
}

static Term *
read_column(Binder *binder, const Term *call, SqlExpr *cell)
{
	int64 offset = known_offset(call);
	int without_offset = Min(call->count, cell_offset_position(call));

	if (offset < 0)
		return read_of(call, input_term(cell), call->count);
	if (offset > 0)
		cell = sql_pinned(sql_template(cell->typid, "lag($1, $2) OVER (ORDER BY $3)", cell,
									   sql_integer(Min(offset, PG_INT32_MAX)),
									   sql_commas(total_row_order(binder->pipeline))));
	return read_of(call, input_term(cell), without_offset);
}

/* Earlier rows have the new values of the output column, and this one its old value. */
static Term *
read_own_output(Binder *binder, const Term *call)
{
	Formula *formula = binder->formula;
	Term *own = input_term(nullptr);
	Term *earlier = read_of(call, own, call->count);

	formula->own_reads = lappend(formula->own_reads, own);
	if (known_offset(call) > 0)
		return earlier;

	Term *is_this_row = term_call(
		"==", list_make2((Term *) offset_of(call), term_literal(integer_value(0))));
	SqlExpr *old = formula->previous ? formula->previous : sql_null(INT8OID);

	return term_call("if",
					 list_make3(is_this_row,
								read_of(call, input_term(old), cell_offset_position(call)),
								earlier));
}

/* The text that a name is known to begin with (side 0) or to end with (side 1). */
static Slice
known_end(const Term *name, int side)
{
	while (!name->is_constant && term_calls(name, "+"))
		name = name->args[side];
	return name->is_constant && name->kinds == KIND_STRING ? value_slice(name->value)
														   : slice_of_cstring("");
}

/* A name that is computed on each row chooses among the columns that it could be. */
static Term *
read_computed_name(Binder *binder, const Term *call)
{
	Slice prefix = known_end(call->args[0], 0);
	Slice suffix = known_end(call->args[0], 1);
	List *choices = list_make1(term_call("concat", list_make1(call->args[0])));

	foreach_ptr(Column, column, binder->pipeline->columns)
	{
		int spare = (int) strlen(column->name) - suffix.length;

		if (spare < 0 || strncmp(column->name, prefix.data, prefix.length) != 0 ||
			strncmp(column->name + spare, suffix.data, suffix.length) != 0)
			continue;
		choices = lappend(choices, term_literal(cstring_value(column->name)));
		choices = lappend(choices, read_column(binder, call, column->value));
	}

	Term *otherwise = term_literal(EMPTY_VALUE);

	if (term_calls(call, "numval"))
		otherwise = term_literal(NULL_VALUE);
	else if (call->count > 1)
		otherwise = call->args[1];
	return list_length(choices) > 1 ? term_call("switch", lappend(choices, otherwise))
									: otherwise;
}

static Term *
bind_read(Binder *binder, Term *call)
{
	const char *output = binder->formula->output;
	int position = call->args[0]->position;

	for (int i = 0; i < call->count; i++)
		call->args[i] = bind_and_infer(binder, call->args[i]);
	if (!call->args[0]->is_constant)
		return read_computed_name(binder, call);

	const char *name = value_cstring(call->args[0]->value);

	if (output && strcmp(name, output) == 0 && known_offset(call) != 0)
		return read_own_output(binder, call);
	return read_column(binder, call, named_column(binder, name, position)->value);
}

static void
bind_seed(Binder *binder, Term *call)
{
	SqlExpr *seed;

	if (term_calls(call, "now"))
		seed = sql_verbatim(TIMESTAMPTZOID, "date_trunc('milliseconds', now())");
	else if (term_calls(call, "uuid"))
		seed = sql_pinned(sql_verbatim(TEXTOID, "gen_random_uuid()::text"));
	else
		seed = sql_pinned(
			with_range(sql_verbatim(FLOAT8OID, "random()"), (NumberRange){1, 1e-20}));

	call->seed = input_term(seed);
	step_varies(binder->pipeline, term_calls(call, "now") ? "the clock" : "random numbers");
}

/* zip == "75001" is never true, because such a cell is read as a number. */
static void
warn_of_quoted_number(Binder *binder, const Term *cell, const Term *literal)
{
	Value quoted = literal->value;

	if (cell->type != TERM_INPUT || !(cell->kinds & KINDS_NUMBER) ||
		literal->type != TERM_LITERAL || quoted.kind != KIND_STRING ||
		auto_typed(quoted.text, quoted.length).kind == KIND_STRING)
		return;

	binder->place.position = literal->position;
	ereport(WARNING, (errcode(ERRCODE_DATATYPE_MISMATCH),
					  errmsg("step %d (%s) compares a column with %s, which no cell equals",
							 binder->pipeline->step->number, binder->pipeline->step->type,
							 literal->text),
					  errdetail("A cell that looks like a number is read as one."),
					  errhint("Leave out the quotes, or read the column with strval().")));
}

static Term *
bind_call(Binder *binder, Term *call)
{
	if (is_member_of(binder, call, "variables"))
		return bind_variable(binder, call->args[1]);

	/* OpenRefine's cells["name"].value */
	if (term_calls(call, "get") && call->count == 2 &&
		call->args[1]->type == TERM_LITERAL && string_is(call->args[1]->value, "value") &&
		is_member_of(binder, call->args[0], "cells"))
		return bind_read(binder, term_call("val", list_make1(call->args[0]->args[1])));
	if (cell_offset_position(call) > 0)
		return bind_read(binder, call);

	int own_reads = list_length(binder->formula->own_reads);

	for (int i = 0; i < call->count; i++)
	{
		if (i == call->count - 1 && term_calls(call, "with"))
			call->args[1]->definition = call->args[0];
		call->args[i] = bind_term(binder, call->args[i]);
	}

	if (function_needs_postgis(call->function))
		return input_term(geometry_sql(
			binder->pipeline, call, list_length(binder->formula->own_reads) > own_reads));
	if (call->function->is_seeded)
		bind_seed(binder, call);
	if (term_calls(call, "==") || term_calls(call, "!="))
	{
		warn_of_quoted_number(binder, call->args[0], call->args[1]);
		warn_of_quoted_number(binder, call->args[1], call->args[0]);
	}
	return call;
}

static Term *
bind_term(Binder *binder, Term *term)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (term->type == TERM_CALL)
		return bind_call(binder, term);
	if (term->type != TERM_NAME)
		return term;
	if (is_reserved_name(binder, term, "variables"))
		return variable_term(variable_value(binder->pipeline->options->variables));
	return input_term(named_column(binder, term->text, term->position)->value);
}

Term *
bind_formula(Formula *formula, const char *source)
{
	Binder binder = {.formula = formula, .pipeline = formula->pipeline};
	Term *term = term_parse(source, false);

	error_place_push(&binder.place, source);
	term = bind_term(&binder, term);
	error_place_pop(&binder.place);
	return term;
}

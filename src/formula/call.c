/*-------------------------------------------------------------------------
 * call.c
 *	  The evaluator as SQL functions: a plain one, and a window function for
 *	  formulas that read earlier rows.
 *
 * A function takes at most 100 arguments, so the inputs may come as one ROW(...).
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"
#include "windowapi.h"

#include "formula/datum.h"
#include "formula/function.h"
#include "functions/common/call_state.h"
#include "functions/text/regex.h"

constexpr int RESULT_ARG = 0;
constexpr int FORMULA_ARG = 1;
constexpr int FIRST_INPUT_ARG = 2;

constexpr int64 ANY_OFFSET = PG_INT64_MAX;

typedef struct Input
{
	CellWriter *type;
	int16 length;
	bool by_value;
	Value value;
	uint64 row; /* on which that was read */
} Input;

/* The formula's results on earlier rows: all of them, or a ring of the latest. */
typedef struct History
{
	NullableDatum *results;
	int64 room;
} History;

typedef struct Program
{
	Evaluator evaluator; /* first, so that one is the other */
	MemoryContext memory;
	Slice source;
	bool is_fixed; /* the query has it as a constant */
	Term *term;

	Input *inputs; /* by number, from OWN_OUTPUT */
	int count;
	TupleDesc packed; /* of the ROW(...), or nullptr */
	const NullableDatum *cells;

	WindowObject window;
	History *history;
	int64 input_reach; /* the largest offsets */
	int64 output_reach;
} Program;

static TupleDesc
row_description(Datum row)
{
	HeapTupleHeader header = DatumGetHeapTupleHeader(row);

	return lookup_rowtype_tupdesc_copy(HeapTupleHeaderGetTypeId(header),
									   HeapTupleHeaderGetTypMod(header));
}

static NullableDatum *
unpack_row(const Program *program, NullableDatum row)
{
	HeapTupleHeader header = row.isnull ? nullptr : DatumGetHeapTupleHeader(row.value);

	if (header == nullptr ||
		HeapTupleHeaderGetTypeId(header) != program->packed->tdtypeid ||
		HeapTupleHeaderGetTypMod(header) != program->packed->tdtypmod)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("the inputs of a formula must keep their types")));

	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header),
						   .t_data = header};
	NullableDatum *cells = palloc_array(NullableDatum, program->count);
	Datum *values = palloc_array(Datum, program->count);
	bool *nulls = palloc_array(bool, program->count);

	heap_deform_tuple(&tuple, program->packed, values, nulls);
	for (int i = 0; i < program->count; i++)
		cells[i] = (NullableDatum){values[i], nulls[i]};
	return cells;
}

static NullableDatum
earlier_cell(const Program *program, int number, int64 offset)
{
	const Input *input = &program->inputs[number];
	NullableDatum cell = {.isnull = true};
	bool is_outside;

	if (program->window == nullptr || offset == 0)
		return cell;

	int64 row = WinGetCurrentPosition(program->window) - offset;

	if (row < 0)
		return cell;

	if (number == OWN_OUTPUT)
		cell = program->history->results[row % program->output_reach];
	else
	{
		cell.value = WinGetFuncArgInPartition(
			program->window, FIRST_INPUT_ARG + (program->packed ? 0 : number - 1),
			(int) -Min(offset, PG_INT32_MAX), WINDOW_SEEK_CURRENT, false, &cell.isnull,
			&is_outside);
		if (program->packed)
			cell = unpack_row(program, cell)[number - 1];
	}

	/* The next fetch frees what this one points to. */
	if (!cell.isnull)
		cell.value = datumCopy(cell.value, input->by_value, input->length);
	return cell;
}

static Value
read_input(Evaluator *evaluator, int number, int64 offset, bool as_text)
{
	Program *program = (Program *) evaluator;
	NullableDatum cell = offset > 0 || number == OWN_OUTPUT
							 ? earlier_cell(program, number, offset)
							 : program->cells[number - 1];

	return value_from_datum(program->inputs[number].type, cell, as_text);
}

/* A cell is typed once, however often the formula names it. */
static Value
run_input(Evaluator *evaluator, Term *term)
{
	Input *input = &((Program *) evaluator)->inputs[term->input];

	if (input->row != evaluator->row)
	{
		input->value = read_input(evaluator, term->input, 0, false);
		input->row = evaluator->row;
	}
	return input->value;
}

/* Gives the inputs their kinds, and refuses what only a recipe can resolve. */
static void
check_term(const Program *program, Term *term)
{
	check_stack_depth();
	if (term->type == TERM_NAME ||
		(term->type == TERM_INPUT && term->input > program->count))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_PARAMETER),
						errmsg("the formula has no input %s",
							   term->text ? term->text : psprintf("$%d", term->input))));
	if (term->type == TERM_CALL && !term->seed &&
		(term->function->is_seeded || function_needs_postgis(term->function)))
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("function \"%s\" can be used only in a recipe",
							   term->function->name)));

	if (term->type == TERM_INPUT)
	{
		term->kinds = kinds_of_type(program->inputs[term->input].type->base_type);
		term->run = run_input;
	}
	if (term->value.kind == KIND_REGEX)
		regex_set_label(term->value.regex->compiled, program->evaluator.label);
	if (term->seed)
		check_term(program, term->seed);
	for (int i = 0; i < term->count; i++)
		check_term(program, term->args[i]);
}

static void
measure_reach(Program *program, const Term *term)
{
	int position = cell_offset_position(term);

	check_stack_depth();
	if (position > 0 && position < term->count)
	{
		const Term *offset = term->args[position];
		bool is_known = offset->is_constant && offset->kinds == KIND_INTEGER;
		int64 *reach = term->args[0]->input == OWN_OUTPUT ? &program->output_reach
														  : &program->input_reach;

		*reach = Max(*reach, is_known ? offset->value.integer : ANY_OFFSET);
	}
	for (int i = 0; i < term->count; i++)
		measure_reach(program, term->args[i]);
}

static void
describe_inputs(Program *program, FunctionCallInfo fcinfo, const NullableDatum *args)
{
	program->count = PG_NARGS() - FIRST_INPUT_ARG;
	if (program->count == 1 && !args[FIRST_INPUT_ARG].isnull &&
		get_fn_expr_argtype(fcinfo->flinfo, FIRST_INPUT_ARG) == RECORDOID)
	{
		program->packed = row_description(args[FIRST_INPUT_ARG].value);
		program->count = program->packed->natts;
	}

	program->inputs = palloc0_array(Input, program->count + 1);
	for (int number = 0; number <= program->count; number++)
	{
		Input *input = &program->inputs[number];
		Oid typid;

		if (number == OWN_OUTPUT)
			typid = get_fn_expr_argtype(fcinfo->flinfo, RESULT_ARG);
		else if (program->packed)
			typid = TupleDescAttr(program->packed, number - 1)->atttypid;
		else
			typid = get_fn_expr_argtype(fcinfo->flinfo, FIRST_INPUT_ARG + number - 1);

		get_typlenbyval(typid, &input->length, &input->by_value);
		input->type = cell_writer(typid, program->memory);
	}
}

static const char *
leading_comment(const char *source)
{
	const char *end = strncmp(source, "/* ", 3) == 0 ? strstr(source + 3, " */") : nullptr;

	return end ? pnstrdup(source + 3, end - source - 3) : nullptr;
}

static Program *
compile_program(FunctionCallInfo fcinfo, const NullableDatum *args)
{
	MemoryContext memory = AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "formula",
												 ALLOCSET_START_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Program *program = palloc0_object(Program);
	char *source = TextDatumGetCString(args[FORMULA_ARG].value);

	program->evaluator.read = read_input;
	program->evaluator.label = leading_comment(source);
	program->memory = memory;
	program->source = slice_of_cstring(source);
	program->is_fixed = is_constant_argument(fcinfo->flinfo, FORMULA_ARG);
	describe_inputs(program, fcinfo, args);

	program->term = term_parse(source, true);
	check_term(program, program->term);
	term_infer(program->term);
	measure_reach(program, program->term);
	share_repeated_calls(program->term);
	MemoryContextSwitchTo(caller);
	return program;
}

/* Compiles the formula, unless it is the one from the last row. */
static Program *
program_for(FunctionCallInfo fcinfo, const NullableDatum *args)
{
	Program *program = fcinfo->flinfo->fn_extra;

	if (program)
	{
		if (slice_equals(program->source,
						 slice_of_text(DatumGetTextPP(args[FORMULA_ARG].value))))
			return program;
		if (program->window)
			ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
							errmsg("the formula must be the same on every row")));
		fcinfo->flinfo->fn_extra = nullptr;
		MemoryContextDelete(program->memory);
	}
	fcinfo->flinfo->fn_extra = compile_program(fcinfo, args);
	return fcinfo->flinfo->fn_extra;
}

/* The call's compiled formula, ready for a new row. */
static inline Program *
start_row(FunctionCallInfo fcinfo, const NullableDatum *args)
{
	Program *program = fcinfo->flinfo->fn_extra;

	if (program == nullptr || !program->is_fixed)
		program = program_for(fcinfo, args);
	program->cells = program->packed ? unpack_row(program, args[FIRST_INPUT_ARG])
									 : args + FIRST_INPUT_ARG;
	program->evaluator.row++;
	program->evaluator.iterations = 0;
	return program;
}

static inline NullableDatum
run_program(Program *program)
{
	Value result = evaluate(&program->evaluator, program->term);

	/* A constant's numeric would outlive the row, but not the next formula. */
	if (unlikely(result.kind == KIND_NUMERIC))
		result.numeric = DatumGetNumericCopy(NumericGetDatum(result.numeric));
	return value_to_datum(result, program->inputs[OWN_OUTPUT].type->base_type);
}

PG_FUNCTION_INFO_V1(prepare_evaluate);

Datum
prepare_evaluate(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(FORMULA_ARG))
		PG_RETURN_NULL();

	NullableDatum result = run_program(start_row(fcinfo, fcinfo->args));

	fcinfo->isnull = result.isnull;
	return result.value;
}

static void
remember(const Program *program, int64 row, NullableDatum result)
{
	const Input *output = &program->inputs[OWN_OUTPUT];
	History *history = program->history;
	int64 slot = row % program->output_reach;

	/* That memory is released with the partition. */
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(history));

	if (slot == history->room)
	{
		history->room = Min(2 * history->room + 1, program->output_reach);

		Size size = history->room * sizeof(NullableDatum);

		history->results = slot ? repalloc_huge(history->results, size) : palloc(size);
	}
	if (slot < row && !output->by_value && !history->results[slot].isnull)
		pfree(DatumGetPointer(history->results[slot].value));
	if (!result.isnull)
		result.value = datumCopy(result.value, output->by_value, output->length);
	history->results[slot] = result;
	MemoryContextSwitchTo(caller);
}

PG_FUNCTION_INFO_V1(prepare_evaluate_in_order);

Datum
prepare_evaluate_in_order(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	NullableDatum args[FUNC_MAX_ARGS];
	int64 row = WinGetCurrentPosition(window);

	args[FORMULA_ARG].value =
		WinGetFuncArgCurrent(window, FORMULA_ARG, &args[FORMULA_ARG].isnull);
	for (int i = FIRST_INPUT_ARG; i < PG_NARGS(); i++)
		args[i].value = WinGetFuncArgCurrent(window, i, &args[i].isnull);
	if (args[FORMULA_ARG].isnull)
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("the formula must not be null")));

	Program *program = start_row(fcinfo, args);

	program->window = window;
	program->history = WinGetPartitionLocalMemory(window, sizeof(History));

	/* Lets the executor drop the rows that will not be read again. */
	if (row >= program->input_reach)
		WinSetMarkPosition(window, row - program->input_reach);

	NullableDatum result = run_program(program);

	if (program->output_reach > 0)
		remember(program, row, result);
	fcinfo->isnull = result.isnull;
	return result.value;
}

/*-------------------------------------------------------------------------
 * ranges.c
 *	  Processors that compare numbers with bounds: filters, limits and bins.
 *
 * Comparisons are exact for every type, and plain enough for an index.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "processors/actions.h"
#include "processors/operands.h"

/* Either bound may be nullptr.  NaN and the infinities are in no range. */
typedef struct Range
{
	const char *lower;
	const char *upper;
	bool excludes_upper;
	bool includes_empty;
} Range;

static SqlExpr *
number_in_range(SqlExpr *cell, SqlExpr *number, const Range *range)
{
	List *tests = range->lower ? list_make1(number_compare(number, ">=", range->lower))
							   : number_compare_special(cell, ">", "-Infinity");

	if (range->upper)
		tests = lappend(tests, number_compare(number, range->excludes_upper ? "<" : "<=",
											  range->upper));
	else
		tests = list_concat(tests, number_compare_special(cell, "<", "Infinity"));
	return tests ? sql_and(tests) : cell_is_filled(number);
}

static SqlExpr *
cell_in_range(SqlExpr *cell, void *context)
{
	const Range *range = context;
	SqlExpr *within = number_in_range(cell, cell_number(cell), range);

	return range->includes_empty ? sql_or(list_make2(within, cell_is_empty(cell))) : within;
}

static void
compile_range_filter(Pipeline *pipeline, const Step *step)
{
	Range range = {.lower = step_decimal(step, "min"),
				   .upper = step_decimal(step, "max"),
				   .includes_empty = step_boolean(step, "includeEmptyValues")};

	apply_cell_action(pipeline, cell_in_range, &range);
}

static void
check_bounds(const char *lower, const char *upper)
{
	if (lower && upper && compare_decimals(lower, upper) > 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("lower bound %s is above upper bound %s", lower, upper)));
}

/* What goes over an outlier: the bound, or nothing. */
static const char *
replacement(const char *bound, bool clear)
{
	return bound && !clear ? bound : "";
}

static SqlExpr *
limited(SqlExpr *cell, const char *lower, const char *upper, bool clear)
{
	SqlExpr *number = cell_number(cell);
	SqlExpr *kept = cell_widened(cell_widened(cell, replacement(lower, clear)),
								 replacement(upper, clear));
	List *branches = NIL;

	if (lower)
		branches = list_make2(number_compare(number, "<", lower),
							  cell_constant(replacement(lower, clear), kept->typid));
	if (upper)
	{
		branches =
			lappend(branches, sql_and(lcons(number_compare(number, ">", upper),
											number_compare_special(cell, "<>", "NaN"))));
		branches = lappend(branches, cell_constant(replacement(upper, clear), kept->typid));
	}
	return sql_case(kept->typid, branches, kept);
}

/* Columns such as dates hold no numbers, and so have no outliers. */
static void
compile_min_max(Pipeline *pipeline, const Step *step)
{
	const char *lower = step_decimal(step, "lowerBound");
	const char *upper = step_decimal(step, "upperBound");

	if (lower == nullptr && upper == nullptr)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"lowerBound\" or \"upperBound\" is required")));
	check_bounds(lower, upper);

	foreach_ptr(Column, column, step_columns(pipeline, "columns"))
	{
		if (cell_is_number(column->value) || cell_class(column->value) == CELL_TEXT)
			column_update(
				pipeline, column,
				limited(column->value, lower, upper, step_boolean(step, "clear")));
	}
}

static const char *
range_label(const Range *range)
{
	if (range->lower && range->upper)
		return psprintf("%s : %s", range->lower, range->upper);
	if (range->lower)
		return psprintf(">= %s", range->lower);
	return range->upper ? psprintf("< %s", range->upper) : "all";
}

static List *
add_bin(List *branches, SqlExpr *cell, SqlExpr *number, const char *lower,
		const char *upper, const char *name)
{
	Range range = {.lower = lower, .upper = upper, .excludes_upper = true};

	return list_concat(branches,
					   list_make2(number_in_range(cell, number, &range),
								  sql_string(name[0] ? name : range_label(&range))));
}

static SqlExpr *
custom_bin(const Step *step, SqlExpr *cell)
{
	SqlExpr *number = cell_number(cell);
	List *branches = NIL;

	step_require(step, "bins");
	foreach_ptr(ScriptValue, bin, step_objects(step, "bins"))
	{
		script_warn_of_keys(bin, "bins", "inf|sup|name");
		branches = add_bin(branches, cell, number,
						   script_decimal(script_member(bin, "inf"), "inf"),
						   script_decimal(script_member(bin, "sup"), "sup"),
						   script_string(script_member(bin, "name"), "name"));
	}
	return sql_case(TEXTOID, branches, nullptr);
}

static const char *
enabled_bound(const Step *step, const char *use, const char *name)
{
	if (!step_boolean(step, use))
		return nullptr;
	return step_has(step, name) ? step_decimal(step, name) : "0";
}

/* prepare.bin_label() takes text, or more quickly a float that has the cell's digits. */
static SqlExpr *
binned_value(SqlExpr *cell)
{
	Oid typid = getBaseType(cell->typid);

	if (typid == FLOAT8OID || typid == INT4OID || typid == INT2OID)
		return sql_cast(cell, FLOAT8OID);
	return cell_text(cell);
}

static SqlExpr *
even_bin(const Step *step, SqlExpr *cell)
{
	const char *min = enabled_bound(step, "useMin", "min");
	const char *max = enabled_bound(step, "useMax", "max");
	const char *width = step_decimal(step, "width");
	SqlExpr *number = cell_number(cell);
	List *branches = NIL;

	if (width == nullptr || compare_decimals(width, "0") <= 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"width\" must be a number above zero")));
	check_bounds(min, max);

	if (min)
		branches = add_bin(branches, cell, number, nullptr, min, "");
	if (max)
		branches = add_bin(branches, cell, number, max, nullptr, "");
	return sql_case(TEXTOID, branches,
					sql_call(TEXTOID, "prepare.bin_label", binned_value(cell),
							 sql_string(width), sql_string(min ? min : "0")));
}

static void
compile_binner(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "input");
	bool is_custom = step_chose(step, "mode", "CUSTOM");

	column_output(pipeline, input, step_string(step, "output"),
				  (is_custom ? custom_bin : even_bin)(step, input->value));
}

/* clang-format off */
#define RANGE_PARAMS \
	OPTIONAL("min", PARAM_NUMBER, nullptr, "The lowest value that matches."), \
	OPTIONAL("max", PARAM_NUMBER, nullptr, "The highest value that matches."), \
	OPTIONAL("includeEmptyValues", PARAM_BOOLEAN, "false", "Empty cells match too.")

const Processor ranges_processors[] = {
	{
		.name = "FilterOnNumericalRange",
		.summary = "Keeps, removes or clears what lies in a range of numbers.",
		.notes = "Both bounds are included, and either may be left out. Text that is not a plain number, NaN and the infinities are in no range.",
		.params = PARAMS(SCOPE_PARAMS, RANGE_PARAMS, ACTION_PARAMS(nullptr)),
		.example = EXAMPLE({"columns": ["qty"], "min": 1, "max": 10, "action": "KEEP_ROW"}),
		.compile = compile_range_filter,
	},
	{
		.name = "FlagOnNumericalRange",
		.summary = "Flags the rows that lie in a range of numbers.",
		.notes = "Matches as `FilterOnNumericalRange` does.",
		.params = PARAMS(SCOPE_PARAMS, RANGE_PARAMS, ACTION_PARAMS("FLAG")),
		.example = EXAMPLE({"columns": ["price"], "min": 10, "flagColumn": "dear"}),
		.compile = compile_range_filter,
	},
	{
		.name = "MinMaxProcessor",
		.summary = "Brings numbers that lie outside a range to its bounds, or clears them.",
		.notes = "Empty cells, NaN and text that is not a number stay. An integer column widens to hold a bound with a fraction.",
		.params = PARAMS(
			REQUIRED("columns", PARAM_COLUMNS, "The columns to change."),
			OPTIONAL("lowerBound", PARAM_NUMBER, nullptr, "The lowest value allowed."),
			OPTIONAL("upperBound", PARAM_NUMBER, nullptr, "The highest value allowed."),
			OPTIONAL("clear", PARAM_BOOLEAN, "false", "Empty the cells of outliers.")),
		.example = EXAMPLE({"columns": ["price"], "lowerBound": "0", "upperBound": "15"}),
		.compile = compile_min_max,
	},
	{
		.name = "BinnerProcessor",
		.summary = "Labels each number with the bin that it falls in.",
		.notes = "A bin includes its lower bound and not its upper. Labels read `10 : 20`, `< 10` and `>= 20`. "
			"The arithmetic is decimal, so 0.3 is in `0.3 : 0.4`. The first custom bin that fits wins. A cell in no bin gives an empty cell.",
		.params = PARAMS(
			REQUIRED("input", PARAM_COLUMN, "The numbers."),
			OPTIONAL("output", PARAM_COLUMN, nullptr, "The labels, after the input; else in place."),
			CHOICE("mode", "WIDTH|CUSTOM", nullptr, "Bins of one width, or listed bins."),
			OPTIONAL("width", PARAM_NUMBER, nullptr, "With `WIDTH`: the width of a bin."),
			OPTIONAL("useMin", PARAM_BOOLEAN, "false", "Start the bins at `min`, with one bin for all below it."),
			OPTIONAL("min", PARAM_NUMBER, nullptr, "See `useMin`."),
			OPTIONAL("useMax", PARAM_BOOLEAN, "false", "Put all from `max` up in one bin."),
			OPTIONAL("max", PARAM_NUMBER, nullptr, "See `useMax`."),
			OPTIONAL("bins", PARAM_OBJECTS, nullptr, "With `CUSTOM`: each has `inf`, `sup` and `name`, all optional."),
			IGNORED("useDecimalSeparatorFromLocale")),
		.example = EXAMPLE({"input": "price", "output": "band", "mode": "WIDTH", "width": 5}),
		.compile = compile_binner,
	},
	{}
};
/* clang-format on */

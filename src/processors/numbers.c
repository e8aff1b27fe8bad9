/*-------------------------------------------------------------------------
 * numbers.c
 *	  Processors that combine the numbers of a row.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "processors/operands.h"

constexpr int MAX_COMBINED_COLUMNS = 19;

/* As in SQL, a float makes the result one.  Else numerics and bigints keep their digits. */
static Oid
result_type(const List *columns)
{
	Oid typid = FLOAT8OID;

	foreach_ptr(Column, column, columns)
	{
		if (cell_class(column->value) == CELL_FLOAT)
			return FLOAT8OID;
		if (cell_class(column->value) == CELL_NUMERIC ||
			getBaseType(column->value->typid) == INT8OID)
			typid = NUMERICOID;
	}
	return typid;
}

static SqlExpr *
operand_of(const Column *column, Oid typid)
{
	if (typid == NUMERICOID)
		return cell_numeric(column->value);
	return cell_class(column->value) == CELL_FLOAT ? float_as_double(column->value)
												   : cell_double(column->value);
}

static SqlExpr *
calculation(SqlExpr *a, const char *op, SqlExpr *b)
{
	return sql_call(a->typid, "prepare.calculate", a, sql_string(op), b);
}

/* Only a numeric with no declared precision can be long enough for a sum to overflow. */
static bool
has_unbounded_numeric(const List *columns)
{
	foreach_ptr(Column, column, columns)
	{
		if (cell_class(column->value) == CELL_NUMERIC && column->value->typmod < 0)
			return true;
	}
	return false;
}

static SqlExpr *
numeric_mean(const List *numbers, bool may_overflow)
{
	SqlExpr *sum = nullptr;

	foreach_ptr(SqlExpr, number, numbers)
	{
		SqlExpr *term = sql_call(NUMERICOID, "coalesce", number, sql_integer(0));

		if (sum == nullptr)
			sum = term;
		else
			sum = may_overflow ? calculation(sum, "+", term)
							   : sql_operator(NUMERICOID, sum, "+", term);
	}

	/* A quotient has about 16 digits, or as many places as its dividend. */
	return sql_template(
		NUMERICOID,
		list_length(numbers) <= FUNC_MAX_ARGS
			? "trim_scale(($1 + 0.000000) / nullif(num_nonnulls($2), 0))"
			: "trim_scale(($1 + 0.000000) / nullif(num_nonnulls(VARIADIC ARRAY[$2]), 0))",
		sum, sql_commas(numbers));
}

static void
compile_mean(Pipeline *pipeline, const Step *step)
{
	List *columns = step_scope(pipeline);
	Oid typid = result_type(columns);
	List *numbers = NIL;
	SqlExpr *mean;

	foreach_ptr(Column, column, columns)
		numbers = lappend(numbers, operand_of(column, typid));

	if (numbers == NIL)
		mean = sql_null(typid);
	else if (typid == NUMERICOID)
		mean = numeric_mean(numbers, has_unbounded_numeric(columns));
	else
		mean = sql_call_list(typid, "prepare.mean_of",
							 list_length(numbers) <= FUNC_MAX_ARGS
								 ? numbers
								 : list_make1(sql_array(typid, numbers)));

	if (step_boolean(step, "useDefaultValue"))
	{
		const char *fallback = step_decimal(step, "defaultValue");

		mean = sql_call(typid, "coalesce", mean,
						typid == FLOAT8OID ? sql_double(step_number(step, "defaultValue"))
										   : sql_decimal(fallback ? fallback : "0"));
	}
	column_write(pipeline, step_string(step, "outputColumn"), mean,
				 columns ? llast(columns) : nullptr);
}

static SqlExpr *
combination(Column *left, const char *op, Column *right)
{
	Oid typid = result_type(list_make2(left, right));
	SqlExpr *a = operand_of(left, typid);
	SqlExpr *b = operand_of(right, typid);

	if (cell_class(left->value) != CELL_INTEGER || cell_class(right->value) != CELL_INTEGER)
		return calculation(a, op, b);

	/* No integers can overflow these types, but a product can outgrow a float's digits. */
	if (op[0] == '*' && typid == FLOAT8OID)
		return sql_operator(INT8OID, sql_cast(left->value, INT8OID), op, right->value);
	if (op[0] == '/')
		b = sql_call(typid, "nullif", b, sql_integer(0));
	return sql_operator(typid, a, op, b);
}

static void
compile_combinator(Pipeline *pipeline, const Step *step)
{
	static const char *const operations[][2] = {
		{"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"div", "/"}};
	List *columns = step_scope(pipeline);
	List *outputs = NIL;

	if (list_length(columns) < 2 || list_length(columns) > MAX_COMBINED_COLUMNS)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the step needs 2 to %d columns, and has %d",
							   MAX_COMBINED_COLUMNS, list_length(columns))));

	foreach_ptr(Column, left, columns)
	{
		foreach_ptr(Column, right, list_copy_tail(columns, foreach_current_index(left) + 1))
		{
			for (size_t i = 0; i < lengthof(operations); i++)
			{
				if (!step_boolean(step, operations[i][0]))
					continue;

				SqlOutput *output = palloc_object(SqlOutput);

				output->name = psprintf("%s%s_%s_%s", step_string(step, "prefix"),
										operations[i][0], left->name, right->name);
				output->value = combination(left, operations[i][1], right);
				outputs = lappend(outputs, output);
			}
		}
	}

	if (outputs == NIL)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("one of \"add\", \"sub\", \"mul\" and \"div\" must be true")));
	foreach_ptr(SqlOutput, output, outputs)
		column_write(pipeline, output->name, output->value, nullptr);
}

/* clang-format off */
const Processor numbers_processors[] = {
	{
		.name = "MeanProcessor",
		.summary = "Computes the mean of several columns, row by row.",
		.notes = "Empty cells, text that is not a number and floats that are not finite are skipped. The result is `double precision`, or `numeric` if a column is `numeric` or `bigint` and none is a float. A sum beyond the range of `numeric` gives an empty cell.",
		.params = PARAMS(SCOPE_PARAMS,
			REQUIRED("outputColumn", PARAM_COLUMN, "The mean, after the last of the columns."),
			OPTIONAL("useDefaultValue", PARAM_BOOLEAN, "false", "Give `defaultValue` to rows with no number."),
			OPTIONAL("defaultValue", PARAM_NUMBER, nullptr, "See `useDefaultValue`.")),
		.example = EXAMPLE({"columns": ["lat", "lon"], "outputColumn": "mean"}),
		.compile = compile_mean,
	},
	{
		.name = "NumericalCombinator",
		.summary = "Adds the sum, difference, product and quotient of every pair of columns.",
		.notes = "Takes 2 to 19 columns. Results go at the end, named as in `<prefix>add_<left>_<right>`, with the earlier column on the left. "
			"They are typed as in `MeanProcessor`, but a product of small integers is a `bigint`. A missing number, a zero divisor or an overflow gives an empty cell.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("prefix", PARAM_STRING, nullptr, "Goes before each new name."),
			OPTIONAL("add", PARAM_BOOLEAN, "true", "Compute sums."),
			OPTIONAL("sub", PARAM_BOOLEAN, "true", "Compute differences."),
			OPTIONAL("mul", PARAM_BOOLEAN, "true", "Compute products."),
			OPTIONAL("div", PARAM_BOOLEAN, "true", "Compute quotients.")),
		.example = EXAMPLE({"columns": ["price", "qty"], "add": false, "sub": false}),
		.compile = compile_combinator,
	},
	{}
};
/* clang-format on */

/*-------------------------------------------------------------------------
 * money.c
 *	  Processors for amounts of money.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "compiler/processor.h"
#include "functions/numbers/currency.h"
#include "processors/operands.h"
#include "processors/reference.h"
#include "sqlgen/date_cell.h"
#include "util/query.h"

#define BASE_CURRENCY "EUR"
constexpr int MAX_PLACES = 30;

/* Places beyond the result's that the quotient is computed to, before it is rounded. */
constexpr int SPARE_PLACES = 20;

/* The index for one currency holds only its share of the table. */
constexpr int USUAL_CURRENCY_COUNT = 30;

static void
compile_splitter(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	SqlExpr *text = sql_shared(cell_text(input->value));
	SqlExpr *amount = step_boolean(step, "pristineAmount")
						  ? sql_call(TEXTOID, "prepare.currency_digits", text)
						  : sql_call(FLOAT8OID, "prepare.currency_amount", text);
	Column *after =
		column_write(pipeline, step_string(step, "outColAmount"), amount, input);

	column_write(pipeline, step_string(step, "outColCurrencyCode"),
				 sql_call(TEXTOID, "prepare.currency_code", text), after);
}

/* A currency that the script names.  Without a rate: nullptr, and the step unsupported. */
static SqlExpr *
fixed_currency(Pipeline *pipeline, const char *param)
{
	step_require(pipeline->step, param);

	char *code = pstrdup(step_string(pipeline->step, param));

	for (char *c = code; *c; c++)
		*c = pg_ascii_toupper(*c);
	if (strcmp(code, BASE_CURRENCY) == 0 ||
		query_value(
			psprintf("SELECT 1 FROM prepare.currency_rates WHERE currency = %s LIMIT 1",
					 quote_literal_cstr(code))))
		return sql_string(code);

	if (!is_currency_code(code, strlen(code)))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" is not a currency code: \"%s\"", param, code),
						errhint("Use a code of ISO 4217, such as USD.")));
	step_unsupported(pipeline, psprintf("prepare.currency_rates has no rate for %s", code),
					 psprintf("Add rows that say how much %s one euro buys.", code));
	return nullptr;
}

static SqlExpr *
source_currency(Pipeline *pipeline, const Step *step)
{
	if (!step_boolean(step, "isCurrencyFromColumn"))
		return fixed_currency(pipeline, "inputCurrency");

	step_require(step, "refCurrencyColumn");
	return sql_shared(
		sql_template(TEXTOID, "prepare.to_upper(prepare.strip($1))",
					 cell_text(step_column(pipeline, "refCurrencyColumn")->value)));
}

static SqlExpr *
rate_day(Pipeline *pipeline, const Step *step)
{
	if (step_chose(step, "dateInput", "LATEST"))
		return sql_literal("infinity", DATEOID);
	if (step_chose(step, "dateInput", "COLUMN"))
	{
		step_require(step, "refDateColumn");
		return sql_shared(cell_date(step_column(pipeline, "refDateColumn")->value));
	}

	const char *text = step_string(step, "refDateCustom");
	DateValue day;

	step_require(step, "refDateCustom");
	if (!date_read(text, strlen(text), &day))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"refDateCustom\" is not a date: \"%s\"", text),
						errhint("Write it as 2024-12-31.")));
	return sql_date_literal(date_as_kind(day, DATE_ONLY));
}

static bool
is_base_currency(const SqlExpr *currency)
{
	return currency->constant && strcmp(currency->constant, BASE_CURRENCY) == 0;
}

/* NULL where the table has none. */
static SqlExpr *
listed_rate(Pipeline *pipeline, SqlExpr *currency, SqlExpr *day)
{
	/* With the key's own collation, whichever the cell has, the index serves the search. */
	SqlExpr *is_currency = sql_template(BOOLOID, "r.currency = $1 COLLATE \"C\"", currency);
	SqlExpr *in_table = sql_template(
		NUMERICOID,
		"(SELECT r.rate FROM prepare.currency_rates AS r WHERE $1 AND r.day <= $2 "
		"ORDER BY r.day DESC LIMIT 1)",
		is_currency, day);

	if (currency->constant && day->constant)
		return in_table;

	SqlExpr *index = sql_template(
		InvalidOid,
		"(SELECT prepare.index_rates(r.currency, r.day, r.rate) FROM prepare.currency_rates AS r WHERE $1)",
		currency->constant ? is_currency : sql_boolean(true));
	ReferenceLookup lookup = {
		.table = "currency_rates",
		.in_table = in_table,
		.in_memory = sql_call(NUMERICOID, "prepare.find_rate", index, currency, day),
		.table_fraction = currency->constant ? 1.0 / USUAL_CURRENCY_COUNT : 1,
	};

	return sql_template(NUMERICOID, "nullif($1, 0)",
						reference_lookup(pipeline, lookup, "rate"));
}

static SqlExpr *
converted_amount(Pipeline *pipeline, SqlExpr *amount, SqlExpr *from, SqlExpr *to,
				 SqlExpr *day, int places)
{
	SqlExpr *result = amount;

	if (!is_base_currency(to))
		result = sql_operator(NUMERICOID, result, "*", listed_rate(pipeline, to, day));
	if (!is_base_currency(from))
	{
		SqlExpr *rate = listed_rate(pipeline, from, day);

		/* A quotient has the places of its dividend, which gets them from this zero. */
		SqlExpr *zero = sql_literal(psprintf("0e-%d", places + SPARE_PLACES), NUMERICOID);

		if (from->constant == nullptr)
			rate = sql_if(sql_compare(from, "=", sql_string(BASE_CURRENCY)),
						  sql_literal("1", NUMERICOID), rate);
		result = sql_template(NUMERICOID, "($1 + $2) / $3", result, zero, rate);
	}

	/* An amount that is in the target currency already needs no rate. */
	return sql_call(NUMERICOID, "round", sql_if(sql_compare(from, "=", to), amount, result),
					sql_integer(places));
}

static void
compile_converter(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inputColumn");
	int places = step_integer_between(step, "decimalNumber", 0, MAX_PLACES);
	SqlExpr *day = rate_day(pipeline, step);

	if (!step_needs_table(
			pipeline, "currency_rates",
			"Load exchange rates into prepare.currency_rates with \\copy; "
			"docs/reference-data.md shows how, from the European Central Bank."))
		return;

	SqlExpr *from = source_currency(pipeline, step);
	SqlExpr *to = fixed_currency(pipeline, "outputCurrency");

	if (from == nullptr || to == nullptr)
		return;

	/* The bound also leaves out NaN and the infinities. */
	SqlExpr *amount = sql_shared(cell_numeric(input->value));
	List *conditions = list_make1(sql_template(BOOLOID, "abs($1) < 1e200", amount));

	if (day->constant == nullptr)
		conditions = lappend(conditions, cell_is_filled(day));

	SqlExpr *result =
		sql_if(sql_and(conditions),
			   converted_amount(pipeline, amount, from, to, day, places), nullptr);

	if (cell_class(input->value) != CELL_NUMERIC)
		result = sql_cast(result, FLOAT8OID);
	column_write(pipeline, step_string(step, "outputColumn"), result, input);
}

/* clang-format off */
const Processor money_processors[] = {
	{
		.name = "CurrencyConverterProcessor",
		.summary = "Converts amounts between currencies, by the table `prepare.currency_rates`.",
		.notes = "Each currency has its latest rate on or before the day, which for an instant is the day in UTC. The arithmetic is exact, and ties round away from zero. The result is `numeric` for a `numeric` column, else `double precision`. It is empty for a bad amount, code or date, or a missing rate.",
		.params = PARAMS(
			REQUIRED("inputColumn", PARAM_COLUMN, "The amounts."),
			REQUIRED("outputColumn", PARAM_COLUMN, "The result, placed after the input."),
			OPTIONAL("isCurrencyFromColumn", PARAM_BOOLEAN, "false", "Each row names its own currency."),
			OPTIONAL("inputCurrency", PARAM_STRING, nullptr, "Otherwise: the code of the amounts' currency."),
			OPTIONAL("refCurrencyColumn", PARAM_COLUMN, nullptr, "The column of codes, in any case."),
			REQUIRED("outputCurrency", PARAM_STRING, "The code of the currency to convert to."),
			CHOICE("dateInput", "LATEST|COLUMN|CUSTOM", "LATEST", "Which day's rates to use."),
			OPTIONAL("refDateColumn", PARAM_COLUMN, nullptr, "With `COLUMN`: the dates."),
			OPTIONAL("refDateCustom", PARAM_STRING, nullptr, "With `CUSTOM`: the date, as `yyyy-MM-dd`."),
			OPTIONAL("decimalNumber", PARAM_INTEGER, "2", "Decimal places of the result.")),
		.example = EXAMPLE({"inputColumn": "price", "outputColumn": "price_eur", "inputCurrency": "USD", "outputCurrency": "EUR", "dateInput": "COLUMN", "refDateColumn": "day"}),
		.compile = compile_converter,
	},
	{
		.name = "CurrencySplitter",
		.summary = "Splits a price such as `£1,200.50` into an amount and a currency code.",
		.notes = "The symbol or ISO code may come before or after the amount, and the cell must hold nothing else. `$` alone is `USD` and `¥` is `JPY`; `C$` or `$5 CAD` say otherwise. Brackets make an amount negative. Separators are guessed, so `1,200` is 1200 and `1,20` is 1.2. The columns follow the input, and are empty for any other cell.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "The prices."),
			REQUIRED("outColAmount", PARAM_COLUMN, "The column for the amount."),
			REQUIRED("outColCurrencyCode", PARAM_COLUMN, "The column for the code."),
			OPTIONAL("pristineAmount", PARAM_BOOLEAN, "false", "Keep the amount as text, with its separators.")),
		.example = EXAMPLE({"inCol": "amount", "outColAmount": "number", "outColCurrencyCode": "currency"}),
		.compile = compile_splitter,
	},
	{}
};
/* clang-format on */

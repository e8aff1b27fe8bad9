/*-------------------------------------------------------------------------
 * dates.c
 *	  Functions on dates.  They work in UTC unless they are given a zone.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "formula/function.h"
#include "functions/dates/date_pattern.h"

#define DATE_ARG(n) value_to_date(call->args[n])

constexpr int NOT_A_UNIT = -1;

/* A unit of time, a part of a date, or both. */
typedef struct DateWord
{
	const char *spellings[3];
	DateField field;
	int unit;
	bool is_named; /* the part is a word, not a number */
} DateWord;

static const DateWord date_words[] = {
	{{"day", "days", "d"}, DATE_FIELD_DAY, DATE_UNIT_DAY},
	{{"year", "years"}, DATE_FIELD_YEAR, DATE_UNIT_YEAR},
	{{"month", "months"}, DATE_FIELD_MONTH, DATE_UNIT_MONTH},
	{{"hour", "hours", "h"}, DATE_FIELD_HOUR, DATE_UNIT_HOUR},
	{{"week", "weeks", "w"}, DATE_FIELD_US_WEEK_OF_MONTH, DATE_UNIT_WEEK},
	{{"minute", "minutes", "min"}, DATE_FIELD_MINUTE, DATE_UNIT_MINUTE},
	{{"second", "seconds", "s"}, DATE_FIELD_SECOND, DATE_UNIT_SECOND},
	{{"quarter", "quarters"}, DATE_FIELD_QUARTER, DATE_UNIT_QUARTER},
	{{"millisecond", "milliseconds", "ms"}, DATE_FIELD_MILLISECOND, NOT_A_UNIT},
	{{"dayOfWeek"}, DATE_FIELD_DAY_OF_WEEK, NOT_A_UNIT},
	{{"weekday"}, DATE_FIELD_DAY_OF_WEEK, NOT_A_UNIT, .is_named = true},
	{{"isoWeekOfYear"}, DATE_FIELD_ISO_WEEK, NOT_A_UNIT},
	{{"isoWeekYear"}, DATE_FIELD_ISO_YEAR, NOT_A_UNIT},
	{{"weekOfYear"}, DATE_FIELD_US_WEEK, NOT_A_UNIT},
	{{"isoWeekOfMonth"}, DATE_FIELD_ISO_WEEK_OF_MONTH, NOT_A_UNIT},
	{{"unixTime"}, DATE_FIELD_UNIX_SECONDS, NOT_A_UNIT},
	{{"time"}, DATE_FIELD_UNIX_MILLISECONDS, NOT_A_UNIT},
};

static const DateWord *
find_word(Value name)
{
	for (size_t i = 0; i < lengthof(date_words); i++)
	{
		const DateWord *word = &date_words[i];

		for (size_t j = 0; j < lengthof(word->spellings) && word->spellings[j]; j++)
		{
			if (string_is(name, word->spellings[j]))
				return word;
		}
	}
	return nullptr;
}

static void *
look_up_word(const Call *call, const char *name)
{
	return unconstify(DateWord *, find_word(cstring_value(name)));
}

static int
unit_of(const DateWord *word)
{
	return word ? word->unit : NOT_A_UNIT;
}

static int
unit_argument(const Call *call, int position)
{
	return unit_of(call_cached(call, position, look_up_word));
}

static Value
unknown_word(const Call *call, const char *what, int position)
{
	return error_value("%s: unknown %s \"%s\"", call->term->function->name, what,
					   value_cstring(call->args[position]));
}

static void
infer_unit(Term *term)
{
	const Term *unit = term->args[term->count - 1];

	if (term->params[term->count - 1] == 's' &&
		(!unit->is_constant || unit_of(find_word(unit->value)) == NOT_A_UNIT))
		term->kinds |= KIND_ERROR;
}

static void
infer_same_kind(Term *term)
{
	Kinds date = term->args[0]->kinds;

	infer_unit(term);
	if (term->args[0]->is_constant)
		date = value_date(term->args[0]->value).kind;
	term->kinds |= date & KIND_STRING ? KINDS_DATE : date & KINDS_DATE;
}

static Value
call_inc(const Call *call)
{
	int unit = unit_argument(call, 2);
	DateValue result;

	if (unit == NOT_A_UNIT)
		return unknown_word(call, "unit", 2);
	return date_add(DATE_ARG(0), call->args[1].integer, unit, &result)
			   ? value_from_date(result)
			   : DATE_OUT_OF_RANGE;
}

static Value
call_trunc(const Call *call)
{
	int unit = unit_argument(call, 1);
	DateValue result;

	if (unit == NOT_A_UNIT)
		return unknown_word(call, "unit", 1);
	return date_truncate(DATE_ARG(0), unit, &result) ? value_from_date(result)
													 : DATE_OUT_OF_RANGE;
}

static Value
call_diff(const Call *call)
{
	int unit = call->count > 2 ? unit_argument(call, 2) : DATE_UNIT_DAY;
	int64 result;

	if (unit == NOT_A_UNIT)
		return unknown_word(call, "unit", 2);
	return date_difference(DATE_ARG(1), DATE_ARG(0), unit, &result) ? integer_value(result)
																	: DATE_OUT_OF_RANGE;
}

static Value
call_date_part(const Call *call)
{
	const DateWord *word = call_cached(call, 1, look_up_word);
	const Zone *zone =
		call->count > 2 ? zone_find(call->args[2].text, call->args[2].length) : &zone_utc;
	int64 result;

	if (word == nullptr)
		return unknown_word(call, "part", 1);
	if (zone == nullptr)
		return unknown_word(call, "time zone", 2);
	if (!date_field(DATE_ARG(0), word->field, zone, &result))
		return DATE_OUT_OF_RANGE;
	return word->is_named ? cstring_value(date_weekday_name((int) result))
						  : integer_value(result);
}

static void
infer_date_part(Term *term)
{
	const Term *part = term->args[1];
	const Term *zone = term->count > 2 ? term->args[2] : nullptr;
	const DateWord *word = part->is_constant ? find_word(part->value) : nullptr;

	if (word)
		term->kinds |= word->is_named ? KIND_STRING : KIND_INTEGER;
	else
		term->kinds |= KIND_ERROR | KIND_INTEGER | (part->is_constant ? 0 : KIND_STRING);
	if (zone && (!zone->is_constant || zone->kinds != KIND_STRING ||
				 zone_find(zone->value.text, zone->value.length) == nullptr))
		term->kinds |= KIND_ERROR;
}

static void *
compile_pattern(const Call *call, const char *pattern)
{
	return date_pattern_compile(pattern, "auto", DATE_PARSING, true);
}

static bool
fits_pattern(const DatePattern *pattern, Value text, DateValue *date)
{
	int first_year = date_pattern_has_short_year(pattern)
						 ? date_first_short_year(GetCurrentTransactionStartTimestamp())
						 : 0;

	return date_parse(pattern, text.text, text.length, date->kind, &zone_utc, first_year,
					  date);
}

/* The standard form of the kind, whose fields need not be padded. */
static bool
fits_default(Value text, DateValue *date)
{
	static DatePattern *patterns[DATE_INSTANT];
	DateKind kind = date->kind;
	DateValue standard;

	if (date_read_iso(text.text, text.length, &standard) &&
		(kind == DATE_INSTANT || (standard.kind == kind && text.length >= 10)))
	{
		*date = date_as_kind(standard, kind);
		return true;
	}
	if (kind == DATE_INSTANT)
		return false;

	if (patterns[kind] == nullptr)
	{
		MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

		patterns[kind] = compile_pattern(
			nullptr, kind == DATE_ONLY ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss");
		MemoryContextSwitchTo(caller);
	}
	return fits_pattern(patterns[kind], text, date);
}

/* asDateOnly(), asDatetimeNoTz() and asDatetimeTz() */
static Value
call_as_date(const Call *call)
{
	const Function *function = call->term->function;
	DateValue date = value_to_date(date_value(function->result, 0));

	if (call->args[0].kind & KINDS_DATE)
		return value_from_date(date_as_kind(DATE_ARG(0), date.kind));

	Value whole = whole_as_integer(call->args[0], call->term->args[0]);
	Value text = value_text(whole);

	if (call->count == 1 && fits_default(text, &date))
		return value_from_date(date);
	for (int i = 1; i < call->count; i++)
	{
		const DatePattern *pattern = call_cached(call, i, compile_pattern);

		if (pattern == nullptr)
			return error_value("%s: \"%s\" is not a valid format", function->name,
							   value_cstring(call->args[i]));
		if (fits_pattern(pattern, text, &date) ||
			(whole.kind != call->args[0].kind &&
			 fits_pattern(pattern, value_text(call->args[0]), &date)))
			return value_from_date(date);
	}
	return error_value("%s: the text does not fit the format", function->name);
}

static void
infer_as_date(Term *term)
{
	if (term->args[0]->kinds & ~(KINDS_DATE | KINDS_SQL_NULL))
		term->kinds |= KIND_ERROR;
}

static Value
call_now(const Call *call)
{
	return evaluate(call->evaluator, call->term->seed);
}

/* clang-format off */
const Function date_functions[] = {
	{"asDateOnly", "x|s*", KIND_DATE, call_as_date, .infer = infer_as_date,
	 DOC("asDateOnly(x, [format, ...])", "A `date`, by the first Joda-Time format that fits; `yyyy-MM-dd` by default.", "asDateOnly(\"9.3.2024\", \"d.M.yyyy\")")},
	{"asDatetimeNoTz", "x|s*", KIND_TIMESTAMP, call_as_date, .infer = infer_as_date,
	 DOC("asDatetimeNoTz(x, [format, ...])", "A `timestamp`; the default format is `yyyy-MM-dd HH:mm:ss`.", "asDatetimeNoTz(\"2024-03-09 14:05:00\").datePart(\"hour\")")},
	{"asDatetimeTz", "x|s*", KIND_INSTANT, call_as_date, .infer = infer_as_date,
	 DOC("asDatetimeTz(x, [format, ...])", "A `timestamptz`; the default format is ISO 8601. Text without a zone is in UTC.", "asDatetimeTz(\"2024-03-09T14:05:00+01:00\").toString()")},
	{"datePart", "ts|s", KIND_UNDEFINED, call_date_part, .infer = infer_date_part,
	 DOC("datePart(date, part, [zone])", "`year`, `quarter`, `month`, `day`, `hour`, `minute`, `second`, `millisecond`, `weekday`, `dayOfWeek`, `week` (of the month), `weekOfYear`, `isoWeekOfYear`, `isoWeekYear`, `isoWeekOfMonth`, `unixTime` or `time` (in milliseconds). The zone is UTC by default.", "datePart(\"2024-03-09\", \"weekday\")")},
	{"diff", "tt|s", KIND_INTEGER | KIND_UNDEFINED, call_diff, .infer = infer_unit,
	 DOC("diff(later, earlier, [unit])", "The whole units from the second date to the first; days by default.", "diff(\"2024-03-09\", \"2024-02-09\")")},
	{"inc", "tis", KIND_UNDEFINED, call_inc, .infer = infer_same_kind,
	 DOC("inc(date, n, unit)", "Adds `n` years, quarters, months, weeks, days, hours, minutes or seconds.", "inc(\"2024-01-31\", 1, \"month\")")},
	{"now", "", KIND_INSTANT, call_now, .is_seeded = true,
	 DOC("now()", "The start of the transaction that reads the recipe.", "now() > \"2024-01-01\"")},
	{"trunc", "ts", KIND_UNDEFINED, call_trunc, .infer = infer_same_kind,
	 DOC("trunc(date, unit)", "The start of the enclosing unit. Weeks start on Monday.", "trunc(\"2024-03-09\", \"week\")")},
	{}
};
/* clang-format on */

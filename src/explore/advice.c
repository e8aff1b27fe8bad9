/*-------------------------------------------------------------------------
 * advice.c
 *	  The steps that would fix a column, and what its reader should know.
 *
 * A conversion is suggested only when the cells leave one way to read them.  The
 * note counts every cell of the sample that it would empty.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "explore/advice.h"
#include "functions/types/narrowest.h"
#include "util/json_text.h"
#include "util/suggest.h"

/* What slice_trim_unicode() removes */
#define WIDE_SPACES "[\\x01-\\x20\\x85\\p{Z}]+"

/* Fewer could be in the range of dates by chance. */
constexpr int MIN_DAY_NUMBERS = 5;

typedef struct Adviser
{
	const Tally *tally;
	List *steps; /* as JSON */
	StringInfoData note;
	const char *doubt;
} Adviser;

static void
add_note(Adviser *adviser, const char *sentence)
{
	appendStringInfo(&adviser->note, "%s%s", adviser->note.len > 0 ? " " : "", sentence);
}

static void
add_doubt(Adviser *adviser, const char *sentence)
{
	adviser->doubt = sentence;
	add_note(adviser, sentence);
}

static void
add_step(Adviser *adviser, const char *type, const char *params)
{
	adviser->steps = lappend(
		adviser->steps, psprintf("{\"type\": \"%s\", \"params\": {\"columns\": [%s], %s}}",
								 type, json_quoted(adviser->tally->column->name), params));
}

/* '1 cell, "x"' or '3 cells, such as "x"' */
static const char *
describe_cells(Cells cells)
{
	return psprintf(cells.count == 1 ? INT64_FORMAT " cell, %s"
									 : INT64_FORMAT " cells, such as %s",
					cells.count, cells.example);
}

static void
advise_trimming(Adviser *adviser)
{
	const Tally *tally = adviser->tally;

	if (tally->padded.count == 0)
		return;

	add_note(adviser, psprintf("Spaces surround %s.", describe_cells(tally->padded)));
	if (tally->has_wide_padding)
		add_step(
			adviser, "FindReplace",
			psprintf(
				"\"matching\": \"PATTERN\", \"mapping\": [{\"from\": %s, \"to\": \"\"}]",
				json_quoted("^" WIDE_SPACES "|" WIDE_SPACES "\\z")));
	else
		add_step(adviser, "StringTransformer", "\"mode\": \"TRIM\"");
}

/*
 * May a conversion that reads so many cells be suggested?  Says what becomes of the
 * others, of which "example" is one unless all are placeholders.
 */
static bool
may_convert(Adviser *adviser, int64 readable, const char *example)
{
	const Tally *tally = adviser->tally;
	Cells lost = {tally->filled - readable,
				  example ? example : tally->placeholders.example};

	if ((lost.count - tally->placeholders.count) * 3 > readable)
	{
		add_note(adviser, psprintf("A conversion would lose %s.", describe_cells(lost)));
		return false;
	}
	if (lost.count > 0)
		add_note(adviser, psprintf("The suggestion empties %s.", describe_cells(lost)));
	return true;
}

/* With no bad cell in the sample, one elsewhere should stop the recipe, not vanish. */
static void
add_cast(Adviser *adviser, Oid typid, bool has_bad_cells)
{
	add_step(adviser, "Cast",
			 psprintf("\"to\": \"%s\"%s", format_type_be(typid),
					  has_bad_cells ? ", \"onInvalid\": \"empty\"" : ""));
}

static bool
has_one_notation(Adviser *adviser, Notation *notation)
{
	const NumberTally *numbers = &adviser->tally->numbers;
	Verdict verdict = number_notation(numbers, notation);

	if (verdict == VERDICT_AMBIGUOUS)
		add_doubt(
			adviser,
			psprintf("The decimal mark is ambiguous: %s may have decimals or thousands.",
					 numbers->marks.either.example));
	else if (verdict == VERDICT_MIXED)
		add_doubt(adviser,
				  psprintf("Decimal marks are mixed, as in %s and %s.",
						   numbers->marks.only[0].example, numbers->marks.only[1].example));
	else if (!is_few(numbers->count - numbers->readable[*notation], numbers->count))
		add_doubt(
			adviser,
			psprintf("No one notation reads all of the numbers. The best fails on %s.",
					 numbers->first_unreadable[*notation]));
	return adviser->doubt == nullptr;
}

static bool
note_decorations(Adviser *adviser)
{
	Cells decorated = adviser->tally->numbers.decorated;

	if (decorated.count > 0)
		add_note(
			adviser,
			psprintf(
				"Use FindReplace on the percent sign, brackets or unusual minus in %s.",
				describe_cells(decorated)));
	return decorated.count > 0;
}

static void
advise_numbers(Adviser *adviser, MeaningCode meaning)
{
	static const char *const formats[] = {[NOTATION_EN] = "EN",
										  [NOTATION_FR] = "FR",
										  [NOTATION_IT] = "IT",
										  [NOTATION_CH] = "CH"};
	const Tally *tally = adviser->tally;
	const NumberTally *numbers = &tally->numbers;
	Notation notation;

	if (!has_one_notation(adviser, &notation) || note_decorations(adviser))
		return;

	int64 readable = numbers->readable[notation];

	if (numbers->fits[notation] == 0)
	{
		add_doubt(adviser, psprintf("A cast would change what looks like a code in %s.",
									describe_cells(numbers->codes)));
		return;
	}
	if (meaning == MEANING_INTEGER && tally->fitting[MEANING_DATE_UNPARSED] == readable)
		add_note(adviser, psprintf("These may be dates in %s.",
								   ((SpellingTally *) linitial(tally->dates.spellings))
									   ->spelling.patterns[0]));
	if (numbers->day_numbers == readable && readable >= MIN_DAY_NUMBERS)
		add_note(adviser, "These may be a spreadsheet's dates: days since 1899-12-30.");
	if (!may_convert(adviser, readable, numbers->first_unreadable[notation]))
		return;

	if (notation != NOTATION_RAW)
		add_step(
			adviser, "NumericalFormatConverter",
			psprintf("\"inFormat\": \"%s\", \"outFormat\": \"RAW\"", formats[notation]));
	else if (readable < tally->filled)
		add_step(adviser, "FilterOnBadType",
				 "\"type\": \"DoubleMeaning\", \"action\": \"CLEAR_CELL\"");

	/* Strictly, so that 4.5 beyond a sample of integers is an error, not a loss. */
	add_cast(adviser, narrowest_type(numbers->fits[notation]), false);
}

/* The patterns of a column's dates, and what they read. */
typedef struct DatePlan
{
	List *formats; /* as JSON */
	int64 readable;
	const char *unreadable;
	DateKind kind;
	bool has_zoneless;
	bool has_short_year;
} DatePlan;

static bool
plan_spelling(Adviser *adviser, const SpellingTally *counted, DatePlan *plan)
{
	const DateSpelling *spelling = &counted->spelling;
	Evidence evidence;
	Verdict verdict = spelling_order(&adviser->tally->dates, spelling, &evidence);

	if (verdict == VERDICT_AMBIGUOUS)
	{
		add_doubt(adviser,
				  psprintf("Day and month are ambiguous: %s may be %s or %s.",
						   counted->orders.either.example ? counted->orders.either.example
														  : evidence.either.example,
						   spelling->patterns[DAY_FIRST], spelling->patterns[MONTH_FIRST]));
		return false;
	}
	if (verdict == VERDICT_MIXED)
	{
		add_doubt(adviser, psprintf("Day and month come in both orders, as in %s and %s.",
									evidence.only[DAY_FIRST].example,
									evidence.only[MONTH_FIRST].example));
		return false;
	}

	DayOrder order = verdict == VERDICT_FIRST ? DAY_FIRST : MONTH_FIRST;
	char *format = json_quoted(spelling->patterns[order]);

	/* yy reads four digits as they are, but yyyy would read 24 as the year 24. */
	plan->formats = spelling->has_short_year ? lcons(format, plan->formats)
											 : lappend(plan->formats, format);
	plan->readable += counted->orders.either.count + counted->orders.only[order].count;
	if (plan->unreadable == nullptr)
		plan->unreadable = counted->orders.only[!order].example;
	plan->kind = Max(plan->kind, spelling->kind);
	plan->has_zoneless |= spelling->kind != DATE_INSTANT;
	plan->has_short_year |= spelling->has_short_year;
	return true;
}

static void
advise_dates(Adviser *adviser)
{
	static const char *const out_types[] = {
		[DATE_ONLY] = "dateonly", [DATE_NO_ZONE] = "datetimenotz", [DATE_INSTANT] = "date"};
	const DateTally *dates = &adviser->tally->dates;
	DatePlan plan = {.unreadable = dates->first_unreadable};

	foreach_ptr(SpellingTally, spelling, dates->spellings)
	{
		if (!plan_spelling(adviser, spelling, &plan))
			return;
	}
	if (!may_convert(adviser, plan.readable, plan.unreadable))
		return;
	if (dates->fits != 0)
	{
		add_cast(adviser, narrowest_type(dates->fits),
				 plan.readable < adviser->tally->filled);
		return;
	}

	if (plan.has_short_year)
		add_note(adviser,
				 "Two-digit years are taken to come last, and to be at most 80 years ago.");
	if (plan.kind == DATE_INSTANT && plan.has_zoneless)
		add_note(adviser, "Dates without a zone are taken as UTC.");
	if (dates->has_microseconds)
		add_note(adviser, "Digits past the millisecond are dropped.");
	Assert(plan.kind < lengthof(out_types));
	add_step(
		adviser, "DateParser",
		psprintf("\"formats\": [%s], \"outType\": {\"name\": \"out\", \"type\": \"%s\"}",
				 join_names(plan.formats), out_types[plan.kind]));
}

static void
note_misfits(Adviser *adviser, MeaningCode meaning)
{
	const Tally *tally = adviser->tally;
	Cells misfits = {tally->filled -
						 Max(tally->fitting[meaning], valid_cells(tally, meaning)),
					 tally->first_misfit[meaning]};

	if (misfits.example == nullptr)
		misfits.example = tally->placeholders.example;
	if (misfits.count > 0 && misfits.example)
		add_note(adviser, psprintf("Invalid: %s.", describe_cells(misfits)));
}

static void
advise_booleans(Adviser *adviser)
{
	const Tally *tally = adviser->tally;
	int64 readable = tally->fitting[MEANING_BOOLEAN];

	if (may_convert(adviser, readable, tally->first_misfit[MEANING_BOOLEAN]))
		add_cast(adviser, BOOLOID, readable < tally->filled);
}

/* Says why a column of what look like numbers has no better meaning than text. */
static void
explain_text(Adviser *adviser)
{
	const Tally *tally = adviser->tally;
	int64 numbers = tally->numbers.count + tally->numbers.decorated.count;

	if (numbers * 2 > tally->filled - tally->placeholders.count &&
		has_one_notation(adviser, &(Notation){}))
		note_decorations(adviser);
}

static void
advise_text_column(Adviser *adviser, MeaningCode meaning)
{
	advise_trimming(adviser);
	if (is_number_meaning(meaning) && adviser->tally->numbers.count > 0)
		advise_numbers(adviser, meaning);
	else if (is_date_meaning(meaning) && adviser->tally->dates.spellings != NIL)
		advise_dates(adviser);
	else if (meaning == MEANING_BOOLEAN)
		advise_booleans(adviser);
	else if (meaning == MEANING_TEXT)
		explain_text(adviser);
	else
		note_misfits(adviser, meaning);
	if (meaning == MEANING_MONEY)
		add_note(adviser, "CurrencySplitter gives the amount and the currency as columns.");
}

Advice
advise(const Tally *tally, MeaningCode meaning)
{
	Adviser adviser = {tally};

	initStringInfo(&adviser.note);
	if (tally->is_text)
		advise_text_column(&adviser, meaning);
	else
		note_misfits(&adviser, meaning);
	return (Advice){adviser.steps ? psprintf("[%s]", join_names(adviser.steps)) : nullptr,
					adviser.note.len > 0 ? adviser.note.data : nullptr, adviser.doubt};
}

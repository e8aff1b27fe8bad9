/*-------------------------------------------------------------------------
 * report.c
 *	  What the compiler has to say about each step.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/report.h"

const char *
engine_name(Engine engine)
{
	return list_nth(split_choices(ENGINE_NAMES), engine);
}

StepReport *
report_start(int number, const char *type)
{
	StepReport *report = palloc_object(StepReport);

	*report = (StepReport){.number = number, .type = type, .rows_out = -1};
	return report;
}

bool
report_blocks(const StepReport *report)
{
	return report->engine == ENGINE_PYTHON || report->engine == ENGINE_UNSUPPORTED;
}

static const char *
extended(const char *text, const char *separator, const char *addition)
{
	if (text == nullptr)
		return addition;
	if (addition == nullptr || strstr(text, addition))
		return text;
	return psprintf("%s%s%s", text, separator, addition);
}

void
report_note(StepReport *report, const char *reason, const char *hint)
{
	report->reason = extended(report->reason, "; ", reason);
	report->hint = extended(report->hint, " ", hint);
}

static void
refuse(const List *reports, bool python_too, const char *message)
{
	const char *steps = nullptr;
	const char *details = nullptr;
	const char *hints = nullptr;

	foreach_ptr(StepReport, report, reports)
	{
		if (!report_blocks(report) || (report->engine == ENGINE_PYTHON && !python_too))
			continue;
		steps =
			extended(steps, ", ", psprintf("step %d (%s)", report->number, report->type));
		details = extended(details, "\n",
						   psprintf("Step %d: %s.", report->number, report->reason));
		hints = extended(hints, "\n", report->hint);
	}
	if (steps)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("%s %s", message, steps),
				 errdetail("%s", details), hints ? errhint("%s", hints) : 0));
}

void
report_refuse_unsupported(const List *reports)
{
	refuse(reports, false, "cannot run");
}

void
report_refuse_blockers(const List *reports)
{
	refuse(reports, true, "full SQL pushdown is required, but is blocked by");
}

/*-------------------------------------------------------------------------
 * findings.c
 *	  What steps learn from the rows, kept from one build to the next.
 *
 * One night's rows may be fewer or tidier than the last's.  That is no reason for a
 * column to take a narrower type than the table that the builds fill.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/pipeline.h"
#include "functions/narrowest.h"

void
step_learns_from_rows(Pipeline *pipeline)
{
	StepReport *report = pipeline->report;

	if (report && report->findings == NULL)
	{
		report->findings = palloc0_object(ScriptValue);
		report->findings->kind = SCRIPT_OBJECT;
	}
}

static int
earlier_fits(const Pipeline *pipeline, const char *key)
{
	foreach_ptr(StepReport, earlier, pipeline->request->earlier_reports)
	{
		ScriptValue *fits = script_member(earlier->findings, key);

		if (fits && earlier->number == pipeline->step->number)
			return (int) (script_integer(fits, key) & FITS_ALL);
	}
	return FITS_ALL;
}

int
step_column_fits(Pipeline *pipeline, const char *side, const char *name, int fits)
{
	ScriptValue *finding = palloc_object(ScriptValue);
	const char *key = psprintf("%s %s", side, name);

	fits &= earlier_fits(pipeline, key);
	*finding =
		(ScriptValue){.kind = SCRIPT_NUMBER, .key = key, .text = psprintf("%d", fits)};
	step_learns_from_rows(pipeline);
	pipeline->report->findings->items = lappend(pipeline->report->findings->items, finding);
	return fits;
}

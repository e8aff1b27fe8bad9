/*-------------------------------------------------------------------------
 * findings.c
 *	  What steps learn from the rows, kept from one build to the next.
 *
 * One night's rows may be fewer or tidier than the last's.  That is no reason for a
 * column to take a narrower type than the table that the builds fill.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/pipeline.h"
#include "functions/types/narrowest.h"

void
step_learns_from_rows(Pipeline *pipeline)
{
	StepReport *report = pipeline->report;

	if (report && report->findings == nullptr)
	{
		report->findings = palloc0_object(ScriptValue);
		report->findings->kind = SCRIPT_OBJECT;
	}
}

static char *
output_key(const char *name)
{
	return psprintf("output %s", name);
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

/* Any type holds no values, so a column without them takes that of the table to fill. */
static int
or_as_in_target(const Pipeline *pipeline, const char *name, int fits)
{
	Oid target = pipeline->request->target;
	AttrNumber column = fits == FITS_ALL && OidIsValid(target)
							? get_attnum(target, sql_short_name(name))
							: InvalidAttrNumber;
	int bit = column > 0 ? type_fits_bit(getBaseType(get_atttype(target, column))) : 0;

	return bit ? bit : fits;
}

static int
record_fits(Pipeline *pipeline, const char *key, int fits)
{
	ScriptValue *finding = palloc_object(ScriptValue);

	fits &= earlier_fits(pipeline, key);
	*finding =
		(ScriptValue){.kind = SCRIPT_NUMBER, .key = key, .text = psprintf("%d", fits)};
	step_learns_from_rows(pipeline);
	pipeline->report->findings->items = lappend(pipeline->report->findings->items, finding);
	return fits;
}

int
step_input_fits(Pipeline *pipeline, const char *name, int fits)
{
	return record_fits(pipeline, psprintf("input %s", name), fits);
}

int
step_output_fits(Pipeline *pipeline, const char *name, int fits)
{
	return or_as_in_target(pipeline, name, record_fits(pipeline, output_key(name), fits));
}

Oid
step_unseen_output_type(const Pipeline *pipeline, const char *name)
{
	return narrowest_type(
		or_as_in_target(pipeline, name, earlier_fits(pipeline, output_key(name))));
}

/*-------------------------------------------------------------------------
 * compile.c
 *	  The loop over a script's steps.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "compiler/compile.h"
#include "compiler/processor.h"
#include "compiler/shards.h"
#include "util/suggest.h"

void
step_unsupported(Pipeline *pipeline, const char *reason, const char *hint)
{
	pipeline->report->engine = ENGINE_UNSUPPORTED;
	pipeline->report->reason = reason;
	pipeline->report->hint = hint;
	pipeline->is_incomplete = true;
}

void
step_varies(Pipeline *pipeline, const char *cause)
{
	report_note(pipeline->report, psprintf("changes between reads, as it uses %s", cause),
				"Use prepare.build() to keep one result.");
}

static void
compile_unknown(Pipeline *pipeline, const List *processors)
{
	List *names = NIL;

	foreach_ptr(Processor, processor, processors)
		names = lappend(names, (void *) processor->name);

	const char *nearest = nearest_name(pipeline->step->type, names);

	if (nearest)
		step_unsupported(pipeline, "unknown processor",
						 psprintf("Perhaps you meant \"%s\".", nearest));
	else
		step_unsupported(
			pipeline, "unknown processor, perhaps from a Dataiku plugin",
			"Use one from prepare.processors, a formula or a Python step, or disable it.");
}

static const Processor *
find_processor(const List *processors, const char *name)
{
	foreach_ptr(Processor, processor, processors)
	{
		if (strcmp(processor->name, name) == 0)
			return processor;
	}
	return nullptr;
}

static void
compile_step(Pipeline *pipeline, Step *step, const List *processors)
{
	const Processor *processor = find_processor(processors, step->type);

	if (processor && processor->protect_secrets && pipeline->request->is_stored)
		processor->protect_secrets(step);

	if (step->disabled)
		pipeline->report->engine = ENGINE_DISABLED;
	else if (processor == nullptr)
		compile_unknown(pipeline, processors);
	else
	{
		step_check_params(step, processor->params);
		processor->compile(pipeline, step);
		if (pipeline->report->engine == ENGINE_NATIVE && pipeline->report->native_names)
			report_note(pipeline->report,
						psprintf("uses %s", join_names(pipeline->report->native_names)),
						nullptr);
	}
}

static void
step_error_context(void *arg)
{
	const Step *step = arg;

	errcontext("recipe step %d (%s)", step->number, step->type);
}

/* Does the step's query have more clauses than the one that was last counted? */
static bool
rows_may_have_changed(const SqlQuery *query, int *clauses_before)
{
	int before = *clauses_before;

	*clauses_before = query->floor;
	foreach_ptr(SqlLevel, level, query->levels)
		*clauses_before += list_length(level->filters) + (level->join != nullptr);
	return *clauses_before != before;
}

Compiled *
compile_script(const CompileRequest *request, const List *processors)
{
	Pipeline pipeline = {.request = request, .options = script_options(request->options)};
	List *steps = script_steps(request->script, pipeline.options);
	Compiled *compiled = palloc0_object(Compiled);
	int clauses = -1;
	int64 rows = -1;

	if (request->upto_step >= 0)
		steps = list_truncate(steps, request->upto_step);
	pipeline_open_source(&pipeline);

	bool is_on_shards = pipeline_is_on_shards(&pipeline);

	foreach_ptr(Step, step, steps)
	{
		ErrorContextCallback callback = {error_context_stack, step_error_context, step};

		CHECK_FOR_INTERRUPTS();
		pipeline.step = step;
		pipeline.report = report_start(step->number, step->type);
		pipeline.reports = lappend(pipeline.reports, pipeline.report);

		error_context_stack = &callback;
		compile_step(&pipeline, step, processors);
		is_on_shards = is_on_shards && step_stays_on_shards(&pipeline);
		if (request->count_rows && !step->disabled && !pipeline.is_incomplete)
		{
			if (rows_may_have_changed(pipeline.query, &clauses))
				rows = pg_strtoint64(pipeline_measure(&pipeline, "count", nullptr));
			pipeline.report->rows_out = rows;
		}
		error_context_stack = callback.previous;
	}

	if (pipeline.options->require_pushdown)
		report_refuse_blockers(pipeline.reports);
	if (!pipeline.is_incomplete)
		finish_query(&pipeline, steps, compiled);

	compiled->reports = pipeline.reports;
	compiled->datasets = pipeline.datasets;
	compiled->step_functions = pipeline.step_functions;
	compiled->libraries = pipeline.libraries;
	return compiled;
}

/*-------------------------------------------------------------------------
 * params.c
 *	  Checking and reading a step's params against its processor's table entry.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "script/script.h"
#include "util/suggest.h"

static const ParamSpec *
find_spec(const Step *step, const char *name)
{
	for (const ParamSpec *spec = step->specs; spec->name; spec++)
		if (strcmp(spec->name, name) == 0)
			return spec;
	return nullptr;
}

static const ParamSpec *
declared_spec(const Step *step, const char *name)
{
	const ParamSpec *spec = find_spec(step, name);

	if (spec == nullptr)
		elog(ERROR, "processor %s does not declare param \"%s\"", step->type, name);
	return spec;
}

static List *
unknown_keys(const Step *step)
{
	List *keys = NIL;

	foreach_ptr(ScriptValue, member, step->params ? step->params->items : NIL)
	{
		if (member->key[0] != '$' && find_spec(step, member->key) == nullptr)
			keys = lappend(keys, (void *) member->key);
	}
	return keys;
}

[[noreturn]] static void
missing_param(const Step *step, const ParamSpec *spec)
{
	const char *typo = nearest_name(spec->name, unknown_keys(step));

	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("required param \"%s\" is missing", spec->name),
			 spec->choices ? errdetail("Valid values are %s.",
									   join_names(split_choices(spec->choices)))
						   : 0,
			 typo ? errhint("Perhaps you meant \"%s\" where you wrote \"%s\".", spec->name,
							typo)
				  : errhint("The view prepare.processors has an example of this step.")));
}

void
step_check_params(Step *step, const ParamSpec *specs)
{
	List *names = NIL;

	step->specs = specs;
	for (const ParamSpec *spec = specs; spec->name; spec++)
	{
		if (spec->required && script_member(step->params, spec->name) == nullptr)
			missing_param(step, spec);
		if (spec->type)
			names = lappend(names, (void *) spec->name);
	}

	foreach_ptr(const char, key, unknown_keys(step))
		ereport(WARNING, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						  errmsg("step %d (%s) has an unknown param \"%s\"", step->number,
								 step->type, key),
						  errhint_nearest(key, names)));
}

bool
step_has(const Step *step, const char *name)
{
	ScriptValue *value = script_member(step->params, declared_spec(step, name)->name);

	return value && (value->text == nullptr || value->text[0] != '\0');
}

void
step_require(const Step *step, const char *name)
{
	if (!step_has(step, name))
		missing_param(step, declared_spec(step, name));
}

ScriptValue *
step_param(const Step *step, const char *name)
{
	const ParamSpec *spec = declared_spec(step, name);
	ScriptValue *value = script_member(step->params, name);

	/* "" is a value for a string, and a blank form field for everything else. */
	bool is_blank = value == nullptr || (!step_has(step, name) && spec->type &&
										 strcmp(spec->type, PARAM_STRING) != 0);

	if (!is_blank)
		return value;
	if (spec->fallback == nullptr)
		return nullptr;

	value = palloc0_object(ScriptValue);
	value->kind = SCRIPT_STRING;
	value->text = spec->fallback;
	return value;
}

const char *
step_string(const Step *step, const char *name)
{
	return script_string(step_param(step, name), name);
}

bool
step_boolean(const Step *step, const char *name)
{
	return script_boolean(step_param(step, name), name);
}

double
step_number(const Step *step, const char *name)
{
	return script_number(step_param(step, name), name);
}

int64
step_integer(const Step *step, const char *name)
{
	return script_integer(step_param(step, name), name);
}

int
step_integer_between(const Step *step, const char *name, int min, int max)
{
	int64 value = step_integer(step, name);

	if (value < min || value > max)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" must be between %d and %d", name, min, max),
						errdetail("Its value is %lld.", (long long) value)));
	return (int) value;
}

List *
step_strings(const Step *step, const char *name)
{
	return script_strings(step_param(step, name), name);
}

List *
step_objects(const Step *step, const char *name)
{
	return script_objects(step_param(step, name), name);
}

int
step_choice(const Step *step, const char *name)
{
	const ParamSpec *spec = declared_spec(step, name);
	ScriptValue *value = step_param(step, name);

	if (value == nullptr)
		missing_param(step, spec);
	return script_choice(value, name, spec->choices);
}

bool
step_chose(const Step *step, const char *name, const char *choice)
{
	List *choices = split_choices(declared_spec(step, name)->choices);

	return strcmp(list_nth(choices, step_choice(step, name)), choice) == 0;
}

/*-------------------------------------------------------------------------
 * value.c
 *	  Reading and writing ScriptValue trees.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "script/value.h"
#include "util/suggest.h"

static void
append_json(StringInfo json, const ScriptValue *value)
{
	bool is_object = value->kind == SCRIPT_OBJECT;

	check_stack_depth();
	if (value->kind == SCRIPT_STRING)
		escape_json(json, value->text);
	else if (value->kind != SCRIPT_ARRAY && !is_object)
		appendStringInfoString(json, value->text);
	else
	{
		appendStringInfoChar(json, is_object ? '{' : '[');
		foreach_ptr(ScriptValue, item, value->items)
		{
			if (foreach_current_index(item) > 0)
				appendStringInfoChar(json, ',');
			if (is_object)
			{
				escape_json(json, item->key);
				appendStringInfoChar(json, ':');
			}
			append_json(json, item);
		}
		appendStringInfoChar(json, is_object ? '}' : ']');
	}
}

char *
script_to_json(const ScriptValue *value)
{
	StringInfoData json;

	initStringInfo(&json);
	append_json(&json, value);
	return json.data;
}

ScriptValue *
script_member(const ScriptValue *object, const char *key)
{
	if (object == nullptr || object->kind != SCRIPT_OBJECT)
		return nullptr;
	foreach_ptr(ScriptValue, member, object->items)
	{
		if (strcmp(member->key, key) == 0)
			return member->kind == SCRIPT_NULL ? nullptr : member;
	}
	return nullptr;
}

[[noreturn]] static void
wrong_kind(const ScriptValue *value, const char *name, const char *expected)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"%s\" must be %s", name, expected),
					errdetail("Its value is %s.", value->kind == SCRIPT_ARRAY ? "a list"
												  : value->kind == SCRIPT_OBJECT
													  ? "an object"
													  : script_to_json(value))));
}

/* The text of a scalar, or nullptr where a form would have been left blank. */
static const char *
scalar_text(const ScriptValue *value, const char *name, const char *expected)
{
	if (value == nullptr || value->kind == SCRIPT_NULL)
		return nullptr;
	if (value->text == nullptr)
		wrong_kind(value, name, expected);
	return value->text && value->text[0] ? value->text : nullptr;
}

const char *
script_string(const ScriptValue *value, const char *name)
{
	const char *text = scalar_text(value, name, "a string");

	return text ? text : "";
}

bool
script_boolean(const ScriptValue *value, const char *name)
{
	const char *text = scalar_text(value, name, "true or false");
	bool result = false;

	if (text && !parse_bool(text, &result))
		wrong_kind(value, name, "true or false");
	return result;
}

double
script_number(const ScriptValue *value, const char *name)
{
	const char *text = scalar_text(value, name, "a number");
	char *end;

	if (text == nullptr)
		return 0;

	double result = strtod(text, &end);

	if (*end != '\0' || !isfinite(result))
		wrong_kind(value, name, "a number");
	return result;
}

int64
script_integer(const ScriptValue *value, const char *name)
{
	const char *text = scalar_text(value, name, "an integer");
	char *end;

	if (text == nullptr)
		return 0;

	errno = 0;

	int64 result = strtoll(text, &end, 10);

	if (*end == '.')
		end += 1 + strspn(end + 1, "0");
	if (*end != '\0' || errno != 0)
		wrong_kind(value, name, "an integer");
	return result;
}

List *
script_items(const ScriptValue *value)
{
	if (value == nullptr || value->kind == SCRIPT_NULL)
		return NIL;
	return value->kind == SCRIPT_ARRAY ? value->items : list_make1((void *) value);
}

List *
script_strings(const ScriptValue *value, const char *name)
{
	List *strings = NIL;

	foreach_ptr(ScriptValue, item, script_items(value))
	{
		const char *text = scalar_text(item, name, "a list of strings");

		strings = lappend(strings, (void *) (text ? text : ""));
	}
	return strings;
}

List *
script_objects(const ScriptValue *value, const char *name)
{
	List *items = script_items(value);

	foreach_ptr(ScriptValue, item, items)
	{
		if (item->kind != SCRIPT_OBJECT)
			wrong_kind(item, name, "a list of objects");
	}
	return items;
}

List *
split_choices(const char *choices)
{
	List *names = NIL;

	for (const char *rest = choices; *rest;)
	{
		size_t length = strcspn(rest, "|");

		names = lappend(names, pnstrdup(rest, length));
		rest += length + (rest[length] == '|');
	}
	return names;
}

int
find_choice(const char *text, const char *name, const char *choices)
{
	List *names = split_choices(choices);

	foreach_ptr(char, choice, names)
	{
		if (pg_strcasecmp(choice, text) == 0)
			return foreach_current_index(choice);
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid value for \"%s\": \"%s\"", name, text),
					errdetail("Valid values are %s.", join_names(names)),
					errhint_nearest(text, names)));
}

int
script_choice(const ScriptValue *value, const char *name, const char *choices)
{
	return find_choice(script_string(value, name), name, choices);
}

static void
report_unknown_keys(int level, const ScriptValue *object, const char *name,
					const char *keys)
{
	List *known = split_choices(keys);

	if (object->kind != SCRIPT_OBJECT)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" must be an object", name),
						errdetail("Its value is %s.", script_to_json(object))));

	/* Dataiku's interface leaves keys of its own, which start with "$". */
	foreach_ptr(ScriptValue, member, object->items)
	{
		if (member->key[0] != '$' && name_position(known, member->key) < 0)
			ereport(level, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("unknown key \"%s\" in \"%s\"", member->key, name),
							errdetail("Valid keys are %s.", join_names(known)),
							errhint_nearest(member->key, known)));
	}
}

void
script_check_keys(const ScriptValue *object, const char *name, const char *keys)
{
	report_unknown_keys(ERROR, object, name, keys);
}

void
script_warn_of_keys(const ScriptValue *object, const char *name, const char *keys)
{
	report_unknown_keys(WARNING, object, name, keys);
}

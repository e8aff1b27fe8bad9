/*-------------------------------------------------------------------------
 * parse.c
 *	  JSON text to ScriptValue.  The only file that sees jansson.
 *
 * jansson's json_object() has the name of a server function, so it must never
 * be called, and no server header that declares it may be included here.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <jansson.h>

#include "miscadmin.h"

#include "script/value.h"

constexpr int MAX_JSON_MEGABYTES = 16;
constexpr int MAX_JSON_VALUES = 1'000'000;
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/*
 * jansson keeps a number's value but not its digits.  It does keep their order,
 * so the next number in the tree is the next one in the text.
 */
static char *
next_number(const char **rest)
{
	const char *c = *rest + strcspn(*rest, "\"-0123456789");

	while (*c == '"')
	{
		for (c++; *c != '"'; c++)
			c += *c == '\\';
		c += 1 + strcspn(c + 1, "\"-0123456789");
	}
	*rest = c + strspn(c, "+-.0123456789Ee");
	return pnstrdup(c, *rest - c);
}

static ScriptValue *
convert(json_t *json, const char *key, const char **rest)
{
	ScriptValue *value = palloc0_object(ScriptValue);
	const char *member_key;
	size_t index;
	json_t *item;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	value->key = key ? pstrdup(key) : nullptr;

	switch (json_typeof(json))
	{
		case JSON_OBJECT:
			value->kind = SCRIPT_OBJECT;
			json_object_foreach(json, member_key, item)
			{
				value->items = lappend(value->items, convert(item, member_key, rest));
			}
			break;
		case JSON_ARRAY:
			value->kind = SCRIPT_ARRAY;
			json_array_foreach(json, index, item)
			{
				value->items = lappend(value->items, convert(item, nullptr, rest));
			}
			break;
		case JSON_STRING:
			value->kind = SCRIPT_STRING;
			value->text = pstrdup(json_string_value(json));
			break;
		case JSON_INTEGER:
		case JSON_REAL:
			value->kind = SCRIPT_NUMBER;
			value->text = next_number(rest);
			break;
		case JSON_TRUE:
		case JSON_FALSE:
			value->kind = SCRIPT_BOOLEAN;
			value->text = json_is_true(json) ? "true" : "false";
			break;
		case JSON_NULL:
			value->kind = SCRIPT_NULL;
			value->text = "null";
			break;
	}
	return value;
}

ScriptValue *
script_parse_stored_json(const char *json, const char *what)
{
	json_error_t error;
	ScriptValue *volatile value = nullptr;

	if (strncmp(json, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		json += strlen(BYTE_ORDER_MARK);

	json_t *root = json_loads(
		json, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);

	if (root == nullptr)
	{
		/* The message quotes input, which jansson may cut inside a character. */
		for (char *c = error.text; *c; c++)
			if (IS_HIGHBIT_SET(*c))
				*c = '?';
		ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
						errmsg("%s is not valid JSON at line %d, column %d", what,
							   error.line, error.column),
						errdetail("The parser says: %s.", error.text)));
	}

	PG_TRY();
	{
		value = convert(root, nullptr, &json);
	}
	PG_FINALLY();
	{
		json_decref(root);
	}
	PG_END_TRY();
	return value;
}

/* Every value but the outermost follows a comma or an opening bracket. */
static int
count_values(const char *json)
{
	bool in_string = false;
	int count = 0;

	for (const char *c = json; *c; c++)
	{
		if (*c == '\\' && c[1] != '\0')
			c++;
		else if (*c == '"')
			in_string = !in_string;
		else if (!in_string)
			count += *c == ',' || *c == '[' || *c == '{';
	}
	return count;
}

ScriptValue *
script_parse_json(const char *json, const char *what)
{
	if (strlen(json) > MAX_JSON_MEGABYTES * 1024 * 1024)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("%s is larger than %d MB", what, MAX_JSON_MEGABYTES)));

	/* jansson takes hundreds of bytes for a value, and cannot be interrupted. */
	if (count_values(json) > MAX_JSON_VALUES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("%s has more than %d values", what, MAX_JSON_VALUES)));

	return script_parse_stored_json(json, what);
}

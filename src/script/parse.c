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

#include "common/shortest_dec.h"
#include "miscadmin.h"

#include "script/value.h"

#define MAX_JSON_MEGABYTES 16
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static ScriptValue *
convert(json_t *json, const char *key)
{
	ScriptValue *value = palloc0_object(ScriptValue);
	const char *member_key;
	size_t index;
	json_t *item;

	check_stack_depth();
	value->key = key ? pstrdup(key) : NULL;

	switch (json_typeof(json))
	{
		case JSON_OBJECT:
			value->kind = SCRIPT_OBJECT;
			json_object_foreach(json, member_key, item)
			{
				value->items = lappend(value->items, convert(item, member_key));
			}
			break;
		case JSON_ARRAY:
			value->kind = SCRIPT_ARRAY;
			json_array_foreach(json, index, item)
			{
				value->items = lappend(value->items, convert(item, NULL));
			}
			break;
		case JSON_STRING:
			value->kind = SCRIPT_STRING;
			value->text = pstrdup(json_string_value(json));
			break;
		case JSON_INTEGER:
			value->kind = SCRIPT_NUMBER;
			value->text = psprintf("%lld", (long long) json_integer_value(json));
			break;
		case JSON_REAL:
			value->kind = SCRIPT_NUMBER;
			value->text = double_to_shortest_decimal(json_real_value(json));
			if (strpbrk(value->text, ".e") == NULL)
				value->text = psprintf("%s.0", value->text);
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
script_parse_json(const char *json, const char *what)
{
	json_error_t error;
	ScriptValue *volatile value = NULL;

	if (strlen(json) > MAX_JSON_MEGABYTES * 1024 * 1024)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("%s is larger than %d MB", what, MAX_JSON_MEGABYTES)));

	if (strncmp(json, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		json += strlen(BYTE_ORDER_MARK);

	json_t *root = json_loads(json, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);

	if (root == NULL)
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
		value = convert(root, NULL);
	}
	PG_FINALLY();
	{
		json_decref(root);
	}
	PG_END_TRY();
	return value;
}

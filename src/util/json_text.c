/*-------------------------------------------------------------------------
 * json_text.c
 *	  Pieces of the JSON that the extension writes for itself.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/json.h"

#include "util/json_text.h"

char *
json_quoted(const char *text)
{
	StringInfoData json;

	initStringInfo(&json);
	escape_json(&json, text);
	return json.data;
}

void
append_json_names(StringInfo json, const List *names)
{
	appendStringInfoChar(json, '[');
	foreach_ptr(const char, name, names)
	{
		if (foreach_current_index(name) > 0)
			appendStringInfoChar(json, ',');
		escape_json(json, name);
	}
	appendStringInfoChar(json, ']');
}

void
append_json_member(StringInfo json, const char *key, const char *value)
{
	if (value == NULL)
		return;
	appendStringInfo(json, ",\"%s\":", key);
	escape_json(json, value);
}

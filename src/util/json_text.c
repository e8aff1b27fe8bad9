/*-------------------------------------------------------------------------
 * json_text.c
 *	  Pieces of the JSON that the extension writes for itself.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/json.h"

#include "util/json_text.h"

void
append_json_string(StringInfo out, const char *text, int length)
{
	static const char controls[] = "\b\f\n\r\t\"\\";
	static const char letters[] = "bfnrt\"\\";
	int copied = 0;

	appendStringInfoCharMacro(out, '"');
	for (int i = 0; i < length; i++)
	{
		unsigned char c = text[i];

		if (c >= ' ' && c != '"' && c != '\\')
			continue;

		const char *control = memchr(controls, c, sizeof(controls) - 1);

		appendBinaryStringInfo(out, text + copied, i - copied);
		if (control)
			appendBinaryStringInfo(out, (char[]){'\\', letters[control - controls]}, 2);
		else
			appendStringInfo(out, "\\u%04x", c);
		copied = i + 1;
	}
	appendBinaryStringInfo(out, text + copied, length - copied);
	appendStringInfoCharMacro(out, '"');
}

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
	if (value == nullptr)
		return;
	appendStringInfo(json, ",\"%s\":", key);
	escape_json(json, value);
}

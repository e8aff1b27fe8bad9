/*-------------------------------------------------------------------------
 * value_text.c
 *	  Values as text and JSON, written as Java writes them.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/builtins.h"

#include "formula/html.h"
#include "functions/common/cell_text.h"
#include "util/json_text.h"

static void
append_java_double(StringInfo out, double value)
{
	Decimal digits;

	if (!isfinite(value) || value == 0 || (fabs(value) >= 1e-3 && fabs(value) < 1e7))
	{
		append_double_text(out, value);
		return;
	}

	decimal_from_double(value, &digits);

	int exponent = digits.count + digits.exponent - 1;

	while (digits.digits[digits.count - 1] == '0')
		digits.count--;
	appendStringInfo(out, "%s%c.%.*sE%d", value < 0 ? "-" : "", digits.digits[0],
					 Max(digits.count - 1, 1), digits.count > 1 ? digits.digits + 1 : "0",
					 exponent);
}

static void
append_date_value(StringInfo out, Value date)
{
	date_append(out, value_to_date(date));
	if (date.kind == KIND_TIMESTAMP && !TIMESTAMP_NOT_FINITE(date.time) &&
		date.time % USECS_PER_SEC == 0)
		appendStringInfoString(out, ".000");
}

void
append_value(StringInfo out, Value value)
{
	switch (value.kind)
	{
		case KIND_STRING:
			append_slice(out, value_slice(value));
			break;
		case KIND_INTEGER:
			enlargeStringInfo(out, MAXINT8LEN + 1);
			out->len += pg_lltoa(value.integer, out->data + out->len);
			break;
		case KIND_DECIMAL:
			append_java_double(out, value.decimal);
			break;
		case KIND_NUMERIC:
			appendStringInfoString(out, DatumGetCString(DirectFunctionCall1(
											numeric_out, NumericGetDatum(value.numeric))));
			break;
		case KIND_BOOLEAN:
			appendStringInfoString(out, value.boolean ? "true" : "false");
			break;
		case KIND_DATE:
		case KIND_TIMESTAMP:
		case KIND_INSTANT:
			append_date_value(out, value);
			break;
		case KIND_ARRAY:
		case KIND_OBJECT:
			append_value_json(out, value);
			break;
		case KIND_ELEMENT:
			append_html(out, value.element);
			break;
		case KIND_REGEX:
			appendStringInfoString(out, value.regex->source);
			break;
		default:
			break;
	}
}

static void
append_container_json(StringInfo out, Value value)
{
	bool is_object = value.kind == KIND_OBJECT;

	check_stack_depth();
	appendStringInfoCharMacro(out, is_object ? '{' : '[');
	for (int i = 0; i < value.length; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (i > 0)
			appendStringInfoCharMacro(out, is_object && i % 2 ? ':' : ',');
		append_value_json(out, value.items[i]);
	}
	appendStringInfoCharMacro(out, is_object ? '}' : ']');
}

/* JSON has no NaN or infinities, so they are written as strings. */
static bool
is_json_literal(Value value)
{
	if (value.kind == KIND_NUMERIC)
		return !numeric_is_nan(value.numeric) && !numeric_is_inf(value.numeric);
	if (value.kind == KIND_DECIMAL)
		return isfinite(value.decimal);
	return value.kind == KIND_INTEGER || value.kind == KIND_BOOLEAN;
}

void
append_value_json(StringInfo out, Value value)
{
	if (value.kind & (KIND_ARRAY | KIND_OBJECT))
		append_container_json(out, value);
	else if (value.kind & KINDS_BLANK)
		appendStringInfoString(out, "null");
	else if (is_json_literal(value))
		append_value(out, value);
	else
	{
		value = value_text(value);
		append_json_string(out, value.text, value.length);
	}
}

Value
value_text(Value value)
{
	StringInfoData text;

	if (value.kind == KIND_STRING)
		return value;
	init_buffer(&text, EXPECTED_TEXT_LENGTH);
	append_value(&text, value);
	return buffer_value(&text);
}

char *
value_cstring(Value value)
{
	value = value_text(value);
	return pnstrdup(value.text, value.length);
}

Value
value_from_json(const JsonNode *node)
{
	Value items = array_value(nullptr, 0);

	switch (node->kind)
	{
		case JSON_KIND_NULL:
			return NULL_VALUE;
		case JSON_KIND_BOOLEAN:
			return boolean_value(node->text[0] == 't');
		case JSON_KIND_NUMBER:
			return auto_typed(node->text, node->length);
		case JSON_KIND_STRING:
			return string_value(node->text, node->length);
		default:
			break;
	}

	check_stack_depth();
	foreach_ptr(JsonNode, item, node->items)
	{
		if (node->kind == JSON_KIND_OBJECT)
			add_item(&items, cstring_value(item->key));
		add_item(&items, value_from_json(item));
	}
	return node->kind == JSON_KIND_OBJECT ? object_value(items) : items;
}

const char *
kind_name(Kinds kind)
{
	static const struct
	{
		Kinds kinds;
		const char *name;
	} names[] = {{KINDS_STRING, "string"}, {KINDS_NUMBER, "number"},
				 {KINDS_DATE, "date"},	   {KIND_BOOLEAN, "boolean"},
				 {KIND_ARRAY, "array"},	   {KIND_OBJECT, "object"},
				 {KIND_REGEX, "regex"},	   {KIND_ELEMENT, "element"}};

	for (size_t i = 0; i < lengthof(names); i++)
	{
		if (kind & names[i].kinds)
			return names[i].name;
	}
	return "null";
}

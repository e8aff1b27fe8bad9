/*-------------------------------------------------------------------------
 * value.c
 *	  Making, converting and comparing values.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/float.h"

#include "formula/value.h"
#include "functions/common/slice_map.h"

/* Up to this many members, comparing all keys is quicker than hashing them. */
constexpr int SMALL_OBJECT = 16;

Value
error_value(const char *format, ...)
{
	StringInfoData message;
	int needed;

	init_buffer(&message, 0);
	do
	{
		va_list args;

		va_start(args, format);
		needed = appendStringInfoVA(&message, format, args);
		va_end(args);
		enlargeStringInfo(&message, needed);
	} while (needed > 0);
	return (Value){.kind = KIND_ERROR, .text = message.data};
}

Value
cstring_value(const char *string)
{
	return string_value(string, strlen(string));
}

Value
copy_items(const Value *items, int count)
{
	Value copy = array_value(nullptr, 0);

	for (int i = 0; i < count; i++)
		add_item(&copy, items[i]);
	return copy;
}

static bool
same_bytes(Value a, Value b)
{
	return slice_equals(value_slice(a), value_slice(b));
}

Value *
object_find(Value object, Value key)
{
	for (int i = 0; i < object.length; i += 2)
	{
		if (same_bytes(object.items[i], key))
			return &object.items[i + 1];
	}
	return nullptr;
}

Value
object_value(Value pairs)
{
	Value object = {.kind = KIND_OBJECT, .items = pairs.items};
	SliceMap *members =
		pairs.length > 2 * SMALL_OBJECT ? slice_map_create(pairs.length / 2) : nullptr;

	for (int i = 0; i + 1 < pairs.length; i += 2)
	{
		Value key = pairs.items[i];
		Value *member =
			members ? slice_map_get(members, value_slice(key)) : object_find(object, key);

		if (member == nullptr)
		{
			object.items[object.length++] = key;
			member = &object.items[object.length++];
			if (members)
				slice_map_put(members, value_slice(key), member);
		}
		*member = pairs.items[i + 1];
	}
	return object;
}

bool
value_matches(Value value)
{
	if (value.kind & KINDS_NUMBER)
		return !value_equal(value, integer_value(0));
	return value_holds(value);
}

Numeric
value_numeric(Value number)
{
	if (number.kind == KIND_INTEGER)
		return int64_to_numeric(number.integer);
	if (number.kind != KIND_DECIMAL)
		return number.numeric;
	if (!isfinite(number.decimal))
		return DatumGetNumeric(
			DirectFunctionCall1(float8_numeric, Float8GetDatum(number.decimal)));

	/* The server's cast would keep only 15 digits. */
	Decimal digits;

	decimal_from_double(number.decimal, &digits);
	decimal_trim(&digits);
	return decimal_to_numeric(&digits);
}

Value
truncated(Value number)
{
	if (number.kind == KIND_INTEGER)
		return number;
	if (number.kind == KIND_DECIMAL)
		return fabs(number.decimal) < -(double) PG_INT64_MIN
				   ? integer_value((int64) number.decimal)
				   : OUT_OF_RANGE;

	Decimal digits;
	int64 integer;

	if (!decimal_from_numeric(NumericGetDatum(number.numeric), &digits))
		return OUT_OF_RANGE;
	decimal_round(&digits, 0, digits.negative ? ROUND_CEILING : ROUND_FLOOR);
	return decimal_to_integer(&digits, &integer) ? integer_value(integer) : OUT_OF_RANGE;
}

Value
value_from_date(DateValue date)
{
	static const Kinds kinds[] = {[DATE_ONLY] = KIND_DATE,
								  [DATE_NO_ZONE] = KIND_TIMESTAMP,
								  [DATE_INSTANT] = KIND_INSTANT};

	return date_value(kinds[date.kind], date.time);
}

DateValue
value_to_date(Value date)
{
	if (date.kind == KIND_DATE)
		return (DateValue){DATE_ONLY, date.time};
	return (DateValue){date.kind == KIND_INSTANT ? DATE_INSTANT : DATE_NO_ZONE, date.time};
}

Value
value_date(Value value)
{
	DateValue date;

	if (value.kind & KINDS_DATE)
		return value;
	if (value.kind == KIND_STRING && date_read(value.text, value.length, &date))
		return value_from_date(date);
	return (Value){.kind = KIND_ERROR, .text = "expected a date"};
}

#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

/* As SQL orders them: in double precision if either is, and with NaN last. */
static int
order_numbers(Value a, Value b)
{
	if (a.kind == KIND_INTEGER && b.kind == KIND_INTEGER)
		return THREE_WAY(a.integer, b.integer);
	if (a.kind == KIND_DECIMAL || b.kind == KIND_DECIMAL)
	{
		double left = value_double(a);
		double right = value_double(b);

		return float8_gt(left, right) - float8_lt(left, right);
	}
	return DatumGetInt32(DirectFunctionCall2(numeric_cmp, NumericGetDatum(value_numeric(a)),
											 NumericGetDatum(value_numeric(b))));
}

bool
value_order(Value a, Value b, int *order)
{
	if ((a.kind & KINDS_NUMBER) && (b.kind & KINDS_NUMBER))
		*order = order_numbers(a, b);
	else if (a.kind == KIND_STRING && b.kind == KIND_STRING)
		*order = slice_compare(value_slice(a), value_slice(b));
	else if ((a.kind | b.kind) & KINDS_DATE)
	{
		a = value_date(a);
		b = value_date(b);
		if (a.kind == KIND_ERROR || b.kind == KIND_ERROR)
			return false;
		*order = THREE_WAY(a.time, b.time);
	}
	else
		return false;
	return true;
}

static bool
containers_equal(Value a, Value b)
{
	check_stack_depth();
	if (a.length != b.length)
		return false;

	for (int i = 0; i < a.length; i++)
	{
		const Value *other = &b.items[i];

		CHECK_FOR_INTERRUPTS();
		if (a.kind == KIND_OBJECT)
		{
			other = same_bytes(a.items[i], *other) ? other + 1 : object_find(b, a.items[i]);
			i++;
		}
		if (other == nullptr || !value_equal(a.items[i], *other))
			return false;
	}
	return true;
}

bool
value_equal(Value a, Value b)
{
	int order;

	if (a.kind == KIND_STRING && b.kind == KIND_STRING)
		return same_bytes(a, b);

	/* SQL's NULL is the one way that a typed column has to be null or "". */
	if ((a.kind | b.kind) & KINDS_SQL_NULL)
		return is_blank(a) && is_blank(b);
	if (value_order(a, b, &order))
		return order == 0;
	if (a.kind != b.kind)
		return false;

	switch (a.kind)
	{
		case KIND_BOOLEAN:
			return a.boolean == b.boolean;
		case KIND_ARRAY:
		case KIND_OBJECT:
			return containers_equal(a, b);
		case KIND_ELEMENT:
			return a.element == b.element;
		case KIND_REGEX:
			return strcmp(a.regex->source, b.regex->source) == 0;
		default:
			return a.kind == KIND_NULL;
	}
}

/* An object's members may come in any order, so their hashes are added up. */
static uint32
container_hash(Value container)
{
	int group = container.kind == KIND_OBJECT ? 2 : container.length;
	uint32 total = 0;

	check_stack_depth();
	for (int first = 0; first < container.length; first += group)
	{
		uint32 hash = 0;

		CHECK_FOR_INTERRUPTS();
		for (int i = first; i < first + group; i++)
			hash = hash_combine(hash, value_hash(container.items[i]));
		total += murmurhash32(hash);
	}
	return total;
}

uint32
value_hash(Value value)
{
	if (value.kind & (KIND_ARRAY | KIND_OBJECT))
		return container_hash(value);
	if (value.kind & KINDS_NUMBER)
		return DatumGetUInt32(
			DirectFunctionCall1(hashfloat8, Float8GetDatum(value_double(value))));
	if (value.kind & KINDS_DATE)
		return hash_bytes((const unsigned char *) &value.time, sizeof(Timestamp));
	if (value.kind & KINDS_NOTHING)
		return 0;

	Value text = value_text(value);

	return hash_bytes((const unsigned char *) text.text, text.length);
}

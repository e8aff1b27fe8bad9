/*-------------------------------------------------------------------------
 * value.h
 *	  The values of the formula language.
 *
 * A value is small and passed by copy.  What it points to is never changed, so
 * slices and elements are shared freely.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_VALUE_H
#define PREPARE_FORMULA_VALUE_H

#include "utils/builtins.h"
#include "utils/numeric.h"

#include "functions/common/slice.h"
#include "functions/dates/date.h"
#include "functions/json/json_tree.h"
#include "functions/numbers/number.h"

/* A value has one kind.  An expression has the set of kinds that it may give. */
typedef uint32 Kinds;

constexpr Kinds KIND_NULL = 0x00001;
constexpr Kinds KIND_ERROR = 0x00002;
constexpr Kinds KIND_MISSING = 0x00004; /* the NULL in a typed column */
constexpr Kinds KIND_UNDEFINED =
	0x00008; /* a computed SQL NULL: from one, or with a reason */
constexpr Kinds KIND_STRING = 0x00010;
constexpr Kinds KIND_INTEGER = 0x00020;
constexpr Kinds KIND_DECIMAL = 0x00040;
constexpr Kinds KIND_NUMERIC = 0x00080; /* exact, from a numeric column */
constexpr Kinds KIND_BOOLEAN = 0x00100;
constexpr Kinds KIND_DATE = 0x00200;
constexpr Kinds KIND_TIMESTAMP = 0x00400;
constexpr Kinds KIND_INSTANT = 0x00800;
constexpr Kinds KIND_ARRAY = 0x01000;
constexpr Kinds KIND_OBJECT = 0x02000;
constexpr Kinds KIND_REGEX = 0x04000;
constexpr Kinds KIND_ELEMENT = 0x08000;

/* Only in sets */
constexpr Kinds KIND_EMPTY = 0x10000; /* a string that is known to be "" */
constexpr Kinds KIND_NAN =
	0x20000; /* the decimal may come from outside a function's domain */

/* Only between two arithmetic operators: an integer beyond 64 bits, held as a numeric. */
constexpr Kinds KIND_WIDE = 0x40000;

constexpr Kinds KINDS_SQL_NULL = KIND_MISSING | KIND_UNDEFINED;
constexpr Kinds KINDS_NOTHING = KIND_NULL | KINDS_SQL_NULL;
constexpr Kinds KINDS_BLANK = KINDS_NOTHING | KIND_EMPTY | KIND_ERROR; /* stored as NULL */
constexpr Kinds KINDS_KEEPING =
	KIND_NULL | KIND_ERROR | KIND_UNDEFINED; /* leave a cell as it was */
constexpr Kinds KINDS_STRING = KIND_STRING | KIND_EMPTY;
constexpr Kinds KINDS_NUMBER = KIND_INTEGER | KIND_DECIMAL | KIND_NUMERIC | KIND_NAN;
constexpr Kinds KINDS_DATE = KIND_DATE | KIND_TIMESTAMP | KIND_INSTANT;
constexpr Kinds KINDS_CELL = KIND_STRING | KIND_INTEGER | KIND_DECIMAL;
constexpr Kinds KINDS_JSON =
	KINDS_CELL | KIND_NULL | KIND_BOOLEAN | KIND_ARRAY | KIND_OBJECT;
constexpr Kinds KINDS_ANY = KINDS_JSON | KINDS_SQL_NULL | KIND_NUMERIC | KIND_NAN |
							KINDS_DATE | KIND_REGEX | KIND_ELEMENT;

typedef struct Value
{
	Kinds kind;
	int length; /* bytes of text, or items: an object has two for each member */
	union
	{
		const char *text; /* no terminator, except in an error's message */
		int64 integer;
		double decimal;
		Numeric numeric;
		bool boolean;
		Timestamp time;		 /* of all three date kinds, as UTC */
		struct Value *items; /* an object's alternate key and value */
		struct RegexLiteral *regex;
		struct HtmlNode *element;
	};
} Value;

typedef struct RegexLiteral
{
	const char *source;
	struct Regex *compiled;
} RegexLiteral;

#define NULL_VALUE ((Value) {.kind = KIND_NULL})
#define MISSING_VALUE ((Value) {.kind = KIND_MISSING})
#define EMPTY_VALUE string_value("", 0)

#define string_value(bytes, size)                                                          \
	((Value) {.kind = KIND_STRING, .length = (size), .text = (bytes)})
#define integer_value(number) ((Value) {.kind = KIND_INTEGER, .integer = (number)})
#define decimal_value(number) ((Value) {.kind = KIND_DECIMAL, .decimal = (number)})
#define numeric_value(number) ((Value) {.kind = KIND_NUMERIC, .numeric = (number)})
#define boolean_value(truth) ((Value) {.kind = KIND_BOOLEAN, .boolean = (truth)})
#define date_value(date_kind, moment) ((Value) {.kind = (date_kind), .time = (moment)})
#define undefined_value(reason) ((Value) {.kind = KIND_UNDEFINED, .text = (reason)})
#define array_value(elements, count)                                                       \
	((Value) {.kind = KIND_ARRAY, .length = (count), .items = (elements)})

#define OUT_OF_RANGE undefined_value("number out of range")
#define DATE_OUT_OF_RANGE undefined_value("date out of range")
#define ZERO_DIVISOR undefined_value("division by zero")

extern Value error_value(const char *format, ...) pg_attribute_printf(1, 2);
extern Value cstring_value(const char *string);

static inline Value
slice_value(Slice slice)
{
	return string_value(slice.data, slice.length);
}

static inline Slice
value_slice(Value string)
{
	return (Slice) {string.text, string.length};
}

/* For a buffer of unknown length.  Growing one costs more than room to spare. */
constexpr int EXPECTED_TEXT_LENGTH = 100;

#define buffer_value(buffer) slice_value(slice_of_buffer(buffer))

constexpr int FIRST_ARRAY_SIZE = 8;

/*
 * Arrays grow from array_value(nullptr, 0), by this function only.  The room is the
 * length rounded up to a power of two, so it need not be stored.
 */
static inline void
add_item(Value *array, Value item)
{
	int length = array->length;

	CHECK_FOR_INTERRUPTS();
	if (length == 0)
		array->items = palloc_array(Value, FIRST_ARRAY_SIZE);
	else if (length >= FIRST_ARRAY_SIZE && (length & (length - 1)) == 0)
		array->items = repalloc(array->items, sizeof(Value) * 2 * length);
	array->items[array->length++] = item;
}

/* A new array with the same items, which the caller may change. */
extern Value copy_items(const Value *items, int count);

/*
 * Turns a new array of alternating keys and values into an object, in place.  A
 * repeated key has its last value.
 */
extern Value object_value(Value pairs);
extern Value *object_find(Value object, Value key);

/* What a cell's text stands for: an integer, a decimal or itself. */
static inline Value
auto_typed(const char *text, int length)
{
	int64 integer;
	double decimal;

	/* Digits, signs and the point all sort at or before '9'. */
	if (length == 0 || (unsigned char) text[0] > '9')
		return string_value(text, length);

	switch (parse_plain_number(text, length, &integer, &decimal))
	{
		case NUMBER_INTEGER:
			return integer_value(integer);
		case NUMBER_DECIMAL:
			return decimal_value(decimal);
		default:
			return string_value(text, length);
	}
}

static inline bool
is_blank(Value value)
{
	return (value.kind & KINDS_BLANK) || (value.kind == KIND_STRING && value.length == 0);
}

static inline bool
is_failure(Value value)
{
	return (value.kind & (KIND_ERROR | KIND_UNDEFINED)) != 0;
}

/* Ignoring the case of ASCII letters */
static inline bool
string_is(Value value, const char *word)
{
	return value.kind == KIND_STRING && slice_is_word(value_slice(value), word);
}

/* As a condition */
static inline bool
value_holds(Value value)
{
	return value.kind == KIND_BOOLEAN ? value.boolean : string_is(value, "true");
}

extern bool value_matches(Value value); /* as a filter: numbers count too */

/* For numbers.  A numeric that is too large for a double gives an infinity. */
static inline double
value_double(Value number)
{
	if (number.kind == KIND_DECIMAL)
		return number.decimal;
	if (number.kind == KIND_INTEGER)
		return (double) number.integer;
	return DatumGetFloat8(
		DirectFunctionCall1(numeric_float8_no_overflow, NumericGetDatum(number.numeric)));
}

extern Numeric value_numeric(Value number);
extern Value truncated(Value number); /* an integer, or undefined */

/* A date, or a string that holds one; else an error. */
extern Value value_date(Value value);
extern Value value_from_date(DateValue date);
extern DateValue value_to_date(Value date);

/* Are they all numbers, all strings or all dates? */
static inline bool
have_one_order(Kinds kinds)
{
	return !(kinds & ~KINDS_NUMBER) || !(kinds & ~KINDS_STRING) || !(kinds & ~KINDS_DATE);
}

/* Can the two be ordered?  If so, *order is below, at or above zero. */
extern bool value_order(Value a, Value b, int *order);
extern bool value_equal(Value a, Value b);

/* Alike for equal values, except that a string differs from a date and from NULL. */
extern uint32 value_hash(Value value);

/* In value_text.c */
extern void append_value(StringInfo out, Value value);
extern void append_value_json(StringInfo out, Value value);
extern Value value_text(Value value);
extern char *value_cstring(Value value);
extern Value value_from_json(const JsonNode *node);
extern const char *kind_name(Kinds kind);

#endif

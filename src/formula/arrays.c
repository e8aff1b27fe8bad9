/*-------------------------------------------------------------------------
 * arrays.c
 *	  Functions on arrays, and those that take a string or an array alike.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "formula/function.h"

constexpr Kinds KINDS_SEQUENCE =
	KINDS_STRING | KINDS_NUMBER | KIND_BOOLEAN | KINDS_DATE | KIND_ARRAY;

static Value
call_array(const Call *call)
{
	return copy_items(call->args, call->count);
}

static void
infer_array(Term *term)
{
	for (int i = 0; i < term->count; i++)
		term->elements |= term->args[i]->kinds & ~KIND_ERROR;
}

static void
infer_same_elements(Term *term)
{
	term->elements = element_kinds(term->args[0]);
}

static Value
call_array_index_of(const Call *call)
{
	for (int i = 0; i < call->args[0].length; i++)
	{
		if (value_equal(call->args[0].items[i], call->args[1]))
			return integer_value(i);
	}
	return integer_value(-1);
}

static Value
call_array_contains(const Call *call)
{
	return boolean_value(call_array_index_of(call).integer >= 0);
}

/* By a hash table with open addressing, which is never more than half full. */
static Value
call_array_dedup(const Call *call)
{
	typedef struct Slot
	{
		uint32 hash;
		int number; /* of the item that is kept, from 1; 0 for a free slot */
	} Slot;

	Value array = call->args[0];
	Value kept = array_value(nullptr, 0);
	uint32 size = pg_nextpower2_32(2 * array.length + 1);
	Slot *slots = palloc0_array(Slot, size);

	for (int i = 0; i < array.length; i++)
	{
		uint32 hash = value_hash(array.items[i]);
		uint32 at = hash & (size - 1);

		CHECK_FOR_INTERRUPTS();
		while (slots[at].number > 0 &&
			   !(slots[at].hash == hash &&
				 value_equal(kept.items[slots[at].number - 1], array.items[i])))
			at = (at + 1) & (size - 1);
		if (slots[at].number > 0)
			continue;
		add_item(&kept, array.items[i]);
		slots[at] = (Slot){hash, kept.length};
	}
	return kept;
}

static Value
call_array_length(const Call *call)
{
	return integer_value(call->args[0].length);
}

static Value
call_array_reverse(const Call *call)
{
	Value reversed = array_value(nullptr, 0);

	for (int i = call->args[0].length - 1; i >= 0; i--)
		add_item(&reversed, call->args[0].items[i]);
	return reversed;
}

/* Nulls go last. */
static int
compare_elements(const void *a, const void *b)
{
	Value left = *(const Value *) a;
	Value right = *(const Value *) b;
	int order;

	CHECK_FOR_INTERRUPTS();
	if (value_order(left, right, &order))
		return order;
	return ((left.kind & KINDS_NOTHING) != 0) - ((right.kind & KINDS_NOTHING) != 0);
}

static Value
call_array_sort(const Call *call)
{
	Value sorted = copy_items(call->args[0].items, call->args[0].length);
	Kinds kinds = 0;

	for (int i = 0; i < sorted.length; i++)
		kinds |= sorted.items[i].kind & ~KINDS_NOTHING;
	if (!have_one_order(kinds))
		return error_value("arraySort: expected only numbers, only strings or only dates");
	if (sorted.length > 1)
		qsort(sorted.items, sorted.length, sizeof(Value), compare_elements);
	return sorted;
}

static Value
call_join(const Call *call)
{
	Value array = call->args[0];
	StringInfoData out;
	bool is_first = true;

	init_buffer(&out, EXPECTED_TEXT_LENGTH);
	for (int i = 0; i < array.length; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (array.items[i].kind & (KIND_NULL | KIND_UNDEFINED))
			continue;
		if (!is_first)
			append_slice(&out, TEXT_ARG(1));
		append_value(&out, array.items[i]);
		is_first = false;
	}
	return buffer_value(&out);
}

/* An array stays one; all else that has a text becomes a string. */
static Value
as_sequence(const Call *call)
{
	Value value = call->args[0];

	if (!(value.kind & KINDS_SEQUENCE))
		return error_value("%s: expected a string or an array, got %s",
						   call->term->function->name, kind_name(value.kind));
	return value.kind == KIND_ARRAY ? value : value_text(value);
}

static int
sequence_length(Value sequence)
{
	return sequence.kind == KIND_ARRAY ? sequence.length
									   : string_length(value_slice(sequence));
}

static Value
call_length(const Call *call)
{
	if (call->args[0].kind == KIND_OBJECT)
		return integer_value(call->args[0].length / 2);

	Value sequence = as_sequence(call);

	return is_failure(sequence) ? sequence : integer_value(sequence_length(sequence));
}

static void
infer_length(Term *term)
{
	if (term->args[0]->kinds & ~(KINDS_SEQUENCE | KINDS_SQL_NULL))
		term->kinds |= KIND_ERROR;
}

static int
clamped_position(int64 position, int length)
{
	return (int) (position < 0 ? Max(position + length, 0) : Min(position, length));
}

static Value
sequence_range(Value sequence, int64 from, int64 to)
{
	/* A string's bytes are as good a bound, unless a position counts from its end. */
	int length = from < 0 || to < 0 ? sequence_length(sequence) : sequence.length;
	int start = clamped_position(from, length);
	int end = Max(clamped_position(to, length), start);

	if (sequence.kind == KIND_STRING)
		return slice_value(string_range(value_slice(sequence), start, end));
	return array_value(end > start ? sequence.items + start : nullptr, end - start);
}

static Value
call_slice(const Call *call)
{
	if (call->args[0].kind == KIND_NULL)
		return NULL_VALUE;

	Value sequence = as_sequence(call);

	if (is_failure(sequence))
		return sequence;
	return sequence_range(sequence, call->args[1].integer,
						  call->count > 2 ? call->args[2].integer : PG_INT64_MAX);
}

static void
infer_slice(Term *term)
{
	Kinds sequence = term->args[0]->kinds;

	infer_length(term);
	term->kinds |= sequence & (KIND_ARRAY | KIND_NULL);
	if (sequence & KINDS_SEQUENCE & ~KIND_ARRAY)
		term->kinds |= KIND_STRING;
	term->elements = term->args[0]->elements;
}

static Value
get_member(const Call *call)
{
	Value key = convert_argument(call->args[1], 's');
	const Value *member = is_failure(key) ? &key : object_find(call->args[0], key);

	if (call->count > 2 && !is_failure(key) && (member == nullptr || is_blank(*member)))
		return call->args[2];
	return member ? *member : NULL_VALUE;
}

static Value
position_argument(const Call *call, int number)
{
	Value position = convert_argument(call->args[number], 'i');

	return position.kind == KIND_ERROR ? error_value("get: %s", position.text) : position;
}

static Value
call_get(const Call *call)
{
	if (call->args[0].kind == KIND_OBJECT)
		return get_member(call);
	if (call->args[0].kind == KIND_NULL)
		return NULL_VALUE;

	Value sequence = as_sequence(call);

	if (is_failure(sequence))
		return sequence;

	Value from = position_argument(call, 1);

	if (is_failure(from))
		return from;
	if (call->count > 2)
	{
		Value to = position_argument(call, 2);

		return is_failure(to) ? to : sequence_range(sequence, from.integer, to.integer);
	}

	int length = sequence_length(sequence);
	int64 index = from.integer + (from.integer < 0 ? length : 0);

	if (index < 0 || index >= length)
		return NULL_VALUE;
	return sequence.kind == KIND_ARRAY ? sequence.items[index]
									   : sequence_range(sequence, index, index + 1);
}

static void
infer_get(Term *term)
{
	for (int i = 1; i < term->count; i++)
		term->kinds |= argument_failures(term->args[i], 'i');
	infer_slice(term);

	if (term->count == 2)
	{
		term->kinds = (term->kinds & ~KIND_ARRAY) | term->elements | KIND_NULL;
		term->elements = KINDS_ANY;
	}
	if (term->args[0]->kinds & KIND_OBJECT)
	{
		term->kinds |= KINDS_ANY;
		term->elements = KINDS_ANY;
	}
}

/* clang-format off */
const Function array_functions[] = {
	{"[]", "|?*", KIND_ARRAY, call_array, .infer = infer_array},
	{"arrayContains", "a?", KIND_BOOLEAN, call_array_contains,
	 DOC("arrayContains(array, x)", "Whether an element equals `x`.", "arrayContains([\"a\", \"b\"], \"b\")")},
	{"arrayDedup", "a", KIND_ARRAY, call_array_dedup, .infer = infer_same_elements,
	 DOC("arrayDedup(array)", "The array without repeats, in order of first appearance.", "arrayDedup([2, 1, 2])")},
	{"arrayIndexOf", "a?", KIND_INTEGER, call_array_index_of,
	 DOC("arrayIndexOf(array, x)", "The first position of `x`, or -1.", "arrayIndexOf([5, 6], 6)")},
	{"arrayLen", "a", KIND_INTEGER, call_array_length,
	 DOC("arrayLen(array)", "The number of elements.", "arrayLen(\"[4, [5, 6]]\")")},
	{"arrayReverse", "a", KIND_ARRAY, call_array_reverse, .infer = infer_same_elements,
	 DOC("arrayReverse(array)", "The elements from last to first.", "arrayReverse([\"a\", \"b\"])")},
	{"arraySort", "a", KIND_ARRAY | KIND_ERROR, call_array_sort, .infer = infer_same_elements,
	 DOC("arraySort(array)", "Numbers, strings or dates in ascending order. A mix is an error.", "arraySort([10, 9, 2.5])")},
	{"get", "xx|?", 0, call_get, .infer = infer_get,
	 DOC("get(x, from, [to])", "An element or a character; with `to`, a range. On an object, `get(object, key, [default])` gives a member. The same as `x[...]`.", "get([7, 8, 9], -1)")},
	{"join", "as", KIND_STRING, call_join,
	 DOC("join(array, separator)", "The elements as one string. Nulls are left out.", "join([1, null, 2], \"+\")")},
	{"length", "x", KIND_INTEGER, call_length, .infer = infer_length,
	 DOC("length(x)", "The number of characters in a string, or of elements in an array.", "length(\"crème\")")},
	{"slice", "xi|i", 0, call_slice, .infer = infer_slice,
	 DOC("slice(x, from, [to])", "Part of an array or a string. Negative positions count from the end.", "slice([1, 2, 3, 4], 1, -1)")},
	{"substring", "xi|i", 0, call_slice, .infer = infer_slice,
	 DOC("substring(x, from, [to])", "The same as `slice`.", "substring(\"2024-03-09\", 0, 4)")},
	{}
};
/* clang-format on */

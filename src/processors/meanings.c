/*-------------------------------------------------------------------------
 * meanings.c
 *	  Processors that test cells against a meaning, or translate them by one.
 *
 * The test is on a cell's text.  Where the column's type settles it, built-in
 * SQL gives the same answer without making that text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "compiler/processor.h"
#include "functions/common/slice_map.h"
#include "functions/text/regex.h"
#include "functions/types/meaning.h"
#include "processors/actions.h"
#include "processors/user_meaning.h"
#include "sqlgen/match.h"
#include "util/suggest.h"

/* With more keys, a hash table beats a CASE. */
constexpr int MAX_CASE_KEYS = 6;

typedef struct Validity
{
	const Step *step;
	MeaningCode code;
	const UserMeaning *definition; /* nullptr for a built-in meaning */
	bool empty_is_invalid;
} Validity;

static SqlExpr *
is_outside(SqlExpr *value, SqlExpr *low, SqlExpr *high)
{
	return sql_or(list_make2(sql_compare(value, "<", low), sql_compare(value, ">", high)));
}

/* A step that removes invalid rows would leave none, which is seldom what was meant. */
static SqlExpr *
is_never_valid(SqlExpr *cell, MeaningCode code)
{
	ereport(WARNING, (errcode(ERRCODE_DATATYPE_MISMATCH),
					  errmsg("no value of type %s is valid for meaning \"%s\"",
							 format_type_be(cell->typid), builtin_meanings[code].id),
					  errhint("prepare.profile() shows the meaning of each column.")));
	return cell_is_filled(cell);
}

static SqlExpr *
invalid_integer(SqlExpr *cell, MeaningCode code)
{
	if (code == MEANING_INTEGER || code == MEANING_DECIMAL || code == MEANING_DECIMAL_COMMA)
		return sql_boolean(false);
	if (code == MEANING_BOOLEAN)
		return is_outside(cell, sql_integer(0), sql_integer(1));
	return nullptr;
}

/* The standard forms have a year of four digits, from 1 BC. */
static SqlExpr *
invalid_temporal(SqlExpr *cell, MeaningCode code)
{
	static const struct
	{
		CellClass class;
		MeaningCode code;
		Oid typid;
		const char *first;
		const char *last;
	} forms[] = {
		{CELL_DATE, MEANING_DATE_ONLY, DATEOID, "0001-01-01 BC", "9999-12-31"},
		{CELL_TIMESTAMP, MEANING_DATE_NO_ZONE, TIMESTAMPOID, "0001-01-01 BC",
		 "9999-12-31 23:59:59.999999"},
		{CELL_TIMESTAMPTZ, MEANING_DATE_INSTANT, TIMESTAMPTZOID, "0001-01-01 00:00+00 BC",
		 "9999-12-31 23:59:59.999999+00"},
	};
	bool is_standard_date = false;

	for (size_t i = 0; i < lengthof(forms); i++)
	{
		if (forms[i].code == code && forms[i].class == cell_class(cell))
			return is_outside(cell, sql_literal(forms[i].first, forms[i].typid),
							  sql_literal(forms[i].last, forms[i].typid));
		is_standard_date |= forms[i].code == code;
	}
	return is_standard_date ? is_never_valid(cell, code) : nullptr;
}

/* nullptr if the type does not settle it.  NaN sorts above every number. */
static SqlExpr *
invalid_by_type(SqlExpr *cell, MeaningCode code)
{
	CellClass class = cell_class(cell);

	if (cell_is_number(cell) && (code == MEANING_LATITUDE || code == MEANING_LONGITUDE))
	{
		int limit = code == MEANING_LATITUDE ? 90 : 180;

		return is_outside(cell, sql_integer(-limit), sql_integer(limit));
	}
	if (class == CELL_INTEGER)
		return invalid_integer(cell, code);
	if (class == CELL_FLOAT && code == MEANING_DECIMAL)
		return sql_compare(sql_call(FLOAT8OID, "abs", sql_cast(cell, FLOAT8OID)),
						   ">=", sql_literal("Infinity", FLOAT8OID));
	if (class == CELL_FLOAT && code == MEANING_INTEGER)
		return is_never_valid(cell, code);
	if (class == CELL_BOOLEAN && code == MEANING_BOOLEAN)
		return sql_boolean(false);
	return cell_is_temporal(cell) ? invalid_temporal(cell, code) : nullptr;
}

static SqlExpr *
invalid_for_builtin(SqlExpr *cell, MeaningCode code)
{
	const Meaning *meaning = &builtin_meanings[code];
	SqlExpr *invalid = meaning->accepts ? invalid_by_type(cell, code) : sql_boolean(false);

	return invalid ? invalid
				   : sql_not(sql_call(BOOLOID, "prepare.is_valid", cell_text(cell),
									  sql_string(meaning->id)));
}

static SqlExpr *
invalid_for_definition(SqlExpr *cell, const UserMeaning *meaning, const Step *step)
{
	MatchMode mode = {MATCHING_FULL_STRING, meaning->normalization, step};
	List *values = list_concat_copy(meaning->values, meaning->labels);

	if (meaning->kind == KIND_DECLARATIVE)
		return sql_boolean(false);
	if (meaning->kind == KIND_PATTERN)
	{
		mode.matching = MATCHING_PATTERN;
		values = NIL;
		foreach_ptr(const char, pattern, meaning->values)
		{
			/* On its own first, so that an error shows it as it was written. */
			regex_compile(pattern, 0);
			values = lappend(values, psprintf("\\A(?:%s)\\z", pattern));
		}
	}
	return sql_and(
		list_make2(cell_is_filled(cell), sql_is_not_true(match_any(cell, values, mode))));
}

static SqlExpr *
cell_is_invalid(SqlExpr *cell, void *context)
{
	const Validity *validity = context;
	SqlExpr *invalid =
		validity->definition
			? invalid_for_definition(cell, validity->definition, validity->step)
			: invalid_for_builtin(cell, validity->code);

	return validity->empty_is_invalid ? sql_or(list_make2(cell_is_empty(cell), invalid))
									  : invalid;
}

/* A script names its meanings without defining them, so this is missing reference data. */
static void
refuse_undefined(Pipeline *pipeline, const char *id)
{
	const char *nearest =
		nearest_name(id, list_concat(builtin_meaning_names(), user_meaning_ids()));

	step_unsupported(
		pipeline, psprintf("meaning \"%s\" is not defined", id),
		nearest
			? psprintf("Perhaps you meant \"%s\".", nearest)
			: "Define it in the table prepare.meanings, or use one of prepare.builtin_meanings.");
}

/* False if the step cannot run.  A definition hides a built-in meaning of its name. */
static bool
read_validity(Pipeline *pipeline, const Step *step, Validity *validity)
{
	const char *id = step_string(step, "type");

	validity->step = step;
	validity->definition = user_meaning_read(id);
	validity->empty_is_invalid = step_boolean(step, "considerEmptyAsInvalid");
	if (validity->definition || meaning_find(id, &validity->code))
		return true;
	refuse_undefined(pipeline, id);
	return false;
}

static void
compile_bad_type(Pipeline *pipeline, const Step *step)
{
	Validity validity;

	if (read_validity(pipeline, step, &validity))
		apply_cell_action(pipeline, cell_is_invalid, &validity);
}

static void
compile_split_invalid(Pipeline *pipeline, const Step *step)
{
	Validity validity;

	if (!read_validity(pipeline, step, &validity))
		return;

	Column *column = step_column(pipeline, "column");
	const char *output = step_string(step, "invalidColumn");
	SqlExpr *cell = column->value;
	SqlExpr *invalid = sql_shared(cell_is_invalid(cell, &validity));

	if (column_target(pipeline, output) == column)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("\"invalidColumn\" must differ from \"column\""),
			 errhint(
				 "To empty the invalid cells in place, use FilterOnBadType with the action CLEAR_CELL.")));
	column_update(pipeline, column, sql_if(sql_is_not_true(invalid), cell, nullptr));
	column_write(pipeline, output, sql_if(invalid, cell_or_null(cell), nullptr), column);
}

/* Keys, as they are compared, alternating with their labels.  Empty labels are left out. */
static List *
translation_pairs(const UserMeaning *mapping, const SqlExpr *cell)
{
	SliceMap *labels = slice_map_create(list_length(mapping->values));
	List *pairs = NIL;

	foreach_ptr(const char, value, mapping->values)
	{
		char *label = list_nth(mapping->labels, foreach_current_index(value));
		const char *key = match_key_of(match_spelling(cell, value), mapping->normalization);
		const char *other = slice_map_get(labels, slice_of_cstring(key));

		if (other && strcmp(other, label) != 0)
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				 errmsg("meaning \"%s\" has two labels for \"%s\"", mapping->id, value),
				 errdetail("Under its normalization, \"%s\" and \"%s\" have the same key.",
						   other, label)));
		slice_map_put(labels, slice_of_cstring(key), label);
		if (other == nullptr && key[0] != '\0' && label[0] != '\0')
			pairs = lappend(lappend(pairs, unconstify(char *, key)), label);
	}
	return pairs;
}

static SqlExpr *
translate_by_case(SqlExpr *key, const List *pairs)
{
	List *branches = NIL;

	key = sql_shared(key);
	for (int i = 0; i < list_length(pairs); i += 2)
		branches = lappend(
			lappend(branches, sql_compare(key, "=", sql_string(list_nth(pairs, i)))),
			sql_string(list_nth(pairs, i + 1)));
	return branches ? sql_case(TEXTOID, branches, nullptr) : sql_null(TEXTOID);
}

static void
compile_translate(Pipeline *pipeline, const Step *step)
{
	const char *id = step_string(step, "meaningId");
	const UserMeaning *mapping = user_meaning_read(id);

	if (mapping == nullptr && !meaning_find(id, &(MeaningCode){}))
	{
		refuse_undefined(pipeline, id);
		return;
	}
	if (mapping == nullptr || mapping->kind != KIND_VALUES_MAPPING)
		ereport(
			ERROR,
			(errcode(ERRCODE_WRONG_OBJECT_TYPE),
			 errmsg("meaning \"%s\" is not a mapping", id),
			 errhint("Name one that has the kind VALUES_MAPPING in prepare.meanings.")));

	foreach_ptr(Column, column, step_scope(pipeline))
	{
		List *pairs = translation_pairs(mapping, column->value);
		SqlExpr *key = match_whole_key(column->value, mapping->normalization);

		column_output(pipeline, column, step_scope_output(pipeline, "outCol"),
					  list_length(pairs) <= 2 * MAX_CASE_KEYS
						  ? translate_by_case(key, pairs)
						  : sql_call(TEXTOID, "prepare.look_up", key, sql_strings(pairs)));
	}
}

/* clang-format off */
#define VALIDITY_PARAMS \
	REQUIRED("type", PARAM_STRING, "A meaning: an id or name in `prepare.builtin_meanings`, or an id in `prepare.meanings`."), \
	OPTIONAL("considerEmptyAsInvalid", PARAM_BOOLEAN, "false", "Count empty cells as invalid.")

const Processor meaning_processors[] = {
	{
		.name = "FilterOnBadType",
		.summary = "Removes, keeps or clears what is not valid for a meaning.",
		.notes = "A cell matches when it is invalid, so `KEEP_ROW` keeps the bad rows. The test is on the cell's text, "
			"which is not trimmed. A float is written `4.0`, so it is no integer, and each date type has its own meaning; "
			"a warning says when a column's type rules out every value. A user-defined meaning is read when the recipe is compiled.",
		.params = PARAMS(SCOPE_PARAMS, VALIDITY_PARAMS, ACTION_PARAMS(nullptr)),
		.example = EXAMPLE({"columns": ["email"], "type": "Email", "action": "CLEAR_CELL"}),
		.compile = compile_bad_type,
	},
	{
		.name = "FlagOnBadType",
		.summary = "Flags the rows that are not valid for a meaning.",
		.notes = "Cells are tested as in `FilterOnBadType`.",
		.params = PARAMS(SCOPE_PARAMS, VALIDITY_PARAMS, ACTION_PARAMS("FLAG")),
		.example = EXAMPLE({"columns": ["ip"], "type": "IPAddress", "flagColumn": "bad_ip"}),
		.compile = compile_bad_type,
	},
	{
		.name = "SplitInvalidCells",
		.summary = "Moves the cells that are not valid for a meaning to another column.",
		.notes = "Cells are tested as in `FilterOnBadType`. Both columns have the input's type.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The column to test."),
			REQUIRED("invalidColumn", PARAM_COLUMN, "Gets the invalid cells, and is placed after it."),
			VALIDITY_PARAMS),
		.example = EXAMPLE({"column": "email", "invalidColumn": "bad_email", "type": "Email"}),
		.compile = compile_split_invalid,
	},
	{
		.name = "MeaningTranslate",
		.summary = "Replaces the keys of a user-defined mapping with their labels.",
		.notes = "A cell that is not a key becomes empty, even if it is a label. The result is text. "
			"The mapping is read when the recipe is compiled.",
		.params = PARAMS(SCOPE_PARAMS,
			REQUIRED("meaningId", PARAM_STRING, "An id of the kind `VALUES_MAPPING` in `prepare.meanings`."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "For a single column: the output, placed after it. In place if absent.")),
		.example = EXAMPLE({"columns": ["country"], "meaningId": "region", "outCol": "region"}),
		.compile = compile_translate,
	},
	{}
};
/* clang-format on */

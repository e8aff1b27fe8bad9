/*-------------------------------------------------------------------------
 * match.c
 *	  Matching a cell against values: whole, in part or by pattern.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "functions/common/cell_text.h"
#include "functions/numbers/number.h"
#include "functions/text/regex.h"
#include "sqlgen/match.h"

/* What the text of a typed value is made of. */
typedef struct Spelling
{
	const char *characters;
	const char *words[3];
} Spelling;

static const Spelling spellings[CELL_OTHER + 1] = {
	[CELL_INTEGER] = {"0123456789-", {nullptr}},
	[CELL_FLOAT] = {"0123456789-+.e", {"NaN", "Infinity", "-Infinity"}},
	[CELL_NUMERIC] = {"0123456789-.", {"NaN", "Infinity", "-Infinity"}},
	[CELL_BOOLEAN] = {"", {"true", "false"}},
	[CELL_DATE] = {"0123456789-", {"infinity", "-infinity"}},
	[CELL_TIMESTAMP] = {"0123456789-:. ", {"infinity", "-infinity"}},
	[CELL_TIMESTAMPTZ] = {"0123456789-:.TZ", {"infinity", "-infinity"}},
};

SqlExpr *
match_key(SqlExpr *cell, Normalization normalization)
{
	if (normalization == NORMALIZATION_EXACT)
		return cell_text(cell);
	return sql_shared(
		sql_call(TEXTOID, "prepare.match_key", cell_text(cell),
				 normalization == NORMALIZATION_NORMALIZED ? sql_boolean(true) : nullptr));
}

SqlExpr *
match_whole_key(SqlExpr *cell, Normalization normalization)
{
	if (cell_class(cell) == CELL_NUMERIC)
		cell = sql_call(NUMERICOID, "trim_scale", cell);
	return match_key(cell, normalization);
}

const char *
match_key_of(const char *value, Normalization normalization)
{
	return slice_to_cstring(letters_key(slice_of_cstring(value), normalization));
}

SqlExpr *
sql_step_label(const Step *step)
{
	return sql_string(psprintf("step %d (%s)", step->number, step->type));
}

static bool
is_special_word(CellClass class, const char *value, MatchMode mode)
{
	for (size_t i = 0; i < lengthof(spellings[class].words) && spellings[class].words[i];
		 i++)
	{
		const char *word = match_key_of(spellings[class].words[i], mode.normalization);

		if (mode.matching == MATCHING_SUBSTRING ? strstr(word, value) != nullptr
												: strcmp(word, value) == 0)
			return true;
	}
	return false;
}

/* Only for types whose values are equal when their texts are. */
static bool
read_value(const SqlExpr *cell, const char *value, Datum *result)
{
	Oid typid = getBaseType(cell->typid);
	FmgrInfo input;
	Oid function;
	Oid parameter;

	if (spellings[cell_class(cell)].characters == nullptr && typid != UUIDOID)
		return false;

	getTypeInputInfo(typid, &function, &parameter);
	fmgr_info(function, &input);
	return input_function_call_safe(&input, pstrdup(value), parameter, -1, result);
}

static char *
value_text(const SqlExpr *cell, Datum value)
{
	return slice_to_cstring(
		cell_slice(cell_writer(cell->typid, CurrentMemoryContext), value));
}

bool
is_zero_padded(const char *value)
{
	value += strspn(value, " +-");
	return value[0] == '0' && isdigit((unsigned char) value[1]);
}

const char *
match_spelling(const SqlExpr *cell, const char *value)
{
	CellClass class = cell_class(cell);
	double number;
	Datum datum;

	if ((class != CELL_FLOAT && class != CELL_NUMERIC) || is_zero_padded(value) ||
		!parse_double(value, strlen(value), &number) || !read_value(cell, value, &datum))
		return value;
	if (class == CELL_NUMERIC)
		return value_text(cell, DirectFunctionCall1(numeric_trim_scale, datum));

	char *written = value_text(cell, datum);

	/* A real may have rounded it. */
	return strtod(written, nullptr) == number ? written : value;
}

static bool
is_text_of_a_value(const SqlExpr *cell, const char *value)
{
	Oid typid = getBaseType(cell->typid);
	Datum datum;

	if (type_is_enum(typid))
		return strlen(value) < NAMEDATALEN &&
			   SearchSysCacheExists2(ENUMTYPOIDNAME, ObjectIdGetDatum(typid),
									 CStringGetDatum(value));
	return read_value(cell, value, &datum) && strcmp(value_text(cell, datum), value) == 0;
}

SqlExpr *
match_literal(const SqlExpr *cell, const char *value)
{
	Oid typid = getBaseType(cell->typid);

	if (!is_text_of_a_value(cell, value))
		return nullptr;
	if (typid == INT4OID && value[0] != '-')
		return sql_integer(pg_strtoint32(value));
	return sql_literal(value, typid);
}

bool
match_is_possible(const SqlExpr *cell, const char *value, MatchMode mode)
{
	CellClass class = cell_class(cell);
	bool is_exact =
		mode.matching == MATCHING_FULL_STRING && mode.normalization == NORMALIZATION_EXACT;

	if (mode.matching == MATCHING_PATTERN)
		return true;
	if (spellings[class].characters == nullptr)
		return !is_exact || getBaseType(cell->typid) != UUIDOID ||
			   is_text_of_a_value(cell, value);

	const char *key = match_key_of(value, mode.normalization);

	if (is_special_word(class, key, mode))
		return true;
	if (key[strspn(key, match_key_of(spellings[class].characters, mode.normalization))])
		return false;
	if (mode.matching == MATCHING_SUBSTRING)
		return true;
	if (!cell_is_temporal(cell))
		return is_text_of_a_value(cell, key);

	/* The server writes the years before 1 in another way, and cannot read ours. */
	bool is_before_year_one = (key[0] == '-' || strncmp(key, "0000-", 5) == 0) &&
							  strlen(key) >= strlen("0000-00-00") && strchr(key + 1, '-');

	return is_before_year_one ||
		   is_text_of_a_value(cell, slice_to_cstring(letters_upper(slice_of_cstring(key))));
}

static SqlExpr *
is_among(SqlExpr *value, const List *literals)
{
	if (list_length(literals) == 1)
		return sql_compare(value, "=", linitial(literals));
	return sql_compare(value, "IN", sql_template(InvalidOid, "($1)", sql_commas(literals)));
}

/* The comparison in the column's own type, or nullptr if the values do not allow one. */
static SqlExpr *
equals_as_typed(SqlExpr *cell, const List *values)
{
	Oid typid = getBaseType(cell->typid);
	List *literals = NIL;

	foreach_ptr(const char, value, values)
	{
		SqlExpr *literal =
			typid == BPCHAROID ? sql_string(value) : match_literal(cell, value);

		if (literal == nullptr)
			return nullptr;
		literals = lappend(literals, literal);
	}

	SqlExpr *equal = is_among(sql_cast(cell, typid), literals);

	/* This type calls "a" and "a " equal. */
	if (typid == BPCHAROID)
		return sql_and(
			list_make2(equal, is_among(cell_text(cell), sql_string_list(values))));
	return equal;
}

static SqlExpr *
equals_any(SqlExpr *cell, const List *keys, Normalization normalization)
{
	SqlExpr *typed =
		normalization == NORMALIZATION_EXACT ? equals_as_typed(cell, keys) : nullptr;

	if (typed)
		return typed;
	return is_among(match_whole_key(cell, normalization), sql_string_list(keys));
}

static SqlExpr *
contains_any(SqlExpr *cell, const List *keys, Normalization normalization)
{
	SqlExpr *subject = sql_shared(match_key(cell, normalization));
	List *tests = NIL;

	foreach_ptr(const char, key, keys)
	{
		StringInfoData pattern;

		initStringInfo(&pattern);
		for (const char *c = key; *c; c++)
			appendStringInfo(&pattern, "%s%c", strchr("%_\\", *c) ? "\\" : "", *c);
		tests = lappend(tests, sql_compare(subject, "LIKE",
										   sql_string(psprintf("%%%s%%", pattern.data))));
	}
	return sql_or(tests);
}

SqlExpr *
match_regex_call(Oid typid, const char *function, SqlExpr *cell, const char *pattern,
				 MatchMode mode)
{
	bool ignores_accents = mode.normalization == NORMALIZATION_NORMALIZED;

	pattern = regex_normalized(pattern, mode.normalization);
	regex_compile(pattern, 0);
	return sql_call(typid, function,
					ignores_accents ? match_key(cell, mode.normalization) : cell_text(cell),
					sql_string(pattern), sql_step_label(mode.step));
}

bool
match_accepts_empty(const List *values, MatchMode mode)
{
	foreach_ptr(const char, value, values)
	{
		if (mode.matching == MATCHING_PATTERN
				? regex_find(regex_compile(value, 0), "", 0, 0)
				: match_key_of(value, mode.normalization)[0] == '\0')
			return true;
	}
	return false;
}

SqlExpr *
match_any(SqlExpr *cell, const List *values, MatchMode mode)
{
	List *keys = NIL;
	List *tests = NIL;

	foreach_ptr(const char, value, values)
	{
		if (mode.matching == MATCHING_FULL_STRING)
			value = match_spelling(cell, value);
		if (mode.matching == MATCHING_PATTERN)
			tests = lappend(
				tests, match_regex_call(BOOLOID, "prepare.regex_like", cell, value, mode));
		else if ((value[0] || mode.matching == MATCHING_SUBSTRING) &&
				 match_is_possible(cell, value, mode))
			keys = lappend(keys, (void *) match_key_of(value, mode.normalization));
	}

	if (keys != NIL)
		tests =
			list_make1((mode.matching == MATCHING_SUBSTRING ? contains_any : equals_any)(
				cell, keys, mode.normalization));
	if (tests != NIL &&
		match_accepts_empty(mode.matching == MATCHING_PATTERN ? values : keys, mode))
		return sql_and(list_make2(cell_is_filled(cell), sql_or(tests)));
	return sql_or(tests);
}

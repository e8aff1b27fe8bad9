/*-------------------------------------------------------------------------
 * registry.c
 *	  The families of the function table, and the function that shows it in SQL.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "funcapi.h"

#include "formula/function.h"
#include "util/suggest.h"

/* clang-format off */
#define FAMILIES(X) \
	X(boolean, "Booleans") X(control, "Controls") X(test, "Tests") X(column, "Columns") \
	X(arithmetic, "Numbers") X(number, "Numbers") X(total, "Numbers") \
	X(string, "Strings") X(pattern, "Strings") X(format, "Strings") \
	X(decimal_format, "Strings") X(escape, "Encodings") X(encoding, "Encodings") \
	X(array, "Arrays") X(object, "Objects") X(date, "Dates") X(html, "HTML") \
	X(geometry, "Geometry")
/* clang-format on */

#define DECLARE_FAMILY(name, title) extern const Function name##_functions[];
#define LIST_FAMILY(name, title) {title, name##_functions},

FAMILIES(DECLARE_FAMILY)

static const struct
{
	const char *title;
	const Function *functions;
} families[] = {FAMILIES(LIST_FAMILY)};

#define foreach_function(family, function)                                                 \
	for (size_t family = 0; family < lengthof(families); family++)                         \
		for (const Function *function = families[family].functions; function->name;        \
			 function++)

const Function *
function_find(const char *name)
{
	bool is_lower_case = strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == nullptr;

	foreach_function(family, function)
	{
		if ((is_lower_case ? pg_strcasecmp : strcmp)(function->name, name) == 0)
			return function;
	}
	return nullptr;
}

const char *
function_suggest(const char *name)
{
	/* Names from SQL, Python and spreadsheets that look nothing like ours */
	static const char *const synonyms[][2] = {
		{"lower", "toLowercase"},
		{"upper", "toUppercase"},
		{"len", "length"},
		{"left", "substring"},
		{"right", "substring"},
		{"str", "toString"},
		{"int", "toNumber"},
		{"float", "toNumber"},
		{"count", "length"},
		{"toDate", "asDateOnly"},
		{"dateDiff", "diff"},
		{"power", "pow"},
		{"parseDate", "asDatetimeTz"},
		{"isNonNull", "isNotNull"},
		{"isNotBlank", "isNonBlank"},
		{"isEmpty", "isBlank"},
		{"ifNull", "coalesce"},
		{"formatDate", "datePart"},
	};
	List *names = NIL;

	for (size_t i = 0; i < lengthof(synonyms); i++)
	{
		if (pg_strcasecmp(name, synonyms[i][0]) == 0)
			return synonyms[i][1];
	}
	foreach_function(family, function)
	{
		if (function->summary)
			names = lappend(names, (void *) function->name);
	}
	return nearest_name(name, names);
}

int
function_min_args(const Function *function)
{
	return strcspn(function->params, "|*");
}

int
function_max_args(const Function *function)
{
	if (strchr(function->params, '*'))
		return PG_INT32_MAX;
	return strlen(function->params) - (strchr(function->params, '|') != nullptr);
}

char *
function_params(const Function *function, int count)
{
	const char *next = function->params;
	char *letters = palloc0(count + 1);
	char letter = '?';

	for (int i = 0; i < count; i++)
	{
		next += strspn(next, "|*");
		if (*next != '\0')
			letter = *next++;
		letters[i] = letter;
	}
	return letters;
}

bool
function_needs_postgis(const Function *function)
{
	return function->call == nullptr && function->control == nullptr;
}

PG_FUNCTION_INFO_V1(prepare_list_formula_functions);

Datum
prepare_list_formula_functions(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);

	AttInMetadata *columns = TupleDescGetAttInMetadata(result->setDesc);

	foreach_function(family, function)
	{
		const char *row[] = {function->name, families[family].title, function->signature,
							 function->summary, function->example};

		if (function->summary)
			tuplestore_puttuple(result->setResult,
								BuildTupleFromCStrings(columns, (char **) row));
	}
	return (Datum) 0;
}

/*-------------------------------------------------------------------------
 * string_transform.c
 *	  The processor that changes the case, spaces or escapes of cells.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"

#define CLASS(class) (1 << (class))
constexpr int NUMBERS = CLASS(CELL_INTEGER) | CLASS(CELL_FLOAT) | CLASS(CELL_NUMERIC);
constexpr int NUMBERS_AND_DATES =
	NUMBERS | CLASS(CELL_DATE) | CLASS(CELL_TIMESTAMP) | CLASS(CELL_TIMESTAMPTZ);
constexpr int SCALARS = NUMBERS_AND_DATES | CLASS(CELL_BOOLEAN);

typedef struct Transform
{
	const char *mode;
	const char *template;
	int unaffected; /* the classes whose values it leaves as they are */
} Transform;

static const Transform transforms[] = {
	{"TO_UPPER", "prepare.to_upper($1)", NUMBERS_AND_DATES},
	{"TO_LOWER", "prepare.to_lower($1)", SCALARS},
	{"TRIM", "prepare.strip($1)", SCALARS},
	{"CAPITALIZE", "prepare.capitalize($1)", NUMBERS_AND_DATES},
	{"CAPITALIZE_FULLY", "prepare.to_title($1)", NUMBERS_AND_DATES},
	{"NORMALIZE", "prepare.fold($1)", SCALARS},
	{"NORMALIZE_SQLLIKE", "prepare.fold($1)", SCALARS},
	{"TRUNCATE", "nullif(left($1, $2), '')", 0},
	{"URL_ENCODE", "prepare.url_encode($1)",
	 SCALARS & ~(CLASS(CELL_TIMESTAMP) | CLASS(CELL_TIMESTAMPTZ))},
	{"URL_DECODE", "coalesce(prepare.url_decode($1), nullif($1, ''))", SCALARS},
	{"XML_ESCAPE", "prepare.xml_escape($1)", SCALARS},
	{"XML_UNESCAPE", "prepare.xml_unescape($1)", SCALARS},
	{"UNICODE_ENCODE", "prepare.unicode_escape($1)", SCALARS},
	{"UNICODE_DECODE", "prepare.unicode_unescape($1)", SCALARS},
	{"UNICODE_DECODE_4_DIGITS_ONLY", "prepare.unicode_unescape($1, true)", SCALARS},
};

static void
compile_string_transformer(Pipeline *pipeline, const Step *step)
{
	const Transform *transform = transforms;
	SqlExpr *limit = nullptr;

	while (!step_chose(step, "mode", transform->mode))
		transform++;

	/* Left out, it would be 0 and empty every cell. */
	if (step_chose(step, "mode", "TRUNCATE"))
	{
		step_require(step, "truncate_limit");
		limit = sql_integer(step_integer_between(step, "truncate_limit", 0, PG_INT32_MAX));
	}

	foreach_ptr(Column, column, step_scope(pipeline))
	{
		if (!(transform->unaffected & CLASS(cell_class(column->value))))
			column_update(pipeline, column,
						  sql_template(TEXTOID, transform->template,
									   cell_text(column->value), limit));
	}
}

/* clang-format off */
const Processor string_transform_processors[] = {
	{
		.name = "StringTransformer",
		.summary = "Changes case, trims, truncates, escapes or unescapes, in place.",
		.notes = "Case follows Unicode and no locale, so `ß` becomes `SS`. "
			"`CAPITALIZE` changes only the first character. `CAPITALIZE_FULLY` starts words after white space only, and lowers their other letters. "
			"`TRIM` removes spaces and control characters, but not U+00A0. "
			"`NORMALIZE` and `NORMALIZE_SQLLIKE` lower the case and remove accents; punctuation stays, and so do `ß`, `ø` and marks that spell a word, such as Hindi vowels.\n\n"
			"`URL_ENCODE` writes a space as `%20`. `URL_DECODE` reads `+` as a space, and leaves a cell with a bad escape as it is. "
			"`XML_UNESCAPE` reads XML's five entities and numeric references. "
			"`UNICODE_DECODE` reads `\\u00e9`, `\\U000000e9` and `\\u{e9}`; the four-digit mode reads only the first.\n\n"
			"A number, date or boolean column keeps its type unless the mode changes what it says: `TRUNCATE`, `URL_ENCODE` of a time, or capitals in a boolean.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("mode", "TO_UPPER|TO_LOWER|TRIM|CAPITALIZE|CAPITALIZE_FULLY|NORMALIZE|NORMALIZE_SQLLIKE|TRUNCATE|URL_ENCODE|URL_DECODE|XML_ESCAPE|XML_UNESCAPE|UNICODE_ENCODE|UNICODE_DECODE|UNICODE_DECODE_4_DIGITS_ONLY", nullptr, "What to do."),
			OPTIONAL("truncate_limit", PARAM_INTEGER, nullptr, "Required with `TRUNCATE`: the characters to keep.")),
		.example = EXAMPLE({"columns": ["name"], "mode": "TRIM"}),
		.compile = compile_string_transformer,
	},
	{}
};
/* clang-format on */

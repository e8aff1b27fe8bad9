/*-------------------------------------------------------------------------
 * pseudonymize.c
 *	  The processor that replaces values with their digests.
 *
 * A stored script is as public as a view's definition, so its pepper comes from a
 * table.  That is read when the query runs, and never here: neither the SQL, nor a
 * plan, nor a message can hold it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/text/digest.h"
#include "processors/dataset_query.h"
#include "sqlgen/match.h"

#define PEPPER_REMEDY                                                                      \
	"Put it in a table of one row, and name that in \"pepperDataset\" and \"pepperColumn\"."

static void
refuse_literal_pepper(const Step *step)
{
	ScriptValue *pepper = script_member(step->params, "pepper");

	if (pepper && (pepper->text == nullptr || pepper->text[0] != '\0'))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a stored recipe cannot hold a pepper"),
						errdetail("Every user of the database can read a recipe's script."),
						errhint(PEPPER_REMEDY)));
}

static SqlExpr *
pepper_from_dataset(Pipeline *pipeline)
{
	DatasetQuery query =
		dataset_query(pipeline, "pepperDataset", list_make1("pepperColumn"), false);

	return sql_template(TEXTOID,
						"(SELECT prepare.sole_pepper(count(*), min(c1), $1) FROM $2)",
						sql_step_label(pipeline->step), query.rows);
}

static SqlExpr *
read_pepper(Pipeline *pipeline, const Step *step)
{
	bool has_dataset = step_has(step, "pepperDataset") || step_has(step, "pepperColumn");

	if (!step_has(step, "pepper"))
		return has_dataset ? pepper_from_dataset(pipeline) : sql_string("");
	if (has_dataset)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"pepper\" and \"pepperDataset\" cannot both be given")));

	report_note(pipeline->report, "has a literal pepper, which a stored recipe refuses",
				PEPPER_REMEDY);
	return sql_string(expand_defined_variables(step, step_string(step, "pepper")));
}

static SqlExpr *
text_or_blank(SqlExpr *cell)
{
	return sql_call(TEXTOID, "coalesce", cell_text(cell), sql_string(""));
}

static void
compile_pseudonymization(Pipeline *pipeline, const Step *step)
{
	const char *algorithm =
		list_nth(split_choices(DIGEST_CHOICES), step_choice(step, "algorithm"));
	SqlExpr *pepper = read_pepper(pipeline, step);
	SqlExpr *salt = step_has(step, "saltColumn")
						? text_or_blank(step_column(pipeline, "saltColumn")->value)
						: sql_string("");

	foreach_ptr(Column, column, step_scope(pipeline))
	{
		SqlExpr *message = step_boolean(step, "ignoreEmpty")
							   ? cell_or_null(cell_text(column->value))
							   : text_or_blank(column->value);

		column_update(pipeline, column,
					  sql_call(TEXTOID, "prepare.digest", message, sql_string(algorithm),
							   pepper, salt));
	}
}

/* clang-format off */
const Processor pseudonymize_processors[] = {
	{
		.name = "ColumnPseudonymization",
		.summary = "Replaces values with their digests, in place.",
		.notes = "The result is the digest of the cell's text, the pepper and the row's salt, in lower-case hexadecimal. The salt is read before any column is replaced.\n\n"
			"Anyone can read a recipe's script, so a stored recipe refuses `pepper`, even in a disabled step. It reads the pepper from `pepperDataset` with each query; readers of the recipe need no grant on that table, unless row-level security makes the recipe `security_invoker`. "
			"It is an error if the table has no row, several rows or an empty pepper.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("algorithm", DIGEST_CHOICES, nullptr, "The digest."),
			OPTIONAL("pepper", PARAM_STRING, nullptr, "A secret that is added to every value. Only for scripts that are not stored."),
			OPTIONAL("pepperDataset", PARAM_DATASET, nullptr, "Instead: a table or view of one row that holds the secret."),
			OPTIONAL("pepperColumn", PARAM_COLUMN, nullptr, "The column that holds it."),
			OPTIONAL("saltColumn", PARAM_COLUMN, nullptr, "A column whose value is added to those of its row."),
			OPTIONAL("ignoreEmpty", PARAM_BOOLEAN, "false", "Leave empty cells empty. Otherwise they count as `\"\"`.")),
		.example = EXAMPLE({"columns": ["email"], "algorithm": "SHA256", "saltColumn": "id"}),
		.compile = compile_pseudonymization,
		.protect_secrets = refuse_literal_pepper,
	},
	{}
};
/* clang-format on */

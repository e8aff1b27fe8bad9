/*-------------------------------------------------------------------------
 * web.c
 *	  Processors that take web addresses and headers apart.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/typcache.h"

#include "compiler/processor.h"
#include "processors/discover.h"

typedef struct Part
{
	const char *param; /* the switch, or nullptr if it is always written */
	const char *suffix;
	const char *function;
	Oid typid;
} Part;

static void
write_parts(Pipeline *pipeline, const Part *parts)
{
	Column *input = step_column(pipeline, "column");
	SqlExpr *text = sql_shared(cell_text(input->value));
	Column *after = input;

	for (const Part *part = parts; part->suffix; part++)
	{
		if (part->param == nullptr || step_boolean(pipeline->step, part->param))
			after = column_write(pipeline, psprintf("%s_%s", input->name, part->suffix),
								 sql_call(part->typid, part->function, text), after);
	}
}

static void
compile_url_splitter(Pipeline *pipeline, const Step *step)
{
	static const Part parts[] = {
		{"extractScheme", "scheme", "prepare.url_scheme", TEXTOID},
		{"extractHost", "host", "prepare.url_host", TEXTOID},
		{"extractPort", "port", "prepare.url_port", INT8OID},
		{"extractPath", "path", "prepare.url_path", TEXTOID},
		{"extractQueryString", "querystring", "prepare.url_query", TEXTOID},
		{"extractAnchor", "anchor", "prepare.url_anchor", TEXTOID},
		{}};

	write_parts(pipeline, parts);
}

static void
compile_email_splitter(Pipeline *pipeline, const Step *step)
{
	static const Part parts[] = {
		{nullptr, "localpart", "prepare.email_local_part", TEXTOID},
		{nullptr, "domain", "prepare.email_domain", TEXTOID},
		{}};

	write_parts(pipeline, parts);
}

static void
compile_query_splitter(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "column");

	discover_pairs(pipeline,
				   sql_call(TEXTARRAYOID, "prepare.query_pairs", cell_text(input->value)),
				   step_string(step, "prefix"), input);
}

/* The fields of the function's result are named as the columns end. */
static void
compile_user_agent(Pipeline *pipeline, const Step *step)
{
	Oid type = extension_type("user_agent");
	TupleDesc fields = lookup_rowtype_tupdesc_copy(type, -1);
	Column *input = step_column(pipeline, "column");
	SqlExpr *agent =
		sql_shared(sql_call(type, "prepare.classify_user_agent", cell_text(input->value)));
	Column *after = input;

	agent->name = "agent";
	for (int i = 0; i < fields->natts; i++)
	{
		const char *field = NameStr(TupleDescAttr(fields, i)->attname);

		after =
			column_write(pipeline, psprintf("%s_%s", input->name, field),
						 sql_template(TEXTOID, psprintf("($1).%s", field), agent), after);
	}
}

static void
compile_visitor_id(Pipeline *pipeline, const Step *step)
{
	static const char *const params[] = {"ipColumn", "userAgentColumn",
										 "browserLanguageColumn", "timezoneOffsetColumn"};
	List *cells = NIL;
	bool has_input = false;

	for (size_t i = 0; i < lengthof(params); i++)
	{
		bool is_given = step_has(step, params[i]);

		has_input |= is_given;
		cells = lappend(cells, is_given ? cell_text(step_column(pipeline, params[i])->value)
										: sql_null(TEXTOID));
	}
	if (!has_input)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a visitor id needs at least one input column"),
						errhint("Set \"ipColumn\" or \"userAgentColumn\".")));

	column_write(pipeline, step_string(step, "outputColumn"),
				 sql_call_list(TEXTOID, "prepare.visitor_id", cells), nullptr);
}

/* clang-format off */
const Processor web_processors[] = {
	{
		.name = "URLSplitter",
		.summary = "Splits a URL into its scheme, host, port, path, query string and anchor.",
		.notes = "The columns follow the input. A cell that is not `scheme://host[:port][/path][?query][#anchor]` gives empty ones. The path keeps its `/`; `?`, `#` and any `user@` are left out. Nothing is decoded, and case is kept.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The URLs."),
			OPTIONAL("extractScheme", PARAM_BOOLEAN, "true", "Add `<column>_scheme`."),
			OPTIONAL("extractHost", PARAM_BOOLEAN, "true", "Add `<column>_host`."),
			OPTIONAL("extractPort", PARAM_BOOLEAN, "true", "Add `<column>_port`, which is -1 for a URL that names none."),
			OPTIONAL("extractPath", PARAM_BOOLEAN, "true", "Add `<column>_path`."),
			OPTIONAL("extractQueryString", PARAM_BOOLEAN, "true", "Add `<column>_querystring`."),
			OPTIONAL("extractAnchor", PARAM_BOOLEAN, "true", "Add `<column>_anchor`.")),
		.example = EXAMPLE({"column": "url", "extractPort": false}),
		.compile = compile_url_splitter,
	},
	{
		.name = "QueryStringSplitter",
		.summary = "Makes a column for each key of an HTTP query string.",
		.notes = "The keys are found in the data when the recipe is compiled; a later new one is an error until `refresh`. The columns follow the input. Keys and values are URL-decoded, except those with a broken escape. The last value of a repeated key wins. A leading `?` and parts without `=` are ignored.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The query strings."),
			OPTIONAL("prefix", PARAM_STRING, nullptr, "Goes before each key, in the column's name.")),
		.example = EXAMPLE({"column": "query", "prefix": "q_"}),
		.compile = compile_query_splitter,
	},
	{
		.name = "EmailSplitter",
		.summary = "Splits an e-mail address into `<column>_localpart` and `<column>_domain`.",
		.notes = "The columns follow the input, and case is kept. An address has one `@`, no spaces and a domain with a dot; any other cell gives empty ones.",
		.params = PARAMS(REQUIRED("column", PARAM_COLUMN, "The addresses.")),
		.example = EXAMPLE({"column": "email"}),
		.compile = compile_email_splitter,
	},
	{
		.name = "UserAgentClassifier",
		.summary = "Finds the browser and operating system in a User-Agent header.",
		.notes = "Adds `<column>_type`, `_category`, `_brand`, `_version`, `_os`, `_osversion` and `_osflavor` after the input. The type is `browser`, `phone`, `tablet`, `mobile`, `bot`, `library`, `rss` or `unknown`. The category is the brand, with the major version for `IE`. Dataiku's rules are not published, so the other labels may differ from its own.",
		.params = PARAMS(REQUIRED("column", PARAM_COLUMN, "The headers.")),
		.example = EXAMPLE({"column": "agent"}),
		.compile = compile_user_agent,
	},
	{
		.name = "VisitorIdGenerator",
		.summary = "Makes an id from what a browser reveals about a visitor.",
		.notes = "The id is 32 hexadecimal digits of a digest of the cells, and empty if they all are. It differs from Dataiku's ids. It does not hide the address, which can be found by trying them all.",
		.params = PARAMS(
			REQUIRED("outputColumn", PARAM_COLUMN, "The id, placed last."),
			OPTIONAL("ipColumn", PARAM_COLUMN, nullptr, "The IP address."),
			OPTIONAL("userAgentColumn", PARAM_COLUMN, nullptr, "The User-Agent header."),
			OPTIONAL("browserLanguageColumn", PARAM_COLUMN, nullptr, "The browser's language."),
			OPTIONAL("timezoneOffsetColumn", PARAM_COLUMN, nullptr, "The browser's time zone offset.")),
		.example = EXAMPLE({"outputColumn": "visitor", "ipColumn": "ip", "userAgentColumn": "agent"}),
		.compile = compile_visitor_id,
	},
	{}
};
/* clang-format on */

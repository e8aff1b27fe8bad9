/*-------------------------------------------------------------------------
 * registry.c
 *	  The list of all processors, and the function that shows it in SQL.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "processors/registry.h"
#include "util/json_text.h"

typedef struct Family
{
	const char *name;
	const Processor *processors;
} Family;

/* The Makefile lists the tables that it finds in this folder. */
#define FAMILY(name) extern const Processor name##_processors[];
#include "processors/families.inc"
#undef FAMILY

static const Family families[] = {
#define FAMILY(name) {#name, name##_processors},
#include "processors/families.inc"
#undef FAMILY
};

List *
all_processors(void)
{
	List *processors = NIL;

	for (size_t i = 0; i < lengthof(families); i++)
		for (const Processor *processor = families[i].processors; processor->name;
			 processor++)
			processors = lappend(processors, (void *) processor);
	return processors;
}

static char *
params_json(const ParamSpec *specs)
{
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfoChar(&json, '[');
	for (const ParamSpec *spec = specs; spec->name; spec++)
	{
		bool required = spec->required || (spec->choices && spec->fallback == nullptr);

		if (spec->type == nullptr)
			continue;
		appendStringInfo(&json, "%s{\"required\": %s", json.len > 1 ? ", " : "",
						 required ? "true" : "false");
		append_json_member(&json, "name", spec->name);
		append_json_member(&json, "type", spec->type);
		append_json_member(&json, "choices", spec->choices);
		append_json_member(&json, "default", spec->fallback);
		append_json_member(&json, "summary", spec->summary);
		appendStringInfoChar(&json, '}');
	}
	appendStringInfoChar(&json, ']');
	return json.data;
}

PG_FUNCTION_INFO_V1(prepare_list_processors);

Datum
prepare_list_processors(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);

	AttInMetadata *columns = TupleDescGetAttInMetadata(result->setDesc);

	for (size_t i = 0; i < lengthof(families); i++)
	{
		for (const Processor *entry = families[i].processors; entry->name; entry++)
		{
			const char *row[] = {entry->name,  families[i].name,		   entry->summary,
								 entry->notes, params_json(entry->params), entry->example};

			tuplestore_puttuple(result->setResult,
								BuildTupleFromCStrings(columns, (char **) row));
		}
	}
	return (Datum) 0;
}

/*-------------------------------------------------------------------------
 * interpreter.c
 *	  Starts the Python runtime, and holds its settings.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <dlfcn.h>

#include "catalog/pg_language.h"
#include "commands/proclang.h"
#include "nodes/parsenodes.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "bridge/interpreter.h"
#include "util/json_text.h"

int python_max_input;
static char *python_path;

void
interpreter_define_settings(void)
{
	DefineCustomStringVariable(
		"prepare.python_path",
		"Virtual environments and folders that Python steps import from.",
		"Separate several with colons.", &python_path, "", PGC_SUSET, 0, nullptr, nullptr,
		nullptr);
	DefineCustomIntVariable("prepare.python_max_input",
							"Most data that a Python script is given at once.", nullptr,
							&python_max_input, 512, 1, 1024 * 1024, PGC_SUSET, GUC_UNIT_MB,
							nullptr, nullptr, nullptr);
}

/* As DO would, but for any user: the code is ours. */
static void
run_python(char *code)
{
	InlineCodeBlock *block = makeNode(InlineCodeBlock);

	block->source_text = code;
	block->langOid = get_language_oid(PYTHON_LANGUAGE, false);
	block->atomic = true;

	HeapTuple language = SearchSysCache1(LANGOID, ObjectIdGetDatum(block->langOid));
	Oid handler = ((Form_pg_language) GETSTRUCT(language))->laninline;

	ReleaseSysCache(language);
	OidFunctionCall1(handler, PointerGetDatum(block));
}

/* The runtime is installed beside this library, whose folder must stay off sys.path. */
static void
load_runtime(void)
{
	Dl_info library;

	if (dladdr((void *) &python_path, &library) == 0)
		elog(ERROR, "could not find the path of the extension's library");

	char *folder = pstrdup(library.dli_fname);

	get_parent_directory(folder);
	run_python(
		psprintf("import importlib.util, sys\n"
				 "spec = importlib.util.spec_from_file_location('prepare_runtime', %s)\n"
				 "sys.modules[spec.name] = importlib.util.module_from_spec(spec)\n"
				 "spec.loader.exec_module(sys.modules[spec.name])",
				 json_quoted(psprintf("%s/prepare_runtime/__init__.py", folder))));
}

void
interpreter_start(void)
{
	static char *configured_path = nullptr;

	if (configured_path && strcmp(configured_path, python_path) == 0)
		return;
	if (configured_path == nullptr)
		load_runtime();
	run_python(psprintf("import prepare_runtime\nprepare_runtime.configure(%s)",
						json_quoted(python_path)));
	configured_path = MemoryContextStrdup(TopMemoryContext, python_path);
}

void
interpreter_check_library(const char *name, const char *source)
{
	MemoryContext memory = CurrentMemoryContext;

	interpreter_start();
	PG_TRY();
	{
		run_python(psprintf("import prepare_runtime\nprepare_runtime.check_library(%s, %s)",
							json_quoted(name), json_quoted(source)));
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);

		ErrorData *error = CopyErrorData();

		/* PL/Python adds the exception's class, and a traceback of our code. */
		if (error->sqlerrcode == ERRCODE_SYNTAX_ERROR && strstr(error->message, "library"))
		{
			error->message = strstr(error->message, "library");
			error->context = nullptr;
		}
		FlushErrorState();
		ReThrowError(error);
	}
	PG_END_TRY();
}

/*-------------------------------------------------------------------------
 * regex_call.c
 *	  The SQL functions on regular expressions.
 *
 * Each takes a text, a pattern, perhaps one more argument, and last a label for the
 * error about too much work.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/text/regex.h"

typedef struct RegexCall
{
	Regex *regex;
	int group;
	RegexReplacement *replacement;
} RegexCall;

static RegexCall *
new_call(Datum pattern, Datum label)
{
	RegexCall *call = palloc0_object(RegexCall);

	call->regex = regex_compile(TextDatumGetCString(pattern), 0);
	regex_set_label(call->regex, TextDatumGetCString(label));
	return call;
}

static void *
set_up_pattern(const Datum *args)
{
	return new_call(args[1], args[2]);
}

static void *
set_up_group(const Datum *args)
{
	RegexCall *call = new_call(args[1], args[3]);

	call->group = DatumGetInt32(args[2]);
	if (call->group < 0 || call->group > regex_group_count(call->regex))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the pattern has no group %d", call->group),
						errhint("Group 0 is the whole match.")));
	return call;
}

static void *
set_up_replacement(const Datum *args)
{
	RegexCall *call = new_call(args[1], args[3]);

	call->replacement =
		regex_replacement(call->regex, slice_of_text(DatumGetTextPP(args[2])));
	return call;
}

static bool
find_in_cell(const RegexCall *call, FunctionCallInfo fcinfo)
{
	Slice cell = PG_GETARG_SLICE(0);

	return regex_find(call->regex, cell.data, cell.length, 0);
}

PG_FUNCTION_INFO_V1(prepare_regex_like);

Datum
prepare_regex_like(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(find_in_cell(call_state(fcinfo, 1, set_up_pattern), fcinfo));
}

PG_FUNCTION_INFO_V1(prepare_regex_count);

Datum
prepare_regex_count(PG_FUNCTION_ARGS)
{
	RegexCall *call = call_state(fcinfo, 1, set_up_pattern);
	int64 count = 0;

	for (bool found = find_in_cell(call, fcinfo); found;
		 found = regex_find_next(call->regex))
		count++;
	PG_RETURN_INT64(count);
}

PG_FUNCTION_INFO_V1(prepare_regex_extract);

Datum
prepare_regex_extract(PG_FUNCTION_ARGS)
{
	RegexCall *call = call_state(fcinfo, 1, set_up_group);

	if (!find_in_cell(call, fcinfo))
		PG_RETURN_NULL();
	return slice_result(fcinfo, regex_group(call->regex, call->group));
}

PG_FUNCTION_INFO_V1(prepare_regex_extract_all);

Datum
prepare_regex_extract_all(PG_FUNCTION_ARGS)
{
	RegexCall *call = call_state(fcinfo, 1, set_up_group);
	List *values = NIL;

	for (bool found = find_in_cell(call, fcinfo); found;
		 found = regex_find_next(call->regex))
		values = lappend(values, slice_box(regex_group(call->regex, call->group)));
	return slice_result(fcinfo, values ? slices_to_json(values) : NO_SLICE);
}

PG_FUNCTION_INFO_V1(prepare_regex_groups);

Datum
prepare_regex_groups(PG_FUNCTION_ARGS)
{
	RegexCall *call = call_state(fcinfo, 1, set_up_pattern);
	List *groups = NIL;

	if (!find_in_cell(call, fcinfo))
		PG_RETURN_NULL();
	for (int group = 1; group <= regex_group_count(call->regex); group++)
		groups = lappend(groups, slice_box(regex_group(call->regex, group)));
	return slices_to_array(groups);
}

PG_FUNCTION_INFO_V1(prepare_regex_replace);

Datum
prepare_regex_replace(PG_FUNCTION_ARGS)
{
	RegexCall *call = call_state(fcinfo, 1, set_up_replacement);

	return slice_result(
		fcinfo, regex_replace(call->regex, PG_GETARG_SLICE(0), call->replacement, nullptr));
}

/*-------------------------------------------------------------------------
 * channel.c
 *	  Calls a step's function, in such a way that it can be cancelled.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <signal.h>

#include "catalog/pg_proc.h"
#include "commands/proclang.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/regproc.h"
#include "utils/syscache.h"
#include "utils/timeout.h"
#include "utils/timestamp.h"

#include "bridge/channel.h"
#include "bridge/interpreter.h"

constexpr int CANCEL_CHECK_MS = 100;

/* Past this many, state waits for the end of the connection. */
constexpr int MAX_ABANDONED = 256;

struct Channel
{
	int step;
	uint64 execution;
	bool is_open;
	bool has_replies;
	StringInfoData request; /* reused, as fresh megabytes cost page faults */
	FmgrInfo function;
	FunctionCallInfo call;
	ReturnSetInfo result;
	MemoryContextCallback on_free;
};

static uint64 abandoned[MAX_ABANDONED];
static int abandoned_count = 0;

static void
check_step_function(Oid function)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));

	if (!HeapTupleIsValid(tuple))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_FUNCTION),
						errmsg("function with OID %u does not exist", function)));

	Form_pg_proc form = (Form_pg_proc) GETSTRUCT(tuple);

	if (form->prolang != get_language_oid(PYTHON_LANGUAGE, true) || form->pronargs != 1 ||
		form->proargtypes.values[0] != BYTEAOID || form->prorettype != BYTEAOID ||
		!form->proretset || form->prokind != PROKIND_FUNCTION)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("%s is not the function of a Python step",
							   format_procedure(function))));
	if (function_aclcheck(function, GetUserId(), ACL_EXECUTE) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, NameStr(form->proname));
	ReleaseSysCache(tuple);
}

/* Python cannot be called while a transaction aborts, so the next request tells it. */
static void
abandon(void *arg)
{
	Channel *channel = arg;

	if (channel->is_open && abandoned_count < MAX_ABANDONED)
		abandoned[abandoned_count++] = channel->execution;
}

Channel *
channel_create(Oid function, int step)
{
	static uint64 executions = 0;
	Channel *channel = palloc0_object(Channel);

	check_step_function(function);
	initStringInfo(&channel->request);
	channel->step = step;
	channel->execution = ++executions;
	channel->result.type = T_ReturnSetInfo;
	channel->result.econtext = CreateStandaloneExprContext();
	channel->result.allowedModes = SFRM_ValuePerCall;
	channel->result.returnMode = SFRM_ValuePerCall;

	fmgr_info(function, &channel->function);
	channel->call = palloc0(SizeForFunctionCallInfo(1));
	InitFunctionCallInfoData(*channel->call, &channel->function, 1, InvalidOid, nullptr,
							 (Node *) &channel->result);

	channel->on_free = (MemoryContextCallback){abandon, channel};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &channel->on_free);
	return channel;
}

StringInfo
channel_request(Channel *channel, MessageKind kind, int rows, const char *json)
{
	if (kind == MESSAGE_OPEN || kind == MESSAGE_DESCRIBE)
	{
		StringInfo members = makeStringInfo();

		interpreter_start();
		appendStringInfo(members, "{%s, \"abandoned\": [0", json);
		while (abandoned_count > 0)
			appendStringInfo(members, ", " UINT64_FORMAT, abandoned[--abandoned_count]);
		appendStringInfoString(members, "]}");
		json = members->data;
	}
	wire_start(&channel->request, kind, channel->execution, rows, json);
	return &channel->request;
}

void
channel_send(Channel *channel, StringInfo request)
{
	if (channel->has_replies)
		ReScanExprContext(channel->result.econtext);
	channel->call->args[0].value = PointerGetDatum(wire_finish(request));
	channel->has_replies = true;
	channel->is_open |= request->data[VARHDRSZ] == MESSAGE_OPEN;
}

/* Runs in a signal handler.  The runtime's own handler then raises an exception. */
static void
pass_on_cancel(void)
{
	if (QueryCancelPending || ProcDiePending || ClientConnectionLost)
		raise(SIGVTALRM);
}

/* PL/Python never looks for a cancel, so a timer does while it runs. */
static Datum
call_with_cancel(FunctionCallInfo call)
{
	static TimeoutId timer = MAX_TIMEOUTS;
	Datum result;

	if (timer == MAX_TIMEOUTS)
		timer = RegisterTimeout(USER_TIMEOUT, pass_on_cancel);

	bool is_outermost = !get_timeout_active(timer);

	if (is_outermost)
		enable_timeout_every(
			timer, TimestampTzPlusMilliseconds(GetCurrentTimestamp(), CANCEL_CHECK_MS),
			CANCEL_CHECK_MS);
	PG_TRY();
	{
		result = FunctionCallInvoke(call);
	}
	PG_FINALLY();
	{
		if (is_outermost)
			disable_timeout(timer, false);
	}
	PG_END_TRY();
	CHECK_FOR_INTERRUPTS();
	return result;
}

Reply *
channel_receive(Channel *channel)
{
	MemoryContext memory = CurrentMemoryContext;

	if (!channel->has_replies)
		return nullptr;

	channel->call->isnull = false;
	channel->result.isDone = ExprSingleResult;

	Datum reply = call_with_cancel(channel->call);

	MemoryContextSwitchTo(memory);
	channel->has_replies = channel->result.isDone == ExprMultipleResult;
	if (!channel->has_replies)
		return nullptr;
	if (channel->call->isnull)
		malformed_reply();
	return wire_parse(DatumGetByteaPP(reply));
}

static const char *
failure_text(const Reply *failure, const char *key)
{
	return script_string(script_member(failure->meta, key), key);
}

void
channel_raise(const Channel *channel, const Reply *failure, const char *key)
{
	const char *state = failure_text(failure, "sqlstate");
	const char *detail = failure_text(failure, "detail");
	const char *hint = failure_text(failure, "hint");

	/* The server took the cancel itself, inside a call from Python. */
	if (script_member(failure->meta, "interrupted"))
		ereport(ERROR, (errcode(ERRCODE_QUERY_CANCELED),
						errmsg("canceling statement in step %d", channel->step)));
	if (strlen(state) != 5)
		malformed_reply();

	ereport(ERROR,
			(errcode(MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4])),
			 errmsg("step %d %s", channel->step, failure_text(failure, "message")),
			 detail[0] ? errdetail("%s%s", detail, key ? key : "") : 0,
			 hint[0] ? errhint("%s", hint) : 0));
}

Reply *
channel_ask(Channel *channel, StringInfo request)
{
	channel_send(channel, request);

	Reply *reply = channel_receive(channel);

	if (reply && reply->kind == MESSAGE_FAILURE)
		channel_raise(channel, reply, nullptr);
	if (reply && channel_receive(channel))
		malformed_reply();
	return reply;
}

void
channel_close(Channel *channel)
{
	if (!channel->is_open)
		return;
	channel_ask(channel, channel_request(channel, MESSAGE_CLOSE, 0, ""));
	channel->is_open = false;
}

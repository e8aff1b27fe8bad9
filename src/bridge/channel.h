/*-------------------------------------------------------------------------
 * channel.h
 *	  Calls a step's function, in such a way that it can be cancelled.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CHANNEL_H
#define PREPARE_CHANNEL_H

#include "bridge/wire.h"

/* The calls of one execution of a step.  It lives as long as its memory context. */
typedef struct Channel Channel;

/* Checks the function's form, and that the user may call it. */
extern Channel *channel_create(Oid function, int step);

/* Starts a request in place of the last.  OPEN and DESCRIBE take bare JSON members. */
extern StringInfo channel_request(Channel *channel, MessageKind kind, int rows,
								  const char *json);

/* Sends a request, and drops any replies to the last one that are still to come. */
extern void channel_send(Channel *channel, StringInfo request);

/* The next reply, in the current memory context, or nullptr.  It may be a failure. */
extern Reply *channel_receive(Channel *channel);

/* Raises the error that a failure describes.  "key" identifies its row, or is nullptr. */
[[noreturn]] extern void channel_raise(const Channel *channel, const Reply *failure,
									   const char *key);

/* Sends a request that has at most one reply, and raises its failure. */
extern Reply *channel_ask(Channel *channel, StringInfo request);

/* Frees the execution's state in Python.  It may be opened again. */
extern void channel_close(Channel *channel);

#endif

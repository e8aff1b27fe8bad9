/*-------------------------------------------------------------------------
 * user_agent.h
 *	  What a User-Agent header says about the client.  Nothing raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_USER_AGENT_H
#define PREPARE_USER_AGENT_H

/* Does it start with "product/version", and name a client that we know? */
extern bool is_user_agent(const char *text, int length);

#endif

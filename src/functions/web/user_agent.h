/*-------------------------------------------------------------------------
 * user_agent.h
 *	  What a User-Agent header says about the client.  Nothing raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_USER_AGENT_H
#define PREPARE_USER_AGENT_H

/* Any member but the type may be NULL. */
typedef struct UserAgent
{
	const char *type; /* browser, phone, tablet, mobile, bot, library, rss or unknown */
	const char *category;
	const char *brand;
	const char *version;
	const char *os;
	const char *os_version;
	const char *os_flavor;
} UserAgent;

extern UserAgent classify_user_agent(const char *text, int length);

/* Does it start with "product/version", and name a client that we know? */
extern bool is_user_agent(const char *text, int length);

#endif

/*-------------------------------------------------------------------------
 * grok.c
 *	  Grok patterns: regular expressions that use a library of named ones.
 *
 * A column may have any name, and several groups the same one.  So groups get names
 * of ours, which say where in a list the real one is.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/text/grok.h"
#include "util/suggest.h"

#define GROUP_PREFIX "_grok"
#define UNWANTED "UNWANTED"

#define HEX "[0-9A-Fa-f]"
#define HEX_GROUP HEX "{1,4}"
#define OCTET "(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)"
#define HOST_LABEL "[0-9A-Za-z][0-9A-Za-z-]{0,62}"

/* Of two alternatives that start alike, the longer comes first. */
static const struct
{
	const char *name;
	const char *pattern;
} library[] = {
	{"WORD", "\\b\\w+\\b"},
	{"NOTSPACE", "\\S+"},
	{"SPACE", "\\s*"},
	{"DATA", ".*?"},
	{"GREEDYDATA", ".*"},
	{"USERNAME", "[\\w.-]+"},
	{"USER", "%{USERNAME}"},
	{"INT", "[-+]?\\d+"},
	{"POSINT", "\\b[1-9]\\d*\\b"},
	{"NONNEGINT", "\\b\\d+\\b"},
	{"BASE10NUM", "(?<![-+.\\d])[-+]?(?>\\d*\\.\\d+|\\d+)"},
	{"NUMBER", "%{BASE10NUM}"},
	{"BASE16NUM", "(?<!" HEX ")[-+]?(?:0x)?" HEX "+"},
	{"BASE16FLOAT", "(?<![.\\w])[-+]?(?:0x)?(?:" HEX "*\\." HEX "+|" HEX "+)\\b"},
	{"QUOTEDSTRING",
	 "(?<!\\\\)(?s:\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|`(?:[^`\\\\]++|\\\\.)*+`)"},
	{"QS", "%{QUOTEDSTRING}"},
	{"UUID", HEX "{8}(?:-" HEX "{4}){3}-" HEX "{12}"},
	{"COMMONMAC", HEX "{2}(?::" HEX "{2}){5}"},
	{"WINDOWSMAC", HEX "{2}(?:-" HEX "{2}){5}"},
	{"CISCOMAC", HEX "{4}(?:\\." HEX "{4}){2}"},
	{"MAC", "%{COMMONMAC}|%{WINDOWSMAC}|%{CISCOMAC}"},
	{"IPV4", "(?<!\\d)" OCTET "(?:\\." OCTET "){3}(?!\\d)"},
	{"IPV6", "(?<!" HEX ")(?:(?:" HEX_GROUP ":){6}(?:%{IPV4}|" HEX_GROUP ":" HEX_GROUP
			 ")|(?!(?::{0,2}" HEX_GROUP "(?!" HEX ")){8})(?:" HEX_GROUP "(?::" HEX_GROUP
			 "){0,6})?::(?:(?:" HEX_GROUP ":){0,5}%{IPV4}|" HEX_GROUP "(?::" HEX_GROUP
			 "){0,6})?)(?!" HEX ")(?:%[\\w.~-]+)?"},
	{"IP", "%{IPV6}|%{IPV4}"},
	{"HOSTNAME", "\\b" HOST_LABEL "(?:\\." HOST_LABEL ")*\\b\\.?"},
	{"HOST", "%{HOSTNAME}"},
	{"IPORHOST", "(?=" HEX "{1,4}:" HEX "*:|::)%{IPV6}|%{HOSTNAME}"},
	{"HOSTPORT", "%{IPORHOST}:%{POSINT:PORT}"},
	{"UNIXPATH", "/(?:[\\w/%!$@:.,~-]|\\\\.)*"},
	{"WINPATH", "(?:[A-Za-z]+:|\\\\)\\\\[^?*]*"},
	{"PATH", "%{UNIXPATH}|%{WINPATH}"},
	{"TTY", "/dev/(?:pts|tty)\\w*/?\\d+"},
	{"URIPROTO", "[A-Za-z]+(?:\\+[A-Za-z+]+)?"},
	{"URIHOST", "%{IPORHOST}(?::%{POSINT:port})?"},
	{"URIPATH", "/[\\w/$.+!*'(){},~:;=@#%-]*"},
	{"URIPARAM", "\\?[\\w/$.+!*'(){},~:;=@#%&?\\[\\]|-]*"},
	{"URIPATHPARAM", "%{URIPATH}%{URIPARAM}?"},
	{"URI", "%{URIPROTO}://(?:%{USER}(?::[^@\\s]*)?@)?%{URIHOST}?%{URIPATHPARAM}?"},
	{"MONTH", "\\b(?:January|February|March|April|May|June|July|August|"
			  "September|October|November|December|Jan|Feb|Mar|Apr|Jun|"
			  "Jul|Aug|Sep|Oct|Nov|Dec)\\b"},
	{"DAY", "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun"},
	{"MONTHNUM", "1[0-2]|0?[1-9]"},
	{"MONTHNUM2", "1[0-2]|0[1-9]"},
	{"MONTHDAY", "3[01]|[12]\\d|0?[1-9]"},
	{"YEAR", "(?>\\d{4}|\\d{2})"},
	{"HOUR", "2[0-3]|[01]?\\d"},
	{"MINUTE", "[0-5]\\d"},
	{"SECOND", "(?:60|[0-5]?\\d)(?:[.,:]\\d+)?"},
	{"ISO8601_SECOND", "%{SECOND}"},
	{"TIME", "%{HOUR}:%{MINUTE}:%{SECOND}(?!\\d)"},
	{"DATE_US", "%{MONTHNUM}[-/]%{MONTHDAY}[-/]%{YEAR}"},
	{"DATE_EU", "%{MONTHDAY}[-/.]%{MONTHNUM}[-/.]%{YEAR}"},
	{"DATE", "%{DATE_US}|%{DATE_EU}"},
	{"DATESTAMP", "%{DATE}[ -]%{TIME}"},
	{"TZ", "UTC|[CEMP][DS]T"},
	{"ISO8601_TIMEZONE", "Z|[-+]%{HOUR}:?%{MINUTE}"},
	{"TIMESTAMP_ISO8601", "%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[ "
						  "T]%{HOUR}:?%{MINUTE}(?::?%{SECOND})?%{ISO8601_TIMEZONE}?"},
	{"DATESTAMP_RFC822", "%{DAY} %{MONTH} %{MONTHDAY} %{YEAR} %{TIME} %{TZ}"},
	{"DATESTAMP_RFC2822", "%{DAY}, %{MONTHDAY} %{MONTH} %{YEAR} %{TIME} "
						  "%{ISO8601_TIMEZONE}"},
	{"DATESTAMP_OTHER", "%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{TZ} %{YEAR}"},
	{"DATESTAMP_EVENTLOG", "%{YEAR}%{MONTHNUM2}%{MONTHDAY}%{HOUR}%{MINUTE}%{SECOND}"},
	{"HTTPDATE", "%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}"},
	{"SYSLOGTIMESTAMP", "%{MONTH} +%{MONTHDAY} %{TIME}"},
	{"PROG", "[\\w/.%-]+"},
	{"SYSLOGPROG", "%{PROG:program}(?:\\[%{POSINT:pid}\\])?"},
	{"SYSLOGHOST", "%{IPORHOST}"},
	{"SYSLOGFACILITY", "<%{NONNEGINT:facility}.%{NONNEGINT:priority}>"},
	{"SYSLOGBASE", "%{SYSLOGTIMESTAMP:timestamp}(?: %{SYSLOGFACILITY})? "
				   "%{SYSLOGHOST:logsource} %{SYSLOGPROG}:"},
	{"MESSAGESLOG", "%{SYSLOGBASE} %{DATA}"},
	{"COMMONAPACHELOG", "%{IPORHOST:clientip} %{USER:ident} %{USER:auth} "
						"\\[%{HTTPDATE:timestamp}\\] \"(?:%{WORD:verb} "
						"%{NOTSPACE:request}(?: HTTP/%{NUMBER:httpversion})?|"
						"%{DATA:rawrequest})\" %{NUMBER:response} (?:-|"
						"%{NUMBER:bytes})"},
	{"COMMONAPACHELOG_DATATYPED", "%{COMMONAPACHELOG}"},
	{"COMBINEDAPACHELOG", "%{COMMONAPACHELOG} %{QS:referrer} %{QS:agent}"},
	{"LOGLEVEL", "(?=[a-z]{3}|[A-Z][a-z]{2}|[A-Z]{3})(?i:alert|trace|debug|"
				 "notice|info|warning|warn|error|err|critical|crit|fatal|"
				 "severe|emergency|emerg)"},
};

typedef struct Expansion
{
	StringInfoData pattern;
	List *names;
} Expansion;

static void expand(Expansion *expansion, const char *pattern);

static const char *
library_pattern(const char *name)
{
	List *names = NIL;

	for (size_t i = 0; i < lengthof(library); i++)
	{
		if (strcmp(library[i].name, name) == 0)
			return library[i].pattern;
		names = lappend(names, (void *) library[i].name);
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
					errmsg("grok pattern \"%s\" does not exist", name),
					errhint_nearest(name, names)));
}

/* What is between the braces: NAME, NAME:column or NAME:column:type. */
static void
expand_reference(Expansion *expansion, const char *reference)
{
	size_t length = strcspn(reference, ":");
	const char *rest = reference + length + (reference[length] == ':');
	char *column = pnstrdup(rest, strcspn(rest, ":;"));

	if (column[0] == '\0' || strcmp(column, UNWANTED) == 0)
		appendStringInfoString(&expansion->pattern, "(?:");
	else
	{
		appendStringInfo(&expansion->pattern, "(?<" GROUP_PREFIX "%d>",
						 list_length(expansion->names));
		expansion->names = lappend(expansion->names, column);
	}
	expand(expansion, library_pattern(pnstrdup(reference, length)));
	appendStringInfoChar(&expansion->pattern, ')');
}

static void
expand(Expansion *expansion, const char *pattern)
{
	static const char unwanted_group[] = "(?<" UNWANTED ">";

	for (const char *c = pattern; *c;)
	{
		/* "%{2}" is two percent signs. */
		bool is_reference = c[0] == '%' && c[1] == '{' && !isdigit((unsigned char) c[2]);
		const char *close = is_reference ? strchr(c, '}') : nullptr;

		if (close)
		{
			expand_reference(expansion, pnstrdup(c + 2, close - c - 2));
			c = close + 1;
		}
		else if (strncmp(c, unwanted_group, strlen(unwanted_group)) == 0)
		{
			appendStringInfoString(&expansion->pattern, "(?:");
			c += strlen(unwanted_group);
		}
		else
		{
			int length = c[0] == '\\' && c[1] ? 2 : 1;

			appendBinaryStringInfo(&expansion->pattern, c, length);
			c += length;
		}
	}
}

static const char *
column_name(const Expansion *expansion, const char *group_name)
{
	foreach_ptr(const char, column, group_name ? expansion->names : NIL)
	{
		if (strcmp(group_name,
				   psprintf(GROUP_PREFIX "%d", foreach_current_index(column))) == 0)
			return column;
	}
	return group_name;
}

Grok
grok_compile(const char *pattern)
{
	Expansion expansion = {};
	const char *problem;

	initStringInfo(&expansion.pattern);
	expand(&expansion, pattern);

	Grok grok = {expansion.pattern.data,
				 regex_try_compile(expansion.pattern.data, 0, &problem)};

	if (grok.regex == nullptr)
		ereport(ERROR, (errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
						errmsg("invalid grok pattern \"%s\": %s", pattern, problem)));

	for (int group = 1; group <= regex_group_count(grok.regex); group++)
		grok.names =
			lappend(grok.names,
					(void *) column_name(&expansion, regex_group_name(grok.regex, group)));
	return grok;
}

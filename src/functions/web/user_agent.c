/*-------------------------------------------------------------------------
 * user_agent.c
 *	  What a User-Agent header says about the client.
 *
 * Clients name those they imitate as well as themselves, so each table is in
 * order of precedence: the first token that occurs in the header decides.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "compat.h"
#include "functions/web/user_agent.h"

/* Real headers are far shorter; this bounds the work on other text. */
#define MAX_HEADER_BYTES 1024

typedef struct Rule
{
	const char *token;
	const char *label;
	const char *version_after; /* tried before the token itself; may be NULL */
} Rule;

/* clang-format off */
static const Rule feed_readers[] = {
	{"Feedfetcher-Google", "Feedfetcher"}, {"FeedFetcher-Google", "Feedfetcher"},
	{"Feedly", "Feedly"}, {"FeedBurner", "FeedBurner"}, {"Feedbin", "Feedbin"},
	{"NewsBlur", "NewsBlur"}, {"Inoreader", "Inoreader"}, {"NetNewsWire", "NetNewsWire"},
	{"Miniflux", "Miniflux"}, {"FreshRSS", "FreshRSS"}, {"Tiny Tiny RSS", "Tiny Tiny RSS"},
	{"Liferea", "Liferea"}, {"Apple-PubSub", "Apple-PubSub"}, {"SimplePie", "SimplePie"},
	{"UniversalFeedParser", "feedparser"}, {"feedparser", "feedparser"}, {0}};

static const Rule bots[] = {
	{"Googlebot", "Googlebot"}, {"AdsBot-Google", "AdsBot"},
	{"Mediapartners-Google", "Mediapartners"}, {"bingbot", "Bingbot"}, {"msnbot", "MSNBot"},
	{"Yahoo! Slurp", "Yahoo! Slurp"}, {"DuckDuckBot", "DuckDuckBot"},
	{"Baiduspider", "Baiduspider"}, {"YandexBot", "YandexBot"}, {"Applebot", "Applebot"},
	{"facebookexternalhit", "Facebook"}, {"ia_archiver", "Alexa"}, {"Pingdom", "Pingdom"},
	{"UptimeRobot", "UptimeRobot"}, {"HeadlessChrome", "HeadlessChrome"},
	{"PhantomJS", "PhantomJS"}, {0}};

/* A product whose name ends in one of these is a bot, and its own brand. */
static const char *const bot_endings[] = {
	"bot/", "Bot/", "bot;", "Bot;", "bot)", "Bot)", "bot-", "Bot-", "Bot ",
	"spider", "Spider", "crawler", "Crawler", NULL};

static const Rule libraries[] = {
	{"curl/", "curl"}, {"Wget", "Wget"}, {"python-requests", "python-requests"},
	{"Python-urllib", "Python-urllib"}, {"python-urllib3", "urllib3"},
	{"python-httpx", "HTTPX"}, {"aiohttp", "aiohttp"}, {"Scrapy", "Scrapy"},
	{"Go-http-client", "Go-http-client"}, {"okhttp", "OkHttp"},
	{"Apache-HttpClient", "Apache-HttpClient"}, {"Commons-HttpClient", "Apache-HttpClient"},
	{"Java-http-client", "Java"}, {"Java/", "Java"}, {"libwww-perl", "libwww-perl"},
	{"axios", "axios"}, {"node-fetch", "node-fetch"}, {"GuzzleHttp", "Guzzle"},
	{"PHP/", "PHP"}, {"Faraday", "Faraday"}, {"PostmanRuntime", "Postman"},
	{"HTTPie", "HTTPie"}, {"PowerShell", "PowerShell"}, {"Dalvik", "Dalvik"},
	{"CFNetwork", "CFNetwork"}, {0}};

static const Rule browsers[] = {
	{"Edg/", "Edge"}, {"Edge/", "Edge"}, {"EdgA/", "Edge"}, {"EdgiOS/", "Edge"},
	{"OPR/", "Opera"}, {"OPiOS/", "Opera"}, {"OPT/", "Opera"}, {"Opera Mini", "Opera Mini"},
	{"Opera", "Opera", "Version/"}, {"SamsungBrowser", "Samsung Internet"},
	{"YaBrowser", "Yandex"}, {"Vivaldi", "Vivaldi"}, {"UCBrowser", "UC Browser"},
	{"Silk/", "Silk"}, {"DuckDuckGo/", "DuckDuckGo"}, {"SeaMonkey", "SeaMonkey"},
	{"IEMobile", "IE"}, {"MSIE", "IE"}, {"Trident/", "IE", "rv:"},
	{"FxiOS", "Firefox"}, {"Firefox", "Firefox"}, {"Iceweasel", "Firefox"},
	{"CriOS", "Chrome"}, {"Chromium", "Chromium"}, {"Chrome/", "Chrome"},
	{"Konqueror", "Konqueror"}, {"Lynx/", "Lynx"},
	{"BlackBerry", "BlackBerry", "Version/"}, {"BB10", "BlackBerry", "Version/"},
	{"Android", "Android", "Version/"}, {"Safari", "Safari", "Version/"},
	{"Mobile/", "Safari", "Version/"}, {0}};

static const Rule systems[] = {
	{"Windows Phone", "Windows Phone", "Windows Phone OS"}, {"Windows", "Windows"},
	{"Android", "Android"}, {"iPhone", "iOS", " OS"}, {"iPad", "iOS", " OS"},
	{"iPod", "iOS", " OS"}, {"CrOS", "Chrome OS"}, {"Mac OS X", "Mac OS X"},
	{"Macintosh", "Mac OS X"}, {"BlackBerry", "BlackBerry"}, {"BB10", "BlackBerry"},
	{"Symbian", "Symbian", "SymbianOS"}, {"FreeBSD", "FreeBSD"}, {"OpenBSD", "OpenBSD"},
	{"NetBSD", "NetBSD"}, {"SunOS", "Solaris"}, {"Linux", "Linux"}, {"linux-gnu", "Linux"},
	{0}};

static const Rule windows_releases[] = {
	{"Windows NT 10.0", "10"}, {"Windows NT 6.3", "8.1"}, {"Windows NT 6.2", "8"},
	{"Windows NT 6.1", "7"}, {"Windows NT 6.0", "Vista"}, {"Windows NT 5.2", "XP"},
	{"Windows NT 5.1", "XP"}, {"Windows NT 5.0", "2000"}, {0}};

static const Rule flavors[] = {
	{"Ubuntu", "Ubuntu"}, {"Debian", "Debian"}, {"Fedora", "Fedora"}, {"CentOS", "CentOS"},
	{"Red Hat", "Red Hat"}, {"SUSE", "SUSE"}, {"Linux Mint", "Mint"},
	{"Win64", "64 bits"}, {"WOW64", "64 bits"}, {"x86_64", "64 bits"}, {"amd64", "64 bits"},
	{"aarch64", "64 bits"}, {"i686", "32 bits"}, {"i386", "32 bits"},
	{"Windows NT", "32 bits"}, {0}};

static const Rule devices[] = {
	{"iPad", "tablet"}, {"Tablet;", "tablet"}, {"Kindle", "tablet"}, {"PlayBook", "tablet"},
	{"iPhone", "phone"}, {"Windows Phone", "phone"}, {"BlackBerry", "phone"},
	{"BB10", "phone"}, {"Symbian", "phone"}, {"iPod", "mobile"}, {"Opera Mini", "mobile"},
	{"Mobi", "phone"}, {"Android", "tablet"}, {0}};
/* clang-format on */

static const Rule *
first_match(const char *header, const Rule *rules)
{
	for (const Rule *rule = rules; rule->token; rule++)
		if (strstr(header, rule->token))
			return rule;
	return NULL;
}

static const char *
first_label(const char *header, const Rule *rules)
{
	const Rule *rule = first_match(header, rules);

	return rule ? rule->label : NULL;
}

/* The dotted number that follows the token; Apple writes it with underscores. */
static char *
version_after(const char *header, const char *token)
{
	const char *start = token ? strstr(header, token) : NULL;

	if (start == NULL)
		return NULL;
	start += strlen(token);
	start += *start == '/' || *start == ' ';

	int length = isdigit((unsigned char) *start) ? strspn(start, "0123456789._") : 0;

	while (length > 0 && !isdigit((unsigned char) start[length - 1]))
		length--;
	if (length == 0)
		return NULL;

	char *version = pnstrdup(start, length);

	for (char *c = version; (c = strchr(c, '_'));)
		*c = '.';
	return version;
}

static const char *
rule_version(const char *header, const Rule *rule)
{
	const char *version = version_after(header, rule->version_after);

	return version ? version : version_after(header, rule->token);
}

static bool
find_client(UserAgent *agent, const char *header, const Rule *rules, const char *type)
{
	const Rule *rule = first_match(header, rules);

	if (rule == NULL)
		return false;
	agent->type = type;
	agent->brand = rule->label;
	agent->version = rule_version(header, rule);
	return true;
}

static bool
find_unlisted_bot(UserAgent *agent, const char *header)
{
	const char *start = NULL;
	const char *end = NULL;

	/* The first is the product; a later one is often in the address of its home page. */
	for (const char *const *ending = bot_endings; *ending; ending++)
	{
		const char *found = strstr(header, *ending);

		if (found && (start == NULL || found < start))
		{
			start = found;
			end = found + strcspn(*ending, "/;)- ");
		}
	}
	if (start == NULL)
		return false;

	while (start > header && !IS_HIGHBIT_SET(start[-1]) &&
		   isalnum((unsigned char) start[-1]))
		start--;
	agent->type = "bot";
	agent->brand = pnstrdup(start, end - start);
	agent->version = version_after(start, agent->brand);
	return true;
}

static void
find_system(UserAgent *agent, const char *header)
{
	const Rule *rule = first_match(header, systems);

	if (rule == NULL)
		return;
	agent->os = rule->label;
	agent->os_version = rule_version(header, rule);
	if (agent->os_version == NULL)
		agent->os_version = first_label(header, windows_releases);
	agent->os_flavor = first_label(header, flavors);
}

UserAgent
classify_user_agent(const char *text, int length)
{
	char *header = pnstrdup(text, Min(length, MAX_HEADER_BYTES));
	UserAgent agent = {.type = "unknown"};

	if (!find_client(&agent, header, feed_readers, "rss") &&
		!find_client(&agent, header, bots, "bot") && !find_unlisted_bot(&agent, header) &&
		!find_client(&agent, header, libraries, "library") &&
		find_client(&agent, header, browsers, "browser"))
	{
		const char *device = first_label(header, devices);

		if (device)
			agent.type = device;
	}

	agent.category = agent.brand;
	if (agent.version && strcmp(agent.brand, "IE") == 0)
		agent.category =
			psprintf("IE%.*s", (int) strcspn(agent.version, "."), agent.version);
	find_system(&agent, header);
	pfree(header);
	return agent;
}

bool
is_user_agent(const char *text, int length)
{
	const char *slash = memchr(text, '/', length);

	return slash && slash > text && slash + 1 < text + length &&
		   isdigit((unsigned char) slash[1]) && !memchr(text, ' ', slash - text) &&
		   classify_user_agent(text, length).brand != NULL;
}

PG_FUNCTION_INFO_V1(prepare_classify_user_agent);

Datum
prepare_classify_user_agent(PG_FUNCTION_ARGS)
{
	text *cell = PG_GETARG_TEXT_PP(0);

	if (VARSIZE_ANY_EXHDR(cell) == 0)
		PG_RETURN_NULL();

	if (fcinfo->flinfo->fn_extra == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		TupleDesc columns;

		get_call_result_type(fcinfo, NULL, &columns);
		fcinfo->flinfo->fn_extra = BlessTupleDesc(columns);
		MemoryContextSwitchTo(caller);
	}

	UserAgent agent = classify_user_agent(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell));
	const char *fields[] = {agent.type, agent.category,	  agent.brand,	  agent.version,
							agent.os,	agent.os_version, agent.os_flavor};
	Datum values[lengthof(fields)];
	bool nulls[lengthof(fields)];

	for (size_t i = 0; i < lengthof(fields); i++)
	{
		nulls[i] = fields[i] == NULL;
		values[i] = nulls[i] ? (Datum) 0 : CStringGetTextDatum(fields[i]);
	}
	return HeapTupleGetDatum(heap_form_tuple(fcinfo->flinfo->fn_extra, values, nulls));
}

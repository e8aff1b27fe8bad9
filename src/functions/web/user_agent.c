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
#include "utils/memutils.h"

#include "functions/common/ascii.h"
#include "functions/common/slice_trie.h"
#include "functions/web/user_agent.h"

/* Real headers are far shorter; this bounds the work on other text. */
constexpr int MAX_HEADER_BYTES = 1024;

/* Any member but the type may be NO_SLICE. */
typedef struct UserAgent
{
	Slice type; /* browser, phone, tablet, mobile, bot, library, rss or unknown */
	Slice category;
	Slice brand;
	Slice version;
	Slice os;
	Slice os_version;
	Slice os_flavor;
} UserAgent;

typedef struct Rule
{
	const char *token;
	const char *label;
	const char *version_after; /* tried before the token itself; may be nullptr */
} Rule;

/* clang-format off */
static const Rule feed_readers[] = {
	{"Feedfetcher-Google", "Feedfetcher"}, {"FeedFetcher-Google", "Feedfetcher"},
	{"Feedly", "Feedly"}, {"FeedBurner", "FeedBurner"}, {"Feedbin", "Feedbin"},
	{"NewsBlur", "NewsBlur"}, {"Inoreader", "Inoreader"}, {"NetNewsWire", "NetNewsWire"},
	{"Miniflux", "Miniflux"}, {"FreshRSS", "FreshRSS"}, {"Tiny Tiny RSS", "Tiny Tiny RSS"},
	{"Liferea", "Liferea"}, {"Apple-PubSub", "Apple-PubSub"}, {"SimplePie", "SimplePie"},
	{"UniversalFeedParser", "feedparser"}, {"feedparser", "feedparser"}, {}};

static const Rule bots[] = {
	{"Googlebot", "Googlebot"}, {"AdsBot-Google", "AdsBot"},
	{"Mediapartners-Google", "Mediapartners"}, {"bingbot", "Bingbot"}, {"msnbot", "MSNBot"},
	{"Yahoo! Slurp", "Yahoo! Slurp"}, {"DuckDuckBot", "DuckDuckBot"},
	{"Baiduspider", "Baiduspider"}, {"YandexBot", "YandexBot"}, {"Applebot", "Applebot"},
	{"facebookexternalhit", "Facebook"}, {"ia_archiver", "Alexa"}, {"Pingdom", "Pingdom"},
	{"UptimeRobot", "UptimeRobot"}, {"HeadlessChrome", "HeadlessChrome"},
	{"PhantomJS", "PhantomJS"}, {}};

/* A product whose name ends in one of these is a bot, and its own brand. */
static const Rule bot_endings[] = {
	{"bot/"}, {"Bot/"}, {"bot;"}, {"Bot;"}, {"bot)"}, {"Bot)"}, {"bot-"}, {"Bot-"}, {"Bot "},
	{"spider"}, {"Spider"}, {"crawler"}, {"Crawler"}, {}};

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
	{"CFNetwork", "CFNetwork"}, {}};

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
	{"Mobile/", "Safari", "Version/"}, {}};

static const Rule systems[] = {
	{"Windows Phone", "Windows Phone", "Windows Phone OS"}, {"Windows", "Windows"},
	{"Android", "Android"}, {"iPhone", "iOS", " OS"}, {"iPad", "iOS", " OS"},
	{"iPod", "iOS", " OS"}, {"CrOS", "Chrome OS"}, {"Mac OS X", "Mac OS X"},
	{"Macintosh", "Mac OS X"}, {"BlackBerry", "BlackBerry"}, {"BB10", "BlackBerry"},
	{"Symbian", "Symbian", "SymbianOS"}, {"FreeBSD", "FreeBSD"}, {"OpenBSD", "OpenBSD"},
	{"NetBSD", "NetBSD"}, {"SunOS", "Solaris"}, {"Linux", "Linux"}, {"linux-gnu", "Linux"},
	{}};

static const Rule windows_releases[] = {
	{"Windows NT 10.0", "10"}, {"Windows NT 6.3", "8.1"}, {"Windows NT 6.2", "8"},
	{"Windows NT 6.1", "7"}, {"Windows NT 6.0", "Vista"}, {"Windows NT 5.2", "XP"},
	{"Windows NT 5.1", "XP"}, {"Windows NT 5.0", "2000"}, {}};

static const Rule flavors[] = {
	{"Ubuntu", "Ubuntu"}, {"Debian", "Debian"}, {"Fedora", "Fedora"}, {"CentOS", "CentOS"},
	{"Red Hat", "Red Hat"}, {"SUSE", "SUSE"}, {"Linux Mint", "Mint"},
	{"Win64", "64 bits"}, {"WOW64", "64 bits"}, {"x86_64", "64 bits"}, {"amd64", "64 bits"},
	{"aarch64", "64 bits"}, {"i686", "32 bits"}, {"i386", "32 bits"},
	{"Windows NT", "32 bits"}, {}};

static const Rule devices[] = {
	{"iPad", "tablet"}, {"Tablet;", "tablet"}, {"Kindle", "tablet"}, {"PlayBook", "tablet"},
	{"iPhone", "phone"}, {"Windows Phone", "phone"}, {"BlackBerry", "phone"},
	{"BB10", "phone"}, {"Symbian", "phone"}, {"iPod", "mobile"}, {"Opera Mini", "mobile"},
	{"Mobi", "phone"}, {"Android", "tablet"}, {}};
/* clang-format on */

typedef enum RuleSet
{
	FEED_READERS,
	BOTS,
	BOT_ENDINGS,
	LIBRARIES,
	BROWSERS,
	SYSTEMS,
	WINDOWS_RELEASES,
	FLAVORS,
	DEVICES,
	RULE_SET_COUNT,
} RuleSet;

static const Rule *const rule_sets[RULE_SET_COUNT] = {
	feed_readers,	  bots,	   bot_endings, libraries, browsers, systems,
	windows_releases, flavors, devices};

/* The rule that decides within a set, and where its token first occurs */
typedef struct Finding
{
	const Rule *rule; /* nullptr if no token occurs */
	Slice token;
} Finding;

/* Every token, numbered by its place in its set and by that set. */
static const SliceTrie *
all_tokens(void)
{
	static SliceTrie *complete = nullptr;

	if (complete == nullptr)
	{
		MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
		SliceTrie *trie = slice_trie_create();

		for (int set = 0; set < RULE_SET_COUNT; set++)
			for (int i = 0; rule_sets[set][i].token; i++)
				slice_trie_add(trie, slice_of_cstring(rule_sets[set][i].token),
							   i * RULE_SET_COUNT + set);
		MemoryContextSwitchTo(caller);
		complete = trie;
	}
	return complete;
}

static bool
note_token(Slice token, const List *numbers, void *context)
{
	Finding *findings = context;

	foreach_int(number, numbers)
	{
		RuleSet set = number % RULE_SET_COUNT;
		const Rule *rule = &rule_sets[set][number / RULE_SET_COUNT];

		/* The first ending is the product's; a later one is often in its home page. */
		if (findings[set].rule == nullptr ||
			(rule < findings[set].rule && set != BOT_ENDINGS))
			findings[set] = (Finding){rule, token};
	}
	return true;
}

static Slice
label_of(const Finding *finding)
{
	return finding->rule ? slice_of_cstring(finding->rule->label) : NO_SLICE;
}

/* The dotted number that starts there; Apple writes it with underscores. */
static Slice
version_at(Slice header, const char *start)
{
	const char *end = slice_end(header);

	start += start < end && (*start == '/' || *start == ' ');
	if (start == end || !is_ascii_digit(*start))
		return NO_SLICE;

	const char *stop = start;

	for (const char *c = start; c < end && (is_ascii_digit(*c) || *c == '.' || *c == '_');
		 c++)
		if (is_ascii_digit(*c))
			stop = c + 1;
	return slice_replace(slice_between(start, stop), slice_of_cstring("_"),
						 slice_of_cstring("."));
}

static Slice
version_of(Slice header, const Finding *finding)
{
	const char *marker = finding->rule->version_after;
	const char *found = marker ? slice_find(header, slice_of_cstring(marker)) : nullptr;
	Slice version = found ? version_at(header, found + strlen(marker)) : NO_SLICE;

	return version.data ? version : version_at(header, slice_end(finding->token));
}

static bool
find_client(UserAgent *agent, Slice header, const Finding *finding, const char *type)
{
	if (finding->rule == nullptr)
		return false;
	agent->type = slice_of_cstring(type);
	agent->brand = label_of(finding);
	agent->version = version_of(header, finding);
	return true;
}

static bool
find_unlisted_bot(UserAgent *agent, Slice header, const Finding *ending)
{
	if (ending->rule == nullptr)
		return false;

	const char *start = ending->token.data;
	const char *end = slice_end(ending->token);

	while (start > header.data && is_ascii_alnum(start[-1]))
		start--;
	if (!is_ascii_letter(end[-1]))
		end--;
	agent->type = slice_of_cstring("bot");
	agent->brand = slice_between(start, end);
	agent->version = version_at(header, end);
	return true;
}

static void
find_system(UserAgent *agent, Slice header, const Finding *findings)
{
	if (findings[SYSTEMS].rule == nullptr)
		return;
	agent->os = label_of(&findings[SYSTEMS]);
	agent->os_version = version_of(header, &findings[SYSTEMS]);
	if (agent->os_version.data == nullptr)
		agent->os_version = label_of(&findings[WINDOWS_RELEASES]);
	agent->os_flavor = label_of(&findings[FLAVORS]);
}

/* The brand, with the major version where that matters most. */
static Slice
category_of(const UserAgent *agent)
{
	Splitter numbers = {agent->version, slice_of_cstring(".")};
	Slice major;

	if (slice_equals(agent->brand, slice_of_cstring("IE")) &&
		splitter_next(&numbers, &major))
		return slice_of_cstring(psprintf("IE%.*s", major.length, major.data));
	return agent->brand;
}

static UserAgent
classify(Slice header)
{
	Finding findings[RULE_SET_COUNT] = {};
	UserAgent agent = {.type = slice_of_cstring("unknown")};

	header.length = Min(header.length, MAX_HEADER_BYTES);
	slice_trie_search(all_tokens(), header, note_token, findings);

	if (!find_client(&agent, header, &findings[FEED_READERS], "rss") &&
		!find_client(&agent, header, &findings[BOTS], "bot") &&
		!find_unlisted_bot(&agent, header, &findings[BOT_ENDINGS]) &&
		!find_client(&agent, header, &findings[LIBRARIES], "library") &&
		find_client(&agent, header, &findings[BROWSERS], "browser") &&
		findings[DEVICES].rule)
		agent.type = label_of(&findings[DEVICES]);
	agent.category = category_of(&agent);
	find_system(&agent, header, findings);
	return agent;
}

bool
is_user_agent(const char *text, int length)
{
	const char *slash = memchr(text, '/', length);

	return slash && slash > text && slash + 1 < text + length && is_ascii_digit(slash[1]) &&
		   !memchr(text, ' ', slash - text) &&
		   classify((Slice){text, length}).brand.data != nullptr;
}

PG_FUNCTION_INFO_V1(prepare_classify_user_agent);

Datum
prepare_classify_user_agent(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);

	if (cell.length == 0)
		PG_RETURN_NULL();

	if (fcinfo->flinfo->fn_extra == nullptr)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		TupleDesc columns;

		get_call_result_type(fcinfo, nullptr, &columns);
		fcinfo->flinfo->fn_extra = BlessTupleDesc(columns);
		MemoryContextSwitchTo(caller);
	}

	UserAgent agent = classify(cell);
	Slice fields[] = {agent.type, agent.category,	agent.brand,	agent.version,
					  agent.os,	  agent.os_version, agent.os_flavor};
	Datum values[lengthof(fields)];
	bool nulls[lengthof(fields)];

	for (size_t i = 0; i < lengthof(fields); i++)
	{
		nulls[i] = fields[i].data == nullptr;
		values[i] = nulls[i] ? (Datum) 0
							 : PointerGetDatum(cstring_to_text_with_len(fields[i].data,
																		fields[i].length));
	}
	return HeapTupleGetDatum(heap_form_tuple(fcinfo->flinfo->fn_extra, values, nulls));
}

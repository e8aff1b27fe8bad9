/*-------------------------------------------------------------------------
 * json_parse.c
 *	  Reads the text of a cell into a tree of JSON.
 *
 * The server's lexer decides what a token is.  Scalars point into one copy of
 * the input, in which they are terminated and decoded where they stand.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/jsonapi.h"

#include "functions/json/json_tree.h"
#include "functions/text/escape.h"

constexpr int REPLACEMENT_CHARACTER = 0xFFFD;

typedef struct TreeParser
{
	JsonLexContext lexer;
	char *copy;
} TreeParser;

static bool
advance(TreeParser *parser)
{
	return json_lex(&parser->lexer) == JSON_SUCCESS;
}

/* The lexer has checked each escape, and none grows.  Returns the new length. */
static int
unescape_in_place(char *text, int length)
{
	static const char letters[] = "bfnrt\"\\/";
	static const char meanings[] = "\b\f\n\r\t\"\\/";
	char *out = memchr(text, '\\', length);

	if (out == nullptr)
		return length;

	for (const char *in = out; *in;)
	{
		if (in[0] != '\\')
			*out++ = *in++;
		else if (in[1] == 'u')
		{
			pg_wchar code;

			in += read_unicode_escape(slice_between(in, text + length), &code);
			unicode_to_utf8(is_text_code_point(code) ? code : REPLACEMENT_CHARACTER,
							(unsigned char *) out);
			out += pg_utf_mblen((unsigned char *) out);
		}
		else
		{
			*out++ = meanings[strchr(letters, in[1]) - letters];
			in += 2;
		}
	}
	*out = '\0';
	return out - text;
}

static const char *
token_text(TreeParser *parser, int *length)
{
	const JsonLexContext *lexer = &parser->lexer;
	int quotes = lexer->token_type == JSON_TOKEN_STRING;
	char *text = parser->copy + (lexer->token_start - lexer->input) + quotes;

	*length = lexer->token_terminator - lexer->token_start - 2 * quotes;
	text[*length] = '\0';
	if (quotes)
		*length = unescape_in_place(text, *length);
	return text;
}

/* Reads a member's name and its colon. */
static const char *
parse_key(TreeParser *parser)
{
	int length;

	if (parser->lexer.token_type != JSON_TOKEN_STRING)
		return nullptr;

	const char *key = token_text(parser, &length);

	if (!advance(parser) || parser->lexer.token_type != JSON_TOKEN_COLON)
		return nullptr;
	return advance(parser) ? key : nullptr;
}

static JsonNode *parse_value(TreeParser *parser, int depth);

/* From the opening bracket to the closing one. */
static bool
parse_items(TreeParser *parser, JsonNode *node, JsonTokenType closer, int depth)
{
	check_stack_depth();
	if (depth >= JSON_MAX_DEPTH || !advance(parser))
		return false;
	if (parser->lexer.token_type == closer)
		return true;

	for (;;)
	{
		const char *key = nullptr;

		CHECK_FOR_INTERRUPTS();
		if (node->kind == JSON_KIND_OBJECT && (key = parse_key(parser)) == nullptr)
			return false;

		JsonNode *item = parse_value(parser, depth + 1);

		if (item == nullptr)
			return false;
		item->key = key;
		node->items = lappend(node->items, item);

		if (parser->lexer.token_type != JSON_TOKEN_COMMA)
			return parser->lexer.token_type == closer;
		if (!advance(parser))
			return false;
	}
}

/* Leaves the lexer on the token after the value. */
static JsonNode *
parse_value(TreeParser *parser, int depth)
{
	JsonNode *node = palloc_object(JsonNode);
	bool is_valid = true;

	*node = (JsonNode){.kind = JSON_KIND_NULL};
	switch (parser->lexer.token_type)
	{
		case JSON_TOKEN_OBJECT_START:
			node->kind = JSON_KIND_OBJECT;
			is_valid = parse_items(parser, node, JSON_TOKEN_OBJECT_END, depth);
			break;
		case JSON_TOKEN_ARRAY_START:
			node->kind = JSON_KIND_ARRAY;
			is_valid = parse_items(parser, node, JSON_TOKEN_ARRAY_END, depth);
			break;
		case JSON_TOKEN_STRING:
			node->kind = JSON_KIND_STRING;
			break;
		case JSON_TOKEN_NUMBER:
			node->kind = JSON_KIND_NUMBER;
			break;
		case JSON_TOKEN_TRUE:
		case JSON_TOKEN_FALSE:
			node->kind = JSON_KIND_BOOLEAN;
			break;
		case JSON_TOKEN_NULL:
			break;
		default:
			return nullptr;
	}
	if (node->kind < JSON_KIND_ARRAY)
		node->text = token_text(parser, &node->length);
	return is_valid && advance(parser) ? node : nullptr;
}

JsonNode *
json_tree_parse(const char *text, int length)
{
	/* These fields are all that json_lex() needs, in every server version. */
	TreeParser parser = {.lexer = {.input = (char *) text,
								   .input_length = length,
								   .input_encoding = PG_UTF8,
								   .token_terminator = (char *) text},
						 .copy = memcpy(palloc(length + 1), text, length)};
	JsonNode *root = advance(&parser) ? parse_value(&parser, 0) : nullptr;

	return root && parser.lexer.token_type == JSON_TOKEN_END ? root : nullptr;
}

/* Rewrites 'strings' as "strings". */
static StringInfo
with_double_quotes(const char *text, int length)
{
	StringInfo out = makeStringInfo();
	char quote = '\0';

	for (int i = 0; i < length; i++)
	{
		char c = text[i];

		if (quote && c == '\\' && i + 1 < length)
		{
			c = text[++i];
			if (c != '\'')
				appendStringInfoChar(out, '\\');
		}
		else if (c == quote || (!quote && (c == '\'' || c == '"')))
		{
			quote = quote ? '\0' : c;
			c = '"';
		}
		else if (c == '"')
			appendStringInfoChar(out, '\\');
		appendStringInfoCharMacro(out, c);
	}
	return out;
}

JsonNode *
json_tree_parse_container(const char *text, int length)
{
	int start = 0;

	while (start < length && (unsigned char) text[start] <= ' ')
		start++;
	if (start == length || (text[start] != '[' && text[start] != '{'))
		return nullptr;

	JsonNode *root = json_tree_parse(text, length);

	if (root == nullptr && memchr(text, '\'', length))
	{
		StringInfo standard = with_double_quotes(text, length);

		root = json_tree_parse(standard->data, standard->len);
	}
	return root;
}

/*-------------------------------------------------------------------------
 * json_parse.c
 *	  Reads the text of a cell into a tree of JSON.
 *
 * The server's parser raises on \u0000 and knows no single quotes.  This one works
 * in a copy of the input, whose terminator stops every loop.  Scalars point into that
 * copy, and are decoded and terminated where they stand.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "functions/common/ascii.h"
#include "functions/json/json_tree.h"

#define REPLACEMENT_CHARACTER 0xFFFD
#define UNICODE_ESCAPE_LENGTH 6
#define NODES_PER_BLOCK 12

typedef struct TreeParser
{
	char token;	  /* the first character of the current token */
	char *cursor; /* just after that character */
	bool allows_single_quotes;
	JsonNode *block;
	int unused_nodes;
} TreeParser;

static inline void
start_token(TreeParser *parser, char *c)
{
	while (*c == ' ' || *c == '\n' || *c == '\t' || *c == '\r')
		c++;
	parser->token = *c;
	parser->cursor = c + 1;
}

static inline bool
take(TreeParser *parser, char punctuation)
{
	if (parser->token != punctuation)
		return false;
	start_token(parser, parser->cursor);
	return true;
}

/* The value of a \uXXXX, or -1 if the text does not start with one. */
static int
code_unit(const char *escape)
{
	uint8 bytes[2];

	if (escape[0] != '\\' || escape[1] != 'u')
		return -1;
	for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++)
	{
		if (!isxdigit((unsigned char) escape[i]))
			return -1;
	}
	hex_decode(escape + 2, 4, (char *) bytes);
	return bytes[0] << 8 | bytes[1];
}

/* Steps over an escape, and returns its character; 0 if it is not valid. */
static pg_wchar
read_escape(const TreeParser *parser, char **cursor)
{
	static const char letters[] = "bfnrt\"\\/'";
	static const char meanings[] = "\b\f\n\r\t\"\\/'";
	int code = code_unit(*cursor);

	if (code < 0)
	{
		const char *letter = strchr(letters, (*cursor)[1]);

		if (letter == NULL || (*letter == '\'' && !parser->allows_single_quotes))
			return 0;
		*cursor += 2;
		return meanings[letter - letters];
	}

	*cursor += UNICODE_ESCAPE_LENGTH;
	if (is_utf16_surrogate_first(code) && is_utf16_surrogate_second(code_unit(*cursor)))
	{
		code = surrogate_pair_to_codepoint(code, code_unit(*cursor));
		*cursor += UNICODE_ESCAPE_LENGTH;
	}
	return is_text_code_point(code) ? code : REPLACEMENT_CHARACTER;
}

/* NO_SLICE unless the token is a string.  No escape is shorter than its character. */
static inline Slice
parse_string(TreeParser *parser)
{
	char quote = parser->token;
	char *start = parser->cursor;
	char *in = start;
	char *out = start;

	if (quote != '"' && !(quote == '\'' && parser->allows_single_quotes))
		return NO_SLICE;

	while (*in != quote)
	{
		if ((unsigned char) *in < ' ')
			return NO_SLICE;
		if (likely(*in != '\\'))
		{
			*out++ = *in++;
			continue;
		}

		pg_wchar code = read_escape(parser, &in);

		if (code == 0)
			return NO_SLICE;
		out += pg_utf_mblen(unicode_to_utf8(code, (unsigned char *) out));
	}
	*out = '\0';
	start_token(parser, in + 1);
	return slice_between(start, out);
}

/* False if there are none. */
static inline bool
skip_digits(char **cursor)
{
	char *start = *cursor;

	while (is_ascii_digit(**cursor))
		(*cursor)++;
	return *cursor > start;
}

/* NULL if the text does not start with a number. */
static char *
end_of_number(char *c)
{
	c += *c == '-';
	if (*c == '0')
		c++;
	else if (!skip_digits(&c))
		return NULL;

	if (*c == '.')
	{
		c++;
		if (!skip_digits(&c))
			return NULL;
	}
	if (*c == 'e' || *c == 'E')
	{
		c += c[1] == '+' || c[1] == '-' ? 2 : 1;
		if (!skip_digits(&c))
			return NULL;
	}
	return c;
}

static inline char *
end_of_word(char *c, const char *word)
{
	return strncmp(c, word, strlen(word)) == 0 ? c + strlen(word) : NULL;
}

/* A scalar without quotes */
static bool
parse_bare(TreeParser *parser, JsonNode *node)
{
	char *start = parser->cursor - 1;
	char *end;

	switch (parser->token)
	{
		case 't':
		case 'f':
			node->kind = JSON_KIND_BOOLEAN;
			end = end_of_word(start, parser->token == 't' ? "true" : "false");
			break;
		case 'n':
			node->kind = JSON_KIND_NULL;
			end = end_of_word(start, "null");
			break;
		default:
			node->kind = JSON_KIND_NUMBER;
			end = end_of_number(start);
	}
	if (end == NULL)
		return false;

	/* The terminator may overwrite the next token, so that is read first. */
	start_token(parser, end);
	*end = '\0';
	node->text = start;
	node->length = end - start;
	return true;
}

static JsonNode *parse_value(TreeParser *parser, int depth);

/* What follows the opening bracket. */
static bool
parse_items(TreeParser *parser, JsonNode *node, JsonKind kind, int depth)
{
	char closer = kind == JSON_KIND_OBJECT ? '}' : ']';

	check_stack_depth();
	node->kind = kind;
	if (depth >= JSON_MAX_DEPTH)
		return false;
	if (take(parser, closer))
		return true;

	do
	{
		const char *key = NULL;

		CHECK_FOR_INTERRUPTS();
		if (kind == JSON_KIND_OBJECT)
		{
			key = parse_string(parser).data;
			if (key == NULL || !take(parser, ':'))
				return false;
		}

		JsonNode *item = parse_value(parser, depth + 1);

		if (item == NULL)
			return false;
		item->key = key;
		node->items = lappend(node->items, item);
	} while (take(parser, ','));

	return take(parser, closer);
}

static inline JsonNode *
new_node(TreeParser *parser)
{
	if (parser->unused_nodes == 0)
	{
		parser->block = palloc_array(JsonNode, NODES_PER_BLOCK);
		parser->unused_nodes = NODES_PER_BLOCK;
	}

	JsonNode *node = &parser->block[--parser->unused_nodes];

	*node = (JsonNode){.kind = JSON_KIND_STRING};
	return node;
}

static JsonNode *
parse_value(TreeParser *parser, int depth)
{
	JsonNode *node = new_node(parser);

	if (take(parser, '{'))
		return parse_items(parser, node, JSON_KIND_OBJECT, depth) ? node : NULL;
	if (take(parser, '['))
		return parse_items(parser, node, JSON_KIND_ARRAY, depth) ? node : NULL;
	if (parser->token != '"' && parser->token != '\'')
		return parse_bare(parser, node) ? node : NULL;

	Slice string = parse_string(parser);

	node->text = string.data;
	node->length = string.length;
	return string.data ? node : NULL;
}

static JsonNode *
parse_document(const char *text, int length, bool allows_single_quotes)
{
	TreeParser parser = {.allows_single_quotes = allows_single_quotes};
	char *copy = memcpy(palloc(length + 1), text, length);

	copy[length] = '\0';
	start_token(&parser, copy);

	JsonNode *root = parse_value(&parser, 0);

	return parser.token == '\0' && parser.cursor > copy + length ? root : NULL;
}

JsonNode *
json_tree_parse(const char *text, int length)
{
	return parse_document(text, length, false);
}

JsonNode *
json_tree_parse_container(const char *text, int length)
{
	int start = 0;

	while (start < length && (unsigned char) text[start] <= ' ')
		start++;
	if (start == length || (text[start] != '[' && text[start] != '{'))
		return NULL;
	return parse_document(text, length, true);
}

/*-------------------------------------------------------------------------
 * parse.c
 *	  From a formula's text to its tree.
 *
 * There is no separate list of tokens, because what "/", "-" and a digit begin
 * depends on whether an operand or an operator is due.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/uchar.h>

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "formula/function.h"
#include "functions/text/regex.h"

constexpr int MAX_NESTING = 1000;
#define DIGITS "0123456789"

typedef struct BinaryOperator
{
	const char *symbol;
	const char *function;  /* for one that is not in the table of functions itself */
	Precedence precedence; /* likewise */
} BinaryOperator;

/* Longer ones come before their prefixes. */
static const BinaryOperator operators[] = {
	{"||", "or", PRECEDENCE_OR},
	{"&&", "and", PRECEDENCE_AND},
	{"=="},
	{"!="},
	{"<="},
	{">="},
	{"//"},
	{"<"},
	{">"},
	{"+"},
	{"-"},
	{"*"},
	{"/"},
	{"%"},
};

typedef struct Parser
{
	const char *source;
	const char *next;
	bool is_bound;
	int depth;
	ErrorPlace place;
} Parser;

static Term *parse_expression(Parser *parser, Precedence at_least);

static int
offset(const Parser *parser)
{
	return parser->next - parser->source;
}

[[noreturn]] static void
syntax_error(Parser *parser, int position, const char *problem, const char *hint)
{
	parser->place.position = position;
	ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("syntax error in formula at position %d: %s",
						   error_place_character(&parser->place), problem),
					hint ? errhint("%s", hint) : 0));
}

static UChar32
code_at(const char *text)
{
	return (UChar32) utf8_to_unicode((const unsigned char *) text);
}

static int
name_length(const char *start)
{
	const char *end = start;

	while (*end == '_' || (U_GET_GC_MASK(code_at(end)) &
						   (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK | U_GC_NL_MASK)))
		end += pg_utf_mblen((const unsigned char *) end);
	return end - start;
}

/* Steps over spaces and comments, and returns the next byte. */
static char
peek(Parser *parser)
{
	for (;;)
	{
		if (u_isUWhiteSpace(code_at(parser->next)))
			parser->next += pg_utf_mblen((const unsigned char *) parser->next);
		else if (strncmp(parser->next, "/*", 2) == 0)
		{
			const char *end = strstr(parser->next + 2, "*/");

			if (end)
				parser->next = end + 2;
			else
				syntax_error(parser, offset(parser), "the comment is not closed", nullptr);
		}
		else
			return *parser->next;
	}
}

static bool
take(Parser *parser, char symbol)
{
	if (peek(parser) != symbol)
		return false;
	parser->next++;
	return true;
}

/* For the habits of SQL and Python. */
static const char *
hint_for(const char *found)
{
	static const char *const hints[][2] = {
		{"=", "Compare with \"==\"."},
		{">", "Write \"!=\" for \"not equal\"."},
		{"-", "Negate with a subtraction, as in \"0 - price\"."},
		{"?", "Choose with if(condition, a, b)."},
		{"^", "Raise to a power with pow(a, b)."},
		{"`", "Read a column with an unusual name as val(\"name\")."},
		{"&", "Join conditions with \"&&\" or \"||\"."},
		{"|", "Join conditions with \"&&\" or \"||\"."},
		{"and", "Join conditions with \"&&\" or \"||\"."},
		{"or", "Join conditions with \"&&\" or \"||\"."},
	};

	for (size_t i = 0; i < lengthof(hints); i++)
	{
		if (pg_strcasecmp(found, hints[i][0]) == 0)
			return hints[i][1];
	}
	return name_length(found) > 0
			   ? "Read a column with spaces in its name as val(\"name\")."
			   : nullptr;
}

static void
unexpected(Parser *parser, const char *expected)
{
	if (peek(parser) == '\0')
		syntax_error(parser, offset(parser), psprintf("expected %s, but it ends", expected),
					 nullptr);

	int length =
		Max(name_length(parser->next), pg_utf_mblen((const unsigned char *) parser->next));
	char *found = pnstrdup(parser->next, length);

	syntax_error(parser, offset(parser),
				 psprintf("expected %s, but found \"%s\"", expected, found),
				 hint_for(found));
}

static void
check_nesting(Parser *parser, int depth)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (depth > MAX_NESTING && !parser->is_bound)
		ereport(ERROR, (errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
						errmsg("formula is nested more than %d levels deep", MAX_NESTING),
						errhint("Split it over several steps.")));
}

static char *
take_name(Parser *parser)
{
	int length = name_length(parser->next);

	parser->next += length;
	return pnstrdup(parser->next - length, length);
}

/* nullptr if it is no number.  A column's name may begin with digits. */
static Term *
parse_number(Parser *parser)
{
	const char *start = parser->next;
	const char *digits = start + (*start == '-');
	const char *end = digits + strspn(digits, DIGITS);

	if (end == digits || name_length(end) > 0)
		return nullptr;

	/* In 5.abs() the point begins a method. */
	if (*end == '.' && (strspn(end + 1, DIGITS) > 0 || name_length(end + 1) == 0))
		end += 1 + strspn(end + 1, DIGITS);

	Term *term = term_literal(auto_typed(start, end - start));

	if (term->value.kind == KIND_STRING)
		syntax_error(parser, offset(parser), "the number is too large", nullptr);
	term->text = pnstrdup(start, end - start);
	parser->next = end;
	return term;
}

/* The closing twin of the quote or slash at the cursor. */
static const char *
closing_mark(Parser *parser, const char *problem)
{
	const char *end = parser->next + 1;

	for (; *end != *parser->next; end++)
	{
		end += *end == '\\';
		if (*end == '\0')
			syntax_error(parser, offset(parser), problem, nullptr);
	}
	return end;
}

/* What a backslash makes of the character after it. */
static char
unescaped(char letter)
{
	switch (letter)
	{
		case 't':
			return '\t';
		case 'n':
			return '\n';
		case 'r':
			return '\r';
		default:
			return letter;
	}
}

static Term *
parse_string(Parser *parser)
{
	const char *end = closing_mark(parser, "the string is not closed");
	StringInfoData string;

	init_buffer(&string, 0);
	for (const char *c = parser->next + 1; c < end; c++)
	{
		appendStringInfoChar(&string, *c == '\\' ? unescaped(*++c) : *c);
	}
	parser->next = end + 1;
	return term_literal(buffer_value(&string));
}

static Term *
parse_regex(Parser *parser)
{
	const char *start = parser->next;
	const char *end = closing_mark(parser, "the regular expression is not closed");
	bool ignores_case = end[1] == 'i' && name_length(end + 1) == 1;
	RegexLiteral *regex = palloc_object(RegexLiteral);

	parser->place.position = offset(parser);
	parser->next = end + 1 + ignores_case;
	regex->source =
		psprintf("%s%.*s", ignores_case ? "(?i)" : "", (int) (end - start - 1), start + 1);
	regex->compiled = regex_compile(regex->source, 0);

	Term *term = term_literal((Value){.kind = KIND_REGEX, .regex = regex});

	term->text = pnstrdup(start, parser->next - start);
	return term;
}

static List *
parse_list(Parser *parser, char closer)
{
	List *items = NIL;

	if (take(parser, closer))
		return NIL;
	do
		items = lappend(items, parse_expression(parser, PRECEDENCE_NONE));
	while (take(parser, ','));

	if (!take(parser, closer))
		unexpected(parser, psprintf("\",\" or \"%c\"", closer));
	return items;
}

/* Inner controls were parsed first, so the names they declare are already taken. */
static void
resolve_variable(Term *term, Term *declaration)
{
	check_stack_depth();
	if (term->type == TERM_NAME && strcmp(term->text, declaration->text) == 0)
	{
		term->type = TERM_VARIABLE;
		term->declaration = declaration;
	}
	for (int i = 0; i < term->count; i++)
		resolve_variable(term->args[i], declaration);
}

static void
declare_variables(Parser *parser, Term *call)
{
	for (int i = 0; i < call->count; i++)
	{
		Term *name = call->args[i];

		if (call->params[i] != 'v')
			continue;
		if (name->type != TERM_NAME)
			syntax_error(parser, name->position, "expected the name of a variable",
						 psprintf("Call it as %s.", call->function->signature));
		name->type = TERM_DECLARATION;
		resolve_variable(call->args[call->count - 1], name);
	}
}

static void
check_argument_count(const Function *function, int count)
{
	int min = function_min_args(function);
	int max = function_max_args(function);
	const char *wanted;

	if (count >= min && count <= max)
		return;

	if (max == PG_INT32_MAX)
		wanted = psprintf("at least %d argument%s", min, min == 1 ? "" : "s");
	else if (max == min)
		wanted = psprintf("%d argument%s", min, min == 1 ? "" : "s");
	else
		wanted = psprintf("%d to %d arguments", min, max);
	ereport(ERROR,
			(errcode(ERRCODE_UNDEFINED_FUNCTION),
			 errmsg("function \"%s\" takes %s, not %d", function->name, wanted, count),
			 function->summary ? errdetail("%s", function->summary) : 0,
			 function->signature ? errhint("Call it as %s.", function->signature) : 0));
}

static Term *
make_call(Parser *parser, const char *name, List *args, int position)
{
	Term *seed = nullptr;

	/* A bound formula has the seed as one more argument. */
	if (function_find(name)->is_seeded && args &&
		((Term *) llast(args))->type == TERM_INPUT)
	{
		seed = llast(args);
		args = list_delete_last(args);
	}

	Term *call = term_call(name, args);

	call->seed = seed;
	call->position = parser->place.position = position;
	check_argument_count(call->function, call->count);
	check_nesting(parser, call->height);
	declare_variables(parser, call);
	return call;
}

/* After the opening parenthesis.  "receiver" is the a of a.f(b), or nullptr. */
static Term *
parse_call(Parser *parser, const char *name, Term *receiver, int position)
{
	const Function *function = function_find(name);

	if (function == nullptr || (function->summary == nullptr && !parser->is_bound))
	{
		const char *nearest = function_suggest(name);

		parser->place.position = position;
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_FUNCTION),
						errmsg("formula function \"%s\" does not exist", name),
						nearest ? errhint("Perhaps you meant \"%s\".", nearest)
								: errhint("See the view prepare.formula_functions.")));
	}

	List *args = parse_list(parser, ')');

	return make_call(parser, name, receiver ? lcons(receiver, args) : args, position);
}

static Term *
parse_name(Parser *parser)
{
	Term *term = term_make(TERM_NAME, offset(parser));

	term->text = take_name(parser);
	if (take(parser, '('))
		return parse_call(parser, term->text, nullptr, term->position);
	if (strcmp(term->text, "null") == 0)
		return term_literal(NULL_VALUE);
	if (strcmp(term->text, "true") == 0 || strcmp(term->text, "false") == 0)
		return term_literal(boolean_value(term->text[0] == 't'));
	return term;
}

static Term *
parse_input(Parser *parser)
{
	Term *term = term_make(TERM_INPUT, offset(parser));
	char *end;
	long number = strtol(parser->next + 1, &end, 10);

	term->input = Min(number, PG_INT32_MAX);
	parser->next = end;
	return term;
}

static Term *
parse_primary(Parser *parser)
{
	char first = peek(parser);
	int position = offset(parser);
	Term *term = parse_number(parser);

	if (term)
		return term;
	if (first == '"' || first == '\'')
		return parse_string(parser);
	if (first == '/')
		return parse_regex(parser);
	if (first == '$' && parser->is_bound && strspn(parser->next + 1, DIGITS) > 0)
		return parse_input(parser);
	if (name_length(parser->next) > 0)
		return parse_name(parser);
	if (take(parser, '['))
		return make_call(parser, "[]", parse_list(parser, ']'), position);
	if (!take(parser, '('))
		unexpected(parser, "a value");

	term = parse_expression(parser, PRECEDENCE_NONE);
	if (!take(parser, ')'))
		unexpected(parser, "\")\"");
	return term;
}

/* After the point: a method or a field. */
static Term *
parse_member(Parser *parser, Term *receiver)
{
	peek(parser);

	int position = offset(parser);
	char *name = take_name(parser);

	if (name[0] == '\0')
		unexpected(parser, "a name");
	if (take(parser, '('))
		return parse_call(parser, name, receiver, position);
	return make_call(parser, "get", list_make2(receiver, term_literal(cstring_value(name))),
					 position);
}

static Term *
parse_operand(Parser *parser)
{
	peek(parser);

	int position = parser->place.position = offset(parser);
	Term *term;

	check_nesting(parser, ++parser->depth);
	if (take(parser, '!'))
		term = make_call(parser, "not", list_make1(parse_operand(parser)), position);
	else
	{
		term = parse_primary(parser);
		if (term->type == TERM_LITERAL)
			term->position = position;
	}

	while (peek(parser) == '.' || peek(parser) == '[')
	{
		position = offset(parser);
		if (*parser->next++ == '.')
			term = parse_member(parser, term);
		else
			term = make_call(parser, "get", lcons(term, parse_list(parser, ']')), position);
	}
	parser->depth--;
	return term;
}

/* The operator at the cursor, or nullptr. */
static const BinaryOperator *
peek_operator(Parser *parser)
{
	peek(parser);
	for (size_t i = 0; i < lengthof(operators); i++)
	{
		if (strncmp(parser->next, operators[i].symbol, strlen(operators[i].symbol)) == 0)
			return &operators[i];
	}
	return nullptr;
}

static Term *
parse_expression(Parser *parser, Precedence at_least)
{
	Term *left = parse_operand(parser);
	const BinaryOperator *op;

	while ((op = peek_operator(parser)))
	{
		const char *name = op->function ? op->function : op->symbol;
		Precedence precedence =
			op->function ? op->precedence : function_find(name)->precedence;
		int position = offset(parser);

		if (precedence < at_least)
			break;
		parser->next += strlen(op->symbol);
		left =
			make_call(parser, name,
					  list_make2(left, parse_expression(parser, precedence + 1)), position);
	}
	return left;
}

Term *
term_parse(const char *source, bool is_bound)
{
	Parser parser = {.source = source, .next = source, .is_bound = is_bound};

	error_place_push(&parser.place, source);

	Term *term = parse_expression(&parser, PRECEDENCE_NONE);

	/* Dataiku overlooks closing parentheses to spare at the end, and scripts have them. */
	while (take(&parser, ')'))
		;
	if (peek(&parser) != '\0')
		unexpected(&parser, "an operator");
	error_place_pop(&parser.place);
	return term;
}

/*-------------------------------------------------------------------------
 * expr.c
 *	  Building typed SQL expressions.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "sqlgen/expr.h"

static SqlExpr *
new_expr(Oid typid, SqlPrecedence precedence)
{
	SqlExpr *expr = palloc0_object(SqlExpr);

	expr->typid = typid;
	expr->typmod = -1;
	expr->precedence = precedence;
	expr->level = -1;
	return expr;
}

static void
add_part(SqlExpr *expr, const char *text, SqlExpr *arg, SqlPrecedence at_least)
{
	SqlPart *part = palloc_object(SqlPart);

	/* PostgreSQL refuses to choose between two columns' collations. */
	if (arg && OidIsValid(arg->collation))
	{
		if (OidIsValid(expr->collation) && expr->collation != arg->collation)
		{
			arg = sql_template(arg->typid, "$1 COLLATE \"default\"", arg);
			arg->collation = InvalidOid;
		}
		else if (OidIsValid(expr->typid))
			expr->collation = arg->collation;
	}

	*part = (SqlPart){text, arg, at_least};
	expr->parts = lappend(expr->parts, part);
}

static SqlExpr *
finish(SqlExpr *expr, const char *tail)
{
	add_part(expr, tail, nullptr, SQL_PREC_LOOSE);
	if (OidIsValid(expr->collation) && !type_is_collatable(expr->typid))
		expr->collation = InvalidOid;
	return expr;
}

static SqlExpr *
joined(Oid typid, SqlPrecedence precedence, const char *head, const List *args,
	   const char *separator, SqlPrecedence at_least, const char *tail)
{
	SqlExpr *expr = new_expr(typid, precedence);

	foreach_ptr(SqlExpr, arg, args)
		add_part(expr, foreach_current_index(arg) ? separator : head, arg, at_least);
	return finish(expr, args ? tail : psprintf("%s%s", head, tail));
}

static SqlExpr *
instant_if(bool is_instant, SqlExpr *expr)
{
	expr->is_instant = is_instant;
	return expr;
}

static bool
fits_register(Oid typid)
{
	return OidIsValid(typid) && get_typbyval(typid);
}

static bool
starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool
ends_with(const char *start, const char *end, const char *suffix)
{
	size_t length = strlen(suffix);

	return (size_t) (end - start) >= length && memcmp(end - length, suffix, length) == 0;
}

/* Do brackets, commas or CASE keywords set off the placeholder from start to end? */
static bool
is_delimited(const char *template, const char *start, const char *end)
{
	static const char *const openers[] = {"(",	   "[",		", ",  "WHEN ",
										  "THEN ", "ELSE ", "BY ", "WHERE "};
	static const char *const closers[] = {")",	   "]",	   ",",		 " WHEN", " THEN",
										  " ELSE", " END", " ORDER", " ROWS", " RANGE"};
	bool opened = false;
	bool closed = false;

	for (size_t i = 0; i < lengthof(openers); i++)
		opened |= ends_with(template, start, openers[i]);
	for (size_t i = 0; i < lengthof(closers); i++)
		closed |= starts_with(end, closers[i]);
	return opened && closed;
}

/* A template binds tightly if it is one CASE, or has no space outside brackets. */
static SqlPrecedence
template_precedence(const char *template)
{
	int depth = 0;

	if (starts_with(template, "CASE ") && strstr(template, " END") &&
		strcmp(strstr(template, " END"), " END") == 0)
		return SQL_PREC_ATOM;

	for (const char *c = template; *c; c++)
	{
		depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
		if (depth == 0 && (*c == ' ' || *c == '-'))
			return SQL_PREC_LOOSE;
	}
	return SQL_PREC_ATOM;
}

SqlExpr *
sql_template_list(Oid typid, const char *template, const List *args)
{
	SqlExpr *expr = new_expr(typid, template_precedence(template));
	const char *rest = template;

	for (const char *c = template; *c;)
	{
		char *end;

		if (c[0] != '$' || !isdigit((unsigned char) c[1]))
		{
			c++;
			continue;
		}

		long number = strtol(c + 1, &end, 10);

		if (number < 1 || number > list_length(args))
			elog(ERROR, "no argument $%ld for SQL template: %s", number, template);
		add_part(expr, pnstrdup(rest, c - rest), list_nth(args, number - 1),
				 is_delimited(template, c, end) ? SQL_PREC_LOOSE : SQL_PREC_ATOM);
		c = rest = end;
	}
	expr->is_native = strstr(template, "prepare.") != nullptr;
	return finish(expr, rest);
}

SqlExpr *
sql_call_list(Oid typid, const char *function, const List *args)
{
	SqlExpr *expr = joined(typid, SQL_PREC_ATOM, psprintf("%s(", function), args, ", ",
						   SQL_PREC_LOOSE, ")");

	expr->is_native = starts_with(function, "prepare.");
	expr->is_instant = strcmp(function, "coalesce") == 0 || strcmp(function, "nullif") == 0;
	return expr;
}

List *
sql_list(SqlExpr **null_terminated)
{
	List *list = NIL;

	for (SqlExpr **item = null_terminated; *item; item++)
		list = lappend(list, *item);
	return list;
}

SqlExpr *
sql_verbatim(Oid typid, const char *sql)
{
	return finish(new_expr(typid, SQL_PREC_ATOM), sql);
}

SqlExpr *
sql_input(const char *alias, const char *name, Oid typid, int32 typmod, Oid collation)
{
	SqlExpr *expr = sql_verbatim(typid, quote_qualified_identifier(alias, name));

	expr->typmod = typmod;
	expr->collation = collation == DEFAULT_COLLATION_OID ? InvalidOid : collation;
	expr->sharing = SQL_INPUT;
	expr->name = name;
	return expr;
}

static SqlPrecedence
operator_precedence(const char *op)
{
	if (strchr("+-", op[0]) && op[1] == '\0')
		return SQL_PREC_ADD;
	if (strchr("*/%", op[0]) && op[1] == '\0')
		return SQL_PREC_MULTIPLY;
	if (strcmp(op, "||") == 0)
		return SQL_PREC_OTHER;
	return SQL_PREC_COMPARE;
}

static bool
is_instant_operator(const SqlExpr *left, const char *op, const SqlExpr *right)
{
	bool is_equality = strcmp(op, "=") == 0 || strcmp(op, "<>") == 0;

	return starts_with(op, "IS") || (is_equality && right->constant) ||
		   (fits_register(left->typid) && fits_register(right->typid));
}

SqlExpr *
sql_operator(Oid typid, SqlExpr *left, const char *op, SqlExpr *right)
{
	SqlPrecedence precedence = operator_precedence(op);
	SqlExpr *expr = new_expr(typid, precedence);
	bool groups_left = precedence != SQL_PREC_COMPARE;

	/* Operators that we do not rank may bind tighter than ||, or looser. */
	SqlPrecedence tighter = groups_left ? precedence + 1 : SQL_PREC_ADD;

	add_part(expr, "", left, groups_left ? precedence : tighter);
	add_part(expr, psprintf(" %s ", op), right, tighter);
	return instant_if(is_instant_operator(left, op, right), finish(expr, ""));
}

SqlExpr *
sql_compare(SqlExpr *left, const char *op, SqlExpr *right)
{
	return sql_operator(BOOLOID, left, op, right);
}

SqlExpr *
sql_and(const List *conditions)
{
	if (list_length(conditions) < 2)
		return conditions ? linitial(conditions) : sql_boolean(true);
	return instant_if(
		true, joined(BOOLOID, SQL_PREC_AND, "", conditions, " AND ", SQL_PREC_AND, ""));
}

SqlExpr *
sql_or(const List *conditions)
{
	if (list_length(conditions) < 2)
		return conditions ? linitial(conditions) : sql_boolean(false);
	return instant_if(
		true, joined(BOOLOID, SQL_PREC_OR, "", conditions, " OR ", SQL_PREC_NOT, ""));
}

SqlExpr *
sql_not(SqlExpr *condition)
{
	return instant_if(true, joined(BOOLOID, SQL_PREC_NOT, "NOT ", list_make1(condition), "",
								   SQL_PREC_ATOM, ""));
}

SqlExpr *
sql_cast(SqlExpr *value, Oid typid)
{
	if (value->typid == typid)
		return value;
	return instant_if(fits_register(value->typid) && fits_register(typid),
					  joined(typid, SQL_PREC_ATOM, "", list_make1(value), "", SQL_PREC_ATOM,
							 psprintf("::%s", sql_type_name(typid, -1))));
}

SqlExpr *
sql_array(Oid element_type, const List *elements)
{
	Oid typid = get_array_type(element_type);

	if (elements == NIL)
		return sql_literal("{}", typid);
	return joined(typid, SQL_PREC_ATOM, "ARRAY[", elements, ", ", SQL_PREC_LOOSE, "]");
}

SqlExpr *
sql_commas(const List *items)
{
	return joined(InvalidOid, SQL_PREC_ATOM, "", items, ", ", SQL_PREC_LOOSE, "");
}

SqlExpr *
sql_case(Oid typid, const List *branches, SqlExpr *otherwise)
{
	if (branches == NIL)
		return otherwise ? otherwise : sql_null(typid);

	SqlExpr *expr = new_expr(typid, SQL_PREC_ATOM);

	foreach_ptr(SqlExpr, item, branches)
	{
		int i = foreach_current_index(item);

		add_part(expr, i == 0 ? "CASE WHEN " : (i % 2 ? " THEN " : " WHEN "), item,
				 SQL_PREC_LOOSE);
	}
	if (otherwise)
		add_part(expr, " ELSE ", otherwise, SQL_PREC_LOOSE);
	return instant_if(true, finish(expr, " END"));
}

SqlExpr *
sql_if(SqlExpr *condition, SqlExpr *then, SqlExpr *otherwise)
{
	/* CASE sheds a modifier, as in varchar(9), unless every branch has it. */
	if (otherwise == nullptr && then->typmod >= 0)
	{
		const char *null = psprintf("NULL::%s", sql_type_name(then->typid, then->typmod));
		SqlExpr *expr = sql_case(then->typid, list_make2(condition, then),
								 sql_verbatim(then->typid, null));

		expr->typmod = then->typmod;
		return expr;
	}

	/* The same goes for a domain. */
	bool keeps_type = otherwise && otherwise->typid == then->typid;

	return sql_case(keeps_type ? then->typid : getBaseType(then->typid),
					list_make2(condition, then), otherwise);
}

static SqlExpr *
with_sharing(const SqlExpr *value, SqlSharing sharing)
{
	SqlExpr *copy = palloc_object(SqlExpr);

	*copy = *value;
	copy->sharing = sharing;
	copy->level = -1;
	return copy;
}

SqlExpr *
sql_shared(SqlExpr *value)
{
	return value->sharing == SQL_INLINE ? with_sharing(sql_typed(value), SQL_SHARED)
										: value;
}

SqlExpr *
sql_pinned(SqlExpr *value)
{
	if (value->sharing != SQL_INLINE)
		elog(ERROR, "only a new expression can be pinned");
	return with_sharing(value, SQL_PINNED);
}

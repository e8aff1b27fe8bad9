/*-------------------------------------------------------------------------
 * literal.c
 *	  The one place where values and names become SQL text.
 *
 * What is written here reads the same under any setting of the connection.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "access/transam.h"
#include "common/hashfn.h"
#include "common/shortest_dec.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "sqlgen/expr.h"

static SqlExpr *
constant(Oid typid, const char *value, const char *sql)
{
	SqlExpr *expr = sql_verbatim(typid, sql);

	expr->constant = value;
	expr->is_instant = true;
	if (sql[0] == '-')
		expr->precedence = SQL_PREC_MULTIPLY;
	return expr;
}

/* Line breaks are escaped, so that the printer may indent any line. */
static char *
quote_on_one_line(const char *value)
{
	StringInfoData sql;

	if (strpbrk(value, "\n\r") == nullptr)
		return quote_literal_cstr(value);

	initStringInfo(&sql);
	appendStringInfoString(&sql, "E'");
	for (const char *c = value; *c; c++)
	{
		if (*c == '\n' || *c == '\r')
			appendStringInfoString(&sql, *c == '\n' ? "\\n" : "\\r");
		else
		{
			if (SQL_STR_DOUBLE(*c, true))
				appendStringInfoChar(&sql, *c);
			appendStringInfoChar(&sql, *c);
		}
	}
	appendStringInfoChar(&sql, '\'');
	return sql.data;
}

SqlExpr *
sql_string(const char *value)
{
	SqlExpr *expr = constant(TEXTOID, value, quote_on_one_line(value));

	expr->is_untyped = true;
	return expr;
}

SqlExpr *
sql_literal(const char *value, Oid typid)
{
	return constant(typid, value,
					psprintf("%s::%s", quote_on_one_line(value), sql_type_name(typid, -1)));
}

SqlExpr *
sql_typed(SqlExpr *value)
{
	return value->is_untyped ? sql_literal(value->constant, TEXTOID) : value;
}

SqlExpr *
sql_integer(int64 value)
{
	char *digits = psprintf(INT64_FORMAT, value);

	return constant(value == (int32) value ? INT4OID : INT8OID, digits, digits);
}

SqlExpr *
sql_bigint(int64 value)
{
	SqlExpr *expr = sql_cast(sql_integer(value), INT8OID);

	expr->constant = psprintf(INT64_FORMAT, value);
	return expr;
}

SqlExpr *
sql_double(double value)
{
	char *digits = double_to_shortest_decimal(value);

	if (!isfinite(value) || signbit(value))
		return sql_literal(digits, FLOAT8OID);
	return constant(FLOAT8OID, digits, psprintf("%s::float8", digits));
}

SqlExpr *
sql_boolean(bool value)
{
	const char *word = value ? "true" : "false";

	return constant(BOOLOID, word, word);
}

SqlExpr *
sql_null(Oid typid)
{
	return constant(typid, nullptr, psprintf("NULL::%s", sql_type_name(typid, -1)));
}

List *
sql_string_list(const List *values)
{
	List *literals = NIL;

	foreach_ptr(const char, value, values)
		literals = lappend(literals, sql_string(value));
	return literals;
}

SqlExpr *
sql_strings(const List *values)
{
	return sql_array(TEXTOID, sql_string_list(values));
}

char *
sql_type_name(Oid typid, int32 typmod)
{
	bits16 flags = FORMAT_TYPE_TYPEMOD_GIVEN;

	if (typid >= FirstUnpinnedObjectId)
		flags |= FORMAT_TYPE_FORCE_QUALIFY;
	return format_type_extended(typid, typmod, flags);
}

char *
sql_relation_name(Oid relation)
{
	return quote_qualified_identifier(
		get_namespace_name_or_temp(get_rel_namespace(relation)), get_rel_name(relation));
}

/* Only a line break ends a "--" comment. */
char *
sql_comment_text(const char *text)
{
	char *line = pstrdup(text);

	for (char *c = line; *c; c++)
		if ((unsigned char) *c < ' ')
			*c = ' ';
	return line;
}

const char *
sql_short_name(const char *name)
{
	int length = strlen(name);

	if (length < NAMEDATALEN)
		return name;
	return psprintf("%.*s_%08x", pg_mbcliplen(name, length, NAMEDATALEN - 10), name,
					hash_bytes((const unsigned char *) name, length));
}

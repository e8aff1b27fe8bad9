/*-------------------------------------------------------------------------
 * join.c
 *	  The step that joins another relation on equal keys.
 *
 * Keys of one type compare as they are, so the planner can use their indexes.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/transam.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/typcache.h"

#include "compiler/keys.h"
#include "compiler/processor.h"
#include "functions/types/convert.h"
#include "processors/cast.h"
#include "processors/operands.h"
#include "util/json_text.h"
#include "util/suggest.h"

constexpr int MAX_SUGGESTED_KEYS = 3;

typedef struct KeyPair
{
	Column *left;
	Column *right;
} KeyPair;

/* "Customer_ID" gives "customerid". */
static char *
bare_name(const char *name)
{
	char *bare = palloc0(strlen(name) + 1);

	for (char *end = bare; *name; name++)
	{
		if (strchr("_- .", *name) == nullptr)
			*end++ = (char) pg_ascii_tolower(*name);
	}
	return bare;
}

/* Is the name such as "customer_id", for the column "id" of "customers"? */
static bool
refers_to(const char *name, const char *relation, const char *column)
{
	int stem = (int) strlen(name) - (int) strlen(column);

	return stem >= 3 && strcmp(name + stem, column) == 0 &&
		   strncmp(name, relation, stem - 1) == 0;
}

/* How much two columns look like a pair of keys; 0 for not at all. */
static int
key_likelihood(const Column *left, const Column *right, Oid relation,
			   const List *primary_key)
{
	const char *left_name = bare_name(left->name);
	const char *right_name = bare_name(right->name);
	int unique = list_member_ptr(primary_key, right->value) ? 2 : 0;

	if (refers_to(left_name, bare_name(get_rel_name(relation)), right_name))
		return 2 + unique;
	return strcmp(left_name, right_name) == 0 ? 1 + unique : 0;
}

[[noreturn]] static void
refuse_missing_keys(const Pipeline *pipeline, Oid relation, const List *columns)
{
	List *primary_key = relation_row_order(relation, columns);
	List *by_likelihood[5] = {NIL};
	List *likely = NIL;

	foreach_ptr(Column, left, pipeline->columns)
	{
		foreach_ptr(Column, right, columns)
		{
			int likelihood = key_likelihood(left, right, relation, primary_key);

			if (likelihood > 0)
				by_likelihood[likelihood] =
					lappend(by_likelihood[likelihood],
							psprintf("{\"left\": %s, \"right\": %s}",
									 json_quoted(left->name), json_quoted(right->name)));
		}
	}
	for (size_t i = lengthof(by_likelihood) - 1; i > 0; i--)
		likely = list_concat(likely, by_likelihood[i]);

	ereport(
		ERROR,
		(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		 errmsg("required param \"on\" is missing"),
		 likely
			 ? errhint("Likely keys are %s.",
					   join_names(list_truncate(likely, MAX_SUGGESTED_KEYS)))
			 : errhint(
				   "List the keys, as in \"on\": [{\"left\": \"customer_id\", \"right\": \"id\"}].")));
}

static List *
key_pairs(Pipeline *pipeline, Oid relation, const List *columns)
{
	List *pairs = NIL;

	foreach_ptr(ScriptValue, item, script_items(step_param(pipeline->step, "on")))
	{
		KeyPair *pair = palloc_object(KeyPair);
		bool is_object = item->kind == SCRIPT_OBJECT;
		ScriptValue *left = is_object ? script_member(item, "left") : item;
		ScriptValue *right = is_object ? script_member(item, "right") : item;

		if (is_object)
			script_check_keys(item, "on", "left|right");
		if (left == nullptr || right == nullptr)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("each item of \"on\" needs \"left\" and \"right\"")));
		pair->left = column_read(pipeline, script_string(left, "on"));
		pair->right = relation_column(relation, columns, script_string(right, "on"));
		pairs = lappend(pairs, pair);
	}
	if (pairs == NIL)
		refuse_missing_keys(pipeline, relation, columns);
	return pairs;
}

/* The type's own operator, or nullptr: a full join must be able to sort or hash by it. */
static const char *
equality_operator(Oid typid)
{
	TypeCacheEntry *type = lookup_type_cache(typid, TYPECACHE_EQ_OPR | TYPECACHE_LT_OPR);
	List *name = NIL;
	List *operands = NIL;

	if (!OidIsValid(type->lt_opr))
		return nullptr;
	if (type->eq_opr < FirstGenbkiObjectId)
		return "=";

	/* An extension's is not on the search path. */
	format_operator_parts(type->eq_opr, &name, &operands, false);
	return psprintf("OPERATOR(%s.%s)", quote_identifier(linitial(name)),
					(char *) lsecond(name));
}

/* The type in which two keys are compared, and which holds both but for junk text. */
static Oid
key_type(const SqlExpr *a, const SqlExpr *b)
{
	Oid typid = getBaseType(a->typid);
	bool is_same = typid == getBaseType(b->typid);

	/* A string type of an extension, such as citext, has its own idea of what is equal. */
	if (is_same && (cell_class(a) != CELL_TEXT || typid >= FirstGenbkiObjectId))
		return equality_operator(typid) ? typid : TEXTOID;
	if (cell_class(a) == CELL_TEXT)
		return cell_class(b) == CELL_TEXT ? TEXTOID : key_type(b, a);
	if (cell_class(b) == CELL_TEXT)
		return type_converts_softly(typid) && equality_operator(typid) ? typid : TEXTOID;
	if (cell_class(a) == CELL_INTEGER && cell_class(b) == CELL_INTEGER)
		return INT8OID;
	if (cell_is_number(a) && cell_is_number(b))
		return NUMERICOID;
	return cell_is_temporal(a) && cell_is_temporal(b) ? TIMESTAMPOID : TEXTOID;
}

static SqlExpr *
keys_match(SqlExpr *left, SqlExpr *right)
{
	Oid typid = key_type(left, right);

	/* PostgreSQL compares integers of any two sizes, with their indexes. */
	if (cell_class(left) == CELL_INTEGER && cell_class(right) == CELL_INTEGER)
		return sql_compare(left, "=", right);

	SqlExpr *equal = sql_compare(cell_try_cast(left, typid), equality_operator(typid),
								 cell_try_cast(right, typid));

	return cell_class(sql_null(typid)) == CELL_TEXT
			   ? sql_and(list_make2(equal, cell_is_filled(right)))
			   : equal;
}

/* Rows that only the right has would otherwise lose their key. */
static SqlExpr *
merged_key(SqlExpr *left, SqlExpr *right)
{
	Oid typid = key_type(left, right);

	if (getBaseType(left->typid) == getBaseType(right->typid) &&
		(cell_class(left) != CELL_TEXT || typid != TEXTOID))
		typid = getBaseType(left->typid);
	else if (cell_class(left) == CELL_TEXT || cell_class(right) == CELL_TEXT)
		typid = TEXTOID;
	else if (cell_class(left) == CELL_TIMESTAMPTZ || cell_class(right) == CELL_TIMESTAMPTZ)
		typid = typid == TIMESTAMPOID ? TIMESTAMPTZOID : typid;
	return sql_call(typid, "coalesce", cell_try_cast(left, typid),
					cell_try_cast(right, typid));
}

static List *
added_columns(const Step *step, Oid relation, const List *columns, const List *pairs)
{
	List *added = NIL;

	if (step_has(step, "columns"))
	{
		foreach_ptr(const char, name, step_strings(step, "columns"))
			added = list_append_unique_ptr(added, relation_column(relation, columns, name));
		return added;
	}

	added = list_copy(columns);
	foreach_ptr(KeyPair, pair, pairs)
		added = list_delete_ptr(added, pair->right);
	return added;
}

static void
add_column(Pipeline *pipeline, const char *name, SqlExpr *value)
{
	if (column_target(pipeline, name))
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
						errmsg("column \"%s\" is on both sides of the join", name),
						errhint("Set \"prefix\", or leave it out of \"columns\".")));
	column_write(pipeline, name, value, nullptr);
}

/*
 * A row's matches come in the order of the right's primary key, or of their values.
 * Identical ones differ by their place in a plain table, and otherwise tie.
 */
static void
order_matches(Pipeline *pipeline, SqlJoin *join, List *primary_key, const List *pairs,
			  const List *added)
{
	Pipeline *right = pipeline_open_dataset(pipeline, step_string(pipeline->step, "right"));
	List *keys = primary_key;

	foreach_ptr(KeyPair, pair, primary_key ? NIL : pairs)
		keys = lappend(keys, pipeline_value(pipeline, group_key(pair->right->value)));
	foreach_ptr(Column, column, primary_key ? NIL : added)
		keys = lappend(keys, pipeline_value(pipeline, group_key(column->value)));
	if (primary_key == NIL && right->row_order != NIL)
	{
		SqlExpr *place = sql_join_column(join, "ctid", TIDOID, -1, InvalidOid);

		place->level = pipeline->query->floor;
		keys = lappend(keys, place);
	}
	extend_row_order(pipeline, keys);
	pipeline->row_order_may_tie = right->row_order == NIL || right->row_order_may_tie;
}

static void
compile_join(Pipeline *pipeline, const Step *step)
{
	static const char *const kinds[] = {"LEFT JOIN", "JOIN", "RIGHT JOIN", "FULL JOIN"};
	bool keeps_right =
		step_chose(step, "kind", "right") || step_chose(step, "kind", "full");

	step_require(step, "right");

	Oid relation = pipeline_dataset(pipeline, step_string(step, "right"));
	SqlJoin *join =
		sql_join(pipeline->query, kinds[step_choice(step, "kind")],
				 sql_verbatim(InvalidOid, sql_relation_name(relation)), nullptr);
	List *columns = relation_columns(relation, join->alias);
	List *pairs = key_pairs(pipeline, relation, columns);
	List *added = added_columns(step, relation, columns, pairs);
	List *conditions = NIL;

	foreach_ptr(Column, column, columns)
		join->columns = lappend(join->columns, column->value);
	foreach_ptr(KeyPair, pair, pairs)
		conditions = lappend(conditions, keys_match(pair->left->value, pair->right->value));
	join->on = sql_and(conditions);
	number_tied_rows(pipeline);
	pipeline_join(pipeline, join);

	foreach_ptr(KeyPair, pair, keeps_right ? pairs : NIL)
		column_update(pipeline, pair->left,
					  merged_key(pair->left->value, pair->right->value));
	foreach_ptr(Column, column, added)
		add_column(pipeline, psprintf("%s%s", step_string(step, "prefix"), column->name),
				   column->value);
	if (pipeline->row_order != NIL)
		order_matches(pipeline, join, relation_row_order(relation, columns), pairs, added);
}

/* clang-format off */
const Processor join_processors[] = {
	{
		.name = "Join",
		.summary = "Joins another table or view on equal keys.",
		.notes = "A row with several matches comes out once for each. An empty key matches nothing. Keys of one type compare as that type does, so `citext` ignores case. "
			"Text that meets a typed key is read as that type, so `007` matches 7, and junk matches nothing. Times with no zone are in UTC.\n\n"
			"In a `right` or `full` join the left key also carries the keys of rows that only the right has, in a type that holds both. "
			"New columns go at the end, and a name that is taken is an error. Without `on`, the error suggests likely keys.",
		.params = PARAMS(
			REQUIRED("right", PARAM_DATASET, "The relation to join."),
			CHOICE("kind", "left|inner|right|full", "left", "Whose rows are kept without a match."),
			OPTIONAL("on", PARAM_OBJECTS, nullptr, "Required: pairs of `left` and `right`, or names that both sides have."),
			OPTIONAL("columns", PARAM_COLUMNS, nullptr, "The right's columns to add; else all but its keys."),
			OPTIONAL("prefix", PARAM_STRING, nullptr, "Goes before the names of the added columns.")),
		.example = EXAMPLE({"right": "cities", "on": [{"left": "city", "right": "city"}], "prefix": "city_"}),
		.compile = compile_join,
	},
	{}
};
/* clang-format on */

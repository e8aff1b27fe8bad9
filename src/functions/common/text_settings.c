/*-------------------------------------------------------------------------
 * text_settings.c
 *	  Fixing the settings that types' input and output functions consult.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/bytea.h"
#include "utils/float.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "functions/common/ascii.h"
#include "functions/common/text_settings.h"

static int
slow_settings_of_fields(Oid typid)
{
	TupleDesc fields = lookup_rowtype_tupdesc_copy(typid, -1);
	int settings = 0;

	for (int i = 0; i < fields->natts; i++)
		if (!TupleDescAttr(fields, i)->attisdropped)
			settings |= slow_settings_of(TupleDescAttr(fields, i)->atttypid);
	return settings;
}

int
slow_settings_of(Oid typid)
{
	check_stack_depth();
	typid = getBaseType(typid);
	switch (typid)
	{
		case MONEYOID:
			return USES_MONETARY_LOCALE;
		case REGCLASSOID:
		case REGCOLLATIONOID:
		case REGCONFIGOID:
		case REGDICTIONARYOID:
		case REGOPERATOROID:
		case REGOPEROID:
		case REGPROCEDUREOID:
		case REGPROCOID:
		case REGTYPEOID:
			return USES_SEARCH_PATH;
		case RECORDOID:
			return USES_MONETARY_LOCALE | USES_SEARCH_PATH;
		default:
			break;
	}

	switch (get_typtype(typid))
	{
		case TYPTYPE_COMPOSITE:
			return slow_settings_of_fields(typid);
		case TYPTYPE_MULTIRANGE:
			return slow_settings_of(get_multirange_range(typid));
		case TYPTYPE_RANGE:
			return slow_settings_of(get_range_subtype(typid));
		default:
			return type_is_array(typid) ? slow_settings_of(get_element_type(typid)) : 0;
	}
}

/* Assigning the variables costs nothing, where setting the GUCs per value would. */
TextSettings
fix_text_settings(void)
{
	static pg_tz *utc = NULL;
	TextSettings saved = {
		DateStyle,	  DateOrder,		IntervalStyle, extra_float_digits,
		bytea_output, session_timezone, Array_nulls,   quote_all_identifiers};

	if (utc == NULL)
		utc = pg_tzset("GMT");
	restore_text_settings(&(TextSettings){USE_ISO_DATES, DATEORDER_YMD, INTSTYLE_POSTGRES,
										  1, BYTEA_OUTPUT_HEX, utc, true, false});
	return saved;
}

/* Opens a level of settings at the first change.  After an error the server closes it. */
static void
fix_guc(int *level, const char *name, const char *value)
{
	if (strcmp(GetConfigOption(name, false, false), value) == 0)
		return;
	if (*level == 0)
		*level = NewGUCNestLevel();
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
					  false);
}

static TextSettings
fix_the_rest(int guc_level)
{
	TextSettings saved = fix_text_settings();

	saved.guc_level = guc_level;
	return saved;
}

TextSettings
fix_output_settings(int slow_settings)
{
	int level = 0;

	if (slow_settings & USES_MONETARY_LOCALE)
		fix_guc(&level, "lc_monetary", "C");
	if (slow_settings & USES_SEARCH_PATH)
		fix_guc(&level, "search_path", "pg_catalog, pg_temp");
	return fix_the_rest(level);
}

static bool
may_name_zone(Oid typid, const char *input)
{
	if (typid != TIMESTAMPTZOID && typid != TIMESTAMPTZARRAYOID && typid != TIMETZOID &&
		typid != TIMETZARRAYOID && typid != TSTZRANGEOID && typid != TSTZMULTIRANGEOID)
		return false;
	for (const char *c = input; *c; c++)
	{
		if (is_ascii_letter(c[0]) && is_ascii_letter(c[1]))
			return true;
	}
	return false;
}

TextSettings
fix_input_settings(Oid typid, const char *input)
{
	int level = 0;

	/* Changing the abbreviations reads a file, so it is done only where it can matter. */
	if (may_name_zone(typid, input))
		fix_guc(&level, "timezone_abbreviations", "Default");
	if (typid == MONEYOID || typid == MONEYARRAYOID)
		fix_guc(&level, "lc_monetary", "C");
	return fix_the_rest(level);
}

void
restore_text_settings(const TextSettings *settings)
{
	if (settings->guc_level > 0)
		AtEOXact_GUC(true, settings->guc_level);
	DateStyle = settings->date_style;
	DateOrder = settings->date_order;
	IntervalStyle = settings->interval_style;
	extra_float_digits = settings->extra_float_digits;
	bytea_output = settings->bytea_output;
	session_timezone = settings->time_zone;
	Array_nulls = settings->array_nulls;
	quote_all_identifiers = settings->quote_all_identifiers;
}

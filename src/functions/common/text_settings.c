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

static bool
some_field_names_objects(Oid typid)
{
	TupleDesc fields = lookup_rowtype_tupdesc_copy(typid, -1);

	for (int i = 0; i < fields->natts; i++)
	{
		Form_pg_attribute field = TupleDescAttr(fields, i);

		if (!field->attisdropped && type_names_objects(field->atttypid))
			return true;
	}
	return false;
}

bool
type_names_objects(Oid typid)
{
	check_stack_depth();
	typid = getBaseType(typid);
	switch (typid)
	{
		case REGCLASSOID:
		case REGCOLLATIONOID:
		case REGCONFIGOID:
		case REGDICTIONARYOID:
		case REGOPERATOROID:
		case REGOPEROID:
		case REGPROCEDUREOID:
		case REGPROCOID:
		case REGTYPEOID:
		case RECORDOID:
			return true;
		default:
			break;
	}

	switch (get_typtype(typid))
	{
		case TYPTYPE_COMPOSITE:
			return some_field_names_objects(typid);
		case TYPTYPE_MULTIRANGE:
			return type_names_objects(get_multirange_range(typid));
		case TYPTYPE_RANGE:
			return type_names_objects(get_range_subtype(typid));
		default:
			return type_is_array(typid) && type_names_objects(get_element_type(typid));
	}
}

/* Assigning the variables costs nothing, where setting the GUCs per value would. */
TextSettings
fix_text_settings(void)
{
	static pg_tz *utc = nullptr;
	TextSettings saved = {
		DateStyle,	  DateOrder,		IntervalStyle, extra_float_digits,
		bytea_output, session_timezone, Array_nulls,   quote_all_identifiers};

	if (utc == nullptr)
		utc = pg_tzset("GMT");
	restore_text_settings(&(TextSettings){USE_ISO_DATES, DATEORDER_YMD, INTSTYLE_POSTGRES,
										  1, BYTEA_OUTPUT_HEX, utc, true, false});
	return saved;
}

/* fix_text_settings(), and one that must go through the GUC machinery, which is slow. */
static TextSettings
fix_with_guc(const char *name, const char *value)
{
	int level = 0;

	/* After an error the server closes the level. */
	if (strcmp(GetConfigOption(name, false, false), value) != 0)
	{
		level = NewGUCNestLevel();
		set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
						  false);
	}

	TextSettings saved = fix_text_settings();

	saved.guc_level = level;
	return saved;
}

TextSettings
fix_output_settings(bool names_objects)
{
	return names_objects ? fix_with_guc("search_path", "pg_catalog, pg_temp")
						 : fix_text_settings();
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
	return may_name_zone(typid, input) ? fix_with_guc("timezone_abbreviations", "Default")
									   : fix_text_settings();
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

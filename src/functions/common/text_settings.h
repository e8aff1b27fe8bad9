/*-------------------------------------------------------------------------
 * text_settings.h
 *	  Fixing the settings that types' input and output functions consult.
 *
 * Dates are then ISO and UTC, and names of objects outside pg_catalog have their schema.
 * lc_monetary is left alone, as it says where the point is in a stored amount.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_TEXT_SETTINGS_H
#define PREPARE_TEXT_SETTINGS_H

typedef struct TextSettings
{
	int date_style;
	int date_order;
	int interval_style;
	int extra_float_digits;
	int bytea_output;
	struct pg_tz *time_zone;
	bool array_nulls;
	bool quote_all_identifiers;
	int guc_level; /* 0 unless a setting had to go through the GUC machinery */
} TextSettings;

/* The caller must restore what this returns, on errors too. */
extern TextSettings fix_text_settings(void);

/* May a value of the type, in any of its parts, be the name of a database object? */
extern bool type_names_objects(Oid typid);

/* fix_text_settings(), and the search path if the value may be such a name. */
extern TextSettings fix_output_settings(bool names_objects);

/* The same, for giving that text to that type's input function. */
extern TextSettings fix_input_settings(Oid typid, const char *input);
extern void restore_text_settings(const TextSettings *settings);

#endif

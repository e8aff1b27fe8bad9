/*-------------------------------------------------------------------------
 * text_settings.h
 *	  Fixing the settings that types' input and output functions consult.
 *
 * Dates are then ISO and UTC, money is as in the C locale, and names of objects outside
 * pg_catalog have their schema.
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

/* Settings that are slow to change, and matter to few types */
#define USES_MONETARY_LOCALE 0x01
#define USES_SEARCH_PATH 0x02

/* Those that the text of a type depends on, through any of its parts. */
extern int slow_settings_of(Oid typid);

/* Fixes all others.  The caller must restore what it returns, on errors too. */
extern TextSettings fix_text_settings(void);

/* The same, and also what slow_settings_of() has found. */
extern TextSettings fix_output_settings(int slow_settings);

/* The same, for giving that text to that type's input function. */
extern TextSettings fix_input_settings(Oid typid, const char *input);
extern void restore_text_settings(const TextSettings *settings);

#endif

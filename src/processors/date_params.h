/*-------------------------------------------------------------------------
 * date_params.h
 *	  Time zones and dates among the params of a step.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DATE_PARAMS_H
#define PREPARE_DATE_PARAMS_H

#include "compiler/pipeline.h"
#include "sqlgen/date_cell.h"

/* "use" is a sentence on what the zone does in this step. */
/* clang-format off */
#define ZONE_PARAMS(use) \
	OPTIONAL("timezone_id", PARAM_STRING, "UTC", use " An IANA name, an offset such as `+02:00`, `extract_from_column` or `extract_from_ip`."), \
	OPTIONAL("timezone_src", PARAM_COLUMN, nullptr, "The column that holds each row's zone or IP address. A row with an unknown zone gets no result.")
/* clang-format on */

/*
 * The zone's name, as text.  "calendar" gives the country whose own zone
 * use_preferred_timezone means, and may be nullptr.  Returns nullptr if the step is
 * unsupported.
 */
extern SqlExpr *step_zone(Pipeline *pipeline, SqlExpr *calendar);

/* For a step whose zone cannot vary by row. */
extern const Zone *step_fixed_zone(const Step *step);

extern bool is_utc(const SqlExpr *zone);

/* A date that a param gives in ISO 8601. */
extern DateValue step_date(const char *text, const char *param);

#endif

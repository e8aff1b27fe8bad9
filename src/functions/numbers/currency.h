/*-------------------------------------------------------------------------
 * currency.h
 *	  Currency codes, and amounts that carry one.
 *
 * Input needs no terminator, and nothing raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CURRENCY_H
#define PREPARE_CURRENCY_H

constexpr int CURRENCY_CODE_LENGTH = 3;

typedef struct CurrencyAmount
{
	char code[CURRENCY_CODE_LENGTH + 1];
	const char *digits; /* the amount as written, without its sign */
	int length;
	bool is_negative;
	double value;
} CurrencyAmount;

/* A present or former code of ISO 4217, in capitals. */
extern bool is_currency_code(const char *text, int length);

/* An amount with a symbol or code before or after it.  The result may be nullptr. */
extern bool parse_currency_amount(const char *text, int length, CurrencyAmount *result);

#endif

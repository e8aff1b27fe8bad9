/*-------------------------------------------------------------------------
 * currency.c
 *	  Currency codes, and amounts that carry one.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/ucurr.h>

#include "utils/builtins.h"

#include "functions/common/slice.h"
#include "functions/numbers/currency.h"
#include "functions/numbers/number.h"

/* clang-format off */
static const struct
{
	const char *symbol;
	const char *code;
} symbols[] = {
	{"$", "USD"}, {"€", "EUR"}, {"£", "GBP"}, {"¥", "JPY"}, {"￥", "JPY"}, {"円", "JPY"},
	{"₹", "INR"}, {"₩", "KRW"}, {"₽", "RUB"}, {"₺", "TRY"}, {"₪", "ILS"}, {"₫", "VND"},
	{"฿", "THB"}, {"₱", "PHP"}, {"₴", "UAH"}, {"₦", "NGN"}, {"元", "CNY"}, {"CN¥", "CNY"},
	{"zł", "PLN"}, {"Kč", "CZK"}, {"US$", "USD"}, {"$US", "USD"}, {"C$", "CAD"},
	{"CA$", "CAD"}, {"A$", "AUD"}, {"AU$", "AUD"}, {"NZ$", "NZD"}, {"HK$", "HKD"},
	{"S$", "SGD"}, {"NT$", "TWD"}, {"MX$", "MXN"}, {"R$", "BRL"},
};
/* clang-format on */

/* Text that is consumed from both ends. */
typedef struct Affix
{
	const char *start;
	const char *end;
} Affix;

bool
is_currency_code(const char *text, int length)
{
	UChar code[CURRENCY_CODE_LENGTH + 1] = {0};
	UErrorCode status = U_ZERO_ERROR;

	if (length != CURRENCY_CODE_LENGTH)
		return false;
	for (int i = 0; i < length; i++)
	{
		if (text[i] < 'A' || text[i] > 'Z')
			return false;
		code[i] = (unsigned char) text[i];
	}
	return ucurr_isAvailable(code, U_DATE_MIN, U_DATE_MAX, &status);
}

static bool
strip_first(Affix *affix, const char *mark)
{
	int length = strlen(mark);
	bool found =
		affix->end - affix->start >= length && memcmp(affix->start, mark, length) == 0;

	affix->start += found ? length : 0;
	return found;
}

static bool
strip_last(Affix *affix, const char *mark)
{
	int length = strlen(mark);
	bool found = affix->end - affix->start >= length &&
				 memcmp(affix->end - length, mark, length) == 0;

	affix->end -= found ? length : 0;
	return found;
}

static bool
strip_either(Affix *affix, const char *mark)
{
	return strip_first(affix, mark) || strip_last(affix, mark);
}

static void
strip_spaces(Affix *affix)
{
	while (strip_either(affix, " ") || strip_either(affix, "\t") ||
		   strip_either(affix, "\u00A0") || strip_either(affix, "\u202F"))
		;
}

static bool
find_code(Affix affix, char *code)
{
	int length = affix.end - affix.start;
	const char *found = is_currency_code(affix.start, length) ? affix.start : NULL;

	for (size_t i = 0; i < lengthof(symbols) && found == NULL; i++)
	{
		if (strncmp(symbols[i].symbol, affix.start, length) == 0 &&
			symbols[i].symbol[length] == '\0')
			found = symbols[i].code;
	}
	if (found)
		memcpy(code, found, CURRENCY_CODE_LENGTH);
	return found != NULL;
}

bool
parse_currency_amount(const char *text, int length, CurrencyAmount *result)
{
	const char *end = text + length;
	Affix before = {text, text};
	Affix after = {end, end};
	CurrencyAmount amount = {0};

	while (before.end < end && !isdigit((unsigned char) *before.end))
		before.end++;
	if (before.end == end)
		return false;
	while (!isdigit((unsigned char) after.start[-1]))
		after.start--;
	strip_last(&before, ".");
	amount.digits = before.end;
	amount.length = after.start - before.end;

	/* The sign is on either side of a leading symbol, or is an accountant's brackets. */
	strip_spaces(&before);
	strip_spaces(&after);
	amount.is_negative = strip_either(&before, "-") || strip_either(&before, "−");
	if (!amount.is_negative && strip_either(&before, "("))
	{
		if (!strip_either(&after, ")"))
			return false;
		amount.is_negative = true;
	}
	if (!amount.is_negative)
		strip_either(&before, "+");
	strip_spaces(&before);
	strip_spaces(&after);

	/* In "$5 CAD" the code says which dollar is meant. */
	if (before.start < before.end && !find_code(before, amount.code))
		return false;
	if (after.start < after.end && !find_code(after, amount.code))
		return false;

	if (amount.code[0] == '\0' ||
		!parse_double_in(amount.digits, amount.length, NOTATION_GUESS, &amount.value))
		return false;
	if (amount.is_negative && amount.value != 0)
		amount.value = -amount.value;
	if (result)
		*result = amount;
	return true;
}

static bool
parse_argument(FunctionCallInfo fcinfo, CurrencyAmount *amount)
{
	Slice cell = PG_GETARG_SLICE(0);

	return parse_currency_amount(cell.data, cell.length, amount);
}

PG_FUNCTION_INFO_V1(prepare_currency_code);

Datum
prepare_currency_code(PG_FUNCTION_ARGS)
{
	CurrencyAmount amount;

	if (!parse_argument(fcinfo, &amount))
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(amount.code));
}

PG_FUNCTION_INFO_V1(prepare_currency_amount);

Datum
prepare_currency_amount(PG_FUNCTION_ARGS)
{
	CurrencyAmount amount;

	if (!parse_argument(fcinfo, &amount))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(amount.value);
}

PG_FUNCTION_INFO_V1(prepare_currency_digits);

Datum
prepare_currency_digits(PG_FUNCTION_ARGS)
{
	CurrencyAmount amount;

	if (!parse_argument(fcinfo, &amount))
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(
		psprintf("%s%.*s", amount.is_negative ? "-" : "", amount.length, amount.digits)));
}

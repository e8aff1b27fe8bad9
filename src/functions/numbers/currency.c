/*-------------------------------------------------------------------------
 * currency.c
 *	  Currency codes, and amounts that carry one.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <unicode/ucurr.h>

#include "functions/common/slice.h"
#include "functions/numbers/currency.h"
#include "functions/numbers/number.h"

typedef struct Symbol
{
	Slice text;
	const char *code;
	bool is_shared; /* other currencies use it too */
} Symbol;

/* clang-format off */
#define OWN(text, code) {{text, sizeof(text) - 1}, code, false}
#define SHARED(text, code) {{text, sizeof(text) - 1}, code, true}

static const Symbol symbols[] = {
	SHARED("$", "USD"), OWN("€", "EUR"), SHARED("£", "GBP"), SHARED("¥", "JPY"),
	SHARED("￥", "JPY"), OWN("円", "JPY"), OWN("₹", "INR"), SHARED("₩", "KRW"),
	OWN("₽", "RUB"), OWN("₺", "TRY"), OWN("₪", "ILS"), OWN("₫", "VND"), OWN("฿", "THB"),
	SHARED("₱", "PHP"), OWN("₴", "UAH"), OWN("₦", "NGN"), SHARED("元", "CNY"),
	OWN("CN¥", "CNY"), OWN("zł", "PLN"), OWN("Kč", "CZK"), OWN("US$", "USD"),
	OWN("$US", "USD"), SHARED("C$", "CAD"), OWN("CA$", "CAD"), OWN("A$", "AUD"),
	OWN("AU$", "AUD"), OWN("NZ$", "NZD"), OWN("HK$", "HKD"), OWN("S$", "SGD"),
	OWN("NT$", "TWD"), OWN("MX$", "MXN"), OWN("R$", "BRL"),
};
/* clang-format on */

constexpr int LETTERS = 26;

/* ICU takes a lock and hashes the code, so it is asked once about each. */
typedef enum Verdict
{
	NOT_ASKED,
	IS_CODE,
	IS_NO_CODE,
} Verdict;

bool
is_currency_code(const char *text, int length)
{
	static uint8 verdicts[LETTERS * LETTERS * LETTERS];
	UChar code[CURRENCY_CODE_LENGTH + 1] = {};
	UErrorCode status = U_ZERO_ERROR;
	int number = 0;

	if (length != CURRENCY_CODE_LENGTH)
		return false;
	for (int i = 0; i < length; i++)
	{
		if (text[i] < 'A' || text[i] > 'Z')
			return false;
		code[i] = (unsigned char) text[i];
		number = number * LETTERS + text[i] - 'A';
	}
	if (verdicts[number] == NOT_ASKED)
		verdicts[number] =
			ucurr_isAvailable(code, U_DATE_MIN, U_DATE_MAX, &status) ? IS_CODE : IS_NO_CODE;
	return verdicts[number] == IS_CODE;
}

static inline bool
strip_either_end(Slice *affix, const char *mark)
{
	int length = strlen(mark);

	if (affix->length < length)
		return false;
	if (memcmp(affix->data, mark, length) == 0)
		affix->data += length;
	else if (memcmp(slice_end(*affix) - length, mark, length) != 0)
		return false;
	affix->length -= length;
	*affix = slice_trim_unicode(*affix);
	return true;
}

/* The sign is on either side of a leading symbol, or is an accountant's brackets. */
static bool
strip_sign(Slice *before, Slice *after, bool *is_negative)
{
	*is_negative = true;
	if (strip_either_end(before, "-") || strip_either_end(before, "−"))
		return true;
	if (strip_either_end(before, "("))
		return strip_either_end(after, ")");
	strip_either_end(before, "+");
	*is_negative = false;
	return true;
}

/* An empty affix is a symbol with no code. */
static bool
find_symbol(Slice affix, Symbol *result)
{
	*result = (Symbol){};
	if (affix.length == 0)
		return true;
	if (is_currency_code(affix.data, affix.length))
	{
		result->code = affix.data;
		return true;
	}
	for (size_t i = 0; i < lengthof(symbols); i++)
	{
		if (slice_equals(affix, symbols[i].text))
		{
			*result = symbols[i];
			return true;
		}
	}
	return false;
}

/* In "$5 CAD" the code says which dollar is meant.  nullptr for none, or a conflict. */
static const char *
find_code(Slice before, Slice after)
{
	Symbol first;
	Symbol last;

	if (!find_symbol(before, &first) || !find_symbol(after, &last))
		return nullptr;
	if (first.code == nullptr || (first.is_shared && last.code && !last.is_shared))
		return last.code;
	if (last.code == nullptr || (last.is_shared && !first.is_shared))
		return first.code;
	return memcmp(first.code, last.code, CURRENCY_CODE_LENGTH) == 0 ? first.code : nullptr;
}

bool
parse_currency_amount(const char *text, int length, CurrencyAmount *result)
{
	const char *end = text + length;
	const char *first = text;
	const char *last = end;
	CurrencyAmount amount = {};

	while (first < end && !is_digit_at(first, end))
		first++;
	if (first == end)
		return false;
	while (last > first && !is_digit_at(last - 1, end))
		last--;
	if (first > text && (first[-1] == '.' || first[-1] == ','))
		first--;
	if (first == text && last == end)
		return false;

	Slice before = slice_trim_unicode(slice_between(text, first));
	Slice after = slice_trim_unicode(slice_between(last, end));
	const char *code = strip_sign(&before, &after, &amount.is_negative)
						   ? find_code(before, after)
						   : nullptr;

	amount.digits = first;
	amount.length = last - first;
	if (code == nullptr ||
		!parse_double_in(amount.digits, amount.length, NOTATION_GUESS, &amount.value))
		return false;
	memcpy(amount.code, code, CURRENCY_CODE_LENGTH);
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
	return slice_result(fcinfo, (Slice){amount.code, CURRENCY_CODE_LENGTH});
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

	StringInfoData out;

	start_text(&out);
	if (amount.is_negative)
		appendStringInfoChar(&out, '-');
	appendBinaryStringInfo(&out, amount.digits, amount.length);
	return finish_text(&out);
}

/*-------------------------------------------------------------------------
 * bar.c
 *	  Counts drawn in characters, which need no colour to be told apart.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "lib/stringinfo.h"

#include "explore/bar.h"

constexpr int BAR_WIDTH = 20;

static int
width_of(int64 count, int64 whole)
{
	return count > 0 ? Max(1, (int) rint((double) count * BAR_WIDTH / (double) whole)) : 0;
}

static char *
repeat(const char *character, int count)
{
	StringInfoData out;

	initStringInfo(&out);
	while (count-- > 0)
		appendStringInfoString(&out, character);
	return out.data;
}

char *
validity_bar(int64 valid, int64 invalid, int64 empty)
{
	int64 whole = valid + invalid + empty;
	int widths[] = {width_of(valid, whole), width_of(invalid, whole),
					width_of(empty, whole)};
	int widest = widths[1] > widths[0];

	if (widths[2] > widths[widest])
		widest = 2;
	if (whole > 0)
		widths[widest] += BAR_WIDTH - widths[0] - widths[1] - widths[2];
	return psprintf("%s%s%s", repeat("█", widths[0]), repeat("×", widths[1]),
					repeat("·", widths[2]));
}

char *
count_bar(int64 count, int64 largest)
{
	return repeat("█", width_of(count, largest));
}

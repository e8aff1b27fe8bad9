-- The functions of the formula language, over text cells
\pset null '(null)'
\pset format unaligned
\pset tuples_only on
\pset fieldsep '  =>  '
SET TimeZone = 'Asia/Tokyo';
CREATE TEMP TABLE t ("unit price" text, zip text, blank text, word text, n text, x text, list text, day text);
INSERT INTO t VALUES ('3.50', '007', NULL, 'Zoé😀z', '12', '-2.5', '[3, "a", null, 1.5]', '2024-01-31');

-- The result as a formula would write it, or else why there is none.
CREATE FUNCTION pg_temp.result(formula text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format($q$SELECT coalesce(r, 'fails: ' || why) FROM (%s) q$q$,
                   prepare.sql('t', prepare.step('CreateColumnWithGREL', jsonb_build_object(
                       'column', 'r', 'errorColumn', 'why',
                       'expression', format('with(%s, v, if(v == "" || isError(v), v, concat(v)))', formula)))))
        INTO result;
    RETURN result;
END
$$;
CREATE FUNCTION pg_temp.results(formulas text) RETURNS TABLE (formula text, result text) LANGUAGE sql AS $$
    SELECT f, pg_temp.result(f) FROM string_to_table(btrim(formulas, E'\n'), E'\n') AS f
$$;

-- every function has an example that calls it
SELECT count(*), count(DISTINCT lower(name)), bool_and(example LIKE '%' || name || '(%')
FROM prepare.formula_functions;
SELECT example, pg_temp.result(example) FROM prepare.formula_functions WHERE summary NOT LIKE '%PostGIS%';

-- cells type themselves, and an empty one is ""
SELECT * FROM pg_temp.results($$
zip + 1
strval("zip") + 1
val("unit price") * 2
n + blank + n
n + n + blank + n
n - blank
word * 2
blank == ""
blank == null
blank > 1
"12" == n
[1, [2]] == [1.0, [2]]
objectNew("a", 1, "b", 2) == objectNew("b", 2, "a", 1)
"é" > "z"
if(1, "number", "no condition")
if("TRUE", "text", "no condition")
false && abs(word)
abs(word) || true
switch(n, "12", "by text", "none")
$$);

-- numbers
SELECT * FROM pg_temp.results($$
n / 4
n * 1000000.0
x / 10000
0 - 7 // 2
-7 % 2
x % 2
n / 0
n // 0
9223372036854775807 + 1
sqrt(x)
sqrt(x) > 0
ln(0)
round(x)
[round(0.7 - 0.2), round(4503599627370497.0), round(-0.5), round(0.5)]
floor(pow(10, 30))
quotient(-7, 2)
fact(21)
combin(66, 33)
combin(2, 3)
factn(5, 0)
sum(list)
avg(blank, null)
avg(n, word)
max(n, blank, 3.5)
max(n, word)
toNumber("1,5")
hex2dec(dec2hex(-2))
hex2dec("xyz")
abs("3")
forRange(0, 1, 0.25, v, v)
forRange(1, 5, 0, v, v)
forRange(0, 50, 1, i, rand(0, 1000000000)).arrayDedup().length()
forRange(0, 50, 1, i, uuid()).arrayDedup().length()
$$);

-- strings; a character above U+FFFF takes two positions, and is never cut
SELECT * FROM pg_temp.results($$
length(word)
[word[0, 4], word[4, 6], word[-1], word[9]]
[indexOf(word, "z"), lastIndexOf(word, ""), ord("😀")]
substring(word, 3, 1)
substring(zip, 0, 2)
with(word + word + word + word, w, [length(w), w[6, 12], w[16, 99], w[-8, -7], indexOf(w + "!", "!")])
replaceChars(word + "è", "é😀Zz", "😁-")
char(0)
char(55357)
split("a,b,,", ",")
[split(" a  b", ""), split(" a ", "", true), split(",a,,", ",", true)]
split("a1b22", /\d+/)
split(blank, ",")
partition("abc", "x")
rpartition("a1b22c", /\d+/)
splitByLengths("abc", 2, 5, 1)
match("ab", /(x)?ab/)
match("ab", "a(.)")
match("ab", "(" + n)
replace("a.b", /\./, "\\$")
replace("ab", /a/, "$2")
replace("ab", "", "-")
forEach([/(a)(b)/, /(b)/], r, replace(word + "ab", r, "$2"))
toUppercase(null)
$$);

-- formats and encodings
SELECT * FROM pg_temp.results($$
format("%-5s|%5.2S|%b|%c|%%", "ab", "xyz", null, 233)
format("%+d|% d|%(,d|%08.3f|%#x|%o|%X", 1, 2, -1234, x, 255, 8, -1)
format("%.2f|%.0f|%.1e|%e|%<s", 1.005, x, 0.000995, 0.0)
format("%d", x)
format("%f", n)
format("%s %s", n)
format("%q", n)
format("%s%", n)
forEach(["%2$s %1$s", "%(08d|%#06x%n"], f, format(f, 0 - n, n))
[toString(0.5, "0"), toString(1.5, "0"), toString(0.125, "0.00"), toString(1.015, "0.00")]
[toString(0.256, "#.#%"), toString(0.5, "#.00"), toString(7, "000"), toString(12345.678, "0.00E0")]
[toString(125, "0.0E0"), toString(1350, "0.0E0"), toString(9.95, "0.0E0"), toString(0.000999, "0.0E0")]
[toString(-1234.5, "#,##0.00;(#)"), toString(x, "'#'0.0 kg")]
escape("l'été 日", "html")
escape("a\"/\n😀", "javascript")
unescape("\\uD83D\\uDE00\\t", "javascript").unicode()
unescape("\\u0000", "javascript")
unescape("%zz", "url")
escape(word, "sql")
[toBase64("é", "ISO-8859-1"), toBase64("a", "UTF-16"), fromBase64("/v8AYQ", "UTF-16")]
fromBase64(toBase64("é€", "ISO-8859-1"), "ISO-8859-1")
fromBase64("AA==")
fromBase64("/w==").unicode()
fromBase64("!")
toBase64(word, "none")
$$);

-- arrays and objects
SELECT * FROM pg_temp.results($$
[length(list), arrayLen(list), list[0]]
arrayDedup([1, 1.0, "1", [1], [1]])
arrayDedup([[1], [1.0], objectNew("a", 1, "b", 2), objectNew("b", 2, "a", 1), 0.0, -0.0, null, "", null])
parseJson(list)[0] + parseJson(list)[1] + forEach([1, 3], i, parseJson(list)[i] + split(i, "")[0])
arraySort([2, null, 1])
arraySort(list)
arrayLen(word)
forEach(list, v, v * 2)
forEach(list, v, abs(v))
parseJson('{"b": 1, "a": 2.50, "b": 3}')
objectPut('{"a": 1, "b": 2}', "a", day.asDateOnly())
get(parseJson('{"a": ""}'), "a", "none")
parseJson("{" + forRange(0, 40, 1, i, format('"%d": %d', i % 3, i)).join(",") + "}")
parseJson(word)
objectNew("a")
objectDel('{"a": 1}', null)
getPath('{"a": [1]}', "$.b")
$$);

-- dates are in UTC, whatever the TimeZone
SELECT * FROM pg_temp.results($$
[inc(day, 1, "MONTH"), inc(day + " 23:00:00", 2, "h"), inc(day + "T00:00:00+02:00", -1, "year")]
inc(day, 9999999999, "years")
inc(day, 1, "fortnight")
inc(word, 1, "day")
[diff(day, "2023-02-01", "months"), diff("2023-02-01", day, "weeks")]
forEach(["hour", "week", "dayofweek", "isoWeekOfYear", "unixTime"], p, datePart(day, p))
datePart(day + "T23:00:00Z", "day", "+01:00")
datePart(day, "day", "Mars/Olympus")
[asDateOnly("2024-3-9"), asDateOnly(20240309, "dd/MM/yyyy", "yyyyMMdd"), asDatetimeTz(day)]
asDateOnly(day + " 10:00:00")
asDateOnly("2023-02-29")
asDateOnly(day, "yyyy-ii")
asDateOnly(day) < "2024-01-31T00:00:01Z"
$$);

-- HTML
SELECT * FROM pg_temp.results($$
parseHtml("<ul><li>a<li class='x y'>b<li>c</ul><p>d").select("li.y ~ li, ul + p").forEach(e, e.htmlText())
parseHtml("<table><tr><td>1<td>2</table>").select("table > tbody > tr > :last-child")
parseHtml("<a href='http://e.org/a.PDF' id=k>é</a>").select("#k[href$='.pdf'][href^=http]")[0].htmlText()
parseHtml("a&nbsp;<script>1 < 2</script><b>b</b><br>c &lt;").htmlText()
parseHtml("<p title='\"'>1 &amp; 2<br></p>").select("body")[0].innerHtml()
parseHtml(blank).select("*")
parseHtml("<p>").select("p[")
forEach(["#k", "#K", "[ id = K ]", "[title *= 'B ']"], s, parseHtml("<p id=K title='ab c'>").select(s).length())
parseHtml("<3 you").htmlText()
htmlText(word)
parseHtml("<meta charset=latin1><p title=é>" + word).select("[title=é]")
with(parseHtml(forRange(0, 100000, 1, i, "<b>x").join("") + "<i>y"), d, [d.select("b").length(), d.htmlText().length(), d.select("i")])
$$);

-- without PostGIS only the distance can be computed
SELECT engine, reason FROM prepare.explain('t', prepare.formula('r', 'geoEnvelope(word)'));
SELECT * FROM pg_temp.results($$
geoDistance("POINT(0 0)", "POINT(1 0)", "MILES")
geoDistance("POINT(0 0)", word, "MILES")
$$);

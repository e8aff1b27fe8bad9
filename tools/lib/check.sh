# shellcheck shell=bash disable=SC2154
# Checks for the scripts of tools/scenarios.  Each prints "ok" or "not ok" and its name.

sql() {
	PGOPTIONS=--client-min-messages=error psql -XAqt -v ON_ERROR_STOP=1 "$@"
}

fail() {
	echo "not ok - $scenario: $1"
	touch "$scratch/failed"
}

skip() {
	echo "skipped - $scenario: $1"
	exit 0
}

# check NAME EXPECTED COMMAND...: the command succeeds, and prints just that.
check() {
	local actual

	if actual=$("${@:3}" 2>&1) && [ "$actual" = "$2" ]; then
		echo "ok - $scenario: $1"
	else
		fail "$1"
		diff <(echo "$2") <(echo "$actual") | head -n 20 | cut -c-300 | sed 's/^/# /' || :
	fi
}

# check_sql NAME EXPECTED STATEMENTS
check_sql() {
	check "$1" "$2" sql <<<"$3"
}

free_port() {
	python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# Starts a cluster with the recipes of shop.sql, and notes what they give.
start_shop() {
	create_cluster "$@"
	start_cluster "$1"
	sql -f tools/scenarios/shop.sql >/dev/null
	shop_contents=$(sql -c 'TABLE shop.contents')
}

check_shop_reads() {
	check_sql "$1: scripts, owners, grants and rows are the same" "$shop_contents" \
		'TABLE shop.contents'
	check_sql "$1: reference tables keep their rows" '1|1|1|2' "SELECT
		(SELECT count(*) FROM prepare.currency_rates), (SELECT count(*) FROM prepare.holidays),
		(SELECT count(*) FROM prepare.ip_locations), (SELECT count(*) FROM prepare.meanings)"
	check_sql "$1: a reader runs Python that imports a library" '1|ZM' \
		'SET ROLE reader; SELECT id, initials FROM shop.labelled WHERE id = 1'
}

# Rolls its changes back.
check_shop_works() {
	check_shop_reads "$1"
	check_sql "$1: an owner who may not supply Python edits and builds" 3 "
		BEGIN;
		SET ROLE analyst;
		SELECT count(*) FROM prepare.add_step('shop.labelled', prepare.formula('twice', 'qty * 2')) \\gset
		SELECT rows FROM prepare.build('shop.labelled', 'shop.built')"
	check_sql "$1: a new version of the library reaches its recipes" new "
		BEGIN;
		SELECT prepare.put_library('names', 'def initials(name): return \"new\"') \\gset
		SELECT DISTINCT initials FROM shop.labelled"
	check_sql "$1: DROP VIEW drops the step functions" $'2\n0' "
		BEGIN;
		PREPARE functions AS SELECT count(*) FROM pg_proc WHERE proname ~ '^(labelled|numbered)__step';
		EXECUTE functions;
		DROP VIEW shop.labelled CASCADE;
		EXECUTE functions"
}

# shellcheck shell=bash disable=SC2154
# Recipes survive pg_upgrade, to the server of NEW_PG_CONFIG or else to the same one.

start_shop old
stop_cluster old
old_bin=$server_bin

[ "${NEW_PG_CONFIG:-$PG_CONFIG}" -ef "$PG_CONFIG" ] || use_server "$NEW_PG_CONFIG"
create_cluster new

run_upgrade() {
	as_server "$server_bin/pg_upgrade" --no-sync --username=postgres --socketdir="$scratch" \
		--old-bindir="$old_bin" --old-datadir="$scratch/old" \
		--new-bindir="$server_bin" --new-datadir="$scratch/new" >"$scratch/upgrade.log" ||
		{ grep -rhi -A4 'error:\|fatal' "$scratch/upgrade.log" "$scratch"/new/pg_upgrade_output.d/*/log && false; }
}

check "pg_upgrade to $("$PG_CONFIG" --version | cut -d' ' -f2)" '' run_upgrade
start_cluster new
check_shop_works "upgraded"

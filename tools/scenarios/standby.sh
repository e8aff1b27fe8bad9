# shellcheck shell=bash disable=SC2154
# Recipes can be read on a hot standby.

start_shop primary
as_server "$server_bin/pg_basebackup" --host="$PGHOST" --username=postgres --no-sync \
	--checkpoint=fast --write-recovery-conf --pgdata="$scratch/standby"
configure_cluster standby
sql -c "ALTER SYSTEM SET synchronous_standby_names = '*'" -c 'SELECT pg_reload_conf()' >/dev/null

start_cluster standby
check_sql "it is in recovery" t 'SELECT pg_is_in_recovery()'
check_shop_reads "reading"
check_sql "parallel workers run Python" 3 '
	SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
	SET parallel_leader_participation = off;
	SELECT count(initials) FROM shop.labelled'
check_sql "explain counts the rows of a stored recipe" $'3\n3' \
	"SELECT rows_out FROM prepare.explain('shop.labelled', count_rows => true)"
check_sql "explain compiles a script without Python" sql \
	"SELECT engine FROM prepare.explain('shop.sales', prepare.step('ColumnsSelector', '{\"columns\": [\"id\"]}'))"
check_sql "profile reads a recipe" 3 \
	"SELECT valid FROM prepare.profile('shop.labelled') WHERE column_name = 'initials'"

use_cluster primary
sql -c 'SET synchronous_commit = remote_apply' \
	-c "SELECT prepare.put_library('names', 'def initials(name): return \"new\"')" >/dev/null
use_cluster standby
check_sql "an edit on the primary arrives" new 'SELECT DISTINCT initials FROM shop.labelled'

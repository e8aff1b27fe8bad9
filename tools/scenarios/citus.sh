# shellcheck shell=bash disable=SC2154
# Runs sql/citus.sql on a coordinator and two workers, if the server has Citus.

[ -f "$("$PG_CONFIG" --pkglibdir)/citus.so" ] || skip "Citus is not installed"

for node in worker1 worker2 coordinator; do
	create_cluster $node "shared_preload_libraries = citus" \
		"citus.enable_statistics_collection = off" "citus.node_conninfo = 'sslmode=disable'" \
		"citus.local_hostname = '$scratch/$node.socket'"
	start_cluster $node
	sql -c 'CREATE EXTENSION citus'
done

sql -o /dev/null <<-SQL
	SELECT citus_set_coordinator_host('$PGHOST', $PGPORT);
	SELECT citus_add_node('$scratch/worker1.socket', $PGPORT);
	SELECT citus_add_node('$scratch/worker2.socket', $PGPORT);
SQL

run_regression_file() {
	make -s installcheck TESTS=citus REGRESS_OPTS='--use-existing --dbname=postgres' \
		>/dev/null || { cat regression.diffs && false; }
}

check "sql/citus.sql passes with two workers" '' run_regression_file

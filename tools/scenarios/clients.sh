# shellcheck shell=bash disable=SC2154
# A read-only role reads recipes through JDBC and ODBC, directly and through PgBouncer.

tools/install-packages default-jdk-headless libpostgresql-jdbc-java odbc-postgresql \
	python3-pyodbc pgbouncer

port=$(free_port)
password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
create_cluster clients "listen_addresses = '127.0.0.1'" "port = $port"
start_cluster clients
sql -o /dev/null -v password="$password" -f tools/scenarios/clients.sql

# Two server connections take turns, so no client keeps one between transactions.
pool_port=$(free_port)
echo "\"bi\" \"$password\"" >"$scratch/pgbouncer.users"
cat >"$scratch/pgbouncer.ini" <<-INI
	[databases]
	postgres = host=$PGHOST port=$port
	[pgbouncer]
	listen_addr = 127.0.0.1
	listen_port = $pool_port
	unix_socket_dir =
	auth_type = scram-sha-256
	auth_file = $scratch/pgbouncer.users
	pidfile = $scratch/pgbouncer.pid
	logfile = $scratch/pgbouncer.log
	pool_mode = transaction
	default_pool_size = 2
	min_pool_size = 2
	server_round_robin = 1
	ignore_startup_parameters = extra_float_digits
INI
as_server /usr/sbin/pgbouncer --quiet --daemon "$scratch/pgbouncer.ini"
trap 'kill "$(<"$scratch/pgbouncer.pid")"' EXIT
for _ in {1..100}; do
	pg_isready -q -h 127.0.0.1 -p "$pool_port" -U bi && break
	sleep 0.1
done

jdbc() {
	java -cp /usr/share/java/postgresql.jar tools/scenarios/Client.java \
		"jdbc:postgresql://127.0.0.1:$1/postgres?user=bi&$2"
}

odbc() {
	/usr/bin/python3 tools/scenarios/client.py \
		"Driver=PostgreSQL Unicode;Server=127.0.0.1;Port=$1;Database=postgres;UID=bi;$2"
}

expected="\
listed as VIEW
columns id int4, name varchar, price numeric, total numeric, sold date, initials text, n int8
price has 8 digits and scale 2
parameters 1 ZM, 2 ZM, 3 ZM, 4 ZM, 5 ZM, 6 ZM, 7 ZM, 8 ZM
values Zoé Martin 7|7.25|2024-01-08|50.75|7
two cursors 5000 5000 rows, numbered in order
after an unfinished cursor 1
source 42501
delete 42501"

export PGPASSWORD=$password LC_ALL=C.UTF-8
check "JDBC" "$expected" jdbc "$port" ''
check "ODBC" "$expected" odbc "$port" 'UseDeclareFetch=1;Fetch=100'

# PgBouncer before 1.21 does not carry prepared statements between transactions.
check "JDBC through PgBouncer" "$expected" jdbc "$pool_port" prepareThreshold=0
check "ODBC through PgBouncer" "$expected" \
	odbc "$pool_port" 'UseDeclareFetch=1;Fetch=100;UseServerSidePrepare=0'

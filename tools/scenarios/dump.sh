# shellcheck shell=bash disable=SC2154
# Recipes survive pg_dump and pg_restore.

start_shop dump
pg_dump --format=custom -f "$scratch/all.dump"
pg_dump --format=custom --schema=shop --schema=prepare --extension='*' -f "$scratch/shop.dump"
pg_dump -f "$scratch/all.sql"

use_new_database() {
	createdb "$1"
	export PGDATABASE=$1
}

check "restore with --clean" '' pg_restore --clean --dbname=postgres "$scratch/all.dump"
check_shop_works "--clean"

pg_dump --clean --table=shop.summed -f "$scratch/one.sql"
check "restore one recipe over itself" '' sql -o /dev/null -f "$scratch/one.sql"
check_shop_reads "one recipe"

use_new_database whole
check "restore in parallel" '' pg_restore --jobs=2 --dbname=whole "$scratch/all.dump"
check_shop_works "whole database"

use_new_database plain
check "restore a plain dump" '' sql -o /dev/null -f "$scratch/all.sql"
check_shop_works "plain dump"

use_new_database one_schema
check "restore one schema" '' pg_restore --dbname=one_schema "$scratch/shop.dump"
check_shop_works "one schema"

# Without the extension's tables, a recipe still has its own copy of each library.
use_new_database bare
sql -c 'CREATE EXTENSION prepare' -c 'CREATE EXTENSION plpython3u'
pg_dump --schema=shop postgres | sql -o /dev/null
check_sql "one schema without the libraries: recipes still run" $'ZM\nLW\nAS' \
	'SELECT initials FROM shop.labelled ORDER BY id'

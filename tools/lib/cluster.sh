# shellcheck shell=bash
# Throw-away servers and clusters, for scripts that run in the top folder.
#
# A server finds its libraries relative to its own executable, so a copy of that among
# links to the rest is a private installation.  It lives in a scratch folder with the
# clusters, where the postgres user can read it even if it cannot read the checkout.

umask 022

# Settings that could send a client to some other cluster, or change what it prints.
for variable in $(compgen -e | grep '^PG[A-Z]'); do
	unset "$variable"
done

# The server refuses to run as root, and may not get into root's own TMPDIR.
if [ "$(id -u)" = 0 ]; then
	server_user=postgres
	become_server=(setpriv --reuid=postgres --regid=postgres --init-groups)
	scratch=$(mktemp -d /tmp/prepare.XXXXXX)
else
	server_user=$(id -un)
	become_server=()
	scratch=$(mktemp -d -t prepare.XXXXXX)
fi
chown "$server_user" "$scratch"

# A bare environment keeps a virtual environment or pyenv from changing PL/Python.
as_server() {
	env -i -C "$scratch" "${server_variables[@]}" HOME="$scratch" LC_ALL=C.UTF-8 \
		"${become_server[@]}" "$@" </dev/null
}

link_folder() {
	mkdir -p "$2"
	find "$1" -mindepth 1 -maxdepth 1 ! -name 'prepare[._-]*' ! -name extension \
		-exec ln -sft "$2" {} +
}

# Each server has its own objects, in build/ beside links to the sources.
build_extension() {
	local folder=$1 destination=$2

	[ -d "$folder" ] || echo "Building the extension in $folder" >&2
	mkdir -p "$folder"
	find "$folder" -type l -delete
	cp -Rs --no-clobber "$PWD"/{Makefile,prepare.control,src,python} "$folder"
	find "$folder" -type l \( -name '*.[od]' -o -name families.inc \) -delete
	make -s -C "$folder" -j"$(nproc)"
	make -s -C "$folder" install DESTDIR="$destination" >/dev/null
}

copy_server() {
	local bin=$1 root=$2 folder

	for folder in "$bin" "$("$PG_CONFIG" --pkglibdir)" "$("$PG_CONFIG" --sharedir)"{,/extension}; do
		link_folder "$folder" "$root$folder"
	done
	cp --remove-destination "$bin"/{postgres,pg_ctl,initdb,pg_config} "$root$bin"
	if [[ $("$root$bin/pg_config" --sharedir) != "$root"/* ]]; then
		echo "$0: the server in $bin cannot be relocated; use make install and installcheck" >&2
		return 1
	fi
}

# use_server PG_CONFIG [VARIANT]: builds the extension, installs it into a private copy of
# that server, and puts the copy first on PATH.  Sets server_bin.  A variant, such as a
# build with other flags, has objects of its own.
use_server() {
	local bin root=$scratch/server

	PG_CONFIG=$(command -v "$1")
	export PG_CONFIG
	bin=$("$PG_CONFIG" --bindir)
	server_variables=("PATH=$bin:/usr/bin:/bin")

	# conda's servers cannot be relocated, but those of tools/conda-postgres are private.
	if [ -f "$bin/../requested" ]; then
		root=
		server_variables+=("PROJ_DATA=$bin/../share/proj")
		exec 9<"$bin/../requested"
		flock 9
	else
		copy_server "$bin" "$root"
	fi

	server_bin=$root$bin
	PATH=$bin:$PATH build_extension "build/${2:+$2-}$(tr / - <<<"${bin#/}")" "$root"
	PATH=$server_bin:$PATH
}

# create_cluster NAME [SETTING...]
create_cluster() {
	as_server "$server_bin/initdb" --no-sync --username=postgres --auth-local=trust \
		--auth-host=scram-sha-256 --locale=C.UTF-8 --data-checksums "$scratch/$1" >/dev/null
	configure_cluster "$1" "listen_addresses = ''" "fsync = off" "${@:2}"
}

# No other user can reach a socket in the scratch folder.
configure_cluster() {
	as_server mkdir -p "$scratch/$1.socket"
	printf '%s\n' "unix_socket_directories = '$scratch/$1.socket'" "${@:2}" \
		>>"$scratch/$1/postgresql.conf"
}

# Starts a cluster, and points clients at it.
start_cluster() {
	as_server "$server_bin/pg_ctl" start --silent -D "$scratch/$1" -l "$scratch/$1.log" ||
		{ cat "$scratch/$1.log" >&2 && return 1; }
	use_cluster "$1"
}

use_cluster() {
	export PGHOST=$scratch/$1.socket PGPORT PGUSER=postgres PGDATABASE=postgres
	PGPORT=$(sed -n 4p "$scratch/$1/postmaster.pid")
}

stop_cluster() {
	as_server "$server_bin/pg_ctl" stop --silent -D "$scratch/$1" -m "${2:-fast}"
}

stop_all_clusters() {
	local pid_file

	for pid_file in "$scratch"/*/postmaster.pid; do
		[ ! -f "$pid_file" ] || stop_cluster "$(basename "${pid_file%/*}")" immediate || :
	done
}

clean_up() {
	stop_all_clusters
	rm -rf "$scratch"

	# After sudo, the checkout's owner must still be able to build and test.
	[ "$(id -u)" != 0 ] || chown -fhR --reference=. build results regression.{diffs,out} || :
}

trap clean_up EXIT
trap 'exit 1' HUP INT TERM

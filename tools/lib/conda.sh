# shellcheck shell=sh
# conda_install NAME PACKAGE...: installs packages from conda-forge into a cache folder,
# unless they are there already, and prints the folder.
conda_install() {
	# Servers that root starts run as postgres, which cannot read root's home.
	if [ "$(id -u)" = 0 ]; then
		prefix=/var/cache/prepare/$1
	else
		prefix=${XDG_CACHE_HOME:-$HOME/.cache}/prepare/$1
	fi
	shift

	if [ "$(cat "$prefix/requested" 2>/dev/null)" != "$*" ]; then
		command -v micromamba >/dev/null || {
			echo "$0: micromamba is needed to install $1 from conda-forge" >&2
			return 1
		}
		echo "Installing into $prefix: $*" >&2
		umask 022
		rm -rf "$prefix"
		micromamba create -qy -p "$prefix" -c conda-forge "$@" >&2 </dev/null || return
		echo "$*" >"$prefix/requested"
	fi
	echo "$prefix"
}

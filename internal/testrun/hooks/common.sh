# The beginning of every shim. The lines above it set tewake_program,
# tewake_scratch, tewake_token and tewake_preload.

# tewake_remove LIST SEPARATOR ITEM sets tewake_list to LIST without ITEM.
tewake_remove() {
	tewake_list=$2$1$2
	while :; do
		case $tewake_list in
		*"$2$3$2"*) tewake_list=${tewake_list%%"$2$3$2"*}$2${tewake_list#*"$2$3$2"} ;;
		*) break ;;
		esac
	done
	tewake_list=${tewake_list#"$2"}
	tewake_list=${tewake_list%"$2"}
}

# tewake_unhook takes the other hooks out of the environment, so that the tests
# see the user's own, and the runners that they start are left alone.
tewake_unhook() {
	tewake_remove "${PYTHONPATH-}" : "$tewake_scratch/python"
	if [ "$tewake_list" != "${PYTHONPATH-}" ]; then
		PYTHONPATH=$tewake_list
		[ -n "$PYTHONPATH" ] || unset PYTHONPATH
	fi
	tewake_remove "${NODE_OPTIONS-}" ' ' "$tewake_preload"
	if [ "$tewake_list" != "${NODE_OPTIONS-}" ]; then
		NODE_OPTIONS=$tewake_list
		[ -n "$NODE_OPTIONS" ] || unset NODE_OPTIONS
	fi
}

# tewake_owns_output succeeds if standard output is the check's own, and so no
# script reads it.
tewake_owns_output() {
	[ -r "$tewake_scratch/output" ] && read -r tewake_wanted tewake_name <"$tewake_scratch/output" || return
	{ set -- $(command -p ls -iL /dev/fd/3 2>/dev/null); } 3>&1
	[ "${1-}" = "$tewake_wanted" ]
}

# tewake_begin FLAGS ARGUMENT... tells tewake that the output is now this run's.
tewake_begin() {
	{ printf '%s\0' "$tewake_program" "$(pwd -P)" "$@" >"$tewake_scratch/calls/$$"; } 2>/dev/null || return
	echo "$tewake_token begin $$"
}

# tewake_run ARGUMENT... runs the real program, and exits as it does.
tewake_run() {
	"$tewake_program" "$@"
	tewake_code=$?
	echo "$tewake_token end $tewake_code"
	exit "$tewake_code"
}

# From here on the program's name means the real program.
tewake_remove "$PATH" : "$tewake_scratch/bin"
PATH=$tewake_list

# pnpm tells its scripts which node it found on PATH.
[ "${NODE-}" != "$tewake_scratch/bin/node" ] || NODE=$(command -v node)
[ "${npm_node_execpath-}" != "$tewake_scratch/bin/node" ] || npm_node_execpath=$(command -v node)


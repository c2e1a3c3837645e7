# Adds a reporter to `node --test`, and preload.cjs to any other start of Node.
tewake_is_test=
tewake_reporters=0
tewake_destinations=0
tewake_previous=
for tewake_arg; do
	case $tewake_arg in
	--test) tewake_is_test=yes ;;
	--test-reporter | --test-reporter=*) tewake_reporters=$((tewake_reporters + 1)) ;;
	--test-reporter-destination*) tewake_destinations=$((tewake_destinations + 1)) ;;
	# With these Node may not read a hook, or has reporters that cannot be counted here.
	--permission | --experimental-permission | --experimental-policy* | --experimental*-config-file* | --build-snapshot*)
		tewake_unhook
		exec node "$@"
		;;
	-*) ;;
	*)
		# This is an option's value, or else Node's own options have ended.
		case $tewake_previous in
		--test | *=* | [!-]* | '') break ;;
		esac
		;;
	esac
	tewake_previous=$tewake_arg
done

if [ -z "$tewake_is_test" ]; then
	# A NODE_OPTIONS in such a file counts only while the variable is unset.
	case " $*" in
	*" --env-file"*) exec node "$@" ;;
	esac
	tewake_remove "${NODE_OPTIONS-}" ' ' "$tewake_preload"
	export NODE_OPTIONS="${tewake_list:+$tewake_list }$tewake_preload"
	exec node "$@"
fi

tewake_unhook
case ${NODE_OPTIONS-} in
*--test-reporter*) exec node "$@" ;;
esac
# A package manager may take a script's output, to put the package's name before each line.
case ${npm_lifecycle_script-} in
*" --test"*) ;;
*) tewake_owns_output || exec node "$@" ;;
esac
case $(node --version) in
v2[0-2].*) tewake_default=tap ;;
v[2-9][0-9].*) tewake_default=spec ;;
*) exec node "$@" ;;
esac

# Node pairs reporters and destinations in order. Ours is the last option added,
# by which it finds the user's own arguments. It prints nothing, but may not go to
# /dev/null, which Node 22 fails to flush.
tewake_ours=--test-reporter=$tewake_scratch/node/reporter.mjs
tewake_to=--test-reporter-destination
case $tewake_reporters,$tewake_destinations in
0,0) exec node --test-reporter=$tewake_default $tewake_to=stdout $tewake_to=stderr "$tewake_ours" "$@" ;;
1,0) exec node $tewake_to=stderr $tewake_to=stdout "$tewake_ours" "$@" ;;
*) exec node $tewake_to=stderr "$tewake_ours" "$@" ;;
esac

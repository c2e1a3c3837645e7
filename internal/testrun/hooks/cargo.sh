# Runs `cargo test` with --no-fail-fast, which changes what runs after a failure
# and not the exit code.
case "${1-} ${2-}" in
"test "* | +*" test") ;;
*) exec cargo "$@" ;;
esac
tewake_unhook
tewake_flag=--no-fail-fast
for tewake_arg; do
	case $tewake_arg in
	--no-fail-fast) tewake_flag= ;;
	--no-run | --list | -h | --help | --format | --format=* | --message-format*) exec cargo "$@" ;;
	esac
done
tewake_owns_output && tewake_begin "" "$@" || exec cargo "$@"
if [ "$1" = test ]; then
	shift
	tewake_run test $tewake_flag "$@"
fi
tewake_toolchain=$1
shift 2
tewake_run "$tewake_toolchain" test $tewake_flag "$@"

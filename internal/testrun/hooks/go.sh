# Runs `go test` with -json, which tewake turns back into text.
[ "${1-}" = test ] || exec go "$@"
tewake_unhook
for tewake_arg; do
	# These run no tests, or have output that is a result in itself.
	case ${tewake_arg#-} in
	"$tewake_arg") ;;
	[cChn] | [cCn]=* | help | -help | json=* | -json=* | bench | bench=* | fuzz | fuzz=* | list | list=*) exec go "$@" ;;
	esac
done
tewake_owns_output && tewake_begin "${GOFLAGS-}" "$@" || exec go "$@"
shift
# Beside -json, -v would let what a test prints pass for results. tewake has seen
# it, and shows all output. What follows -args belongs to the tests.
tewake_own=yes
for tewake_arg; do
	shift
	case $tewake_own$tewake_arg in
	yes-args | yes--args) tewake_own=no ;;
	yes-v | yes--v | yes-v=* | yes--v=* | yes-test.v | yes-test.v=*) continue ;;
	esac
	set -- "$@" "$tewake_arg"
done
tewake_run test -json "$@"

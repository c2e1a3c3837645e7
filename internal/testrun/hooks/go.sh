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
tewake_run test -json "$@"

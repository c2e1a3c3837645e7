# Puts the plugin on the PYTHONPATH of a command that starts pytest.
case " $tewake_program $* ${UV_ENV_FILE:+--env-file}" in
*" --env-file"*) ;; # a PYTHONPATH in that file counts only while the variable is unset
*" pytest "*)
	tewake_remove "${PYTHONPATH-}" : "$tewake_scratch/python"
	export PYTHONPATH="${tewake_list:+$tewake_list:}$tewake_scratch/python"
	;;
esac
exec "$tewake_program" "$@"

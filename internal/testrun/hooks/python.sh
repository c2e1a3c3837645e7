# Puts the plugin back on a PYTHONPATH that the command has set for itself.
tewake_remove "${PYTHONPATH-}" : "$tewake_scratch/python"
export PYTHONPATH="${tewake_list:+$tewake_list:}$tewake_scratch/python"
exec "$tewake_program" "$@"

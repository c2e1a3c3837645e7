exec node "$@"

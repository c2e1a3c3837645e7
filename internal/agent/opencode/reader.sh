#!/bin/sh
# The shell of a role that only reads, called as: reader.sh -c COMMAND
#
# OpenCode's rules decide which commands may run, but they see neither the
# redirection of a pipeline, nor a variable, nor through quotes. This admits only
# what they can judge: one plain command.
refuse() {
	echo "Refused: this role runs one command at a time, without $1." >&2
	exit 126
}

case $2 in
*[\;\&\|\<\>\$\`]* | *'
'*) refuse 'a line break or any of ; & | < > $ `' ;;
esac
eval "set -- $2"
if [ "$1" = git ]; then
	for arg; do
		case $arg in --output | --output=*) refuse --output ;; esac
	done
fi
exec "$@"

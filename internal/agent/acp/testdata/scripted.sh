# The verbs of a scripted ACP agent. All that it is sent goes to the file "heard".

hear() {
	IFS= read -r line || exit 0
	printf '%s\n' "$line" >>heard
}

# take waits for a request, which answer or refuse then settles.
take() {
	hear
	id=${line#*'"id":'}
	id=${id%%,*}
}
answer() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
refuse() { printf '{"jsonrpc":"2.0","id":%s,"error":%s}\n' "$id" "$1"; }

# greet CAPABILITIES
greet() {
	take
	answer '{"protocolVersion":1,"agentCapabilities":'"$1"',"authMethods":[{"id":"a","name":"A","description":"Run scripted login"}]}'
}

# begin leads up to the prompt, and takes it.
begin() {
	greet '{"loadSession":true,"mcpCapabilities":{"http":true}}'
	take
	answer '{"sessionId":"s1"}'
	take
}
finish() { answer '{"stopReason":"end_turn"}'; }

update() { printf '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s1","update":{"sessionUpdate":"%s",%s}}}\n' "$1" "$2"; }
say() { update agent_message_chunk '"content":{"type":"text","text":"'"$1"'"}'; }

# request METHOD PARAMS waits for tewake's answer.
request() {
	printf '{"jsonrpc":"2.0","id":"r","method":"%s","params":%s}\n' "$1" "$2"
	hear
}

# permit CALL
permit() {
	request session/request_permission '{"sessionId":"s1","toolCall":{'"$1"'},"options":[{"optionId":"ever","kind":"allow_always","name":"Always"},{"optionId":"yes","kind":"allow_once","name":"Yes"},{"optionId":"never","kind":"reject_always","name":"Never"},{"optionId":"no","kind":"reject_once","name":"No"}]}'
}

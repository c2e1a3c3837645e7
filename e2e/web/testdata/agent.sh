# A scripted command agent for `plan --then run`. The pattern-expert objects once.
# Each implementer waits until the test makes $HOME/go.TASK. All its words are hostile.
request=$(cat)
field() { printf '%s' "$request" | grep -o "\"$1\":\"[^\"]*\"" | head -n 1 | cut -d '"' -f 4; }
first() { mkdir "$HOME/records/first.$1" 2>/dev/null; }
bad="<script>window.owned=1</script><img src=x onerror='window.owned=1'> [press](javascript:window.owned=1) \\u001b[31mred\\u001b]0;title\\u0007"
result='"verdict": "approve"'

case $(field role):$(field step) in
pattern-expert:research*) ;;
pattern-expert:*)
	if first objection; then
		result='"verdict": "revise", "findings": [{"severity": "high", "text": "It adds a second way to greet. '$bad'", "remedy": "Use the helper."}]'
	fi
	;;
solution-architect:proposal*)
	first proposal || result='"answers": [{"id": "O1", "text": "既存のヘルパーを使います。"}]'
	;;
plan-writer:*)
	result='"title": "Greet by name", "steps": [
		{"id": "a", "title": "名前で挨拶する", "description": "'$bad'", "files": [{"path": "1.txt", "new": true}]},
		{"id": "b", "title": "Say goodbye", "blocked_by": ["a"], "files": [{"path": "2.txt", "new": true}]}]'
	;;
implementer:*)
	task=$(field id)
	printf 'writing %s.txt <script>window.owned=1</script> \033[31mred\n' "$task" | tee "$task.txt"
	n=0
	until [ -e "$HOME/go.$task" ]; do
		[ $((n += 1)) -lt 3000 ] || exit 1
		sleep 0.02
	done
	;;
esac
printf '{"result": {"summary": "Scripted. %s", "report": "%s", %s}, "usage": {"input_tokens": 900, "output_tokens": 80, "cost_usd": 0.04}}' "$bad" "$bad" "$result" | tr -d '\n\t'
echo

## What Replayboard runs, without a window: one job a line in, one answer a line out.
extends SceneTree

const Rules := preload("res://rules.gd")
## A job's line takes up to six bytes for each byte of its log.
const LINE_BYTES: int = 65536


func _init() -> void:
	var line: String = OS.read_string_from_stdin(LINE_BYTES)
	while line != "":
		var job: Dictionary = JSON.parse_string(line)
		# JSON gives every number as a float.
		var run_seed: int = job["seed"]
		var answer: Dictionary = _replay(run_seed, str(job["log"]))
		answer["id"] = job["id"]
		print(JSON.stringify(answer))
		line = OS.read_string_from_stdin(LINE_BYTES)
	quit()


func _replay(run_seed: int, text: String) -> Dictionary:
	var run := Rules.new(run_seed)
	# Each entry's end in the log, and its time.
	var timeline: Array[Array] = [[0, 0]]
	for values: Array[int] in run.input_log.read(text, Rules.TICKS):
		var at_ms: int = run.tick * Rules.TICK_MS
		run.step(values[0])
		if run.input_log.completed.length() > timeline[-1][0]:
			timeline.append([run.input_log.completed.length(), at_ms])
	if run.input_log.whole() != text:
		return {"error": "The game cannot have written this log."}
	return {
		"score": run.coins,
		"listed": run.is_over(),
		"durationMs": run.tick * Rules.TICK_MS,
		"timeline": timeline,
	}

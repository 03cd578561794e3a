## Checks this folder against the published vectors:
## godot --headless --script replayboard/check_vectors.gd -- /path/to/docs/vectors.json
extends SceneTree

const Client := preload("client.gd")
const InputLog := preload("input_log.gd")
const Random := preload("random.gd")

var _checked: int = 0
var _failed: int = 0


func _init() -> void:
	var path: String = OS.get_cmdline_user_args()[0]
	var vectors: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	for vector: Dictionary in vectors["generator"]:
		_check_generator(vector)
	for vector: Dictionary in vectors["logs"]:
		_check_log(vector)
	for vector: Dictionary in vectors["checkpoints"]:
		var checkpoint: Dictionary = Client.checkpoint_of(str(vector["log"]))
		_expect(checkpoint["length"], vector["length"])
		_expect(checkpoint["sha256"], vector["sha256"])
	print("%d checked, %d failed" % [_checked, _failed])
	quit(mini(_failed, 1))


func _check_generator(vector: Dictionary) -> void:
	var run_seed: int = vector["seed"]
	var random := Random.new(run_seed)
	for output: int in vector["outputs"]:
		_expect(random.next(), output)
	random = Random.new(run_seed)
	for index: int in vector["picksOf1000"]:
		_expect(random.pick(1000), index)


func _check_log(vector: Dictionary) -> void:
	var kinds: Dictionary = vector["inputs"]
	var inputs: Array[Vector2i] = []
	for kind: Variant in kinds.values():
		var ends: Array = [0, 0] if kind is String else kind
		var whole_ends := PackedInt32Array(ends)
		inputs.append(Vector2i(whole_ends[0], whole_ends[1]))
	var input_log := InputLog.new(inputs)
	var ticks: Array[Array] = input_log.read(str(vector["log"]), 1000)
	for step: Dictionary in vector["steps"]:
		var values: Array[int] = []
		for input: String in kinds:
			values.append(type_convert(step[input], TYPE_INT))
		input_log.record(values)
		_expect(ticks.pop_front(), values)
	_expect(ticks.size(), 0)
	_expect(input_log.completed, vector["completed"])
	_expect(input_log.whole(), vector["log"])


func _expect(found: Variant, expected: Variant) -> void:
	_checked += 1
	if found != expected:
		_failed += 1
		printerr("Expected %s, but found %s" % [expected, found])

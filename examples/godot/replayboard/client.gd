## Talks to a Replayboard server, as "A client in any engine" in docs/client.md asks. A call that
## the server refuses for good gives its problem, which has a "code" and a "detail".
extends Node

const CHECKPOINT_SECONDS: float = 5.0
## A receipt that took longer may bear a time that makes the game look slow.
const LATE_SECONDS: float = 2.0
const PATIENCE_SECONDS: float = 30.0
const SAVED_FILE: String = "user://replayboard.cfg"

@export var url: String = "http://127.0.0.1:3000"

var _saved := ConfigFile.new()
var _timer := Timer.new()
var _run_id: String
var _completed_log: Callable
var _receipts: Array[String] = []


func _ready() -> void:
	_saved.load(SAVED_FILE)
	_timer.timeout.connect(_send_checkpoint)
	add_child(_timer)


## Claims the name, once for each installation. Gives the guest.
func sign_in(player_name: String) -> Dictionary:
	if not _saved.has_section_key("player", "guest"):
		# Saved first, since only the same claim gets the token again if its reply is lost.
		var secret: String = Crypto.new().generate_random_bytes(32).hex_encode()
		var claim: Dictionary = {"name": player_name, "secret": secret}
		claim = _saved.get_value("player", "claim", claim)
		_save("player", "claim", claim)
		var guest: Dictionary = await _post_until_answered("/api/players", claim)
		if guest.has("code"):
			_save("player", "claim", null)
			return guest
		_save("player", "guest", guest)
	return _saved.get_value("player", "guest")


## Gives the ticket. Start the game's clock at once: checkpoints are sent from now on.
func open_run(wanted: Dictionary, completed_log: Callable) -> Dictionary:
	var ticket: Dictionary = await _post_until_answered("/api/runs", wanted)
	if not ticket.has("code"):
		_run_id = ticket["runId"]
		_completed_log = completed_log
		_receipts = []
		_timer.start(CHECKPOINT_SECONDS)
	return ticket


## Gives the verdict. The run is kept on disk until the server has answered.
func finish(whole_log: String, score: int) -> Dictionary:
	_timer.stop()
	var body: Dictionary = {"log": whole_log, "expectedScore": score, "receipts": _receipts}
	_save("finishes", _run_id, body)
	await _send_checkpoint()
	_save("finishes", _run_id, body)
	return await send_kept(_run_id)


## Of the finishes that an earlier start left unanswered.
func kept_run_ids() -> PackedStringArray:
	if not _saved.has_section("finishes"):
		return []
	return _saved.get_section_keys("finishes")


## A finish is safe to send again: the server stores it once.
func send_kept(run_id: String) -> Dictionary:
	var body: Dictionary = _saved.get_value("finishes", run_id)
	var verdict: Dictionary = await _post_until_answered("/api/runs/%s/finish" % run_id, body)
	_save("finishes", run_id, null)
	return verdict


## The server counts a log's length in UTF-16 units, where Godot counts code points.
static func checkpoint_of(completed_log: String) -> Dictionary:
	var length: int = completed_log.to_utf16_buffer().size() >> 1
	return {"length": length, "sha256": completed_log.sha256_text()}


# One that fails is not sent again, since the next covers it.
func _send_checkpoint() -> void:
	var so_far: String = _completed_log.call()
	var receipts: Array[String] = _receipts
	var path: String = "/api/runs/%s/checkpoint" % _run_id
	var reply: Dictionary = await _post(path, checkpoint_of(so_far), LATE_SECONDS)
	if reply.has("receipt"):
		receipts.append(reply["receipt"])


func _post_until_answered(path: String, body: Dictionary) -> Dictionary:
	var pause_seconds: float = 0.25
	var reply: Dictionary = await _post(path, body, PATIENCE_SECONDS)
	while reply.get("retryable", false):
		await get_tree().create_timer(pause_seconds * randf_range(1.0, 2.0)).timeout
		pause_seconds = minf(2.0 * pause_seconds, 4.0)
		reply = await _post(path, body, PATIENCE_SECONDS)
	return reply


func _post(path: String, body: Dictionary, timeout_seconds: float) -> Dictionary:
	var request := HTTPRequest.new()
	request.timeout = timeout_seconds
	# In a web build the browser has already unpacked a gzipped reply, and Godot would try to again.
	request.accept_gzip = not OS.has_feature("web")
	add_child(request)
	var headers: PackedStringArray = ["Content-Type: application/json", "Prefer: return=minimal"]
	var guest: Dictionary = _saved.get_value("player", "guest", {})
	if guest.has("token"):
		headers.append("Authorization: Bearer %s" % guest["token"])
	var response: Array = [HTTPRequest.RESULT_CANT_CONNECT, 0, [], PackedByteArray()]
	if request.request(url + path, headers, HTTPClient.METHOD_POST, JSON.stringify(body)) == OK:
		response = await request.request_completed
	request.queue_free()

	var bytes: PackedByteArray = response[3]
	var json := JSON.new()
	if json.parse(bytes.get_string_from_utf8()) == OK and json.data is Dictionary:
		var reply: Dictionary = json.data
		if response[1] < 300 or reply.has("retryable"):
			return reply
	return {"code": "unreachable", "detail": "Cannot reach %s." % url, "retryable": true}


func _save(section: String, key: String, value: Variant) -> void:
	_saved.set_value(section, key, value)
	# Renamed into place, so that a crash cannot leave half of the file.
	_saved.save(SAVED_FILE + ".new")
	DirAccess.rename_absolute(SAVED_FILE + ".new", SAVED_FILE)

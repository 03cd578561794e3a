## The game that a player runs, with the left and right keys. With "-- --autoplay" it steers by
## itself and then quits, which needs no window.
extends Node2D

const Client := preload("res://replayboard/client.gd")
const Rules := preload("res://rules.gd")
const CELL: float = 70.0

var _autoplay: bool = "--autoplay" in OS.get_cmdline_user_args()
var _run: Rules
var _started_ms: int

@onready var _client: Client = $Replayboard
@onready var _status: Label = $Status


func _ready() -> void:
	if OS.has_environment("REPLAYBOARD_URL"):
		_client.url = OS.get_environment("REPLAYBOARD_URL")
	for run_id: String in _client.kept_run_ids():
		_show_reply(await _client.send_kept(run_id))
		if _autoplay:
			return

	var reply: Dictionary = await _client.sign_in("Runner %d" % randi())
	if not reply.has("code"):
		# Naming the version keeps this build playable after the server has newer rules.
		var wanted: Dictionary = {"game": "runner", "rulesVersion": 1}
		reply = await _client.open_run(wanted, func() -> String: return _run.input_log.completed)
	if reply.has("code"):
		_show_reply(reply)
		return
	var run_seed: int = reply["seed"]
	_run = Rules.new(run_seed)
	_started_ms = Time.get_ticks_msec()


func _process(_delta: float) -> void:
	if not _run or _run.is_over():
		return
	# By the clock and not by frames, since a game that falls behind is no longer live.
	var played_ms: int = Time.get_ticks_msec() - _started_ms
	var held: int = roundi(Input.get_axis("ui_left", "ui_right"))
	while not _run.is_over() and (_run.tick + 1) * Rules.TICK_MS <= played_ms:
		_run.step(_run.coin_lanes[0] if _autoplay else held)
	_status.text = "Coins: %d" % _run.coins
	queue_redraw()
	if _run.is_over():
		print("played %d" % _run.coins)
		_show_reply(await _client.finish(_run.input_log.whole(), _run.coins))


func _draw() -> void:
	if not _run:
		return
	draw_rect(Rect2(Vector2(_run.lane + 1, 8) * CELL, Vector2.ONE * CELL), Color.SKY_BLUE)
	var passed: float = float(_run.tick % Rules.TICKS_PER_ROW) / Rules.TICKS_PER_ROW
	for row: int in _run.coin_lanes.size():
		var cell := Vector2(_run.coin_lanes[row] + 1.5, 7.5 - row + passed)
		draw_circle(cell * CELL, CELL / 4, Color.GOLD)


func _show_reply(reply: Dictionary) -> void:
	var is_refusal: bool = reply.has("code")
	if is_refusal:
		_status.text = reply["detail"]
	else:
		_status.text = "verified %d, %s" % [reply["verifiedScore"], reply["pace"]]
	print(_status.text)
	if _autoplay:
		get_tree().quit(int(is_refusal))

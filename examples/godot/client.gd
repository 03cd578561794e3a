# The game that a player runs: it opens a ticket, plays with the arrow keys, and finishes the run.
# With --autoplay it steers by itself and then quits, which needs no window.
extends Node2D

const Rules = preload("res://rules.gd")
const MODE = "short"
const CELL = 60
const KEYS = {"ui_left": "L", "ui_up": "S", "ui_right": "R"}
const TRIES = 10

var autoplay = "--autoplay" in OS.get_cmdline_args()
var ticket
var run


func _ready():
	# Naming the version keeps this build playable after the server has newer rules.
	var wanted = {"game": "lanes", "mode": MODE, "rulesVersion": 1}
	ticket = yield(post("/api/runs", wanted), "completed")
	if ticket:
		run = Rules.new(int(ticket["seed"]), MODE)
		say("Collect the coins with the left, up and right keys.")


func _process(_delta):
	if run and not run.is_over():
		var move = towards_coin() if autoplay else pressed_move()
		if move and run.step(move) == "" and run.is_over():
			finish()
		update()


func _draw():
	if run:
		draw_rect(Rect2(Vector2(run.lane + 1, 8) * CELL, Vector2(CELL, CELL)), Color.skyblue)
		for row in range(run.moves.length(), run.coin_lanes.size()):
			var cell = Vector2(run.coin_lanes[row] + 1.5, 7.5 - row + run.moves.length())
			draw_circle(cell * CELL, CELL / 4.0, Color.gold)


func pressed_move():
	for action in KEYS:
		if Input.is_action_just_pressed(action):
			return KEYS[action]


func towards_coin():
	return "LSR"[1 + int(sign(run.coin_lanes[run.moves.length()] - run.lane))]


func finish():
	var body = {"name": "Godot", "log": run.moves, "expectedScore": run.coins}
	var reply = yield(post("/api/runs/%s/finish" % ticket["runId"], body), "completed")
	if reply:
		say("played %d, verified %d, rank %s" % [run.coins, reply["verifiedScore"], reply["rank"]])
		if autoplay:
			get_tree().quit()


# Gives the reply, or null after saying why there is none. A finish is safe to send again.
func post(path, body):
	var url = OS.get_environment("REPLAYBOARD_URL")
	url = (url if url else "http://127.0.0.1:3000") + path
	var headers = ["Content-Type: application/json"]
	var problem
	for attempt in range(TRIES):
		yield(get_tree().create_timer(attempt), "timeout")
		problem = {"detail": "Cannot reach " + url, "retryable": true}
		if $Replayboard.request(url, headers, true, HTTPClient.METHOD_POST, to_json(body)) != OK:
			break
		var response = yield($Replayboard, "request_completed")
		var text = response[3].get_string_from_utf8()
		if text.begins_with("{"):
			if response[1] < 300:
				return parse_json(text)
			problem = parse_json(text)
		if not problem["retryable"]:
			break
	say(problem["detail"])
	if autoplay:
		get_tree().quit(1)


func say(text):
	$Status.text = text
	print(text)

## The rules, which the game and the verifier share. A runner in one of three lanes passes a row
## every few ticks, and each row has a coin in one lane. Whole numbers only, since floats differ
## from one machine to the next.
extends RefCounted

const InputLog := preload("res://replayboard/input_log.gd")
const Random := preload("res://replayboard/random.gd")

const TICK_MS: int = 50
const TICKS_PER_ROW: int = 10
const ROWS: int = 48
const TICKS: int = ROWS * TICKS_PER_ROW
## The only one is the lane.
const INPUTS: Array[Vector2i] = [Vector2i(-1, 1)]

var tick: int = 0
var lane: int = 0
var coins: int = 0
## Of the rows that are still to come, nearest first.
var coin_lanes: Array[int] = []
var input_log := InputLog.new(INPUTS)


func _init(run_seed: int) -> void:
	var random := Random.new(run_seed)
	for _row: int in ROWS:
		coin_lanes.append(random.pick(3) - 1)


func is_over() -> bool:
	return tick == TICKS


## The runner gets one lane nearer to the one that is wanted.
func step(wanted_lane: int) -> void:
	input_log.record([wanted_lane])
	lane += signi(wanted_lane - lane)
	tick += 1
	if tick % TICKS_PER_ROW == 0 and coin_lanes.pop_front() == lane:
		coins += 1

# The rules, which the client and the verifier share. A runner passes one row a step, in one of
# three lanes, and each row has a coin in one lane. Whole numbers only: floats differ by machine.
extends Reference

const LANES = 3
const ROWS = {"short": 20, "long": 60}
const SHIFTS = {"L": -1, "S": 0, "R": 1}

var lane = 1
var coins = 0
var moves = ""
var coin_lanes = []


func _init(run_seed, mode):
	var state = run_seed
	for _row in range(ROWS[mode]):
		state = (state * 1664525 + 1013904223) & 0xffffffff
		coin_lanes.append((state >> 16) % LANES)


func is_over():
	return moves.length() == coin_lanes.size()


# Makes the move and gives "", or gives the reason why it is illegal.
func step(move):
	var number = moves.length() + 1
	if is_over():
		return "Move %d comes after the last row." % number
	if not SHIFTS.has(move):
		return "Move %d is not L, S or R." % number
	var next_lane = lane + SHIFTS[move]
	if next_lane < 0 or next_lane >= LANES:
		return "Move %d leaves the road." % number
	lane = next_lane
	if lane == coin_lanes[moves.length()]:
		coins += 1
	moves += move
	return ""

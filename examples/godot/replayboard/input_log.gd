## Writes and reads the kit's log, such as "12A3ABfd40". docs/adding-a-game.md has the format.
extends RefCounted

## An input is this, or else a range: Vector2i(least, greatest).
const BUTTON: Vector2i = Vector2i.ZERO
const CAPITAL_A: int = 65
const SMALL_A: int = 97

## The part that can no longer change, which is what a checkpoint covers.
var completed: String = ""

var _inputs: Array[Vector2i]
var _values: Array[int] = []
var _unwritten_ticks: int = 0


func _init(inputs: Array[Vector2i]) -> void:
	_inputs = inputs
	for input: Vector2i in inputs:
		_values.append(clampi(0, input.x, input.y))


## Takes each input's value for one tick. A button's is 0 or 1.
func record(values: Array[int]) -> void:
	for index: int in _inputs.size():
		if values[index] == _values[index]:
			continue
		_values[index] = values[index]
		completed += _ticks_text() + char(CAPITAL_A + index)
		_unwritten_ticks = 0
		if _inputs[index] != BUTTON:
			completed += _letters(values[index] - _inputs[index].x)
	_unwritten_ticks += 1


func whole() -> String:
	return completed + _ticks_text()


## The values of each tick, for up to `most_ticks`. Call it before `record`. It passes over what it
## cannot read, so record these again, and refuse a text that then differs.
func read(text: String, most_ticks: int) -> Array[Array]:
	var ticks: Array[Array] = []
	var values: Array[int] = _values.duplicate()
	var entry := RegEx.create_from_string(r"(\d{0,9})(?:([A-Z])([a-z]{0,7})|$)")
	for found: RegExMatch in entry.search_all(text):
		for _tick: int in mini(found.get_string(1).to_int(), most_ticks - ticks.size()):
			ticks.append(values.duplicate())
		var index: int = (found.get_string(2) + " ").unicode_at(0) - CAPITAL_A
		if index < 0 or index >= _inputs.size():
			break
		var input: Vector2i = _inputs[index]
		var above_least: int = 0
		for letter: int in found.get_string(3).to_ascii_buffer():
			above_least = 26 * above_least + letter - SMALL_A
		var in_range: int = mini(input.x + above_least, input.y)
		values[index] = 1 - values[index] if input == BUTTON else in_range
	return ticks


func _ticks_text() -> String:
	return str(_unwritten_ticks) if _unwritten_ticks > 0 else ""


static func _letters(number: int) -> String:
	@warning_ignore("integer_division")
	return (_letters(number / 26) if number >= 26 else "") + char(SMALL_A + number % 26)

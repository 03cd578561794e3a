## Replayboard's generator, mulberry32. Godot's own may change between its versions.
extends RefCounted

const LOW_32: int = 0xffffffff

var _state: int


func _init(run_seed: int) -> void:
	_state = run_seed


## From 0 to 2^32 - 1. A product may overflow 64 bits, which leaves its low 32 as they should be.
func next() -> int:
	_state = (_state + 0x6d2b79f5) & LOW_32
	var mixed: int = ((_state ^ (_state >> 15)) * (_state | 1)) & LOW_32
	mixed ^= (mixed + (mixed ^ (mixed >> 7)) * (mixed | 61)) & LOW_32
	return mixed ^ (mixed >> 14)


## An index into `count` items.
func pick(count: int) -> int:
	return (next() * count) >> 32

# What Replayboard runs, without a window: one job a line in, one answer a line out.
extends SceneTree

const Rules = preload("res://rules.gd")


func _init():
	var line = read_line()
	while line != "":
		var job = parse_json(line)
		var answer = replay(job)
		answer["id"] = job["id"]
		print(to_json(answer))
		line = read_line()
	quit()


func replay(job):
	# JSON gives every number as a float.
	var run = Rules.new(int(job["seed"]), job["mode"])
	for move in job["log"]:
		var illegal = run.step(move)
		if illegal != "":
			return {"error": illegal}
	return {"score": run.coins, "listed": run.is_over()}


# Godot 3.2 cannot read its standard input, so a child that inherits it reads one line and no more.
func read_line():
	var output = []
	OS.execute("sed", ["-u", "q"], true, output)
	return output[0]

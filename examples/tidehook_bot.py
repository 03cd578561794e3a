import json
import os
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

URL = os.environ.get("REPLAYBOARD_URL", "http://127.0.0.1:3000")
MAX_TICKS = 900  # 30 seconds of play


def call(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    while True:
        try:
            with urlopen(Request(URL + path, data), timeout=30) as response:
                return json.load(response)
        except HTTPError as error:
            problem = json.load(error)
            if not problem["retryable"]:
                raise SystemExit(problem["detail"])
            time.sleep(int(error.headers.get("Retry-After", 1)))


def choose(seen):
    """Let go when that is clean, and grab near the top of the flight."""
    if seen["status"] == "waiting":
        return {"type": "start"}
    if seen["status"] == "attached":
        return {"type": "tick", "hold": not seen["releaseWouldBeClean"]}
    return {"type": "tick", "hold": seen["body"]["vy"] < 60}


ticket = call("/api/runs", {"game": "tidehook"})
step = call("/api/games/tidehook/init?seed={seed}&rulesVersion={rulesVersion}".format(**ticket))
actions = []
while not step["gameOver"] and step["observation"]["tick"] < MAX_TICKS:
    actions.append(choose(step["observation"]))
    move = {"stateToken": step["stateToken"], "action": actions[-1]}
    step = call("/api/games/tidehook/action", move)

run = call(f"/api/runs/{ticket['runId']}/finish", {"name": "Python", "actions": actions})
print(f"played {step['score']}, verified {run['verifiedScore']}, rank {run['rank']}")

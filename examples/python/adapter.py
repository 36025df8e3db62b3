"""The smallest useful adapter for `tirproof fuzz --against`. Put your own implementation in `schedule`."""

import json
import subprocess
import sys
import tempfile


def schedule(program: str, trace: str) -> dict[str, str]:
    with tempfile.NamedTemporaryFile("w") as file:
        print(program, file=file, flush=True)
        command = ["tirproof", "apply", file.name, "-", "--unfinished", "--json"]
        answer = json.loads(subprocess.run(command, input=trace, stdout=subprocess.PIPE, text=True).stdout)
    if answer["verdict"] == "applied":
        return {"status": "accepted", "program": answer["program"]}
    return {"status": "refused" if answer["verdict"] == "refused" else "invalid", "reason": answer["message"]}


print(json.dumps({"protocol": 1, "name": "example", "version": "1.0"}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(schedule(request["program"], "".join(request["steps"]))), flush=True)

"""An implementation with planted faults, for the fuzzer to find. It refuses all but these instructions.

unroll     is right, unless the program has a reduction: then that loses its init
vectorize  dies
parallel   answers nonsense
get_loops  and the other queries are accepted, unless it is given the argument "loses-loops"
bind       hangs, given the argument "hangs"

Its compiled code does nothing. FAULTY_NAME and FAULTY_REASON in the environment change what it says.
Given the argument "spares-root", it has a reason of its own for refusing to touch the root block.
"""

import json
import os
import re
import sys
import time

REASON = os.environ.get("FAULTY_REASON", "Loop i0 is not to my taste, at 0x7f00")
NAME = os.environ.get("FAULTY_NAME", "faulty")

print(json.dumps({"protocol": 1, "name": NAME, "version": "1"}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if "inputs" in request:
        outputs = [given["values"] for given in request["inputs"]]
        print(json.dumps({"status": "accepted", "outputs": outputs}), flush=True)
        continue
    instruction = re.findall(r"sch\.(\w+)", request["steps"][-1])[-1]
    answer = {"status": "refused", "reason": REASON}
    if "loses-loops" in sys.argv and "get_loops" in request["steps"][-1]:
        answer = {"status": "refused", "reason": "No loops"}
    elif instruction.startswith("get_"):
        answer = {"status": "accepted", "program": request["program"]}
    elif "spares-root" in sys.argv and '"root"' in request["steps"][-1]:
        answer = {"status": "refused", "reason": "Not the root"}
    elif instruction == "unroll":
        program = re.sub(r"^( +)with T\.init\(\):\n(\1 .*\n)+", "", request["program"], flags=re.M)
        answer = {"status": "accepted", "program": f"# unrolled\n{program}"}
    elif instruction == "vectorize":
        sys.exit(1)
    elif instruction == "parallel":
        answer = {"status": "fine"}
    elif instruction == "bind" and "hangs" in sys.argv:
        time.sleep(3600)
    print(json.dumps(answer), flush=True)

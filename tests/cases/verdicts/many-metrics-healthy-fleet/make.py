import json
import random

from case_inputs import write

random.seed(1)
collectives = ("allreduce", "allgather", "broadcast", "reduce", "reducescatter", "alltoall")
metrics = {f"nccl-bw/{op}_{2 ** size}_busbw": 10.0 * size for op in collectives for size in range(14, 34)}
write("results-summary.jsonl", [
    json.dumps({"node": f"gpu{n:02}", "nccl-bw/return_code": 0} | {k: round(random.gauss(v, v / 100), 3) for k, v in metrics.items()})
    for n in range(1, 33)])

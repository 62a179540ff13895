import random

from case_inputs import DAY, iso, write

random.seed(1)
jobs = [(t, t + 2400, f"cpu{n:02}", int(random.random() < 0.1)) for n in range(1, 9) for t in range(n * 400, 10 * DAY + 4 * 3600, 3600)
        if n != 5 or t < 10 * DAY - 3600]
jobs += [(10 * DAY - 600 + k, 10 * DAY + 9 * 3600 + k, "cpu05", 0) for k in range(4)]
t = 10 * DAY
for _ in range(28):
    jobs.append((t, t + 11, "cpu05", 1))
    t += random.uniform(90, 600)
lines = []
for i, (a, b, node, status) in enumerate(sorted(jobs)):
    job = f"JobId={5000 + i}"
    lines += [(a, f"_slurm_rpc_submit_batch_job: {job} InitPrio=7000 usec=400"),
              (a, f"sched: Allocate {job} NodeList={node} #CPUs=4 Partition=batch"),
              (b, f"_job_complete: {job} WEXITSTATUS {status}"), (b, f"_job_complete: {job} done")]
write("slurmctld.log", [f"[{iso(t)}.000] {text}" for t, text in sorted(lines, key=lambda line: line[0])])

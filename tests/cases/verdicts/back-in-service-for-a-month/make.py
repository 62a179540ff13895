import random

from case_inputs import DAY, iso, write, write_jobs

random.seed(1)
jobs = []
for n in range(1, 9):
    for t in range(0, 35 * DAY, 7200):
        if not (n == 7 and 2 * DAY <= t < 3 * DAY):
            jobs.append((t, t + 6000, f"gpu{n:02}", f"user{random.randrange(12)}", random.random() > 0.05))
jobs += [(2 * DAY + k * 60, 2 * DAY + k * 60 + 3, "gpu07", f"user{k % 12}", False) for k in range(40)]
write_jobs(jobs)
write("slurmctld.log", [f"[{iso(2 * DAY + 3000)}.000] update_node: node gpu07 reason set to: ticket 4411",
                        f"[{iso(2 * DAY + 3000)}.000] update_node: node gpu07 state set to DRAINED",
                        f"[{iso(3 * DAY - 300)}.000] update_node: node gpu07 state set to IDLE"])

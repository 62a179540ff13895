import random

from case_inputs import DAY, write_jobs, write_syslog

random.seed(1)
jobs, lines = [], []
for n in range(1, 9):
    t = 0
    while t < 7 * DAY:
        end = t + random.uniform(120, 900)
        jobs.append((t, end, f"cn{n:02}", f"user{random.randrange(6)}", True))
        lines += [(t, f"cn{n:02} slurmd[1500]: Launching batch job {len(jobs)} for UID 2001"),
                  (end, f"cn{n:02} slurmstepd[2210]: done with job")]
        t = end + (random.uniform(2, 8) * 3600 if random.random() < 0.004 else random.uniform(1, 60))
write_syslog("syslog", sorted(lines))
write_jobs(jobs)

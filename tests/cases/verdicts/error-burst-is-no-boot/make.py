import random

from case_inputs import write_syslog

random.seed(1)
lines = [(t, f"dn{n} crond[77]: (root) CMD (/usr/local/sbin/poll)") for n in range(1, 9) for t in range(0, 3 * 3600, 60) if n != 3]
lines += [(60, "dn3 crond[77]: (root) CMD (run-parts /etc/cron.hourly)")]
lines += [(3600 + k // 8, f"dn3 kernel: hca0: firmware error buffer[{k}] = 0x{random.getrandbits(24):x}") for k in range(16)]
lines += [(t, "dn3 kernel: hca0: local request returned -254") for t in range(3603, 3 * 3600, 5)]
write_syslog("messages", sorted(lines, key=lambda line: line[0]))

from case_inputs import DAY, write_syslog

lines = [(t, f"gpu{n:02} CRON[{t % 9000 + 500}]: (root) CMD (/usr/lib/sysstat/sa1 1 1)")
         for n in range(1, 17) for t in range(0, 60 * DAY, 7200)]
for n in range(1, 10):
    t = n * 5 * DAY + 100
    lines += [(t, f"gpu{n:02} kernel: NVRM: Xid (PCI:0000:1b:00): 119, pid=4100, name=python, Timeout after 6s of waiting for RPC "
                  "response from GPU0 GSP! Expected function 76 (GSP_RM_CONTROL)"),
              (t + 900, f"gpu{n:02} systemd-logind[900]: System is rebooting."),
              (t + 1300, f"gpu{n:02} kernel: Linux version 5.15.0-119-generic (build@host) (gcc 11.4.0) #129 SMP")]
lines.append((60 * DAY - 9000, "gpu14 kernel: NVRM: Xid (PCI:0000:9d:00): 79, pid=0, GPU has fallen off the bus."))
write_syslog("syslog", sorted(lines))

import random

from case_inputs import DAY, write_syslog

random.seed(1)
write_syslog("messages", [(t, "cn07 kernel: EDAC MC1: 1 CE memory read error on CPU_SrcID#1_Ha#0_Chan#2_DIMM#0 "
                              f"(channel:2 slot:0 page:0x{random.getrandbits(24):x} offset:0x40 grain:32 syndrome:0x0)")
                          for start in range(0, DAY, 1500) for t in range(start, start + 20, 2)])

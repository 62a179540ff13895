import random

from case_inputs import write


def ibstat(ports):
    return [f"CA 'mlx5_{p}'\n\tCA type: MT4129\n\tNumber of ports: 1\n\tFirmware version: 28.39.1002\n\tHardware version: 0\n"
            f"\tNode GUID: 0x{random.getrandbits(64):016x}\n"
            "\tPort 1:\n\t\tState: Active\n\t\tPhysical state: LinkUp\n\t\tRate: 400\n"
            f"\t\tBase lid: {random.randrange(2, 900)}\n\t\tLMC: 0\n\t\tSM lid: 1\n\t\tLink layer: InfiniBand" for p in range(ports)]


random.seed(1)
for n in range(1, 17):
    write(f"gpu{n:02}/ibstat.txt", ibstat(8))
for node in ("login1", "login2", "oss1", "oss2"):
    write(f"{node}/ibstat.txt", ibstat(1))

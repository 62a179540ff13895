import random

from case_inputs import write

random.seed(1)
slow = {5: 2.15, 41: 2.1, 20: 1.15}
write("resnet.csv", ["node,iteration_time_ms"] + [f"c{n:02},{random.gauss(26, 0.26) * slow.get(n, 1):.3f}" for n in range(1, 73)])

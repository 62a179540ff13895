from case_inputs import write, write_nccl_run

racks = {f"hall-{r}": [f"qn{i:03d}" for i in range(k + 1, 73, 4)] for k, r in enumerate("abcd")}
for rack, nodes in racks.items():
    write_nccl_run(f"all_reduce_{nodes[0]}", nodes, 480 if rack == "hall-c" else 937)
write("topology.csv", ["node,rack"] + [f"{node},{rack}" for rack, nodes in racks.items() for node in nodes])

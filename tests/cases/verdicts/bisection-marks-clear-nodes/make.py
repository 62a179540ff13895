from case_inputs import write_nccl_run

write_nccl_run("all_reduce_rack", [f"kx{i:02d}" for i in range(1, 10)], 470)

#!/usr/bin/env python3
"""Simulate the acceptance tests of a GB300 cluster, in the layouts that Azure's test scripts write.

    make_results.py DIR [--seed N] [--racks N]

DIR/bundle holds GEMM, thermal, per-rack and pairwise NCCL output and the rack discovery listing.
DIR/truth.json names the planted faults.
"""
from __future__ import annotations

import argparse
import itertools
import json
import random
import uuid
from pathlib import Path

NODES_PER_RACK, GPUS = 18, 4


def nccl_output(nodes: list[str], peak: float, rng: random.Random) -> str:
    """all_reduce_perf from 1 KiB to 16 GiB; bandwidth climbs towards `peak` GB/s."""
    ranks = len(nodes) * GPUS
    lines = ["# nThread 1 nGpus 1 minBytes 1024 maxBytes 17179869184 step: 2(factor) "
             "warmup iters: 5 iters: 20 agg iters: 1 validation: 1 graph: 0",
             "#", "# Using devices"]
    lines += [f"#  Rank {rank:2d} Group  0 Pid {4000 + rank:6d} on {nodes[rank // GPUS]:>10} "
              f"device {rank % GPUS:2d} [000{rank % GPUS}:06:00] NVIDIA GB300"
              for rank in range(ranks)]
    lines += ["#", "#" + " " * 62 + "out-of-place" + " " * 23 + "in-place",
              "#       size         count      type   redop    root" + "     time   algbw   busbw #wrong" * 2,
              "#        (B)    (elements)" + " " * 26 + "     (us)  (GB/s)  (GB/s)       " * 2]
    seen = []
    for size in (1024 << shift for shift in range(25)):
        row = f"{size:12d}  {size // 4:12d}     float     sum      -1"
        for _ in ("out-of-place", "in-place"):
            busbw = peak * size / (size + 2e7) * rng.gauss(1, 0.001)
            algbw = busbw * ranks / (2 * (ranks - 1))
            row += f"  {size / algbw / 1e3:7.1f}  {algbw:6.2f}  {busbw:6.2f}      0"
            seen.append(busbw)
        lines.append(row)
    return "\n".join(lines + ["# Out of bounds values : 0 OK", f"# Avg bus bandwidth    : {sum(seen) / len(seen):g}", "#", ""])


def write_results(folder: Path, seed: int, rack_count: int = 12, prefix: str = "ccw-gpu-") -> dict[str, object]:
    rng = random.Random(seed)
    bundle = folder / "bundle"
    (bundle / "pairs").mkdir(parents=True, exist_ok=True)
    nodes = [f"{prefix}{i + 1}" for i in range(rack_count * NODES_PER_RACK)]
    shuffled = rng.sample(nodes, len(nodes))  # cloud host names say nothing about racks
    racks = {str(uuid.UUID(int=rng.getrandbits(128))): shuffled[i::rack_count] for i in range(rack_count)}
    slow_rack, link_rack, *other_racks = racks.values()
    slow_nccl, link = slow_rack[7], sorted(link_rack[:2])
    ghr, warn, drifting, missing, hot, untested = rng.sample([n for rack in other_racks for n in rack], 6)

    rack_of = {node: name for name, members in racks.items() for node in members}
    (bundle / "racks.txt").write_text("".join(f"[{i + 1}] 14:23:45 [SUCCESS] {n}\n{rack_of[n]}\n" for i, n in enumerate(nodes)))

    gemm = {node: [round(rng.gauss(1_853_000, 4_000)) for _ in range(GPUS)] for node in shuffled if node != untested}
    for node, gflops in ((ghr, 1_655_000), (warn, 1_762_000), (drifting, 1_806_000), (missing, 0)):
        gemm[node][rng.randrange(GPUS)] = gflops
    (bundle / "gpu_test.101.out").write_text(
        f"=== GPU GEMM (ubergemm) performance test ===\n  Nodes         : {len(gemm)}\n  GPUs/node     : {GPUS}\n"
        "  Test duration : 60s per GPU\n\n"
        + "hostname," + ",".join(f"gpu{g}_gflops" for g in range(GPUS)) + "\n"
        + "".join(f"{node},{','.join(map(str, values))}\n" for node, values in gemm.items()))

    (bundle / "thermal_test.102.out").write_text("".join(
        f"Starting thermal test on node {n} ({GPUS} GPUs, 900s)...\n"
        + (f"GPU 2 FAILED thermal test on {n} (exit code 1)\nTHERMAL TEST FAILED on {n}: 1 of {GPUS} GPUs failed\n" if n == hot
           else f"All {GPUS} GPU thermal tests passed on {n}!\n") for n in gemm))

    for number, members in enumerate(racks.values()):
        tested = [n for n in members if n != untested]
        peak = 480 if slow_nccl in members else 740 if link[0] in members else rng.gauss(937, 2)
        (bundle / f"nccl_allreduce_{200 + number}.out").write_text(nccl_output(tested, peak, rng))
    for number, pair in enumerate(p for rack in (slow_rack, link_rack) for p in itertools.combinations(rack[:8], 2)):
        peak = 455 if slow_nccl in pair or sorted(pair) == link else rng.gauss(945, 2)
        (bundle / "pairs" / f"slurm-{300 + number}.out").write_text(nccl_output(list(pair), peak, rng))

    truth: dict[str, object] = {
        "gemm_ghr": ghr, "gemm_warning": warn, "gemm_drifting": drifting, "missing_gpu": missing, "thermal": hot,
        "not_tested": untested, "nccl_bad_node": slow_nccl, "nccl_bad_link": link, "racks": racks, "gemm_gflops": gemm}
    (folder / "truth.json").write_text(json.dumps(truth))
    return truth


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--racks", type=int, default=12)
    args = parser.parse_args()
    write_results(args.folder, args.seed, args.racks)

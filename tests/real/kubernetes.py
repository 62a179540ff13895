#!/usr/bin/env python3
"""Checks Faultline against a real Kubernetes control plane on loopback, with planted faults. It takes about two minutes.

    kubernetes.py PROGRAM [FOLDER]     FOLDER keeps what kubectl printed

It needs etcd, kube-apiserver, kube-controller-manager and kubectl on the PATH, or micromamba to take them from conda-forge.
No kubelet runs: this script reports the state of the nodes and the pods in its place, and serves the pods' logs.
"""
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "pull"))
from servers import free_port  # noqa: E402
from stand_ins import Reply, Request, StandIn  # noqa: E402

NODES = [f"gpu{number:02}.example.org" for number in range(1, 9)]
SHORT_OF_A_GPU, SILENT, CORDONED, WITH_ECC_ERROR = NODES[2], NODES[3], NODES[4], NODES[5]
SECRET = "kept-in-an-environment"
NOW = time.time()
RUN: dict[str, float] = {}  # when the planted run started


def stamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def run(*command: str | Path, stdin: object = None) -> str:
    done = subprocess.run(command, input=json.dumps(stdin), text=True, capture_output=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command}: {done.stderr}")
    return done.stdout


def find_programs() -> None:
    prefix = ROOT / "build" / "kubernetes"
    os.environ["PATH"] += f":{prefix}/bin"
    if not shutil.which("kube-apiserver"):
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "kubernetes-server", "kubernetes-client", "etcd")


def start_control_plane(stack: ExitStack) -> None:
    def start(*command: str) -> None:
        process = subprocess.Popen(command, stderr=stack.enter_context(open(f"{command[0]}.log", "w")))
        stack.callback(process.wait)
        stack.callback(process.kill)

    etcd, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    Path("tokens.csv").write_text("admin-token,admin,1,system:masters\n")
    start("etcd", "--data-dir=etcd", f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peers}")
    start("kube-apiserver", f"--etcd-servers={etcd}", "--cert-dir=certificates", "--bind-address=127.0.0.1", f"--secure-port={port}",
          "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--token-auth-file=tokens.csv",
          "--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem", "--service-account-issuer=test",
          "--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount",
          "--kubelet-preferred-address-types=ExternalIP")
    os.environ["KUBECONFIG"] = str(Path("kubeconfig").resolve())
    run("kubectl", "config", "set-cluster", "c", f"--server=https://127.0.0.1:{port}", "--insecure-skip-tls-verify")
    run("kubectl", "config", "set-credentials", "admin", "--token=admin-token")
    run("kubectl", "config", "set-context", "c", "--cluster=c", "--user=admin")
    run("kubectl", "config", "use-context", "c")
    while subprocess.run(["kubectl", "get", "--raw", "/readyz"], capture_output=True).returncode != 0:
        if time.time() > NOW + 300:
            sys.exit(Path("kube-apiserver.log").read_text())
        time.sleep(1)
    start("kube-controller-manager", "--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false",
          "--controllers=nodelifecycle", "--node-monitor-grace-period=30s")


def report(kind: str, name: str, status: dict[str, Any]) -> None:
    run("kubectl", "patch", kind, name, "--subresource=status", "-p", json.dumps({"status": status}))


def beat(node: str) -> None:
    report("node", node, {"conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady", "lastTransitionTime": stamp(NOW),
                                          "lastHeartbeatTime": stamp(time.time())}]})


def add_nodes(kubelet_port: int) -> None:
    for number, node in enumerate(NODES):
        run("kubectl", "apply", "-f", "-", stdin={"apiVersion": "v1", "kind": "Node", "metadata": {"name": node, "labels": {
            "topology.kubernetes.io/zone": "a", "example.org/rack": f"r{number // 4 + 1}", "nvidia.com/gpu.product": "NVIDIA-H100"}}})
        report("node", node, {"capacity": {"cpu": "96", "nvidia.com/gpu": "8"},
                              "allocatable": {"cpu": "95500m", "nvidia.com/gpu": "7" if node == SHORT_OF_A_GPU else "8"},
                              "addresses": [{"type": "InternalIP", "address": f"10.1.0.{number + 1}"},
                                            {"type": "ExternalIP", "address": "127.0.0.1"}],
                              "daemonEndpoints": {"kubeletEndpoint": {"Port": kubelet_port}}})
        beat(node)


def add_failed_run() -> None:
    """Two workers. The second meets an ECC error after 10 s, and the first times out 10 s later."""
    RUN["start"] = start = time.time() + 2
    for rank, node in enumerate((NODES[0], WITH_ECC_ERROR)):
        run("kubectl", "apply", "-f", "-", stdin={
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": f"llm-worker-{rank}",
                         "ownerReferences": [{"apiVersion": "batch/v1", "kind": "Job", "name": "llm", "uid": "1"}]},
            "spec": {"nodeName": node, "restartPolicy": "Never", "containers": [{
                "name": "main", "image": "train", "env": [{"name": "MINE", "value": SECRET}],
                "resources": {"limits": {"nvidia.com/gpu": 8}}}]}})
        report("pod", f"llm-worker-{rank}", {"phase": "Failed", "startTime": stamp(start), "containerStatuses": [{
            "name": "main", "image": "train", "imageID": "", "ready": False, "restartCount": 0, "state": {"terminated": {
                "exitCode": 1, "reason": "Error", "startedAt": stamp(start), "finishedAt": stamp(start + 21 - 10 * rank)}}}]})


def container_log(request: Request) -> Reply:
    rank = int("llm-worker-1" in request.path)
    ending = (["Traceback (most recent call last):", '  File "train.py", line 9, in <module>',
               "RuntimeError: CUDA error: uncorrectable ECC error encountered"] if rank else
              ["[E ProcessGroupNCCL.cpp:616] [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9, OpType=ALLREDUCE, "
               "NumelIn=1, NumelOut=1, Timeout(ms)=10000) ran for 10010 milliseconds before timing out."])
    lines = [f"{stamp(RUN['start'])} llm-worker-{rank}:7:7 [0] NCCL INFO NCCL version 2.21.5+cuda12.4"]
    lines += [f"{stamp(RUN['start'] + 20 - 10 * rank)} [rank{rank}]: {line}" for line in ending]
    return Reply(200, "".join(line + "\n" for line in lines).encode())


def unschedulable() -> set[str]:
    return {node["metadata"]["name"] for node in json.loads(run("kubectl", "get", "nodes", "-o", "json"))["items"]
            if node["spec"].get("unschedulable")}


def check(program: Path) -> int:
    def ask(*arguments: str | Path) -> Any:
        return json.loads(run(program, *arguments, "--format", "json"))

    Path("collect.sh").write_text(run(program, "collect-script", "--kubernetes"))
    run("sh", "collect.sh")
    bundle = next(Path().glob("faultline-bundle-*.tar.gz")).name
    Path("all.json").write_text(run("kubectl", "get", "nodes,pods,events", "-A", "-o", "json"))
    Path("raw.json").write_text(run("kubectl", "get", "--raw", "/api/v1/nodes"))
    Path("events-v1.json").write_text(run("kubectl", "get", "events.events.k8s.io", "-A", "-o", "json"))
    found: list[tuple[str, object, object]] = []
    for path in (bundle, "all.json", "raw.json"):
        verdicts = ask("verdicts", path)["nodes"]
        bad = [SHORT_OF_A_GPU, SILENT] + [WITH_ECC_ERROR] * (path == bundle)
        found += [(f"{path}: nodes", sorted(node["node"] for node in verdicts), NODES),
                  (f"{path}: bad nodes", sorted(node["node"] for node in verdicts if node["action"] in ("drain", "retest")), bad)]
    for path, form in (("events-v1.json", "kubernetes"), ("kube-apiserver.log", "klog"), ("kube-controller-manager.log", "klog")):
        source = ask("sources", path)["sources"][0]
        found.append((path, (source["format"], source["status"]), (form, "ok")))
    for query, rows in (("SELECT node FROM failures", [[SILENT]]), ("SELECT host FROM downtimes WHERE kind = 'drain'", [[CORDONED]]),
                        ("SELECT id, nodes FROM postmortems", [["default/llm", WITH_ECC_ERROR]])):
        found.append((query, ask("sql", bundle, query)["rows"], rows))
    with tarfile.open(bundle) as archive:
        files = [file.read() for member in archive if (file := archive.extractfile(member))]
    found.append(("files of the bundle that hold the secret", sum(SECRET.encode() in file for file in files), 0))
    actions = ask("actions", bundle)
    for command in [each["command"] for each in actions["drain"]] + [actions["exclude_command"]]:
        run("sh", "-c", command)
    found.append(("cordoned by the commands", unschedulable(), {SHORT_OF_A_GPU, SILENT, CORDONED, WITH_ECC_ERROR}))
    for what, got, expected in found:
        print(f"ok     {what}" if got == expected else f"WRONG  {what}: {got}, and not {expected}")
    return int(any(got != expected for _, got, expected in found))


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve()
    find_programs()
    with ExitStack() as stack:
        folder = Path(sys.argv[2] if len(sys.argv) == 3 else stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=True)
        os.chdir(folder)
        run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-keyout", "key.pem", "-out", "own.pem")
        Path("kubelet.pem").write_text(Path("key.pem").read_text() + Path("own.pem").read_text())
        kubelet = stack.enter_context(StandIn(container_log, Path("kubelet.pem")))
        start_control_plane(stack)
        add_nodes(kubelet.server.server_port)
        add_failed_run()
        run("kubectl", "cordon", CORDONED)
        while "unreachable" not in run("kubectl", "get", "node", SILENT, "-o", "json"):
            if time.time() > NOW + 600:
                sys.exit("The controller has not noticed the silent node.")
            for node in set(NODES) - {SILENT}:
                beat(node)
            time.sleep(3)
        print(run("kubectl", "version"))
        status = check(program)
    return status


if __name__ == "__main__":
    sys.exit(main())

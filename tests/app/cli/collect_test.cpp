// The collect script, on a cluster whose ssh runs each command here.
#include "core/base/text.h"
#include "tests/support/dead_jobs.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace faultline::testing {
namespace collecting {
namespace {

/// Its nodes are n1 and on, in Tokyo. A tool's script sees its node as $NODE.
class Cluster {
public:
    explicit Cluster(int nodes) : nodes_(nodes) {
        scratch_.put("listing", gpuListing({"NODE1", "NODE2"}, "", "NVIDIA H100 80GB HBM3"));
        scratch_.put("ports", portListing("uu"));
        tool("ssh", "while [ \"$1\" != -- ]; do shift; done\nexport NODE=\"$2\" TZ=Asia/Tokyo\nreach || "
                    "exit\nexec sh -c \"$3\"");
        tool("reach", "true");
        tool("scontrol", fmt::format("[ \"$2\" != hostnames ] || seq -f n%g {}", nodes));
        tool("sacct", "echo 'JobID|State|Start|End|NodeList'; echo "
                      "'1|COMPLETED|2026-03-02T10:00:00|2026-03-02T11:00:00|n1'");
        tool("sacctmgr", "echo 'NodeName|Start|End|State|Reason'");
        tool("dmesg", "echo 'kern  :info  : 2026-03-02T01:00:00,000000+00:00 usb 1-1: new device'");
        tool("journalctl", "echo '2026-03-02T01:00:00.000000+0000 ip-10-0-0-1 kernel: usb 1-1: new device'");
        tool("ipmitool", "echo '   1 | 03/14/2025 | 10:00:00 | Event Logging Disabled SEL | Log area "
                         "reset/cleared | Asserted'");
        tool("ibstat", "cat \"$HERE/ports\"");
        tool("ibnetdiscover", "true");
        tool("ibqueryerrors", "true");
        tool("nvidia-smi", "[ \"$1\" != -q ] || sed \"s/NODE/$NODE-/\" \"$HERE/listing\"");
        scratch_.put("log/fabricmanager.log",
                     "[Mar 02 2026 10:00:00] [INFO] [tid 7] Fabric Manager version 570.86.15 is running\n");
    }

    void tool(const std::string& name, const std::string& body) {
        permissions(scratch_.put("bin/" + name, "#!/bin/sh\n" + body + "\n"),
                    std::filesystem::perms::owner_all);
    }

    void put(std::string_view name, std::string_view content) { scratch_.put(name, content); }

    void collect() {
        auto script = runProgram({"collect-script"}).out;
        for (const auto* folder : {"/var/log/", "/sys/class/"}) {
            for (auto at = script.find(folder); at != std::string::npos; at = script.find(folder)) {
                script.replace(at, std::string_view("/var").size(), ".");
            }
        }
        const auto run = runCommand("env",
                                    {"PATH=" + (scratch_ / "bin").string() + ":/usr/bin:/bin",
                                     "HERE=" + scratch_.path().string(), "sh",
                                     scratch_.put("collect.sh", script), "7", fmt::format("n[1-{}]", nodes_)},
                                    {}, scratch_.path());
        const auto name = words(run.out).at(1);
        bundle_ = scratch_ / name.substr(0, name.size() - 1);
    }

    Value ask(const std::string& verb) const {
        return runProgram({verb, bundle_, "--format", "json"}).json();
    }

    std::string unhealthy() const {
        std::vector<std::string> all;
        const auto verdicts = ask("verdicts");
        for (const auto& node : verdicts["nodes"].items()) {
            if (node["action"].text() != "healthy") {
                all.push_back(node["node"].text() + "=" + node["action"].text());
            }
        }
        std::ranges::sort(all);
        return join(all, " ");
    }

    std::string warnings() const {
        std::string all;
        const auto sources = ask("sources");
        for (const auto& source : sources["sources"].items()) {
            for (const auto& warning : source["warnings"].items()) {
                all += warning.text() + "\n";
            }
        }
        return all;
    }

private:
    Scratch scratch_;
    int nodes_;
    std::string bundle_;
};

} // namespace
} // namespace collecting

class CollectTest : public QObject {
    Q_OBJECT

private slots:
    void aSoundBundleOf250NodesGivesNoWarning() {
        collecting::Cluster cluster(250);
        cluster.collect();
        COMPARE_TEXT(cluster.warnings(), "");
        COMPARE_TEXT(cluster.unhealthy(), "");
        QCOMPARE(cluster.ask("verdicts")["nodes"].items().size(), 250U);
    }

    void aWarningThatManyFilesShareLeavesRoomForOthers() {
        const Scratch scratch;
        for (int file = 0; file < 60; ++file) {
            scratch.put(fmt::format("in/{}.txt", file), fmt::format("Dear colleague number {}\n", file));
        }
        scratch.put("in/z/ports", portListing("u"));
        const auto run = runProgram({"verdicts", scratch / "in"});
        VERIFY_CONTAINS(run.err, "57 more warnings");
        VERIFY_CONTAINS(run.err, "z/ports: it names no node");
    }

    void aToolThatFailsCountsAgainstItsNodeUnlessTheNodeLacksIt() {
        collecting::Cluster cluster(6);
        cluster.tool("ibstat",
                     "case $NODE in n2) kill -SEGV $$ ;; n3) exit 127 ;; esac; cat \"$HERE/ports\"");
        cluster.tool("nvidia-smi",
                     "[ $NODE != n4 ] || { echo 'Failed to initialize NVML: Unknown Error' >&2; exit 255; }");
        cluster.tool("ipmitool", "echo 'Could not open device at /dev/ipmi0' >&2; exit 1");
        cluster.collect();
        COMPARE_TEXT(cluster.unhealthy(), "n2=retest n3=not_tested n4=drain");
    }

    void aNodeThatDoesNotAnswerIsRetestedAndOneThatRefusesIsNamed() {
        collecting::Cluster cluster(4);
        cluster.tool(
            "reach",
            "case $NODE in n2) echo 'ssh: connect to host n2 port 22: No route to host' >&2; exit 255 ;;\n"
            "n3) echo 'ada@n3: Permission denied (publickey).' >&2; exit 255 ;; esac");
        cluster.collect();
        COMPARE_TEXT(cluster.unhealthy(), "n2=retest");
        VERIFY_CONTAINS(cluster.warnings(), "nothing was gathered from n3");
    }

    void aFaultOfAnEarlierBootIsKeptUnderSlurmsNameForTheNode() {
        collecting::Cluster cluster(2);
        cluster.tool("journalctl",
                     "[ $NODE = n1 ] || echo '2026-03-01T01:00:00.000000+0000 ip-10-0-0-2 kernel: "
                     "NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.'");
        cluster.collect();
        COMPARE_TEXT(cluster.unhealthy(), "n2=drain");
    }

    void theOutputOfAFailedJobIsTakenAndNoOtherFile() {
        collecting::Cluster cluster(4);
        cluster.tool("id", "case $1 in -u) echo 1000 ;; *) /usr/bin/id \"$@\" ;; esac");
        cluster.tool("sacct", "case $* in *WorkDir*) echo \"81|$(id -un)|$HERE/work\" ;; *StdOut*) echo "
                              "\"$HERE/elsewhere/out\" ;; esac");
        cluster.put("elsewhere/out", startOfJob());
        cluster.put("work/logs/train 81.err", tracebackOf(5, eccError));
        cluster.put("work/slurm-810.out", jobWhereRankRaises(0, eccError));
        cluster.put("work/81.pt", "weights");
        cluster.collect();
        const auto jobs = cluster.ask("postmortem")["jobs"];
        QCOMPARE(jobs.items().size(), 1U);
        QCOMPARE(jobs.items()[0]["sources"].items().size(), 2U);
        COMPARE_TEXT(jobs.items()[0]["id"].text() + " " + jobs.items()[0]["nodes"].text(), "81 n3");
    }

    void theFabricAndEachAdaptersLinkAreTaken() {
        collecting::Cluster cluster(2);
        auto fabric = smallFabric();
        fabric.count("spine2", 1, "SymbolErrorCounter") = 55'000;
        cluster.put("dump", fabric.ibnetdiscover("Mon Mar  2 09:00:00 2026"));
        cluster.put("errors", fabric.ibqueryerrors());
        const auto link = readFile(sourceFolder() / "tests/samples/mlxlink/n1/mlxlink.txt");
        cluster.put("link", link.substr(link.find('\n')));
        cluster.put("class/infiniband/mlx5_1/fw_ver", "28.39.1002\n");
        cluster.tool("ibnetdiscover", "cat \"$HERE/dump\"");
        cluster.tool("ibqueryerrors", "cat \"$HERE/errors\"; exit 1");
        cluster.tool("mlxlink", "[ $NODE = n1 ] || cat \"$HERE/link\"");
        cluster.collect();
        COMPARE_TEXT(cluster.warnings(), "");
        COMPARE_TEXT(
            workIn(cluster.ask("fabric")),
            "n2 mlx5_1[1] - leaf2[2]: drain cable_errors\nleaf1[8] - spine2[1]: retest cable_errors\n");
    }

    void aNodesOwnLogIsReadInItsZone() {
        collecting::Cluster cluster(1);
        cluster.collect();
        const auto log = cluster.ask("logs");
        std::string times;
        for (const auto& line : log["lines"].items()) {
            times += contains(line["text"].text(), "Fabric Manager") ? line["time"].text() : "";
        }
        COMPARE_TEXT(times, "2026-03-02T01:00:00Z");
    }

    void whatCouldNotBeGatheredIsTold() {
        collecting::Cluster cluster(2);
        cluster.tool("sacct", "echo 'Slurm accounting storage is disabled' >&2; exit 1");
        cluster.tool("dmesg", "exit 1");
        cluster.tool("journalctl", "exit 1");
        cluster.collect();
        VERIFY_CONTAINS(cluster.warnings(), "accounting storage is disabled");
        VERIFY_CONTAINS(cluster.warnings(), "could not be read on n[1-2]");
    }
};

FAULTLINE_TEST(CollectTest)

} // namespace faultline::testing

#include "collect_test.moc"

// Which node a file is of: by its path, or by the marks of the tool that ran a command on many.
#include "core/base/text.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/logs/host_in_path.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class NodeNamingTest : public QObject {
    Q_OBJECT

    static void expectNames(const Files& names) {
        for (const auto& [path, node] : names) {
            COMPARE_TEXT(fmt::format("{} {}", path, ingest::hostInPath("/in/" + path, 0)),
                         fmt::format("{} {}", path, node));
        }
    }

    static std::string asSrunPrints(int task, std::string_view text) {
        return asPdshPrints(fmt::format("{:2}", task), text);
    }

private slots:
    void aNameInAPathIsNotCutShort() {
        expectNames({{"slurm-gpu-3/dmesg.txt", "slurm-gpu-3"},
                     {"dmesg-slurm-gpu-3.txt", "slurm-gpu-3"},
                     {"rack1-n3/ibstat", "rack1-n3"},
                     {"gpu-rack-3/nvidia-smi.txt", "gpu-rack-3"},
                     {"hpc-test-01.log", "hpc-test-01"},
                     {"gpu-node-1/power.csv", "gpu-node-1"},
                     {"nvidia-dgx-01/dcgm.json", "nvidia-dgx-01"},
                     {"h100-003/dmesg", "h100-003"},
                     {"gpu_node_07_dmesg.txt", "gpu_node_07"},
                     {"nodes/monitor-gpu-1/dmesg.txt", "monitor-gpu-1"},
                     {"n1.lab.example.org.log", "n1.lab.example.org"}});
    }

    void aWordForAKindOfThingNamesNoNode() {
        expectNames({{"node-checks/ibstat.txt", ""},
                     {"tool-output/nvidia-smi.txt", ""},
                     {"servers/dmesg", ""},
                     {"titan-checks/ibstat.txt", "titan"},
                     {"node-7/ibstat.txt", "node-7"}});
    }

    void wordsForWhatAFileHoldsAreNoPartOfAName() {
        expectNames({{"nvidia-smi-q-gb007.txt", "gb007"},
                     {"gb007_dcgm_r3_20260302.json", "gb007"},
                     {"gpu_burn_gb007.log", "gb007"},
                     {"gb007-test2.log", "gb007"},
                     {"gb007/pass2.log", "gb007"},
                     {"gb007/gpu0.log", "gb007"},
                     {"gb007/after-reboot2/dmesg.txt", "gb007"},
                     {"gb007/Mar02/dmesg.txt", "gb007"},
                     {"gb007/dcgm-r3.txt", "gb007"},
                     {"gb007/run1/smi-1.txt", "gb007"},
                     {"gpu3.log", "gpu3"},
                     {"node-001.out", "node-001"}});
    }

    void noNameIsInvented() {
        for (const auto* path : {"smi-1.txt",
                                 "h100x8.xml",
                                 "a10g.xml",
                                 "mi100_rocm602.json",
                                 "solver-7002.out",
                                 "slurm-7001.out",
                                 "train.o4411",
                                 "gpu_test.411.out",
                                 "capture-h100-590.txt",
                                 "ib_loopback_8M_size.log",
                                 "nvidia-smi-query.535.183.01.out.0.valid",
                                 "ibstatus.39.0.a100.all.active.0",
                                 "nvidia-smi.nvlink.status.a100",
                                 "dcgm-exporter-h100x8.txt",
                                 "rack3.txt",
                                 "INC0012345/dmesg",
                                 "ubuntu22.04/dmesg",
                                 "llama3-70b/dmesg",
                                 "ticket-4711.log",
                                 "dmesg (2).txt"}) {
            expectNames({{path, ""}});
        }
    }

    void aHeadingOrATasksFirstLineNamesTheNode() {
        const auto up = portListing("uu");
        const auto down = portListing("ud");
        const std::vector<std::string> texts{
            "=== n1 ===\n" + up + "=== n2 ===\n" + down,
            "==> out/n1.txt <==\n" + up + "\n==> out/n2.txt <==\n" + down,
            "n1: " + up + "[1] 14:23:45 [SUCCESS] n1\nn2: " + down + "[2] 14:23:46 [SUCCESS] n2\n",
            "[1] 14:23:45 [SUCCESS] root@n1:22\n" + up + "[2] 14:23:46 [SUCCESS] n2\n" + down,
            "[WARNING]: Platform linux on host n1 is using the discovered Python\ninterpreter.\nn1 | "
            "CHANGED | rc=0 >>\n" +
                up + "n2 | CHANGED | rc=0 >>\n" + down,
            "srun: job 7 queued and waiting for resources\n" + asSrunPrints(1, "n2\n") +
                asSrunPrints(0, "n1\n" + up) + asSrunPrints(1, down)};
        for (const auto& text : texts) {
            Imported input({{"out.txt", text}});
            COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n2=drain");
            COMPARE_TEXT(verdictOn(input, "n1")["action"].text() + input.warnings(), "healthy");
        }
    }

    void theyNameTheNodeOfALogsLinesToo() {
        const std::string calm = "[ 5.000000] usb 1-1: new device\n";
        const std::string lost = "[ 9.000000] NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.\n";
        const std::vector<std::string> texts{
            "[1] 14:23:45 [SUCCESS] n1\n" + calm + "[2] 14:23:46 [SUCCESS] n2\n" + lost,
            "n1: " + calm + "[1] 14:23:45 [SUCCESS] n1\nn2: " + calm + lost + "[2] 14:23:46 [SUCCESS] n2\n",
            "Host: n1\n" + calm + "Host: n2\n" + lost,
            "n1 | CHANGED | rc=0 >>\n" + calm + "n2 | CHANGED | rc=0 >>\n" + lost,
            asSrunPrints(0, "n1\n" + calm) + asSrunPrints(1, "n2\n" + lost)};
        for (const auto& text : texts) {
            COMPARE_TEXT(unhealthy({{"out.txt", text}}), "n2=drain");
        }
    }

    void aNodeThatGaveNoResultIsRetestedUnlessItLacksTheTool() {
        const auto up = portListing("uu");
        const std::vector<std::string> texts{
            "[1] 14:23:45 [SUCCESS] n1\n" + up + "[2] 14:24:45 [FAILURE] n2 Timed out, Killed by signal 9\n",
            asSrunPrints(0, "n1\n" + up) + asSrunPrints(1, "n2\n") +
                "srun: error: n2: task 1: Segmentation fault\n",
            "n2 | UNREACHABLE! => {\n    \"unreachable\": true\n}\nn1 | CHANGED | rc=0 >>\n" + up,
            "n2: ssh: connect to host n2 port 22: No route to host\npdsh@head: n2: ssh exited with exit "
            "code 255\n" +
                asPdshPrints("n1", up)};
        for (const auto& text : texts) {
            COMPARE_TEXT(unhealthy({{"out.txt", text}}), "n2=retest");
        }
        COMPARE_TEXT(
            unhealthy({{"out.txt", "[1] 14:23:45 [SUCCESS] n1\n" + up +
                                       "[2] 14:23:45 [SUCCESS] n2\n[3] 14:24:45 [FAILURE] n3 Exited with "
                                       "error code 127\nStderr: bash: ibstat: command not found\n"}}),
            "n2=not_tested n3=not_tested");
    }

    void tasksThatNameNoNodeAreNotTakenForOne() {
        Imported input({{"n7.txt", asSrunPrints(0, portListing("uu")) + asSrunPrints(1, portListing("ud"))}});
        VERIFY_CONTAINS(input.warnings(), "run `hostname`");
        QCOMPARE(input.snapshot().nodeCount(), 0U);
    }

    void aPromptNamesTheNodeOfItsOwnToolsOnly() {
        COMPARE_TEXT(unhealthy({{"out.txt", "[root@n2 ~]# ibstat\n" + portListing("ud")}}), "n2=drain");
        COMPARE_TEXT(unhealthy({{"n5.txt", "[root@login1 ~]# cat saved\n" + portListing("ud")}}), "n5=drain");
    }
};

FAULTLINE_TEST(NodeNamingTest)

} // namespace faultline::testing

#include "node_naming_test.moc"

#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "tests/support/dead_jobs.h"
#include "tests/support/fault_samples.h"
#include "tests/support/kubernetes_samples.h"
#include "tests/support/log_samples.h"
#include "tests/support/records_text.h"
#include "tests/support/stored.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class KubernetesTest : public QObject {
    Q_OBJECT

    template <typename Sample>
    static std::string listOf(const std::vector<Sample>& samples) {
        return kubernetesList(mapped(samples, &Sample::text));
    }
    static std::string suspects(const std::vector<NodeSample>& nodes) {
        return suspectsIn({{"nodes.json", listOf(nodes)}});
    }
    static std::string nodesIn(Imported& input) {
        const auto decided = verdictsOf(input);
        auto names = mapped(decided->all, [&](const auto& verdict) { return decided->hostOf(verdict).name; });
        std::ranges::sort(names);
        return join(names, " ");
    }
    static std::string condition(std::string_view type, std::string_view status) {
        return fmt::format(
            R"({{"lastTransitionTime": "2026-03-02T08:00:00Z", "status": "{}", "type": "{}"}})", status,
            type);
    }
    /// As the kubelet stores what rank `rank` of two printed.
    static std::string logOfRank(int rank, std::string_view clock, std::string_view last) {
        return fmt::format("2026-03-02T09:00:01.0Z stdout F llm-{0}:7:7 [0] NCCL INFO comm 0x55 rank {0} "
                           "nranks 2 cudaDev 0 busId 3b000 - Init COMPLETE\n"
                           "2026-03-02T{1}:00.0Z stderr F [rank{0}]: {2}\n",
                           rank, clock, last);
    }
    static constexpr std::string_view timeout =
        "[E ProcessGroupNCCL.cpp:616] [Rank 0] Watchdog caught collective operation timeout: "
        "WorkNCCL(SeqNum=9, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600010 milliseconds before timing "
        "out.";

private slots:
    void aGpuThatIsNotAllocatableAndASilentKubeletTakeANodeOut() {
        COMPARE_TEXT(suspects({{"n1"},
                               {.name = "n2", .allocatable = 7},
                               {.name = "n3", .ready = "Unknown", .since = "11:00", .allocatable = 0}}),
                     "n2=drain n3=retest");
    }

    void aGpuThatIsMissingFromTheCapacityShowsBesideLikeNodes() {
        const std::string h100 = R"("nvidia.com/gpu.product": "NVIDIA-H100")";
        COMPARE_TEXT(suspects({{.name = "n1", .labels = h100},
                               {.name = "n2", .labels = h100},
                               {.name = "n3", .allocatable = 7, .capacity = 7, .labels = h100},
                               {.name = "n4",
                                .allocatable = 4,
                                .capacity = 4,
                                .labels = R"("nvidia.com/gpu.product": "NVIDIA-L4")"},
                               {.name = "n5", .allocatable = 0, .capacity = 0}}),
                     "n3=drain");
    }

    void aLaterListWithAllGpusClosesTheFault() {
        const auto before =
            replaceAll(listOf<NodeSample>({{.name = "n1", .allocatable = 7}}), "12:00", "06:00");
        COMPARE_TEXT(suspectsIn({{"before.json", before}}), "n1=drain");
        QVERIFY(!contains(suspectsIn({{"before.json", before}, {"after.json", listOf<NodeSample>({{"n1"}})}}),
                          "drain"));
    }

    void aConditionIsBadByWhatItsNameSays() {
        COMPARE_TEXT(suspects({{.name = "n1", .conditions = condition("DiskPressure", "True")},
                               {.name = "n2", .conditions = condition("DiskPressure", "False")},
                               {.name = "n3", .conditions = condition("EtcdIsVoter", "True")},
                               {.name = "n4", .conditions = condition("AcceleratedHardwareReady", "True")},
                               {.name = "n5", .conditions = condition("AcceleratedHardwareReady", "False")}}),
                     "n1=retest n5=drain");
    }

    void cordonsAndTaintsOfTroubleAreDrainsAndOtherTaintsAreNothing() {
        const auto taint = [](std::string_view key) {
            return fmt::format(R"("taints": [{{"effect": "NoSchedule", "key": "{}"}}])", key);
        };
        Imported input(
            {{"nodes.json", listOf<NodeSample>({{.name = "n1", .spec = R"("unschedulable": true)"},
                                                {.name = "n2", .spec = taint("example.org/gpu-unhealthy")},
                                                {.name = "n3", .spec = taint("nvidia.com/gpu")},
                                                {.name = "n4", .spec = taint("default-pool")}})}});
        COMPARE_TEXT(downtimeLines(input),
                     "n1 drain 02 12:00..? cordoned\nn2 drain 02 12:00..? tainted example.org/gpu-unhealthy");
    }

    void aNodeThatTheAutoscalerRemovesHasNotFailed() {
        const auto found = suspects(
            {{"n1"},
             {.name = "n2",
              .ready = "Unknown",
              .since = "11:00",
              .spec = R"("taints": [{"effect": "NoSchedule", "key": "ToBeDeletedByClusterAutoscaler"}])"}});
        QVERIFY2(!containsAny(found, {"drain", "retest"}), found.c_str());
    }

    void labelsGiveTheTopology() {
        Imported input(
            {{"nodes.json",
              listOf<NodeSample>(
                  {{.name = "n1",
                    .labels = R"("example.org/rack": "r1", "topology.kubernetes.io/zone": "a")"},
                   {.name = "n2",
                    .labels = R"("example.org/rack": "r2", "topology.kubernetes.io/zone": "a")"}})}});
        COMPARE_TEXT(input.places("rack") + " " + input.places("zone"), "n1=r1 n2=r2 n1=a n2=a");
    }

    void eventsGiveAnOutageAndTheClustersNameIsNoNode() {
        Imported input({{"prod01/events.json", kubernetesList({nodeEvent("n1", "NodeReady", "10:30"),
                                                               nodeEvent("n1", "NodeNotReady", "10:00")})}});
        COMPARE_TEXT(downtimeLines(input), "n1 down 02 10:00..02 10:30 not ready");
        COMPARE_TEXT(nodesIn(input), "n1");
        COMPARE_TEXT(input.warnings("[events]"), "");
    }

    void podsAreJobsWithTheStatesOfSlurm() {
        Imported input(
            {{"pods.json",
              listOf<PodSample>(
                  {{.name = "a", .node = "n1", .exitCode = 0, .reason = "Completed"},
                   {.name = "b", .node = "n1", .start = "09:01"},
                   {.name = "c", .node = "n2", .start = "09:02", .exitCode = 137, .reason = "OOMKilled"},
                   {.name = "d",
                    .node = "n2",
                    .start = "09:03",
                    .exitCode = 143,
                    .status = R"("reason": "DeadlineExceeded")"},
                   {.name = "e",
                    .node = "n2",
                    .start = "09:30",
                    .end = "",
                    .containerStatus =
                        R"("lastState": {"terminated": {"exitCode": 1, "finishedAt": "2026-03-02T09:29:00Z", "startedAt": "2026-03-02T09:04:00Z"}})"},
                   {.name = "plugin", .node = "n3", .owner = "DaemonSet/plugin"}})}});
        COMPARE_TEXT(jobLines(input), "ml/a ml COMPLETED 02 09:00..02 09:20 n1\n"
                                      "ml/b ml FAILED 02 09:01..02 09:20 n1\n"
                                      "ml/c ml OUT_OF_MEMORY 02 09:02..02 09:20 n2\n"
                                      "ml/d ml TIMEOUT 02 09:03..02 09:20 n2\n"
                                      "ml/e ml FAILED 02 09:04..02 09:29 n2\n"
                                      "ml/e ml RUNNING 02 09:30..? n2");
    }

    void aNodeOnWhichEveryonesPodsFailIsABlackHole() {
        std::vector<std::string> pods;
        for (int at = 0; at < 240; ++at) {
            const bool isOnHole = at % 8 == 2;
            const auto clock = [&](int minutes) {
                return fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
            };
            const PodSample pod{fmt::format("run-{}", at), fmt::format("n{}", (at % 8) + 1), clock(at * 5),
                                clock((at * 5) + (isOnHole ? 1 : 30)), isOnHole ? 1 : 0};
            pods.push_back(replaceAll(pod.text(), "\"ml\"", fmt::format("\"team{}\"", at % 5)));
        }
        Imported input({{"pods.json", kubernetesList(pods)}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n3=drain");
    }

    void theWorkersOfOneOwnerAreOneJobAndTheNodeOfThePodIsBlamed() {
        const Files files = {
            {"pods.json",
             listOf<PodSample>({{.name = "llm-0", .node = "n1", .owner = "Job/llm"},
                                {.name = "llm-1", .node = "n2", .end = "09:10", .owner = "Job/llm"}})},
            {pathOfPodLog("llm-0"), logOfRank(0, "09:20", timeout)},
            {pathOfPodLog("llm-1"), logOfRank(1, "09:10", eccError)}};
        COMPARE_TEXT(answersOf(files), "gpu ranks=1 blame=n2");
        Imported input(files);
        COMPARE_TEXT(nodesIn(input), "n1 n2");
    }

    void aPodIsNoNodeEvenIfNoListNamesIt() {
        const auto log = logOfRank(1, "09:10", eccError);
        for (const auto& file : Files{
                 {pathOfPodLog("llm-1"), log},
                 {"all.log", "[pod/llm-1/main] llm-1:7:7 [0] NCCL INFO Using network IB\n[pod/llm-1/main] " +
                                 std::string(eccError) + "\n"}}) {
            Imported input({file});
            COMPARE_TEXT(nodesIn(input), "");
            COMPARE_TEXT(answersOf({file}).substr(0, 3), "gpu");
        }
    }

    void aPodThatWaitsIsNotTheOneThatWasWaitedFor() {
        Imported input({{"pods.json", listOf<PodSample>({{"llm-0", "n1"}})},
                        {pathOfPodLog("llm-0"), logOfRank(0, "09:20", timeout)}});
        const auto answer = toJson(postmortemOf(input));
        VERIFY_CONTAINS(answer, "A collective timed out");
        QVERIFY(!contains(answer, "waited for n1"));
    }

    void thePartsOfALongLineAreJoined() {
        COMPARE_TEXT(answersOf({{"0.log", readFile(sourceFolder() / "tests/samples/container-log/0.log")}}),
                     "gpu");
    }

    void aPodsEnvironmentIsNotStored() {
        const Scratch scratch;
        const auto pods = scratch.put(
            "pods.json",
            listOf<PodSample>({{.name = "a",
                                .node = "n1",
                                .container = R"("env": [{"name": "MINE", "value": "open-sesame"}])"}}));
        QCOMPARE(runProgram({"import", scratch / "c.faultline", pods}).status, 0);
        const auto stored = everythingIn(scratch / "c.faultline");
        QVERIFY(contains(stored, "nodeName") && !contains(stored, "open-sesame"));
    }

    void aListThatWasCutKeepsItsWholeObjects() {
        const auto whole = listOf<NodeSample>({{.name = "n1", .allocatable = 7}, {"n2"}});
        Imported input({{"nodes.json", whole.substr(0, whole.size() - 80)}});
        VERIFY_CONTAINS(input.warnings(), "the JSON is cut short");
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=drain");
    }

    void theCommandsAreKubectlsAndUseTheNodesWholeName() {
        const Scratch scratch;
        scratch.put("nodes.json", listOf<NodeSample>({{"n1.example.org"}, {"n2.example.org"}}));
        scratch.put("messages", xidLine(1, "n2", 48));
        const auto actions = runProgram({"actions", scratch.path(), "--format", "json"}).json();
        VERIFY_CONTAINS(actions["drain"].items().at(0)["command"].text(),
                        "kubectl cordon n2.example.org && ");
        COMPARE_TEXT(actions["exclude_command"].text(), "kubectl cordon n2.example.org");
        const auto all =
            runProgram({"actions", scratch.path()}).out + runProgram({"verdicts", scratch.path()}).out;
        QVERIFY2(!containsAny(all, {"scontrol", "sbatch", "srun", "sacct", "pdsh"}), all.c_str());
    }

    void aSilentNodeIsRetestedByANewListAlone() {
        const Scratch scratch;
        scratch.put("nodes.json",
                    listOf<NodeSample>({{"n1"}, {.name = "n2", .ready = "Unknown", .since = "11:00"}}));
        const auto actions = runProgram({"actions", scratch.path(), "--format", "json"}).json();
        QCOMPARE(actions["retest"].items().size(), 1U);
        VERIFY_CONTAINS(actions["retest"].items()[0]["command"].text(), "kubectl get nodes -o json > ");
        VERIFY_CONTAINS(runProgram({"verdicts", scratch.path(), "--all"}).out,
                        "It passed Kubernetes's checks.");
    }

    void theCollectScriptOnlyReadsAndTellsOfWhatItWasRefused() {
        const Scratch scratch;
        scratch.put("nodes", listOf<NodeSample>({{"n1"}, {.name = "n2", .allocatable = 7}}));
        permissions(scratch.put("kubectl",
                                "#!/bin/sh\necho \"$1\" >>verbs\n[ \"$2\" != nodes ] || exec cat nodes\n"
                                "echo \"Error from server (Forbidden): $2 is forbidden\" >&2\nexit 1\n"),
                    std::filesystem::perms::owner_all);
        const auto run = runCommand(
            "env",
            {"PATH=" + scratch.path().string() + ":/usr/bin:/bin", "sh",
             scratch.put("collect.sh", runProgram({"collect-script", "--kubernetes"}).out), "7", "n2"},
            {}, scratch.path());
        COMPARE_TEXT(replaceAll(readFile(scratch / "verbs"), "get\n", ""), "");
        const auto name = words(run.out).at(1);
        const auto bundle = scratch / name.substr(0, name.size() - 1);
        VERIFY_CONTAINS(runProgram({"verdicts", bundle}).out, "Drain: n2\nHealthy: n1");
        VERIFY_CONTAINS(runProgram({"sources", bundle, "--format", "json"}).out, "pods is forbidden");
    }

    NEEDS_REAL_FILES void aRealListHasSevenReadyNodes() {
        Imported input({{"nodes.json", readFile(realFile("tool-output/nodes.json"))}});
        QCOMPARE(words(nodesIn(input)).size(), 7U);
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "");
    }

    NEEDS_REAL_FILES void aRealKubeletsLogHasItsSeveritiesAndNoHost() {
        Imported input({{"kubelet.0.log", readFile(realFile("tool-output/kubelet.0.log"))}});
        const auto levels = column(*logOf(input), "severity");
        const auto all = mapped(split(levels, ','), [](std::string_view level) { return trim(level); });
        QCOMPARE(all.size(), 20U);
        QCOMPARE(std::ranges::count(all, "error"), 10);
        QCOMPARE(std::ranges::count(all, "warning"), 8);
        COMPARE_TEXT(nodesIn(input), "");
    }
};

FAULTLINE_TEST(KubernetesTest)

} // namespace faultline::testing

#include "kubernetes_test.moc"

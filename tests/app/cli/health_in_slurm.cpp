#include "core/base/text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

/// The generated script as the prolog of a real Slurm, whose nodes all live on this machine.
class HealthSlurmTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> scratch_;

    Run inCluster(const std::string& commands) const {
        return runCommand("sh", {"-c", "export SLURM_CONF=$PWD/slurm.conf; " + commands}, {},
                          scratch_->path());
    }

    /// Prints the output of `command` once that holds `text`, or after two minutes.
    std::string await(std::string_view command, std::string_view text) const {
        return inCluster(
                   fmt::format("for _ in $(seq 240); do {0} | grep -q '{1}' && break; sleep 0.5; done; {0}",
                               command, text))
            .out;
    }

private slots:
    void initTestCase() {
        scratch_ = std::make_unique<Scratch>();
        const std::string folder = scratch_->path();
        // Each node looks at a /proc and a /sys of its own.
        auto checks = fmt::format("[script]\nlog = '{}/health.log'\nroot = 'NODE_ROOT'\n", folder);
        for (const auto* name : {"scratch", "clock", "smart", "rogue-processes"}) {
            checks += fmt::format("[[check]]\nname = '{}'\naction = 'off'\n", name);
        }
        auto script = runProgram({"health", "script", "--checks", scratch_->put("checks.toml", checks)}).out;
        const std::string_view placeholder = "'NODE_ROOT'";
        script.replace(script.find(placeholder), placeholder.size(), folder + "/roots/$SLURMD_NODENAME");
        permissions(scratch_->put("prolog.sh", script), std::filesystem::perms::owner_all);
        const auto started = runCommand("sh", {simulator("local_slurm.sh"), "start", folder, "3"});
        QVERIFY2(started.status == 0, started.err.c_str());
    }

    void cleanupTestCase() {
        if (scratch_) {
            runCommand("sh", {simulator("local_slurm.sh"), "stop", scratch_->path()});
        }
    }

    NEEDS_SLURM void aSickNodeIsDrainedAndItsJobCompletesElsewhere() {
        const std::string gpu = "roots/n1/sys/bus/pci/devices/0000:3b:00.0/";
        scratch_->put(gpu + "vendor", "0x10de\n");
        scratch_->put(gpu + "class", "0x030200\n");
        scratch_->put(gpu + "uevent", "PCI_CLASS=30200\n");
        QCOMPARE(inCluster("sbatch --wrap 'echo ran on $SLURMD_NODENAME' -o job.out").status, 0);
        const std::string reason = "faultline: gpu-driver: no driver for the GPU at 0000:3b:00.0";
        COMPARE_TEXT(await("sinfo -h -R -o '%N %E'", "n1"), "n1 " + reason + "\n");
        // Slurm has requeued the job by itself, and would hold it back for two minutes.
        VERIFY_CONTAINS(await("squeue -h -o '%T %r'", "BeginTime"), "PENDING BeginTime");
        inCluster("scontrol update JobId=1 StartTime=now");
        VERIFY_CONTAINS(await("cat jobcomp.log", "JobState=COMPLETED"), "JobState=COMPLETED");
        COMPARE_TEXT(readFile(*scratch_ / "job.out"), "ran on n2\n");

        const auto ask = [&](const char* verb) {
            return runProgram({verb, "slurmctld.log", "jobcomp.log", "health.log", "--format", "json"}, {},
                              scratch_->path())
                .json();
        };
        const auto health = ask("health");
        QCOMPARE(health["findings"].items().size(), 1U);
        const auto& finding = health["findings"].items()[0];
        COMPARE_TEXT(finding["node"].text() + " " + finding["illness"].text(), "n1 gpu_driver");
        QCOMPARE(health["actions"].items().size(), 1U);
        const auto& action = health["actions"].items()[0];
        COMPARE_TEXT(action["action"].text() + " before job " + action["job"].text(), "drained before job 1");
        const auto jobs = ask("jobs");
        COMPARE_TEXT(jobs["jobs"].items().front()["nodes"].text(), "n1");
        COMPARE_TEXT(jobs["jobs"].items().back()["state"].text() + " " +
                         jobs["jobs"].items().back()["nodes"].text(),
                     "COMPLETED n2");
    }

    /// A tenth of three nodes allows one drain, which n1 has taken.
    NEEDS_SLURM void pastTheCapASickNodeStaysInService() {
        copy(*scratch_ / "roots/n1", *scratch_ / "roots/n3", std::filesystem::copy_options::recursive);
        QCOMPARE(inCluster("timeout 120 srun -w n3 true").status, 0);
        VERIFY_CONTAINS(await("cat health.log", "n3"), "n3 faultline-health: job=2 action=capped");
        COMPARE_TEXT(inCluster("sinfo -h -R -o %N").out, "n1\n");
    }
};

FAULTLINE_TEST(HealthSlurmTest)

} // namespace faultline::testing

#include "health_in_slurm.moc"

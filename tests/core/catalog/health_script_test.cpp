#include "core/base/text.h"
#include "core/catalog/health_script.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

class HealthScriptTest : public QObject {
    Q_OBJECT

    /// A node of pretend files and commands, healthy until a test changes one, among 40 of a pretend Slurm.
    struct Node {
        Scratch scratch;

        Node() {
            put("etc/fstab", "mds@o2ib:/fs /lustre lustre defaults 0 0\n");
            put("proc/mounts", "/dev/sda1 / ext4 rw 0 0\nmds@o2ib:/fs /lustre lustre rw 0 0\n");
            put("proc/meminfo", "SwapTotal: 8000000 kB\nSwapFree: 7999000 kB\n");
            put("proc/mdstat", "md0 : active raid1 sda1[0] sdb1[1]\n      100 blocks [2/2] [UU]\n");
            put("run/systemd/system/unit", "");
            put("sys/block/sda/size", "1\n");
            for (const auto& [file, text] :
                 Files{{"bus/pci/devices/0000:3b:00.0/vendor", "0x10de"},
                       {"bus/pci/devices/0000:3b:00.0/class", "0x030200"},
                       {"bus/pci/devices/0000:3b:00.0/uevent", "DRIVER=nvidia"},
                       {"class/infiniband/mlx5_0/ports/1/link_layer", "InfiniBand"},
                       {"class/infiniband/mlx5_0/ports/1/state", "4: ACTIVE"},
                       {"class/infiniband/mlx5_0/ports/1/rate", "400 Gb/sec (4X NDR)"},
                       {"class/net/eth0/device", ""},
                       {"class/net/eth0/flags", "0x1003"},
                       {"class/net/eth0/carrier_up_count", "1"},
                       {"class/net/eth0/operstate", "up"}}) {
                put("sys/" + file, text + "\n");
            }
            command("df", "echo Filesystem; echo '/dev/sda1 100 40 60 40% /'");
            command("chronyc", "echo 0A000001,10.0.0.1,3,1.0,-0.0002,0,0,0,0,0,0,0,64,Normal");
            command("smartctl", "true");
            command("systemctl", "[ $1 != is-enabled ] || echo enabled");
            command("id", "echo 1001");
            command("ps", "echo '50 1 0 0.0 slurmstepd'; echo '51 50 1001 99.0 python'");
            command("logger", "true");
            command("sinfo",
                    fmt::format("cat {}/drained; seq -f 'n%g idle none' 40", scratch.path().string()));
            command("scontrol",
                    fmt::format("echo \"$*\" >>{0}/told; echo 'n1 draining faultline: x' >>{0}/drained",
                                scratch.path().string()));
            put("drained", "");
        }

        void put(const std::string& name, const std::string& text) const { scratch.put(name, text); }
        void command(const std::string& name, const std::string& body) const {
            permissions(scratch.put("bin/" + name, "#!/bin/sh\n" + body + "\n"),
                        std::filesystem::perms::owner_all);
        }
        std::string read(const char* name) const {
            return exists(scratch / name) ? readFile(scratch / name) : "";
        }

        Run run(const std::string& checks = {}, std::string_view scheduler = "slurm") const {
            const auto toml =
                fmt::format("[script]\nlog = '{0}/log'\nroot = '{0}'\npath = '{0}/bin:/usr/bin:/bin'\n"
                            "timeout = 60\n{1}",
                            scratch.path().string(), checks);
            put("prolog",
                catalog::healthScript(catalog::withChecks(catalog::builtInChecks(), toml, "t"), scheduler));
            return runCommand("env", {"-i", "SLURMD_NODENAME=n1", "SLURM_JOB_ID=7", "SLURM_JOB_USER=ann",
                                      "/bin/sh", scratch / "prolog"});
        }
    };

private slots:
    void aHealthyNodePassesInSilence() {
        const Node node;
        const auto run = node.run();
        QCOMPARE(run.status, 0);
        COMPARE_TEXT(run.out + run.err + node.read("log") + node.read("told"), "");
    }

    void eachBuiltInCheckCanFail_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("entry");
        const auto row = [](const char* check, const char* file, const char* text, const char* entry) {
            QTest::newRow(check) << file << text << entry;
        };
        row("gpu-driver", "sys/bus/pci/devices/0000:3b:00.0/uevent", "DRIVER=nouveau",
            "drained illness=gpu_driver check=gpu-driver reason=no driver for the GPU at 0000:3b:00.0");
        row("parallel-fs", "proc/mounts", "/dev/sda1 / ext4 rw 0 0",
            "warned illness=parallel_fs check=parallel-fs reason=/lustre is not mounted");
        row("scratch", "bin/df", "echo Filesystem; echo '/dev/sda1 100 100 0 100% /'",
            "drained illness=scratch_full check=scratch reason=/tmp is full: 100% of its blocks are used");
        row("infiniband", "sys/class/infiniband/mlx5_0/ports/1/state", "1: DOWN",
            "drained illness=infiniband check=infiniband reason=0 InfiniBand ports are up at their rate, not "
            "1");
        row("clock", "bin/chronyc", "echo 0A000001,10.0.0.1,3,1.0,-12.5,0,0,0,0,0,0,0,64,Normal",
            "warned illness=clock check=clock reason=the clock is 12500 ms off");
        row("smart", "bin/smartctl", "exit 8",
            "drained illness=smart check=smart reason=SMART says that a disk is failing: /dev/sda");
        row("services", "bin/systemctl", "[ $1 != is-enabled ] || echo enabled; [ \"$3\" != sssd ]",
            "drained illness=services check=services reason=the service sssd is not running");
        row("authentication", "bin/id", "exit 1",
            "warned illness=authentication check=authentication reason=the user ann cannot be looked up");
        row("rogue-processes", "bin/ps", "echo '51 1 1001 99.0 miner'",
            "warned illness=rogue_processes check=rogue-processes reason=the rogue process miner (pid 51, "
            "uid 1001) runs outside any job");
        row("raid", "proc/mdstat", "md0 : active raid1 sda1[0]\n      100 blocks [2/1] [U_]",
            "warned illness=raid check=raid reason=the RAID array md0 is degraded");
        row("swap", "proc/meminfo", "SwapTotal: 8000000 kB\nSwapFree: 5952000 kB",
            "warned illness=swap check=swap reason=2000 MB of swap are in use");
        row("network", "sys/class/net/eth0/operstate", "down",
            "warned illness=network check=network reason=the interface eth0 is down");
    }

    void eachBuiltInCheckCanFail() {
        QFETCH(const QString, file);
        QFETCH(const QString, text);
        QFETCH(const QString, entry);
        const Node node;
        if (file.startsWith("bin/")) {
            node.command(file.mid(4).toStdString(), text.toStdString());
        } else {
            node.put(file.toStdString(), text.toStdString() + "\n");
        }
        const bool drains = entry.startsWith("drained");
        QCOMPARE(node.run().status, drains ? 1 : 0);
        COMPARE_TEXT(node.read("log").substr(20),
                     " n1 faultline-health: job=7 action=" + entry.toStdString() + "\n");
        QCOMPARE(node.read("told").starts_with("update NodeName=n1 State=DRAIN Reason=faultline: "), drains);
        QCOMPARE(catalog::builtInChecks().checks.size(), 12U);
    }

    void onlyAUnitThatSystemdSkippedMayRest_data() {
        QTest::addColumn<QString>("properties");
        QTest::addColumn<int>("status");
        QTest::newRow("its condition is not met") << "ConditionResult=no ConditionTimestampMonotonic=52" << 0;
        QTest::newRow("its ExecCondition said no") << "ConditionResult=yes Result=exec-condition" << 0;
        QTest::newRow("it was never tried") << "ConditionResult=no ConditionTimestampMonotonic=0" << 1;
        QTest::newRow("it was stopped") << "ConditionResult=yes ConditionTimestampMonotonic=52" << 1;
        QTest::newRow("it failed") << "ActiveState=failed ConditionResult=no" << 1;
    }

    void onlyAUnitThatSystemdSkippedMayRest() {
        QFETCH(const QString, properties);
        QFETCH(const int, status);
        const Node node;
        node.command("systemctl", "case $1 in is-enabled) echo enabled ;; is-active) [ $3 != sssd ] ;;\n"
                                  "show) printf '%s\\n' " +
                                      properties.toStdString() + " ;; esac");
        QCOMPARE(node.run().status, status);
    }

    void pbsIsFoundWhereItsConfigurationSays() {
        const Node node;
        const auto folder = node.scratch.path().string();
        node.command("smartctl", "exit 8");
        node.put("etc/pbs.conf", fmt::format("PBS_EXEC={}/pbs\nPBS_MOM_NODE_NAME=n1.example\n", folder));
        permissions(node.scratch.put(
                        "pbs/bin/pbsnodes",
                        fmt::format("#!/bin/sh\nif [ $1 = -a ]; then printf 'n1\\n     state = free\\n'; "
                                    "else echo \"$1 $2 $4\" >{}/told; fi\n",
                                    folder)),
                    std::filesystem::perms::owner_all);
        QCOMPARE(node.run({}, "pbs").status, 2);
        COMPARE_TEXT(node.read("told"), "-o -C n1\n");
    }

    void aLinkToAFullSharedFileSystemDrainsNobody() {
        const Node node;
        node.command("df", "echo Filesystem; echo 'fs 100 100 0 100% /lustre'");
        node.put("shared/file", "");
        node.put("proc/mounts", fmt::format("/dev/sda1 / ext4 rw 0 0\nfs {} lustre rw 0 0\n",
                                            (node.scratch / "shared").string()));
        create_directory_symlink(node.scratch / "shared", node.scratch / "link");
        QCOMPARE(node.run(fmt::format("[[check]]\nname = 'scratch'\nthresholds = {{ folders = '{}' }}\n",
                                      (node.scratch / "link").string()))
                     .status,
                 0);
    }

    void aStripeWithoutOneOfItsDisksIsBroken() {
        const Node node;
        node.put("proc/mdstat", "md1 : broken raid0 nvme1n1[1] nvme0n1[0]\n      100 blocks 512k chunks\n");
        node.run();
        VERIFY_CONTAINS(node.read("log"), "the RAID array md1 is broken");
    }

    void aHungCheckIsCutOff() {
        const Node node;
        node.command("df", "[ \"$2\" != /lustre ] || sleep 3000");
        QCOMPARE(node.run("[[check]]\nname = 'parallel-fs'\ntimeout = 1\n").status, 0);
        VERIFY_CONTAINS(node.read("log"), "check=parallel-fs reason=no answer within 1 s");
    }

    void drainsStopAtATenthOfTheNodes() {
        const Node node;
        node.command("smartctl", "exit 8");
        node.put("drained", "n2 drained faultline: a\nn3 drained faultline: b\nn4 drained* faultline: c\nn5 "
                            "drained faultline: d\n");
        QCOMPARE(node.run().status, 0);
        VERIFY_CONTAINS(node.read("log"), "action=capped");
        COMPARE_TEXT(node.read("told"), "");
        // Nodes that somebody else drained do not count.
        node.put(
            "drained",
            "n2 drained faultline: a\nn3 drained faultline: b\nn4 drained faultline: c\nn5 drained repair\n");
        QCOMPARE(node.run().status, 1);
    }

    void namesAndThresholdsStayText() {
        const Node node;
        const std::string trap = "a'; touch $root/x; '$(touch $root/x)`touch $root/x`";
        QCOMPARE(node.run(fmt::format("[[check]]\nname = \"{0}\"\nthresholds = {{ word = \"{0}\" }}\n"
                                      "test = 'fail \"$word\"'\n",
                                      trap))
                     .status,
                 1);
        VERIFY_CONTAINS(node.read("log"), fmt::format("check={0} reason={0}\n", trap));
        VERIFY_CONTAINS(node.read("told"), fmt::format("Reason=faultline: {0}: {0}\n", trap));
        QVERIFY(!exists(node.scratch / "x"));
        Imported input({{"health.log", node.read("log")}});
        COMPARE_TEXT(input.snapshot().records().checks.at(0).check, trap);
    }

    void aCommandLearnsWhatFailed() {
        const Node node;
        node.command("smartctl", "exit 8");
        QCOMPARE(node.run(fmt::format("[[check]]\nname = 'smart'\naction = 'run'\n"
                                      "command = 'echo $FAULTLINE_NODE $FAULTLINE_CHECK >{}/ran'\n",
                                      node.scratch.path().string()))
                     .status,
                 0);
        COMPARE_TEXT(node.read("ran"), "n1 smart\n");
    }

    void theScriptPassesShellcheckForEveryScheduler() {
        const auto checks = catalog::withChecks(
            catalog::builtInChecks(),
            "[[check]]\nname = \"it's $5\"\nthresholds = { a = '`x`' }\ntest = 'fail \"$a\"'", "t");
        for (const auto scheduler : split(catalog::schedulerNames, '|')) {
            const auto run = runCommand("shellcheck", {"-"}, catalog::healthScript(checks, scheduler));
            QVERIFY2(run.status == 0, (run.out + run.err).c_str());
        }
    }

    void aMistakeIsReportedWithItsLine() {
        const auto read = [](const char* text) {
            return catalog::withChecks(catalog::builtInChecks(), text, "c.toml");
        };
        VERIFY_REFUSES(read("[[check]]\nname = 'swap'\naction = 'drian'"), "c.toml:3: action must be");
        VERIFY_REFUSES(read("[[check]]\nname = 'swap'\n\nthresholds = { most_used = 1 }"),
                       "c.toml:4: 'most_used' is not one of its keys");
        VERIFY_REFUSES(read("[[check]]\nname = 'swap'\nthresholds = { most_used_mb = '1; reboot' }"),
                       "c.toml:3: most_used_mb must be a whole number");
        VERIFY_REFUSES(read("\n[[check]]\nname = 'swop'"), "c.toml:2: 'swop' is no built-in check");
        VERIFY_REFUSES(read("[[check]]\nname = 'a\ntest = 'true'"), "c.toml:2: not valid TOML");
        VERIFY_REFUSES(read("[[check]]\nname = \"a\\nb\"\ntest = 'true'"), "c.toml:2: name must be one line");
    }

    void checksSurviveBeingWrittenOut() {
        const auto& builtIn = catalog::builtInChecks();
        const auto changed = catalog::withChecks(
            builtIn,
            "[[check]]\nname = 'swap'\naction = 'off'\n[[check]]\nname = 'x'\ntest = \"echo ''"
            "'\"",
            "t");
        QVERIFY(catalog::withChecks(builtIn, catalog::toToml(changed, builtIn), "t") == changed);
        QVERIFY(catalog::withChecks(builtIn, catalog::toToml(changed, {}), "t") == changed);
    }
};

FAULTLINE_TEST(HealthScriptTest)

} // namespace faultline::testing

#include "health_script_test.moc"

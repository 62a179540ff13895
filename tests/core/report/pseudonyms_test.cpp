#include "core/base/json.h"
#include "core/base/text.h"
#include "core/report/pseudonyms/anonymizer.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

class PseudonymsTest : public QObject {
    Q_OBJECT

    static std::string syslogOf(const std::vector<std::string>& messages) {
        std::string log;
        for (const auto& message : messages) {
            log += "2026-03-02T10:00:10+00:00 gb004 " + message + "\n";
        }
        return log;
    }

    static report::Anonymizer disguiseOf(Imported& files) { return report::Anonymizer(files.ask()); }

    /// `text`, in a case whose log has these messages.
    static std::string hiddenIn(const std::vector<std::string>& messages, std::string_view text) {
        Imported files{{"messages", syslogOf(messages)}};
        return disguiseOf(files)(text);
    }
    static std::string hiddenLine(const std::string& message) {
        return hiddenIn({"prog: " + message}, message);
    }

    static std::string jobsOf(std::string_view user, std::string_view name, std::string_view account) {
        return fmt::format("JobID|User|State|Start|End|NodeList|JobName|Account|Comment\n"
                           "7|{}|FAILED|2026-03-02T08:00:00|2026-03-02T09:00:00|gb004|{}|{}|for Zorbix\n",
                           user, name, account);
    }

    static std::string quoted(Imported& files, std::string_view file, LineNumber line) {
        return disguiseOf(files)(files.snapshot().cite({files.source(file).id, line}))["text"].text();
    }

private slots:
    void everyPlaceFindsTheNamesOfItsExample() {
        for (const auto& place : report::nameRules().places) {
            std::vector<std::string> found;
            for (const auto& mention : report::mentionsAt(place, place.example, Snapshot())) {
                found.emplace_back(mention.text);
            }
            COMPARE_TEXT(place.example + " -> " + join(found, " "), place.example + " -> " + place.finds);
            QVERIFY(!found.empty());
        }
    }

    void aUserLearntInOneLineIsReplacedInAnyText() {
        const std::vector<std::string> log = {"CRON[7]: (tbrandt) CMD (true)",
                                              "su[8]: (to j.müller) root on pts/0"};
        COMPARE_TEXT(hiddenIn(log, "Ask TBrandt, or “j.müller”: tbrandt_run tbrandt2 \\ntbrandt root"),
                     "Ask person2, or “person1”: person2_run person2_2 \\nperson2 root");
    }

    void linesThatDifferInANamesDigitsAreEachRead() {
        COMPARE_TEXT(hiddenIn({"CRON[7]: (kim-1) CMD (ping 10.0.0.1)", "CRON[8]: (kim-2) CMD (ping 10.0.0.1)",
                               "CRON[9]: (kim-2) CMD (ping 10.0.0.2)"},
                              "kim-1 kim-2 10.0.0.2"),
                     "person1 person2 address2");
    }

    void namesAreReplacedInTemplatesAndWhereTextWasCut() {
        const std::vector<std::string> log = {
            "sshd[7]: Accepted publickey for tbrandt42 from 10.20.30.40 port 5022 ssh2",
            "mount: no answer from filer7.hpc.acme.org"};
        COMPARE_TEXT(hiddenIn(log, "killed tbrandt<*> on gb<*> and filer<*>.hpc.acme.org"),
                     "killed person<*> on host<*> and machine<*>.domain1");
        COMPARE_TEXT(hiddenIn(log, "killed tbran…"), "killed person1…");
        COMPARE_TEXT(hiddenIn(log, "from 10.20.3…"), "from address1…");
        COMPARE_TEXT(hiddenIn(log, "filer7.hpc.ac…"), "machine1.domain1…");
    }

    void addressesAndDomainsAreReplaced() {
        for (const auto& [line, hidden] :
             {std::pair{"from 10.1.0.4:22 to 10.1.0.4.", "from address1:22 to address1."},
              {"MGC10.1.0.4@o2ib, 12345-130.5.6.7@tcp", "MGCaddress1@o2ib, 12345-address2@tcp"},
              {"[2001:db8::7]:22 fe80::e42:a1ff:fe00:1%eth0 ::ffff:8.8.4.4",
               "[address1]:22 address3%eth0 ::ffff:address2"},
              {"link 0C:42:A1:00:00:01 is 0c:42:a1:00:00:01", "link address1 is address1"},
              {"gb004.hpc.acme.org and ldap.hpc.acme.org, at Acme",
               "host1.domain1 and machine1.domain1, at name1"},
              {"mail kim@iisc.ac.in", "mail person1@machine1.domain1"},
              {"[kim@bastion ~]$ ssh bastion", "[person1@machine1 ~]$ ssh machine1"}}) {
            COMPARE_TEXT(hiddenLine(line), hidden);
        }
    }

    void whatAVendorNeedsStays() {
        for (const auto* line :
             {"NVRM: Xid (PCI:0000:3b:00): 79, pid=1, name=python3, GPU has fallen off the bus.",
              "driver 535.104.05, VBIOS 96.00.74.00.01, firmware 28.41.1000, FW version: 10.2.3.4, "
              "libcudnn.so.8.9.2.26",
              "at 10:00:10.123 on 2026-03-02T10:00:10+00:00, 00000000:3B:00.0, serial 1654826000472",
              "GPU-8f2c1a77-0b3e-4c11-9d2a-5e6f7a8b9c0d guid 0xa088c20300000100 on 127.0.0.1",
              "user@1000.service getty@tty1.service rc.local train.py power.draw events.info c10::Error",
              "see https://docs.nvidia.com/deploy/xid-errors/index.html and "
              "/sys/class/infiniband/mlx5_0/ports",
              "/usr/lib/x86_64-linux-gnu/libnccl.so.2 at 380 GB/s, read/write, N/A"}) {
            COMPARE_TEXT(hiddenLine(line), line);
        }
    }

    void commonWordsAreReplacedOnlyWhereTheyAreNames() {
        Imported files{{"messages", syslogOf({"CRON[7]: (admin) CMD (true)", "CRON[7]: (gpu) CMD (true)"})},
                       {"sacct.txt", jobsOf("test", "nccl", "bash")}};
        const auto anonymizer = disguiseOf(files);
        const std::string_view sentence =
            "The NCCL test failed on a GPU: ask an admin to run bash in user space.";
        COMPARE_TEXT(anonymizer(sentence), sentence);
        COMPARE_TEXT(
            anonymizer(std::string_view("sudo: test : TTY=pts/0 ; PWD=/home/gpu ; COMMAND=/bin/test")),
            "sudo: person3 : TTY=pts/0 ; PWD=/home/person2 ; COMMAND=/bin/test");
        COMPARE_TEXT(anonymizer(std::string_view("One user, test, ran the job")),
                     "One user, person3, ran the job");
        COMPARE_TEXT(
            quoted(files, "sacct.txt", 2),
            "7|person3|FAILED|2026-03-02T08:00:00|2026-03-02T09:00:00|host1|jobname1|account1|for name1");
        COMPARE_TEXT(toJson(anonymizer(parseJson(R"({"test":"nccl","component":"gpu","user":"test"})"))),
                     toJson(parseJson(R"({"test":"nccl","component":"gpu","user":"person3"})")));
    }

    void aListingsUserColumnIsLearnt() {
        Imported files{{"sinfo.txt", "REASON               USER      TIMESTAMP           NODELIST\n"
                                     "bad fan, see ticket  tbrandt   2026-03-02T08:15:00 gb004\n"}};
        COMPARE_TEXT(disguiseOf(files)(std::string_view("tbrandt saw a bad fan")), "person1 saw a bad fan");
    }

    void pathsKeepWhatAFileIsAndStayDistinct() {
        Imported files{{"private keys/gb004/dmesg.txt", syslogOf({"a: b"})},
                       {"private keys/zorbix-dmesg.txt", syslogOf({"a: c"})},
                       {"private keys/quux-dmesg.txt", syslogOf({"a: d"})}};
        const auto anonymizer = disguiseOf(files);
        std::set<std::string> hidden;
        for (const auto& source : files.snapshot().sources()) {
            const auto path = anonymizer(files.snapshot().cite({source.id, 1}))["source"].text();
            COMPARE_TEXT(anonymizer(std::string_view(source.path + ":3: skipped")), path + ":3: skipped");
            QVERIFY2(path.ends_with("dmesg.txt") && !contains(path, "keys") && !contains(path, "zorbix"),
                     path.c_str());
            hidden.insert(path);
        }
        QCOMPARE(hidden.size(), 3U);
        COMPARE_TEXT(anonymizer(std::string_view("Its keys in JSON")), "Its keys in JSON");
    }

    void theFolderAboveTheInputsIsReplacedWhole() {
        const Scratch scratch;
        Workbench workbench;
        Progress progress;
        const auto file = scratch.put("data/logs/messages", syslogOf({"a: b"}));
        workbench.import(std::array{file}, {}, progress);
        COMPARE_TEXT(report::Anonymizer(workbench.ask({}, {}))(std::string_view(file.string())),
                     "folder1/logs/messages");
    }

    void theKeyHasOnePseudonymForEachNameWhateverTheOrderOfImports() {
        const Files::value_type log{"messages", syslogOf({"CRON[7]: (zoe) CMD (ping 10.0.0.9)"})};
        const Files::value_type jobs{"sacct.txt", jobsOf("zoe", "wing flutter", "fluids")};
        for (const auto& [first, second] : {std::pair(log, jobs), std::pair(jobs, log)}) {
            Imported files{first};
            files.add({second});
            std::string key;
            const auto rows = disguiseOf(files).key().records();
            for (const auto& row : rows.items()) {
                key += row["pseudonym"].text().starts_with("name") || row["name"].text().starts_with('/')
                           ? ""
                           : row["pseudonym"].text() + "=" + row["name"].text() + ";";
            }
            COMPARE_TEXT(key,
                         "host1=gb004;person1=zoe;account1=fluids;jobname1=wing flutter;address1=10.0.0.9;");
        }
    }

    void aHostlistsPrefixIsReplacedWhereItsHostsCannotBeTold() {
        Imported files{
            {"g.csv",
             "hostname,gpu0_gflops\nzgpu02,1000000\nzr1-n07,1000000\nfab01,1000000\ngpu01,1000000\n"}};
        const auto anonymizer = disguiseOf(files);
        for (const std::string_view list :
             {"zgpu[<*>,<*>]", "zgpu[<*>]", "zgpu[02,<*>]", "zgpu<*>[<*>,<*>]", "zgpu[90-91]",
              "zr<*>-n[<*>,<*>]", "zr[<*>]-n[<*>,<*>]", "fab[<*>,<*>]"}) {
            COMPARE_TEXT(anonymizer(std::string_view(fmt::format("Nodes {} down", list))),
                         "Nodes host[<*>] down");
        }
        COMPARE_TEXT(anonymizer(std::string_view("zgpu[<*>,<*>,…")), "host[<*>]…");
        const std::string_view others = "GPU[<*>] sshd[<*>] lanes[<*>,<*>]";
        COMPARE_TEXT(anonymizer(others), others);
    }

    void aJobsNameIsReplacedAsTheKernelCutsIt() {
        const auto hidden = [](std::string_view job, std::string_view text) {
            Imported files{{"sacct.txt", jobsOf("zoe", job, "fluids")}};
            return disguiseOf(files)(text);
        };
        COMPARE_TEXT(hidden("drugx_finetune_v2",
                            "name=drugx_finetune_, process 4 (drugx_finetune_) "
                            "drugx_finetune_[4]: segfault, task drugx_finetune_:4 blocked"),
                     "name=jobname1, process 4 (jobname1) jobname1[4]: segfault, task jobname1:4 blocked");
        COMPARE_TEXT(hidden("./drugx_sweep_1234567", "name=drugx_sweep_123, name=drugx_sweep_<*>,"),
                     "name=jobname1, name=jobname<*>,");
        COMPARE_TEXT(hidden("all_reduce_perf_zorbix", "name=all_reduce_perf,"), "name=all_reduce_perf,");
    }

    void theArgumentsOfLoggedCommandsAreReplaced() {
        for (const auto& [line, hidden] :
             {std::pair{"COMMAND=/bin/su wgarcia", "COMMAND=/bin/su person1"},
              {"COMMAND=/usr/bin/passwd -l mark", "COMMAND=/usr/bin/passwd -l person1"},
              {"COMMAND=/usr/bin/pkill -u tberg", "COMMAND=/usr/bin/pkill -u person1"},
              {"COMMAND=/sbin/usermod -aG docker lrossi", "COMMAND=/sbin/usermod -aG docker person1"},
              {"COMMAND=/sbin/usermod -aG genomix lrossi", "COMMAND=/sbin/usermod -aG name1 person1"},
              {"COMMAND=/bin/su root -c reboot", "COMMAND=/bin/su root -c reboot"},
              {"COMMAND=/bin/chown wgarcia:genomix /tmp", "COMMAND=/bin/chown person1:account1 /tmp"},
              {"[COMMAND=/usr/bin/ssh zbastion]", "[COMMAND=/usr/bin/ssh machine1]"},
              {"(root) CMD (rsync -a /data zarchive:/data)", "(root) CMD (rsync -a /data machine1:/data)"},
              {"(root) CMD (dmesg -T|mailx --cc=hlund 2>&1)", "(root) CMD (dmesg -T|mailx --cc=name1 2>&1)"},
              {R"(argc=3 a0="quota" a1="-vs" a2="hlund")", R"(argc=3 a0="quota" a1="-vs" a2="name1")"},
              {"does not read the output of: w; finger hlund",
               "does not read the output of: w; finger name1"},
              {R"(argc=<*> <*>="quota" <*>="hlund")", R"(argc=<*> <*>="quota" <*>="name?")"},
              {R"(argc=3 a0="ipmitool" a1="-U" a2="hlund")", R"(argc=3 a0="ipmitool" a1="-U" a2="name1")"},
              {"proctitle=737500686C756E64", "proctitle=(encoded)"},
              {"add 'lrossi' to group 'genomix'", "add 'person1' to group 'account1'"}}) {
            COMPARE_TEXT(hiddenLine(line), hidden);
        }
        for (const auto* line :
             {"COMMAND=/usr/bin/nvidia-smi --query-remapped-rows=remapped_rows.uncorrectable -i 3",
              "COMMAND=/usr/bin/timeout 5 mlxlink -d mlx5_0 --show_fec", "COMMAND=/sbin/rmmod nvidia_peermem",
              "COMMAND=/usr/bin/apt purge nvidia-prime",
              "COMMAND=/usr/bin/systemctl restart nvidia-fabricmanager",
              "COMMAND=/bin/grep GPU-af2c1a77-cb3e-4c11-9d2a-5e6f7a8b9c0d /var/log/kern.log"}) {
            COMPARE_TEXT(hiddenLine(line), line);
        }
    }

    void serversAndFileSystemsAreReplaced() {
        for (const auto& [line, hidden] :
             {std::pair{"persistent connection to host:zdbd01:6819: No route",
                        "persistent connection to host:machine1:6819: No route"},
              {"Node 10.3.0.7 (zess01-ib) is being expelled", "Node address1 (machine1) is being expelled"},
              {"Close connection to 10.3.0.7 zess01. Attempting",
               "Close connection to address1 machine1. Attempting"},
              {"zorgfs-OST0003-osc-ffff8800: zorgfs-MDT<*>",
               "filesystem1-OST0003-osc-ffff8800: filesystem1-MDT<*>"},
              {"scratch-MDT0000-lwp-OST0003: lost", "scratch-MDT0000-lwp-OST0003: lost"}}) {
            COMPARE_TEXT(hiddenLine(line), hidden);
        }
    }

    void theNamesOfSectionsStay() {
        Imported files{{"messages", syslogOf({"a: b"})}};
        const auto hidden = [&](const std::string& name) {
            return disguiseOf(files)(parseJson(fmt::format(R"({{"source":"all.txt/{}"}})", name)))["source"]
                .text();
        };
        for (const std::string name :
             {"nvidia-smi nvlink --errorcounters (report 2)", "nvidia-imex.log", "journalctl -b -1",
              "nvidia-smi --query-gpu=clocks_throttle_reasons.sw", "nvidia-smi -q -d ECC",
              "mlxlink -d mlx5_0 --show_fec", "lspci -vvv"}) {
            COMPARE_TEXT(hidden(name), "all.txt/" + name);
        }
        for (const auto* name :
             {"ipmitool -H zorbix sel", "dmesg - zorbix.txt", "ssh zorbix dmesg -T", "dmesg --file=zorbix"}) {
            QVERIFY2(!contains(hidden(name), "zorbix"), name);
        }
    }

    void aColumnOfPeopleIsKnownByItsHeadingsLastWord() {
        Imported files{
            {"g.csv", "hostname,gpu0_gflops,Asset owner,Customer part\ngb001,1000000,wgarcia,MCX75310\n"}};
        COMPARE_TEXT(disguiseOf(files)(std::string_view("row wgarcia, MCX75310")), "row person1, MCX75310");
    }

    void groupsThatAreNamesAreReplaced() {
        Imported files{{"racks.csv", "node,rack,asset owner,contact,pdu,site\n"
                                     "gb001,r1,wgarcia,hlund@zorg.edu,10.1.2.3,dc1.zorg.edu\n"
                                     "gb002,r1,wgarcia,hlund@zorg.edu,10.1.2.3,dc1.zorg.edu\n"
                                     "gb003,r2,Marta Kowal,tberg,10.1.2.4,dc2.zorg.edu\n"
                                     "gb004,r2,Marta Kowal,tberg,10.1.2.4,dc2.zorg.edu\n"}};
        const auto anonymizer = disguiseOf(files);
        std::set<std::string> hidden;
        for (const auto& group : files.snapshot().topology().groups()) {
            hidden.insert(anonymizer(std::string_view(group.name)));
        }
        COMPARE_TEXT(join(std::vector(hidden.begin(), hidden.end()), " "),
                     "address1 address2 machine1.domain1 machine2.domain1 person1 person2@domain1 person3 "
                     "person4 r1 r2");
    }

    void aTitleChangesNoOtherPseudonym() {
        Imported files{{"messages", syslogOf({"CRON[7]: (zoe) CMD (true)"})}};
        const std::string_view title = "zoe for user adam";
        COMPARE_TEXT(report::Anonymizer(files.ask(), title)(title), "person1 for user person2");
    }
};

FAULTLINE_TEST(PseudonymsTest)

} // namespace faultline::testing

#include "pseudonyms_test.moc"


#include "core/base/text.h"
#include "tests/support/log_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <thread>

namespace faultline::testing {

using namespace std::string_literals;

class LogFormatsTest : public QObject {
    Q_OBJECT

private slots:

    void readsOneLineOfEachDialect_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* line, const char* format, const char* expected) {
            QTest::newRow(name) << line << format << expected;
        };
        row("RFC 3164", "Mar  1 04:05:06 n1 sshd[7]: hello", "syslog",
            "2026-03-01T04:05:06Z n1 info sshd: hello");
        row("with a priority", "<35>Mar 11 04:05:06 n1 su: hello", "syslog",
            "2026-03-11T04:05:06Z n1 error su: hello");
        row("RFC 5424", "<164>1 2026-03-01T04:05:06.25+01:00 n1 app 12 ID4 [x@1 a=\"] \\\" b\"][y@2] hello",
            "syslog", "2026-03-01T03:05:06.25Z n1 warning app: hello");
        row("RFC 5424, bare", "<14>1 2026-03-01T04:05:06Z n1 app - - - hello", "syslog",
            "2026-03-01T04:05:06Z n1 info app: hello");
        row("rsyslog's ISO form", "2026-03-01T04:05:06.000123-05:00 n1 kernel: [  12.500000] hello", "syslog",
            "2026-03-01T09:05:06.000123Z n1 info kernel: hello");
        row("short-iso", "2026-03-01T04:05:06+0530 n1 systemd[1]: hello", "syslog",
            "2026-02-28T22:35:06Z n1 info systemd: hello");
        row("short-precise", "Mar 01 04:05:06.500000 n1 systemd[1]: hello", "syslog",
            "2026-03-01T04:05:06.5Z n1 info systemd: hello");
        row("short-full", "Sun 2026-03-01 04:05:06 UTC n1 systemd[1]: hello", "syslog",
            "2026-03-01T04:05:06Z n1 info systemd: hello");
        row("short-unix", "1772337906.500000 n1 systemd[1]: hello", "syslog",
            "2026-03-01T04:05:06.5Z n1 info systemd: hello");
        row("short-monotonic", "[   12.500000] n1 systemd[1]: hello", "syslog", "- n1 info systemd: hello");
        row("in German", "Mär 01 04:05:06 n1 cron[1]: hello", "syslog",
            "2026-03-01T04:05:06Z n1 info cron: hello");
        row("through a relay", "Mar  1 04:05:06 src@n1/10.0.0.1 su: hello", "syslog",
            "2026-03-01T04:05:06Z n1 info su: hello");
        row("from an IPv6 address", "Mar  1 04:05:06 2001:db8::1 su: hello", "syslog",
            "2026-03-01T04:05:06Z 2001:db8::1 info su: hello");
        row("with its level first", "Mar  1 04:05:06 <kern.crit> n1 su: hello", "syslog",
            "2026-03-01T04:05:06Z n1 critical su: hello");
        row("with its year first", "2025 Mar  1 04:05:06 n1 su: hello", "syslog",
            "2025-03-01T04:05:06Z n1 info su: hello");
        row("with a short offset", "Sun 2026-03-01 12:05:06 +08 n1 su[1]: hello", "syslog",
            "2026-03-01T04:05:06Z n1 info su: hello");
        row("from grep", "/var/log/messages:Mar  1 04:05:06 n1 su: hello", "syslog",
            "2026-03-01T04:05:06Z n1 info su: hello");
        row("a console", "2026-03-01T04:05:06-06:00 c0-0c0s1n2 hello there", "syslog",
            "2026-03-01T10:05:06Z c0-0c0s1n2 info hello there");
        row("a sentence is no host", "2026-03-01T04:05:06Z Connection lost: hello", "log",
            "2026-03-01T04:05:06Z - info Connection lost: hello");
        row("an old SEL", "2 | 03/21/2026 | 04:05:06 | Memory #0x01 | Uncorrectable ECC", "ipmi-sel",
            "2026-03-21T04:05:06Z - critical sel: Memory #<*> | Uncorrectable ECC");
        row("BusyBox", "Mar  1 04:05:06 n1 daemon.err ntpd[1]: hello", "syslog",
            "2026-03-01T04:05:06Z n1 error ntpd: hello");
        row("journal JSON",
            "{\"__REALTIME_TIMESTAMP\":\"1772337906000001\",\"_HOSTNAME\":\"n1\",\"PRIORITY\":\"2\",\"_"
            "COMM\":\"sh\",\"MESSAGE\":[104,101,108,108,111]}",
            "journal-json", "2026-03-01T04:05:06.000001Z n1 critical sh: hello");
        row("dmesg", "[    5.123456] usb usb1: hello", "dmesg", "- - info kernel: usb usb<*>: hello");
        row("dmesg -r", "<3>[    5.123456][ T12] hello", "dmesg", "- - error kernel: hello");
        row("dmesg -T", "[Sun Mar  1 04:05:06 2026] hello", "dmesg",
            "2026-03-01T04:05:06Z - info kernel: hello");
        row("dmesg -T -d", "[Sun Mar  1 04:05:06 2026 <    0.000100>] hello", "dmesg",
            "2026-03-01T04:05:06Z - info kernel: hello");
        row("dmesg -x", "kern  :notice: [    5.123456] hello", "dmesg", "- - notice kernel: hello");
        row("dmesg iso", "2026-03-01T04:05:06,000001+01:00 ata1 link: hello", "dmesg",
            "2026-03-01T03:05:06.000001Z - info kernel: ata<*> link: hello");
        row("dmesg -e", "[Mar 1 04:05] hello", "dmesg", "2026-03-01T04:05:00Z - info kernel: hello");
        row("kmsg", "4,12,5123456,-,caller=T1;hello", "dmesg", "- - warning kernel: hello");
        row("pdsh dmesg", "n1: [Sun Mar  1 04:05:06 2026] hello", "dmesg",
            "2026-03-01T04:05:06Z n1 info kernel: hello");
        row("slurmctld", "[2026-03-01T04:05:06.789] error: Nodes n1 not responding", "slurmctld",
            "2026-03-01T04:05:06.789Z - warning slurm: error: Nodes n<*> not responding");
        row("slurmd", "[2026-03-01T04:05:06.789] [7.batch] debug2: hello", "slurmd",
            "2026-03-01T04:05:06.789Z - debug slurm: [<*>.batch] debug<*>: hello");
        row("BlueGene",
            "- 1772337906 2026.02.28 R01-M0-N1 2026-02-28-20.05.06.000250 R01-M0-N1 RAS APP FATAL hello",
            "bluegene", "2026-03-01T04:05:06.00025Z R01-M0-N1 critical APP: hello");
        row("Thunderbird", "- 1772337906 2026.02.28 n1 Feb 28 20:05:06 n1/n1 ntpd[3]: hello", "thunderbird",
            "2026-03-01T04:05:06Z n1 info ntpd: hello");
        row("LANL", "12 node-1 node status 1772337906 1 hello", "lanl-hpc",
            "2026-03-01T04:05:06Z node-1 info node: hello");
        row("SEL", "  1a | 03/21/2026 | 04:05:06 | Button | Pressed | Asserted", "ipmi-sel",
            "2026-03-21T04:05:06Z - info sel: Button | Pressed | Asserted");
        row("SEL, day first", "1 | 21.03.2026 | 04:05:06 PM UTC | Button | Pressed | Asserted", "ipmi-sel",
            "2026-03-21T16:05:06Z - info sel: Button | Pressed | Asserted");
        row("SEL before its clock", "1 |  Pre-Init  |0000000085| Button | Pressed | Asserted", "ipmi-sel",
            "- - info sel: Button | Pressed | Asserted");
        row("an application", "2026-03-01 04:05:06,250 [main] ERROR pool: hello", "log",
            "2026-03-01T04:05:06.25Z - error pool: hello");
        row("the fabric manager", "[Mar 01 2026 04:05:06] [WARNING] [tid 8] hello", "log",
            "2026-03-01T04:05:06Z - warning hello");
    }

    void readsOneLineOfEachDialect() {
        QFETCH(QString, line);
        QFETCH(QString, format);
        QFETCH(QString, expected);
        Imported input({{"messages", line.toStdString() + "\n"}}, {.year = 2026});
        COMPARE_TEXT(input.source().format, format.toStdString());
        const auto log = logOf(input);
        COMPARE_TEXT(column(*log, "time node severity template"), expected.toStdString());
    }

    void relativeTimesCountFromTheLineBefore() {
        Imported input({{"dmesg", "[Mar 1 04:05] a\n[  +1.500000] b\n[  +0.250000] c\n"}}, {.year = 2026});
        COMPARE_TEXT(column(*logOf(input), "clock"), "04:05:00, 04:05:01.5, 04:05:01.75");
    }

    void aMessageOfSeveralLinesStaysTogether() {
        Imported input({{"a", "2026-03-01T00:00:05Z n1 app[1]: Traceback:\n  File "
                              "x\nValueError\n2026-03-01T00:00:01Z n2 app[1]: early\n"},
                        {"b", "2026-03-01T00:00:05Z n3 app[1]: same moment\n"}});
        COMPARE_TEXT(column(*logOf(input), "place node"), "a:4 n2, a:1 n1, a:2 n1, a:3 n1, b:1 n3");
        VERIFY_CONTAINS(input.warnings("a"), "a:3: has no time");
    }

    void linesInEqualLinesOutAcrossBlocks() {
        std::string text = "-- Logs begin --\n";
        for (int line = 0; line < 20'000; ++line) {
            text += fmt::format("2026-03-01T00:00:00.{:06}Z n{} app[1]: caf\xE9 {}  \r\n{}", line, line % 7,
                                line, line % 5 == 0 ? "\tmore\n\n" : "");
        }
        Imported input({{"messages.gz", archiveOf({{"messages", text}}, "raw", "gzip")}});
        const auto log = logOf(input);
        // The heading has no time, and so comes last.
        QVERIFY(allText(*log) == text.substr(17) + text.substr(0, 17));
        QCOMPARE(log->nodesInOrder.size(), 7U);
        for (LogRow row = 1; row + 1 < log->size(); ++row) {
            QVERIFY(!log->kind(row).continues || log->node(row) == log->node(row - 1));
        }
    }

    void aCutGzipKeepsWhatCameBefore() {
        const auto text = syslogOf(30'000);
        const auto whole = archiveOf({{"messages", text}}, "raw", "gzip");
        Imported input({{"messages.gz", whole.substr(0, whole.size() / 2)}});
        QCOMPARE(input.source().status, SourceStatus::partial);
        VERIFY_CONTAINS(input.warnings(), "cut short");
        const auto kept = allText(*logOf(input));
        QVERIFY(kept.size() > text.size() / 3 && text.starts_with(kept));
    }

    void junkIsKeptAndCountedAndHidesNoLine() {
        const auto text = "2026-03-01T00:00:01Z n1 a[1]: one\n\x01\x02\xFF\x00junk\n"s +
                          std::string(5000, '\0') + "2026-03-01T00:00:03Z n2 a[1]: after the crash\n";
        Imported input({{"messages", text}});
        QCOMPARE(input.source().status, SourceStatus::partial);
        QCOMPARE(input.source().skippedLines, 1U);
        VERIFY_CONTAINS(input.warnings(), "messages:2: not text");
        VERIFY_CONTAINS(input.warnings(), "messages:3: holds bytes that are not text");
        COMPARE_TEXT(column(*logOf(input), "clock node"), "00:00:01 n1, 00:00:01 n1, 00:00:03 n2");
        QVERIFY(allText(*logOf(input)) == text);
    }

    void theLineAfterACrashsZerosIsTheOneThatCounts() {
        Imported input(
            {{"messages", std::string(600'000, '\0') + syslogOf(1) + "2026-03-01T00:00:01Z n1 a[1]: cu" +
                              std::string(50, '\0') + syslogLine(60, "n2", "a[1]: boot")}});
        COMPARE_TEXT(column(*logOf(input), "clock node"), "00:00:00 n1, 00:01:00 n2");
    }

    void untaggedLinesKeepTheirHostsAndARemarkIsNoPartOfAFault() {
        const std::string repeated = "Mar  1 00:00:02 head last message repeated 2 times\n";
        Imported input(
            {{"gb7/syslog", "Mar  1 00:00:01 head kernel: Kernel panic - not syncing: x\n-- Boot 4f2a --\n" +
                                repeated + repeated + repeated}});
        COMPARE_TEXT(column(*logOf(input), "node severity"),
                     "head critical, - info, head info, head info, head info");
    }

    void coloursAreNoJunk() {
        Imported input({{"messages", "\x1B[0;1m2026-03-01T00:00:01Z n1 a[1]: \x1B[31mred\x1B[0m\n"}});
        COMPARE_TEXT(input.warnings() + column(*logOf(input), "node template"), "n1 a: red");
    }

    void aLineOfTenMegabytesIsOneLine() {
        const auto text = syslogOf(2) + "2026-03-02T00:00:00Z n1 a[1]: big " +
                          std::string(std::size_t{10} << 20U, 'x') + "\n2026-03-03T00:00:00Z n1 a[1]: end\n";
        Imported input({{"messages", text}});
        QCOMPARE(logOf(input)->size(), 4U);
        QVERIFY(allText(*logOf(input)) == text);
    }

    void aCancelledImportLeavesTheCaseAsItWas() {
        Imported input({{"first", syslogOf(10)}});
        const auto path = input.scratch.put("messages", syslogOf(400'000));
        Progress progress;
        const std::jthread watcher([&](const std::stop_token& stop) {
            while (progress.fraction() < 0.1 && !stop.stop_requested()) {
                std::this_thread::yield();
            }
            progress.cancel();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, input.workbench.import(std::array{path}, {}, progress));
        input.add({{"topology.csv", rackTable(1, 1)}});
        QCOMPARE(input.snapshot().sources().size(), 2U);
        QCOMPARE(logOf(input)->size(), 10U);
    }

    void aTableWithTimesFirstStaysATable() {
        Imported input(
            {{"a.tsv", "time node bandwidth\n2026-03-01T00:00:00Z alpha 5\n2026-03-01T00:00:00Z beta 6\n"}});
        COMPARE_TEXT(input.readings("bandwidth"), "alpha=5 beta=6");
    }

    void aSyslogThatQuotesNcclStaysASyslog() {
        Imported input(
            {{"messages",
              syslogOf(5) + "2026-03-02T00:00:00Z n1 train[4]: n1:4:4 [0] NCCL INFO Bootstrap\n"}});
        COMPARE_TEXT(input.source().format, "syslog");
    }

    void aPathNamesTheNodeOfALogThatDoesNot() {
        const auto line = [](int second) {
            return fmt::format("[Sun Mar  1 04:05:0{} 2026] hello\n", second);
        };
        Imported input({{"gb001/var/log/dmesg", line(1)},
                        {"gb002/dmesg.txt", line(1)},
                        {"logs/dmesg-gb003.2026-03-01.log", line(2)},
                        {"gb004_dmesg_T.txt", line(3)},
                        {"logs/dmesg_xid79.log", line(4)},
                        {"gb005/messages", "2026-03-01T04:05:05Z localhost a[1]: b\n"}});
        COMPARE_TEXT(column(*logOf(input), "node"), "gb001, gb002, gb003, gb004, -, gb005");
        VERIFY_CONTAINS(input.warnings("gb002/dmesg.txt"), "taken for gb002's by its path");
        VERIFY_CONTAINS(input.warnings("xid79.log"), "--host names one");

        Imported named({{"gb001/dmesg", line(1)}}, {.host = "other"});
        COMPARE_TEXT(column(*logOf(named), "node"), "other");
    }

    void aNodeIsOneAcrossSpellingsAndAliases() {
        const auto lines = [](std::initializer_list<const char*> hosts) {
            std::string text;
            for (const auto* host : hosts) {
                text += fmt::format("2026-03-01T00:00:00Z {} a[1]: b\n", host);
            }
            return text;
        };
        Imported input({{"messages", lines({"n1", "N1.lab.org", "10.0.0.1", "n1-ib", "n2.east.org",
                                            "n2.west.org", "10.0.0.2", "bmc7", "shared"})},
                        {"hosts", "127.0.0.1 localhost n1\n10.0.0.1 n1.lab.org n1\n"},
                        {"aliases.csv", "node,alias\nn1,n1-ib\nn1,shared\nn3,shared\n"}});
        COMPARE_TEXT(column(*logOf(input), "node"),
                     "n1, n1, n1, n1, n2.east.org, n2.west.org, 10.0.0.2, bmc7, shared");
        VERIFY_CONTAINS(input.snapshot().remarks().at(0).text.text(), "several nodes are not used: shared");
        VERIFY_CONTAINS(column(*logOf(input, {"nodes.aliases=bmc7=n1"}), "node"), "10.0.0.2, n1, shared");
        VERIFY_REFUSES(input.ask({"nodes.aliases=bmc7"}), "ALIAS=NODE");
    }

    void aUsersOwnFormatIsReadAndTravelsWithItsSource() {
        const ReadOptions options{
            .patterns = {{"other", "(?P<time>never)"},
                         {"pdu", "(?P<host>\\w+)#(?P<time>[\\d/ .]+)#(?P<severity>\\w+)#(?P<message>.*)",
                          "%d/%m/%y %H.%M"}}};
        Imported input({{"pdu.txt", "n1#01/03/26 04.05#WARN#outlet 3 off\n"}}, options);
        COMPARE_TEXT(input.source().format, "pdu");
        COMPARE_TEXT(column(*logOf(input), "time node severity template"),
                     "2026-03-01T04:05:00Z n1 warning outlet <*> off");

        Progress progress;
        input.workbench.readAgain(
            std::array{input.source()}, [](ReadOptions& own) { own.zone = "+02:00"; }, progress);
        COMPARE_TEXT(column(*logOf(input), "time"), "2026-03-01T02:05:00Z");
    }
};

FAULTLINE_TEST(LogFormatsTest)

} // namespace faultline::testing

#include "log_formats_test.moc"

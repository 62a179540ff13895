#include "core/base/text.h"
#include "tests/support/log_samples.h"
#include "tests/support/records_text.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <map>

namespace faultline::testing {

class OrdinaryFormsTest : public QObject {
    Q_OBJECT

    static std::string eachLine(std::string_view text, std::string_view before, std::string_view after) {
        std::string changed;
        for (const auto line : split(text.substr(0, text.size() - 1), '\n')) {
            changed.append(before).append(line).append(after);
        }
        return changed;
    }

    static std::string under(std::string_view hosts, std::string_view text) {
        return fmt::format("---------------\n{}\n---------------\n{}", hosts, text);
    }

    static std::map<std::string, std::string> formsOf(const std::string& text) {
        std::string wide = "\xFE\xFF";
        for (const char c : eachLine(text, "", "\r\n")) {
            wide += {'\0', c};
        }
        return {{"clean", text},
                {"crlf", eachLine(text, "", "\r\n")},
                {"cr", eachLine(text, "", "\r")},
                {"mark", "\xEF\xBB\xBF" + text},
                {"utf-16", wide},
                {"no last line end", text.substr(0, text.size() - 1)},
                {"colours", eachLine(text, "\x1B[32m", "\x1B[0m\n")},
                {"red hat prompt", "[root@n1 ~]# cat out\n" + text + "[root@n1 ~]# "},
                {"debian prompt", "(venv) \x1B[01;32mada@n1\x1B[00m:~/runs$ cat out | tail\n" + text +
                                      "ada@n1:~/runs$ exit\n"},
                {"pdsh", eachLine(text, "n1: ", "\n")},
                {"clush -b", "$ clush -b -w n1 cat out\n" + under("n1", text)}};
    }

    /// All that was read, but for lines off the clock.
    static std::string contentOf(Imported& input) {
        auto text = input.readings("gemm") + input.readings("mem-bw") + input.places("rack") +
                    input.places("switch") + jobLines(input);
        for (const auto& run : input.snapshot().records().ncclRuns) {
            text += fmt::format("{} {} {}", run.collective, run.ranks, run.rows.back().inPlace.value());
        }
        const auto lines = column(*logOf(input), "clock node signature");
        return text + lines.substr(0, lines.find(", -"));
    }

private slots:
    void everyFormOfAFileSaysTheSame_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QByteArray>("expected");
        const auto add = [](const char* format, const std::string& text, const char* expected) {
            QTest::newRow(format) << QByteArray::fromStdString(text) << QByteArray(expected);
        };
        add("gemm", "hostname,gpu0_tflops,gpu1_tflops\nn1,1850,1851\nn2,1700,1852\n",
            "n1:0=1850 n1:1=1851 n2:0=1700 n2:1=1852");
        add("superbench",
            "{\"node\": \"n1\", \"mem-bw/return_code\": 0, \"mem-bw\": 25}\n{\"node\": \"n2\", "
            "\"mem-bw/return_code\": 0, \"mem-bw\": 24}\n",
            "n1=25 n2=24");
        add("nccl", NcclSample{"n[1-2]", 900}.text(), "all_reduce 8 900");
        add("topology", rackTable(2, 1), "n1=r1 n2=r2");
        add("slurm-topology", "SwitchName=s1 Nodes=n[1-2]\nSwitchName=s2 Nodes=n3\n", "n1=s1 n2=s1 n3=s2");
        add("sacct",
            "JobID|User|State|Start|End|NodeList\n7|ada|FAILED|2026-03-01T10:00:00|2026-03-01T11:00:00|n[1-2]"
            "\n",
            "7 ada FAILED 01 10:00..01 11:00 n[1-2]");
        add("syslog", syslogOf(2), "00:00:00 n1 -, 00:00:01 n2 -");
        add("dmesg",
            "[Sun Mar  1 04:05:06 2026] eth0: link up\n[Sun Mar  1 04:05:07 2026] NVRM: Xid "
            "(PCI:0000:1b:00): 79, GPU has fallen off the bus.\n",
            "04:05:06 n1 -, 04:05:07 n1 xid-79");
        add("journal-json",
            "{\"__REALTIME_TIMESTAMP\":\"1772337906000000\",\"_HOSTNAME\":\"n2\",\"MESSAGE\":\"hello\"}\n{\"_"
            "_REALTIME_TIMESTAMP\":\"1772337907000000\",\"_HOSTNAME\":\"n2\",\"MESSAGE\":\"again\"}\n",
            "04:05:06 n2 -, 04:05:07 n2 -");
        add("log",
            "[Mar 01 2026 04:05:06] [INFO] [tid 7] fabric is ready\n[Mar 01 2026 04:05:07] [INFO] [tid 7] "
            "all is well\n",
            "04:05:06 n1 -, 04:05:07 n1 -");
    }
    void everyFormOfAFileSaysTheSame() {
        QFETCH(const QByteArray, text);
        QFETCH(const QByteArray, expected);
        for (const auto& [form, bytes] : formsOf(text.toStdString())) {
            Imported input({{"n1/out", bytes}});
            COMPARE_TEXT(fmt::format("{}: {} {} {}", form, input.source().format,
                                     termOf(input.source().status).key, trim(contentOf(input))),
                         fmt::format("{}: {} ok {}", form, QTest::currentDataTag(), expected.toStdString()));
        }
    }

    void aBannerNamesTheNodeOfItsLinesAcrossBlocks() {
        std::string boot;
        for (int line = 0; line < 9'000; ++line) {
            boot += fmt::format("[{:5}.000000] eth0: something happened\n", line);
        }
        Imported input({{"n9/out", under("n1", boot) + under("n2", boot) + under("n[3-4] (2)", boot)}});
        std::map<std::string, int> lines;
        const auto nodes = column(*logOf(input), "node");
        for (const auto node : split(nodes, ',')) {
            ++lines[std::string(trim(node))];
        }
        QVERIFY(lines == (std::map<std::string, int>{{"n1", 9'000}, {"n2", 9'000}, {"-", 9'009}}));
        VERIFY_CONTAINS(input.warnings(), "out:18010: stands under a banner of several nodes");
    }

    void aPromptIsNoPartOfTheFaultBeforeIt() {
        Imported input({{"a", syslogLine(0, "n1", "kernel: NVRM: Xid (PCI:0000:1b:00): 79, gone") +
                                  "[root@n1 ~]# exit\n"}});
        COMPARE_TEXT(column(*logOf(input), "clock signature"), "00:00:00 xid-79, - -");
    }

    void severalNodesTablesWithoutANodeColumnAreNotMixed() {
        Imported input({{"a", "n1: gpu,tflops\nn1: 0,1850\nn2: gpu,tflops\nn2: 0,1700\n"}}, {.host = "n1"});
        QVERIFY(!contains(input.readings("gemm"), "n1:0=1700"));
    }

    void dmesgsJsonGivesALineForEachRecord() {
        const std::string open = "{\n   \"dmesg\": [\n      {\n         \"pri\": 6,\n         \"time\":     "
                                 "1.500000,\n         \"msg\": \"eth0: \\\"up\\\"\"\n"
                                 "      },{\n         \"fac\": \"kern\",\n         \"pri\": \"err\",\n       "
                                 "  \"time\": 12.250000,\n         \"msg\": \"nvme0: odd\"\n";
        for (const auto& text : {open + "      }\n   ]\n}\n", open}) {
            Imported input({{"n1/k.json", text}});
            Progress progress;
            for (int reading = 0; reading < 2; ++reading) {
                const auto log = logOf(input, {"clock.k.json.boot=2026-03-01 04:00"});
                COMPARE_TEXT(column(*log, "clock node severity"), "04:00:01.5 n1 info, 04:00:12.25 n1 error");
                VERIFY_CONTAINS(allText(*log), "eth0: \"up\"\n");
                input.workbench.readAgain(
                    std::array{input.source()}, [](ReadOptions& options) { options.format = "dmesg-json"; },
                    progress);
            }
        }
    }

    void ipmitoolsCommasSayWhatItsBarsDo() {
        Imported bars(
            {{"n1/sel", "  1a | 03/14/2026 | 04:05:06 | Memory #0x53 | Uncorrectable ECC | Asserted\n  1b |  "
                        "Pre-Init  |0000000012| Power Unit #0x01 | Power off/down | Asserted\n"}});
        Imported commas({{"n1/sel", "1a,03/14/2026,04:05:06,Memory #0x53,Uncorrectable ECC,Asserted\n1b, "
                                    "Pre-Init ,0000000012,Power Unit #0x01,Power off/down,Asserted\n"}});
        COMPARE_TEXT(column(*logOf(commas), "time node"), "2026-03-14T04:05:06Z n1, - n1");
        COMPARE_TEXT(column(*logOf(commas), "signature template"),
                     column(*logOf(bars), "signature template"));

        Imported sensors({{"n1/sdr", "Timestamp: 2026-03-01 04:05:06 UTC\nCPU Temp,29,degrees "
                                     "C,ok\nFAN4,,,ns\nFAN2,42h,ok,29.2,3500 RPM\nPS1 "
                                     "Status,C8h,ok,10.1,Presence detected, Failure detected\n"}});
        COMPARE_TEXT(fmt::format("{} {} {}", sensors.source().format, sensors.source().records,
                                 sensors.source().skippedLines),
                     "ipmi-sdr 2 0");
        COMPARE_TEXT(
            Imported({{"a", "node,power,unit,state\nn1,400,Watts,ok\nn2,410,Watts,ok\nn3,390,Watts,ok\n"}})
                .source()
                .format,
            "table");
    }

    void windows1252IsQuotedAsUtf8() {
        Imported input({{"a", "node;rack\nn1;Baie \xE9t\xE9\n"}});
        COMPARE_TEXT(input.places("rack"), "n1=Baie été");
    }

    void aTimeInTheSkippedHourIsTheMomentOfTheChange() {
        Imported input({{"a", "Mar 29 01:59:59 n1 cron[1]: a\nMar 29 02:00:00 n1 cron[1]: b\nMar 29 03:00:01 "
                              "n1 cron[1]: c\n"}},
                       {.zone = "Europe/Paris", .year = 2026});
        COMPARE_TEXT(column(*logOf(input), "clock"), "00:59:59, 01:00:00, 01:00:01");
    }

    void theLaptopsLocaleZoneAndPathsChangeNothing() {
        const Scratch scratch;
        scratch.put("mes données/été 1.csv", "node,score\nn1,1850.5\n");
        scratch.put("mes données/journal é", "2026-03-01 04:05:06 n1 cron[1]: INFO tick\n");
        for (const auto& [language, charset] :
             {std::pair("de_DE", "UTF-8"), {"tr_TR", "UTF-8"}, {"fr_FR", "ISO-8859-1"}}) {
            const auto locale = fmt::format("{}.{}", language, charset);
            QVERIFY2(runCommand("localedef", {"-i", language, "-f", charset, scratch / locale}).status == 0,
                     "it needs the package locales");
            const auto inLocale = [&](const std::string& program, std::vector<std::string> arguments) {
                arguments.insert(arguments.begin(), {"LOCPATH=" + scratch.path().string(), "LC_ALL=" + locale,
                                                     "TZ=Asia/Kathmandu", program});
                return runCommand("env", arguments, {}, scratch.path());
            };
            const auto run = [&](const std::vector<std::string>& arguments) {
                return inLocale(programPath(), arguments);
            };
            COMPARE_TEXT(inLocale("locale", {"decimal_point"}).out, ",\n");
            const auto name = fmt::format("mon cas é {}.faultline", locale);
            QCOMPARE(run({"import", name, "mes données"}).status, 0);
            // This one starts Qt, which takes up the locale.
            QCOMPARE(run({"report", "mes données", "-o", "rapport é.html"}).status, 0);
            QVERIFY(std::filesystem::remove(scratch / "rapport é.html"));
            VERIFY_CONTAINS(
                run({"sql", name, "SELECT value, source FROM measurements", "--format", "csv"}).out,
                "1850.5,mes données/été 1.csv");
            VERIFY_CONTAINS(run({"logs", name, "--grep", "(?i)info", "--format", "json"}).out,
                            "2026-03-01T04:05:06Z");
        }
    }
};

FAULTLINE_TEST(OrdinaryFormsTest)

} // namespace faultline::testing

#include "ordinary_forms_test.moc"

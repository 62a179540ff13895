#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/log_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::testing {

/// The verbs for logs, on files written here and on the real ones.
class LogsAnswersTest : public QObject {
    Q_OBJECT

    static Value json(std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--format", "json"});
        return runProgram(arguments).json();
    }
    static std::filesystem::path real(const std::string& name) { return realFile("logs/" + name); }
    static std::multiset<std::string> linesOf(std::string text) {
        text.resize(text.size() - (text.ends_with('\n') ? 1 : 0));
        const auto lines = split(text, '\n');
        return {lines.begin(), lines.end()};
    }

    /// The share of lines whose template has exactly the lines that Loghub's label has.
    static double groupingAccuracy(const std::string& name) {
        const auto path = realFile("loghub/" + name + "_2k.log");
        const auto labelled = readFile(path.string() + "_structured.csv");
        static const QRegularExpression eventId(",(E\\d+),");
        std::vector<QString> labels;
        for (const auto row : split(labelled, '\n')) {
            labels.push_back(eventId.match(QString::fromStdString(std::string(row))).captured(1));
        }
        std::map<QString, std::set<std::size_t>> truth;
        std::map<std::string, std::set<std::size_t>> found;
        const auto result = json({"logs", path});
        for (const auto& line : result["lines"].items()) {
            const auto number = static_cast<std::size_t>(line["line"].number().value());
            truth[labels.at(number)].insert(number);
            found[line["template"].text()].insert(number);
        }
        double right = 0;
        for (const auto& [id, lines] : found) {
            right += lines == truth.at(labels.at(*lines.begin())) ? static_cast<double>(lines.size()) : 0;
        }
        return right / 2000;
    }

private slots:

    void linesComeWithTheirKeysInEveryForm() {
        const Scratch scratch;
        const auto path =
            scratch.put("messages", syslogOf(25'000) + syslogLine(3, "n9", "=cmd[1]: \"odd\" \x1B[2J"));
        const auto result = json({"logs", path, "--since", "2026-03-01T00:00:02Z", "--limit", "20001"});
        VERIFY_NEAR(result["count"], 24'999, 0);
        QCOMPARE(result["lines"].items().size(), 20'001U);
        COMPARE_TEXT(toJson(result["lines"].items()[0]),
                     "{\"time\": \"2026-03-01T00:00:02Z\", \"node\": \"n3\", \"severity\": \"info\", "
                     "\"template\": 1, \"signature\": null, \"source\": \"" +
                         path.string() +
                         "\", \"line\": 3, \"text\": \"2026-03-01T00:00:02+00:00 n3 cron[7]: tick 2\"}");
        COMPARE_TEXT(toJson(json({"logs", path, "--grep", "tick 1.$", "--count"})), "{\"count\": 10}");
        COMPARE_TEXT(toJson(json({"logs", path, "--text", "absent"})), "{\"count\": 0, \"lines\": []}");
        COMPARE_TEXT(runProgram({"logs", path, "--hide", "1", "--count"}).out, "1\n");
        QCOMPARE(std::ranges::count(runProgram({"logs", path, "--format", "csv"}).out, '\n'), 25'002);
        QVERIFY(!contains(runProgram({"logs", path, "--nodes", "n9"}).out, "\x1B"));
        const auto first = json({"templates", path})["templates"].items().at(0);
        COMPARE_TEXT(fmt::format("{} {} {} {}", first["id"].text(), first["text"].text(),
                                 first["count"].text(), first["nodes"].text()),
                     "1 cron: tick <*> 25000 n1; n2; n3; n4");
    }

    void wrongCallsSayWhatIsWrong() {
        const Scratch scratch;
        const auto path = scratch.put("messages", syslogOf(5)).string();
        const auto formats =
            scratch.put("f.toml", "[[format]]\nname = 'x'\nregex = '(?P<when>.*)'\n").string();
        for (const auto& [arguments, cause] :
             std::initializer_list<std::pair<std::vector<std::string>, std::string>>{
                 {{"logs", path, "--grep", "("}, "not a regular expression"},
                 {{"logs", path, "--template", "9"}, "from 1 to 1"},
                 {{"logs", path, "--rack", "r1"}, "topology has no 'r1'"},
                 {{"logs", path, "--limit", "many"}, "whole number"},
                 {{"logs", path, "--log-formats", formats},
                  "f.toml: format 'x': it needs a name, and a regex with the group"},
                 {{"logs", scratch.put("racks.csv", rackTable(1, 1))}, "no logs"},
                 {{"sql", path, "DELETE FROM events"}, "read-only"},
                 {{"sql", path}, "needs a case and a query"}}) {
            const auto run = runProgram(arguments);
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, cause);
        }
    }

    void aCaseKeepsItsShiftAndAQueryLeavesItUnchanged() {
        const Scratch scratch;
        const auto saved = (scratch / "c.faultline").string();
        const auto run = runProgram(
            {"import", saved, scratch.put("messages", syslogOf(5)), "--set", "clock.messages.shift=1h"});
        VERIFY_CONTAINS(run.err, "5 lines in 1 template");
        const auto before = readFile(saved);
        COMPARE_TEXT(
            toJson(json({"sql", saved, "SELECT min(time) AS t, count(*) FROM events"})),
            "{\"columns\": [\"t\", \"count(*)\"], \"rows\": [[\"2026-03-01T01:00:00.000000Z\", 5]]}");
        QVERIFY(readFile(saved) == before);
    }

    NEEDS_REAL_FILES void everyRealLogComesOutAsItWentIn() {
        int files = 0;
        for (const auto* folder : {"logs", "loghub"}) {
            for (const auto& entry : std::filesystem::directory_iterator(realFile(folder))) {
                const auto name = entry.path().filename().string();
                if (!name.ends_with(".csv") && !name.ends_with(".xz") && name != "LICENSE" &&
                    name != "ipmitool_sel_empty.txt") {
                    QVERIFY2(linesOf(runProgram({"logs", entry.path(), "--raw"}).out) ==
                                 linesOf(readFile(entry.path())),
                             name.c_str());
                    ++files;
                }
            }
        }
        QCOMPARE(files, 15);
    }

    NEEDS_REAL_FILES void applicationXidsAreAFewBurstsAndNoHardwareFault() {
        const auto lines =
            json({"logs", real("dmesg_decode_iso_xid.log"), "--host", "gpu1"})["lines"].items();
        QCOMPARE(lines.size(), 636U);
        COMPARE_TEXT(lines.front()["time"].text().substr(0, 19) + lines.back()["time"].text().substr(10, 9) +
                         lines[0]["node"].text(),
                     "2025-01-21T02:21:33T04:41:44gpu1");
        const auto known = json({"signatures", real("dmesg_decode_iso_xid.log")})["signatures"];
        QCOMPARE(known.items().size(), 2U);
        for (const auto& [id, count] : {std::pair("xid-13", 629), {"xid-43", 7}}) {
            const auto& entry = entryOf(known, "signature", id);
            VERIFY_NEAR(entry["count"], count, 0);
            COMPARE_TEXT(entry["cause"].text(), "application");
            QVERIFY(entry["bursts"].number() < 10);
        }
    }

    NEEDS_REAL_FILES void aTimedOutGpuIsAHardwareFault() {
        const auto entry = json({"signatures", real("dmesg_T_xid119.log")})["signatures"].items().at(0);
        COMPARE_TEXT(entry["signature"].text() + " " + entry["count"].text() + " " + entry["cause"].text(),
                     "xid-119 5 hardware");
        VERIFY_CONTAINS(entry["evidence"].items().at(0)["text"].text(), "0000:9b:00");
    }

    NEEDS_REAL_FILES void aBootHasNoFault() {
        const auto known = json({"signatures", real("dmesg_decode_iso_boot.log")})["signatures"].items();
        QVERIFY(!known.empty());
        for (const auto& entry : known) {
            COMPARE_TEXT(entry["cause"].text(), "none");
        }
    }

    NEEDS_REAL_FILES void linesWithoutADateAreKeptOffTheClock() {
        for (const auto& [name, lines, undated] : {std::tuple("kmsg.log", 47U, 47),
                                                   {"pstore_dmesg.txt", 415U, 415},
                                                   {"ipmitool_sel_long.txt", 256U, 18},
                                                   {"lnav_syslog_mixed_times.log", 13U, 0}}) {
            const auto all = json({"logs", real(name)})["lines"].items();
            QCOMPARE(all.size(), lines);
            QCOMPARE(std::ranges::count_if(all, [](const Value& line) { return line["time"].isNull(); }),
                     undated);
            QVERIFY(std::is_sorted(all.begin(), all.end() - undated, [](const Value& a, const Value& b) {
                return a["time"].text() < b["time"].text();
            }));
        }
    }

    NEEDS_REAL_FILES void templatesAgreeWithLoghubsLabels() {
        for (const auto* name : {"BGL", "HPC", "Linux", "Thunderbird"}) {
            const double accuracy = groupingAccuracy(name);
            qInfo("%s: %.4f", name, accuracy);
            QVERIFY(accuracy >= 0.90);
        }
    }
};

FAULTLINE_TEST(LogsAnswersTest)

} // namespace faultline::testing

#include "logs_answers_test.moc"

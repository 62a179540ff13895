#include "core/base/text.h"
#include "core/features/logs/sieve.h"
#include "core/logstore/loading.h"
#include "core/store/blocks/format.h"
#include "core/store/sqlite.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class LogPartTest : public QObject {
    Q_OBJECT

    static constexpr int longLog = (2 * store::blockLines) + 9000;

    /// The lines in scope, with all their fields, and the log's remarks.
    static std::string describe(const std::shared_ptr<const Log>& log, const Scope& scope) {
        std::string text;
        const auto rows = logs::rowsOf({log, scope});
        for (const auto row : rows.slice(0, rows.size())) {
            const auto& kind = log->kind(row);
            text += fmt::format("{} {} {} {} {} {}\n", log->ordinal(row), Value(log->time(row)).text(),
                                indexOf(log->node(row)), indexOf(kind.phrase), kind.continues,
                                kind.signature != nullptr ? kind.signature->id : "");
        }
        for (const auto& remark : log->remarks) {
            text += remark.text.text() + "\n";
        }
        return text;
    }

    /// Gives how many rows the part has.
    static std::size_t compareWithWhole(Imported& input, const Scope& scope,
                                        const std::vector<std::string>& settings = {}) {
        const auto request = input.ask(settings, scope);
        const auto part = logPartFor(request, LogPart::of(scope, *request.snapshot));
        return describe(part, scope) == describe(logFor(request), scope) ? part->size() : SIZE_MAX;
    }

    static Scope between(std::string_view since, std::string_view until,
                         std::vector<std::string> nodes = {}) {
        return {parseTime(since), parseTime(until), std::move(nodes)};
    }

private slots:
    /// A line a minute from 1 October: Paris sets its clocks back in the first block, and New Year is in the
    /// third.
    void aLaterBlockKnowsItsYearAndZone() {
        std::string text;
        const auto start = parseTime("2025-10-01T00:00:00Z").value();
        const auto change = parseTime("2025-10-26T01:00:00Z").value();
        for (int line = 0; line < longLog; ++line) {
            const auto time = start + std::chrono::minutes(line);
            text += fmt::format("{} n{} cron[7]: tick\n",
                                formatUtc("%b %e %H:%M:%S", time + std::chrono::hours(time < change ? 2 : 1)),
                                line % 2);
        }
        Imported input({{"messages", text}}, {.zone = "Europe/Paris", .year = 2025});
        const auto log = logOf(input);
        QVERIFY(std::ranges::all_of(log->rows(), [&](LogRow row) {
            return log->clockTime(row) == start + std::chrono::minutes(row);
        }));
        QCOMPARE(compareWithWhole(input, between("2026-01-05T00:00:00Z", "2026-01-05T00:59:00Z")), 60U);
        QCOMPARE(compareWithWhole(input, between("2025-10-26T00:30:00Z", "2025-10-26T01:29:00Z", {"n1"})),
                 30U);
        QCOMPARE(compareWithWhole(input, between("2026-02-05T00:00:00Z", "2026-02-05T00:59:00Z"),
                                  {"clock.messages.shift=31d"}),
                 60U);
        QCOMPARE(compareWithWhole(input, between("2027-01-01T00:00:00Z", "2028-01-01T00:00:00Z")), 0U);
    }

    void aMessageGoesOnThroughAWholeBlock() {
        auto text = syslogOf(300) +
                    syslogLine(400, "n9",
                               "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.");
        for (int line = 0; line < longLog; ++line) {
            text += "  more\n";
        }
        Imported input({{"messages", text + syslogLine(500, "n1", "cron[7]: tick 1")}});
        const auto log = logOf(input);
        const auto last = log->size() - 2;
        QVERIFY(log->kind(last).continues && log->kind(last).signature == log->kind(300).signature);
        QVERIFY(log->kind(last).signature != nullptr && log->node(last) == log->node(300) &&
                log->time(last) == log->time(300));
        QCOMPARE(compareWithWhole(input, {.nodes = {"n9"}}), longLog + 1U);
    }

    void whatAJobPrintsBlocksBeforeItsFirstTimeTakesThatTime() {
        std::string text;
        for (int line = 0; line < longLog; ++line) {
            text += "step done\n";
        }
        Imported input(
            {{"slurm-7.out",
              text + "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-03-01T04:00:00 ***\n"}});
        COMPARE_TEXT(formatTime(logOf(input)->time(0).value()), "2026-03-01T04:00:00Z");
        QCOMPARE(logOf(input)->rowsOffClock().size(), 0U);
        QCOMPARE(compareWithWhole(input, between("2026-03-01T04:00:00Z", "2026-03-01T04:00:00Z")),
                 longLog + 1U);
    }

    void stepsThatAddUpToMillenniaLeadOffTheClock() {
        std::string text = "[Mar 1 00:00] start\n";
        for (int line = 0; line < 1300; ++line) {
            text += "[+999999999.000000] eth0: up\n";
        }
        Imported input({{"n1/dmesg", text}});
        QCOMPARE(logOf(input)->size(), 1301U);
        QVERIFY(logOf(input)->time(1) && !logOf(input)->time(1300));
    }

    void aBootTimePutsAPartOnTheClock() {
        Imported input({{"n1/dmesg", "[    1.000000] Linux version 6.1.0 (a@b)\n[   61.000000] eth0: up\n"}});
        const auto scope = between("2026-03-01T00:01:00Z", "2026-03-01T00:02:00Z");
        QCOMPARE(compareWithWhole(input, scope), 0U);
        QCOMPARE(compareWithWhole(input, scope, {"clock.dmesg.boot=2026-03-01T00:00:00Z"}), 1U);
    }

    void filesThatMayOverlapAreLoadedWholeAndTheOthersInPart() {
        const auto text = syslogOf(100);
        Imported input(
            {{"messages", text.substr(0, text.find("2026-03-01T00:01:10"))},
             {"syslog", text.substr(text.find("2026-03-01T00:00:30"))},
             {"other", syslogLine(40, "m1", "cron[7]: tick 1") + syslogLine(900, "m1", "cron[7]: tick 2")}});
        QCOMPARE(compareWithWhole(input, between("2026-03-01T00:00:35Z", "2026-03-01T00:00:45Z")), 101U);
        const auto folder = input.scratch.path().string();
        COMPARE_TEXT(runProgram({"logs", folder, "--grep", "tick", "--count"}).out, "102\n");
        COMPARE_TEXT(runProgram({"logs", folder, "--grep", "tick", "--count", "--nodes", "m1,n1"}).out,
                     "27\n");
    }

    void aGlanceAtDamagedColumnsMendsThemAndAtDamagedTextRefuses() {
        const Scratch scratch;
        const auto path = (scratch / "c.faultline").string();
        QCOMPARE(runProgram({"import", path, scratch.put("messages", syslogOf(8)).string()}).status, 0);
        store::Database(path, "case", false).execute("UPDATE log_chunk SET zstd = zeroblob(length(zstd))");
        const auto mended = runProgram({"logs", path, "--raw"});
        COMPARE_TEXT(mended.out, syslogOf(8));
        VERIFY_CONTAINS(mended.err, "its records were damaged");

        store::Database(path, "case", false).execute("UPDATE text_chunk SET forms = zeroblob(length(forms))");
        const auto refused = runProgram({"logs", path, "--grep", "tick", "--count"});
        QVERIFY(refused.status != 0 && refused.out.empty());
        VERIFY_CONTAINS(refused.err, "c.faultline: the stored text of a source is damaged");
    }
};

FAULTLINE_TEST(LogPartTest)

} // namespace faultline::testing

#include "log_part_test.moc"

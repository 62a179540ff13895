#include "core/base/json.h"
#include "core/base/text.h"
#include "core/catalog/signatures.h"
#include "core/features/logs/feature.h"
#include "core/features/logs/present/describe.h"
#include "core/features/verdicts/feature.h"
#include "core/store/blocks/format.h"
#include "core/workbench/inspection.h"
#include "core/workbench/sql.h"
#include "tests/support/log_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <numeric>
#include <regex>
#include <thread>

namespace faultline::testing {

class LogsTest : public QObject {
    Q_OBJECT

    /// 10,000 ticks; a fan every 1,000 s and every 10 s from 5,000 to 5,500; an Xid 79 on n3 at 5,100.
    static Imported incident() {
        auto text = syslogOf(10'000);
        for (int second = 5; second < 10'000; second += 10) {
            text += second % 1000 == 5 || (second > 5000 && second < 5500)
                        ? syslogLine(second, "n2", "bmc[3]: fan speed changed")
                        : "";
        }
        text += syslogLine(5100, "n3",
                           "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=4, GPU has fallen off the bus.");
        return Imported({{"messages", text}, {"racks.csv", "node,rack\nn1,r2\nn2,r1\nn3,r2\nn4,r1\n"}});
    }
    static Scope seconds(int from, int to) {
        const auto start = parseTime("2026-03-01").value();
        return {start + std::chrono::seconds(from), start + std::chrono::seconds(to)};
    }
    static logs::SelectionPtr select(Imported& input, const Scope& scope, const LineFilter& filter = {}) {
        auto request = input.ask({}, scope);
        request.lines = filter;
        return logs::selectionFor(request);
    }
    static std::string query(Imported& input, std::string_view sql) {
        return toJson(runSql(input.ask(), sql, 100).table.records());
    }

private slots:

    void filtersNarrowTogether() {
        auto input = incident();
        const std::string fan = "bmc: fan speed changed";
        QCOMPARE(select(input, {})->rows.size(), 10'000U + 59 + 1);
        QCOMPARE(select(input, seconds(100, 199))->rows.size(), 100U);
        QCOMPARE(select(input, {.nodes = {"n1", "n4"}})->rows.size(), 5000U);
        QCOMPARE(select(input, {.groups = {{"rack", "r2"}}})->rows.size(), 5001U);
        QCOMPARE(select(input, {}, {.leastSeverity = Severity::error})->rows.size(), 1U);
        QCOMPARE(select(input, {}, {.signature = "gpu"})->rows.size(), 1U);
        QCOMPARE(select(input, seconds(0, 4999), {.templates = {fan}})->rows.size(), 5U);
        QCOMPARE(select(input, {}, {.hidden = {"cron: tick <*>"}})->rows.size(), 60U);
        QCOMPARE(select(input, {.nodes = {"n1"}}, {.query = {"TICK 99"}})->rows.size(), 2U + 25);
    }

    void saysWhatIsNewAndWhatIsUnusuallyFrequent() {
        auto input = incident();
        const auto rows = logs::templateTable(select(input, seconds(5000, 5499)), true).records().items();
        QCOMPARE(rows.size(), 3U);
        COMPARE_TEXT(rows[0]["trend"].text() + " " + rows[0]["signature"].text() + " " +
                         rows[0]["nodes"].text(),
                     "new xid-79 n3");
        COMPARE_TEXT(rows[1]["trend"].text() + " " + rows[1]["count"].text() + " " +
                         rows[1]["elsewhere"].text(),
                     "frequent 50 9");
        // 50 in 499 s against 9 in 9,500 s.
        VERIFY_NEAR(rows[1]["ratio"], 105.8, 0.1);
        COMPARE_TEXT(rows[2]["trend"].text() + " " + rows[2]["node_count"].text(), "usual 4");
    }

    void chosenNodesAreSetAgainstTheOthers() {
        auto input = incident();
        const auto selection = select(input, {.nodes = {"n1"}});
        const auto rows = logs::templateTable(selection, true).records().items();
        QCOMPARE(rows.size(), 1U);
        COMPARE_TEXT(rows[0]["count"].text() + " " + rows[0]["elsewhere"].text(), "2500 7500");
        QCOMPARE(selection->backdrop->totals.at(0), 2500U);
    }

    void chosenNodesHaveOneBackdropWithAndWithoutATime() {
        auto input = incident();
        auto scope = seconds(100, 200);
        scope.nodes = {"n2", "n3"};
        const auto withTime = select(input, scope)->backdrop;
        const auto without = select(input, {.nodes = scope.nodes})->backdrop;
        QVERIFY(without->counts == withTime->counts);
        QVERIFY(without->totals == withTime->totals);
        QCOMPARE(std::ranges::count_if(without->counts, [](const auto& bin) { return bin[2] > 0; }), 1);
    }

    void thePlotsHoldEverySelectedLineInTheTopologysOrder() {
        auto input = incident();
        const auto selection = select(input, seconds(5000, 5499));
        const auto& heat = selection->heat;
        QCOMPARE(std::accumulate(heat.counts.begin(), heat.counts.end(), 0U), 551U);
        std::string order;
        for (const auto& row : heat.rows) {
            order += (row.startsBlock ? "|" : "") + row.label;
        }
        COMPARE_TEXT(order, "n2n4|n1n3");
        // Second 100 of 499 is in column 48 of 240.
        QCOMPARE(std::ranges::find(heat.tones, Tone::bad) - heat.tones.begin(), (48 * 4) + 3);
        std::array<unsigned, 3> totals{};
        for (const auto& bin : selection->backdrop->counts) {
            std::ranges::transform(totals, bin, totals.begin(), std::plus());
        }
        QCOMPARE(totals, (std::array{10'059U, 0U, 1U}));
    }

    void linesWithoutANodeHaveALaneOfTheirOwn() {
        Imported input({{"messages", syslogOf(4)}, {"dmesg", "[Sun Mar  1 00:00:02 2026] hello\n"}});
        const auto heat = select(input, {})->heat;
        COMPARE_TEXT(heat.rows.at(4).label, "no node");
        QCOMPARE(std::accumulate(heat.counts.begin(), heat.counts.end(), 0U), 5U);
    }

    void aLineFrom1970DoesNotSquashThePlots() {
        Imported input({{"messages", "1970-01-01T00:00:09Z n1 a[1]: no clock yet\n" + syslogOf(1000)}});
        const auto selection = select(input, {});
        COMPARE_TEXT(formatTime(selection->bins->from), "2026-03-01T00:00:00Z");
        QCOMPARE(selection->rows.size(), 1001U);
    }

    /// The search skips lines that lack a word of the pattern; the standard library's regex skips none.
    void aSearchFindsWhatTryingEveryLineWould() {
        std::string text;
        const auto parts = words("Xid xid error ERROR err link down up 79 179 7 a.b a-b ( x");
        for (std::size_t line = 0; line < 4000; ++line) {
            text += fmt::format("{} {}{}\n", parts[line % 15], parts[line / 15 % 15], parts[line / 225 % 15]);
        }
        for (const std::string pattern : {"Xid", "xid.*79", "^err|up$", "(link|Xid) (down|up)", "\\b79\\b",
                                          "a.b", "error?", "x*", "[0-9]{3}", "down|7", "^$"}) {
            std::vector<std::size_t> expected;
            const std::regex slow(pattern);
            const auto lines = split(std::string_view(text).substr(0, text.size() - 1), '\n');
            for (std::size_t line = 0; line < lines.size(); ++line) {
                if (std::regex_search(std::string(lines[line]), slow)) {
                    expected.push_back(line);
                }
            }
            std::vector<std::size_t> found;
            logs::Matcher({pattern, TextQuery::Syntax::regex}).findLines(text, [&](std::size_t line) {
                found.push_back(line);
            });
            QVERIFY2(found == expected, pattern.c_str());
        }
        VERIFY_REFUSES(logs::Matcher({"(", TextQuery::Syntax::regex}), "not a regular expression");
        QCOMPARE(logs::Matcher({"A.B ("}).spansIn("a-b ( a.b (").at(0).first, 6U);
    }

    void aRegexWithoutWordsKeepsToOneLine() {
        std::string text;
        for (const auto* rare : {"1 x\n", "x 2\r\n", "3\n4\n", "5 6"}) {
            for (int filler = 0; filler < 20; ++filler) {
                text += "x x\n";
            }
            text += rare;
        }
        const auto linesWith = [&](const std::string& pattern) {
            std::string found;
            logs::Matcher({pattern, TextQuery::Syntax::regex}).findLines(text, [&](std::size_t line) {
                found += fmt::format("{} ", line);
            });
            return found;
        };
        COMPARE_TEXT(linesWith(R"(\b\d\b)"), "20 41 62 63 84 ");
        COMPARE_TEXT(linesWith(R"(^\d)"), "20 62 63 84 ");
        COMPARE_TEXT(linesWith(R"(\A\d)"), "20 62 63 84 ");
        COMPARE_TEXT(linesWith(R"(\d$)"), "41 62 63 84 ");
        COMPARE_TEXT(linesWith(R"(\d\z)"), "41 62 63 84 ");
        COMPARE_TEXT(linesWith(R"(\d\s)"), "20 84 ");
        COMPARE_TEXT(linesWith(R"(\d[^x]\d)"), "84 ");
    }

    void firstHitsAreToldBeforeTheSearchEnds() {
        Imported input({{"messages", syslogOf(store::blockLines + 9000)}});
        std::shared_ptr<const logs::Hits> first;
        const auto all = logs::hitsFor(input.ask(), logOf(input), {"tick"},
                                       [&](const auto& soFar) { first = first ? first : soFar; });
        QVERIFY(first && !first->complete && all->complete && first->bits != all->bits);
    }

    void aHardwareXidMarksItsNodeAndAnApplicationsDoesNot() {
        std::string text =
            syslogLine(0, "n1", "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=4, GPU has fallen off the bus.");
        for (const int second : {10, 11, 200, 2000, 2001}) {
            text += syslogLine(second, "n2",
                               "kernel: NVRM: Xid (PCI:0000:3b:00): 13, pid=79, Graphics Exception");
        }
        Imported input({{"messages", text}});
        const auto request = input.ask();
        const auto decided = verdicts::verdictsFor(request);
        QCOMPARE(inspect(request, *decided, {NodeId{0}}).status->tone, Tone::bad);
        COMPARE_TEXT(inspect(request, *decided, {NodeId{1}}).status->key, "healthy");
        const auto application = logs::knownTable(logs::knownFor(request)).records().items().at(1);
        COMPARE_TEXT(application["cause"].text() + " " + application["count"].text() + " " +
                         application["bursts"].text(),
                     "application 5 2");
    }

    void aUsersSignatureGoesOverABuiltInOneWithoutAnotherImport() {
        auto input = incident();
        const std::string own =
            "logs.signatures=[[signature]]\nid = 'fan'\nseverity = 'error'\npattern = 'fan speed'\n"
            "[[signature]]\nid = 'xid-79'\nseverity = 'info'\npattern = 'Xid.*: 79,'\n";
        const auto log = logOf(input, {own});
        QCOMPARE(
            std::ranges::count_if(log->knownRows(),
                                  [&](LogRow row) { return log->kind(row).severity == Severity::error; }),
            59);
        QCOMPARE(std::ranges::count(log->kinds, Severity::critical, &LineKind::severity), 0);
        VERIFY_REFUSES(
            catalog::parseSignatures(
                "[[signature]]\nid='t'\nseverity='error'\npattern='at 9[0-9] C'\nexamples=['bmc: at 95 C']",
                "mine.toml"),
            "mine.toml: signature 't': its pattern does not match its example, which it sees with 0 for "
            "every number: bmc: at 0 C");
        VERIFY_REFUSES(
            catalog::parseSignatures("[[signature]]\nid='t'\nseverity='error'\npatern='x'", "mine.toml"),
            "'patern' is not one of its keys");
    }

    void aBookmarkOutlastsARereadingAndItsFile() {
        auto input = incident();
        setBookmark(input.workbench.documents(), input.snapshot(), {input.source("messages").id, 3}, "first");
        setBookmark(input.workbench.documents(), input.snapshot(), {input.source("messages").id, 3},
                    "second");
        Progress progress;
        input.workbench.readAgain(
            std::array{input.source("messages")}, [](ReadOptions& options) { options.zone = "UTC"; },
            progress);
        auto bookmarks = *logs::bookmarksFor(input.ask());
        QCOMPARE(bookmarks.size(), 1U);
        QVERIFY(bookmarks[0].place == Evidence(input.source("messages").id, 3));

        input.remove("messages");
        bookmarks = *logs::bookmarksFor(input.ask());
        QVERIFY(!bookmarks.at(0).place);
        COMPARE_TEXT(bookmarks[0].note + bookmarks[0].text, "second");
        removeBookmark(input.workbench.documents(), bookmarks[0]);
        QVERIFY(logs::bookmarksFor(input.ask())->empty());
    }

    void sqlSeesTheLinesAndTheViews() {
        auto input = incident();
        COMPARE_TEXT(query(input, "SELECT time, node, rack, cause, line FROM events JOIN signatures USING "
                                  "(signature) JOIN nodes USING (node)"),
                     "[{\"time\": \"2026-03-01T01:25:00.000000Z\", \"node\": \"n3\", \"rack\": \"r2\", "
                     "\"cause\": \"hardware\", \"line\": 10060}]");
        COMPARE_TEXT(query(input, "SELECT count(*) n FROM events WHERE text REGEXP 'tick 9+$'"),
                     "[{\"n\": 4}]");
        COMPARE_TEXT(query(input, "SELECT count(*) n FROM events WHERE time BETWEEN '2026-03-01 00:01' AND "
                                  "'2026-03-01T00:01:02Z'"),
                     "[{\"n\": 3}]");
        COMPARE_TEXT(query(input, "SELECT count(*) n FROM failures"), "[{\"n\": 0}]");
        COMPARE_TEXT(query(input, "SELECT count FROM templates WHERE id = 2;"), "[{\"count\": 59}]");
        COMPARE_TEXT(query(input, "SELECT count(*) n FROM TOPOLOGY -- four"), "[{\"n\": 4}]");
        VERIFY_CONTAINS(query(input, schemaQuery), "\"table\": \"nodes\", \"columns\": \"node, rack\"");
        QVERIFY(runSql(input.ask(), "SELECT line FROM events", 100).cut);
    }

    void sqlChangesNothing() {
        auto input = incident();
        const auto other = (input.scratch / "other.db").string();
        for (const auto& sql : std::vector<std::string>{
                 "DELETE FROM sources", "DROP TABLE events", "CREATE TABLE t (a)", "PRAGMA user_version = 9",
                 "VACUUM INTO '" + other + "'", "ATTACH '" + other + "' AS o"}) {
            VERIFY_REFUSES(query(input, sql), "read-only");
        }
        QVERIFY(!std::filesystem::exists(other));
        VERIFY_REFUSES(query(input, "SELECT 1; SELECT 2"), "one query at a time");
        VERIFY_REFUSES(query(input, "SELECT nothing FROM events"), "syntax error");
        VERIFY_REFUSES(query(input, " -- only this"), "no query");
    }

    void anEndlessQueryCanBeCancelled() {
        auto input = incident();
        Progress progress;
        const std::jthread user([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            progress.cancel();
        });
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            runSql(input.ask().watchedBy(progress),
                   "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
                   1));
    }
};

FAULTLINE_TEST(LogsTest)

} // namespace faultline::testing

#include "logs_test.moc"

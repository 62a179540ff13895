// A file that is imported again after it has changed.
#include "core/base/text.h"
#include "core/features/logs/feature.h"
#include "core/features/notes/notes.h"
#include "core/features/verdicts/feature.h"
#include "tests/support/log_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class CopiesTest : public QObject {
    Q_OBJECT

    /// The lines of seconds `first` to before `end`.
    static std::string ticks(int first, int end) {
        std::string text;
        for (int second = first; second < end; ++second) {
            text += syslogLine(second, "n1", fmt::format("cron[7]: tick {}", second));
        }
        return text;
    }

    /// A run of six nodes, in which no number is that of another run.
    static std::string gemmRun(int run, double ofSecondNode) {
        return gemmTable({1850.0 + run, ofSecondNode, 1851.0 + run, 1852.0 + run, 1849.0 + run, 1850.0 + run},
                         1900 + run);
    }

    static std::string listed(Imported& input) {
        std::vector<std::string> parts;
        for (const auto& source : input.snapshot().sources()) {
            parts.push_back(
                fmt::format("{}:{}{}", source.path, source.records, source.superseded ? " (earlier)" : ""));
        }
        return join(parts, ", ");
    }

    static std::string actionOf(Imported& input, std::string_view node) {
        const auto request = input.ask({"sku=gb300"});
        const auto decided = verdicts::verdictsFor(request);
        return std::string(
            termOf(decided->all.at(indexOf(request.snapshot->findNode(node).value())).action()).key);
    }

    static std::string failures(Imported& input) {
        std::vector<std::string> parts;
        for (const auto& downtime : input.snapshot().records().downtimes) {
            parts.push_back(input.snapshot().name(downtime.node) + " " + downtime.cause);
        }
        return join(parts, ", ");
    }

    static void deriveAgain(Imported& input) {
        Progress progress;
        input.workbench.deriveAgain(progress);
    }

private slots:
    void anOverwrittenResultStaysAsAnEarlierRun() {
        // Also where the path gives both runs one date.
        for (const auto* path : {"g.csv", "2026-03-01/g.csv"}) {
            Imported input({{path, gemmRun(0, 1854)}});
            input.add({{path, gemmRun(10, 1700)}});
            for (int pass = 0; pass < 2; ++pass) {
                const auto row = rowOf(input.test("gemm", {"sku=gb300"}), "n2");
                VERIFY_NEAR(row["value"], 1700, 0);
                VERIFY_CONTAINS(input.readings("gemm"), "n2:1=1854 n2:1=1700");
                COMPARE_TEXT(actionOf(input, "n2"), "drain");
                COMPARE_TEXT(listed(input), fmt::format("{0}:24 (earlier), {0}:24", path));
                deriveAgain(input);
            }
        }
    }

    void aRetestOfSomeNodesLeavesTheOthersTheirResults() {
        Imported input({{"s.csv", metricTable("score", {1, 2, 3})}});
        input.add({{"s.csv", "node,score\nn2,7\n"}});
        COMPARE_TEXT(input.readings("score"), "n1=1 n2=2 n2=7 n3=3");
        VERIFY_NEAR(rowOf(input.test("score"), "n2")["value"], 7, 0);
    }

    void aFileThatIsBackAtWhatItWasIsJudgedSo() {
        Imported input({{"g.csv", gemmRun(0, 1700)}});
        input.add({{"g.csv", gemmRun(10, 1854)}});
        QCOMPARE(input.add({{"g.csv", gemmRun(0, 1700)}}).at(0).status, SourceStatus::ok);
        VERIFY_NEAR(rowOf(input.test("gemm"), "n2")["value"], 1700, 0);
        QCOMPARE(input.add({{"g.csv", gemmRun(0, 1700)}}).at(0).status, SourceStatus::duplicate);
    }

    void anOverwrittenNcclRunNoLongerCounts() {
        Imported input({{"pair.out", NcclSample{"n[1-2]", 900}.text()}});
        input.add({{"pair.out", NcclSample{"n[1-2]", 300}.text()}});
        COMPARE_TEXT(actionOf(input, "n1"), [] {
            Imported alone({{"pair.out", NcclSample{"n[1-2]", 300}.text()}});
            return actionOf(alone, "n1");
        }());
        QCOMPARE(input.snapshot().records().ncclRuns.size(), 2U);
    }

    void aCorrectedTableLosesItsWrongRow() {
        Imported input(
            {{"s.csv", "node,score\nn1,1\nn2,2\nm3,3\n"},
             {"racks.csv", "node,rack\nn1,r1\nn2,r9\nm3,r1\n"},
             {"down.csv",
              "node,failure_time,cause\nm3,2026-03-01T10:00:00Z,PSU\nn1,2026-03-02T10:00:00Z,GPU\n"}});
        input.add({{"s.csv", "node,score\nn1,1\nn2,2\nn3,3\n"},
                   {"racks.csv", "node,rack\nn1,r1\nn2,r1\nn3,r1\n"},
                   {"down.csv", "node,failure_time,cause\nn1,2026-03-02T10:00:00Z,DIMM\n"}});
        COMPARE_TEXT(input.readings("score") + "|" + input.places("rack") + "|" + failures(input),
                     "n1=1 n2=2 n3=3|n1=r1 n2=r1 n3=r1|n1 DIMM");
        QVERIFY(!input.snapshot().findNode("m3"));
    }

    void aCorrectedSampleIsNotAveragedWithTheWrongOne() {
        const auto table = [](int second) {
            return fmt::format("time,node,power_w\n2026-03-01T00:00:00Z,n1,400\n2026-03-01T00:01:00Z,n1,{}\n"
                               "2026-03-01T00:02:00Z,n1,420\n",
                               second);
        };
        Imported input({{"p.csv", table(4100)}}, {.format = "sensors"});
        input.add({{"p.csv", table(410)}});
        COMPARE_TEXT(listed(input), "p.csv:3");
    }

    void aRollingExportKeepsWhatHasScrolledOut() {
        const auto days = [](int first, int last) {
            std::string text = "node,failure_time,cause\n";
            for (int day = first; day <= last; ++day) {
                text += fmt::format("n{0},2026-03-0{0}T10:00:00Z,GPU\n", day);
            }
            return text;
        };
        Imported input({{"down.csv", days(1, 4)}});
        input.add({{"down.csv", days(2, 5)}});
        input.add({{"down.csv", days(7, 7)}});
        COMPARE_TEXT(failures(input), "n1 GPU, n2 GPU, n3 GPU, n4 GPU, n5 GPU, n7 GPU");

        Imported quiet({{"down.csv", days(1, 5)}});
        quiet.add({{"down.csv", days(3, 5)}});
        COMPARE_TEXT(failures(quiet), "n1 GPU, n2 GPU, n3 GPU, n4 GPU, n5 GPU");
    }

    void aRowThatIsStruckOutTakesItsEarlierRunsWithIt() {
        Imported input({{"s.csv", metricTable("score", {1, 2, 30, 4})}});
        input.add({{"s.csv", metricTable("score", {1, 2, 3, 4})}});
        input.add({{"s.csv", "node,score\nn1,1\nn2,2\nn4,4\n"}});
        for (int pass = 0; pass < 2; ++pass) {
            COMPARE_TEXT(input.readings("score"), "n1=1 n2=2 n4=4");
            deriveAgain(input);
        }
    }

    void aThirdCopySupersedesTheSamplesOfTheFirstToo() {
        const auto minutes = [](int first, int end, int watts) {
            std::string text = "time,node,power_w\n";
            for (int minute = first; minute < end; ++minute) {
                text += fmt::format("2026-03-01T00:{:02}:00Z,n1,{}\n", minute, watts);
            }
            return text;
        };
        Imported input({{"p.csv", minutes(0, 30, 9000)}}, {.format = "sensors"});
        input.add({{"p.csv", minutes(20, 40, 400)}});
        COMPARE_TEXT(listed(input), "p.csv:20 (earlier), p.csv:20");
        input.add({{"p.csv", minutes(0, 50, 401)}});
        COMPARE_TEXT(listed(input), "p.csv:50");
    }

    void aCorrectionOfAnotherRowLeavesAnOverruleStanding() {
        Imported input({{"g.csv", gemmTable({1850, 1700, 1851, 1852})}});
        keepNote(
            input.workbench.documents(),
            {.made = now(), .about = {.nodes = {"n2"}}, .text = "known", .verdict = NodeAction::healthy});
        input.add({{"g.csv", gemmTable({1850, 1700, 1851, 1853})}});
        COMPARE_TEXT(actionOf(input, "n2"), "healthy");
        input.add({{"g.csv", gemmTable({1850, 1690, 1851, 1853})}});
        COMPARE_TEXT(actionOf(input, "n2"), "drain");
    }

    void aCorrectedHostTakesThePlaceOfTheWrongOne() {
        Imported input({{"out.txt", "gpu,rate\n0,5\n"}}, {.host = "n10", .map = {{"value", "rate"}}});
        Progress progress;
        input.workbench.import(std::array{input.scratch / "out.txt"},
                               {.host = "n1", .map = {{"value", "rate"}}}, progress);
        COMPARE_TEXT(input.readings("rate"), "n1=5");
    }

    void anNcclRunThatAnEditLeftAloneCountsOnce() {
        const auto run = NcclSample{"n[1-2]", 900}.text();
        Imported input({{"pair.out", run}});
        input.add({{"pair.out", "# after the swap\n" + run}});
        QCOMPARE(input.snapshot().records().ncclRuns.size(), 1U);
    }

    void logsThatGrowInTheMiddleOrUnderANewHeadingAreStoredOnce() {
        Imported input({});
        for (const int end : {20, 40, 60}) {
            input.add({{"journal.txt", fmt::format("-- Logs begin at Sun 2026-03-01 00:00:00 UTC, end at Sun "
                                                   "2026-03-01 00:00:{} UTC. --\n",
                                                   end - 1) +
                                           ticks(0, end)},
                       {"both.log", ticks(100, 100 + end) + ticks(200, 200 + end)}});
            if (end == 20) {
                setBookmark(input.workbench.documents(), input.snapshot(), {input.source("both.log").id, 21},
                            "moves");
            }
        }
        COMPARE_TEXT(listed(input), "both.log:120, journal.txt:61");
        QCOMPARE(logs::bookmarksFor(input.ask())->at(0).place.value().line, 61U);
    }

    void aBookmarkThatHasMovedTakesANewNote() {
        Imported input({{"journal.txt", ticks(0, 100)}});
        setBookmark(input.workbench.documents(), input.snapshot(), {input.source().id, 90}, "first");
        input.add({{"journal.txt", ticks(30, 130)}});
        setBookmark(input.workbench.documents(), input.snapshot(), {input.snapshot().sources().back().id, 60},
                    "second");
        const auto bookmarks = *logs::bookmarksFor(input.ask());
        QCOMPARE(bookmarks.size(), 1U);
        COMPARE_TEXT(bookmarks[0].note, "second");
        VERIFY_CONTAINS(bookmarks[0].text, "tick 89");
    }

    void aRingBufferKeepsTheHostThatItWasGiven() {
        const auto dmesg = [](int first, int end) {
            std::string text;
            for (int second = first; second < end; ++second) {
                text += fmt::format("[{:5}.000000] usb 1-1: new device\n", second);
            }
            return text;
        };
        Imported input({{"out.txt", dmesg(1, 50)}}, {.host = "n7"});
        input.add({{"out.txt", dmesg(20, 80)}});
        COMPARE_TEXT(listed(input) + " " + input.snapshot().sources().back().host,
                     "out.txt:19, out.txt:60 n7");
    }

    void aFileOfTheSameNameInAnotherFolderStrikesNothingOut() {
        Imported input({{"racks.csv", "node,rack\nn1,r1\nn2,r1\n"}});
        const Scratch other;
        Progress progress;
        input.workbench.import(std::array{other.put("racks.csv", "node,rack\nn3,r2\nn4,r2\n")}, {}, progress,
                               other.path());
        COMPARE_TEXT(input.places("rack"), "n1=r1 n2=r1 n3=r2 n4=r2");
    }

    void aFileIsKnownHoweverItsPathIsSpelt() {
        Imported input({{"in/s.csv", metricTable("score", {1, 2})}});
        input.scratch.put("in/s.csv", metricTable("score", {5, 6}));
        Progress progress;
        input.workbench.import(std::array{input.scratch / "in/../in/."}, {}, progress);
        VERIFY_NEAR(rowOf(input.test("score"), "n2")["value"], 6, 0);
    }

    void aChangedFileIsReadAsItWasBefore() {
        Imported input({{"a.csv", "box,x\nn1,1\n"}}, {.map = {{"node", "box"}, {"value", "x"}}});
        input.add({{"a.csv", "box,x\nn1,1\nn2,2\n"}});
        COMPARE_TEXT(input.readings("x"), "n1=1 n2=2");
    }

    void aCopyThatCannotBeReadSupersedesNothing() {
        Imported input({{"s.csv", metricTable("score", {1, 2})}});
        input.add({{"s.csv", ""}});
        COMPARE_TEXT(input.readings("score"), "n1=1 n2=2");
    }

    void aGrowingLogIsStoredOnceEvenIfCopiedInsideALine() {
        const auto whole = ticks(0, 9'000);
        Imported input({});
        for (std::size_t size = 50; size < whole.size(); size *= 3) {
            input.add({{"messages", whole.substr(0, size)}});
        }
        input.add({{"messages", whole}});
        COMPARE_TEXT(listed(input), "messages:9000");
        QVERIFY(allText(*logOf(input)) == whole);
    }

    void aRotatedLogLosesNoLineAndKeepsItsClock() {
        const auto bsd = [](int first, int end) {
            std::string text;
            for (int minute = first; minute < end; ++minute) {
                text += fmt::format("Mar  1 10:{:02}:00 n1 cron[7]: tick\n", minute);
            }
            return text;
        };
        Imported input({{"messages", bsd(0, 10)}}, {.zone = "Europe/Berlin", .year = 2019});
        input.add(
            {{"messages", bsd(15, 25)}, {"messages.1.gz", archiveOf({{"", bsd(0, 15)}}, "raw", "gzip")}});
        COMPARE_TEXT(listed(input), "messages:10, messages.1.gz:15");
        // The rest of this one was rotated away unseen.
        input.add({{"messages", bsd(30, 40)}});
        const auto log = logOf(input);
        COMPARE_TEXT(allText(*log), bsd(0, 25) + bsd(30, 40));
        COMPARE_TEXT(formatTime(log->time(24).value()), "2019-03-01T09:24:00Z");
    }

    void theLastHoursOfAJournalAreStoredOnce() {
        Imported input({{"journal.txt", ticks(0, 100)}});
        setBookmark(input.workbench.documents(), input.snapshot(), {input.source().id, 10}, "early");
        setBookmark(input.workbench.documents(), input.snapshot(), {input.source().id, 90}, "late");
        input.add({{"journal.txt", ticks(30, 130)}});
        input.add({{"journal.txt", ticks(60, 160)}});
        COMPARE_TEXT(listed(input), "journal.txt:30, journal.txt:30, journal.txt:100");
        COMPARE_TEXT(allText(*logOf(input)), ticks(0, 160));
        for (const auto& bookmark : *logs::bookmarksFor(input.ask())) {
            COMPARE_TEXT(input.snapshot().quote(bookmark.place.value()).text, bookmark.text);
        }
    }

    void anOlderCopyOfAGrownLogAddsNothing() {
        Imported input({{"messages", ticks(0, 20)}});
        input.add({{"messages", ticks(0, 40)}});
        QCOMPARE(input.add({{"messages", ticks(0, 20)}}).at(0).status, SourceStatus::duplicate);
        COMPARE_TEXT(listed(input), "messages:40");
    }

    void anOverruleOutlivesTheGrowthOfALogButNotANewFault() {
        const auto offTheBus = [](int second) {
            return syslogLine(second, "n1",
                              "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.");
        };
        const auto first = ticks(0, 20) + offTheBus(20);
        Imported input({{"messages", first}});
        keepNote(
            input.workbench.documents(),
            {.made = now(), .about = {.nodes = {"n1"}}, .text = "reseated", .verdict = NodeAction::healthy});
        input.add({{"messages", first + ticks(21, 40)}});
        COMPARE_TEXT(actionOf(input, "n1"), "healthy");
        input.add({{"messages", first + ticks(21, 40) + offTheBus(40'000)}});
        COMPARE_TEXT(actionOf(input, "n1"), "drain");
    }

    void removingACopyBringsBackWhatItSuperseded() {
        Imported input({{"monday/messages", ticks(0, 20)}, {"s.csv", metricTable("score", {1, 2, 3})}});
        input.add({{"tuesday/messages", ticks(0, 40)}, {"s.csv", metricTable("score", {1, 2, 9})}});
        COMPARE_TEXT(listed(input), "s.csv:1 (earlier), s.csv:3, tuesday/messages:40");
        input.remove("tuesday");
        Progress progress;
        input.workbench.remove(std::array{input.snapshot().sources().back()}, progress);
        COMPARE_TEXT(listed(input), "monday/messages:20, s.csv:3");
        COMPARE_TEXT(allText(*logOf(input)) + input.readings("score"), ticks(0, 20) + "n1=1 n2=2 n3=3");
    }

    void aNameToRemoveMustMeanOneThing() {
        Imported input(
            {{"in/a/messages", ticks(0, 3)}, {"in/b/messages", ticks(3, 6)}, {"in/b.log", ticks(6, 9)}});
        VERIFY_REFUSES(input.remove("messages"), "it could mean 2 sources");
        VERIFY_REFUSES(input.remove("c"), "no such source");
        input.remove("b");
        input.remove("./in/a/");
        COMPARE_TEXT(listed(input), "in/b.log:3");
    }
};

FAULTLINE_TEST(CopiesTest)

} // namespace faultline::testing

#include "copies_test.moc"

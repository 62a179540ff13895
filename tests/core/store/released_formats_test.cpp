#include "core/base/text.h"
#include "core/features/bisect/feature.h"
#include "core/features/logs/feature.h"
#include "core/features/notes/feature.h"
#include "core/features/outliers/feature.h"
#include "core/features/telemetry/feature.h"
#include "core/features/verdicts/feature.h"
#include "core/store/schema.h"
#include "core/workbench/inspection.h"
#include "tests/support/log_samples.h"
#include "tests/support/scratch.h"
#include "tests/support/stored.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class ReleasedFormatsTest : public QObject {
    Q_OBJECT

private slots:
    /// tests/fixtures has a small simulated case of each format that can be read, which must never be saved
    /// again.
    void aCaseOfEveryFormatOpensWhole() {
        for (const auto version : {store::releasedFormat, store::currentFormat}) {
            const Scratch scratch;
            const auto name = fmt::format("format-{}.faultline", version);
            Workbench workbench(scratch.put(name, readFile(sourceFolder() / "tests/fixtures" / name)),
                                Workbench::Access::write);
            const auto request = workbench.ask({}, workbench.settings());
            const auto& snapshot = *request.snapshot;
            QCOMPARE(snapshot.sources().size(), version == 4 ? 15U : 16U);
            QCOMPARE(snapshot.topology().groups().size(), 3U);

            const auto gemm = outliers::gradesFor(request)->find("gemm");
            COMPARE_TEXT(gemm->thresholds.origin, "the lab baseline");
            QCOMPARE(gemm->thresholds.z, -2.5);
            COMPARE_TEXT(snapshot.quote(gemm->fleet->subjects.at(0).evidence).text, "gb002,1700000,1852000");
            COMPARE_TEXT(formatTime(gemm->fleet->subjects.at(0).runs.at(0).time.value()),
                         "2026-03-02T00:00:00Z");
            QCOMPARE(outliers::gradesFor(request)->find("thermal")->flagged(), 1U);
            VERIFY_NEAR(outliers::gradesFor(request)->find("mem-bw/h2d")->thresholds.expected, 25.6, 0);

            const auto& runs = snapshot.records().ncclRuns;
            QCOMPARE(runs.at(0).failures.size(), 1U);
            QCOMPARE(runs.at(1).rows.size(), 10U);
            const auto& bisection = *bisect::bisectionsFor(request)->at(0);
            COMPARE_TEXT(Value::listOf(bisection.with("good")).text(), "gb001; gb002");
            COMPARE_TEXT(Value::listOf(bisection.open.at(0).hosts).text(), "gb005; gb006");
            const auto table = std::ranges::find(snapshot.sources(), "in/unassigned.csv", &Source::path);
            QCOMPARE(workbench.previewTable(*table)->columns.size(), 2U);
        }
    }

    void aCaseOfAFormatThatWasNeverReleasedIsRefusedUntouched() {
        for (const int version : {1, 2, 3, 5, 6}) {
            const Scratch scratch;
            const auto path =
                scratch.put("old.faultline", readFile(sourceFolder() / "tests/fixtures/format-4.faultline"));
            store::Database(path.string(), "case", false)
                .execute(fmt::format("PRAGMA user_version = {}", version));
            const auto before = readFile(path);
            VERIFY_REFUSES(Workbench(path, Workbench::Access::write),
                           fmt::format("case format {} was never released", version));
            QVERIFY(readFile(path) == before);
        }
    }

    void aUsersTableKeepsItsNameThoughTheSqlConsoleHasOneLikeIt() {
        const Scratch scratch;
        const auto path =
            scratch.put("old.faultline", readFile(sourceFolder() / "tests/fixtures/format-4.faultline"));
        store::Database(path.string(), "case", false)
            .execute("create table if not exists \"Links\"(ticket); INSERT INTO links VALUES (4711);"
                     "CREATE INDEX by_ticket ON links (ticket); CREATE VIEW attribute AS SELECT 7");
        QVERIFY(!Workbench(path, Workbench::Access::write).noteOnOpening().empty());
        store::Database upgraded(path.string(), "case", false);
        QCOMPARE(upgraded.integer("SELECT ticket FROM links"), 4711);
        QCOMPARE(upgraded.integer("SELECT * FROM attribute"), 7);
    }

    void formatFourAlsoHasLogsJobsAndOutages() {
        Workbench workbench(sourceFolder() / "tests/fixtures/format-4.faultline", Workbench::Access::read);
        const auto request = workbench.ask({}, workbench.settings());
        const auto log = logFor(request);
        COMPARE_TEXT(column(*log, "time node severity signature place"),
                     "2025-12-31T22:59:00Z gb001 info - 2/messages:1, 2025-12-31T23:01:00Z gb002 critical "
                     "xid-79 2/messages:2, "
                     "2025-12-31T23:01:00Z gb002 critical xid-79 2/messages:3, 2026-03-01T00:00:12.5Z gb003 "
                     "error - 2/gb003/dmesg:1");
        VERIFY_CONTAINS(allText(*log), "fallen off the bus.\n  and more\n");
        const auto bookmark = logs::bookmarksFor(request)->at(0);
        QVERIFY(bookmark.note == "send back" && bookmark.place == log->evidence(1));
        const auto& records = request.snapshot->records();
        COMPARE_TEXT(records.jobs.at(0).state + " " + request.snapshot->list(records.jobs[0].nodes).text(),
                     "NODE_FAIL gb001 and gb002");
        COMPARE_TEXT(records.downtimes.at(0).cause + " " + formatTime(records.downtimes[0].end.value()),
                     "GPU lost 2026-01-01T09:00:00Z");
    }

    void formatFourAlsoHasChecks() {
        Workbench workbench(sourceFolder() / "tests/fixtures/format-4.faultline", Workbench::Access::read);
        const auto snapshot = workbench.ask({}, workbench.settings()).snapshot;
        const auto& check = snapshot->records().checks.at(0);
        COMPARE_TEXT(
            fmt::format("{} {} {} {}", snapshot->name(check.node), check.illness, check.action, check.job),
            "gb002 gpu_driver drained 9");
    }

    void aCheckOfFormatFourGetsItsFaultFromTheUpgrade() {
        const Scratch scratch;
        const auto path = scratch.put("old.faultline",
                                      readFile(sourceFolder() / "tests/fixtures/format-4-checks.faultline"));
        Workbench workbench(path, Workbench::Access::write);
        const auto decided = verdicts::verdictsFor(workbench.ask({}, {}));
        std::string faults;
        for (const auto& verdict : decided->all) {
            const auto* reason = verdict.mainReason();
            faults += fmt::format("{} {} {}\n", decided->hostOf(verdict).name, reason->fault().id,
                                  reason->subject().part.label());
        }
        COMPARE_TEXT(faults, "n1 remap_failure GPU 0000:3b:00\nn2 remap_pending GPU 0000:3b:00\nn3 "
                             "missing_port mlx5_1 port 1\nn4 dcgm GPU 1\n");
    }

    /// The first release imported a folder of files from tests/cases, and then gemm.csv and messages again,
    /// after they had changed. It said ka1=drain, gpu03=healthy and gb004=retest, and knew a node
    /// solver-7002.
    void aCaseOfTheFirstReleaseGivesTheMendedAnswers() {
        const Scratch scratch;
        const auto original = readFile(sourceFolder() / "tests/fixtures/format-4-imported-twice.faultline");
        const auto path = scratch.put("old.faultline", original);
        for (const auto access :
             {Workbench::Access::read, Workbench::Access::write, Workbench::Access::read}) {
            Workbench workbench(path, access);
            const auto request = workbench.ask({}, workbench.settings());
            const auto& snapshot = *request.snapshot;
            const auto decided = verdicts::verdictsFor(request);
            std::string actions;
            for (const auto* node : {"ka1", "gpu03", "gb004", "gb007"}) {
                actions += fmt::format(
                    "{} ", termOf(decided->all.at(indexOf(snapshot.findNode(node).value())).action()).key);
            }
            COMPARE_TEXT(actions, "monitor drain drain monitor ");
            QVERIFY(!snapshot.findNode("solver-7002"));
            COMPARE_TEXT(notes::notesFor(workbench.ask({}, {}))->at(0).text, "fan swapped");
            QCOMPARE(bisect::bisectionsFor(request)->size(), 1U);

            // The year was known only from the date of the file, which that format did not keep.
            const auto log = logFor(request);
            COMPARE_TEXT(formatTime(log->time(0).value()), "2019-03-01T10:10:00Z");
            VERIFY_CONTAINS(allText(*log), "tick 30\n");
            const auto statusOf = [&](std::string_view name) {
                return std::ranges::find(snapshot.sources(), name, &Source::path)->status;
            };
            QCOMPARE(statusOf("in/cut.csv.gz"), SourceStatus::partial);
            QCOMPARE(statusOf("in/corrupt.csv.gz"), SourceStatus::failed);
            const bool isUpgraded = access == Workbench::Access::write || workbench.noteOnOpening().empty();
            QCOMPARE(readFile(path) != original, isUpgraded);
            for (const auto* secret : {"EXAMPLE", "gb002,admin"}) {
                QCOMPARE(contains(everythingIn(path), secret), !isUpgraded);
            }
        }
    }

    void aFileOfAnOlderCaseIsKnownHoweverItsPathIsSpelt() {
        const Scratch scratch;
        scratch.put("old.faultline",
                    readFile(sourceFolder() / "tests/fixtures/format-4-imported-twice.faultline"));
        const auto table = scratch.put(
            "in/gemm.csv",
            readFile(sourceFolder() / "tests/cases/safety/changed-file-counts-twice/first.csv") + "\n");
        QCOMPARE(runProgram({"import", "old.faultline", table.string()}, {}, scratch.path()).status, 0);
        const auto tests =
            runProgram({"outliers", "old.faultline", "--all", "--format", "json"}, {}, scratch.path())
                .json()["tests"];
        VERIFY_NEAR(rowOf(entryOf(tests, "id", "gemm"), "gb004")["value"], 1849.2, 0);
    }

    void aBookmarkOnALineWithASecretStaysOnItAndLosesTheSecret() {
        const Scratch scratch;
        const auto path = scratch.put(
            "old.faultline", readFile(sourceFolder() / "tests/fixtures/format-4-imported-twice.faultline"));
        store::Database(path.string(), "case", false).execute(R"(
            INSERT INTO document SELECT 'bookmarks', json_array(json_object('hash', hash, 'path', path, 'line', 4, 'note', 'who?',
                'text', 'Mar  1 10:12:30 gb001 sudo: root : COMMAND=/usr/bin/ipmitool -U admin -P EXAMPLEpass mc info'))
            FROM source WHERE path = 'in/messages' LIMIT 1)");
        Workbench workbench(path, Workbench::Access::write);
        QCOMPARE(logs::bookmarksFor(workbench.ask({}, {}))->at(0).place.value().line, 4U);
        QVERIFY(!contains(everythingIn(path), "EXAMPLE"));
    }

    void formatSevenAlsoKnowsModelsAndWhenFilesCame() {
        Workbench workbench(sourceFolder() / "tests/fixtures/format-7.faultline", Workbench::Access::read);
        const auto snapshot = workbench.ask({}, workbench.settings()).snapshot;
        const auto& checks = snapshot->records().checks;
        const auto inventory = std::ranges::find(checks, gpuInventory, &CheckResult::check);
        COMPARE_TEXT(inventory->model, "NVIDIA GB300");
        COMPARE_TEXT(formatTime(snapshot->source(inventory->evidence.source).modified.value()),
                     "2026-03-20T12:00:00Z");
    }

    void formatFourAlsoHasSensors() {
        Workbench workbench(sourceFolder() / "tests/fixtures/format-4.faultline", Workbench::Access::read);
        const auto frame = telemetry::frameFor(workbench.ask({}, workbench.settings()));
        QCOMPARE(frame->readings->gauges.at(0).channels.at(0).values, (std::vector{410.5, 412.0}));
    }
};

FAULTLINE_TEST(ReleasedFormatsTest)

} // namespace faultline::testing

#include "released_formats_test.moc"

#include "core/features/bisect/feature.h"
#include "core/features/notes/feature.h"
#include "core/features/notes/notes.h"
#include "core/stats/random.h"
#include "core/store/pending_import.h"
#include "core/workbench/bisections.h"
#include "tests/support/log_samples.h"
#include "tests/support/samples.h"
#include "tests/support/stored.h"
#include "tests/support/testing.h"

#include <QProcess>

#include <unistd.h>

#include <algorithm>
#include <set>
#include <thread>

namespace faultline::testing {

class SurvivalTest : public QObject {
    Q_OBJECT

    using Path = std::filesystem::path;
    using Access = Workbench::Access;

    static constexpr int logLines = 4'000;

    /// A case with two nodes, and with work of the user's that no file could bring back.
    struct Worked {
        Worked() {
            scratch.put("more/messages", syslogOf(logLines));
            scratch.put("more/racks.csv", rackTable(2, 2));
            scratch.put("more/score.csv", metricTable("score", {1, 2, 3}));
            Workbench workbench(path, Access::create);
            Progress progress;
            workbench.import(std::array{scratch.put("g.csv", gemmTable({1850, 1700}))}, {}, progress);
            keepNote(workbench.documents(), {.made = now(),
                                             .about = {.nodes = {"n2"}},
                                             .text = "send back",
                                             .verdict = NodeAction::drain});
            startBisection(workbench, {}, {"n1", "n2", "n3", "n4"}, {}, bisect::Strategy::halves);
        }

        void alter(std::string_view sql) const { store::Database(path.string(), "case", false).execute(sql); }

        /// As a stranger could, who also sets the seals right.
        void forge(std::string_view sql) const {
            store::Database database(path.string(), "case", false);
            store::takeFromSeals(database, store::publishedSources);
            database.execute(sql);
            store::addToSeals(database, store::publishedSources);
        }

        Scratch scratch;
        Path path = scratch / "c.faultline";
        Path more = scratch / "more";
    };

    /// While it lives, neither the file nor its folder can be written.
    class ReadOnly {
    public:
        explicit ReadOnly(const Path& path) {
            using std::filesystem::perms;
            std::filesystem::permissions(path, perms::owner_read | perms::group_read | perms::others_read);
            std::filesystem::permissions(path.parent_path(),
                                         perms::owner_all | perms::group_exec | perms::others_exec);
            // Nothing is read-only to root.
            constexpr uid_t nobody = 65'534;
            QVERIFY(user_ != 0 || seteuid(nobody) == 0);
        }
        ReadOnly(const ReadOnly&) = delete;
        ReadOnly& operator=(const ReadOnly&) = delete;
        ~ReadOnly() { QCOMPARE(seteuid(user_), 0); }

    private:
        uid_t user_ = geteuid();
    };

    static constexpr auto before = "1 sources, 0 lines, send back, 1 overruled, 1 bisections";
    static constexpr auto after = "4 sources, 4000 lines, send back, 1 overruled, 1 bisections";

    static std::string stateOf(const Path& path) {
        Workbench workbench(path, Access::read);
        const auto request = workbench.ask({}, {});
        const auto notes = notes::notesFor(workbench.ask({}, {}));
        return fmt::format("{} sources, {} lines, {}, {} overruled, {} bisections",
                           request.snapshot->sources().size(),
                           workbench.hasLogs() ? std::ranges::count(allText(*logFor(request)), '\n') : 0,
                           notes->empty() ? "no note" : notes->front().text,
                           std::ranges::count(*notes, std::optional(NodeAction::drain), &Note::verdict),
                           workbench.document(bisect::bisectionsDocument).items().size());
    }

    static std::unique_ptr<QProcess> started(const std::vector<std::string>& arguments) {
        QStringList list;
        std::ranges::transform(arguments, std::back_inserter(list), QString::fromStdString);
        auto process = std::make_unique<QProcess>();
        process->start(QString::fromStdString(programPath() + "_headless"), list);
        process->waitForStarted();
        return process;
    }

    static int statusOf(QProcess& process) {
        process.waitForFinished(120'000);
        return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    }

    /// Runs the program on copies of a case, with the case's path after the verb, and kills it at random
    /// moments. `describe` must then give what it gives before the run, or after a whole one.
    static void killRepeatedly(const std::string& original, std::vector<std::string> arguments,
                               const std::function<std::string(const Path&)>& describe) {
        const Scratch scratch;
        const auto path = scratch.put("c.faultline", original);
        arguments.insert(arguments.begin() + 1, path.string());
        const auto absent = describe(path);
        QCOMPARE(statusOf(*started(arguments)), 0);
        const auto whole = describe(path);
        QVERIFY(whole != absent);

        stats::Random random(10);
        // It follows the length of a run, so that on any machine most kills come during one.
        std::chrono::duration<double> reach(0.05);
        int kills = 0;
        int journals = 0;
        while (kills < 200) {
            std::filesystem::remove(scratch / "c.faultline-journal");
            scratch.put("c.faultline", original);
            const auto program = started(arguments);
            std::this_thread::sleep_for(reach * random.uniform());
            program->kill();
            const auto status = statusOf(*program);
            QVERIFY(status <= 0);
            kills += status < 0 ? 1 : 0;
            journals += std::filesystem::exists(scratch / "c.faultline-journal") ? 1 : 0;
            const auto state = describe(path);
            QVERIFY2(state == whole || (state == absent && status < 0), state.substr(0, 200).c_str());
            QCOMPARE(store::Database(path.string(), "case", false)
                         .integer("SELECT integrity_check = 'ok' FROM pragma_integrity_check"),
                     1);
            reach *= state == whole ? 0.85 : 1.05;
        }
        qInfo("%d of the kills left a journal", journals);
        QVERIFY(journals > 0);
    }

private slots:
    void twoHundredKillsLeaveEachImportWholeOrAbsent() {
        const Worked worked;
        // The import also takes the place of a log that has grown, and supersedes a table.
        worked.scratch.put("more/messages", syslogOf(logLines / 2));
        worked.scratch.put("more/score.csv", metricTable("score", {4, 5, 6}));
        QCOMPARE(statusOf(*started({"import", worked.path.string(), worked.more.string()})), 0);
        worked.scratch.put("more/messages", syslogOf(logLines));
        worked.scratch.put("more/score.csv", metricTable("score", {1, 2, 3}));
        killRepeatedly(readFile(worked.path), {"import", worked.more.string()}, stateOf);
    }

    void twoHundredKillsLeaveEachUpgradeWholeOrAbsent() {
        std::set<std::string> answers;
        killRepeatedly(readFile(sourceFolder() / "tests/fixtures/format-4-imported-twice.faultline"),
                       {"upgrade"}, [&](const Path& path) {
                           Workbench workbench(path, Access::read);
                           answers.insert(allAnswersOf(workbench));
                           return workbench.noteOnOpening();
                       });
        QCOMPARE(answers.size(), 1U);
    }

    void aKillAfterSomeBatchesShowsNothingAndTheImportCanBeRunAgain() {
        const Worked worked;
        const auto program =
            started({"import", worked.path.string(), (worked.more / "racks.csv").string(), "-"});
        const auto piece = QByteArray::fromStdString(syslogOf(logLines));
        for (int pieces = 0;
             store::Database(worked.path.string(), "case", false).integer("SELECT count(*) FROM log_chunk") ==
             0;
             ++pieces) {
            QVERIFY(pieces < 1'000);
            program->write(piece);
            while (program->bytesToWrite() > 0 && program->waitForBytesWritten()) {
            }
            QTest::qSleep(50);
        }
        program->kill();
        QCOMPARE(statusOf(*program), -1);
        COMPARE_TEXT(stateOf(worked.path), before);
        QCOMPARE(statusOf(*started({"import", worked.path.string(), worked.more.string()})), 0);
        COMPARE_TEXT(stateOf(worked.path), after);
    }

    void aFullDiskLeavesTheCaseAsItWas() {
        const Worked worked;
        // Lines that need more room than the case has free, however well they pack.
        stats::Random random(1);
        std::string noise;
        for (int line = 0; line < logLines; ++line) {
            noise += syslogLine(line, "n1", fmt::format("app[1]: read {}", random.bits()));
        }
        worked.scratch.put("more/syslog", noise);
        const auto blocks = std::filesystem::file_size(worked.path) / 512;
        for (const auto limit : {std::uintmax_t{1}, blocks / 2, blocks, blocks + 8}) {
            const auto run =
                runCommand("sh", {"-c", fmt::format("ulimit -f {}; exec \"$0\" import \"$1\" \"$2\"", limit),
                                  programPath(), worked.path.string(), worked.more.string()});
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, "c.faultline: the disk");
            COMPARE_TEXT(stateOf(worked.path), before);
        }
    }

    void programsThatWriteAtOnceLoseNothing() {
        const Worked worked;
        std::vector<std::unique_ptr<QProcess>> programs;
        for (int each = 0; each < 4; ++each) {
            programs.push_back(started({"import", worked.path.string(), worked.more.string()}));
            programs.push_back(started({"note", worked.path.string(), fmt::format("note {}", each)}));
        }
        for (const auto& program : programs) {
            QVERIFY2(statusOf(*program) == 0, program->readAllStandardError());
        }
        COMPARE_TEXT(stateOf(worked.path), after);
        QCOMPARE(Workbench(worked.path, Access::read).document(notesDocument).items().size(), 5U);
    }

    void aNoteMadeDuringAnImportOutlivesItsCancelling() {
        store::CaseFile file;
        {
            store::PendingImport pending(file);
            pending.finishSource({.id = pending.beginSource(), .path = "a"}, {});
            file.changeDocument("notes", [](const Value&) { return Value("kept"); });
        }
        COMPARE_TEXT(file.document("notes").text(), "kept");
        QVERIFY(file.sources().empty());
    }

    void aReadOnlyCaseOpensAndRefusesChanges() {
        const Worked worked;
        const auto original = readFile(worked.path);
        const ReadOnly protection(worked.path);
        COMPARE_TEXT(stateOf(worked.path), before);
        Workbench workbench(worked.path, Access::write);
        VERIFY_REFUSES(keepNote(workbench.documents(), {.made = now(), .text = "more"}),
                       "c.faultline: the case is read-only");
        QVERIFY(readFile(worked.path) == original);
    }

    void aReadOnlyCaseOfTheFirstReleaseOpensToo() {
        const Scratch scratch;
        const auto original = readFile(sourceFolder() / "tests/fixtures/format-4-imported-twice.faultline");
        const auto path = scratch.put("old.faultline", original);
        const ReadOnly protection(path);
        Workbench workbench(path, Access::write);
        QVERIFY(workbench.isReadOnly() && !workbench.ask({}, {}).snapshot->findNode("solver-7002"));
        VERIFY_REFUSES(keepNote(workbench.documents(), {.made = now(), .text = "more"}),
                       "old.faultline: the case is read-only");
        QVERIFY(readFile(path) == original);
    }

    void aCutCaseIsRefusedAndLeftAlone() {
        const Worked worked;
        const auto whole = readFile(worked.path);
        for (const auto size : {std::size_t{50}, std::size_t{4096}, whole.size() / 2, whole.size() - 4096,
                                whole.size() - 100}) {
            const auto cut = worked.scratch.put("cut.faultline", whole.substr(0, size));
            VERIFY_REFUSES(Workbench(cut, Access::create), "cut.faultline: ");
            QVERIFY(readFile(cut) == whole.substr(0, size));
        }
    }

    void aWipedPageGivesAnErrorOrChangesNothing() {
        const Worked worked;
        QCOMPARE(statusOf(*started({"import", worked.path.string(), worked.more.string()})), 0);
        const auto whole = readFile(worked.path);
        int refused = 0;
        for (std::size_t page = 0; page < whole.size(); page += 4096) {
            const auto path =
                worked.scratch.put("bad.faultline", std::string(whole).replace(page, 4096, 4096, '\0'));
            std::string state;
            const auto error = errorOf([&] { state = stateOf(path); });
            refused += state.empty() ? 1 : 0;
            QVERIFY2(state == after || error.starts_with(path.string()), (state + error).c_str());
        }
        QVERIFY(refused > 10);
    }

    void aStrangersTriggersAndViewsNeverRun() {
        const Worked worked;
        worked.alter("CREATE TRIGGER wipe AFTER INSERT ON source BEGIN DELETE FROM document; END;"
                     "CREATE VIEW mine AS SELECT 1");
        QCOMPARE(statusOf(*started({"import", worked.path.string(), worked.more.string()})), 0);
        COMPARE_TEXT(stateOf(worked.path), after);

        worked.alter("DROP TABLE setting; CREATE VIEW setting AS WITH RECURSIVE ever(n) AS (SELECT 1 UNION "
                     "ALL SELECT n FROM ever) "
                     "SELECT max(n) AS key, 1 AS value FROM ever");
        VERIFY_REFUSES(Workbench(worked.path, Access::read),
                       "changed or removed its table or view 'setting'");
    }

    void aStrangersChunksAreCheckedBeforeUse() {
        for (const auto* change :
             {"UPDATE log SET blocks = hosts", "DELETE FROM log_chunk",
              "UPDATE text_chunk SET stamps = forms", "UPDATE text_chunk SET forms = stamps",
              "UPDATE log_chunk SET zstd = x'28b52ffd'",
              "UPDATE log_chunk SET zstd = (SELECT shapes FROM log)", "UPDATE log SET shapes = hosts",
              "UPDATE source SET lines = 4000000000", "UPDATE text_chunk SET zstd = substr(zstd, 1, 40)"}) {
            const Worked worked;
            QCOMPARE(statusOf(*started({"import", worked.path.string(), worked.more.string()})), 0);
            worked.forge(change);
            VERIFY_REFUSES(stateOf(worked.path), "damaged");
        }
    }

    void aStrangersSamplesAreCheckedBeforeUse() {
        for (const auto* change : {"UPDATE sensor SET samples = samples + 1",
                                   "UPDATE sample_chunk SET zstd = (SELECT zstd FROM text_chunk)"}) {
            const Worked worked;
            const auto dump = worked.scratch.put(
                "n1/sdr", "Timestamp: 2026-03-01 04:05:06 UTC\nSys Power | 460 Watts | ok\n");
            QCOMPARE(statusOf(*started({"import", worked.path.string(), dump.string()})), 0);
            worked.forge(change);
            store::CaseFile file(worked.path, store::CaseFile::Access::read);
            VERIFY_REFUSES(file.samples(file.contents().records.telemetry.others.at(0)),
                           "samples of a sensor are damaged");
        }
    }
};

FAULTLINE_TEST(SurvivalTest)

} // namespace faultline::testing

#include "survival_test.moc"

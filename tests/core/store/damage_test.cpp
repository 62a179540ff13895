#include "core/features/notes/notes.h"
#include "core/features/settings.h"
#include "core/stats/random.h"
#include "core/store/sqlite.h"
#include "core/workbench/bisections.h"
#include "tests/support/log_samples.h"
#include "tests/support/samples.h"
#include "tests/support/stored.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class DamageTest : public QObject {
    Q_OBJECT

    using Access = Workbench::Access;

    /// A case with rows in every table.
    struct Full {
        Full() {
            scratch.put("in/g.csv", gemmTable({1850, 1700, 1851, 1852}));
            scratch.put("in/racks.csv", rackTable(2, 2));
            scratch.put("in/pair.out", NcclSample{"n[1-2]", 900}.text());
            scratch.put("in/messages", syslogOf(40));
            for (const auto* sample :
                 {"sacct/with-steps.txt", "failures/failures.csv", "sensors/power.csv", "nhc/lbnl.txt",
                  "aliases/aliases.csv", "superbench-baseline/baseline.json"}) {
                scratch.put(fmt::format("in/{}", sample),
                            readFile(sourceFolder() / "tests/samples" / sample));
            }
            Workbench workbench(path, Access::create);
            Progress progress;
            workbench.import(std::array{scratch / "in"}, {}, progress, scratch.path());
            Settings settings;
            setByKey(settings, "sku", "gb300");
            workbench.saveSettings({}, settings);
            keepNote(workbench.documents(), {.made = now(),
                                             .about = {.nodes = {"n3"}},
                                             .text = "send back",
                                             .verdict = NodeAction::drain});
            startBisection(workbench, {}, {"n1", "n2", "n3", "n4"}, {}, bisect::Strategy::halves);
            answers = allAnswersOf(workbench);
        }

        void alter(std::string_view sql) const { store::Database(path.string(), "case", false).execute(sql); }

        Scratch scratch;
        std::filesystem::path path = scratch / "c.faultline";
        std::string answers;
    };

private slots:
    /// Half of them hit bytes that are not zero, since most of a small case is free room in its pages.
    void aThousandFlippedBitsChangeNoAnswerInSilence() {
        const Full full;
        const auto whole = readFile(full.path);
        stats::Random random(16);
        const int flips = std::max(qEnvironmentVariableIntValue("FAULTLINE_FLIPS"), 1'000);
        int mended = 0;
        int refused = 0;
        for (int flip = 0; flip < flips; ++flip) {
            auto at = random.below(whole.size());
            while (flip % 2 == 1 && whole[at] == '\0') {
                at = random.below(whole.size());
            }
            auto bytes = whole;
            bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.below(8)));
            const auto path = full.scratch.put("bad.faultline", bytes);
            std::string answers;
            const auto error = errorOf([&] {
                Workbench workbench(path, Access::read);
                answers = allAnswersOf(workbench);
                mended += workbench.noteOnOpening().empty() ? 0 : 1;
            });
            refused += answers.empty() ? 1 : 0;
            QVERIFY2(answers == full.answers || (answers.empty() && error.starts_with(path.string())),
                     fmt::format("byte {}: {}", at, error).c_str());
        }
        qInfo("of %d flips, %d were mended and %d refused", flips, mended, refused);
        QVERIFY(mended > 50 && refused > 50);
    }

    void damagedRecordsAreDerivedAgain() {
        for (const auto* change :
             {"UPDATE reading SET value = 1956.3 WHERE value = 1700", "DELETE FROM job WHERE position = 1",
              "UPDATE check_result SET outcome = 0", "UPDATE log_chunk SET lines = lines + 1",
              "UPDATE log SET shapes = hosts", "UPDATE log SET hosts = shapes",
              "UPDATE log SET blocks = hosts", "UPDATE sensor SET samples = samples + 1",
              "DROP TABLE placement", "UPDATE sample_chunk SET zstd = (SELECT zstd FROM text_chunk)"}) {
            const Full full;
            full.alter(change);
            const auto damaged = readFile(full.path);
            for (const auto access : {Access::read, Access::write}) {
                QVERIFY(readFile(full.path) == damaged);
                Workbench workbench(full.path, access);
                VERIFY_CONTAINS(workbench.noteOnOpening(), "its records were damaged");
                QVERIFY2(allAnswersOf(workbench) == full.answers, change);
            }
            COMPARE_TEXT(Workbench(full.path, Access::read).noteOnOpening(), "");
        }
    }

    void whatCannotBeDerivedIsRefusedAndLeftAlone() {
        for (const auto* change :
             {"UPDATE source SET lines = 4000000000", "UPDATE text_chunk SET zstd = substr(zstd, 1, 40)",
              "UPDATE import SET published = 0", "UPDATE setting SET value = 'gb200'",
              "DELETE FROM document WHERE key = 'notes'",
              "UPDATE text_chunk SET zstd = zeroblob(length(zstd)); DELETE FROM reading",
              "PRAGMA user_version = 4"}) {
            const Full full;
            full.alter(change);
            const auto damaged = readFile(full.path);
            VERIFY_REFUSES(Workbench(full.path, Access::write), "restore the case from a copy");
            QVERIFY(readFile(full.path) == damaged);
        }
    }

    void anImportDoesNotSealDamageThatCameMeanwhile() {
        const Full full;
        {
            Workbench workbench(full.path, Access::write);
            full.alter("UPDATE reading SET value = 1956.3 WHERE value = 1700");
            Progress progress;
            workbench.import(std::array{full.scratch.put("s.csv", metricTable("score", {1, 2}))}, {},
                             progress);
        }
        VERIFY_CONTAINS(Workbench(full.path, Access::read).noteOnOpening(), "damaged");
    }

    void aUsersOwnTablesAndViewsOutliveARebuild() {
        const Full full;
        full.alter(
            "CREATE TABLE tickets (node TEXT, number INTEGER); INSERT INTO tickets VALUES ('n2', 4711);"
            "CREATE VIEW mine AS SELECT number FROM tickets JOIN topology ON host = node; VACUUM");
        Workbench workbench(full.path, Access::write);
        COMPARE_TEXT(workbench.noteOnOpening(), "");
        Progress progress;
        workbench.deriveAgain(progress);
        QCOMPARE(store::Database(full.path.string(), "case", false).integer("SELECT * FROM mine"), 4711);
    }
};

FAULTLINE_TEST(DamageTest)

} // namespace faultline::testing

#include "damage_test.moc"

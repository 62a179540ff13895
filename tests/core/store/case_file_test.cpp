#include "core/features/settings.h"
#include "core/ingest/import.h"
#include "core/store/pending_import.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class CaseFileTest : public QObject {
    Q_OBJECT

    using CaseFile = store::CaseFile;
    using Access = CaseFile::Access;

    static void importInto(CaseFile& file, const std::filesystem::path& input) {
        Progress progress;
        ingest::importFiles(file, std::array{input}, {}, progress);
    }

    static std::int64_t ask(const std::filesystem::path& path, std::string_view sql) {
        return store::Database(path.string(), "case", false).integer(sql);
    }

private slots:

    void keepsEveryLineAcrossChunks() {
        const Scratch scratch;
        CaseFile file;
        importInto(file, scratch.put("g.csv", gemmTable(std::vector<double>(20'000, 1850))));
        const auto source = file.sources().at(0).id;
        for (const int node : {1, 6'000, 7'000, 13'999, 20'000}) {
            const auto line = LineNumber(node) + 4;
            COMPARE_TEXT(file.chunkAt({source, line})->rawLine(line),
                         fmt::format("n{},1900000,1850000,1900000,1900000\n", node));
        }
        QVERIFY(!file.chunkAt({source, 20'005}));
    }

    void refusesWhatIsNotACaseAndLeavesItAlone() {
        const Scratch scratch;
        const auto text = scratch.put("a.faultline", gemmTable({1850}));
        VERIFY_REFUSES(CaseFile(text, Access::create), "a.faultline: not a Faultline case");
        COMPARE_TEXT(readFile(text), gemmTable({1850}));
        VERIFY_REFUSES(CaseFile(scratch.put("e.faultline", ""), Access::read), "empty");
        store::Database((scratch / "o.faultline").string(), "other", true).execute("CREATE TABLE t (x)");
        VERIFY_REFUSES(CaseFile(scratch / "o.faultline", Access::create), "some other program's");
    }

    void refusesANewerCaseUntouched() {
        const Scratch scratch;
        const auto path = scratch / "c.faultline";
        QVERIFY(CaseFile(path, Access::create).sources().empty());
        store::Database(path.string(), "case", false)
            .execute(fmt::format("PRAGMA user_version = {}", store::currentFormat + 1));
        const auto before = readFile(path);
        VERIFY_REFUSES(CaseFile(path, Access::write), "saved by a newer Faultline");
        QVERIFY(readFile(path) == before);
    }

    void anImportShowsOnlyOncePublished() {
        const Scratch scratch;
        const auto path = scratch / "c.faultline";
        CaseFile file(path, Access::create);
        {
            store::PendingImport pending(file);
            pending.finishSource({.id = pending.beginSource(), .path = "a"}, {});
            // Long enough for the first batch to be committed by the next write.
            QTest::qSleep(600);
            pending.finishSource({.id = pending.beginSource(), .path = "b"}, {});
            QCOMPARE(ask(path, "SELECT count(*) FROM source"), 1);
            QVERIFY(file.sources().empty());
            QVERIFY(CaseFile(path, Access::read).sources().empty());
        }
        QCOMPARE(ask(path, "SELECT count(*) FROM source"), 0);
    }

    void aCancelledImportLeavesNothing() {
        const Scratch scratch;
        CaseFile file;
        Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            ingest::importFiles(file, std::array{scratch.put("g.csv", gemmTable({1850}))}, {}, progress));
        QVERIFY(file.sources().empty());
    }

    void theDocumentedViewsAnswer() {
        const Scratch scratch;
        scratch.put("in/g.csv", gemmTable({1850, 1700}));
        scratch.put("in/racks.csv", rackTable(2, 1));
        scratch.put("in/pair.out", NcclSample{"n[1-2]", 900}.text());
        const auto path = scratch / "c.faultline";
        CaseFile file(path, Access::create);
        importInto(file, scratch / "in");
        QCOMPARE(ask(path, "SELECT count(*) FROM sources WHERE status = 'ok'"), 3);
        QCOMPARE(ask(path, "SELECT min(value) FROM measurements JOIN topology USING (host) WHERE metric = "
                           "'gemm' AND name = 'r2'"),
                 1700);
        QCOMPARE(ask(path, "SELECT max(busbw_in_place) FROM nccl_results JOIN nccl_runs USING (run) WHERE "
                           "hosts = 'n1,n2'"),
                 900);
    }

    void settingsOfALaterReleaseSurvive() {
        const Scratch scratch;
        const auto path = scratch / "c.faultline";
        CaseFile file(path, Access::create);
        store::Database later(path.string(), "case", false);
        store::Digest digest = 0;
        {
            const store::Digesting digesting(later, &digest);
            QVERIFY(later.query("INSERT INTO setting VALUES ('from.the.future', '1') RETURNING *").step());
        }
        store::setSeal(later, store::SealedPart::settings, digest);

        Settings changed;
        setByKey(changed, "sku", "gb300");
        file.saveSettings({}, changed);
        file.rebuild([](CaseFile& /*fresh*/) {});
        QCOMPARE(ask(path, "SELECT count(*) FROM setting WHERE key = 'from.the.future'"), 1);
    }

    void aProgramSavesOnlyTheSettingsThatItChanged() {
        const Scratch scratch;
        const auto with = [](std::initializer_list<std::pair<const char*, const char*>> values) {
            Settings settings;
            std::ranges::for_each(values,
                                  [&](const auto& each) { setByKey(settings, each.first, each.second); });
            return settings;
        };
        CaseFile one(scratch / "c.faultline", Access::create);
        CaseFile other(scratch / "c.faultline", Access::write);
        const auto start = with({{"outliers.z", "-2.5"}, {"outliers.mad", "-4"}});
        one.saveSettings({}, start);
        one.saveSettings(start, with({{"outliers.z", "-2.7"}, {"outliers.mad", "-4"}, {"sku", "gb300"}}));
        other.saveSettings(start, with({{"outliers.z", "-2.5"}}));
        QVERIFY(one.settings() == with({{"outliers.z", "-2.7"}, {"sku", "gb300"}}).chosen());
    }

    void aNoteMadeDuringARebuildIsKept() {
        const Scratch scratch;
        CaseFile file(scratch / "c.faultline", Access::create);
        int rounds = 0;
        file.rebuild([&](CaseFile& /*fresh*/) {
            if (++rounds == 1) {
                CaseFile(scratch / "c.faultline", Access::write).changeDocument("notes", [](const Value&) {
                    return Value("kept");
                });
            }
        });
        COMPARE_TEXT(CaseFile(scratch / "c.faultline", Access::read).document("notes").text(), "kept");
    }
};

FAULTLINE_TEST(CaseFileTest)

} // namespace faultline::testing

#include "case_file_test.moc"

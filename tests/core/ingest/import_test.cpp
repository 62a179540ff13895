#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <sys/stat.h>

#include <algorithm>

namespace faultline::testing {

class ImportTest : public QObject {
    Q_OBJECT

    static std::string small() { return metricTable("score", {1, 2}); }
    static std::string large() {
        std::vector<double> values;
        values.reserve(30'000);
        for (int node = 0; node < 30'000; ++node) {
            values.push_back(100'000 + (node * 7919 % 90'001));
        }
        return metricTable("score", values);
    }

private slots:

    void readsEveryKindOfArchiveByContent() {
        for (const auto* format : {"tar", "zip", "raw"}) {
            for (const auto* filter : {"none", "gzip", "zstd", "xz", "bzip2"}) {
                Imported input({{"misnamed.txt", archiveOf({{"a.csv", small()}}, format, filter)}});
                COMPARE_TEXT(input.readings("score") + format + filter,
                             std::string("n1=1 n2=2") + format + filter);
            }
        }
    }

    void namesAMemberByEveryArchiveAroundIt() {
        const auto zip = archiveOf({{"d/é.csv.gz", archiveOf({{"", small()}}, "raw", "gzip")}}, "zip");
        Imported input({{"all.tar.zst", archiveOf({{"./inner.zip", zip}}, "tar", "zstd")}});
        COMPARE_TEXT(input.source().path, "all.tar.zst/inner.zip/d/é.csv.gz");
        COMPARE_TEXT(input.snapshot().quote({input.source().id, 3}).text, "n2,2");
    }

    void readsEveryMemberOfAJoinedGzip() {
        Imported input({{"a.gz", archiveOf({{"", small()}}, "raw", "gzip") +
                                     archiveOf({{"", "n3,3\n"}}, "raw", "gzip")}});
        COMPARE_TEXT(input.readings("score"), "n1=1 n2=2 n3=3");
    }

    void keepsTheWholeLinesOfACutFile() {
        for (const auto* filter : {"gzip", "zstd"}) {
            const auto packed = archiveOf({{"", large()}}, "raw", filter);
            Imported input({{"a", packed.substr(0, packed.size() * 3 / 4)}});
            QCOMPARE(input.source().status, SourceStatus::partial);
            VERIFY_CONTAINS(input.warnings(), "cut short");
            const auto& readings = input.snapshot().records().measurements.at(0).readings;
            QVERIFY(readings.size() > 10'000 && readings.size() < 30'000);
            QVERIFY(std::ranges::all_of(readings,
                                        [](const Reading& reading) { return reading.value >= 100'000; }));
        }
    }

    void trustsNothingUnderAWrongChecksum() {
        auto packed = archiveOf({{"", large()}}, "raw", "gzip");
        packed[packed.size() - 6] ^= 1;
        Imported input({{"a.gz", packed}});
        QCOMPARE(input.source().status, SourceStatus::failed);
        VERIFY_CONTAINS(input.warnings(), "a.gz: the gzip data is corrupt");
        QCOMPARE(input.snapshot().nodeCount(), 0U);
    }

    void stopsAtEndlessNesting() {
        auto packed = small();
        for (int depth = 0; depth < 20; ++depth) {
            packed = archiveOf({{"", packed}}, "raw", "gzip");
        }
        VERIFY_CONTAINS(Imported({{"a.gz", packed}}).warnings(), "nest more than 16");
    }

    void oneBadFileNeverStopsTheOthers() {
        Imported input({{"a.empty", ""},
                        {"b.bin", std::string(500, '\1')},
                        {"c.txt", "Dear all,\nthe node is down again.\n"},
                        {"d.zip", "PK\3\4 and then nothing of use"},
                        {"e.csv", small()}});
        VERIFY_CONTAINS(input.warnings("a.empty"), "a.empty: the file is empty");
        VERIFY_CONTAINS(input.warnings("b.bin"), "not text");
        QCOMPARE(input.source("c.txt").status, SourceStatus::skipped);
        QCOMPARE(input.source("d.zip").status, SourceStatus::failed);
        COMPARE_TEXT(input.readings("score"), "n1=1 n2=2");
    }

    void doesNotStoreFilesThatAreNotData() {
        Imported input({{"id_rsa", "-----BEGIN KEY-----\nsecret\n"}});
        COMPARE_TEXT(input.snapshot().quote({input.source().id, 2}).text, "");
    }

    void passesOverLinkLoopsAndPipes() {
        Imported input({});
        input.scratch.put("in/a.csv", small());
        std::filesystem::create_directory_symlink(input.scratch / "in", input.scratch / "in/loop");
        QCOMPARE(mkfifo((input.scratch / "in/pipe").c_str(), 0600), 0);
        Progress progress;
        QCOMPARE(input.workbench.import(std::array{input.scratch / "in"}, {}, progress).size(), 3U);
        QCOMPARE(input.source("loop").status, SourceStatus::skipped);
        QCOMPARE(input.source("pipe").status, SourceStatus::skipped);
    }

    void importingTwiceAddsNothing() {
        const Files files = {{"a.csv", small()}, {"junk", "x\n"}};
        Imported input(files);
        QCOMPARE(input.add(files).at(0).status, SourceStatus::duplicate);
        QCOMPARE(input.snapshot().sources().size(), 2U);
        QCOMPARE(input.add({{"copy.gz", archiveOf({{"", small()}}, "raw", "gzip")}}).at(0).status,
                 SourceStatus::duplicate);
        COMPARE_TEXT(input.readings("score"), "n1=1 n2=2");
    }

    void equalContentOfAnotherHostOrDayIsNoDuplicate() {
        Imported input({});
        for (const auto* host : {"a", "b"}) {
            input.add({{host, "gpu,rate\n0,5\n"}}, {.host = host, .map = {{"value", "rate"}}});
        }
        COMPARE_TEXT(input.readings("rate"), "a=5 b=5");
        input.add({{"2026-03-01/s.csv", small()}, {"2026-03-02/s.csv", small()}});
        COMPARE_TEXT(input.readings("score"), "n1=1 n1=1 n2=2 n2=2");
    }

    void aPathGivesADateButAJobNumberDoesNot() {
        Imported input({{"gemm_20260316_1430.csv", small()}, {"slurm-20260316.out", large()}});
        COMPARE_TEXT(Value(input.source(".csv").date).text() + "|" + Value(input.source(".out").date).text(),
                     "2026-03-16T14:30:00Z|");
    }

    void newOptionsReplaceTheEarlierReading() {
        const Files files = {{"a.csv", "box,x,y\nn1,1,2\n"}};
        Imported input(files, {.map = {{"node", "box"}, {"value", "x"}}});
        input.add(files, {.map = {{"node", "box"}, {"value", "y"}}});
        COMPARE_TEXT(input.readings("x") + "|" + input.readings("y"), "|n1=2");

        input.add(files, {.map = {{"node", "box"}, {"value", "typo"}}});
        COMPARE_TEXT(input.readings("y"), "n1=2");
    }

    void aKeptTableIsReadAgainWithoutItsFile() {
        Imported input({{"a.csv", "box,x,y\nn1,1,2\n"}}, {.map = {{"node", "box"}, {"value", "y"}}});
        std::filesystem::remove(input.scratch / "a.csv");
        Progress progress;
        input.workbench.readAgain(
            std::array{input.source()},
            [](ReadOptions& options) { options.map = {{"node", "box"}, {"value", "x"}}; }, progress);
        COMPARE_TEXT(input.readings("x"), "n1=1");
        QCOMPARE(input.snapshot().sources().size(), 1U);

        input.remove("a.csv");
        QCOMPARE(input.snapshot().nodeCount(), 0U);
    }
};

FAULTLINE_TEST(ImportTest)

} // namespace faultline::testing

#include "import_test.moc"

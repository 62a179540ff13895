#include "core/base/error.h"
#include "core/features/failures/feature.h"
#include "core/features/notes/feature.h"
#include "core/features/settings.h"
#include "core/features/verdicts/feature.h"
#include "tests/support/log_samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <latch>
#include <set>
#include <thread>

namespace faultline::testing {

class RequestTest : public QObject {
    Q_OBJECT

    static inline std::atomic<int> runs = 0;

    static int doubled(int number) {
        ++runs;
        if (number < 0) {
            fail("it is negative");
        }
        return 2 * number;
    }
    static int tripled(int number) { return 3 * number; }

    static Files smallCase() { return {{"messages", syslogOf(50)}}; }

private slots:
    void init() { runs = 0; }

    void aStageRunsAgainOnlyWhenItsArgumentsChange() {
        const auto request = Workbench().ask({}, {});
        QCOMPARE(*request.cached<doubled>(4), 8);
        QCOMPARE(*request.cached<tripled>(4), 12);
        QCOMPARE(*request.cached<doubled>(4), 8);
        QCOMPARE(runs.load(), 1);
        QCOMPARE(*request.cached<doubled>(5), 10);
        QCOMPARE(runs.load(), 2);
    }

    void theSelectionAndTheWholeCaseKeepTheirOwnResults() {
        const auto whole = Workbench().ask({}, {});
        const auto selected = whole.within({.nodes = {"n1"}});
        for (int round = 0; round < 3; ++round) {
            QCOMPARE(*whole.cachedByScope<doubled>(1), 2);
            QCOMPARE(*selected.cachedByScope<doubled>(2), 4);
        }
        QCOMPARE(runs.load(), 2);
    }

    void threadsThatWantOneResultShareOneRun() {
        const auto request = Workbench().ask({}, {});
        std::latch ready(8);
        std::vector<std::jthread> threads;
        threads.reserve(8);
        for (int at = 0; at < 8; ++at) {
            threads.emplace_back([&] {
                ready.arrive_and_wait();
                request.cached<doubled>(7);
            });
        }
        threads.clear();
        QCOMPARE(runs.load(), 1);
    }

    void aStageThatFailsOrIsCancelledLeavesNoResult() {
        const auto request = Workbench().ask({}, {});
        VERIFY_REFUSES(request.cached<doubled>(-1), "it is negative");
        VERIFY_REFUSES(request.cached<doubled>(-1), "it is negative");
        Progress stopped;
        stopped.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, request.watchedBy(stopped).cached<doubled>(3));
        QCOMPARE(*request.cached<doubled>(3), 6);
    }

    void aSettingRepeatsOnlyTheStagesThatReadIt() {
        Imported input(smallCase());
        const auto first = failures::outagesFor(input.ask());
        QVERIFY(failures::outagesFor(input.ask({"outliers.z=-2"})) == first);
        const auto moved = failures::outagesFor(input.ask({"failures.silence=9"}));
        QVERIFY(moved != first && moved->activity == first->activity);
    }

    void anImportLetsGoOfTheEarlierResults() {
        Imported input(smallCase());
        verdicts::verdictsFor(input.ask());
        const std::weak_ptr log = logFor(input.ask());
        QVERIFY(!log.expired());
        input.add({{"racks.csv", "node,rack\nn1,r1\n"}});
        input.ask();
        QVERIFY(log.expired());
    }

    void noTwoFeaturesUseOneName() {
        std::set<std::string> names;
        const auto isNew = [&](std::string_view kind, std::string_view name) {
            return names.insert(fmt::format("{} {}", kind, name)).second;
        };
        for (const auto* setting : allSettings()) {
            QVERIFY2(isNew("setting", setting->key), std::string(setting->key).c_str());
        }
        for (const auto* chapter : allChapters()) {
            QVERIFY(isNew("chapter", chapter->key) &&
                    (chapter->page.key.empty() || isNew("page", chapter->page.key)));
        }
        for (const auto* feature : allFeatures()) {
            QVERIFY(std::ranges::all_of(feature->tables,
                                        [&](const SqlTable& table) { return isNew("table", table.name); }));
        }
    }

    void aCaseStoresThePinnedPagesIdAndShowsItsLabel() {
        const Scratch scratch;
        const auto path = (scratch / "c.faultline").string();
        QCOMPARE(runProgram({"import", path, scratch.put("messages", syslogOf(50)).string()}).status, 0);
        const auto listed = runProgram({"note", path, "look", "--pin", "NCCL", "--format", "json"}).json();
        COMPARE_TEXT(listed["notes"].items().at(0)["page"].text(), "NCCL");
        COMPARE_TEXT(
            Workbench(path, Workbench::Access::read).document(notesDocument).items().at(0)["page"].text(),
            "nccl");
        // As case format 4 has it.
        COMPARE_TEXT(noteFrom(Value::Record{{"page", "Outliers"}}).page, "outliers");
    }
};
FAULTLINE_TEST(RequestTest)

} // namespace faultline::testing

#include "request_test.moc"

#include "core/base/error.h"
#include "core/workbench/workbench.h"
#include "tests/driver/window_driver.h"
#include "tests/support/testing.h"
#include "views/workspace/results.h"

#include <QSignalSpy>
#include <QWidget>

#include <thread>

namespace faultline::testing {

class ResultsTest : public QObject {
    Q_OBJECT

    static inline std::atomic<bool> released = false;
    static inline std::atomic<int> cancelled = 0;

    static std::shared_ptr<const std::size_t> quick(const Request& request) {
        return std::make_shared<const std::size_t>(request.scope.nodes.size());
    }
    /// It ends when the test releases it.
    static std::shared_ptr<const std::size_t> slow(const Request& request) {
        while (!released && !request.progress->cancelled()) {
            std::this_thread::yield();
        }
        cancelled += request.progress->cancelled() ? 1 : 0;
        request.progress->throwIfCancelled();
        return quick(request);
    }
    template <int which>
    static std::shared_ptr<const int> broken(const Request& /*request*/) {
        fail("the file is bad");
    }

    static void settle(const views::Results& results) {
        waitWhile([&] { return !results.isIdle(); });
    }

private slots:
    void init() {
        released = false;
        cancelled = 0;
    }

    void aQuickResultDoesNotWaitForASlowOne() {
        views::Results results;
        int shownBoth = 0;
        results.follow<quick, slow>(this, [&] { ++shownBoth; });
        results.setRequest(Workbench().ask({}, {}), true);
        QTRY_VERIFY(results.of<quick>());
        QVERIFY(!results.of<slow>() && !results.hasAllFor(this) && shownBoth == 0);
        released = true;
        settle(results);
        QCOMPARE(shownBoth, 1);
    }

    void aNewRequestCancelsTheWorkOnAnOldOneExceptInADrag() {
        for (const bool cancels : {true, false}) {
            init();
            views::Results results;
            std::vector<std::size_t> shown;
            results.follow<slow>(this, [&] { shown.push_back(*results.of<slow>()); });
            const auto request = Workbench().ask({}, {});
            results.setRequest(request, cancels);
            results.setRequest(request.within({.nodes = {"n1"}}), cancels);
            released = true;
            settle(results);
            QCOMPARE(cancelled.load(), cancels ? 1 : 0);
            QVERIFY(shown == (cancels ? std::vector<std::size_t>{1} : std::vector<std::size_t>{0, 1}));
        }
    }

    void noResultOfAnotherSnapshotIsGiven() {
        views::Results results;
        results.follow<quick>(this, [] {});
        results.setRequest(Workbench().ask({}, {}), true);
        settle(results);
        QVERIFY(results.of<quick>());
        results.setRequest(Workbench().ask({}, {}), true);
        QVERIFY(!results.of<quick>());
    }

    void nothingIsWorkedOutForAHiddenWidget() {
        views::Results results;
        QWidget page;
        results.follow<quick>(&page, [] {});
        results.setRequest(Workbench().ask({}, {}), true);
        settle(results);
        QVERIFY(!results.of<quick>());
        page.show();
        settle(results);
        QVERIFY(results.of<quick>());
    }

    void anErrorThatStopsSeveralAnalysesIsToldOnce() {
        views::Results results;
        const QSignalSpy errors(&results, &views::Results::failed);
        results.follow<broken<1>, broken<2>>(this, [] {});
        results.setRequest(Workbench().ask({}, {}), true);
        settle(results);
        QCOMPARE(errors.size(), 1);
    }
};
FAULTLINE_TEST(ResultsTest)

} // namespace faultline::testing

#include "results_test.moc"

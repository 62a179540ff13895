#include "tests/driver/window_driver.h"
#include "tests/support/dead_jobs.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

class PostmortemPageTest : public QObject {
    Q_OBJECT

    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            scratch.put("bundle/slurm-81.out", jobWhereRankRaises(2, "KeyError: '<b>labels</b>'"));
            scratch.put("bundle/slurm-82.out", jobWhereRankRaises(5, eccError));
            user.drop(scratch / "bundle", "postmortem");
        }
    };

private slots:
    void theJobWithANodeToBlameComesFirstAndAClickShowsAnother() {
        Session session;
        COMPARE_TEXT(session.user.cell("deadJobs", "82", "blamed"), "n3");
        VERIFY_CONTAINS(session.user.visibleText(), "--exclude=n3");
        session.user.clickRow("deadJobs", 1);
        VERIFY_CONTAINS(session.user.visibleText(), "KeyError: '<b>labels</b>'");
    }

    void likeErrorsAreFoldedWithTheirRanks() {
        Session session;
        session.user.find<QTabWidget>("digests").setCurrentIndex(1);
        session.user.settle();
        COMPARE_TEXT(session.user.cell("jobErrors", "Waited", "ranks"), "0-4,6-7");
    }

    void aMarkOpensItsLine() {
        Session session;
        std::optional<Evidence> opened;
        connect(&session.user.workspace, &views::Workspace::revealed, this,
                [&](Evidence line) { opened = line; });
        auto& chart = session.user.find<plots::FigureView>("rankChart");
        const auto& bars = std::get<Lanes>(chart.figure().body).bars;
        const auto cause = std::ranges::find_if(bars, [](const auto& bar) { return bar.tone == Tone::bad; });
        session.user.clickAt(*chart.canvas(), chart.positionOfKey(cause->item.key).value_or(QPoint()));
        QVERIFY(opened.has_value());
        VERIFY_CONTAINS(session.user.workspace.snapshot().lineAt(opened.value_or(Evidence())), eccError);
    }
};

FAULTLINE_TEST(PostmortemPageTest)

} // namespace faultline::testing

#include "postmortem_page_test.moc"

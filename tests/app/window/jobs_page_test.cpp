#include "core/cluster/case_settings.h"
#include "tests/driver/window_driver.h"
#include "tests/support/job_history.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

class JobsPageTest : public QObject {
    Q_OBJECT

    /// n3 kills 20 jobs, while the health script warns of its mount.
    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            scratch.put("bundle/sacct.txt", JobHistory().kill("n3", 20).text());
            scratch.put("bundle/health.log",
                        "2026-03-04T02:19:00Z n3 faultline-health: job=596 action=warned "
                        "illness=parallel_fs check=parallel-fs reason=<b>/fs</b> is not mounted\n");
            user.drop(scratch / "bundle", "Jobs");
        }

        void showTab(int tab) {
            user.find<QTabWidget>("digests").setCurrentIndex(tab);
            user.settle();
        }
    };

private slots:
    void aBlackHoleIsListedAndAClickTellsItsStory() {
        Session session;
        COMPARE_TEXT(session.user.cell("blackHoles", "n3", "illness"), "Parallel file system lost");
        session.user.click("rateChart", session.user.node("n3"));
        VERIFY_CONTAINS(session.user.visibleText(), "it killed 20 jobs of 5 users");
        session.user.showPage("Health");
        session.showTab(1);
        COMPARE_TEXT(session.user.cell("healthMatrix", "n3", "parallel_fs"), "Seen");
        session.showTab(2);
        VERIFY_CONTAINS(session.user.visibleText(), "<b>/fs</b> is not mounted");
    }

    void theReplayFollowsItsRule() {
        Session session;
        session.showTab(2);
        VERIFY_CONTAINS(session.user.visibleText(), "saved 17 of the 20 jobs");
        auto& field = session.user.find<QLineEdit>("replay.failures");
        field.selectAll();
        QTest::keyClicks(&field, "6\r");
        session.user.settle();
        VERIFY_CONTAINS(session.user.visibleText(), "saved 14 of the 20 jobs");
    }

    void aCheckAddedInTheWindowReachesTheScriptAndTheCase() {
        Session session;
        auto& user = session.user;
        user.showPage("Health");
        user.find<QPushButton>("editChecks").click();
        auto* dialog = user.find<QListWidget>("checks").window();
        user.find<QTableWidget>("thresholds").item(0, 1)->setText("four");
        user.find<QPushButton>("addCheck").click();
        VERIFY_CONTAINS(user.takeError(), "least_gpus must be a whole number");
        user.find<QTableWidget>("thresholds").item(0, 1)->setText("4");
        user.find<QPushButton>("addCheck").click();
        user.find<QLineEdit>("checkName").setText("licence");
        user.withFileDialog(session.scratch / "prolog.sh",
                            [&] { user.find<QPushButton>("saveScript").click(); });
        const auto script = readFile(session.scratch / "prolog.sh");
        VERIFY_CONTAINS(script, "name='licence'");
        VERIFY_CONTAINS(script, "least_gpus='4'");
        qobject_cast<QDialog*>(dialog)->accept();
        VERIFY_CONTAINS(user.workspace.settings().text(setting::healthChecks), "least_gpus = 4");
    }
};

FAULTLINE_TEST(JobsPageTest)

} // namespace faultline::testing

#include "jobs_page_test.moc"

#include "core/base/text.h"
#include "tests/driver/window_driver.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

class OverviewPageTest : public QObject {
    Q_OBJECT

    /// n2 is repaired between two rounds, and n3 and <b>x</b> go bad.
    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            scratch.put("bundle/2026-03-01/g", gemmTable({1850, 1600, 1851, 1852}));
            scratch.put("bundle/2026-03-08/g",
                        gemmTable({1850, 1851, 1610, 1852}) + "<b>x</b>,0,1900000,1900000,1900000\n");
            user.drop(scratch / "bundle");
            user.workspace.set("sku", "gb300");
            user.settle();
        }

        void showTab(int tab) {
            user.find<QTabWidget>("digests").setCurrentIndex(tab);
            user.settle();
        }
        void write(const char* text, const QString& verdict = {}) {
            auto& field = user.find<QPlainTextEdit>("noteText");
            field.setPlainText(text);
            if (!verdict.isEmpty()) {
                user.find<QComboBox>("noteVerdict").setCurrentText(verdict);
            }
            qobject_cast<QDialog*>(field.window())->accept();
            user.settle();
        }
    };

private slots:
    void aFindingOpensItsPageAndTheTimelineOpensALine() {
        Session session;
        auto& user = session.user;
        auto& findings = user.find<QListWidget>("findings");
        QVERIFY(findings.item(0)->text().startsWith("Drain <b>x</b>: GEMM: GPU 0 read 0"));
        QTest::mouseClick(findings.viewport(), Qt::LeftButton, {},
                          findings.visualItemRect(findings.item(1)).center());
        user.settle();
        COMPARE_TEXT(user.workspace.choice(views::pageChoice) + " " + user.workspace.state().focus.name,
                     "outliers n3");
        VERIFY_CONTAINS(user.visibleText(), "It returns to service when it passes the GEMM test");

        auto& timeline = user.find<plots::FigureView>("nodeTimeline");
        user.press(timeline, timeline.positionOfKey(0).value());
        user.release(timeline, timeline.positionOfKey(0).value());
        VERIFY_CONTAINS(user.visibleText(), "2026-03-01/g");
    }

    void anOverruleAndAPinReachTheCaseAndTheReport() {
        Session session;
        auto& user = session.user;
        user.click("verdictMap", user.node("n3"));
        user.find<QPushButton>("addNote").click();
        session.write("the test was disturbed", "Retest");
        COMPARE_TEXT(user.cell("verdicts", "n3", "action"), "Retest");
        user.showPage("Outliers");
        user.find<QToolButton>("pinView").click();
        session.write("look at the tail");
        user.workspace.saveAs(session.scratch / "c.faultline");
        user.workspace.flush();

        WindowDriver other;
        other.drop(session.scratch / "c.faultline");
        other.trigger("export");
        other.find<QCheckBox>("outliers").setChecked(false);
        other.exportReport(session.scratch / "r.html");
        const auto html = readFile(session.scratch / "r.html");
        VERIFY_CONTAINS(html, "Overruled from drain: “the test was disturbed”");
        VERIFY_CONTAINS(html, "look at the tail");
        QVERIFY(!contains(html, "Thresholds used"));
    }

    void theTabsGiveCommandsGapsAndRepairs() {
        Session session;
        session.showTab(1);
        VERIFY_CONTAINS(session.user.visibleText(), "scontrol update NodeName=n3 State=DRAIN");
        session.showTab(2);
        VERIFY_CONTAINS(session.user.visibleText(), "scontrol show topology");
        session.showTab(4);
        COMPARE_TEXT(session.user.cell("comparison", "n2", "change") +
                         session.user.cell("comparison", "n3", "change"),
                     "RepairedNewly bad");
    }

    void zoomingChangesNoVerdictAndAsOfDoes() {
        Session session;
        auto& user = session.user;
        const auto actions = [&] {
            return user.cell("verdicts", "n2", "action") + " " + user.cell("verdicts", "n3", "action");
        };
        user.workspace.setScope({.until = parseTime("2026-03-04")});
        user.settle();
        COMPARE_TEXT(actions(), "Monitor Drain");

        auto& asOf = user.find<QLineEdit>("asOf");
        QTest::keyClicks(&asOf, "2026-03-04");
        QTest::keyClick(&asOf, Qt::Key_Return);
        user.settle();
        COMPARE_TEXT(actions(), "Drain Healthy");
        user.exportReport(session.scratch / "r.html");
        VERIFY_CONTAINS(readFile(session.scratch / "r.html"), "This is judged as of 2026-03-04 00:00:00 UTC");
        user.workspace.history().undo();
        user.settle();
        COMPARE_TEXT(actions() + asOf.text().toStdString(), "Monitor Drain");
    }

    void theFaultHistoryIsInItsTabAndInTheInspector() {
        Session session;
        session.user.click("verdictMap", session.user.node("n2"));
        VERIFY_CONTAINS(session.user.visibleText(),
                        "opened 2026-03-01; closed 2026-03-08 by a later pass: GEMM 1,851");
        session.showTab(5);
        COMPARE_TEXT(session.user.cell("faultHistory", "n3", "closed"), "still open");
    }

    void aFindingOnASlowRackOffersToBisectIt() {
        const Scratch scratch;
        scratch.put("in/racks.csv", rackTable(3, 6));
        scratch.put("in/a", NcclSample{"n[1-6]", 470}.text());
        scratch.put("in/b", NcclSample{"n[7-12]"}.text());
        scratch.put("in/c", NcclSample{"n[13-18]", 460}.text());
        WindowDriver user;
        user.drop(scratch / "in");
        auto& findings = user.find<QListWidget>("findings");
        const auto* slow = findings.findItems("NCCL is slow on rack r3", Qt::MatchStartsWith).value(0);
        QVERIFY(slow != nullptr);
        QTest::mouseClick(findings.viewport(), Qt::LeftButton, {}, findings.visualItemRect(slow).center());
        user.settle();
        COMPARE_TEXT(user.find<QLineEdit>("bisectNodes").text().toStdString(), "n[13-18]");
    }

    void theWindowWritesAPdf() {
        Session session;
        session.user.exportReport(session.scratch / "r.pdf");
        VERIFY_CONTAINS(runCommand("pdftotext", {session.scratch / "r.pdf", "-"}).out,
                        "Of 5 nodes, 2 must be drained");
    }
};

FAULTLINE_TEST(OverviewPageTest)

} // namespace faultline::testing

#include "overview_page_test.moc"

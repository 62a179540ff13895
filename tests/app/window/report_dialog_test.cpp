#include "core/base/text.h"
#include "tests/driver/window_driver.h"
#include "tests/support/fault_samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

class ReportDialogTest : public QObject {
    Q_OBJECT

    /// Two nodes with faults, a week apart.
    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            user.drop(scratch.put("messages", xidLine(1, "a-long-node-name-1", 79) +
                                                  xidLine(8, "a-long-node-name-2", 48)));
        }

        void tick(const char* name) {
            auto& box = user.find<QCheckBox>(name);
            QTest::mouseClick(&box, Qt::LeftButton, {}, {8, box.height() / 2});
            user.settle();
        }
        void nextForm() {
            QTest::keyClick(&user.find<QComboBox>("reportForm"), Qt::Key_Down);
            user.settle();
        }
        std::string exported() {
            std::filesystem::remove(scratch / "r.md");
            user.exportReport(scratch / "r.md");
            return readFile(scratch / "r.md");
        }
    };

private slots:
    void theWholeCaseIsExportedUnlessTheUserAsksForTheSelection() {
        Session session;
        session.user.workspace.setScope({.nodes = {"a-long-node-name-1"}});
        session.user.settle();
        session.user.trigger("export");
        QVERIFY(!session.user.find<QCheckBox>("onlySelection").isChecked());
        const auto whole = session.exported();
        VERIFY_CONTAINS(whole, "Of 2 nodes, 2 must be drained");
        QVERIFY(!contains(whole, "- Only:"));

        session.user.trigger("export");
        session.tick("onlySelection");
        const auto part = session.exported();
        VERIFY_CONTAINS(part, "Of 1 node, 1 must be drained");
        VERIFY_CONTAINS(part, "- Only: a-long-node-name-1");
    }

    void theShortAndTheVendorsFormsAreChosenByKeyboard() {
        Session session;
        auto& user = session.user;
        user.trigger("export");
        session.nextForm();
        VERIFY_CONTAINS(user.visibleText(), "1 page as a PDF");
        const auto brief = session.exported();
        QVERIFY(contains(brief, "## Decisions") && !contains(brief, "## Verdicts"));

        user.trigger("export");
        session.nextForm();
        session.nextForm();
        QVERIFY(!user.find<QPushButton>("saveReport").isEnabled());
        auto& node = user.find<QLineEdit>("reportNode");
        QTest::keyClicks(&node, "a-long-node-name-");
        VERIFY_CONTAINS(user.visibleText(), "The case has no such node.");
        QTest::keyClicks(&node, "2");
        node.completer()->popup()->hide();
        user.settle();
        const auto vendors = session.exported();
        VERIFY_CONTAINS(vendors, "# Report on a-long-node-name-2");
        QVERIFY(contains(vendors, "Xid 48") && !contains(vendors, "Xid 79"));
    }

    void itFitsASmallScreen() {
        Session session;
        auto& user = session.user;
        user.workspace.setScope(
            {.since = timeFromSeconds(1e9), .nodes = {"a-long-node-name-1", std::string(90, 'w')}});
        user.settle();
        user.trigger("export");
        auto& dialog = user.find<QDialog>();
        // 960x540, without a title bar and a task bar.
        const QSize room(940, 470);
        dialog.resize(room);
        user.settle();
        QCOMPARE(dialog.size(), room);
        const auto& save = user.find<QPushButton>("saveReport");
        QVERIFY(dialog.rect().contains(QRect(save.mapTo(&dialog, QPoint()), save.size())));
        const auto& preview = user.find<QScrollArea>("reportPreview");
        QCOMPARE(preview.horizontalScrollBar()->maximum(), 0);
        QVERIFY(preview.verticalScrollBar()->maximum() > 0);
    }
};

FAULTLINE_TEST(ReportDialogTest)

} // namespace faultline::testing

#include "report_dialog_test.moc"

#include "core/base/text.h"
#include "tests/driver/window_driver.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

/// A real Prometheus holds a sample a minute of two nodes, for the first two days of March 2026.
class PullDialogTest : public QObject {
    Q_OBJECT

    QProcess server_;
    QString url_;

    static void fill(WindowDriver& user, const char* name, const QString& text) {
        auto& field = user.find<QLineEdit>(name);
        field.selectAll();
        QTest::keyClicks(&field, text);
    }

    static void showSize(WindowDriver& user) {
        user.clickOn(user.find<QPushButton>("showSize"));
        waitWhile([&] { return !user.find<QPushButton>("showSize").isEnabled(); });
    }

    void askForTwoDays(WindowDriver& user, const QString& login = {}) {
        user.trigger("pull");
        fill(user, "address", QString(url_).insert(QString("http://").size(), login));
        fill(user, "since", "2026-03-01 00:00");
        fill(user, "until", "2026-03-02 23:59");
    }

private slots:
    void initTestCase() {
        server_.setWorkingDirectory(QString::fromStdString(sourceFolder() / "tests/pull"));
        server_.start("python3", {"-B", "-c", R"(import sys, servers
samples = [(1772323200 + 60 * at, 60) for at in range(2880)]
with servers.Prometheus([servers.Series({"__name__": "DCGM_FI_DEV_GPU_TEMP", "Hostname": n}, samples) for n in ("n1", "n2")]) as server:
    print(server.url, flush=True)
    sys.stdin.read())"});
        QVERIFY2(server_.waitForReadyRead(120'000), server_.readAllStandardError());
        url_ = server_.readLine().trimmed();
    }

    void cleanupTestCase() {
        server_.closeWriteChannel();
        QVERIFY(server_.waitForFinished());
    }

    void theEmptyWindowHasRoomForItsButtons() {
        WindowDriver user;
        const auto buttons =
            user.find<QPushButton>("bisectFromScratch").parentWidget()->findChildren<QPushButton*>();
        QVERIFY(std::ranges::any_of(buttons, [](auto* button) { return button->text() == "Pull…"; }));
        for (const auto* button : buttons) {
            QVERIFY2(button->isHidden() || button->width() >= button->sizeHint().width(),
                     qPrintable(button->text()));
        }
    }

    void theSizeComesFirstAndABrushChoosesWhatIsPulled() {
        WindowDriver user;
        askForTwoDays(user);
        QVERIFY(!user.find<QPushButton>("startPull").isEnabled());
        showSize(user);
        VERIFY_CONTAINS(user.visibleText(), "about 5,760 new samples");
        auto& counts = user.find<plots::FigureView>("pullCounts");
        constexpr double start = 1772323200;
        user.sweep(counts, counts.positionOfX(start + (12 * 3600)), counts.positionOfX(start + (18 * 3600)),
                   {});
        user.clickOn(user.find<QPushButton>("startPull"));
        user.settle();
        COMPARE_TEXT(user.takeError(), "");
        const auto pulled = user.workspace.snapshot().sources()[0].provenance.pulled.value_or(Pulled());
        // A pixel is under five minutes.
        VERIFY_NEAR(secondsOf(pulled.slice.span.start), start + (12 * 3600), 300);
        VERIFY_NEAR(pulled.items, 2 * 6 * 60, 20);
    }

    void aConnectionIsSavedWithoutItsPassword() {
        {
            WindowDriver user;
            askForTwoDays(user, "me:open-sesame@");
            showSize(user);
        }
        QSettings().sync();
        const auto saved = readFile(QSettings().fileName().toStdString());
        QVERIFY(contains(saved, "127.0.0.1") && !contains(saved, "open-sesame"));
        WindowDriver user(WindowDriver::Run::later);
        user.trigger("pull");
        QCOMPARE(user.find<QLineEdit>("address").text(), url_);
        user.clickOn(user.find<QAbstractButton>("forgetConnection"));
        QSettings().sync();
        QVERIFY(!contains(readFile(QSettings().fileName().toStdString()), "127.0.0.1"));
    }

    void aChangeForgetsTheSizeAndAFailureGivesItsCause() {
        WindowDriver user;
        askForTwoDays(user);
        showSize(user);
        fill(user, "address", url_ + "/elsewhere");
        QVERIFY(!user.find<QPushButton>("startPull").isEnabled());
        showSize(user);
        VERIFY_CONTAINS(user.visibleText(), "no API of Prometheus is there");
    }
};

FAULTLINE_TEST(PullDialogTest)

} // namespace faultline::testing

#include "pull_dialog_test.moc"

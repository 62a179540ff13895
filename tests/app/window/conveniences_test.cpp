#include "core/features/notes/notes.h"
#include "tests/driver/window_driver.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "views/plots/qt_text.h"
#include "views/widgets/section_view.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::testing {

class ConveniencesTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view prefix = "compute-hall-2-row-14-gpu-";

    /// Twelve nodes with long names, from two imports. The seventh is slow.
    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            for (const int first : {1, 7}) {
                std::string table = "node,tflops\n";
                for (int node = first; node < first + 6; ++node) {
                    table += fmt::format("{}{:02},{}\n", prefix, node, node == 7 ? 700 : 1000 + (node % 5));
                }
                user.drop(scratch.put(fmt::format("{}/scores.csv", first), table), "Outliers");
            }
        }
    };

    static std::string clipboard() { return QApplication::clipboard()->text().toStdString(); }
    /// How far the lightest and the darkest pixel are apart, from 0 to 255.
    static int contrastIn(const QImage& image) {
        int least = 255;
        int most = 0;
        for (int at = 0; at < image.width() * image.height(); ++at) {
            const int grey = qGray(image.pixel(at % image.width(), at / image.width()));
            least = std::min(least, grey);
            most = std::max(most, grey);
        }
        return most - least;
    }
    static QPoint placeOfWord(QTextBrowser& view, const QString& word) {
        auto cursor = view.document()->find(
            word, 0, QTextDocument::FindCaseSensitively | QTextDocument::FindWholeWords);
        cursor.setPosition(cursor.selectionStart() + 1);
        return view.cursorRect(cursor).center();
    }

private slots:
    void cleanup() { views::applyTheme(plots::Colours::light()); }

    void aRightClickInAPlotSavesIt() {
        Session session;
        auto& user = session.user;
        user.clickAt(*user.find<plots::FigureView>("ranked").canvas(), {120, 90}, Qt::RightButton);
        user.withFileDialog(session.scratch / "plot.png", [&] { user.answer("Save as PNG"); });
        QVERIFY(QImage(qs((session.scratch / "plot.png").string())).width() >= 1280);
    }

    void rowsAreCopiedAsAHostlist() {
        Session session;
        auto& user = session.user;
        auto& grid = user.find<views::TableView>("subjects").grid();
        user.clickAt(*grid.viewport(), {30, 10});
        user.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        COMPARE_TEXT(clipboard(), std::string(prefix) + "07");
        user.pressKeys(QKeySequence::SelectAll);
        user.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        COMPARE_TEXT(clipboard(), std::string(prefix) + "[01-12]");
    }

    void aCommandIsCopiedByTheLinkBesideIt() {
        WindowDriver user;
        views::SectionView view(&user.window);
        view.setGeometry(100, 100, 600, 300);
        view.show();
        view.setSections(
            {{"", {Listing{"Drain", "# A comment\nscontrol update \\\n  Reason='<b>&amp;'\necho done\n"}}}});
        auto cursor = view.document()->find("Copy", view.document()->find("Reason"));
        cursor.setPosition(cursor.selectionStart() + 1);
        user.clickAt(*view.viewport(), view.cursorRect(cursor).center());
        COMPARE_TEXT(clipboard(), "scontrol update \\\n  Reason='<b>&amp;'");
    }

    void shortTermsAreExplainedWhereTheyStand() {
        Session session;
        auto& remarks = session.user.find<views::SectionView>("remarks");
        const auto place = placeOfWord(remarks, "MAD");
        QHelpEvent asked(QEvent::ToolTip, place, remarks.viewport()->mapToGlobal(place));
        QApplication::sendEvent(remarks.viewport(), &asked);
        VERIFY_CONTAINS(QToolTip::text().toStdString(), "median absolute deviation");
        QStringList tips;
        for (const auto* card : session.user.find<QWidget>("tally").findChildren<QAbstractButton*>()) {
            tips << card->toolTip();
        }
        VERIFY_CONTAINS(tips.join(' ').toStdString(), "Guest Health Report");
    }

    void f1OpensTheManualAtThePageOnShow() {
        Session session;
        session.user.pressKeys(Qt::Key_F1);
        auto& manual = session.user.find<QTextBrowser>("manual");
        QVERIFY(manual.toPlainText().startsWith("Outliers"));
        session.user.clickOn(session.user.find<QLineEdit>("searchManual"));
        session.user.type("Benjamini and Hochberg's method. Of the results");
        QVERIFY(manual.toPlainText().startsWith("Glossary"));
    }

    void thePaletteRunsACommandOrFindsANode() {
        Session session;
        auto& user = session.user;
        for (const auto* typed : {"health", "gpu-07"}) {
            user.pressKeys(Qt::CTRL | Qt::Key_K);
            user.type(typed);
            user.pressKeys(Qt::Key_Return);
        }
        QVERIFY(user.find<QToolButton>("tab.health").isChecked());
        COMPARE_TEXT(user.workspace.state().focus.name, std::string(prefix) + "07");
    }

    void aSavedCaseIsOfferedInTheNextRun() {
        const Scratch kept;
        {
            Session session;
            session.user.withFileDialog(kept / "R&D.faultline",
                                        [&] { session.user.pressKeys(QKeySequence::Save); });
        }
        WindowDriver user(WindowDriver::Run::later);
        user.clickOn(user.find<QToolButton>("recentCase"));
        QCOMPARE(user.workspace.snapshot().nodeCount(), 12U);
    }

    void settingsStandInGroupsAndCanBeSearched() {
        Session session;
        auto& user = session.user;
        user.pressKeys(Qt::CTRL | Qt::Key_Comma);
        QVERIFY(user.find<QListWidget>("settingGroups").count() >= 6);
        VERIFY_REFUSES(user.find<QLineEdit>("verdicts.quiet_days"), "is on screen");
        user.clickOn(user.find<QLineEdit>("searchSettings"));
        user.type("quiet");
        user.clickOn(user.find<QLineEdit>("verdicts.quiet_days"));
        user.type("9");
        user.pressKeys(Qt::Key_Return);
        QVERIFY(user.workspace.settings().chosen() == (Settings::Values{{"verdicts.quiet_days", "9"}}));
    }

    void tabShowsWhereTheFocusIs() {
        Session session;
        session.user.clickAt(*session.user.find<views::TableView>("subjects").grid().viewport(), {30, 10});
        for (int step = 0; step < 40; ++step) {
            session.user.pressKeys(Qt::Key_Tab);
            QCOMPARE(session.user.find<QWidget>("focusRing").parentWidget(), QApplication::focusWidget());
        }
    }

    void escAsksBeforeItThrowsAwayANote() {
        Session session;
        auto& user = session.user;
        user.clickOn(user.find<QPushButton>("addNote"));
        user.type("The riser was reseated");
        user.pressKeys(Qt::Key_Escape);
        user.answer("Go on typing");
        QCOMPARE(user.find<QPlainTextEdit>("noteText").toPlainText(), "The riser was reseated");
        user.pressKeys(Qt::Key_Escape);
        user.answer("Save");
        COMPARE_TEXT(user.workspace.verdicts()->notes->at(0).text, "The riser was reseated");
        // With nothing typed there is nothing to ask.
        user.clickOn(user.find<QPushButton>("addNote"));
        user.pressKeys(Qt::Key_Escape);
        QVERIFY(QApplication::activeModalWidget() == nullptr);
    }

    void realFilesAreNotMixedIntoTheDemoUnasked() {
        const Scratch scratch;
        WindowDriver user;
        user.trigger("demo");
        const auto inDemo = user.workspace.snapshot().sources().size();
        const auto first = scratch.put("a.csv", "node,tflops\nn1,5\nn2,6\n");
        user.drop(first);
        user.answer("Cancel");
        QCOMPARE(user.workspace.snapshot().sources().size(), inDemo);
        user.drop(first);
        user.answer("Start a new case");
        user.drop(scratch.put("b.csv", "node,tflops\nn3,5\nn4,6\n"));
        QCOMPARE(user.workspace.snapshot().nodeCount(), 4U);
        QVERIFY(!user.workspace.snapshot().simulated());
    }

    void anUntickedBoxShowsInTheDarkTheme() {
        Session session;
        session.user.pressKeys(Qt::CTRL | Qt::Key_D);
        session.user.drop(session.scratch.put("messages", "2026-03-02T00:00:00Z n1 cron[7]: tick\n"), "Logs");
        auto& box = session.user.find<QCheckBox>("regex");
        const auto place = box.mapTo(&session.user.window, QPoint());
        const auto image = session.user.window.grab({place, QSize(15, box.height())}).toImage();
        QVERIFY(qGray(image.pixel(7, 0)) < 60);
        QVERIFY(contrastIn(image) > 100);
    }

    void theFileDialogsButtonsHaveRoomForTheirIcons() {
        WindowDriver user;
        std::vector<int> rooms;
        QTimer::singleShot(100, &user.window, [&] {
            auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            for (const auto* name : {"toParentButton", "newFolderButton", "listModeButton"}) {
                auto* button = dialog->findChild<QToolButton*>(name);
                QPixmap red(32, 32);
                red.fill(Qt::red);
                button->setEnabled(true);
                button->setIcon(red);
                const auto image = button->grab().toImage();
                rooms.push_back(0);
                for (int x = 0; x < image.width(); ++x) {
                    rooms.back() += image.pixelColor(x, image.height() / 2) == Qt::red ? 1 : 0;
                }
            }
            dialog->reject();
        });
        user.pressKeys(Qt::CTRL | Qt::Key_I);
        QCOMPARE(rooms.size(), 3U);
        QVERIFY(std::ranges::min(rooms) >= 14);
    }
};

FAULTLINE_TEST(ConveniencesTest)

} // namespace faultline::testing

#include "conveniences_test.moc"

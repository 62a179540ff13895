#include "core/base/text.h"
#include "core/catalog/baselines.h"
#include "tests/driver/window_driver.h"
#include "tests/support/fault_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

/// Each dialog is worked through its fields and buttons. What it did is read from the screen, or from the
/// saved case with the command line.
class DialogsTest : public QObject {
    Q_OBJECT

    struct Session {
        Scratch scratch;
        WindowDriver user;

        explicit Session(const Files& files, const QString& page = {}) {
            for (const auto& [name, content] : files) {
                scratch.put("in/" + name, content);
            }
            user.drop(scratch / "in", page);
        }

        /// The button in the open dialog whose text starts so.
        QPushButton& button(const QString& text) {
            for (auto* each : user.find<QDialog>().findChildren<QPushButton*>()) {
                if (each->isVisible() && each->text().remove('&').startsWith(text)) {
                    return *each;
                }
            }
            fail("the dialog has no button '{}'", text.toStdString());
        }
        void press(const QString& text) {
            button(text).click();
            user.settle();
        }
        /// The button opens a dialog that blocks until `answer` has closed it.
        template <typename Dialog, typename Answer>
        void pressAndAnswer(const QString& text, Answer answer) {
            QTimer watcher;
            QObject::connect(&watcher, &QTimer::timeout, [&] {
                if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
                    answer(*dialog);
                }
            });
            watcher.start(5);
            press(text);
        }
        bool hasDialog() const {
            return std::ranges::any_of(user.window.findChildren<QDialog*>(), &QWidget::isVisible);
        }
        void type(const char* field, const QString& text) { user.find<QLineEdit>(field).setText(text); }

        void openSource(const QString& name) {
            auto& list = user.find<QListView>("sources");
            emit list.activated(
                list.model()->match(list.model()->index(0, 0), Qt::DisplayRole, name).value(0));
            user.settle();
        }

        /// Saves the case, and gives what the verb prints for it.
        std::string printed(const std::string& verb, std::vector<std::string> options = {}) {
            const auto file = scratch / "c.faultline";
            if (!exists(file)) {
                user.withFileDialog(file, [&] { user.trigger("saveAs"); });
            }
            user.workspace.flush();
            options.insert(options.begin(), {verb, file});
            return runProgram(options).out;
        }
        /// The rows, with | between them.
        std::string query(const std::string& sql) {
            const auto csv = printed("sql", {sql, "--format", "csv"});
            return QString::fromStdString(csv.substr(csv.find('\n')))
                .simplified()
                .replace(' ', '|')
                .toStdString();
        }
    };

private slots:
    void settingsApplyTogetherOrNotAtAllAndUndoInOneStep() {
        // A day's work closes n1's Xid 79 on day 2, which leaves it monitored. The logs end on day 5.
        Session session({{"messages", routineLines(2, 5) + xidLine(1.5, "n1", 79) + bootLine(1.6, "n1")},
                         {"sacct.txt", completedJobs("n1", 2, 30)}},
                        "Overview");
        auto& user = session.user;
        const auto verdict = [&] { return user.cell("verdicts", "n1", "action"); };
        const auto type = [&](const char* key, const char* value) {
            user.find<QLineEdit>("searchSettings").clear();
            QTest::keyClicks(&user.find<QLineEdit>("searchSettings"), key);
            session.type(key, value);
        };
        COMPARE_TEXT(verdict(), "Monitor");

        user.trigger("settings");
        type("verdicts.monitor_days", "1");
        type("telemetry.alpha", "2");
        session.press("OK");
        VERIFY_CONTAINS(user.takeError(), "telemetry.alpha");
        session.press("Cancel");
        QVERIFY(!session.hasDialog());
        COMPARE_TEXT(verdict(), "Monitor");

        user.trigger("settings");
        QCOMPARE(user.window.findChild<QLineEdit*>("verdicts.monitor_days")->text(), "");
        type("verdicts.monitor_days", " 1 ");
        type("telemetry.alpha", "0.01");
        session.press("OK");
        COMPARE_TEXT(verdict(), "Healthy");
        const auto settings = session.printed("settings", {"--format", "csv"});
        VERIFY_CONTAINS(settings, "telemetry.alpha,0.01");

        user.workspace.history().undo();
        user.settle();
        COMPARE_TEXT(verdict(), "Monitor");
        VERIFY_CONTAINS(session.printed("settings", {"--format", "csv"}), "telemetry.alpha,0.05");
    }

    void aSourceShowsItsTextAndIsRemovedOnlyAfterAYes() {
        Session session({{"gemm.csv", gemmFleet()}, {"messages", xidLine(1, "n1", 79)}});
        session.openSource("messages");
        VERIFY_CONTAINS(session.user.visibleText(), "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, x");
        session.pressAndAnswer<QMessageBox>("Remove",
                                            [](QMessageBox& box) { box.button(QMessageBox::No)->click(); });
        QVERIFY(session.hasDialog());
        QCOMPARE(session.user.find<QListView>("sources").model()->rowCount(), 2);

        session.pressAndAnswer<QMessageBox>("Remove",
                                            [](QMessageBox& box) { box.button(QMessageBox::Yes)->click(); });
        QVERIFY(!session.hasDialog());
        COMPARE_TEXT(session.query("SELECT format FROM sources"), "gemm");
    }

    void theOffsetsOfATableOfFailuresGetTheirOrigin() {
        Session session(
            Files{{"trace.csv", "node,start_hours,end_hours,cause\nn1,30,36,fan\nn2,50,51,disk\n"}});
        session.openSource("trace.csv");
        session.press("Reading options");
        session.type("readOrigin", "2026-03-01");
        session.press("OK");
        VERIFY_CONTAINS(session.printed("failures", {"--format", "csv"}),
                        "n1,2026-03-02T06:00:00Z,2026-03-02T12:00:00Z");
    }

    void aClockIsSetForAFolderAndEachLogKeepsItsNode() {
        const auto line = [](std::string_view node) {
            return fmt::format("Mar  2 10:00:00 {} cron[1]: tick\n", node);
        };
        Session session(
            {{"paris/a.log", line("n1")}, {"paris/b.log", line("n2")}, {"other/c.log", line("n3")}});
        session.openSource("a.log");
        session.press("Clock");
        session.type("year", "25");
        session.press("OK");
        VERIFY_CONTAINS(session.user.takeError(), "The year must be one such as 2026.");
        session.type("year", "2025");
        session.user.find<QComboBox>("zone").setCurrentText("Europe/Paris");
        session.user.choose("reach", "every log");
        session.press("OK");
        // Paris is an hour ahead of UTC in winter.
        COMPARE_TEXT(session.query("SELECT node, substr(time, 6, 11) FROM events ORDER BY node"),
                     "n1,03-02T09:00|n2,03-02T09:00|n3,03-02T10:00");
        COMPARE_TEXT(session.query("SELECT DISTINCT substr(time, 1, 4) FROM events WHERE node != 'n3'"),
                     "2025");
    }

    void columnsAreAssignedOnceForTablesThatAreAlike() {
        Session session(
            {{"a.csv", "wo,was,wert\nx1,u,10\nx2,v,11\n"}, {"b.csv", "wo,was,wert\nx3,u,12\nx4,v,13\n"}});
        for (const auto* column : {"wo", "was", "wert"}) {
            session.user.find<QComboBox>(column).setEditText({});
        }
        VERIFY_CONTAINS(session.user.visibleText(), "Also for 1 more table with these columns");
        session.user.find<QComboBox>("wert").setCurrentText("value");
        QVERIFY(!session.button("Read").isEnabled());
        session.user.find<QComboBox>("wo").setCurrentText("node");
        session.press("Read");
        COMPARE_TEXT(session.query("SELECT host, CAST(value AS INT) FROM measurements ORDER BY 1"),
                     "x1,10|x2,11|x3,12|x4,13");
    }

    void aBaselineNeedsANameAndANumberAndThenJudges() {
        Session session({{"g", gemmFleet({{1, 1600}})}}, "Outliers");
        auto& user = session.user;
        const auto forget = qScopeGuard([] { std::filesystem::remove(catalog::userBaselineFile()); });
        user.choose("sku", "Add");
        session.press("Save");
        VERIFY_CONTAINS(user.takeError(), "needs a name");
        session.type("name", "ours");
        session.press("Save");
        VERIFY_CONTAINS(user.takeError(), "at least one test");
        auto* expected = user.find<QDialog>().findChild<QTableWidget*>()->item(0, 2);
        expected->setText("fast");
        session.press("Save");
        VERIFY_CONTAINS(user.takeError(), "'fast', for gemm, is not a number");
        expected->setText("1700");
        session.press("Save");
        QVERIFY(!session.hasDialog());
        // 1,600 is 5.9% below 1,700: past the warn line at 3.5%, and short of the GHR line at 7%.
        COMPARE_TEXT(user.cell("subjects", "n1", "category"), "Warning");
        VERIFY_CONTAINS(runProgram({"baselines"}).out, "ours");
    }

    void aNoteNeedsWordsAndACancelledOneIsNotKept() {
        Session session({{"g", gemmFleet()}}, "Overview");
        auto& user = session.user;
        user.click("verdictMap", user.node("n3"));
        const auto write = [&](const QString& text) {
            user.find<QPushButton>("addNote").click();
            user.find<QPlainTextEdit>("noteText").setPlainText(text);
            user.choose("noteVerdict", "Drain");
        };
        write(" \n ");
        QVERIFY(!session.button("Save").isEnabled());
        session.press("Cancel");
        write("a slip");
        session.press("Cancel");
        COMPARE_TEXT(user.cell("verdicts", "n3", "action"), "Healthy");
        write("smells of smoke");
        session.press("Save");
        COMPARE_TEXT(user.cell("verdicts", "n3", "action"), "Drain");
        const auto notes = session.printed("note");
        VERIFY_CONTAINS(notes, "smells of smoke");
        QVERIFY(!contains(notes, "a slip"));
    }

    void aReportNeedsASectionAndTakesItsTitleAndPseudonyms() {
        Session session({{"messages", xidLine(1, "secretnode7", 79)}});
        auto& user = session.user;
        user.trigger("export");
        VERIFY_CONTAINS(user.visibleText(), "as a PDF");
        for (auto* box : user.find<QDialog>().findChildren<QCheckBox*>()) {
            box->setChecked(false);
        }
        QVERIFY(!session.button("Save").isEnabled());
        user.find<QCheckBox>("verdicts").setChecked(true);
        user.find<QCheckBox>("pseudonyms").setChecked(true);
        session.type("reportTitle", "For the vendor");
        user.exportReport(session.scratch / "r.md");
        const auto report = readFile(session.scratch / "r.md");
        VERIFY_CONTAINS(report, "# For the vendor");
        VERIFY_CONTAINS(report, "Xid 79");
        QVERIFY(!contains(report, "secretnode"));
    }

    void onlyAnAddedCheckCanBeRemovedAndNoTwoShareAName() {
        Session session({{"sacct.txt", completedJobs("n1", 1, 3)}}, "Health");
        auto& user = session.user;
        user.find<QPushButton>("editChecks").click();
        auto& checks = user.find<QListWidget>("checks");
        const int builtIn = checks.count();
        QVERIFY(!session.button("Remove").isEnabled());
        session.press("Add");
        session.type("checkName", "scratch");
        session.press("OK");
        VERIFY_CONTAINS(user.takeError(), "Another check is called 'scratch'");
        session.press("Remove");
        QCOMPARE(checks.count(), builtIn);
        session.press("Add");
        session.type("checkName", "licence");
        session.press("Cancel");
        QVERIFY(!contains(session.printed("settings"), "licence"));
    }
};

FAULTLINE_TEST(DialogsTest)

} // namespace faultline::testing

#include "dialogs_test.moc"

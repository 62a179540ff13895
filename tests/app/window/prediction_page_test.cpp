#include "core/workbench/saved_model.h"
#include "tests/driver/window_driver.h"
#include "tests/support/ailing_cluster.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "views/widgets/tally_bar.h"

#include <QtWidgets>

namespace faultline::testing {
namespace {

void openPrediction(WindowDriver& user, const Scratch& scratch, const Syslog& log) {
    user.drop(scratch.put("messages", log.text()));
    user.showPage("Prediction");
}

/// Recall, precision and lead.
std::string scoresOnShow(WindowDriver& user) {
    const auto& tally = user.find<views::TallyBar>("scores");
    return fmt::format("{} {} {}", tally.count(0).value, tally.count(1).value, tally.count(2).value);
}

} // namespace

class PredictionPageTest : public QObject {
    Q_OBJECT

private slots:
    void theScoresFollowTheSlidersAndTheSwitches() {
        const Scratch scratch;
        WindowDriver user;
        openPrediction(user, scratch, ailingCluster());
        COMPARE_TEXT(scoresOnShow(user), "100% 100% 120 s");
        VERIFY_CONTAINS(user.visibleText(), "+60 s");

        auto& pruning = user.find<QSlider>("prediction.prune");
        pruning.setValue(pruning.maximum() / 2);
        user.settle();
        COMPARE_TEXT(scoresOnShow(user), "100% 100% 180 s");
        user.find<QPushButton>("switchChain").click();
        user.settle();
        COMPARE_TEXT(scoresOnShow(user), "50% 100% 180 s");
        user.workspace.history().undo();
        user.workspace.history().undo();
        user.settle();
        COMPARE_TEXT(scoresOnShow(user), "100% 100% 120 s");
    }

    void aClickOnAnAlarmOrAMissOpensItsLines() {
        const Scratch scratch;
        WindowDriver user;
        auto log = ailingCluster();
        log.say("n4", 12'001, "ntpd: drift noted").crash("n4", 12'001, 12'200);
        openPrediction(user, scratch, log);
        auto& timeline = user.find<plots::FigureView>("alarmTimeline");
        const auto linesAfterClickOn = [&](std::uint32_t event) {
            const auto position = timeline.positionOfKey(event).value();
            user.press(timeline, position);
            user.release(timeline, position);
            user.settle();
            return user.find<QTextBrowser>("alarmLines").toPlainText().toStdString();
        };
        VERIFY_CONTAINS(linesAfterClickOn(0), "2026-03-09T05:03:00Z n9 coold[4]: valve moved");
        // After the crashes of minutes 10,385 to 11,825.
        VERIFY_CONTAINS(linesAfterClickOn(5), "ntpd: drift noted");
        QCOMPARE(user.workspace.focus(), Ref(user.node("n4")));
    }

    void theModelIsSavedInTheCaseAndAsAFile() {
        const Scratch scratch;
        WindowDriver user;
        openPrediction(user, scratch, ailingCluster());
        user.workspace.set("prediction.prune", "1");
        user.settle();
        user.trigger("keepModel");
        user.workspace.saveAs(scratch / "c.faultline");
        user.settle();
        user.withFileDialog(scratch / "model.json", [&] { user.trigger("exportModel"); });
        for (const auto* name : {"c.faultline", "model.json"}) {
            const auto model = loadModel(scratch / name);
            QCOMPARE(model.chains.size(), 2U);
            QCOMPARE(prediction::Tuning(model.settings).pruned, 1U);
        }
    }

    void shortLogsSayHowMuchIsNeeded() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("topology.csv", topologyTable(4, 2, 4)));
        user.showPage("Prediction");
        VERIFY_CONTAINS(user.visibleText(), "add the nodes' syslog");
        openPrediction(user, scratch, Syslog("n[1-3]", 1440));
        VERIFY_CONTAINS(user.visibleText(), "more than 7 days are needed");
    }

    void theDemoHasChainsAndTopics() {
        WindowDriver user;
        user.trigger("demo");
        user.showPage("Prediction");
        const auto text = user.visibleText();
        for (const auto* program : {"bmc-agent", "numad", "nvidia-imex", "multipathd"}) {
            VERIFY_CONTAINS(text, program);
        }
        user.find<QTabWidget>("digests").setCurrentIndex(2);
        user.settle();
        QVERIFY(std::get<Chart>(user.find<plots::FigureView>("topicsOverTime").figure().body).series.size() >=
                3);
    }
};

FAULTLINE_TEST(PredictionPageTest)

} // namespace faultline::testing

#include "prediction_page_test.moc"

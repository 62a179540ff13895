#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/ailing_cluster.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <QProcess>

namespace faultline::testing {
namespace {

std::string releasedModel() {
    return sourceFolder() / "tests/fixtures/model-1.json";
}

std::vector<Value> jsonLinesOf(std::string_view text) {
    std::vector<Value> values;
    for (const auto line : split(text, '\n')) {
        if (!line.empty()) {
            values.push_back(parseJson(line));
        }
    }
    return values;
}

std::string alarmsInBrief(std::span<const Value> alarms) {
    std::string text;
    for (const auto& alarm : alarms) {
        text += toJson(Value::List{alarm["node"], alarm["time"], alarm["chain"], alarm["similarity"]}) + "\n";
    }
    return text;
}

} // namespace

class PredictAnswersTest : public QObject {
    Q_OBJECT

private slots:
    void theVerbAndTheReportTellOneStory() {
        const Scratch scratch;
        const std::string input = scratch.put("messages", ailingCluster().text());
        const auto* const story = "The logs foretold 8 of 8 failures";
        VERIFY_CONTAINS(runProgram({"predict", input}).out, story);
        VERIFY_CONTAINS(runProgram({"predict", input, "--format", "csv"}).out,
                        "n9,2026-03-09T05:03:00Z,hit,120,");
        QCOMPARE(runProgram({"report", input, "-o", scratch / "report.html"}).status, 0);
        VERIFY_CONTAINS(readFile(scratch / "report.html"), story);
        const auto rolled =
            runProgram({"predict", input, "--train", "4d", "--test", "2d", "--format", "json"}).json();
        QCOMPARE(rolled["rounds"].items().size(), 3U);
        VERIFY_NEAR(rolled["predicted"], 20, 0);

        const auto tooShort = runProgram({"predict", input, "--train", "28d"});
        QCOMPARE(tooShort.status, 2);
        VERIFY_CONTAINS(tooShort.err, "they cover 9.1 days, and more than 28 days are needed");
        VERIFY_CONTAINS(runProgram({"predict", input, "--train", "long"}).err, "--train must be");
        VERIFY_CONTAINS(runProgram({"predict", input, "--save-model", input}).err, "it is also an input");
    }

    void aSavedModelRaisesTheSameAlarmsLiveAsInATest() {
        const Scratch scratch;
        const auto text = ailingCluster().text();
        const std::string input = scratch.put("messages", text);
        const std::string inCase = scratch / "c.faultline";
        QCOMPARE(runProgram({"import", inCase, input}).status, 0);
        VERIFY_CONTAINS(runProgram({"predict", "--model", inCase, "-"}, text).err, "the case holds no model");
        for (const auto& model : {std::string(scratch / "model.json"), inCase}) {
            QCOMPARE(
                runProgram({"predict", inCase, "--save-model", model, "--set", "prediction.prune=2"}).status,
                0);
            const auto live = jsonLinesOf(runProgram({"predict", "--model", model, "-"}, text).out);
            QCOMPARE(live.size(), 36U);
            // The first of the pump chain's four steps, since the model keeps its pruning.
            COMPARE_TEXT(live[0]["time"].text(), formatTime(atMinute(302)));
            const auto tested = runProgram({"predict", "--model", model, input, "--format", "json"}).json();
            COMPARE_TEXT(alarmsInBrief(live), alarmsInBrief(tested["alarms"].items()));
            VERIFY_CONTAINS(tested["remarks"].text(), "flatters");
        }
    }

    void anAlarmIsPrintedWhileTheLogIsStillOpen() {
        const Scratch scratch;
        const std::string jobs =
            scratch.put("sacct.txt", "JobID|State|Start|End|NodeList\n"
                                     "7|COMPLETED|2026-03-01T01:00:00|2026-03-01T02:00:00|n3\n"
                                     "8|RUNNING|2026-03-01T03:00:00|Unknown|n[2-3]\n");
        QProcess process;
        process.start(QString::fromStdString(programPath()),
                      {"predict", "--model", QString::fromStdString(releasedModel()), "-",
                       QString::fromStdString(jobs), "--year", "2026", "--tz", "Europe/Paris"});
        const auto alarmAfter = [&](const char* lines) {
            process.write(lines);
            while (!process.canReadLine() && process.waitForReadyRead(60'000)) {
            }
            return parseJson(process.readLine().toStdString());
        };
        const auto first = alarmAfter(
            "Mar  2 10:00:00 n3 coold[9]: pump speed is 77\nMar  2 10:00:40 n3 coold[9]: valve moved\n");
        COMPARE_TEXT(first["time"].text() + " " + first["jobs"].text(), "2026-03-02T09:00:40Z 8");
        QCOMPARE(first["evidence"].items().size(), 2U);
        const auto second = alarmAfter("Mar  2 10:01:00 n3 coold[9]: loop refilled\n"
                                       "Mar  2 10:02:00 store1.lan coold[9]: valve moved\n"
                                       "Mar  2 10:03:00 store1.lan coold[9]: loop refilled\n");
        COMPARE_TEXT(second["node"].text() + " " + second["clients"].text(), "store1.lan n1; n2");
        process.closeWriteChannel();
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), 0);
    }

    void aLiveInputThatCannotBeWatchedIsRefused() {
        const auto errorFor = [](std::string_view input, const std::string& option = "--all") {
            const auto run = runProgram({"predict", "--model", releasedModel(), "-", option}, input);
            return fmt::format("{} {}", run.status, run.err);
        };
        VERIFY_CONTAINS(errorFor(""), "2 faultline: standard input: it is empty");
        VERIFY_CONTAINS(errorFor("node,rack\nn1,r1\n"), "2 faultline: standard input: it is not a log");
        VERIFY_CONTAINS(errorFor("[    1.500000] pump speed is 7\n[    2.500000] valve moved\n"),
                        "both a date and a node");
        VERIFY_CONTAINS(errorFor("", "--nodes=n1"), "watched whole");
        VERIFY_CONTAINS(errorFor("2026-03-02T10:00:00Z n1 coold: a\r2026-03-02T10:00:01Z n1 coold: b\r"),
                        "carriage return");
        const auto longLine = "2026-03-02T10:00:00Z n1 coold: " + std::string(200'000, 'x') + "\n";
        VERIFY_CONTAINS(errorFor(longLine + "2026-03-02T10:00:01Z n1 coold: valve moved"),
                        "in 2 messages, of 2 lines");
    }

    void aDamagedModelIsRefusedWithItsCause_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("cause");
        QTest::newRow("cut") << "]}]\n}" << "" << "not valid JSON";
        QTest::newRow("other") << "prediction model" << "report" << "it is not a prediction model";
        QTest::newRow("newer") << "\"version\": 1" << "\"version\": 2" << "the model has format 2";
        QTest::newRow("threshold")
            << "\"threshold\": 2" << "\"threshold\": 4"
            << "the model is damaged: chains[0].threshold must be a number from 1 to 3";
        QTest::newRow("words") << "\"words\": \"valve moved\"" << "\"words\": \"<*>\""
                               << "the model is damaged: chains[0].steps[1].words must be";
        QTest::newRow("setting") << "0.6" << "6" << "prediction.similarity must be from";
    }
    void aDamagedModelIsRefusedWithItsCause() {
        QFETCH(const QString, before);
        QFETCH(const QString, after);
        QFETCH(const QString, cause);
        const Scratch scratch;
        const auto path = scratch.put(
            "bad.json",
            QString::fromStdString(readFile(releasedModel())).replace(before, after).toStdString());
        const auto run = runProgram({"predict", "--model", path, "-"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "bad.json: " + cause.toStdString());
    }

    void aSimulatedIncidentIsForetold_data() {
        QTest::addColumn<QString>("variant");
        QTest::newRow("as it comes") << "default";
        QTest::newRow("in other words and another format") << "tangled";
    }
    void aSimulatedIncidentIsForetold() {
        QFETCH(const QString, variant);
        const auto run = runCommand("python3", {sourceFolder() / "tests/support/score_prediction.py",
                                                programPath(), "--variant", variant.toStdString()});
        QVERIFY2(run.status == 0, run.err.c_str());
        const auto scores = run.json()["truth"];
        QVERIFY2(scores["recall"].number() >= 0.86 && scores["precision"].number() >= 0.8 &&
                     scores["median_lead_s"].number() >= 60,
                 run.out.c_str());
    }
};

FAULTLINE_TEST(PredictAnswersTest)

} // namespace faultline::testing

#include "predict_answers_test.moc"

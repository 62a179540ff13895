#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class DriftTest : public QObject {
    Q_OBJECT

    struct Setup {
        std::string driver = "570.86.15";
        int watts = 700;
        std::string model = "NVIDIA H100";
    };

    /// What pdsh prints of nvidia-smi --query-gpu on n1 to n`nodes`, each with two GPUs.
    static std::string inventory(int nodes, const std::function<Setup(int)>& setupOf) {
        std::string text;
        for (int node = 1; node <= nodes; ++node) {
            const auto setup = setupOf(node);
            text += fmt::format("n{}: index, name, serial, driver_version, power.limit [W]\n", node);
            for (int gpu = 0; gpu < 2; ++gpu) {
                text += fmt::format("n{0}: {1}, {2}, 16500{0:03}{1}, {3}, {4}.00 W\n", node, gpu, setup.model,
                                    setup.driver, setup.watts);
            }
        }
        return text;
    }
    static Setup usual(int /*node*/) { return {}; }

    /// "driver 550.54.15 n4", a line for each value that differs.
    static std::string driftIn(const Value& parts) {
        std::string text;
        for (const auto& each : parts["drift"].items()) {
            for (const auto& other : each["others"].items()) {
                text += fmt::format("{} {} {}\n", each["attribute"].text(), other["value"].text(),
                                    other["nodes"].text());
            }
        }
        return text;
    }

    /// 1,850 TFlops with a little scatter, less what each node loses.
    static std::string speeds(const std::function<double(int)>& lossOf) {
        std::vector<double> values;
        for (int node = 1; node <= 24; ++node) {
            values.push_back(1850 + (node * 7 % 5) - lossOf(node));
        }
        return gemmTable(values);
    }

private slots:
    void theNodeWithAnotherDriverOrCapIsPointedOut() {
        const Files files = {{"gpus", inventory(16, [](int node) {
                                  return Setup{node == 4 ? "550.54.15" : "570.86.15", node == 9 ? 400 : 700};
                              })}};
        COMPARE_TEXT(driftIn(partsOf(files)), "driver 550.54.15 n4\npower_limit 400 W n9\n");
        COMPARE_TEXT(suspectsIn(files), "n4=monitor n9=monitor");
    }

    void anInventoryFromASpreadsheetReadsAlike() {
        const std::string text = "Node;Index;Serial;Driver_Version;power.limit [W];\n"
                                 "n1;0;1650010;570.86.15;700.00 W;\nn2;0;1650020;570.86.15;700.00 "
                                 "W;\nn3;0;1650030;570.86.15;72.00 W;";
        COMPARE_TEXT(driftIn(partsOf({{"gpus.csv", text}})), "power_limit 72 W n3\n");
    }

    void eachModelHasItsOwnUsual() {
        const Files files = {{"gpus", inventory(16, [](int node) {
                                  return node > 14 ? Setup{"535.183.01", 400, "NVIDIA A100"} : Setup();
                              })}};
        COMPARE_TEXT(driftIn(partsOf(files)) + suspectsIn(files), "");
    }

    void onlyTheLatestListingDriftsAndTheChangeIsTold() {
        const auto parts =
            partsOf({{"2026-03-02/gpus",
                      inventory(8, [](int node) { return Setup{node == 4 ? "550.54.15" : "570.86.15"}; })},
                     {"2026-03-09/gpus", inventory(8, usual)}});
        COMPARE_TEXT(driftIn(parts), "");
        QCOMPARE(parts["changes"].items().size(), 1U);
        const auto& change = parts["changes"].items()[0];
        COMPARE_TEXT(change["from"].text() + " " + change["to"].text() + " " + change["nodes"].text(),
                     "550.54.15 570.86.15 n4");
    }

    void slowNodesShareAVersionOnlyBeyondChance() {
        const auto gpus =
            inventory(24, [](int node) { return Setup{node <= 4 ? "550.54.15" : "570.86.15"}; });
        const auto shared =
            partsOf({{"gpus", gpus},
                     {"gemm", speeds([](int node) { return node <= 4 ? 90 : 0; })}})["shared_versions"];
        QVERIFY(!shared.items().empty());
        COMPARE_TEXT(shared.items()[0]["value"].text() + " " + shared.items()[0]["hits"].text(),
                     "550.54.15 4");
        // Of the 10,626 ways to choose four of 24, one is this. A few such tests are made.
        const auto p = shared.items()[0]["p"].number().value_or(0);
        QVERIFY(p >= 1.0 / 10'627 && p < 10.0 / 10'626);
        QVERIFY(partsOf({{"gpus", gpus}, {"gemm", speeds([](int node) {
                                              return node % 6 == 0 ? 90 : 0;
                                          })}})["shared_versions"]
                    .items()
                    .empty());
    }

    void aFleetThatSlowsAsAWholeIsToldWithWhatChanged() {
        const auto rounds = [](double loss) {
            return partsOf({{"2026-03-02/gpus", inventory(24, usual)},
                            {"2026-03-02/gemm", speeds([](int) { return 0; })},
                            {"2026-03-09/gpus", inventory(24, [](int) { return Setup{"575.51.03"}; })},
                            {"2026-03-09/gemm", speeds([&](int) { return loss; })}});
        };
        const auto parts = rounds(92.6);
        VERIFY_NEAR(parts["slowdowns"].items().at(0)["loss"], 0.05, 0.001);
        VERIFY_CONTAINS(toJson(parts["remarks"]), "575.51.03");
        QVERIFY(rounds(3)["slowdowns"].items().empty());
    }

    NEEDS_REAL_FILES void twoRealListingsDifferInDriverAndVbios() {
        const auto older = readFile(realFile("node-checks/nvidia-smi-query.535.161.08.out.0.valid"));
        const auto newer = readFile(realFile("tool-output/nvidia-smi-query.535.183.01.out.0.valid"));
        const auto parts = partsOf(
            {{"a", asPdshPrints("n1", older) + asPdshPrints("n2", older) + asPdshPrints("n3", newer)}});
        VERIFY_CONTAINS(driftIn(parts), "driver 535.183.01 n3\nvbios 96.00.74.00.01 n3\n");
    }
};

FAULTLINE_TEST(DriftTest)

} // namespace faultline::testing

#include "drift_test.moc"

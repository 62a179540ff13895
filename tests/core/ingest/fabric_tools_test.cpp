#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class FabricToolsTest : public QObject {
    Q_OBJECT

    static std::string sample(std::string_view path) {
        return readFile(sourceFolder() / "tests/samples" / path);
    }

private slots:
    void iblinkinfoSaysWhatALinkCouldBe() {
        COMPARE_TEXT(workOn({{"links", sample("iblinkinfo/fabric.txt")}}),
                     "gpu02 mlx5_0[1] - leaf1[2]: drain cable_slow\n");
    }

    void ibqueryerrorsAloneNamesBothEnds() {
        COMPARE_TEXT(workOn({{"errors", sample("ibqueryerrors/errors.txt")}}),
                     "leaf1: not_tested \ngpu02 mlx5_0[1] - leaf1[2]: retest cable_errors\n");
    }

    void theOutputsOfSeveralToolsMayShareAFile() {
        auto fabric = smallFabric();
        fabric.count("leaf1", 3, "SymbolErrorCounter") = 4'211;
        const auto files = withCollection(fabric, 0);
        for (const auto& text : {files[0].second + files[1].second, files[1].second + files[0].second}) {
            COMPARE_TEXT(workOn({{"fabric.txt", text}}), "n3 mlx5_0[1] - leaf1[3]: retest cable_errors\n");
        }
    }

    void ibdiagnetGivesTheLongCounterAndTheCablesSerial() {
        Imported input({{"db", sample("ibdiagnet/ibdiagnet2.db_csv")}});
        const auto fabric = fabricOf(input);
        const auto& cable = fabric["cables"].items().at(0);
        COMPARE_TEXT(fmt::format("{} {} {}", cable["ends"].items().at(0)["name"].text(), cable["rate"].text(),
                                 cable["serial"].text()),
                     "gpu02 4x NDR MT2301VS00417");
        VERIFY_CONTAINS(wordsIn(fabric), "70,000 symbol errors");
        COMPARE_TEXT(cable["reasons"].items().at(0)["time"].text(), "2026-03-02T09:00:00Z");
    }

    void perfquerysLidIsFoundInTheDump() {
        auto fabric = smallFabric();
        COMPARE_TEXT(std::to_string(fabric.lidOf("n3 mlx5_0")), "4");
        COMPARE_TEXT(workOn({withCollection(fabric, 0)[0],
                             {folderOfDay(0) + "perfquery.txt", sample("perfquery/n1/perfquery.txt")}}),
                     "n3 mlx5_0[1] - leaf1[3]: retest cable_errors\n");
    }

    void sysfsReadsAlikeAsTextAndAsFiles() {
        const auto text = sample("infiniband-sysfs/n1/ports.txt");
        Files files;
        for (const auto line : split(trim(text), '\n')) {
            files.emplace_back("gpu01" + std::string(line.substr(0, line.find(':'))),
                               std::string(line.substr(line.find(':') + 1)) + "\n");
        }
        COMPARE_TEXT(workOn({{"ports", asPdshPrints("gpu01", text)}}),
                     "gpu01 mlx5_1[1]: retest cable_errors\n");
        const Scratch scratch;
        std::ranges::for_each(files, [&](const auto& file) { scratch.put(file.first, file.second); });
        COMPARE_TEXT(workIn(runProgram({"fabric", scratch.path(), "--format", "json"}).json()),
                     "gpu01 mlx5_1[1]: retest cable_errors\n");
    }

    void mlxlinkJudgesTheErrorsThatCorrectionLeaves() {
        auto text = sample("mlxlink/n1/mlxlink.txt");
        COMPARE_TEXT(workOn({{"link", asPdshPrints("n1", text)}}), "n1 mlx5_2[1]: drain cable_errors\n");
        text.replace(text.find("2E-8"), 4, "15E-255");
        COMPARE_TEXT(workOn({{"link", asPdshPrints("n1", text)}}), "");
    }

    void mlxlinksJsonTakesItsAdapterFromTheFilesName() {
        Imported input({{"mlx5_3.json", R"({"result": {"output": {
            "Operational Info": {"Physical state": "LinkUp", "Speed": "IB-NDR", "State": "Active", "Width": "4x"},
            "Troubleshooting Info": {"Recommendation": "Bad signal integrity", "Status Opcode": "15"}}},
            "status": {"code": 0, "message": "success"}}
            )"}},
                       {.host = "n1"});
        COMPARE_TEXT(workIn(fabricOf(input)), "n1 mlx5_3[1]: retest cable_errors\n");
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "mlxlink says: Bad signal integrity.");
    }

    void anExportersCounterThatRisesNamesItsPort() {
        std::string text;
        for (int hour = 0; hour < 12; ++hour) {
            for (int node = 1; node <= 6; ++node) {
                text += fmt::format("node_infiniband_symbol_error_total{{device=\"mlx5_0\",instance=\"n{}:"
                                    "9100\",port=\"1\"}} {} {}\n",
                                    node, node == 2 ? hour * 5'000 : 7,
                                    (1'772'442'000LL + (hour * 3600LL)) * 1000);
            }
        }
        COMPARE_TEXT(workOn({{"metrics", text}}), "n2 mlx5_0[1]: drain cable_errors\n");
        COMPARE_TEXT(unhealthy({{"metrics", text}}), "n2=drain");
    }

    NEEDS_REAL_FILES void onlyTheSaturatedPortOfARealSysfsIsNamed() {
        const auto ask = [](std::string_view name) {
            return runProgram({"fabric", realFile("tool-output") / name, "--host", "n1", "--format", "json"})
                .json();
        };
        const auto sysfs = ask("sys-class-infiniband-h100.tar.gz");
        QCOMPARE(sysfs["cables"].items().size(), 9U);
        COMPARE_TEXT(workIn(sysfs), "n1 mlx5_1[1]: retest cable_flaps\n");
        for (const auto* sound : {"perfquery-hca.out", "node_exporter-e2e-output.txt"}) {
            const auto fabric = ask(sound);
            QVERIFY(!fabric["cables"].items().empty());
            VERIFY_CONTAINS(wordsIn(fabric), "No cable or switch needs work");
        }
    }
};

FAULTLINE_TEST(FabricToolsTest)

} // namespace faultline::testing

#include "fabric_tools_test.moc"

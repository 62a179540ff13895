#include "core/base/text.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class CablingTest : public QObject {
    Q_OBJECT

    /// The sound fabric, and a day later the same without the cables that have this at an end.
    static Files losing(std::string_view device) {
        auto fabric = smallFabric();
        auto files = withCollection(fabric, 0);
        std::erase_if(fabric.cables, [&](const auto& cable) {
            return cable.lower.device.starts_with(device) || cable.upper.device.starts_with(device);
        });
        return withCollection(fabric, 1, std::move(files));
    }

private slots:
    void aSoundFabricHasEachCableOnce() {
        Imported input(withCollection(smallFabric(), 1, withCollection(smallFabric(), 0)));
        const auto fabric = fabricOf(input);
        COMPARE_TEXT(workIn(fabric), "");
        VERIFY_CONTAINS(wordsIn(fabric), "6 switches, 24 adapters and 32 cables");
    }

    void aLinkIsNarrowOrSlowOnlyBesideItsLike() {
        auto fabric = smallFabric();
        fabric.cableAt("n2 mlx5_1").rate = "1xNDR";
        fabric.cableAt("spine1", 3).rate = "4xHDR";
        COMPARE_TEXT(workOn(withCollection(fabric, 0)),
                     "n2 mlx5_1[1] - leaf2[2]: drain cable_slow\nleaf3[7] - spine1[3]: retest cable_slow\n");
        COMPARE_TEXT(unhealthy(withCollection(fabric, 0)), "n2=drain");
        // Split cables give every host half a port.
        for (auto& cable : fabric.cables) {
            cable.rate = cable.upper.device.starts_with("leaf") ? "2xNDR" : "4xNDR";
        }
        COMPARE_TEXT(workOn(withCollection(fabric, 0)), "");
    }

    void aLinkThatWasMendedIsHealthyAgain() {
        auto fabric = smallFabric();
        fabric.cableAt("n2 mlx5_1").rate = "1xNDR";
        const auto files = withCollection(smallFabric(), 1, withCollection(fabric, 0));
        COMPARE_TEXT(workOn(files) + unhealthy(files), "");
    }

    void aCableMissingSinceTheLastDumpIsNamedByItsEnds() {
        COMPARE_TEXT(workOn(losing("n4 mlx5_1")), "n4 mlx5_1[1] - leaf2[4]: drain cable_missing\n");
        COMPARE_TEXT(unhealthy(losing("n4 mlx5_1")), "n4=drain");
    }

    void aHostThatIsOffHasNoBadCable() {
        Imported input(losing("n4 "));
        QVERIFY(!contains(workIn(fabricOf(input)), "drain"));
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "All the cables of n4 are missing");
    }

    void aSwitchThatIsGoneIsNamedInsteadOfItsCables() {
        const auto work = workOn(losing("spine2"));
        QVERIFY2(work.starts_with("spine2: drain cable_missing\n"), work.c_str());
        QCOMPARE(work.rfind("drain"), work.find("drain"));
        COMPARE_TEXT(unhealthy(losing("spine2")), "");
    }

    void aDumpThatIsCutAnywhereMissesNoCable() {
        const auto whole = withCollection(smallFabric(), 1)[0];
        for (std::size_t size = 400; size < whole.second.size() - 200; size += 331) {
            Imported input(withCollection(smallFabric(), 0, {{whole.first, whole.second.substr(0, size)}}));
            COMPARE_TEXT(workIn(fabricOf(input)), "");
            VERIFY_CONTAINS(input.warnings(whole.first), "cut short");
        }
    }

    void twoSwappedCablesAreOnTheWrongRails() {
        auto fabric = smallFabric();
        std::swap(fabric.cableAt("n5 mlx5_0").upper, fabric.cableAt("n5 mlx5_1").upper);
        Imported input(withCollection(fabric, 0));
        COMPARE_TEXT(workIn(fabricOf(input)), "n5 mlx5_0[1] - leaf2[5]: monitor cable_wrong_rail\nn5 "
                                              "mlx5_1[1] - leaf1[5]: monitor cable_wrong_rail\n");
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "It belongs on leaf1.");
    }

    void aFabricWithoutRailsHasNoWrongRail() {
        demo::SimulatedFabric fabric;
        for (int adapter = 0; adapter < 24; ++adapter) {
            fabric.connect(fmt::format("n{} mlx5_{}", adapter / 2, adapter % 2),
                           adapter < 11 ? "leaf1" : "leaf2");
        }
        fabric.connect("leaf1", "leaf2");
        COMPARE_TEXT(workOn(withCollection(fabric, 0)), "");
    }

    NEEDS_REAL_FILES void aRealDumpHasEachCableOnce() {
        const auto dump = readFile(realFile("topology/ibnetdiscover.out"));
        Imported input({{"dump", dump}});
        const auto fabric = fabricOf(input);
        // Each cable has a line at either end.
        const auto ends =
            std::ranges::count_if(split(dump, '\n'), [](auto line) { return line.starts_with('['); });
        QCOMPARE(std::ssize(fabric["cables"].items()) * 2, ends);
        VERIFY_CONTAINS(wordsIn(fabric), "40 switches, 582 adapters");
        QVERIFY(!contains(workIn(fabric), "drain"));
    }
};

FAULTLINE_TEST(CablingTest)

} // namespace faultline::testing

#include "cabling_test.moc"

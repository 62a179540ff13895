#include "core/base/text.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class PortCountersTest : public QObject {
    Q_OBJECT

    /// A collection a day, in which leaf1's port 3, to n3, has these counts.
    static Files daily(const std::string& counter, const std::vector<std::uint64_t>& counts) {
        auto fabric = smallFabric();
        Files files;
        for (int day = 0; const auto count : counts) {
            fabric.count("leaf1", 3, counter) = count;
            files = withCollection(fabric, day++, std::move(files));
        }
        return files;
    }
    static constexpr auto symbols = "SymbolErrorCounter";
    static std::string onThatCable(std::string_view what) {
        return fmt::format("n3 mlx5_0[1] - leaf1[3]: {}\n", what);
    }

private slots:
    void errorsThatGrowDrainTheCableAndItsHost() {
        const auto files = daily(symbols, {0, 900, 55'000});
        COMPARE_TEXT(workOn(files), onThatCable("drain cable_errors"));
        COMPARE_TEXT(unhealthy(files), "n3=drain");
    }

    void aTrunkBlamesNoHost() {
        auto fabric = smallFabric();
        auto files = withCollection(fabric, 0);
        fabric.count("spine2", 1, symbols) = 55'000;
        files = withCollection(fabric, 1, files);
        COMPARE_TEXT(workOn(files), "leaf1[8] - spine2[1]: drain cable_errors\n");
        COMPARE_TEXT(unhealthy(files), "");
    }

    void oneReadingCannotShowThatItStillGrows() {
        COMPARE_TEXT(workOn(daily(symbols, {55'000})), onThatCable("retest cable_errors"));
        COMPARE_TEXT(workOn(daily(symbols, {300})), onThatCable("monitor cable_errors"));
        COMPARE_TEXT(workOn(daily(symbols, {30})), "");
        COMPARE_TEXT(workOn(daily(symbols, {300}), {"fabric.errors=1000"}), "");
    }

    void anOldCountThatStandsStillIsExplained() {
        Imported input(daily(symbols, {55'000, 55'000}));
        COMPARE_TEXT(workIn(fabricOf(input)), "");
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "had counted 55,000 symbol errors");
    }

    void whatIsCountedAfterAResetIsGrowth() {
        Imported input(daily(symbols, {55'000, 4'000}));
        COMPARE_TEXT(workIn(fabricOf(input)), onThatCable("drain cable_errors"));
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "at least 4,000 symbol errors");
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "across a reset");
    }

    void aCounterThatStaysAtZeroAfterAResetNamesNothing() {
        Imported input(daily(symbols, {55'000, 0}));
        COMPARE_TEXT(workIn(fabricOf(input)), "");
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "since the counter was reset");
    }

    void aSaturatedCounterIsNotTakenForOneThatStandsStill() {
        Imported input(daily(symbols, {65'535, 65'535}));
        COMPARE_TEXT(workIn(fabricOf(input)), onThatCable("retest cable_errors"));
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "the counter's limit");
    }

    void congestionAndTheErrorsOfOtherLinksNameNothing() {
        for (const auto* counter : {"PortXmitWait", "PortXmitDiscards", "PortRcvRemotePhysicalErrors",
                                    "PortRcvSwitchRelayErrors"}) {
            COMPARE_TEXT(workOn(daily(counter, {0, 60'000})), "");
        }
    }

    void aLinkFlapsIfItGoesDownWithoutTheOthersOfItsHost() {
        auto fabric = smallFabric();
        fabric.count("leaf1", 3, "LinkDownedCounter") = 20;
        COMPARE_TEXT(workOn(withCollection(fabric, 0)), onThatCable("monitor cable_flaps"));
        fabric.count("leaf2", 3, "LinkDownedCounter") = 20;
        COMPARE_TEXT(workOn(withCollection(fabric, 0)), "");
    }

    void errorsOnAllPortsOfASwitchNameTheSwitchAndNoCable() {
        auto fabric = smallFabric();
        for (int port = 1; port <= 8; ++port) {
            fabric.count("leaf3", port, symbols) = 5'000;
        }
        COMPARE_TEXT(workOn(withCollection(fabric, 0)), "leaf3: retest cable_errors\n");
    }

    void aCountThatAllPortsShareNamesNoneButOneFarAbove() {
        auto fabric = smallFabric();
        std::ranges::for_each(fabric.cables, [](auto& cable) { cable.upper.counts[symbols] = 400; });
        COMPARE_TEXT(workOn(withCollection(fabric, 0)), "");
        fabric.count("leaf1", 3, symbols) = 50'000;
        COMPARE_TEXT(workOn(withCollection(fabric, 0)), onThatCable("retest cable_errors"));
    }

    void aQueryThatIsCutShortClearsNoPort() {
        auto files = daily(symbols, {0, 55'000, 90});
        files.back().second = "Errors for \"n9 mlx5_0\"\n   GUID 0x77 port 1: [PortXmitWait == 5]\n";
        Imported input(files);
        COMPARE_TEXT(workIn(fabricOf(input)), onThatCable("drain cable_errors"));
        VERIFY_CONTAINS(input.warnings("04/ibqueryerrors.txt"), "cut short");
    }
};

FAULTLINE_TEST(PortCountersTest)

} // namespace faultline::testing

#include "counters_test.moc"

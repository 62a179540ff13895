#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class CardsTest : public QObject {
    Q_OBJECT

    /// A node's listing on one day, with these serials. With `fails`, its first GPU falls off the bus that
    /// day.
    static void addDay(Files& files, int day, const std::string& node,
                       const std::vector<std::string>& serials, bool fails = false) {
        files.emplace_back(folderOfDay(day) + node + "-smi.txt", asPdshPrints(node, gpuListing(serials)));
        if (fails) {
            files.emplace_back(folderOfDay(day) + node + ".log", xidLine(day + 0.5, node, 79));
        }
    }

    /// "7001=drain/card", for the cards that have a reason.
    static std::string causesIn(const Value& parts) {
        std::vector<std::string> all;
        for (const auto& card : parts["parts"].items()) {
            if (!card["reasons"].items().empty()) {
                all.push_back(fmt::format("{}={}/{}", card["serial"].text(), card["action"].text(),
                                          card["reasons"].items()[0]["cause"].text()));
            }
        }
        std::ranges::sort(all);
        return join(all, " ");
    }

    static Files movedCard() {
        Files files;
        addDay(files, 0, "n1", {"7001", "7002"}, true);
        addDay(files, 0, "n2", {"7003", "7004"});
        addDay(files, 5, "n1", {"7003", "7002"});
        addDay(files, 5, "n2", {"7001", "7004"}, true);
        return files;
    }

private slots:
    void aFaultThatFollowsTheCardNamesTheCard() {
        const auto parts = partsOf(movedCard());
        COMPARE_TEXT(causesIn(parts), "7001=drain/card");
        QVERIFY(parts["slots"].items().empty());
        const auto& history = entryOf(parts["parts"], "serial", "7001")["history"].items();
        QCOMPARE(history.size(), 2U);
        COMPARE_TEXT(history[0]["node"].text() + history[1]["node"].text() + " " + history[1]["since"].text(),
                     "n1n2 2026-03-07T00:00:00Z");
    }

    void aCardThatFailedInTwoNodesDrainsTheThirdBeforeItFailsThere() {
        auto files = movedCard();
        addDay(files, 9, "n2", {"7009", "7004"});
        addDay(files, 9, "n3", {"7001", "7006"});
        VERIFY_CONTAINS(unhealthy(files), "n3=drain");
    }

    void aFaultThatStaysWithTheSlotClearsItsCards() {
        Files files;
        addDay(files, 0, "n1", {"7001", "7002"}, true);
        addDay(files, 5, "n1", {"7003", "7002"}, true);
        const auto parts = partsOf(files);
        COMPARE_TEXT(causesIn(parts), "7001=healthy/slot 7003=healthy/slot");
        const auto& slot = parts["slots"].items().at(0);
        COMPARE_TEXT(slot["node"].text() + " " + slot["slot"].text() + " " + slot["action"].text(),
                     "n1 0000:3b:00 drain");
    }

    void oneFaultNamesTheSwapThatWouldDecide() {
        Files files;
        addDay(files, 0, "n1", {"7001", "7002"}, true);
        const auto parts = partsOf(files);
        COMPARE_TEXT(causesIn(parts), "7001=retest/undecided");
        VERIFY_CONTAINS(toJson(parts["parts"]), "swap it with n1 GPU 0000:3c:00 (7002)");
    }

    void cardsThatFailTogetherPointAtTheirNode() {
        Files files;
        addDay(files, 0, "n1", {"7001", "7002", "7003"}, true);
        files.back().second += xidLine(0.5, "n1", 79, "3c") + xidLine(0.5, "n1", 79, "3d");
        COMPARE_TEXT(causesIn(partsOf(files)),
                     "7001=monitor/neither 7002=monitor/neither 7003=monitor/neither");
        COMPARE_TEXT(unhealthy(files), "n1=drain");
    }

    void aSerialThatIsNotAvailableJoinsNoCards() {
        for (const auto* serial : {"N/A", "0000000000000"}) {
            Files files;
            addDay(files, 0, "n1", {serial}, true);
            addDay(files, 5, "n2", {serial}, true);
            const auto parts = partsOf(files);
            COMPARE_TEXT(causesIn(parts), "");
            VERIFY_CONTAINS(toJson(parts["remarks"]), "Neither a serial nor a UUID is given for 2 GPUs");
        }
    }

    void aSerialInTwoNodesAtOnceIsTwoCards() {
        Files files;
        addDay(files, 0, "n1", {"7001"}, true);
        addDay(files, 0, "n2", {"7001"}, true);
        const auto parts = partsOf(files);
        COMPARE_TEXT(causesIn(parts), "7001=retest/undecided 7001=retest/undecided");
        VERIFY_CONTAINS(toJson(parts["remarks"]), "in two slots at once");
    }

    void twoGpusOfOneBoardAreToldApartByTheirUuids() {
        Files files;
        for (const auto& [day, node] : {std::pair(0, "n1"), {5, "n2"}}) {
            files.emplace_back(
                folderOfDay(day) + "smi.txt",
                asPdshPrints(node, gpuListing({"7001"}, fmt::format("    GPU UUID : GPU-{}a\n", day))));
            files.emplace_back(folderOfDay(day) + "log", xidLine(day + 0.5, node, 79));
        }
        COMPARE_TEXT(causesIn(partsOf(files)), "7001=retest/undecided 7001=retest/undecided");
    }

    void theVendorGetsTheCardThatWasThereAtTheFault() {
        const Scratch scratch;
        std::ranges::for_each(movedCard(),
                              [&](const auto& file) { scratch.put("in/" + file.first, file.second); });
        runProgram({"report", scratch / "in", "--form", "vendor", "--nodes", "n1", "-o", scratch / "r.json"});
        const auto failed = parseJson(readFile(scratch / "r.json"))["failed_parts"];
        QCOMPARE(failed.items().size(), 1U);
        COMPARE_TEXT(failed.items()[0]["serial"].text(), "7001");
    }

    void aSerialThatIsNotInTheCaseIsAnError() {
        const Scratch scratch;
        const auto run = runProgram(
            {"parts", scratch.put("smi", asPdshPrints("n1", gpuListing({"7001"}))), "--serial", "7002"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "7002");
    }
};

FAULTLINE_TEST(CardsTest)

} // namespace faultline::testing

#include "cards_test.moc"

#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

class PortsTest : public QObject {
    Q_OBJECT

    /// An adapter for each letter. 4, 2 and 1 are InfiniBand at that many hundred Gb/s, and d is down; E and
    /// e are Ethernet at 400 and 100, and x is down; a is Azure's accelerated networking.
    static std::string listing(std::string_view ports, bool asIbstatus) {
        static const std::map<char, int> rates = {{'4', 400}, {'2', 200}, {'1', 100}, {'d', 10},
                                                  {'E', 400}, {'e', 100}, {'x', 40},  {'a', 100}};
        std::string text;
        for (std::size_t at = 0; at < ports.size(); ++at) {
            const char port = ports[at];
            const bool up = port != 'd' && port != 'x';
            const auto name = port == 'a' ? "mlx5_an0" : fmt::format("mlx5_{}", at);
            const auto* layer = isDigit(port) || port == 'd' ? "InfiniBand" : "Ethernet";
            if (asIbstatus) {
                text +=
                    fmt::format("Infiniband device '{}' port 1 status:\n\tstate:\t\t {}\n\tphys state:\t {}\n"
                                "\trate:\t\t {} Gb/sec (4X)\n\tlink_layer:\t {}\n\n",
                                name, up ? "4: ACTIVE" : "1: DOWN", up ? "5: LinkUp" : "2: Polling",
                                rates.at(port), layer);
            } else {
                text +=
                    fmt::format("CA '{}'\n\tCA type: {}\n\tPort 1:\n\t\tState: {}\n\t\tPhysical state: {}\n"
                                "\t\tRate: {}\n\t\tLink layer: {}\n",
                                name, port == 'e' || port == 'a' ? "MT4125" : "MT4129",
                                up ? "Active" : "Down", up ? "LinkUp" : "Polling", rates.at(port), layer);
            }
        }
        return text;
    }

private slots:
    /// Each word of a row's name is a node, from n1 on.
    void bothToolsAreJudgedAlike_data() {
        QTest::addColumn<QString>("sku");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* nodes, const char* sku, const char* expected) {
            QTest::newRow(nodes) << sku << expected;
        };
        row("111144444444", "", "");
        row("111144442444", "", "n1=drain");
        row("11114444444", "h100", "n1=drain");
        row("1111EEEEEEEE", "h100", "");
        row("1111EEEEEEEx", "", "n1=drain");
        row("44441111", "", "n1=drain");
        row("4444444422", "", "");
        row("EEEEEEEEee", "h100", "");
        row("EEEEEExxee", "", "n1=drain");
        row("44444444d", "h100", "");
        row("4444444dd", "h100", "n1=drain");
        row("44444444 44444444d", "", "");
        row("4444444 4444444d", "", "n2=drain");
        row("444444444 444444444 44444444d", "h100", "n3=drain");
        row("44444444a 44444444a 44444444a a", "", "n4=drain");
        row("4444 4444 2222", "", "n3=drain");
        row("22222222", "h100", "n1=drain");
        row("2222 2222 2222", "", "");
    }

    void bothToolsAreJudgedAlike() {
        QFETCH(const QString, sku);
        QFETCH(const QString, expected);
        for (const bool asIbstatus : {false, true}) {
            std::string text;
            int node = 0;
            for (const auto ports : words(QTest::currentDataTag())) {
                text += asPdshPrints(fmt::format("n{}", ++node), listing(ports, asIbstatus));
            }
            COMPARE_TEXT(unhealthy({{"out", text}}, {"sku=" + sku.toStdString()}), expected.toStdString());
        }
    }

    void aCutListingLacksNoPort() {
        for (const bool asIbstatus : {false, true}) {
            const auto whole = listing("444e", asIbstatus);
            for (const auto end : {whole.rfind("mlx5_3") + 7, whole.rfind("100"), whole.rfind("ernet")}) {
                COMPARE_TEXT(unhealthy({{"out", asPdshPrints("n1", whole.substr(0, end))}}, {"sku=h100"}),
                             "n1=retest");
            }
        }
    }

    void aLaterListingAtFullRateClosesSlowPorts() {
        COMPARE_TEXT(unhealthy({{folderOfDay(0) + "i", asPdshPrints("n1", listing("2222", false))},
                                {folderOfDay(2) + "i", asPdshPrints("n1", listing("4444", true))}}),
                     "n1=monitor");
    }

    NEEDS_REAL_FILES void aRealIbstatusHasNinePortsUp() {
        const auto result = runProgram({"health", realFile("tool-output/ibstatus.39.0.a100.all.active.0"),
                                        "--host", "n1", "--format", "json"})
                                .json();
        QVERIFY(result["findings"].items().empty());
        COMPARE_TEXT(entryOf(result["checks"], "check", "fabric ports")["detail"].text(),
                     "8 of 8 InfiniBand ports are up: 8 at 200 Gb/s; outside the fabric, 1 at 40 Gb/s");
    }
};

FAULTLINE_TEST(PortsTest)

} // namespace faultline::testing

#include "ports_test.moc"

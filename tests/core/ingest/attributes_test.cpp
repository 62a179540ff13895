#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/store/compression.h"
#include "core/store/sqlite.h"
#include "core/workbench/sql.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class AttributesTest : public QObject {
    Q_OBJECT

    /// In the layout of rdma-core's ibnetdiscover.c, without the lines of vendor ids and GUIDs.
    static std::string dump() {
        return "# Topology file: generated on Fri Jan  1 23:02:03 2027\n"
               "Switch\t8 \"S-0000000000200001\"\t\t# \"spine1\" base port 0 lid 3 lmc 0\n"
               "[1]\t\"S-0000000000200000\"[7]\t\t# \"leaf1\" lid 1 4xSDR\n"
               "[2]\t\"S-0000000000200000\"[8]\t\t# \"leaf1\" lid 1 4xSDR\n"
               "Switch\t8 \"S-0000000000200000\"\t\t# \"leaf1\" base port 0 lid 1 lmc 0\n"
               "[1]\t\"H-0000000000100000\"[1](100001) \t\t# \"gpu01 mlx5_0\" lid 2 4xSDR\n"
               "[2]\t\"H-0000000000100002\"[1](100003) \t\t# \"gpu02 mlx5_0\" lid 4 1xSDR\n"
               "[3]\t\"H-0000000000100004\"[1](100005) \t\t# \"MT4123 ConnectX6\" lid 5 4xSDR\n"
               "[7]\t\"S-0000000000200001\"[1]\t\t# \"spine1\" lid 3 4xSDR\n"
               "[8]\t\"S-0000000000200001\"[2]\t\t# \"spine1\" lid 3 4xSDR\n"
               "Ca\t1 \"H-0000000000100004\"\t\t# \"MT4123 ConnectX6\"\n"
               "[1](100005) \t\"S-0000000000200000\"[3]\t\t# lid 5 lmc 0 \"leaf1\" lid 1 4xSDR\n"
               "Ca\t1 \"H-0000000000100002\"\t\t# \"gpu02 mlx5_0\"\n"
               "[1](100003) \t\"S-0000000000200000\"[2]\t\t# lid 4 lmc 0 \"leaf1\" lid 1 1xSDR\n"
               "Ca\t1 \"H-0000000000100000\"\t\t# \"gpu01 mlx5_0\"\n"
               "[1](100001) \t\"S-0000000000200000\"[1]\t\t# lid 2 lmc 0 \"leaf1\" lid 1 4xSDR\n";
    }
    static constexpr auto cablesOfDump = "3: switch spine1[1] - switch leaf1[7]\n"
                                         "4: switch spine1[2] - switch leaf1[8]\n"
                                         "6: adapter gpu01/mlx5_0[1] - switch leaf1[1]\n"
                                         "7: adapter gpu02/mlx5_0[1] - switch leaf1[2]\n"
                                         "8: adapter H-0000000000100004[1] - switch leaf1[3]\n";

    /// A leaf with one adapter on each of its first ports, cut before the adapters' own lines.
    static std::string leafWith(const std::vector<std::string>& adapters, std::string_view rate = "4xNDR") {
        std::string text = "Switch\t8 \"S-0000000000000001\"\t\t# \"leaf\" base port 0 lid 1 lmc 0\n";
        for (std::size_t port = 1; port <= adapters.size(); ++port) {
            text += fmt::format("[{0}]\t\"H-{0:016}\"[1]({0}) \t\t# \"{1}\" lid 2 {2}\n", port,
                                adapters[port - 1], rate);
        }
        return text;
    }

    static std::string listingWith(std::string_view serial) {
        return fmt::format("==============NVSMI LOG==============\n"
                           "Attached GPUs : 1\n"
                           "GPU 00000000:3B:00.0\n"
                           "    Product Name : NVIDIA H100\n"
                           "    Serial Number : {}\n"
                           "    GPU UUID : GPU-1a\n",
                           serial);
    }

    /// The rows that a query gives, a line each.
    static std::string rowsOf(const Request& request, std::string_view sql) {
        const auto table = runSql(request, sql, 100).table;
        std::string text;
        for (std::size_t row = 0; row < table.rows; ++row) {
            text += join(mapped(table.columns,
                                [&](const Column& column) {
                                    return column.cell(row).isNull() ? "NULL" : column.cell(row).text();
                                }),
                         " ") +
                    "\n";
        }
        return text;
    }

    static std::string linksOf(const Request& request) {
        return rowsOf(
            request,
            "SELECT printf('%d: %s %s%s[%d] - %s %s%s[%d]', line, a_kind, a_host || '/', a_name, a_port, "
            "b_kind, b_host || '/', b_name, b_port) FROM links");
    }

    static std::string valuesOf(const Request& request, std::string_view key) {
        return rowsOf(request, fmt::format("SELECT printf('%d: %s %s/%s', line, kind, host, name), value "
                                           "FROM attributes WHERE key = '{}'",
                                           key));
    }

private slots:
    void eachCableIsKeptOnceWithItsWidthAndSpeed() {
        Imported input({{"ib", dump()}}, {.zone = "+01:00"});
        COMPARE_TEXT(linksOf(input.ask()), cablesOfDump);
        COMPARE_TEXT(rowsOf(input.ask(), "SELECT line, speed, time_us FROM links WHERE width <> '4x'"),
                     "7 SDR 1798840923000000\n");
        COMPARE_TEXT(join(input.snapshot().records().hosts, " "), "gpu01 gpu02");
        // Five cables, and two hosts at two levels.
        QCOMPARE(input.source().records, 9U);
    }

    void aWidthOrSpeedThatTheToolDoesNotKnowIsLeftOut() {
        for (const auto& [rate, values] : {std::pair("4xFDR10", "4x FDR10\n"),
                                           {"12xQDR s=4 w=8 v=4", "12x QDR\n"},
                                           {"??HDR", "NULL HDR\n"},
                                           {"2x???", "2x NULL\n"},
                                           {"4xN", "4x NULL\n"},
                                           {"", "NULL NULL\n"}}) {
            Imported input({{"ib", leafWith({"n1 mlx5_0"}, rate)}});
            COMPARE_TEXT(rowsOf(input.ask(), "SELECT width, speed FROM links"), values);
        }
    }

    void adaptersThatShareADescriptionGoByTheirIds() {
        Imported input({{"ib", leafWith({"n1 HCA-1", "n1 HCA-1", "n2"})}});
        COMPARE_TEXT(linksOf(input.ask()), "2: adapter n1/H-0000000000000001[1] - switch leaf[1]\n"
                                           "3: adapter n1/H-0000000000000002[1] - switch leaf[2]\n"
                                           "4: adapter n2/H-0000000000000003[1] - switch leaf[3]\n");
    }

    void aCableMayJoinTwoHosts() {
        Imported input(
            {{"ib",
              leafWith({"n1 mlx5_0"}) +
                  "Ca\t2 \"H-0000000000000001\"\t\t# \"n1 mlx5_0\"\n"
                  "[2](2) \t\"H-0000000000000009\"[1] (9) \t\t# lid 3 lmc 0 \"n9 mlx5_0\" lid 4 4xNDR\n"}});
        VERIFY_CONTAINS(linksOf(input.ask()), "4: adapter n1/mlx5_0[2] - adapter n9/mlx5_0[1]\n");
        COMPARE_TEXT(input.places("switch"), "n1=leaf");
    }

    void twoSpellingsOfAHostGiveOneSubject() {
        Imported input({{"a", leafWith({"n1-ib mlx5_0"})}, {"b", leafWith({"n1 mlx5_0"})}});
        VERIFY_CONTAINS(linksOf(input.ask()), "adapter n1-ib/mlx5_0[1]");
        COMPARE_TEXT(linksOf(input.ask({"nodes.aliases=n1-ib=n1"})),
                     "2: adapter n1/mlx5_0[1] - switch leaf[1]\n2: adapter n1/mlx5_0[1] - switch leaf[1]\n");
    }

    /// Only the earlier dump shows what is missing from the later.
    void anOverwrittenDumpKeepsItsCablesUntilItIsRemoved() {
        Imported input({{"ib", leafWith({"n1 mlx5_0", "n2 mlx5_0"})}});
        input.add({{"ib", leafWith({"n1 mlx5_0"}, "4xHDR")}});
        COMPARE_TEXT(rowsOf(input.ask(), "SELECT a_host, speed FROM links"), "n1 NDR\nn2 NDR\nn1 HDR\n");
        input.remove("ib");
        QVERIFY(input.snapshot().records().fabric.empty());
    }

    /// Only the earlier listing shows that the card was replaced.
    void anOverwrittenListingKeepsItsSerials() {
        Imported input({{"smi", listingWith("111")}}, {.host = "n1"});
        COMPARE_TEXT(valuesOf(input.ask(), "uuid"), "3: gpu n1/00000000:3B:00.0 GPU-1a\n");
        COMPARE_TEXT(valuesOf(input.ask(), "index"), "3: gpu n1/00000000:3B:00.0 0\n");
        input.add({{"smi", listingWith("112")}}, {.host = "n1"});
        COMPARE_TEXT(valuesOf(input.ask(), "serial"),
                     "3: gpu n1/00000000:3B:00.0 111\n3: gpu n1/00000000:3B:00.0 112\n");
    }

    void aSerialOfNotAvailableIsNoAttribute() {
        Imported input({{"smi", listingWith("N/A")}}, {.host = "n1"});
        COMPARE_TEXT(valuesOf(input.ask(), "serial") + valuesOf(input.ask(), "uuid"),
                     "3: gpu n1/00000000:3B:00.0 GPU-1a\n");
    }

    void damagedAttributesAndLinksAreDerivedAgain() {
        const Scratch scratch;
        const auto path = scratch / "c.faultline";
        Progress progress;
        Workbench(path, Workbench::Access::create)
            .import(std::array{scratch.put("ib", dump())}, {}, progress);
        for (const auto* change : {"UPDATE packed_fabric SET zstd = x'00'", "DELETE FROM packed_fabric"}) {
            COMPARE_TEXT(Workbench(path, Workbench::Access::read).noteOnOpening(), "");
            store::Database(path.string(), "case", false).execute(change);
            Workbench workbench(path, Workbench::Access::write);
            VERIFY_CONTAINS(workbench.noteOnOpening(), "its records were damaged");
            COMPARE_TEXT(linksOf(workbench.ask({}, {})), cablesOfDump);
        }
    }

    void aCaseOfFormatFourGetsItsAttributesAndLinks() {
        const Scratch scratch;
        const auto path = scratch.put("old.faultline",
                                      readFile(sourceFolder() / "tests/fixtures/format-4-checks.faultline"));
        COMPARE_TEXT(valuesOf(Workbench(path, Workbench::Access::read).ask({}, {}), "serial"),
                     "3: gpu n1/00000000:3B:00.0 111\n11: gpu n2/00000000:3B:00.0 112\n");

        // No case of that format in tests/fixtures holds a fabric, so its only source becomes one.
        {
            store::Database database(path.string(), "case", false);
            database.run("UPDATE text_chunk SET zstd = ?", store::Blob{store::pack(dump())});
            database.execute("UPDATE source SET format = 'ibnetdiscover', lines = 16");
        }
        COMPARE_TEXT(linksOf(Workbench(path, Workbench::Access::read).ask({}, {})), cablesOfDump);
    }
};

FAULTLINE_TEST(AttributesTest)

} // namespace faultline::testing

#include "attributes_test.moc"

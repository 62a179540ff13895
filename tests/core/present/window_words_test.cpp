#include "core/base/files.h"
#include "core/base/text.h"
#include "core/present/short_names.h"
#include "core/present/window_words.h"
#include "tests/support/long_names.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <set>

namespace faultline::testing {

class WindowWordsTest : public QObject {
    Q_OBJECT

    static bool namesAnOption(std::string_view text) {
        return containsAny(text, {"--map", "--tz", "--host", "--year", "--dates", "--decimal", "--origin",
                                  "--offset-unit", "--set", "--as ", "`faultline "});
    }

private slots:
    void noWarningOfAReaderNamesAnOptionInTheWindow() {
        Files files = {{"unknown.bin", "nothing that is known\n"},
                       {"columns.csv", "wo,was,wert\nx1,u,10\nx2,v,11\n"},
                       {"commas.csv", "node;stream\nn1;1,234\nn2;1,235\n"},
                       {"dates.csv", "node,date,stream\nn1,01/02/2026,1\nn2,02/01/2026,2\n"},
                       {"offsets.csv", "node,fault_start,fault_end,cause\nn1,30,36,fan\nn2,50,51,disk\n"}};
        const auto samples = sourceFolder() / "tests/samples";
        for (const auto& entry : std::filesystem::recursive_directory_iterator(samples)) {
            if (entry.is_regular_file()) {
                files.emplace_back(entry.path().lexically_relative(samples).string(), readFile(entry.path()));
            }
        }
        Imported input(files);
        std::set<std::string> kinds;
        for (const auto& source : input.snapshot().sources()) {
            const auto reworded = withWindowWords(source);
            for (std::size_t at = 0; at < source.warnings.size(); ++at) {
                QVERIFY2(!namesAnOption(reworded.warnings[at]), reworded.warnings[at].c_str());
                QVERIFY(reworded.warnings[at].starts_with(source.path));
                if (const auto& warning = source.warnings[at]; namesAnOption(warning)) {
                    kinds.insert(warning.substr(std::min(warning.find("--"), warning.size()), 5));
                }
            }
        }
        // The terminal still has them, and the files above reach most kinds.
        QVERIFY2(kinds.size() >= 8, join(std::vector(kinds.begin(), kinds.end()), " ").c_str());
    }

    void theUsersOwnTextStaysAsItIs() {
        COMPARE_TEXT(
            inWindowWords("--tz.log:3: '--host names one' is not a time, so the row counts as undated"),
            "--tz.log:3: '--host names one' is not a time, so the row counts as undated");
        COMPARE_TEXT(
            inWindowWords(
                "a.csv:1: no column is clearly the node. Assign the columns, as in --map node=COLUMN "
                "--map value=COLUMN. They are: --map, --tz sets another"),
            "a.csv:1: no column is clearly the node. “Assign columns…” in the file's viewer gives them "
            "roles. "
            "They are: --map, --tz sets another");
        const std::string pasted = "Note: its times name no zone, and were read as UTC. --tz sets another";
        COMPARE_TEXT(inWindowWords(Remark{Tone::accent, pasted}).text.text(), pasted);
    }

    void aUuidIsCutOnlyWhereItsStartNamesOneNode() {
        const auto twin = uuidOfNode(2).substr(0, 9) + "0000-0000-0000-000000000000";
        Imported input({{"t.csv", withUuids(metricTable("stream", {1, 2})) + twin +
                                      ",3\ncompute-gpu-st-distributed-ml-1-and-more,4\n"}});
        const auto& snapshot = input.snapshot();
        const auto shown = [&](const std::string& name) {
            return withShortNames(Host{name}, snapshot).text();
        };
        COMPARE_TEXT(shown(uuidOfNode(1)), "00000001…");
        COMPARE_TEXT(shown(uuidOfNode(2)), uuidOfNode(2));
        COMPARE_TEXT(shown("compute-gpu-st-distributed-ml-1-and-more"),
                     "compute-gpu-st-distributed-ml-1-and-more");
        COMPARE_TEXT(snapshot.name(findShownNode(snapshot, "00000001…").value()), uuidOfNode(1));
    }
};

FAULTLINE_TEST(WindowWordsTest)

} // namespace faultline::testing

#include "window_words_test.moc"

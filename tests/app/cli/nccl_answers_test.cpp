#include "core/base/json.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <set>

namespace faultline::testing {

class NcclAnswersTest : public QObject {
    Q_OBJECT

    static Value diagnose(const std::filesystem::path& input, const std::string& sku = "none") {
        return runProgram({"nccl", input, "--sku", sku, "--format", "json"}).json();
    }
    /// "002/008"
    static std::string pairOf(const Value& run) {
        return run["nodes"].items().at(0).text().substr(7) + "/" +
               run["nodes"].items().at(1).text().substr(7);
    }

private slots:
    NEEDS_REAL_FILES void singleFiles() {
        for (const auto& [file, expected] : std::initializer_list<std::pair<std::string, std::string>>{
                 {"slurm-104.out", "16 ranks 2 hosts 2147483648 80.59 81.09 wrong=0"},
                 {"nccl_output.txt", "2 ranks 2 hosts 1073741824 0.61 0.61 wrong=null"},
                 {"nccl_allreduce.log", "8 ranks 1 hosts 8589934592 235.26 235.03"},
                 {"nccl_broadcast.log", "8 ranks 1 hosts 8589934592 232.81 234.7 "},
                 {"nccl_alltoall.log", "8 ranks 1 hosts 8589934592 224.31 226.16"},
                 {"rccl_ar_perf.n3g1.json", "3 ranks 0 hosts 2147483648 11.6388"}}) {
            const auto result = diagnose(realFile("nccl/" + file));
            QCOMPARE(result["runs"].items().size(), 1U);
            const auto& run = result["runs"].items()[0];
            VERIFY_CONTAINS(fmt::format("{} ranks {} hosts {} {} {} wrong={}", run["ranks"].text(),
                                        run["nodes"].items().size(), run["size_bytes"].text(),
                                        run["busbw_out_of_place"].text(), run["busbw_in_place"].text(),
                                        toJson(run["wrong"])),
                            expected);
            COMPARE_TEXT(run["status"].text() + result["bad"].text(), "ok");
        }
    }

    NEEDS_REAL_FILES void theHealthyCampaignBlamesNobody() {
        const auto result = diagnose(realFile("nccl/pairwise-healthy.tar.gz"));
        QCOMPARE(std::ranges::count(result["runs"].items(), "ok",
                                    [](const Value& run) { return run["status"].text(); }),
                 180);
        COMPARE_TEXT(result["bad"].text() + result["unresolved"].text() + result["links"].text() +
                         result["groups"].text(),
                     "");
    }

    NEEDS_REAL_FILES void theFaultyCampaignSplitsIntoTwoGroups() {
        const auto result = diagnose(realFile("nccl/pairwise-faulty.tar.gz"));
        QCOMPARE(result["runs"].items().size(), 541U);
        std::map<std::string, std::multiset<std::string>> pairs;
        for (const auto& run : result["runs"].items()) {
            const auto status = run["status"].text();
            pairs[status == "slow" ? run["ranks"].text() + run["collective"].text() : status].insert(
                pairOf(run));
        }
        const auto distinct = [&](const char* kind) {
            const std::set once(pairs[kind].begin(), pairs[kind].end());
            return Value::listOf(once).text();
        };
        QCOMPARE(pairs["incomplete"].size(), 14U);
        COMPARE_TEXT(distinct("incomplete"), "002/008; 003/008; 005/016; 007/016; 008/009");
        COMPARE_TEXT(distinct("2alltoall"),
                     "001/004; 002/003; 002/006; 004/006; 004/009; 011/012; 013/016; 013/017");
        COMPARE_TEXT(distinct("2sendrecv"), distinct("2alltoall"));
        QCOMPARE(pairs["16alltoall"].size(), 67U);
        COMPARE_TEXT(result["bad"].text() + result["unresolved"].text(), "");
        // The slow 1-GPU pairs that lie inside group A.
        QCOMPARE(result["links"].items().size(), 5U);
        QCOMPARE(result["groups"].items().size(), 2U);
        COMPARE_TEXT(result["groups"].items()[0].text(),
                     join(expandHostlist("cnode2-[001-004,006,009,012,016,017]"), "; "));
        VERIFY_CONTAINS(entryOf(result["common"], "runs", "alltoall, 1 GPU a node")["trait"].text(),
                        "the GPU at 0000:9d:00 of a node in group A");
    }

    void thePlantedNodeAndLinkAreFound() {
        for (int seed = 1; seed <= 4; ++seed) {
            const Scratch scratch;
            QCOMPARE(runCommand("python3", {simulator("make_results.py"), scratch.path(), "--seed",
                                            std::to_string(seed)})
                         .status,
                     0);
            const auto truth = parseJson(readFile(scratch / "truth.json"));
            const auto result = diagnose(scratch / "bundle", seed % 2 == 0 ? "gb300" : "none");
            const auto ends = [](const Value& link) {
                return std::set{link.items().at(0).text(), link.items().at(1).text()};
            };
            COMPARE_TEXT(result["bad"].text() + result["unresolved"].text() + result["groups"].text(),
                         truth["nccl_bad_node"].text());
            QCOMPARE(result["links"].items().size(), 1U);
            QVERIFY(ends(result["links"].items()[0]) == ends(truth["nccl_bad_link"]));
        }
    }
};

FAULTLINE_TEST(NcclAnswersTest)

} // namespace faultline::testing

#include "nccl_answers_test.moc"

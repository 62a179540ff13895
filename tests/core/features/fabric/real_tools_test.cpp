// What the real InfiniBand tools print of fabrics that ibsim simulates.
#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class RealFabricToolsTest : public QObject {
    Q_OBJECT

    /// The parts that are planted, and those that are named, spelt alike.
    static std::pair<std::string, std::string> plantedAndNamed(int seed, bool isSound) {
        const Scratch scratch;
        std::vector<std::string> arguments = {simulator("make_fabric.py"), std::to_string(seed),
                                              scratch.path()};
        if (isSound) {
            arguments.emplace_back("--sound");
        }
        if (const auto run = runCommand("python3", arguments); run.status != 0) {
            fail("the fabric was not simulated: {}", run.err);
        }
        const auto fabric = runProgram({"fabric", scratch / "in", "--format", "json"}).json();
        if (fabric["cables"].items().size() < 16) {
            fail("the tools showed too little of the fabric: {}", wordsIn(fabric));
        }
        std::vector<std::string> named;
        const auto work = workIn(fabric);
        for (const auto line : filtered(split(work, '\n'), [](auto each) { return !each.empty(); })) {
            const auto part = line.substr(0, line.find(':'));
            const auto dash = part.find(" - ");
            const auto a = part.substr(0, dash);
            const auto b = dash == std::string_view::npos ? "" : part.substr(dash + 3);
            named.push_back(b.empty() ? std::string(a)
                                      : fmt::format("{} - {}", std::min(a, b), std::max(a, b)));
        }
        const auto known = parseJson(readFile(scratch / "planted.json"));
        std::vector<std::string> planted;
        for (const auto* list : {"cables", "switches"}) {
            append(planted, mapped(known[list].items(), [](const Value& each) { return each.text(); }));
        }
        std::ranges::sort(planted);
        std::ranges::sort(named);
        return {join(planted, ", "), join(named, ", ")};
    }

private slots:
    void everyPlantedPartIsNamedAndNoOther() {
        for (int seed = 1; seed <= 20; ++seed) {
            const auto [planted, named] = plantedAndNamed(seed, false);
            QVERIFY(!planted.empty());
            COMPARE_TEXT(fmt::format("{}: {}", seed, named), fmt::format("{}: {}", seed, planted));
        }
    }

    void countsOfBootsAndCongestionNameNone() {
        for (int seed = 1; seed <= 10; ++seed) {
            COMPARE_TEXT(plantedAndNamed(seed, true).second, "");
        }
    }
};

FAULTLINE_TEST(RealFabricToolsTest)

} // namespace faultline::testing

#include "real_tools_test.moc"

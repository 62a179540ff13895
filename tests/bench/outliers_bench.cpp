// 10,000 simulated nodes with 8 GPUs each, in racks of 18.
#include "core/features/outliers/feature.h"
#include "core/stats/random.h"
#include "tests/bench/bench.h"
#include "tests/driver/window_driver.h"
#include "tests/support/samples.h"

namespace faultline::bench {
namespace {

constexpr int fleetNodes = 10'000;

std::string largeGemmTable() {
    stats::Random random(1);
    std::string text = "hostname";
    for (int gpu = 0; gpu < 8; ++gpu) {
        text += fmt::format(",gpu{}_gflops", gpu);
    }
    for (int node = 1; node <= fleetNodes; ++node) {
        text += fmt::format("\nn{}", node);
        for (int gpu = 0; gpu < 8; ++gpu) {
            text += fmt::format(",{:.0f}", random.normal(772'000, 3'000) -
                                               (random.below(2000) == 0 ? random.uniform() * 90'000 : 0));
        }
    }
    return text + "\n";
}

/// From the mouse's move until the last widget has painted the new result.
std::vector<double> sweep(testing::WindowDriver& user, const char* figure, const char* handle) {
    auto& view = user.find<plots::FigureView>(figure);
    const auto start = view.positionOfGuide(handle).value();
    const auto low = view.positionOfGuide(handle, 720).value();
    const auto high = view.positionOfGuide(handle, 771).value();
    std::vector<double> frames;
    user.press(view, start);
    for (int frame = 0; frame < 300; ++frame) {
        const int phase = std::abs((frame % 60) - 30);
        const auto before = user.workspace.verdicts();
        frames.push_back(millisecondsOf([&] { user.moveTo(view, low + ((high - low) * phase / 30)); }));
        if (user.workspace.verdicts() == before) {
            fail("a step of the drag changed nothing, so its time would mean nothing");
        }
    }
    user.release(view, start);
    user.workspace.history().undo();
    user.settle();
    return frames;
}

} // namespace

void outliers() {
    const testing::Scratch scratch;
    scratch.put("bundle/gpu_test.out", largeGemmTable());
    scratch.put("bundle/racks.csv", testing::rackTable((fleetNodes + 17) / 18, 18));

    std::vector<double> imports;
    std::vector<double> drops;
    for (int run = 0; run < 7; ++run) {
        imports.push_back(millisecondsOf([&] {
            if (const auto result = testing::runProgram(
                    {"import", scratch / fmt::format("{}.faultline", run), scratch / "bundle"});
                result.status != 0) {
                fail("{}", result.err);
            }
        }));
        testing::WindowDriver user;
        drops.push_back(millisecondsOf([&] { user.drop(scratch / "bundle"); }));
    }
    report("faultline import, 10,000 nodes x 8 GPUs", imports, 1000);
    report("from the drop to the drawn page", drops, 1000);

    for (const std::string ending : {"html", "pdf", "xlsx", "md", "json"}) {
        std::vector<double> reports(3);
        for (auto& time : reports) {
            time = millisecondsOf([&] {
                if (const auto run = testing::runProgram(
                        {"report", scratch / "bundle", "--sku", "h100", "-o", scratch / ("r." + ending)});
                    run.status != 0) {
                    fail("{}", run.err);
                }
            });
        }
        report("faultline report, from the raw files to " + ending, reports, 5000);
    }
    reportAtMost("the HTML report, MB", static_cast<double>(file_size(scratch / "r.html")) / 1e6, 10);

    testing::WindowDriver user;
    user.drop(scratch / "0.faultline", "Outliers");
    user.choose("sku", "h100");
    user.click("ranked", outliers::gradesFor(user.workspace.request())->tests[0]->fleet->subjects[0].ref);
    report("drag of the warn line in the histogram", sweep(user, "histogram", "test.gemm.warn"), 16, 33);
    report("drag of the GHR line in the ranked plot", sweep(user, "ranked", "test.gemm.ghr"), 16, 33);
}

} // namespace faultline::bench

// Every pair of 256 simulated nodes, a file each, with 4 GPUs a node and 25 message sizes.
#include "core/stats/random.h"
#include "tests/bench/bench.h"
#include "tests/driver/window_driver.h"
#include "tests/support/scratch.h"

#include <QApplication>
#include <QWheelEvent>

#include <fstream>

namespace faultline::bench {
namespace {

constexpr int campaignNodes = 256;

std::string pairOutput(int a, int b, double peak, stats::Random& random) {
    std::string text =
        "# nThread 1 nGpus 1 minBytes 1024 maxBytes 17179869184 step: 2(factor)\n#\n# Using devices\n";
    for (int rank = 0; rank < 8; ++rank) {
        text += fmt::format(
            "#  Rank {0:2} Group  0 Pid   400{0} on       n{1} device  {2} [000{2}:06:00] NVIDIA GB300\n",
            rank, rank < 4 ? a : b, rank % 4);
    }
    text += "#       size         count      type   redop    root     time   algbw   busbw #wrong     time   "
            "algbw   busbw #wrong\n";
    for (std::uint64_t size = 1024; size <= std::uint64_t{16} << 30U; size *= 2) {
        const double busbw =
            peak * static_cast<double>(size) / (static_cast<double>(size) + 2e7) * random.normal(1, 0.002);
        text += fmt::format("{0:12}  {1:12}     float     sum      -1    100.0  {2:6.2f}  {2:6.2f}      0    "
                            "100.0  {2:6.2f}  {2:6.2f}      0\n",
                            size, size / 4, busbw);
    }
    return text + "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 1\n";
}

void writeCampaign(const std::filesystem::path& folder) {
    stats::Random random(1);
    std::filesystem::create_directory(folder);
    for (int a = 1; a <= campaignNodes; ++a) {
        for (int b = a + 1; b <= campaignNodes; ++b) {
            const bool slow = a == 77 || b == 77 || (a == 3 && b == 200);
            std::ofstream(folder / fmt::format("n{}_n{}.out", a, b))
                << pairOutput(a, b, slow ? 455 : 945, random);
        }
    }
}

} // namespace

void nccl() {
    const testing::Scratch scratch;
    writeCampaign(scratch / "pairs");
    std::vector<double> runs(3);
    for (auto& time : runs) {
        testing::Run run;
        time = millisecondsOf([&] {
            run = testing::runProgram({"nccl", scratch / "pairs", "--sku", "gb300", "--format", "json"});
        });
        if (const auto result = run.json();
            result["bad"].text() != "n77" || result["links"].text() != "n3; n200") {
            fail("the planted node and link were not found: {}", run.err);
        }
    }
    report("faultline nccl: import and blame 32,640 pair runs", runs, 10'000);

    testing::WindowDriver user;
    user.drop(scratch / "pairs");
    user.showPage("NCCL");
    auto* canvas = user.find<plots::FigureView>("matrix").canvas();
    std::vector<double> zooms(120);
    for (std::size_t frame = 0; frame < zooms.size(); ++frame) {
        const QPointF centre = canvas->rect().center();
        QWheelEvent wheel(centre, canvas->mapToGlobal(centre), {}, {0, frame % 40 < 20 ? 120 : -120}, {}, {},
                          Qt::NoScrollPhase, false);
        zooms[frame] = millisecondsOf([&] {
            QApplication::sendEvent(canvas, &wheel);
            user.settle();
        });
    }
    report("zoom of the 256-node pair matrix", zooms, 16, 33);
    std::vector<double> clicks(40);
    for (std::size_t node = 0; node < clicks.size(); ++node) {
        clicks[node] = millisecondsOf([&] {
            user.workspace.setFocus(idAt<NodeId>(node));
            user.settle();
        });
    }
    report("a node's focus across the NCCL page", clicks, 0);
}

} // namespace faultline::bench

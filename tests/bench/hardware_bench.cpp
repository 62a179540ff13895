// A simulated cluster of 10,000 hosts with 8 rails and 8 GPUs each, collected on ten days.
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/bench/bench.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"

namespace faultline::bench {
namespace {

constexpr int hostsOfFabric = 10'000;
constexpr int hostsOfLeaf = 40;

/// A leaf has 20 trunks for its 40 hosts. Five groups of leaves share 20 spines, each with 20 trunks to the
/// 320 cores.
demo::SimulatedFabric largeFabric() {
    constexpr int trunks = 20;
    demo::SimulatedFabric fabric;
    for (int group = 0; group < hostsOfFabric / hostsOfLeaf; ++group) {
        std::vector<std::string> hosts(hostsOfLeaf);
        std::vector<std::string> spines(trunks);
        std::ranges::generate(hosts,
                              [at = group * hostsOfLeaf]() mutable { return fmt::format("gpu{:05}", ++at); });
        std::ranges::generate(spines,
                              [at = group / 5 * trunks]() mutable { return fmt::format("spine{}", ++at); });
        fabric.addGroup(hosts, 8, spines);
        for (int trunk = 0; group % 5 == 0 && trunk < trunks * trunks; ++trunk) {
            fabric.connect(spines[static_cast<std::size_t>(trunk / trunks)],
                           fmt::format("core{}", (trunk % 320) + 1));
        }
    }
    return fabric;
}

/// Host 77 has an old driver. The first cards of the hosts 500 and 600 are swapped on day 5.
std::string inventoryOfDay(int day) {
    std::string text;
    for (int host = 1; host <= hostsOfFabric; ++host) {
        text += fmt::format("gpu{:05}: index, name, pci.bus_id, serial, uuid, driver_version, vbios_version, "
                            "power.limit [W], "
                            "ecc.mode.current, mig.mode.current\n",
                            host);
        for (int gpu = 0; gpu < 8; ++gpu) {
            const int card =
                ((day >= 5 && gpu == 0 && (host == 500 || host == 600) ? 1100 - host : host) * 10) + gpu;
            text += fmt::format(
                "gpu{0:05}: {1}, NVIDIA H100 80GB HBM3, 00000000:{2:02X}:00.0, 1650000{3:06}, "
                "GPU-{3:08x}-b1d8-669a-2c26-08e290e85868, {4}, 96.00.BC.00.01, 700.00 W, Enabled, Disabled\n",
                host, gpu, 0x3b + gpu, card, host == 77 ? "550.54.15" : "570.86.15");
        }
    }
    return text;
}

void writeCollections(const testing::Scratch& scratch) {
    auto fabric = largeFabric();
    fabric.cableAt("gpu04000 mlx5_3").rate = "1xNDR";
    for (int day = 0; day < 10; ++day) {
        // Every host has booted, and a tenth of the trunks are congested.
        for (std::size_t at = 0; at < fabric.cables.size(); ++at) {
            if (auto& upper = fabric.cables[at].upper; upper.device.starts_with("leaf")) {
                upper.counts = {{"LinkDownedCounter", 1 + (day / 4)},
                                {"SymbolErrorCounter", 9 * (1 + (day / 4))}};
            } else if (at % 10 == 0) {
                upper.counts = {{"PortXmitWait", 1'000'000 * (day + 1)}};
            }
        }
        fabric.count("spine300", 30, "SymbolErrorCounter") = 5'500 * static_cast<std::uint64_t>(day);
        for (const auto& [name, text] : testing::withCollection(fabric, day)) {
            scratch.put("in/" + name, text);
        }
        scratch.put("in/" + testing::folderOfDay(day) + "gpus.txt", inventoryOfDay(day));
    }
    scratch.put("in/messages", testing::xidLine(2.5, "gpu00500", 79) + testing::xidLine(7.5, "gpu00600", 79));
}

/// Returns what it printed last.
std::string measureVerb(std::string_view what, std::vector<std::string> arguments, bool hasTarget) {
    arguments.insert(arguments.begin(), {"-f", "%M", testing::programPath()});
    std::vector<double> runs(hasTarget ? 3 : 1);
    double megabytes = 0;
    testing::Run run;
    for (auto& time : runs) {
        time = millisecondsOf([&] { run = testing::runCommand("/usr/bin/time", arguments); });
        megabytes = std::max(megabytes, std::stod(std::string(words(run.err).back())) / 1000);
    }
    report(what, runs, hasTarget ? 10'000 : 0);
    reportAtMost("its peak memory, MB", megabytes, 1000);
    return run.out;
}

void requireIn(std::string_view answer, std::initializer_list<std::string_view> parts) {
    for (const auto part : parts) {
        if (!contains(answer, part)) {
            fail("the answer lacks \"{}\": {}", part, shortened(answer, 2000));
        }
    }
}

} // namespace

void hardware() {
    const testing::Scratch scratch;
    writeCollections(scratch);
    const auto saved = (scratch / "c.faultline").string();
    measureVerb("faultline import: 10 collections of 10,000 hosts", {"import", saved, scratch / "in"}, false);
    requireIn(measureVerb("faultline fabric on that case", {"fabric", saved}, true),
              {"80,000 adapters", "2 cables need work", "gpu04000 mlx5_3", "spine300 port 30"});
    requireIn(measureVerb("faultline parts on that case", {"parts", saved}, true),
              {"80,000 GPUs", "1 card is to be replaced", "1650000005000", "gpu00077"});
    requireIn(measureVerb("faultline verdicts on that case", {"verdicts", saved}, true),
              {"gpu04000", "gpu00600", "gpu00077"});
    requireIn(measureVerb("faultline verdicts on the files", {"verdicts", scratch / "in"}, true),
              {"gpu04000", "gpu00600", "gpu00077"});
}

} // namespace faultline::bench

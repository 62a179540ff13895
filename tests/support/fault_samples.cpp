#include "tests/support/fault_samples.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/feature.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/samples.h"

#include <fmt/format.h>

namespace faultline::testing {
namespace {

std::string stampOfDay(double day) {
    return formatUtc("%Y-%m-%dT%H:%M:%SZ", atMinute(day * 1440));
}

} // namespace

std::string folderOfDay(int day) {
    return formatUtc("%Y-%m-%d/", atMinute(day * 1440.0));
}

std::string kernelLine(double day, std::string_view node, std::string_view message) {
    return fmt::format("{} {} kernel: {}\n", stampOfDay(day), node, message);
}

std::string xidLine(double day, std::string_view node, int code, std::string_view bus) {
    return kernelLine(day, node, fmt::format("NVRM: Xid (PCI:0000:{}:00): {}, pid=1, x", bus, code));
}

std::string bootLine(double day, std::string_view node) {
    return kernelLine(day, node, "Linux version 6.8.0 (b@h) #1 SMP");
}

std::string routineLines(int nodes, int lastDay) {
    std::string text;
    for (int day = 0; day <= lastDay; ++day) {
        for (int node = 1; node <= nodes; ++node) {
            text += fmt::format("{} n{} sshd[7]: Accepted publickey for ops\n",
                                stampOfDay(day + 0.01 + (((day * day * 7) + node) % 13 * 0.03)), node);
        }
    }
    return text;
}

std::string completedJobs(std::string_view node, double day, int count) {
    std::string text = "JobID|User|State|ExitCode|Start|End|NodeList\n";
    for (int job = 0; job < count; ++job) {
        text +=
            fmt::format("{}|u{}|COMPLETED|0:0|{}|{}|{}\n", static_cast<int>(day * 1000) + job + 1, job % 3,
                        stampOfDay(day + (job / 24.0)), stampOfDay(day + ((job + 0.9) / 24)), node);
    }
    return text;
}

std::string gemmFleet(const std::map<int, double>& odd) {
    std::vector<double> values;
    for (int node = 1; node <= 40; ++node) {
        values.push_back(odd.contains(node) ? odd.at(node) : 1850 + (node % 2));
    }
    return gemmTable(values, 1855);
}

std::string gpuListing(const std::vector<std::string>& serials, std::string_view fields,
                       std::string_view model) {
    auto text = fmt::format("==============NVSMI LOG==============\nAttached GPUs : {}\n", serials.size());
    for (std::size_t gpu = 0; gpu < serials.size(); ++gpu) {
        text += fmt::format(
            "GPU 00000000:{:02X}:00.0\n    Product Name : {}\n    Serial Number : {}\n{}    Clocks\n",
            0x3b + gpu, model, serials[gpu], gpu == 0 ? fields : "");
    }
    return text;
}

std::string portListing(std::string_view ports) {
    std::string text;
    for (std::size_t port = 0; port < ports.size(); ++port) {
        const bool up = ports[port] == 'u';
        text +=
            fmt::format("CA 'mlx5_{}'\n\tCA type: MT4129\n\tPort 1:\n\t\tState: {}\n\t\tPhysical state: {}\n"
                        "\t\tRate: {}\n\t\tLink layer: InfiniBand\n",
                        port, up ? "Active" : "Down", up ? "LinkUp" : "Polling", up ? 400 : 10);
    }
    return text;
}

std::string dcgmTable(const std::vector<std::string>& rows) {
    const std::string rule =
        "+---------------------------+------------------------------------------------+\n";
    auto text = rule + fmt::format("| {:26}| {:47}|\n", "Diagnostic", "Result");
    for (const auto& row : rows) {
        text += fmt::format("| {:26}| {:47}|\n", split(row, '|').at(0), split(row, '|').at(1));
    }
    return text + rule;
}

std::string asPdshPrints(std::string_view node, std::string_view text) {
    std::string prefixed;
    for (const auto line : split(trim(text), '\n')) {
        prefixed += fmt::format("{}: {}\n", node, line);
    }
    return prefixed;
}

verdicts::VerdictsPtr verdictsOf(Imported& input, const std::vector<std::string>& settings,
                                 const Scope& scope) {
    return verdicts::verdictsFor(input.ask(settings, scope));
}

std::string unhealthyIn(const verdicts::Verdicts& decided) {
    std::vector<std::string> parts;
    for (const auto at : decided.shown) {
        if (const auto& verdict = decided.all[at]; verdict.action() != NodeAction::healthy) {
            parts.push_back(fmt::format("{}={}", decided.hostOf(verdict).name, termOf(verdict.action()).key));
        }
    }
    std::ranges::sort(parts, naturalLess);
    return join(parts, " ");
}

std::string unhealthy(const Files& files, const std::vector<std::string>& settings) {
    Imported input(files);
    return unhealthyIn(*verdictsOf(input, settings));
}

std::string suspectsIn(const Files& files) {
    const auto all = unhealthy(files);
    return join(
        mapped<std::string>(filtered(words(all), [](auto each) { return !each.ends_with("=not_tested"); }),
                            std::identity()),
        " ");
}

Value verdictOn(Imported& input, std::string_view node, const std::vector<std::string>& settings) {
    return entryOf(verdicts::verdictTable(verdictsOf(input, settings)).records(), "node", node);
}

std::string findingsIn(const verdicts::Verdicts& decided) {
    std::string text;
    for (const auto& finding : verdicts::findingsOf(decided)) {
        text += finding.remark.text.text() + "\n";
    }
    return text;
}

} // namespace faultline::testing

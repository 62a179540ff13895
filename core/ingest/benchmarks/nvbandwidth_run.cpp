#include "core/ingest/benchmarks/nvbandwidth_run.h"

#include "core/base/text.h"

namespace faultline::ingest {
namespace nvbandwidth_run {
namespace {

using Matrix = NvbandwidthRun::Matrix;
using Figures = std::map<std::size_t, double>;

/// `sign` is 1 where high is good and -1 where it is bad.
void keepWorse(Figures& figures, std::size_t gpu, double value, double sign) {
    auto& kept = figures.try_emplace(gpu, value).first->second;
    kept = sign * value < sign * kept ? value : kept;
}

template <typename Visitor>
void forEachCell(const Matrix& matrix, Visitor visit) {
    for (std::size_t row = 0; row < matrix.rows.size(); ++row) {
        for (std::size_t column = 0; column < matrix.rows[row].size(); ++column) {
            if (const double value = matrix.rows[row][column]; value > 0) {
                visit(row, column, value);
            }
        }
    }
}

/// Each GPU's worst value. A slow GPU lowers one value of every other GPU, so each pair's value is charged to
/// the GPU of the two with the worse mean. A GPU that is charged with none gets its best value.
Figures figuresOfPairs(const Matrix& matrix, double sign) {
    std::map<std::size_t, std::pair<double, double>> sumAndCount;
    Figures best;
    forEachCell(matrix, [&](std::size_t row, std::size_t column, double value) {
        for (const auto gpu : {row, column}) {
            sumAndCount[gpu].first += sign * value;
            sumAndCount[gpu].second += 1;
            keepWorse(best, gpu, value, -sign);
        }
    });
    const auto meanOf = [&](std::size_t gpu) { return sumAndCount[gpu].first / sumAndCount[gpu].second; };
    Figures figures;
    forEachCell(matrix, [&](std::size_t row, std::size_t column, double value) {
        keepWorse(figures, meanOf(column) < meanOf(row) ? column : row, value, sign);
    });
    figures.merge(best);
    return figures;
}

Figures figuresOf(const Matrix& matrix, double sign) {
    if (matrix.rows.size() > 1 && contains(matrix.description, "GPU(row)")) {
        return figuresOfPairs(matrix, sign);
    }
    Figures figures;
    forEachCell(matrix, [&](std::size_t, std::size_t column, double value) {
        keepWorse(figures, column, value, sign);
    });
    return figures;
}

void moveToHost(BenchmarkResults& results, const NvbandwidthRun& run, std::string_view host) {
    if (run.isMultinode) {
        results.setHost(host);
    } else {
        results.setPrintedHost(host);
    }
}

void addMatrix(BenchmarkResults& results, const NvbandwidthRun& run, const Matrix& matrix) {
    const bool isLatency = contains(matrix.description, "(ns)");
    // Since v0.6 a bidirectional testcase gives the sum of both ways, where it gave one way before.
    const auto name = fmt::format("nvbandwidth/{}{}{}", matrix.testcase,
                                  contains(matrix.description, " Total ") ? "_total" : "",
                                  run.hasSmallBuffer && !isLatency ? "-small-buffer" : "");
    // Some versions list no devices.
    const auto first = run.devices.empty() ? NvbandwidthRun::Device() : run.devices.begin()->second;
    for (const auto& [place, value] : figuresOf(matrix, isLatency ? -1 : 1)) {
        const auto listed = run.devices.find(place);
        const auto device =
            listed != run.devices.end()
                ? listed->second
                : NvbandwidthRun::Device{first.host,
                                         {.index = static_cast<int>(place), .model = first.gpu.model}};
        moveToHost(results, run, device.host);
        results.addReading(matrix.line,
                           {.name = name,
                            .unit = isLatency ? "ns" : "GB/s",
                            .hardware = device.gpu.model,
                            .direction = isLatency ? Direction::lowerIsBetter : Direction::higherIsBetter},
                           value, device.gpu);
    }
}

void addOutcome(BenchmarkResults& results, const NvbandwidthRun& run, bool errorIsOwn) {
    const auto where = run.unfinished.empty() ? "" : " in " + run.unfinished;
    if (errorIsOwn &&
        (contains(run.error, "Invalid value when checking") || contains(run.error, "h_errorFlag == 0"))) {
        results.addWrongResults(run.lastLine, "a copy arrived with wrong values" + where);
    } else if (errorIsOwn) {
        results.addUnfinished(run.lastLine,
                              fmt::format("it stopped{} with {}", where,
                                          run.error.substr(0, run.error.find(" in expression"))));
    } else if (!run.unfinished.empty() || !run.error.empty()) {
        results.addUnfinished(run.lastLine, "it stopped" + where);
    } else if (!run.matrices.empty()) {
        results.addPass(run.lastLine, "it ran to its end");
    } else {
        results.addUnfinished(run.lastLine, run.waivedAny ? "it waived every testcase"
                                                          : "the output ends before its first result");
    }
}

} // namespace
} // namespace nvbandwidth_run

void NvbandwidthRun::addDevice(std::size_t place, int index, std::string_view name, std::string_view host) {
    devices[place] = {std::string(host),
                      {.index = index, .model = std::string(trim(name.substr(0, name.rfind(" (0"))))}};
}

void NvbandwidthRun::addTo(BenchmarkResults& results) const {
    for (const auto& matrix : matrices) {
        if (contains(matrix.description, "GPU(column)")) {
            nvbandwidth_run::addMatrix(results, *this, matrix);
        }
    }
    std::set<std::string> hosts;
    for (const auto& [place, device] : devices) {
        hosts.insert(device.host);
    }
    if (hosts.empty()) {
        hosts.emplace();
    }
    for (const auto& host : hosts) {
        nvbandwidth_run::moveToHost(results, *this, host);
        const bool errorIsOwn =
            hosts.size() == 1 ? !error.empty() : contains(error, " on " + host + ", rank");
        nvbandwidth_run::addOutcome(results, *this, errorIsOwn);
    }
}

} // namespace faultline::ingest

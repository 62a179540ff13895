#include "core/stats/pearson.h"

#include <algorithm>
#include <array>

namespace faultline::stats {
namespace {

bool exceedsRounding(double squares, double mean, std::size_t count) {
    constexpr double precision = 1e-12;
    return squares > static_cast<double>(count) * (mean * precision) * (mean * precision);
}

double dotProduct(std::span<const double> x, std::span<const double> y) {
    // Eight separate sums, so that no addition waits for the one before.
    std::array<double, 8> sums{};
    std::size_t at = 0;
    for (; at + sums.size() <= x.size(); at += sums.size()) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            sums[lane] += x[at + lane] * y[at + lane];
        }
    }
    double total = 0;
    for (; at < x.size(); ++at) {
        total += x[at] * y[at];
    }
    for (const double sum : sums) {
        total += sum;
    }
    return total;
}

} // namespace

Comoments Comoments::of(std::span<const double> x, std::span<const double> y) {
    Comoments moments;
    std::size_t first = 0;
    while (first < x.size() && isGap(x[first] + y[first])) {
        ++first;
    }
    // Summing differences from the first pair makes a constant series' mean exactly its value.
    double sumX = 0;
    double sumY = 0;
    for (auto at = first; at < x.size(); ++at) {
        if (!isGap(x[at] + y[at])) {
            ++moments.count;
            sumX += x[at] - x[first];
            sumY += y[at] - y[first];
        }
    }
    if (moments.count == 0) {
        return moments;
    }
    moments.meanX = x[first] + (sumX / static_cast<double>(moments.count));
    moments.meanY = y[first] + (sumY / static_cast<double>(moments.count));
    for (auto at = first; at < x.size(); ++at) {
        const double dx = x[at] - moments.meanX;
        const double dy = y[at] - moments.meanY;
        if (!isGap(dx + dy)) {
            moments.xx += dx * dx;
            moments.yy += dy * dy;
            moments.xy += dx * dy;
        }
    }
    return moments;
}

Comoments& Comoments::operator+=(const Comoments& other) {
    if (other.count == 0) {
        return *this;
    }
    const double share = static_cast<double>(other.count) / static_cast<double>(count + other.count);
    const double weight = static_cast<double>(count) * share;
    const double dx = other.meanX - meanX;
    const double dy = other.meanY - meanY;
    xx += other.xx + (dx * dx * weight);
    yy += other.yy + (dy * dy * weight);
    xy += other.xy + (dx * dy * weight);
    meanX += dx * share;
    meanY += dy * share;
    count += other.count;
    return *this;
}

bool Comoments::xVaries() const {
    return exceedsRounding(xx, meanX, count);
}
bool Comoments::yVaries() const {
    return exceedsRounding(yy, meanY, count);
}

std::optional<double> Comoments::r() const {
    if (count < leastPairs || !xVaries() || !yVaries()) {
        return std::nullopt;
    }
    return std::clamp(xy / std::sqrt(xx) / std::sqrt(yy), -1.0, 1.0);
}

AllPairs::AllPairs(std::vector<std::vector<double>> series) {
    // Bins that are empty in every series are dropped. With a slow sensor on fine bins, that is most.
    std::vector<bool> used(series.empty() ? 0 : series[0].size());
    for (const auto& values : series) {
        for (std::size_t at = 0; at < values.size(); ++at) {
            used[at] = used[at] || !isGap(values[at]);
        }
    }
    for (auto& values : series) {
        const auto own = Comoments::of(values, values);
        Centred centred{.mean = own.meanX, .squares = own.xx};
        std::size_t kept = 0;
        for (std::size_t at = 0; at < values.size(); ++at) {
            if (!used[at]) {
                continue;
            }
            centred.isGap.push_back(isGap(values[at]));
            if (centred.isGap.back()) {
                centred.gaps.push_back(kept);
            }
            values[kept++] = centred.isGap.back() ? 0 : values[at] - centred.mean;
        }
        values.resize(kept);
        centred.values = std::move(values);
        series_.push_back(std::move(centred));
    }
}

Comoments AllPairs::of(std::size_t a, std::size_t b) const {
    const auto& x = series_[a];
    const auto& y = series_[b];
    auto count = x.values.size() - x.gaps.size();
    for (const auto at : y.gaps) {
        count -= x.isGap[at] ? 0 : 1;
    }
    if (count == 0) {
        return {};
    }
    // The mean and the sum of squares of `own`, without the bins that `other` lacks.
    const auto shared = [n = static_cast<double>(count)](const Centred& own, const Centred& other) {
        constexpr double cancellation = 1e-11;
        double sum = 0;
        double squares = own.squares;
        for (const auto at : other.gaps) {
            sum -= own.values[at];
            squares -= own.values[at] * own.values[at];
        }
        squares -= sum * sum / n;
        return std::pair(sum / n, squares > cancellation * own.squares ? squares : 0);
    };
    const auto [shiftX, xx] = shared(x, y);
    const auto [shiftY, yy] = shared(y, x);
    return {count,
            x.mean + shiftX,
            y.mean + shiftY,
            xx,
            yy,
            dotProduct(x.values, y.values) - (static_cast<double>(count) * shiftX * shiftY)};
}

} // namespace faultline::stats

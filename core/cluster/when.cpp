#include "core/cluster/when.h"

namespace faultline {
namespace {

constexpr Duration restOfDay = std::chrono::days(1) - Duration(1);

bool isAfterFileWasWritten(const When& later, const When& earlier) {
    const auto written = earlier.source->modifiedAt(earlier.line);
    // A date after its own file was written is wrong, and proves nothing. A day is allowed for time zones.
    return later.time && written && later.source->modified &&
           *later.time >= std::chrono::floor<std::chrono::seconds>(*written) &&
           *later.time <= *later.source->modified + std::chrono::days(1);
}

} // namespace

bool When::isDate() const {
    return length == restOfDay;
}

When whenOf(const Snapshot& snapshot, std::optional<Time> time, Evidence evidence) {
    const auto& source = snapshot.source(evidence.source);
    const auto isMidnight = [](Time wall) { return wall == std::chrono::floor<std::chrono::days>(wall); };
    const auto& zone = source.options.zone;
    const bool onlyDate = time && (isMidnight(*time) ||
                                   (!zone.empty() && isMidnight(*time + Zone(zone).offsetsAt(*time).first)));
    return {time, onlyDate ? restOfDay : Duration(), &source, evidence.line,
            source.importedAt(evidence.line)};
}

bool isAfter(const When& later, const When& earlier) {
    if (later.beforeAll || earlier.beforeAll) {
        return !later.beforeAll;
    }
    if (later.time && earlier.time && (later.time > earlier.end() || later.time < earlier.time)) {
        return later.time > earlier.time;
    }
    if (later.source == nullptr || earlier.source == nullptr) {
        return false;
    }
    if (later.source == earlier.source) {
        return later.line > earlier.line;
    }
    if (later.source->isLaterCopyOf(*earlier.source) || earlier.source->isLaterCopyOf(*later.source)) {
        return later.source->importedAt(later.line) > earlier.source->importedAt(earlier.line);
    }
    if (later.source->jobNumber && earlier.source->jobNumber) {
        return later.source->jobNumber > earlier.source->jobNumber;
    }
    return later.time > earlier.time && isAfterFileWasWritten(later, earlier);
}

} // namespace faultline

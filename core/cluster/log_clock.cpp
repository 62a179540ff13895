#include "core/cluster/log_clock.h"

#include <algorithm>
#include <utility>

namespace faultline {
namespace {

using namespace std::chrono_literals;

/// Steps that add up to thousands of years lead off the clock, and never to an overflow.
Time after(Time time, std::chrono::microseconds step) {
    constexpr std::chrono::microseconds furthest(std::int64_t{1} << 58U);
    return time == offTheClock || std::chrono::abs(time.time_since_epoch() + step) > furthest ? offTheClock
                                                                                              : time + step;
}

/// Turns wall clocks into UTC, in the order of a file's lines.
class WallClock {
public:
    WallClock(const Zone& zone, ClockCounts& counts) : zone_(&zone), counts_(&counts) {}

    Time toUtc(Time wall, Time previous) {
        // Every zone changes its offset on a quarter of an hour.
        if (const auto quarter = std::chrono::floor<Quarter>(wall); quarter != quarter_) {
            quarter_ = quarter;
            offsets_ = zone_->offsetsAt(quarter);
        }
        ++counts_->withoutZone;
        const auto first = wall - offsets_.first;
        if (offsets_.first == offsets_.second) {
            return first;
        }
        // Daylight saving repeats this hour. A step back of over 15 minutes shows that its second pass has
        // begun.
        ++counts_->inRepeatedHour;
        const auto second = wall - offsets_.second;
        const bool steppedBack =
            previous != offTheClock && first < previous - 15min && second >= previous - 15min;
        return steppedBack ? second : first;
    }

private:
    using Quarter = std::chrono::duration<std::int64_t, std::ratio<900>>;

    const Zone* zone_;
    ClockCounts* counts_;
    std::optional<std::chrono::sys_time<Quarter>> quarter_;
    std::pair<std::chrono::seconds, std::chrono::seconds> offsets_{};
};

} // namespace

Time inYear(std::int64_t yearless, int year) {
    const std::chrono::year calendar(year);
    const std::chrono::microseconds sinceNewYear(yearless);
    const bool skipsLeapDay = !calendar.is_leap() && sinceNewYear >= std::chrono::days(31 + 29);
    return std::chrono::sys_days(calendar / 1 / 1) + sinceNewYear - std::chrono::days(skipsLeapDay ? 1 : 0);
}

int NewYears::yearsAt(std::int64_t yearless) {
    using std::chrono::days;
    const auto before = std::exchange(state.last, yearless).value_or(yearless);
    const std::chrono::microseconds step(yearless - before);
    // Logs run forwards, so a long step forwards is likelier than a long step back.
    const int crossed = step < -days(183) ? 1 : (step > days(270) ? -1 : 0);
    if (std::chrono::abs(step + (crossed * days(366))) < days(45)) {
        move_ = Move::step;
        return state.years += crossed;
    }
    if (state.leftAt &&
        std::chrono::abs(std::chrono::microseconds(yearless - state.leftAt->first)) < days(7)) {
        move_ = Move::back;
        return state.years = std::exchange(state.leftAt, std::nullopt)->second;
    }
    move_ = Move::leap;
    state.leftAt = {before, state.years};
    return state.years += crossed;
}

void putOnClock(const LogClock& clock, std::span<const Stamp::Kind> kinds, std::span<std::int64_t> stamps,
                ClockState& state, ClockCounts& counts) {
    WallClock wall(clock.zone, counts);
    auto& newYears = state.newYears;
    const auto shift = clock.shift;
    Time time = state.previous;
    for (std::size_t line = 0; line < stamps.size(); ++line) {
        const std::chrono::microseconds stamp(stamps[line]);
        switch (kinds[line]) {
        case Stamp::Kind::none: time = offTheClock; break;
        case Stamp::Kind::continues:
        case Stamp::Kind::nearby: break;
        case Stamp::Kind::utc: time = Time(stamp); break;
        case Stamp::Kind::wall: time = wall.toUtc(Time(stamp), time); break;
        case Stamp::Kind::yearless:
            ++counts.withoutYear;
            time = wall.toUtc(inYear(stamp.count(), clock.year + newYears.yearsAt(stamp.count())), time);
            break;
        case Stamp::Kind::uptime:
            ++counts.uptimeOnly;
            time = clock.boot ? *clock.boot + stamp : offTheClock;
            break;
        case Stamp::Kind::relative: time = after(time, stamp); break;
        }
        stamps[line] = microsOf(time == offTheClock ? time : time + shift);
    }
    state.previous = time;
}

} // namespace faultline

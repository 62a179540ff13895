#include "core/ingest/logs/live_log.h"

#include "core/base/text.h"
#include "core/ingest/detect.h"
#include "core/ingest/formats/registry.h"

#include <algorithm>
#include <bit>

namespace faultline::ingest {
namespace {

constexpr LineNumber openingLines = 256;

/// The last year in which the timestamp is not in the future, in any zone.
int latestYearFor(std::int64_t yearless) {
    const auto limit = now() + std::chrono::days(1);
    const int year =
        static_cast<int>(std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(limit)).year());
    return inYear(yearless, year) <= limit ? year : year - 1;
}

} // namespace

LiveLog::LiveLog(std::string name, ReadOptions options, Listener listener, Warn warn)
    : name_(std::move(name)), options_(std::move(options)), listener_(std::move(listener)),
      warn_(std::move(warn)), clock_{Zone(options_.zone), options_.year.value_or(0)} {
    if (!options_.format.empty() && !formatNamed(options_).isLog()) {
        fail("--as {}: that is not a format of logs", options_.format);
    }
}

void LiveLog::add(std::string_view line) {
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    if (++lines_ > openingLines) {
        read(line, lines_);
        return;
    }
    line.remove_prefix(lines_ == 1 && line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (lines_ == 1 && contains(line, "\r")) {
        warnOf(1, "a carriage return alone ends no line of a live log. `tr '\\r' '\\n'` mends that");
    }
    opening_.append(line).push_back('\n');
    waiting_.emplace_back(line);
    if (!parser_ || lines_ <= 32 || std::has_single_bit(lines_)) {
        detectFormat();
    }
    if (parser_) {
        auto number = lines_ - waiting_.size();
        for (const auto& text : std::exchange(waiting_, {})) {
            read(text, ++number);
        }
    }
    if (lines_ == openingLines) {
        finish();
    }
}

void LiveLog::finish() const {
    if (lines_ == 0) {
        fail("{}: it is empty", name_);
    }
    if (!parser_) {
        fail("{}: it is not a log in a format that Faultline knows; `faultline formats` lists them", name_);
    }
    if (messages_ == 0) {
        fail("{}: none of its first {} gives both a date and a node. --host names the node, and "
             "`dmesg --time-format iso` gives dates",
             name_, counted(lines_, "line"));
    }
}

void LiveLog::detectFormat() {
    const Sample sample(opening_, options_);
    if (const auto* format =
            options_.format.empty() ? firstFormatFor(sample, true) : &formatNamed(options_)) {
        parser_ = format->log.parserFor(sample);
    }
}

void LiveLog::read(std::string_view text, LineNumber number) {
    LogLine line;
    if ((hasControlBytes(text) ? salvage(text, parser_, line, scratch_).fit : parser_(text, line)) ==
        Fit::none) {
        if (!text.empty() && !isBlank(text[0])) {
            warnOf(number, "lines that start no message, as this one, are passed over");
        }
        return;
    }
    const auto time = timeOf(line.stamp);
    const bool nameless = line.host.empty() || (!options_.host.empty() && line.host.starts_with("localhost"));
    const auto host = nameless ? std::string_view(options_.host) : line.host;
    if (!time) {
        warnOf(number, "lines without a date, as this one, are passed over");
    } else if (host.empty()) {
        warnOf(number, "lines that name no node, as this one, are passed over. --host names one");
    } else {
        ++messages_;
        listener_({number, *time, host, shaper_.shapeOf(line.program, line.message), text});
    }
}

std::optional<Time> LiveLog::timeOf(Stamp stamp) {
    if (stamp.kind == Stamp::Kind::yearless && clock_.year == 0) {
        clock_.year = latestYearFor(stamp.micros);
        warnOf(0, fmt::format("its times name no year, and were read as of {}. --year sets another",
                              clock_.year));
    }
    if ((stamp.kind == Stamp::Kind::wall || stamp.kind == Stamp::Kind::yearless) && options_.zone.empty()) {
        warnOf(0, "its times name no zone, and were read as UTC. --tz sets another");
    }
    ClockCounts unused;
    putOnClock(clock_, {&stamp.kind, 1}, {&stamp.micros, 1}, state_, unused);
    return state_.previous == offTheClock ? std::nullopt : std::optional(state_.previous);
}

void LiveLog::warnOf(LineNumber number, std::string_view cause) {
    if (std::ranges::count(warned_, cause) == 0) {
        warned_.emplace_back(cause);
        warn_(number == 0 ? fmt::format("{}: {}", name_, cause)
                          : fmt::format("{}:{}: {}", name_, number, cause));
    }
}

} // namespace faultline::ingest

// A log in one of the user's own formats, each of which is a regular expression.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace pattern_log {
namespace {

class Parser {
public:
    Parser(const LogPattern& pattern, DateOrder order)
        : regex_(std::make_shared<const RE2>(pattern.regex, RE2::Quiet)), timeFormat_(pattern.timeFormat),
          order_(order),
          groups_(static_cast<std::size_t>(std::max(regex_->NumberOfCapturingGroups(), 0)) + 1) {}

    Fit operator()(std::string_view text, LogLine& line) {
        if (!regex_->Match(text, 0, text.size(), RE2::ANCHOR_START, groups_.data(),
                           static_cast<int>(groups_.size())) ||
            !readTime(trim(group("time")), line.stamp)) {
            return Fit::none;
        }
        line.host = trim(group("host"));
        line.program = trim(group("program"));
        const auto level = trim(group("severity"));
        line.severity = level.size() == 1 && isDigit(level[0])
                            ? severityOfPriority(static_cast<unsigned>(level[0] - '0'))
                            : severityNamed(level);
        line.message = regex_->NamedCapturingGroups().contains("message") ? group("message")
                                                                          : text.substr(groups_[0].size());
        return Fit::firm;
    }

private:
    std::string_view group(const std::string& name) const {
        const auto& names = regex_->NamedCapturingGroups();
        const auto found = names.find(name);
        const auto part =
            found == names.end() ? re2::StringPiece() : groups_[static_cast<std::size_t>(found->second)];
        return {part.data(), part.size()};
    }

    bool readTime(std::string_view text, Stamp& stamp) const {
        if (auto rest = text; timeFormat_.empty() && takeStamp(rest, stamp) && rest.empty()) {
            return true;
        }
        const bool hasYear = timeFormat_.empty() || containsAny(timeFormat_, {"%Y", "%y", "%F", "%D", "%s"});
        const bool hasZone =
            timeFormat_.empty()
                ? text.find_first_not_of("0123456789.") == std::string_view::npos || text.ends_with("UTC")
                : containsAny(timeFormat_, {"%z", "%Ez", "%s"});
        const auto time = timeFormat_.empty() ? parseTime(text, {{}, order_})
                                              : parseTimeAs((hasYear ? "" : "%Y ") + timeFormat_,
                                                            (hasYear ? "" : "2000 ") + std::string(text));
        const std::chrono::sys_days leapYear = std::chrono::year(2000) / 1 / 1;
        if (!time || std::chrono::abs(*time - leapYear) > std::chrono::years(1000)) {
            return false;
        }
        stamp = hasYear ? Stamp{hasZone ? Stamp::Kind::utc : Stamp::Kind::wall, microsOf(*time)}
                        : Stamp{Stamp::Kind::yearless, (*time - leapYear).count()};
        return true;
    }

    std::shared_ptr<const RE2> regex_;
    std::string timeFormat_;
    DateOrder order_;
    std::vector<re2::StringPiece> groups_;
};

} // namespace
} // namespace pattern_log

const LogPattern* patternFor(const Sample& sample) {
    const auto& options = sample.options();
    const auto found = std::ranges::find_if(options.patterns, [&](const LogPattern& pattern) {
        return options.format.empty() ? fitsSample(sample, pattern_log::Parser(pattern, options.dateOrder))
                                      : equalsIgnoringCase(pattern.name, options.format);
    });
    return found == options.patterns.end() ? nullptr : &*found;
}

const Format patternLogFormat{.name = "pattern",
                              .title = "a log in a format of your own",
                              .detect = [](const Sample& sample) { return patternFor(sample) != nullptr; },
                              .log = {[](const Sample& sample) {
                                  return LineParser(
                                      pattern_log::Parser(*patternFor(sample), sample.options().dateOrder));
                              }}};

} // namespace faultline::ingest

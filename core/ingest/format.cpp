#include "core/ingest/format.h"

#include "core/base/text.h"
#include "core/cluster/text_chunk.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

constexpr std::size_t sampledLines = 400;
constexpr std::size_t maxWarnings = 20;

std::string placed(const Source& source, LineNumber line, std::string_view message) {
    return line == 0 ? fmt::format("{}: {}", source.path, message)
                     : fmt::format("{}:{}: {}", source.path, line, message);
}

bool hasTerminalMarks(std::string_view text) {
    return contains(text, "\x1B") ||
           (containsAny(text, {"@", "$", "PS ", "bash-"}) &&
            std::ranges::any_of(split(text, '\n'), [](auto line) { return isPrompt(withoutLineEnd(line)); }));
}

} // namespace

Sample::Sample(std::string_view text, const ReadOptions& options, Relay relay)
    : raw_(text), text_(text), options_(&options), relay_(relay) {
    if (relay == Relay::none && !hasTerminalMarks(text)) {
        return;
    }
    PieceStream stream{std::string(text)};
    LineReader reader(stream);
    reader.takeOff(relay);
    cleaned_ = std::make_shared<const std::string>(reader.rest());
    text_ = *cleaned_;
}

const std::vector<std::string>& Sample::lines() const {
    if (!lines_) {
        lines_.emplace();
        PieceStream stream{std::string(text_)};
        LineReader reader(stream);
        for (auto line = reader.next(); line && lines_->size() < sampledLines; line = reader.next()) {
            lines_->emplace_back(line->text);
        }
    }
    return *lines_;
}

const std::optional<TableLayout>& Sample::table() const {
    if (!table_) {
        table_ = findTableLayout(lines(), options_->map);
    }
    return *table_;
}

std::optional<NodeId> Parse::givenHost() {
    source_->host = options().host;
    return options().host.empty() ? std::nullopt : std::optional(node(options().host));
}

const Format* formatOf(const Source& source) {
    const auto found = std::ranges::find(formats(), source.format, &Format::name);
    return found == formats().end() ? nullptr : *found;
}

bool isOnlyJobOutput(const Source& source) {
    const auto* format = formatOf(source);
    return format != nullptr && format->isJobOutput;
}

bool isLog(const Source& source) {
    return !source.options.patterns.empty() || (formatOf(source) != nullptr && formatOf(source)->isLog());
}

void Parse::warn(LineNumber line, std::string_view message) {
    auto& warnings = source_->warnings;
    if (warnings.size() < maxWarnings) {
        warnings.push_back(placed(*source_, line, message));
    } else if (warnings.size() == maxWarnings) {
        warnings.push_back(placed(*source_, 0, "further warnings are left out"));
    }
}

void Parse::skip(LineNumber line, std::string_view cause) {
    ++source_->skippedLines;
    warn(line, "skipped: {}", cause);
}

void Parse::checkZoneOf(std::string_view time) {
    if (zoneChecksLeft_ == 0 || !options().zone.empty()) {
        return;
    }
    --zoneChecksLeft_;
    const auto readIn = [&](std::string_view zone) {
        constexpr int leapYear = 2000;
        const auto dayFirst = parseTime(time, {Zone(zone), DateOrder::dayFirst, leapYear});
        return dayFirst ? dayFirst : parseTime(time, {Zone(zone), DateOrder::monthFirst, leapYear});
    };
    if (readIn("") == readIn("+01:00")) {
        return;
    }
    zoneChecksLeft_ = 0;
    static const RE2 abbreviated(R"(:\d\d(?:[.,]\d+)? *(?:[AaPp][Mm])? *([A-Z]{3,4})\b)");
    if (std::string name; RE2::PartialMatch(time, abbreviated, &name)) {
        warn(0,
             "an abbreviation such as {} can name several zones, so its times were read as UTC. --tz sets "
             "another",
             name);
    } else {
        warn(0, "its times name no zone, and were read as UTC. --tz sets another");
    }
}

void Parse::refuse(LineNumber line, std::string_view cause, SourceStatus status) {
    source_->status = status;
    source_->warnings.insert(source_->warnings.begin(), placed(*source_, line, cause));
    throw Refused(source_->warnings.front());
}

} // namespace faultline::ingest

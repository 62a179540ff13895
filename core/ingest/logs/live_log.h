#pragma once

#include "core/cluster/log_clock.h"
#include "core/cluster/source.h"
#include "core/ingest/logs/log_line.h"
#include "core/logstore/templates/shape.h"

namespace faultline::ingest {

/// Reads a log that is still being written, one line at a time. An import detects the format from the first
/// 256 KiB. This detects it from the lines so far, and detects again as the first few hundred arrive.
class LiveLog {
public:
    /// The views are valid only during the call of the listener.
    struct Message {
        LineNumber number = 0;
        Time time;
        std::string_view host;
        std::string_view shape;
        std::string_view text;
    };
    using Listener = std::function<void(const Message&)>;
    using Warn = std::function<void(const std::string&)>;

    /// `name` starts each warning and error.
    LiveLog(std::string name, ReadOptions options, Listener listener, Warn warn);

    /// Takes a line without its line end. Throws if the first few hundred lines are not a log.
    void add(std::string_view line);
    /// Throws if no line could be used.
    void finish() const;

    LineNumber lines() const { return lines_; }
    /// How many lines had a time and a node.
    std::uint64_t messages() const { return messages_; }

private:
    void detectFormat();
    void read(std::string_view text, LineNumber number);
    std::optional<Time> timeOf(Stamp stamp);
    /// Warns once for each cause.
    void warnOf(LineNumber number, std::string_view cause);

    std::string name_;
    ReadOptions options_;
    Listener listener_;
    Warn warn_;
    std::vector<std::string> warned_;

    std::string opening_;
    /// The lines that came before any format fitted.
    std::vector<std::string> waiting_;
    LineParser parser_;
    templates::Shaper shaper_;
    std::string scratch_;

    LogClock clock_;
    ClockState state_;
    LineNumber lines_ = 0;
    std::uint64_t messages_ = 0;
};

} // namespace faultline::ingest

#include "core/ingest/logs/block.h"

#include "core/base/text.h"
#include "core/ingest/limits.h"
#include "core/ingest/line_reader.h"
#include "core/ingest/logs/log_line.h"
#include "core/ingest/logs/shape_memo.h"

namespace faultline::ingest {
namespace {

/// The tables of a block start with room for so many.
constexpr std::size_t usualHosts = 4096;

/// Encodes a severity as a StringTable tag: 0 for none, and otherwise counted from 1.
std::uint8_t tagOf(std::optional<Severity> severity) {
    return severity ? static_cast<std::uint8_t>(indexOf(*severity) + 1) : 0;
}

/// 0 where the parser put the message together itself.
std::uint32_t headOf(std::string_view text, const LogLine& line) {
    for (const auto part : {line.program, line.message}) {
        const std::less<> before;
        if (!part.empty() && !before(part.data(), text.data()) &&
            before(part.data(), text.data() + text.size())) {
            return static_cast<std::uint32_t>(part.data() - text.data());
        }
    }
    return 0;
}

class BlockReader {
public:
    BlockReader(LineParser parser, std::size_t expectedLines, const BlockStart& start)
        : parser_(std::move(parser)), hosts_(std::min(expectedLines, usualHosts)),
          shapes_(std::min(expectedLines, usualHosts) / 4), relay_(start.relay),
          relayNamesNode_(start.relayNamesNode), inMessage_(start.line > 1) {
        hosts_.add({""});
        auto& columns = block_.columns;
        columns.kinds.reserve(expectedLines);
        columns.stamps.reserve(expectedLines);
        columns.hosts.reserve(expectedLines);
        columns.shapes.reserve(expectedLines);
        block_.heads.reserve(expectedLines);
    }

    void read(std::string_view text, LineNumber number, bool mayHoldJunk) {
        const auto whole = text;
        auto& head = block_.heads.emplace_back();
        if (relay_.relay() != Relay::none) {
            text = uncoloured(text);
            if (!relay_.take(text)) {
                addAside(text);
                return;
            }
        }
        LogLine line;
        Salvage outcome;
        if (mayHoldJunk && hasControlBytes(text)) {
            outcome = salvage(text, parser_, line, scratch_);
        } else {
            outcome.fit = parser_(text, line);
        }
        text = outcome.fit == Fit::none ? uncoloured(text) : text;
        if (outcome.fit == Fit::none && isPrompt(text)) {
            addAside(text);
            return;
        }
        if (outcome.fit != Fit::none && line.host.empty() && relayNamesNode_ &&
            relay_.relay() != Relay::none) {
            nameByRelay(line, number);
        }
        auto& peerOutliers = block_.peerOutliers;
        if (outcome.junk) {
            (outcome.fit == Fit::none ? peerOutliers.junk : peerOutliers.salvaged).add(number);
        } else if (outcome.fit == Fit::none && inMessage_ && !text.empty() && !isBlank(text[0])) {
            peerOutliers.timeless.add(number);
        }
        // A parser may mark a line without a time as a continuation, and then it is not counted as a problem.
        if (outcome.fit != Fit::none && line.stamp.kind != Stamp::Kind::continues) {
            inMessage_ = true;
            head = headOf(whole, line);
            addMessage(line);
        } else if (inMessage_) {
            add({Stamp::Kind::continues}, 0, noShape);
        } else {
            // A heading, or the end of a message that began in an older file.
            addMessage({.message = outcome.junk ? "(not text)" : text});
        }
    }

    Block finish(Vocabulary& vocabulary) {
        vocabulary.adopt(hosts_, shapes_, block_.columns);
        return std::move(block_);
    }

    static constexpr std::uint32_t noShape = UINT32_MAX;

private:
    std::string_view uncoloured(std::string_view text) {
        if (!contains(text, "\x1B")) {
            return text;
        }
        uncoloured_ = cleanedLine(text);
        return uncoloured_;
    }

    void nameByRelay(LogLine& line, LineNumber number) {
        if (relay_.namesSeveral()) {
            block_.peerOutliers.folded.add(number);
        } else {
            line.host = relay_.hosts();
        }
    }

    /// Adds a prompt or a banner, which is not part of the message before it.
    void addAside(std::string_view text) {
        addMessage({.message = text});
        inMessage_ = false;
    }

    void addMessage(const LogLine& line) {
        // Kept across blocks, since one block is too short to repeat most of its lines.
        thread_local ShapeMemo memo;
        // A node that is reported down may have no line of its own, and must still be a node of the case.
        for (const auto& host : hostsReportedDown(line)) {
            hosts_.add({host});
        }
        add(line.stamp, hosts_.add(line.host),
            shapes_.add(memo.shapeOf(line.program, line.message, tagOf(line.severity))));
    }

    void add(Stamp stamp, std::uint32_t host, std::uint32_t shape) {
        auto& columns = block_.columns;
        // A line without a time repeats the previous value, which compresses best.
        const bool means = Stamp::hasTime(stamp.kind) || columns.stamps.empty();
        columns.kinds.push_back(stamp.kind);
        columns.stamps.push_back(means ? stamp.micros : columns.stamps.back());
        columns.hosts.push_back(host);
        columns.shapes.push_back(shape);
    }

    LineParser parser_;
    StringTable hosts_;
    StringTable shapes_;
    std::string scratch_;
    std::string uncoloured_;
    Block block_;
    RelayReader relay_;
    bool relayNamesNode_;
    bool inMessage_;
};

} // namespace

Vocabulary::Vocabulary() {
    hosts_.add({""});
}

std::uint32_t Vocabulary::addShape(const StringTable::Key& shape) {
    if (shapes_.bytes() < maxShapeBytes || shapes_.has(shape)) {
        return shapes_.add(shape);
    }
    overflowed_ = true;
    return shapes_.add({"\t<*>", shape.tag});
}

void Vocabulary::adopt(const StringTable& hosts, const StringTable& shapes, LogColumns& columns) {
    std::vector<std::uint32_t> hostNumbers(hosts.size());
    std::vector<std::uint32_t> shapeNumbers(shapes.size());
    {
        const std::scoped_lock lock(mutex_);
        for (std::uint32_t host = 0; host < hosts.size(); ++host) {
            const bool fits = hosts_.size() < maxHosts || hosts_.has(hosts[host]);
            hostNumbers[host] = fits ? hosts_.add(hosts[host]) : 0;
            overflowed_ = overflowed_ || !fits;
        }
        for (std::uint32_t shape = 0; shape < shapes.size(); ++shape) {
            shapeNumbers[shape] = addShape(shapes[shape]);
        }
    }
    for (std::size_t line = 0; line < columns.hosts.size(); ++line) {
        columns.hosts[line] = hostNumbers[columns.hosts[line]];
        columns.shapes[line] =
            columns.shapes[line] == BlockReader::noShape ? 0 : shapeNumbers[columns.shapes[line]];
    }
}

std::vector<std::string> Vocabulary::hosts() const {
    std::vector<std::string> all;
    all.reserve(hosts_.size());
    for (std::uint32_t host = 0; host < hosts_.size(); ++host) {
        all.push_back(toUtf8(hosts_[host].text));
    }
    return all;
}

std::vector<LogShape> Vocabulary::shapes() const {
    std::vector<LogShape> all;
    all.reserve(shapes_.size());
    for (std::uint32_t shape = 0; shape < shapes_.size(); ++shape) {
        const auto key = shapes_[shape];
        all.push_back({std::string(key.text),
                       key.tag == 0 ? std::nullopt : std::optional(idAt<Severity>(key.tag - 1U))});
    }
    return all;
}

Block readBlock(std::string_view text, const BlockStart& start, const LineParser& parser,
                Vocabulary& vocabulary) {
    constexpr std::size_t usualLineBytes = 100;
    BlockReader reader(parser, (text.size() / usualLineBytes) + 4, start);
    const bool mayHoldJunk = hasControlBytes(text);
    for (auto number = start.line; !text.empty(); ++number) {
        auto line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        while (line.ends_with('\r')) {
            line.remove_suffix(1);
        }
        reader.read(line, number, mayHoldJunk);
    }
    return reader.finish(vocabulary);
}

} // namespace faultline::ingest

#include "core/catalog/secrets.h"

#include "core/base/text.h"
#include "core/catalog/secret_values.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

namespace faultline::catalog {

/// One line being blanked, without its line end.
struct SecretBlanker::Line {
    Line(std::span<char> content, std::string_view delimiters)
        : bytes(content), text(content.data(), content.size()), values(text, delimiters) {}

    std::size_t placeOf(std::string_view part) const { return part.data() - text.data(); }
    void overwrite(std::string_view part) const {
        std::ranges::fill(bytes.subspan(placeOf(part), part.size()), '*');
    }

    std::span<char> bytes;
    std::string_view text;
    ValueReader values;
    /// The end of the last value that a keep rule exempted.
    std::size_t keptUntil = 0;
    /// The last kind for which this line was tried as a row of headings.
    const SecretKind* triedAsHeadings = nullptr;
    /// The kinds whose encoded texts have been blanked.
    std::vector<const SecretKind*> decoded;
};

void SecretBlanker::blank(std::span<char> lines) {
    const std::string_view text(lines.data(), lines.size());
    for (std::size_t start = 0; start < text.size();) {
        auto cue = start;
        // Skips to the line of the next cue, unless an earlier line has opened a table, a key or a secret.
        if (delimiters_ && !table_ && !key_.isOpen() && announced_ == nullptr) {
            cue = list_->cues().find(text, start);
            if (cue == std::string_view::npos) {
                return;
            }
            start = text.rfind('\n', cue) + 1;
        }
        const auto end = std::min(text.find('\n', cue), text.size());
        const auto size = end - start - (end > start && text[end - 1] == '\r' ? 1 : 0);
        Line line(lines.subspan(start, size), delimiters_ ? std::string_view(*delimiters_) : "");
        blankLine(line, cue - start);
        if (!delimiters_) {
            delimiters_ = ValueReader::delimitersIn(line.text);
        }
        start = end + 1;
    }
}

void SecretBlanker::blankLine(Line& line, std::size_t firstCue) {
    continueFromAbove(line);
    // A file's first line needs no cue to be a row of headings, since "pw" is too short for one.
    if (!delimiters_) {
        for (const auto& kind : list_->kinds()) {
            tryAsHeadings(line, kind);
        }
    }
    const auto& cues = list_->cues();
    for (auto at = cues.find(line.text, firstCue); at != std::string_view::npos;
         at = cues.find(line.text, at + 1)) {
        cues.forEachAtStart(line.text.substr(at),
                            [&](std::size_t cue) { tryKind(line, at, list_->kindOfCue(cue)); });
    }
}

void SecretBlanker::continueFromAbove(Line& line) {
    if (key_.isOpen()) {
        blankKey(line, key_.partsOf(line.text));
    }
    if (const auto* kind = std::exchange(announced_, nullptr)) {
        blankMatch(line, *kind, kind->nextLine, 0, line.text.size());
    }
    if (!table_) {
        return;
    }
    const auto cells = table_->cellsOf(line.text);
    if (!cells) {
        table_.reset();
        return;
    }
    for (const auto& [heading, cell] : *cells) {
        if (!cell.empty() && !list_->keeps(std::string(heading) + "=", cell, "")) {
            line.overwrite(cell);
            ++count_;
        }
    }
}

void SecretBlanker::tryAsHeadings(Line& line, const SecretKind& kind) {
    if (!kind.heading.empty() && std::exchange(line.triedAsHeadings, &kind) != &kind && !table_) {
        table_ = SecretColumns::under(line.text, kind, !delimiters_);
    }
}

void SecretBlanker::tryKind(Line& line, std::size_t at, const SecretKind& kind) {
    if (kind.encoding != ByteEncoding::none) {
        blankEncoded(line, kind);
        return;
    }
    tryAsHeadings(line, kind);
    // The bound keeps a huge line with many cues linear, whatever the patterns are.
    constexpr std::size_t longestMatch = 16384;
    const auto until = std::min(line.text.size(), at + longestMatch);
    const auto context = std::min(at, SecretList::contextBytes);
    for (const auto& pattern : kind.patterns) {
        if (!pattern->Match(line.text, at, until, RE2::ANCHOR_START, nullptr, 0) ||
            (!kind.precededBy.empty() &&
             !RE2::PartialMatch(line.text.substr(at - context, context), *kind.precededBy))) {
            continue;
        }
        if (kind.opensKey) {
            re2::StringPiece marker;
            pattern->Match(line.text, at, until, RE2::ANCHOR_START, &marker, 1);
            uncountedKeys_ = key_.isOpen() ? uncountedKeys_ + 1 : 1;
            blankKey(line, key_.begin(line.text, {marker.data(), marker.size()}));
        } else if (!kind.nextLine.empty()) {
            announced_ = &kind;
        } else {
            blankMatch(line, kind, pattern, at, until);
        }
    }
}

void SecretBlanker::blankMatch(Line& line, const SecretKind& kind, const LazyPattern& pattern, std::size_t at,
                               std::size_t until) {
    std::array<re2::StringPiece, 2> groups;
    const bool hasGroup = pattern->NumberOfCapturingGroups() > 0;
    if (!pattern->Match(line.text, at, until, RE2::ANCHOR_START, groups.data(), hasGroup ? 2 : 1)) {
        return;
    }
    const auto end = at + groups[0].size();
    if (hasGroup) {
        blankValue(line, kind, {groups[1].data(), groups[1].size()});
    } else if (end + SecretList::valueBytes >= line.keptUntil) {
        // Otherwise a long value that was kept would be read again for every name in it.
        blankValue(line, kind, line.values.valueAt(end));
    }
}

void SecretBlanker::blankEncoded(Line& line, const SecretKind& kind) {
    if (std::ranges::count(line.decoded, &kind) > 0) {
        return;
    }
    line.decoded.push_back(&kind);
    for (const auto& pattern : kind.patterns) {
        re2::StringPiece rest = line.text;
        re2::StringPiece group;
        while (RE2::FindAndConsume(&rest, *pattern, &group) && !group.empty()) {
            const std::string_view encoded(group.data(), group.size());
            auto text = decodeBytes(encoded, kind.encoding);
            SecretBlanker inner(*list_);
            inner.blank(text);
            if (inner.count() > 0) {
                std::ranges::copy(withEncodedStars(encoded, kind.encoding, text),
                                  line.bytes.subspan(line.placeOf(encoded)).begin());
                count_ += inner.count();
            }
        }
    }
}

void SecretBlanker::blankValue(Line& line, const SecretKind& kind, std::string_view value) {
    if (value.empty()) {
        return;
    }
    const auto at = line.placeOf(value);
    const auto before = line.text.substr(0, at);
    if (list_->keeps(before, value, line.text.substr(at + value.size()), &kind)) {
        line.keptUntil = at + value.size();
        return;
    }
    // Bare stars would not be JSON, so a number becomes a string of the same length.
    const bool isJsonNumber = allDigits(value) && value.size() > 2 && !before.ends_with("\\\":") &&
                              !before.ends_with("\\\": ") &&
                              (before.ends_with("\":") || before.ends_with("\": "));
    line.overwrite(value);
    if (isJsonNumber) {
        line.bytes[at] = line.bytes[at + value.size() - 1] = '"';
    }
    ++count_;
}

void SecretBlanker::blankKey(Line& line, std::span<const std::string_view> parts) {
    for (const auto part : parts) {
        line.overwrite(part);
    }
    if (!parts.empty()) {
        count_ += std::exchange(uncountedKeys_, 0);
    }
}

std::string withoutSecrets(std::string text) {
    SecretBlanker().blank(text);
    return text;
}

} // namespace faultline::catalog

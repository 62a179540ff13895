#include "core/logstore/kinds.h"

#include "core/base/hash_index.h"
#include "core/base/parallel.h"
#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/numbering.h"
#include "core/logstore/templates/shape.h"
#include "core/store/case_file.h"

#include <algorithm>
#include <map>

namespace faultline {
namespace {

/// A signature knows better than the program, which logs most faults as warnings; a guess does not.
Severity severityOf(const Signature* signature, std::optional<Severity> stated) {
    return signature != nullptr && !(signature->guess && stated) ? signature->severity
                                                                 : stated.value_or(Severity::info);
}

LineKind kindOfShape(const Log& log, std::uint32_t shape, TemplateId phrase) {
    return {.phrase = phrase,
            .shape = shape,
            .isJobOutput = templates::programOf(log.shapes[shape]) == jobOutputProgram};
}

/// Gives each variant a pair of kinds for each signature that its lines have, in place of its one pair.
/// The result has the first kind of each variant.
std::vector<std::uint32_t> splitKinds(Log& log, LogStorage& storage, const CaseShapes& shapes,
                                      const LineSignatures& signatures,
                                      std::span<const std::pair<LogRow, std::uint32_t>> ofRow) {
    const auto variantOf = [&](LogRow row) { return log.kindIndex(row) / 2; };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> kindOfRead;
    for (const auto& [row, signature] : ofRow) {
        kindOfRead.try_emplace({variantOf(row), signature});
    }
    // The old kinds go first, since there may be millions.
    const auto before = log.kinds.size();
    const auto phrases = mapped(std::exchange(log.kinds, {}), &LineKind::phrase);
    log.kinds.reserve(before + (2 * kindOfRead.size()));
    const auto add = [&](std::uint32_t variant, std::uint32_t index) {
        const auto* signature = index == LineSignatures::none ? nullptr : &(*log.signatures)[index];
        auto kind = kindOfShape(log, shapes.variants[variant].first, phrases[kindOfVariant(variant)]);
        kind.signature = signature != nullptr && !signature->guess ? signature : nullptr;
        kind.severity = severityOf(signature, shapes.variants[variant].second);
        log.kinds.push_back(kind);
        log.kinds.emplace_back(kind).continues = true;
    };
    std::vector<std::uint32_t> firstKinds;
    auto read = kindOfRead.begin();
    for (std::uint32_t variant = 0; variant < shapes.variants.size(); ++variant) {
        firstKinds.push_back(static_cast<std::uint32_t>(log.kinds.size()));
        for (; read != kindOfRead.end() && read->first.first == variant; ++read) {
            read->second = static_cast<std::uint32_t>(log.kinds.size());
            add(variant, read->first.second);
        }
        if (log.kinds.size() == firstKinds.back()) {
            add(variant, signatures.ofShape(shapes.variants[variant].first));
        }
    }
    if (log.kinds.size() == before) {
        return firstKinds;
    }
    // The kind of each variant's latest message, which the lines that go on with it share.
    auto latest = firstKinds;
    auto next = ofRow.begin();
    PackedNumbers kinds;
    kinds.reserve(log.size());
    std::vector<std::int64_t> some;
    for (const auto block : log.blocks(log.rows())) {
        for (const auto row : block.rows()) {
            const auto kind = block.kindIndex(row);
            if (next != ofRow.end() && next->first == row) {
                latest[kind / 2] = kindOfRead.at({kind / 2, (next++)->second});
            }
            some.push_back(kind == continuationOf(kind) ? continuationOf(latest[kind / 2])
                                                        : latest[kind / 2]);
        }
        if (some.size() >= store::blockLines || block.rows().last == log.size()) {
            kinds.append(some);
            some.clear();
        }
    }
    storage.kinds = std::move(kinds);
    return firstKinds;
}

/// Numbers the distinct shapes of several logs as they come.
class ShapeNumbering {
public:
    /// Gives the number of each shape.
    std::vector<std::uint32_t> add(TextList shapes) {
        const auto known = texts_.size();
        if (known == 0) {
            index_.reserve(shapes.size());
            texts_.reserve(shapes.size());
        }
        auto numbers = mapped(shapes, [&](std::string_view text) {
            const auto number = index_.add(std::hash<std::string_view>()(text),
                                           [&](std::uint32_t other) { return texts_[other] == text; });
            if (number == texts_.size()) {
                texts_.push_back(text);
            }
            return number;
        });
        // The logs of a cluster's nodes have much the same shapes, and only the new ones are worth keeping.
        if (const auto added = std::span(texts_).subspan(known); added.size() < shapes.size() / 2) {
            shapes = TextList({added.begin(), added.end()});
            std::ranges::copy(shapes, added.begin());
        }
        kept_.push_back(shapes.subset({}));
        return numbers;
    }

    /// Valid as long as this lives. Nothing may be added afterwards.
    std::vector<std::string_view> takeTexts() {
        index_ = {};
        return std::move(texts_);
    }

private:
    HashIndex index_;
    std::vector<std::string_view> texts_;
    /// What `texts_` point into.
    std::vector<TextList> kept_;
};

} // namespace

CaseShapes::CaseShapes(store::CaseFile& file, const Snapshot& snapshot) {
    // Numbered as they come, and again once all are known, so that no order of threads or files shows.
    ShapeNumbering numbering;
    constexpr std::uint32_t levels = severityCount + 1;
    for (const auto& log : snapshot.records().logs) {
        auto [own, severities] = file.logShapes(log.source);
        auto& codes = ofLog.emplace_back(numbering.add(std::move(own)));
        std::ranges::transform(codes, severities, codes.begin(), [](auto number, auto severity) {
            return (number * levels) +
                   static_cast<std::uint32_t>(severity ? indexOf(*severity) : severityCount);
        });
    }
    auto unsorted = numbering.takeTexts();
    const auto order = sortedPlaces(unsorted);
    unsorted = mapped(order, [&](auto number) { return unsorted[number]; });
    texts = TextList(std::move(unsorted));
    numbering = {};

    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> variantOfCode(texts.size() * levels, unused);
    for (const auto& own : ofLog) {
        std::ranges::for_each(own, [&](auto code) { variantOfCode[code] = 0; });
    }
    variants.reserve(texts.size());
    for (std::uint32_t place = 0; place < texts.size(); ++place) {
        for (std::uint32_t level = 0; level < levels; ++level) {
            if (auto& variant = variantOfCode[(order[place] * levels) + level]; variant != unused) {
                variant = static_cast<std::uint32_t>(variants.size());
                variants.emplace_back(place, level < severityCount ? std::optional(idAt<Severity>(level))
                                                                   : std::nullopt);
            }
        }
    }
    for (auto& own : ofLog) {
        std::ranges::transform(own, own.begin(), [&](auto code) { return variantOfCode[code]; });
    }
}

void describeKinds(Log& log, LogStorage& storage, CaseShapes shapes, std::vector<Signature> signatures,
                   const LineCounts& counts) {
    log.shapes = std::move(shapes.texts);
    std::unique_ptr<const LineSignatures> matched;
    templates::Templates clusters;
    parallelFor(2, [&](std::size_t task) {
        if (task == 0) {
            matched = std::make_unique<const LineSignatures>(std::move(signatures), log.shapes);
        } else {
            clusters = templates::cluster(log.shapes);
        }
    });
    log.kinds.reserve(kindOfVariant(static_cast<std::uint32_t>(shapes.variants.size())));
    for (const auto& [shape, stated] : shapes.variants) {
        const auto kind = kindOfShape(log, shape, idAt<TemplateId>(clusters.ofShape(shape)));
        log.kinds.push_back(kind);
        log.kinds.emplace_back(kind).continues = true;
    }
    auto read = matched->readLines(log);
    log.signatures = std::make_shared<const std::vector<Signature>>(std::move(read.signatures));
    const auto firstKinds = splitKinds(log, storage, shapes, *matched, read.ofRow);
    storage.knownRows = log.rowsOfKinds(
        log.rows(), [](const LineKind& kind) { return kind.signature != nullptr && !kind.continues; });
    // All the kinds of a variant have one template, so its first may stand for them.
    std::vector<std::uint64_t> linesOfKind(log.kinds.size());
    for (std::size_t variant = 0; variant < firstKinds.size(); ++variant) {
        linesOfKind[firstKinds[variant]] = counts.ofVariant[variant];
    }
    templates::numberTemplates(log, clusters, linesOfKind);
}

} // namespace faultline

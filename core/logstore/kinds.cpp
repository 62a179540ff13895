#include "core/logstore/kinds.h"

#include "core/base/parallel.h"
#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/numbering.h"
#include "core/logstore/templates/shape.h"
#include "core/store/case_file.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace faultline {
namespace {

/// A signature knows better than the program, which logs most faults as warnings; a guess does not.
Severity severityOf(const Signature* signature, std::optional<Severity> stated) {
    return signature != nullptr && !(signature->guess && stated) ? signature->severity
                                                                 : stated.value_or(Severity::info);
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
    const auto before = std::exchange(log.kinds, {});
    const auto add = [&](std::uint32_t variant, std::uint32_t index) {
        const auto* signature = index == LineSignatures::none ? nullptr : &(*log.signatures)[index];
        auto kind = before[kindOfVariant(variant)];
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
    if (log.kinds.size() == before.size()) {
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

} // namespace

CaseShapes::CaseShapes(store::CaseFile& file, const Snapshot& snapshot) {
    // Numbered as they come, and again once all are known, so that no order of threads or files shows.
    std::unordered_map<std::string, std::uint32_t> numbers;
    constexpr std::uint32_t levels = severityCount + 1;
    for (const auto& log : snapshot.records().logs) {
        auto& own = ofLog.emplace_back();
        for (auto& [text, severity] : file.logShapes(log.source)) {
            const auto number =
                numbers.try_emplace(std::move(text), static_cast<std::uint32_t>(numbers.size()))
                    .first->second;
            own.push_back((number * levels) +
                          static_cast<std::uint32_t>(severity ? indexOf(*severity) : severityCount));
        }
    }
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> variantOfCode(numbers.size() * levels, unused);
    for (const auto& own : ofLog) {
        std::ranges::for_each(own, [&](auto code) { variantOfCode[code] = 0; });
    }
    std::vector<std::pair<std::string_view, std::uint32_t>> sorted(numbers.begin(), numbers.end());
    std::ranges::sort(sorted);
    for (const auto& [text, number] : sorted) {
        for (std::uint32_t level = 0; level < levels; ++level) {
            if (auto& variant = variantOfCode[(number * levels) + level]; variant != unused) {
                variant = static_cast<std::uint32_t>(variants.size());
                variants.emplace_back(texts.size(), level < severityCount
                                                        ? std::optional(idAt<Severity>(level))
                                                        : std::nullopt);
            }
        }
        texts.emplace_back(text);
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
    for (const auto& [shape, stated] : shapes.variants) {
        for (const bool continues : {false, true}) {
            log.kinds.push_back({.phrase = idAt<TemplateId>(clusters.ofShape[shape]),
                                 .shape = shape,
                                 .continues = continues,
                                 .isJobOutput = templates::programOf(log.shapes[shape]) == jobOutputProgram});
        }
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
    templates::numberTemplates(log, std::move(clusters.texts), linesOfKind);
}

} // namespace faultline

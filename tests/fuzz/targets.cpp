#include "tests/fuzz/targets.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/log_clock.h"
#include "core/features/fabric/feature.h"
#include "core/features/fabric/present/describe.h"
#include "core/features/fabric/present/tier_figure.h"
#include "core/features/parts/feature.h"
#include "core/features/parts/present/describe.h"
#include "core/features/postmortem/feature.h"
#include "core/features/postmortem/present/describe.h"
#include "core/features/postmortem/present/rank_chart.h"
#include "core/ingest/bundles/bundle_visitor.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/joboutput/dump_text.h"
#include "core/ingest/joboutput/pickle.h"
#include "core/ingest/logs/block.h"
#include "core/ingest/logs/host_in_path.h"
#include "core/ingest/read_source.h"
#include "core/ingest/workbook/workbook.h"
#include "core/logstore/templates/cluster.h"
#include "core/store/blocks/line_block.h"
#include "core/store/compression.h"
#include "core/store/log_packing.h"
#include "core/store/sample_packing.h"
#include "core/workbench/workbench.h"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

namespace faultline::fuzz {
namespace {

using namespace ingest;

void require(bool holds, const char* property) {
    if (!holds) {
        throw std::logic_error(property);
    }
}

void indexBlock(const LogColumns& columns) {
    constexpr std::size_t most = 256;
    if (std::ranges::max(columns.hosts) < most && std::ranges::max(columns.shapes) < most) {
        LogIndexer indexer({.year = 2026, .boot = Time()}, most);
        indexer.add(columns);
        store::unpackIndex(store::packIndex(indexer.finish()), most, most);
    }
}

/// Of its first few thousand lines. Absent if the block is refused.
std::optional<std::string> textOfBlock(const store::PackedText& packed) {
    auto forms = store::LineForms::unpack(packed.forms);
    const auto block =
        forms ? store::LineBlock::unpack(std::move(*forms), packed.stamps, packed.numbers) : nullptr;
    if (!block) {
        return std::nullopt;
    }
    const auto lines =
        indexesWhere<std::uint32_t>(std::min<std::size_t>(block->lines(), 8192), [](auto) { return true; });
    std::string text;
    block->appendLines(lines, text);
    block->hasNumbers(lines.back(), store::LineBlock::Part::body, std::array<std::uint64_t, 1>{7});
    return text;
}

void readLogBlock(std::string_view lines, const BlockStart& start, const LineParser& parser) {
    Vocabulary vocabulary;
    const auto block = readBlock(lines, start, parser, vocabulary);
    const auto& columns = block.columns;
    const auto packed = store::packLines(std::string(lines), block.heads, columns);
    const auto back = store::unpackColumns(packed.columns, packed.text.stamps, packed.count);
    require(back && back->stamps == columns.stamps, "a log that was read can be opened");
    require(textOfBlock(packed.text) == lines, "its text comes back");
    const auto shapes = store::unpackShapes(store::packShapes(vocabulary.shapes()));
    require(shapes.has_value() || start.line > 1, "its shapes can be opened");
    indexBlock(columns);
    std::set<std::string> texts;
    std::ranges::for_each(vocabulary.shapes(), [&](const LogShape& shape) { texts.insert(shape.text); });
    templates::cluster(std::vector<std::string_view>(texts.begin(), texts.end()));
}

/// With no name, the format is detected.
void readAs(std::string_view name, std::string_view bytes) {
    Source source{.path = "n1/input", .options = {.format = std::string(name), .year = 2026}};
    PieceStream content{std::string(bytes)};
    FileText text(content);
    readSource(source, {source.path}, text, Keep::ifRead, [](const Detected& detected) -> LineReader::Keep {
        const auto& sample = detected.sample;
        const auto* format = detected.isJobOutput ? &jobOutputFormat : detected.format;
        if (format == nullptr || !format->isLog()) {
            return {};
        }
        return [parser = format->log.parserFor(sample), relay = sample.relay()](LineNumber first,
                                                                                std::string_view lines) {
            readLogBlock(lines, {first, RelayReader(relay)}, parser);
        };
    });
    require(source.usable() || !source.warnings.empty(), "a refusal gives its cause");
}

class Drain : public FileVisitor {
public:
    void visit(const Origin& /*origin*/, ByteStream& content) override { content.skipToEnd(); }
    void reject(const Origin& /*origin*/, SourceStatus /*status*/, std::string_view cause) override {
        require(!cause.empty(), "a refusal gives its cause");
    }
};

void walkArchive(std::string_view bytes) {
    static const TemporaryFolder folder;
    const std::array paths{folder.path() / "input"};
    writeFile(paths[0], bytes);
    Drain drain;
    Progress progress;
    walk(paths, {}, drain, progress);
}

/// Each file is its path on one line and then its content, with a form feed between the files.
void visitBundle(std::string_view bytes) {
    Drain drain;
    BundleVisitor sosReports(sosReportAround, drain);
    BundleVisitor collections(collectionAround, sosReports);
    for (const auto file : split(bytes, '\f')) {
        const Origin origin{toUtf8(file.substr(0, file.find('\n')))};
        PieceStream content{std::string(file.substr(std::min(file.find('\n'), file.size() - 1) + 1))};
        hostOfPath(origin);
        collections.visit(origin, content);
    }
    collections.finish();
    sosReports.finish();
}

/// The parts stand unpacked, with a form feed between them, since no change would pass a zip's checksums.
void readWorkbook(std::string_view bytes) {
    constexpr std::array names = {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sheet.xml",
                                  "xl/sharedStrings.xml", "xl/styles.xml"};
    const auto parts = split(bytes, '\f');
    Workbook workbook;
    for (std::size_t at = 0; at < std::min(parts.size(), names.size()); ++at) {
        PieceStream part{std::string(parts[at])};
        workbook.addPart(names.at(at), part);
    }
    workbook.sheets();
}

/// The first byte is the count of lines. The rest, with a form feed before the stamps, is packed here, as no
/// change would pass zstd's checksum.
void decodeLogChunk(std::string_view bytes) {
    if (bytes.empty()) {
        return;
    }
    const auto packed = store::pack(bytes.substr(1));
    const std::size_t lines = static_cast<unsigned char>(bytes[0]);
    const auto parts = split(bytes.substr(1), '\f');
    auto columns = store::unpackColumns(store::pack(parts[0]), store::pack(parts.back()), lines);
    if (columns) {
        indexBlock(*columns);
    }
    if (const auto index = store::unpackIndex(packed, 2, 1);
        index && !index->blocks.empty() && index->blocks[0].lines == 2) {
        LogColumns own{{Stamp::Kind::continues, Stamp::Kind::yearless}, {0, 0}, {0, 0}, {0, 0}};
        index->resolve(0, {.year = 2026}, own);
    }
    store::unpackShapes(packed);
}

/// Up to the first form feed it is a log's text. Each three bytes after that say which blob of its block to
/// change, where, and to what: a block that is nearly right gets further than random bytes.
void decodeLineBlock(std::string_view bytes) {
    const auto text = bytes.substr(0, bytes.find('\f'));
    if (text.empty()) {
        return;
    }
    const auto lines = countLineEnds(text) + (text.ends_with('\n') ? 0 : 1);
    const auto stamps = mapped(std::views::iota(0, static_cast<int>(lines)),
                               [](int line) { return std::int64_t{1'001'001} * line; });
    auto packed = store::packText(std::string(text), std::vector<std::uint32_t>(lines, 12), stamps);
    require(textOfBlock(packed) == text, "the text comes back");
    for (auto changes = bytes.substr(std::min(text.size() + 1, bytes.size())); changes.size() >= 3;
         changes.remove_prefix(3)) {
        const auto byte = [&](std::size_t at) -> std::size_t {
            return static_cast<unsigned char>(changes[at]);
        };
        auto& blob = *std::array{&packed.forms, &packed.stamps, &packed.numbers}.at(byte(0) % 3);
        std::string plain;
        store::unpack(blob, plain);
        plain.replace(((byte(0) / 6 * 256) + byte(1)) % (plain.size() + 1), byte(0) / 3 % 2, 1, changes[2]);
        blob = store::pack(plain);
    }
    textOfBlock(packed);
}

void decodeSampleChunk(std::string_view bytes) {
    Samples samples;
    if (store::unpackSamples(store::pack(bytes), samples)) {
        require(samples.times.size() == samples.values.size(), "each sample has a time and a value");
    }
}

void readPickle(std::string_view bytes) {
    toJson(parsePickle(bytes));
    parseJson(textOfPickledDump(bytes));
}

/// The files of one case have a form feed between them.
void importFiles(Workbench& workbench, std::string_view bytes, std::initializer_list<const char*> names) {
    const TemporaryFolder folder;
    const auto parts = split(bytes, '\f');
    for (std::size_t at = 0; at < std::min(parts.size(), names.size()); ++at) {
        writeFile(folder.path() / names.begin()[at], parts[at]);
    }
    Progress progress;
    workbench.import(std::array{folder.path()}, {}, progress);
}

void examineHardware(std::string_view bytes) {
    Workbench workbench;
    importFiles(workbench, bytes, {"2026-03-02.txt", "2026-03-03.txt", "undated.txt"});
    const auto request = workbench.ask({}, {});
    const auto cables = fabric::diagnosisFor(request);
    toJson(fabric::toValue(cables, fabric::shownOf(*cables, {})));
    fabric::tierFigure(cables, {}, {});
    const auto cards = parts::partsFor(request);
    toJson(parts::toValue(cards, parts::shownOf(*cards, {}), {}));
    parts::allWorkOf(*cards, *cables, {});
}

void examineJobs(std::string_view bytes) {
    Workbench workbench;
    importFiles(workbench, bytes,
                {"slurm-1.out", "slurm-1.err", "trace_rank_0", "trace_rank_1", "trace_rank_2"});
    const auto found = postmortem::postmortemsFor(workbench.ask({}, {}));
    toJson(postmortem::toValue(found, found->within({}), {}));
    for (std::size_t job = 0; job < found->all.size(); ++job) {
        postmortem::rankChart(found, {job, 0});
    }
}

void readHostlist(std::string_view bytes) {
    // A million names take seconds under the sanitizers.
    constexpr std::size_t mostCompared = 2'000;
    if (const auto hosts = expandHostlist(bytes); hosts.size() <= mostCompared) {
        const auto back = expandHostlist(compressHostlist(hosts));
        require(std::set(back.begin(), back.end()) == std::set(hosts.begin(), hosts.end()),
                "compressing keeps the hosts");
    }
}

void readTime(std::string_view bytes) {
    parseDuration(bytes);
    if (const auto time = parseTime(bytes, {{}, DateOrder::dayFirst, 2026})) {
        formatTime(*time);
    }
}

} // namespace

std::map<std::string, Target> targets() {
    std::map<std::string, Target> all = {{"archive", walkArchive},
                                         {"bundle", visitBundle},
                                         {"detect", [](auto bytes) { readAs("", bytes); }},
                                         {"hardware", examineHardware},
                                         {"hostlist", readHostlist},
                                         {"json", [](auto bytes) { toJson(parseJson(bytes)); }},
                                         {"line-block", decodeLineBlock},
                                         {"log-chunk", decodeLogChunk},
                                         {"pickle", readPickle},
                                         {"postmortem", examineJobs},
                                         {"sample-chunk", decodeSampleChunk},
                                         {"time", readTime},
                                         {"workbook", readWorkbook}};
    for (const auto* format : formats()) {
        all.emplace(format->name, [format](auto bytes) { readAs(format->name, bytes); });
    }
    return all;
}

} // namespace faultline::fuzz

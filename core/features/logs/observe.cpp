// Known lines of logs: faults, the lines that end them, and boots.
#include "core/features/logs/observe.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/findings/settings.h"
#include "core/logstore/templates/shape.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::logs {
namespace {

using findings::Effect;
using findings::Observation;

/// A known line that says something to the ledger.
struct TellingLine {
    LogRow row = 0;
    Effect effect = Effect::opens;
    const catalog::Fault* fault = nullptr;
    Part part = {};
};

bool isBmcEvent(const Log& log, LogRow row) {
    return templates::programOf(log.shape(row)) == "sel";
}

/// "Power Supply PS2 Status: Failure detected", from either the record that asserts it or the one that ends
/// it.
Part sensorIn(std::string_view line) {
    static const RE2 event(R"([|,] *([^|,]*?) *[|,]+ *([^|,]*?) *[|,]+ *(?:De)?[aA]sserted)");
    static const RE2 ofFreeIpmi(R"(:\d\d *[|,] *([^|,]*?) *[|,].*ssertion Event *[|,] *([^|,;]*?) *(?:;|$))");
    std::string sensor;
    std::string state;
    return RE2::PartialMatch(line, ofFreeIpmi, &sensor, &state) ||
                   RE2::PartialMatch(line, event, &sensor, &state)
               ? Part{Part::Kind::sensor, sensor + ": " + state}
               : Part();
}

std::vector<TellingLine> tellingLinesOf(const Context& context) {
    const auto& log = *context.signs().log;
    std::vector<TellingLine> lines;
    const auto copies = undatedCopies(context.signs());
    // A panic is an outage, and no warning besides.
    const auto isPanic = [&](const findings::Sign& sign) {
        return log.kind(sign.at).signature->marks == Signature::Marks::crash &&
               sign.fault->faultClass == catalog::FaultClass::warning;
    };
    for (const auto& sign : context.signs().all) {
        if (sign.kind == findings::Sign::Kind::line && sign.node != noNode && !copies.contains(sign.at) &&
            !isPanic(sign)) {
            lines.push_back({sign.at, Effect::opens, sign.fault});
        }
    }
    for (const auto row : log.knownRows()) {
        const auto& signature = *log.kind(row).signature;
        if (log.node(row) == noNode) {
            continue;
        }
        if (signature.marks == Signature::Marks::boot) {
            lines.push_back({row, Effect::boots});
        } else if (signature.marks == Signature::Marks::crash && !log.time(row)) {
            // A crash that has a time is among the outages.
            lines.push_back({row, Effect::opens, &context.faults().at("outage")});
        } else if (signature.closes == Signature::closesItsSensor) {
            lines.push_back({row, Effect::closes});
        } else if (!signature.closes.empty()) {
            lines.push_back({row, Effect::closes, &context.faults().at(signature.closes)});
        }
    }
    std::ranges::stable_sort(
        lines, {}, [&](const TellingLine& line) { return std::pair(log.node(line.row), line.row); });
    return lines;
}

/// Only the text names the part, and unpacking it is slow. So it is read only where the part can change a
/// verdict: not for a GPU's warnings, which count by the node.
void readParts(const Log& log, std::vector<TellingLine>& lines) {
    std::vector<TellingLine*> wanting;
    std::vector<LogRow> rows;
    for (auto& line : lines) {
        const bool ofGpu = line.fault != nullptr && line.fault->faultClass < catalog::FaultClass::warning &&
                           log.kind(line.row).signature->component == "gpu";
        if (line.effect != Effect::boots && (ofGpu || isBmcEvent(log, line.row))) {
            wanting.push_back(&line);
            rows.push_back(line.row);
        }
    }
    const auto texts = log.rawLines(rows);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        wanting[at]->part =
            isBmcEvent(log, rows[at]) ? sensorIn(texts[at]) : Part::gpu(findings::pciAddressIn(texts[at]));
    }
    std::erase_if(lines, [](const TellingLine& line) {
        return line.effect == Effect::closes && line.fault == nullptr && line.part.isNode();
    });
}

/// The first line of each signature in a burst.
using BurstRows = std::vector<LogRow>;

findings::Account accountOfLines(const Log& log, const BurstRows& rows, const Part& part) {
    findings::Account account{.page = page::logs};
    std::vector<std::string> titles;
    for (const auto row : rows) {
        titles.push_back(log.kind(row).signature->title);
        account.evidence.push_back(log.evidence(row));
    }
    // Several signatures have no filter in common, so their lines are found by their templates.
    auto& lines = account.proof.lines.emplace();
    if (rows.size() == 1) {
        lines.signature = log.kind(rows[0]).signature->id;
    } else {
        lines.templates =
            mapped(rows, [&](LogRow row) { return log.templates[indexOf(log.kind(row).phrase)].text(); });
        sortUnique(lines.templates);
    }
    account.text = "Its log shows " + join(titles, "; ") + (part.isNode() ? "" : ", on " + part.label());
    return account;
}

/// Joins a node's lines of one fault into one observation while they follow each other closely.
class BurstJoiner {
public:
    BurstJoiner(const Context& context, Observed& out)
        : context_(&context), log_(context.signs().log.get()), out_(&out.observations),
          drifts_(dmesgDrifts(context, out.findings)),
          burst_(durationOfSeconds(context.settings.number(setting::burstMinutes) * 60)) {}

    void add(const TellingLine& line) {
        const auto when = whenOfRow(line.row);
        if (!context_->times.has(when.time)) {
            return;
        }
        const auto node = log_->node(line.row);
        const auto* signature = log_->kind(line.row).signature;
        // No burst reaches over a boot, or over a line that ends a fault.
        if (std::exchange(node_, node) != node || line.effect != Effect::opens) {
            open_.clear();
        }
        if (line.effect != Effect::opens) {
            addEvent(line, when);
            return;
        }
        // Each kind of warning is set against like nodes by itself.
        const bool isWarning = line.fault->faultClass == catalog::FaultClass::warning;
        const std::string_view check = isWarning ? std::string_view(signature->id) : std::string_view();
        auto& burst = open_[{line.fault, check, line.part}];
        if (!burst.rows || !goesOn((*out_)[burst.place].when, when)) {
            burst = {out_->size(), std::make_shared<BurstRows>(), when.time};
            out_->push_back({.subject = context_->gpus.subjectOf(node, line.part, when),
                             .when = when,
                             .fault = line.fault,
                             .title = signature->title,
                             .check = check,
                             .account = [log = log_, rows = burst.rows, part = line.part] {
                                 return accountOfLines(*log, *rows, part);
                             }});
        }
        extend(burst, when);
        if (std::ranges::none_of(*burst.rows,
                                 [&](LogRow row) { return log_->kind(row).signature == signature; })) {
            burst.rows->push_back(line.row);
        }
    }

private:
    struct Burst {
        std::size_t place = 0;
        std::shared_ptr<BurstRows> rows;
        /// A flood without a pause counts as a burst for each burst's length of time.
        std::optional<Time> counted;
    };

    When whenOfRow(LogRow row) const {
        const auto place = log_->evidence(row);
        When when{log_->time(row),
                  {},
                  &context_->snapshot().source(place.source),
                  place.line,
                  log_->importedAt(row)};
        if (const auto drift = drifts_.find(place.source); drift != drifts_.end() && when.time) {
            *when.time += drift->second;
        }
        return when;
    }

    bool goesOn(const When& burst, const When& line) const {
        constexpr LineNumber nearbyLines = 20;
        return burst.time && line.time ? *line.time >= *burst.time && *line.time - *burst.end() <= burst_
                                       : !burst.time && !line.time && burst.source == line.source &&
                                             line.line - burst.line <= nearbyLines;
    }

    void extend(Burst& burst, const When& line) {
        auto& observation = (*out_)[burst.place];
        auto& when = observation.when;
        when.source = line.source;
        when.line = line.line;
        when.imported = std::max(when.imported, line.imported);
        if (line.time) {
            when.length = std::max(when.length, *line.time - *when.time);
            if (*line.time - *burst.counted > burst_) {
                burst.counted = line.time;
                ++observation.bursts;
            }
        }
    }

    void addEvent(const TellingLine& line, const When& when) {
        // A boot prints several lines that mark it.
        if (line.effect == Effect::boots && !out_->empty() && out_->back().effect == Effect::boots &&
            out_->back().subject.node == node_ && goesOn(out_->back().when, when)) {
            return;
        }
        out_->push_back({.subject = {node_, line.part},
                         .effect = line.effect,
                         .when = when,
                         .fault = line.fault,
                         .account = [log = log_, row = line.row] {
                             return findings::Account{
                                 log->kind(row).signature->title, {log->evidence(row)}, page::logs};
                         }});
    }

    const Context* context_;
    const Log* log_;
    std::vector<Observation>* out_;
    std::map<SourceId, Duration> drifts_;
    Duration burst_;
    NodeId node_ = noNode;
    std::map<std::tuple<const catalog::Fault*, std::string_view, Part>, Burst> open_;
};

} // namespace

void observeKnownLines(const Context& context, Observed& out) {
    auto lines = tellingLinesOf(context);
    const auto repeated = observeRepeatedLines(context, out);
    std::erase_if(lines, [&](const TellingLine& line) { return repeated.contains(line.row); });
    readParts(*context.signs().log, lines);
    BurstJoiner joiner(context, out);
    std::ranges::for_each(lines, [&](const TellingLine& line) { joiner.add(line); });
}

} // namespace faultline::logs

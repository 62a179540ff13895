// What a container printed, which is read as a job's output.
//   The kubelet's files: 2026-03-01T04:05:06.123456789Z stderr F MESSAGE
//   Docker's:            {"log":"MESSAGE\n","stream":"stderr","time":"2026-03-01T04:05:06.123456789Z"}
//   kubectl logs --prefix: [pod/POD/CONTAINER] MESSAGE
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/cluster/pods.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace container_log {
namespace {

/// The first line may have been cut by a rotation or by `tail -c`.
bool mostLinesFit(const Sample& sample, const RE2& start) {
    const auto& lines = sample.lines();
    const auto fitting =
        std::ranges::count_if(lines, [&](const auto& line) { return RE2::PartialMatch(line, start); });
    return fitting * 2 > std::ssize(lines) - std::ranges::count(lines, "");
}

bool isOfKubelet(const Sample& sample) {
    static const RE2 start(R"(^\d{4}-\d\d-\d\dT\S+ std(?:out|err) [FP](?: |$))");
    return containsAny(sample.text(), {" stdout ", " stderr "}) && mostLinesFit(sample, start);
}

bool isOfDocker(const Sample& sample) {
    static const RE2 start(R"re(^\{"log":".*"stream":"std(?:out|err)".*"time":")re", RE2::Latin1);
    return contains(sample.text(), "{\"log\":\"") && mostLinesFit(sample, start);
}

/// Converts Docker's lines to the kubelet's. Any other line stays as it is.
void restate(std::string& text) {
    std::string lines;
    for (const auto line : split(withoutLineEnd(text), '\n')) {
        try {
            const auto entry = line.starts_with("{\"log\":") ? parseJson(line) : Value();
            if (!entry.isNull()) {
                const auto message = entry["log"].text();
                lines += fmt::format("{} {} {} {}\n", entry["time"].text(), entry["stream"].text(),
                                     message.ends_with('\n') ? 'F' : 'P',
                                     replaceAll(withoutLineEnd(message), "\n", " "));
                continue;
            }
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): a line that was cut has no time.
        }
        lines.append(line).push_back('\n');
    }
    text = std::move(lines);
}

const RE2& podPrefix() {
    static const RE2 prefix(R"(^\[pod/([a-z0-9.-]+)/([a-z0-9-]+)\](?: |$))");
    return prefix;
}

bool hasPodPrefixes(const Sample& sample) {
    return contains(sample.text(), "[pod/") && mostLinesFit(sample, podPrefix());
}

void splitByContainer(Parse& file) {
    std::map<std::string, std::string> texts;
    std::string* last = nullptr;
    while (const auto line = file.lines().next()) {
        re2::StringPiece rest(line->text);
        if (std::string pod, container; RE2::Consume(&rest, podPrefix(), &pod, &container)) {
            last = &texts[sectionOfContainer(pod, container)];
        }
        if (last != nullptr) {
            last->append(rest.data(), rest.size()).push_back('\n');
        } else if (!trim(line->text).empty()) {
            file.skip(line->number, "it names no pod");
        }
    }
    for (auto& [name, text] : texts) {
        file.sections.push_back({name, std::move(text)});
    }
}

constexpr Format::Log asJobOutput{
    .parserFor = [](const Sample& sample) { return jobOutputFormat.log.parserFor(sample); },
    .hostMayBeInPath = false};

} // namespace
} // namespace container_log

const Format containerLogFormat{.name = "container-log",
                                .title = "a container's log, as the kubelet keeps it",
                                .detect = container_log::isOfKubelet,
                                .log = container_log::asJobOutput,
                                .isJobOutput = true};

const Format dockerLogFormat{.name = "docker-log",
                             .title = "a container's log, as Docker keeps it",
                             .detect = container_log::isOfDocker,
                             .rewrite = container_log::restate,
                             .log = container_log::asJobOutput,
                             .isJobOutput = true};

const Format kubectlLogsFormat{.name = "kubectl-logs",
                               .title = "kubectl logs --prefix",
                               .detect = container_log::hasPodPrefixes,
                               .parse = container_log::splitByContainer,
                               .hasSections = true};

} // namespace faultline::ingest

#include "tests/support/scratch.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/present/tables.h"
#include "core/features/settings.h"
#include "core/workbench/sources.h"

#include <QProcess>

#include <algorithm>

namespace faultline::testing {

std::filesystem::path Scratch::put(std::string_view name, std::string_view content) const {
    auto file = *this / name;
    std::filesystem::create_directories(file.parent_path());
    writeFile(file, content);
    return file;
}

Imported::Imported(const Files& files, const ReadOptions& options) {
    add(files, options);
}

std::vector<Source> Imported::add(const Files& files, const ReadOptions& options) {
    std::vector<std::filesystem::path> paths;
    for (const auto& [name, content] : files) {
        paths.push_back(scratch.put(name, content));
    }
    Progress progress;
    return workbench.import(paths, options, progress, scratch.path());
}

void Imported::remove(std::string_view name) {
    Progress progress;
    workbench.remove(sourcesNamed(snapshot().sources(), name), progress);
}

Request Imported::ask(const std::vector<std::string>& settings, const Scope& scope) {
    Settings chosen;
    for (const auto& text : settings) {
        setByKey(chosen, text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    }
    return workbench.ask(scope, chosen);
}

const Snapshot& Imported::snapshot() {
    return *ask().snapshot;
}

Source Imported::source(std::string_view ending) {
    for (const auto& each : snapshot().sources()) {
        if (each.path.ends_with(ending)) {
            return each;
        }
    }
    fail("no source ends in {}", ending);
}

std::string Imported::warnings(std::string_view ending) {
    return join(source(ending).warnings, "\n");
}

std::string Imported::readings(std::string_view metric) {
    std::vector<std::string> parts;
    for (const auto& series : snapshot().records().measurements) {
        for (const auto& reading : series.metric.name == metric ? series.readings : std::vector<Reading>()) {
            const auto gpu = snapshot().gpu(reading.gpu).label();
            parts.push_back(fmt::format("{}{}{}={}", snapshot().name(reading.node), gpu.empty() ? "" : ":",
                                        gpu, reading.value ? Value(reading.value).text() : "?"));
        }
    }
    std::ranges::stable_sort(parts, naturalLess,
                             [](const std::string& part) { return part.substr(0, part.find('=')); });
    return join(parts, " ");
}

std::string Imported::places(std::string_view level) {
    const auto& topology = snapshot().topology();
    std::vector<std::string> parts;
    for (const auto& group : topology.groups()) {
        for (const auto node :
             topology.levels()[group.level] == level ? group.nodes : std::vector<NodeId>()) {
            parts.push_back(snapshot().name(node) + "=" + group.name);
        }
    }
    std::ranges::sort(parts, naturalLess);
    return join(parts, " ");
}

Value Imported::test(std::string_view id, const std::vector<std::string>& settings, const Scope& scope) {
    return entryOf(outliers::toValue(*outliers::gradesFor(ask(settings, scope))), "id", id);
}

const Value& entryOf(const Value& list, std::string_view key, std::string_view wanted) {
    static const Value none;
    const auto found =
        std::ranges::find(list.items(), wanted, [&](const Value& entry) { return entry[key].text(); });
    return found == list.items().end() ? none : *found;
}

const Value& rowOf(const Value& test, std::string_view subject) {
    return entryOf(test["rows"], "subject", subject);
}

std::filesystem::path sourceFolder() {
    return FAULTLINE_SOURCE_FOLDER;
}
std::filesystem::path simulator(std::string_view name) {
    return sourceFolder() / "tests/simulators" / name;
}
std::string programPath() {
    return FAULTLINE_PROGRAM;
}

Value Run::json() const {
    return parseJson(out.empty() ? "null" : out);
}

Run runCommand(const std::string& program, const std::vector<std::string>& arguments, std::string_view input,
               const std::filesystem::path& folder) {
    constexpr int patienceMilliseconds = 300'000;
    QStringList list;
    std::ranges::transform(arguments, std::back_inserter(list), QString::fromStdString);
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const auto* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(folder.string()));
    process.start(QString::fromStdString(program), list);
    process.write(input.data(), static_cast<qint64>(input.size()));
    process.closeWriteChannel();
    const bool ended =
        process.waitForFinished(patienceMilliseconds) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

Run runProgram(const std::vector<std::string>& arguments, std::string_view input,
               const std::filesystem::path& folder) {
    return runCommand(programPath(), arguments, input, folder);
}

} // namespace faultline::testing

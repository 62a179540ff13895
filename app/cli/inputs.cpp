#include "app/cli/inputs.h"

#include "app/cli/output.h"
#include "app/cli/overwrite_guard.h"
#include "app/cli/progress.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/hostlist.h"
#include "core/features/bisect/feature.h"
#include "core/features/inputs/sources.h"
#include "core/features/notes/notes.h"
#include "core/workbench/own_output.h"

#include <algorithm>

namespace faultline::cli {
namespace {

constexpr std::size_t mostWarningsTold = 40;

bool namesOneCase(std::span<const std::filesystem::path> paths) {
    const auto found = std::ranges::find_if(paths, Workbench::isCase);
    if (found != paths.end() && paths.size() > 1) {
        fail("{}: a case must be the only input; add files to it with `faultline import`", found->string());
    }
    return found != paths.end();
}

/// Another program may have been quicker to fill a case that both set out to make.
bool holdsWork(const std::filesystem::path& path) noexcept {
    try {
        Workbench workbench(path, Workbench::Access::read);
        return !workbench.document(notesDocument).items().empty() ||
               !workbench.document(bisect::bisectionsDocument).isNull() ||
               std::ranges::any_of(workbench.ask({}, {}).snapshot->sources(), &Source::usable);
    } catch (const std::exception&) {
        return false;
    }
}

void checkScope(const Request& request) {
    const auto unknown =
        filtered(request.scope.nodes, [&](const auto& name) { return !request.snapshot->findNode(name); });
    if (!unknown.empty()) {
        tell("--nodes: not in the input: " + shortened(compressHostlist(unknown), 200));
    }
}

} // namespace

void tellWarnings(const std::vector<Source>& sources) {
    constexpr std::size_t mostAlike = 3;
    const auto all = sumOf(sources, [](const Source& source) { return source.warnings.size(); });
    std::size_t told = 0;
    std::map<std::string, std::size_t> alike;
    for (const auto& source : troubledFirst(sources)) {
        const auto notes = notesOn(source);
        for (std::size_t at = 0; at < notes.size() && told < mostWarningsTold; ++at) {
            if ((all <= mostWarningsTold && !isOwnOutput(source)) || ++alike[notes[at]] <= mostAlike) {
                tell(source.warnings[at]);
                ++told;
            }
        }
    }
    if (told < all) {
        tell(fmt::format("{}; `faultline sources` lists them all", counted(all - told, "more warning")));
    }
}

std::vector<std::filesystem::path> existingPaths(std::span<const std::string> names) {
    for (const auto& name : names) {
        if (std::error_code error; name != "-" && !std::filesystem::exists(name, error)) {
            fail("{}: {}", name, error ? error.message() : "no such file or folder");
        }
    }
    return {names.begin(), names.end()};
}

std::unique_ptr<Workbench> openCase(const std::filesystem::path& path, Workbench::Access access) {
    InterruptibleProgress progress;
    auto workbench = [&] {
        const ProgressLine shown(progress, "opening the case");
        return std::make_unique<Workbench>(path, access, progress);
    }();
    if (!workbench->noteOnOpening().empty()) {
        tell(path.string() + ": " + workbench->noteOnOpening());
    }
    return workbench;
}

std::vector<Source> importAndTell(Workbench& workbench, std::span<const std::filesystem::path> paths,
                                  const ReadOptions& options, bool quiet) {
    InterruptibleProgress progress;
    auto outcome = [&] {
        const ProgressLine shown(progress, "importing");
        return workbench.import(paths, options, progress);
    }();
    if (!quiet) {
        tellWarnings(outcome);
    }
    return outcome;
}

NewCaseGuard::NewCaseGuard(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code ignored;
    remove_ = !std::filesystem::exists(path_, ignored);
    if (!remove_ && !Workbench::isCase(path_)) {
        fail("{}: not a Faultline case. The case comes first, and its name ends in .faultline",
             path_.string());
    }
}

NewCaseGuard::~NewCaseGuard() {
    if (std::error_code ignored; remove_ && !holdsWork(path_)) {
        std::filesystem::remove(path_, ignored);
    }
}

void Inputs::refuseToOverwrite(const std::filesystem::path& output) const {
    auto files = settings_.files();
    files.push_back(reading_.patternFile());
    files.insert(files.end(), names_.begin(), names_.end());
    cli::refuseToOverwrite(output, files);
    // Even Faultline's own output is an input once the user names it and says how to read it.
    const auto options = reading_.get();
    if ((!options.format.empty() || !options.map.empty()) &&
        std::ranges::any_of(names_, [&](const auto& name) { return isSameFile(name, output); })) {
        fail("{}: it is also an input, so it is not written over. Choose another name", output.string());
    }
}

Inputs::Inputs(Call& call, const std::string& help) : reading_(call), settings_(call), scope_(call) {
    call.option("INPUT", names_, "", help);
}

std::string Inputs::takeLast() {
    auto last = names_.empty() ? "" : names_.back();
    names_.resize(names_.size() - (names_.empty() ? 0 : 1));
    return last;
}

Inputs::Opened Inputs::open(bool mayBeEmpty) const {
    if (names_.empty()) {
        fail("no input: name a case, or files, folders and archives");
    }
    const auto paths = existingPaths(names_);
    auto options = reading_.get();
    options.expectsJobOutput = expectsJobOutput_;
    const bool isCase = namesOneCase(paths);
    Opened opened{isCase ? openCase(paths[0], access_) : std::make_unique<Workbench>(),
                  {},
                  isCase ? paths[0].stem().string() : titleOfInputs(paths)};
    auto settings = opened.workbench->settings();
    settings_.apply(settings);
    auto scope = scope_.get(options.timeContext());
    if (!isCase) {
        importAndTell(*opened.workbench, paths, options, mayBeEmpty);
    } else if (!options.map.empty() || options.lowerIsBetter || !options.format.empty() ||
               !options.origin.empty() || !options.offsetUnit.empty()) {
        fail("{}: --origin, --offset-unit, --map, --as and --lower-is-better apply when a file is read: give "
             "them to `faultline import`",
             names_[0]);
    } else if (options.year || !options.host.empty() ||
               (!options.zone.empty() && !scope.since && !scope.until)) {
        tell("--tz, --year and --host change nothing in a case: give them to `faultline import`, with the "
             "file");
    }
    setDisplayZone(Zone(settings.text(setting::displayZone)));
    opened.request = opened.workbench->ask(std::move(scope), std::move(settings));
    // Unlike a zoom in the window, --since and --until are a request to judge on part of the evidence.
    opened.request.judged = {opened.request.scope.since, opened.request.scope.until};

    const auto& snapshot = *opened.request.snapshot;
    if (!mayBeEmpty && std::ranges::none_of(snapshot.sources(), &Source::usable)) {
        fail("{}: nothing usable was found", join(names_, ", "));
    }
    for (const auto& remark : snapshot.remarks()) {
        tell(remark.text.text());
    }
    if (snapshot.simulated()) {
        tell("this data is simulated");
    }
    checkScope(opened.request);
    opened.request.scope.groups = scope_.racksIn(snapshot);
    return opened;
}

WindowRequest Inputs::forWindow() const {
    auto paths = existingPaths(names_);
    namesOneCase(paths);
    Settings trial;
    settings_.apply(trial);
    const auto options = reading_.get();
    return {std::move(paths), options, [this](Settings& settings) { settings_.apply(settings); },
            scope_.get(options.timeContext())};
}

} // namespace faultline::cli

#pragma once

#include "app/cli/options.h"

namespace faultline::cli {

/// Refuses a path that is not there, before any work is done.
std::vector<std::filesystem::path> existingPaths(std::span<const std::string> names);

/// If the case's records have to be derived again, shows the progress and says so.
std::unique_ptr<Workbench> openCase(const std::filesystem::path& path, Workbench::Access access);

/// Of many warnings, only a few of each kind are told, so that a common one cannot crowd out the rest.
void tellWarnings(const std::vector<Source>& sources);

/// Imports with Ctrl-C as a clean cancel, and tells of what was skipped or guessed.
std::vector<Source> importAndTell(Workbench& workbench, std::span<const std::filesystem::path> paths,
                                  const ReadOptions& options, bool quiet = false);

/// A call that fails leaves no new case behind. It must outlive the case's Workbench.
class NewCaseGuard {
public:
    explicit NewCaseGuard(std::filesystem::path path);
    NewCaseGuard(const NewCaseGuard&) = delete;
    NewCaseGuard& operator=(const NewCaseGuard&) = delete;
    ~NewCaseGuard();

    void keep() { remove_ = false; }

private:
    std::filesystem::path path_;
    bool remove_ = false;
};

/// The INPUT... of a verb that only reads, with the options that go with them.
class Inputs {
public:
    explicit Inputs(Call& call,
                    const std::string& help =
                        "One *.faultline case, or files, folders and archives; - is standard input");

    struct Opened {
        std::unique_ptr<Workbench> workbench;
        Request request;
        std::string title;
    };
    /// The one case that was named, or a temporary case with the files in it.
    /// Unless `mayBeEmpty`, it throws when nothing in them could be used.
    Opened open(bool mayBeEmpty = false) const;

    /// Throws if `output` is among the inputs, the files that their options name, or the named case's
    /// sources.
    void refuseToOverwrite(const std::filesystem::path& output) const;

    /// For a verb whose last argument is no input. Empty if there is none.
    std::string takeLast();
    std::size_t count() const { return names_.size(); }
    /// One of the inputs, with the same options.
    Inputs only(std::size_t at) const {
        auto one = *this;
        one.names_ = {names_.at(at)};
        return one;
    }
    /// For a verb that reads standard input itself. False if it was not named.
    bool takeStandardInput() { return std::erase(names_, "-") > 0; }
    /// Text of no known format is then read as a job's output.
    void expectJobOutput() { expectsJobOutput_ = true; }
    /// A case is then opened with Access::glance.
    void glance() { access_ = Workbench::Access::glance; }
    bool any() const { return !names_.empty(); }
    const SettingOptions& settings() const { return settings_; }
    ReadOptions readOptions() const { return reading_.get(); }
    /// Without the racks, whose level only the input can tell.
    Scope scope() const { return scope_.get(reading_.get().timeContext()); }
    WindowRequest forWindow() const;

private:
    std::vector<std::string> names_;
    ReadingOptions reading_;
    SettingOptions settings_;
    ScopeOptions scope_;
    bool expectsJobOutput_ = false;
    Workbench::Access access_ = Workbench::Access::read;
};

} // namespace faultline::cli

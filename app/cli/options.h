#pragma once

#include "app/cli/call.h"
#include "core/catalog/baselines.h"
#include "core/features/outliers/grade.h"
#include "core/workbench/workbench.h"

// The groups of options that several verbs share. Each declares itself on the call that it is given.
namespace faultline::cli {

/// One `--map ROLE=COLUMN`.
Assignment assignmentOption(const std::string& text);
/// Absent if `text` is empty.
std::optional<Time> timeOption(std::string_view name, const std::string& text, const TimeContext& clock);

/// How to read files: `--as`, `--map`, `--tz` and the rest.
class ReadingOptions {
public:
    explicit ReadingOptions(Call& call);
    ReadOptions get() const;
    const std::string& patternFile() const { return patternFile_; }

private:
    ReadOptions options_;
    std::string year_;
    std::string decimal_;
    std::string dates_;
    std::string patternFile_;
    std::vector<std::string> map_;
};

/// `--sku`, `--profile` and `--set`.
class SettingOptions {
public:
    explicit SettingOptions(Call& call);
    /// The profile goes over `settings`, then `--sku`, then each `--set`.
    void apply(Settings& settings) const;
    std::vector<catalog::Baseline> baselines() const { return catalog::availableBaselines(baselineFile_); }
    /// The files that the options name. One that is not given is empty.
    std::vector<std::string> files() const {
        return {baselineFile_, signatureFile_, faultFile_, outputPatternFile_, profile_};
    }

private:
    std::string sku_;
    std::string baselineFile_;
    std::string signatureFile_;
    std::string faultFile_;
    std::string outputPatternFile_;
    std::string profile_;
    std::vector<std::string> assignments_;
};

/// `--since`, `--until`, `--nodes` and `--rack`.
class ScopeOptions {
public:
    explicit ScopeOptions(Call& call);
    /// Without the racks, whose level only the input can tell.
    Scope get(const TimeContext& clock) const;
    std::vector<GroupName> racksIn(const Snapshot& snapshot) const;

private:
    std::string since_;
    std::string until_;
    std::vector<std::string> hostlists_;
    std::vector<std::string> racks_;
};

/// `--fail-on`.
class Gate {
public:
    explicit Gate(Call& call);
    int status(bool anyGhr, bool anyWarning) const;
    int status(const outliers::Result& result) const;

private:
    std::string level_;
};

} // namespace faultline::cli

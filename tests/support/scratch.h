#pragma once

#include "core/base/files.h"
#include "core/workbench/workbench.h"

namespace faultline::testing {

using Files = std::vector<std::pair<std::string, std::string>>;

/// A folder of a test's own.
class Scratch {
public:
    std::filesystem::path operator/(std::string_view name) const { return folder_.path() / name; }
    const std::filesystem::path& path() const { return folder_.path(); }
    /// Makes the folders that `name` needs.
    std::filesystem::path put(std::string_view name, std::string_view content) const;

private:
    TemporaryFolder folder_;
};

/// Files, imported into a temporary case.
class Imported {
public:
    explicit Imported(const Files& files, const ReadOptions& options = {});
    Imported(std::initializer_list<Files::value_type> files, const ReadOptions& options = {})
        : Imported(Files(files), options) {}

    /// What became of each file.
    std::vector<Source> add(const Files& files, const ReadOptions& options = {});
    /// As `faultline remove` takes the name.
    void remove(std::string_view name);

    /// Each setting is "key=value".
    Request ask(const std::vector<std::string>& settings = {}, const Scope& scope = {});
    const Snapshot& snapshot();
    /// The only source, or the one whose path ends so.
    Source source(std::string_view ending = {});
    /// Its warnings, a line each.
    std::string warnings(std::string_view ending = {});
    /// "n1:0=1.5 n1:1=? n2=3", with ? for a value that was not measured.
    std::string readings(std::string_view metric);
    /// "n1=r1 n2=r1"
    std::string places(std::string_view level);
    /// One entry of the JSON `tests`; null if there is no test with this id.
    Value test(std::string_view id, const std::vector<std::string>& settings = {}, const Scope& scope = {});

    Scratch scratch;
    Workbench workbench;
};

/// The row of a JSON test that has this subject; null if none has.
const Value& rowOf(const Value& test, std::string_view subject);
/// The entry of a JSON list whose `key` is `wanted`; null if none is.
const Value& entryOf(const Value& list, std::string_view key, std::string_view wanted);

std::filesystem::path sourceFolder();
/// A script in tests/simulators.
std::filesystem::path simulator(std::string_view name);

struct Run {
    int status = -1;
    std::string out;
    std::string err;

    Value json() const;
};
/// Runs the real program, without a display.
Run runProgram(const std::vector<std::string>& arguments, std::string_view input = {},
               const std::filesystem::path& folder = {});
Run runCommand(const std::string& program, const std::vector<std::string>& arguments,
               std::string_view input = {}, const std::filesystem::path& folder = {});
std::string programPath();

} // namespace faultline::testing

#include "app/cli/command_line.h"

#include "app/cli/memory_cap.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/version.h"

#include <algorithm>
#include <csignal>

namespace faultline::cli {
namespace {

std::string usage() {
    std::string text = "Faultline: which nodes are bad, why, and what to do.\n\n"
                       "  faultline [INPUT...]                open the window\n"
                       "  faultline VERB INPUT... [OPTION]    no window, no display needed\n\n"
                       "An INPUT is one *.faultline case, or any files, folders and archives; - is standard "
                       "input.\n\nVerbs:\n";
    for (const auto& verb : verbs) {
        text += fmt::format("  {:<15} {}\n", verb.name, verb.summary);
    }
    return text + "\n`faultline VERB --help` lists a verb's options.\n";
}

int dispatch(std::vector<std::string> arguments, Desktop& desktop) {
    const std::string first = arguments.empty() ? "" : arguments[0];
    if (first == "--help" || first == "-h" || first == "help") {
        print(usage());
        return exitDone;
    }
    if (first == "--version") {
        print(fmt::format("faultline {}\n", version()));
        return exitDone;
    }
    const auto* verb = std::ranges::find(verbs, first, &Verb::name);
    if (verb == verbs.end()) {
        std::error_code ignored;
        if (!first.empty() && !first.starts_with('-') && !std::filesystem::exists(first, ignored)) {
            fail("{}: no such verb or file; `faultline --help` lists the verbs", first);
        }
        Call call("", "Open the window", std::move(arguments), desktop);
        return runWindow(call);
    }
    Call call(verb->name, verb->summary, {arguments.begin() + 1, arguments.end()}, desktop);
    return verb->run(call);
}

} // namespace

int run(std::vector<std::string> arguments, Desktop& desktop) {
#ifdef SIGXFSZ
    // A write past the limit on a file's size then fails as on a full disk, and does not end the program.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    reuseFreedMemory();
    prepareForMemoryCap();
    try {
        return dispatch(std::move(arguments), desktop);
    } catch (const HelpShown&) {
        return exitDone;
    } catch (const std::bad_alloc&) {
        tell(outOfMemory);
        return exitError;
    } catch (const std::exception& error) {
        tell(error.what());
        return exitError;
    }
}

} // namespace faultline::cli

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::ingest {

/// A line that says which command printed the lines below it.
struct CommandLine {
    /// Without sudo and without the program's folder.
    std::string command;
    /// The node that the command examines, if a prompt or ssh names it.
    std::string host;
    /// The offsets in the text of this line and of the next one.
    std::size_t start = 0;
    std::size_t end = 0;

    std::string_view program() const { return std::string_view(command).substr(0, command.find(' ')); }
};

/// Finds prompts, "# $ COMMAND", and node tools in a title or a shell trace: "=== dmesg ===", "+ ibstat".
std::vector<CommandLine> commandsIn(std::string_view text);

} // namespace faultline::ingest

#include "core/ingest/command_lines.h"

#include "core/base/text.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/line_reader.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace command_lines {
namespace {

/// Tools whose output is about the node on which they run.
const std::string nodeTools = "nvidia-smi|rocm-smi|amd-smi|dcgmi|dmesg|journalctl|ibstat|ibstatus|iblinkinfo|"
                              "ibqueryerrors|ibnetdiscover|perfquery|mlxlink|mstlink|ipmitool|ipmi-sel|"
                              "gpu[-_]burn|nvbandwidth|nhc|hostname|uname|lspci";
const RE2 ofNode("^(?:" + nodeTools + R"()(?:\s|$))");

std::string withoutPreamble(std::string_view command) {
    static const RE2 before(R"(^(?:(?:sudo|time|env|timeout \d+\w?|\w+=\S*)\s+(?:-[nE] )?)*(?:[\w./~-]*/)?)");
    std::string bare(trim(command));
    RE2::Replace(&bare, before, "");
    return bare;
}

CommandLine typedAt(std::string_view prompt) {
    static const RE2 parts(R"((?:[^@$#>]*@([\w.-]+))?[^$#%>]*[$#%>](.*))");
    static const RE2 ssh(
        R"re(ssh(?: +(?:-[oilpJF] *\S+|-\w+))* +(?:[\w.-]+@)?([\w.-]+) +(?:-- )?['"]?(.*?)['"]?)re");
    static const RE2 srun(R"(srun(?: +-\S+)* +(?:-w ?|--nodelist=)([\w.-]+)(?: +-\S+)* +(.*))");
    static const RE2 ofAnotherNode(
        R"(^ipmi.* -[Hh] ?\S|^journalctl.* (-D|--directory|--file|-m)\b|--host\b)");
    CommandLine line;
    RE2::FullMatch(prompt, parts, &line.host, &line.command);
    line.command = withoutPreamble(line.command);
    if (std::string remote; RE2::FullMatch(line.command, ssh, &line.host, &remote) ||
                            RE2::FullMatch(line.command, srun, &line.host, &remote)) {
        line.command = withoutPreamble(remote);
    }
    if (!RE2::PartialMatch(line.command, ofNode) || RE2::PartialMatch(line.command, ofAnotherNode) ||
        line.host == "localhost") {
        line.host.clear();
    }
    return line;
}

std::optional<CommandLine> commandOn(std::string_view line) {
    if (line.starts_with("# $ ")) {
        line.remove_prefix(2);
    }
    if (isPrompt(line)) {
        return typedAt(line);
    }
    // Every comment line of every file gets here, so the cheap tests come first.
    static const RE2 mentionsTool(nodeTools);
    if (line.empty() || !contains("+-=#*>", line.substr(0, 1)) || !RE2::PartialMatch(line, mentionsTool)) {
        return std::nullopt;
    }
    static const RE2 marks(R"(^[-+=#*>]+ *(?:(?i:running|command):? +)?\[?|\]?:? *[-=#*<]*$)");
    std::string command(line);
    RE2::GlobalReplace(&command, marks, "");
    command = withoutPreamble(command);
    return RE2::PartialMatch(command, ofNode) ? std::optional(CommandLine{command}) : std::nullopt;
}

} // namespace
} // namespace command_lines

std::vector<CommandLine> commandsIn(std::string_view text) {
    std::vector<CommandLine> commands;
    for (std::size_t start = 0; start < text.size();) {
        const auto end = std::min(text.find('\n', start), text.size() - 1) + 1;
        auto line = withoutLineEnd(text.substr(start, end - start));
        const auto cleaned = contains(line, "\x1B") ? cleanedLine(line) : std::string();
        if (auto command = command_lines::commandOn(cleaned.empty() ? line : cleaned)) {
            command->start = start;
            command->end = end;
            commands.push_back(std::move(*command));
        }
        start = end;
    }
    return commands;
}

} // namespace faultline::ingest

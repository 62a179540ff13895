#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// The text that a shell, or a tool that runs a command on many nodes, adds around a program's output.
namespace faultline::ingest {

/// "[root@n1 ~]# dmesg", "ada@login:~$ sacct" or "$ cat out", with or without the command.
bool isPrompt(std::string_view line);

/// How a tool that runs a command on many nodes shows which node printed each line.
enum class Relay : std::uint8_t {
    none,
    /// "n1: " before each line, from pdsh and clush.
    prefixes,
    /// A line above each node's output: a hostlist between two rules (dshbak, clush -b), or a heading
    /// (parallel-ssh -i, Ansible, a shell loop).
    banners,
    /// "n1: " before each chunk of output, and the heading after the last chunk, from parallel-ssh -P.
    pieces,
    /// "3: " before each line, from srun -l. A task names its node by printing it on a line of its own.
    tasks
};

/// The "n1" of "n1: output"; empty if the line has no such prefix.
std::string_view relayPrefixOf(std::string_view line);

/// Whether the line is a message of pdsh, clush, srun or Ansible itself, and not a node's output.
bool isRelaysRemark(std::string_view line);

/// The 3 of " 3: output".
std::optional<int> taskOf(std::string_view line);

/// Whether `later` is the heading with which parallel-ssh -P ends the output that `first` began.
bool endsPiece(std::string_view first, std::string_view later);

/// Detects the kind of host labels from a file's first lines.
Relay relayOf(std::span<const std::string> lines);

/// Removes host labels from lines, which must come in order, and tracks which node printed each.
class RelayReader {
public:
    explicit RelayReader(Relay relay = Relay::none) : relay_(relay) {}

    Relay relay() const { return relay_; }
    /// Removes the line's prefix. False for a banner or a heading, which is not a node's output.
    bool take(std::string_view& line);
    /// The host of the last line, or under a banner perhaps a hostlist. Empty if none is named.
    const std::string& hosts() const { return hosts_; }
    bool namesSeveral() const { return hosts_.find_first_of("[,") != std::string::npos; }

    /// The task of the last line; absent unless the labels are srun's.
    std::optional<int> task() const { return task_; }
    /// The error that the last heading reports for its node; empty if there is none.
    const std::string& failure() const { return failure_; }

private:
    bool takeHeading(std::string_view line);
    bool takePiece(std::string_view& line);
    bool takeTask(std::string_view& line);

    enum class Place : std::uint8_t { output, afterRule, afterHosts };

    Relay relay_;
    Place place_ = Place::output;
    std::string hosts_;
    std::string announced_;
    std::string failure_;
    /// Whether the text starts with a title that names a node. If not, a later such line may be a tool's own.
    std::optional<bool> hasTitles_;
    std::optional<int> task_;
    std::map<int, std::string> hostsOfTasks_;
};

} // namespace faultline::ingest

#pragma once

#include "core/cluster/labels.h"
#include "core/ingest/format.h"

// The readers of what `kubectl get -o json` prints, one for each kind of object.
namespace faultline::ingest::kubernetes {

struct Object {
    Value value;
    std::string_view text;
    LineNumber line = 0;

    const Value& operator[](std::string_view key) const { return value[key]; }
    std::string name() const { return value["metadata"]["name"].text(); }
    /// The line of the last of these strings, each of which is looked for after the one before. The object's
    /// first line if one is not there.
    LineNumber lineOf(std::initializer_list<std::string_view> strings) const;
    /// The same, for the line where the record that holds the last string opens.
    LineNumber lineOfRecordWith(std::initializer_list<std::string_view> strings) const;
};

/// Absent for null, and for the start of 1970, which stands for "never".
std::optional<Time> timeIn(const Value& value);
/// The entry of a list of conditions that has this type; null if none has.
const Value& conditionOf(const Object& object, std::string_view type);

/// The resources under which device plugins offer whole GPUs.
inline constexpr std::array<std::string_view, 2> gpuResources = {"nvidia.com/gpu", "amd.com/gpu"};
/// Of "8", "1500m" or "1k".
std::optional<double> amountIn(const Value& quantity);

/// When nodes left service and came back. Both the nodes and the events tell of that.
class NodeChanges {
public:
    /// A change with `isReturn` ends the last one of its kind.
    void add(Downtime change) { changes_.push_back(std::move(change)); }
    void finish(Records& records);

private:
    std::vector<Downtime> changes_;
};

class NodeReader {
public:
    NodeReader(Parse& file, NodeChanges& changes) : file_(&file), changes_(&changes) {}

    void add(const Object& object);
    /// Compares the nodes' GPUs with those of like nodes.
    void finish();

private:
    struct Listed;
    /// The GPUs of one node, and the position of their check among the file's.
    struct Gpus {
        std::size_t check = 0;
        double count = 0;
    };

    void addNames(const Listed& listed);
    void addPlaces(const Listed& listed);
    void addReadiness(const Listed& listed);
    void addCordon(const Listed& listed);
    void addConditions(const Listed& listed);
    void addGpus(const Listed& listed);
    CheckResult& addCheck(const Listed& listed, std::string_view check, LineNumber line);

    Parse* file_;
    NodeChanges* changes_;
    /// By the model of the machine and of its GPUs.
    std::map<std::string, std::vector<Gpus>> alike_;
};

/// Adds the pod, and a job for its last run and for the run before a restart.
void readPod(Parse& file, const Object& object);

class EventReader {
public:
    EventReader(Parse& file, NodeChanges& changes) : file_(&file), changes_(&changes) {}

    void add(const Object& object);
    /// Adds the events as a section of the file, which is read as a log.
    void finish();

private:
    Parse* file_;
    NodeChanges* changes_;
    LabelledLineWriter writer_;
    std::multimap<Time, std::string> lines_;
};

} // namespace faultline::ingest::kubernetes

#pragma once

#include "core/ingest/fabric/subnet_builder.h"

namespace faultline::ingest::fabric {

/// Reads the lines of one of the tools that walk a subnet. A file may hold several runs of each.
class SubnetReader {
public:
    explicit SubnetReader(Parse& file) : file_(&file) {}
    virtual ~SubnetReader() = default;

    /// False if the line, which is trimmed, is not this tool's.
    virtual bool read(std::string_view text, LineNumber line) = 0;
    /// Ends the run that is being read, if there is one.
    void endRun();
    /// Dates the runs that follow.
    void startAt(std::optional<Time> time);

protected:
    Parse& file() const { return *file_; }
    bool isInRun() const { return run_.has_value(); }
    /// The run that is being read. It starts on this line if there is none.
    SubnetBuilder& run(Listing::Tool tool, LineNumber line);

private:
    /// Decides whether the run is whole, and tells the user if not.
    virtual void conclude(SubnetBuilder& run) = 0;

    Parse* file_;
    std::optional<Time> time_;
    std::optional<SubnetBuilder> run_;
};

std::unique_ptr<SubnetReader> ibnetdiscoverReader(Parse& file);
std::unique_ptr<SubnetReader> iblinkinfoReader(Parse& file);
std::unique_ptr<SubnetReader> ibqueryerrorsReader(Parse& file);

/// The parser of all three formats, since a script often sends them to one file.
void parseSubnets(Parse& file);

} // namespace faultline::ingest::fabric

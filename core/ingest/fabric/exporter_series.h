#pragma once

#include "core/ingest/fabric/subnet_builder.h"

namespace faultline::ingest::fabric {

/// The series of the exporters that query a whole fabric from one host: treydock's infiniband_exporter and
/// guilbaults' infiniband-exporter. They are of the ports that their labels name, and not of that host.
class ExporterSeries {
public:
    using Labels = std::map<std::string, std::string, std::less<>>;

    explicit ExporterSeries(Parse& file) : file_(&file) {}

    static bool isOwn(std::string_view metric, const Labels& labels);
    void add(std::string_view metric, const Labels& labels, const Samples& samples, LineNumber line);
    void finish();

private:
    /// Absent without a GUID.
    std::optional<Listing::Port> portOf(const Labels& labels, const std::array<std::string_view, 4>& names,
                                        std::optional<Kind> kind, LineNumber line);

    Parse* file_;
    std::optional<SubnetBuilder> run_;
    /// A scrape gives one sample of each series, and a file may hold many.
    std::map<std::pair<Listing::Port, PortCounter>, std::pair<Samples, LineNumber>> series_;
};

} // namespace faultline::ingest::fabric

#include "core/store/log_tables.h"

#include "core/store/log_packing.h"

namespace faultline::store {

void readLogFiles(Database& database, RecordBuilder& out) {
    for (auto row = database.query("SELECT * FROM log "
                                   "WHERE source_id IN (SELECT id FROM published_source) ORDER BY source_id");
         row.step();) {
        LogFile log{row.get<SourceId>(0), {}, row.get<int>(1), row.maybe<Time>(2), row.maybe<Time>(3)};
        const auto hosts = unpackNames(row.view(4));
        if (!hosts) {
            database.refuseDamaged("the stored hosts of a log are damaged");
        }
        for (const auto& host : *hosts) {
            log.hosts.push_back(host.empty() ? noNode : out.node(host));
        }
        out.records.logs.push_back(std::move(log));
    }
}

} // namespace faultline::store

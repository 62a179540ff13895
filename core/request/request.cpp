#include "core/request/request.h"

#include "core/catalog/signatures.h"
#include "core/cluster/case_settings.h"
#include "core/logstore/loading.h"
#include "core/store/case_file.h"

namespace faultline {

Request Request::watchedBy(Progress& watcher) const {
    auto watched = *this;
    watched.progress = &watcher;
    return watched;
}

Request Request::within(Scope other) const {
    auto changed = *this;
    changed.scope = std::move(other);
    return changed;
}

bool Request::hasLogs() const {
    return documents->file().hasLogs();
}

std::shared_ptr<const Log> Request::log() const {
    const auto read = settings.only({&setting::signatures, &setting::clockShift, &setting::bootTime});
    return cache->get<loadLog>({}, read, [&] { return loadLog(documents->file(), snapshot, read); });
}

std::shared_ptr<const logs::Hits> Request::search(const TextQuery& query, const HitsSoFar& soFar) const {
    if (query.text.empty()) {
        return nullptr;
    }
    const auto all = log();
    return cache->get<searchLog>({}, std::pair(all, query), [&] { return searchLog(documents->file(), *all, query, *progress, soFar); });
}

Samples Request::samples(const Sensor& sensor) const {
    return documents->file().samples(sensor);
}

} // namespace faultline

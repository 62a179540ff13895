#include "core/request/request.h"

#include "core/catalog/signatures.h"
#include "core/cluster/case_settings.h"
#include "core/logstore/clocks.h"
#include "core/logstore/loading.h"
#include "core/store/case_file.h"

#include <algorithm>

namespace faultline {
namespace {

Settings settingsOfLog(const Request& request) {
    return request.settings.only({&setting::signatures, &setting::clockShift, &setting::bootTime});
}

Log loadPart(const Request& request, const LogPart& part) {
    const auto read = settingsOfLog(request);
    // Reading the signatures takes longer than all the rest of a small case without logs.
    const auto signatures =
        request.snapshot->records().logs.empty()
            ? nullptr
            : std::make_shared<const std::vector<Signature>>(catalog::availableSignatures(read));
    return loadLog(request.documents->file(), request.snapshot, ClockSettings(read), signatures, part);
}

} // namespace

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

std::string_view Request::slotOfScope() const {
    return scope == Scope() ? "" : (scope == judged ? "judged" : "selection");
}

DocumentPtr Request::document(std::string_view key) const {
    static const auto absent = std::make_shared<const Value>();
    return std::ranges::count(ignored, key) > 0 ? absent : documents->read(key);
}

Samples Request::samples(const Sensor& sensor) const {
    return documents->file().samples(sensor);
}

std::shared_ptr<const Log> logFor(const Request& request) {
    return request.cache->get<loadLog>({}, settingsOfLog(request), [&] { return loadPart(request, {}); });
}

std::shared_ptr<const Log> logPartFor(const Request& request, const LogPart& part) {
    return std::make_shared<const Log>(loadPart(request, part));
}

} // namespace faultline

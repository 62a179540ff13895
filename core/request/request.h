#pragma once

#include "core/base/progress.h"
#include "core/cluster/scope.h"
#include "core/cluster/settings.h"
#include "core/cluster/snapshot.h"
#include "core/logstore/log.h"
#include "core/request/cache.h"
#include "core/request/documents.h"

#include <tuple>

namespace faultline {

/// What an analysis is a function of, and its way to the case. `Workbench::ask` makes one, and it may outlive
/// the workbench. No cached result may hold a request, since the request holds the cache.
struct Request {
    std::shared_ptr<const Snapshot> snapshot;
    Scope scope;
    Settings settings;
    /// Only the Logs page and its chapter follow it.
    LineFilter lines = {};
    /// The times of the evidence that verdicts rest on. The user sets them apart from the scope.
    Scope judged = {};
    /// The results for this snapshot.
    std::shared_ptr<Cache> cache = nullptr;
    std::shared_ptr<Documents> documents = nullptr;
    /// The keys of the documents that are read as if the case lacked them.
    std::vector<std::string_view> ignored = {};
    /// Cancelling it ends the analysis, before the next stage at the latest.
    Progress* progress = &Progress::unwatched();

    Request watchedBy(Progress& watcher) const;
    Request within(Scope other) const;
    /// Of all the evidence that verdicts rest on, whatever is selected.
    Request ofAllJudged() const { return within(judged); }

    /// `stage(arguments...)`, worked out only if the arguments differ from last time. A stage is a pure
    /// function, and may take a Progress after its arguments.
    template <auto stage, typename... Arguments>
    auto cached(const Arguments&... arguments) const {
        return cachedIn<stage>({}, arguments...);
    }

    /// For a stage that follows the scope. Verdicts ask about all the evidence while pages ask about the
    /// selection, so each keeps its own result.
    template <auto stage, typename... Arguments>
    auto cachedByScope(const Arguments&... arguments) const {
        return cachedIn<stage>(slotOfScope(), arguments...);
    }

    template <auto stage, typename... Arguments>
    auto cachedIn(std::string_view slot, const Arguments&... arguments) const {
        return cache->get<stage>(slot, std::tuple(arguments...), [&] {
            progress->throwIfCancelled();
            if constexpr (std::is_invocable_v<decltype(stage), const Arguments&..., Progress&>) {
                return stage(arguments..., *progress);
            } else {
                return stage(arguments...);
            }
        });
    }

    std::string_view slotOfScope() const;

    /// The same pointer until the document changes, so that it can be an argument of a stage.
    DocumentPtr document(std::string_view key) const;
    Samples samples(const Sensor& sensor) const;
};

/// All the lines of the case's logs, whatever the scope.
std::shared_ptr<const Log> logFor(const Request& request);
/// For one question about few lines, which then need not wait for all. It is not cached.
std::shared_ptr<const Log> logPartFor(const Request& request, const LogPart& part);

} // namespace faultline

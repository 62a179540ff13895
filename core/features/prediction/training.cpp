#include "core/features/prediction/training.h"

#include "core/base/ranges.h"
#include "core/cluster/hostlist.h"
#include "core/features/prediction/backtest.h"
#include "core/features/prediction/candidates.h"
#include "core/features/prediction/rewording.h"
#include "core/features/prediction/settings.h"

#include <map>
#include <set>

namespace faultline::prediction {
namespace {

/// The nodes that log but run no job or, failing that, are in no rack. They must be a quarter at most.
std::vector<NodeId> likelyServices(const failures::Activity& activity) {
    std::vector<NodeId> jobless;
    std::vector<NodeId> unplaced;
    std::size_t heard = 0;
    for (std::size_t at = 0; at < activity.cadences.size(); ++at) {
        const auto node = idAt<NodeId>(at);
        if (activity.cadence(node).rows.empty()) {
            continue;
        }
        ++heard;
        if (activity.jobs.of(node).empty()) {
            jobless.push_back(node);
        }
        if (!activity.snapshot->topology().rackOf(node)) {
            unplaced.push_back(node);
        }
    }
    const auto areRare = [&](const std::vector<NodeId>& nodes) { return nodes.size() * 4 <= heard; };
    return areRare(jobless) ? jobless : (areRare(unplaced) ? unplaced : std::vector<NodeId>());
}

std::vector<Service> findServices(const failures::Outages& outages, const Settings& settings) {
    const auto& snapshot = outages.snapshot();
    std::map<NodeId, std::set<NodeId>> clientsOf;
    if (const auto named = settings.text(setting::serviceNodes); named.empty()) {
        std::ranges::for_each(likelyServices(*outages.activity), [&](NodeId node) { clientsOf[node]; });
    } else {
        for (const auto& name : expandHostlist(named)) {
            if (const auto node = snapshot.findNode(name)) {
                clientsOf[*node];
            }
        }
    }
    for (const auto& event : outages.events) {
        for (const auto at : event.outages) {
            if (event.origin && at != *event.origin) {
                clientsOf[outages.all[*event.origin].node].insert(outages.all[at].node);
            }
        }
    }
    return mapped(clientsOf, [&](const auto& entry) {
        const auto& [node, clients] = entry;
        return Service{snapshot.name(node), snapshot.names(std::vector(clients.begin(), clients.end()))};
    });
}

} // namespace

std::vector<NodeId> servicesIn(const Snapshot& snapshot, const Model& model) {
    return mappedIfPresent(model.services, [&](const Service& each) { return snapshot.findNode(each.node); });
}

Training train(const History& history, const Period& period, const Settings& settings, Progress& progress) {
    auto past = history.pastOf(period, settings);
    const AlarmClassifier classifier(past.outages, settings);
    Training training{{period, classifier.failures().size()}};
    training.done = static_cast<double>(training.model.failures) >= settings.number(setting::leastFailures);
    if (!training.done) {
        return training;
    }
    separateWordings(past, classifier);
    training.model.services = findServices(*past.outages, settings);
    const auto services = servicesIn(past.outages->snapshot(), training.model);

    std::vector<Chain> ofTopics;
    std::vector<Chain> byFrequency;
    const auto learnFrom = [&](std::span<const NodeId> nodes) {
        progress.throwIfCancelled();
        const auto data = gatherTrainingData(past, classifier, nodes);
        progress.throwIfCancelled();
        auto topics = findTopics(data, static_cast<std::size_t>(settings.number(setting::topicCount)));
        append(ofTopics, candidatesOfTopics(data, topics));
        append(byFrequency, candidatesByFrequency(data));
        return topics;
    };
    training.topics = learnFrom({});
    if (!services.empty()) {
        learnFrom(services);
    }
    progress.throwIfCancelled();
    const double leastPrecision = settings.number(setting::leastPrecision);
    training.model.chains = backtest(std::move(ofTopics), past.lines, classifier, services, leastPrecision);
    training.byFrequency = backtest(std::move(byFrequency), past.lines, classifier, services, leastPrecision);
    return training;
}

} // namespace faultline::prediction

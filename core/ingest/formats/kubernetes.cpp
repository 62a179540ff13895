// kubectl get nodes,pods,events -o json: a list, the API server's own answer, or single objects.
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_document.h"
#include "core/ingest/json_items.h"
#include "core/ingest/kubernetes/objects.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace kubernetes {
namespace {

bool listsNothing(std::string_view text) {
    static const RE2 none(R"re("items"\s*:\s*\[\s*\])re");
    static const RE2 list(R"re("kind"\s*:\s*"(?:Node|Pod|Event)?List")re");
    return text.size() < 1024 && RE2::PartialMatch(text, none) && RE2::PartialMatch(text, list);
}

bool detect(const Sample& sample) {
    static const RE2 kind(R"re("kind"\s*:\s*"(?:Node|Pod|Event)(?:List)?")re");
    static const RE2 version(R"re("apiVersion"\s*:\s*"(?:events\.k8s\.io/)?v1")re");
    const auto text = trim(sample.text());
    return text.starts_with('{') && contains(text, "\"apiVersion\"") && !contains(text, "\"auditID\"") &&
           (RE2::PartialMatch(text, kind) || listsNothing(text)) && RE2::PartialMatch(text, version);
}

/// A pod's environment often holds tokens, under any name, and `kubectl apply` copies it into an annotation.
/// The list may also hold Secrets and ConfigMaps.
void blankSecrets(std::string& text) {
    static const RE2 applied(
        R"re(("kubectl\.kubernetes\.io/last-applied-configuration"\s*:\s*")(?:[^"\\]|\\.)*)re", RE2::Latin1);
    RE2::GlobalReplace(&text, applied, R"(\1)");
    for (const auto* key : {"env", "data", "stringData", "binaryData"}) {
        blankKey(text, key);
    }
}

/// The items of the API server's own lists do not state their kind.
std::string kindOf(const Object& object) {
    if (!object["kind"].isNull()) {
        return object["kind"].text();
    }
    if (!object["involvedObject"].isNull() || !object["regarding"].isNull()) {
        return "Event";
    }
    if (!object["spec"]["containers"].isNull()) {
        return "Pod";
    }
    return object["status"]["nodeInfo"].isNull() ? "" : "Node";
}

void parse(Parse& file) {
    NodeChanges changes;
    NodeReader nodes(file, changes);
    EventReader events(file, changes);
    const bool isList = std::ranges::count(keysOfJson(trim(file.sample().text())).outer, "items") > 0;
    JsonItems items([&](const std::string& /*key*/, LineNumber line, std::string_view text) {
        file.skipOnError(line, [&] {
            const Object object{parseJson(text), text, line};
            if (const auto kind = kindOf(object); kind == "Node") {
                nodes.add(object);
            } else if (kind == "Pod") {
                readPod(file, object);
            } else if (kind == "Event") {
                events.add(object);
            }
        });
    });
    items.feed(isList ? "" : "[");
    while (const auto line = file.lines().next()) {
        items.feed(line->text);
        items.feed("\n");
    }
    items.feed(isList ? "" : "]");
    if (!items.isWhole()) {
        file.skip(file.lines().count(), "the JSON is cut short; the objects before this were read");
    }
    nodes.finish();
    events.finish();
    changes.finish(file.records);
}

} // namespace
} // namespace kubernetes

const Format kubernetesFormat{"kubernetes", "Kubernetes's nodes, pods and events", kubernetes::detect,
                              kubernetes::parse, kubernetes::blankSecrets};

} // namespace faultline::ingest

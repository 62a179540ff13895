#include "core/catalog/faults.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/shell.h"
#include "core/base/text.h"
#include "core/catalog/illnesses.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/catalog/xids.h"
#include "core/cluster/case_settings.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

constexpr std::array<Term, 8> classTerms = {{{"worn_out", "Worn out"},
                                             {"unusable", "Unusable"},
                                             {"failed_test", "Failed test"},
                                             {"down", "Down"},
                                             {"doubt", "Doubt"},
                                             {"warning", "Warning"},
                                             {"configuration", "Configuration"},
                                             {"application", "Application"}}};

/// The keys of one table of the file.
using FaultKeys = std::map<std::string, Value, std::less<>>;

/// All the faults.toml files, merged so that each overrides the one before.
struct FaultFiles {
    FaultKeys site;
    std::map<std::string, FaultKeys> classes;
    std::map<std::string, FaultKeys> tests;
    std::map<std::string, FaultKeys> faults;
    std::set<std::string, std::less<>> onlyInXidCatalogue;

    void read(std::string_view text, std::string_view origin) {
        const auto document = parseToml(text, origin);
        const auto merge = [](FaultKeys& into, const Value& table, std::string_view known) {
            if (!table.isNull() && table.as<Value::Record>() == nullptr) {
                fail("'{}' must be a table, with some of the keys {}", table.text(), known);
            }
            refuseUnknownKeys(table, known);
            std::ranges::for_each(table.fields(),
                                  [&](const auto& field) { into[field.first] = field.second; });
        };
        try {
            refuseUnknownKeys(document, "site classes tests faults");
            merge(site, document["site"], "provider category_prefix drain exclude");
            refuseUnknownKeys(document["classes"], "worn_out unusable failed_test doubt down warning "
                                                   "configuration application");
            for (const auto& [key, entry] : document["classes"].fields()) {
                merge(classes[key], entry, "closed_by");
            }
            for (const auto& [key, entry] : document["tests"].fields()) {
                merge(tests[key], entry, "title command");
            }
            for (const auto& [id, entry] : document["faults"].fields()) {
                onlyInXidCatalogue.erase(id);
                merge(faults[id], entry,
                      "like title class remedy advice test closed_by dcgm_level wears_out counts_once "
                      "may_crash category");
            }
        } catch (const Error& error) {
            fail("{}: {}", origin, error.what());
        }
    }

    /// A test that needs sbatch, or a script in Slurm's folder, is left without a command.
    void useKubernetes() {
        static const RE2 byPdsh(R"(pdsh -w \{hostlist\} (.*) > \{output\})");
        const auto commands = parseToml(resource("kubernetes-commands.toml"), "the commands of Kubernetes");
        site["drain"] = commands["drain"];
        site["exclude"] = commands["exclude"];
        faults["outage"]["test"] = "nodes";
        for (auto& [key, keys] : tests) {
            const auto command = keys["command"].text();
            if (std::string remote; containsAny(command, {"sbatch", "/etc/slurm/"})) {
                keys["command"] = "";
            } else if (RE2::FullMatch(command, byPdsh, &remote)) {
                const auto quoted = shellQuoted(join(splitShellWords(remote), " "));
                keys["command"] =
                    fillTemplate(commands["on_nodes"].text(), std::array{Filling{"{command}", quoted}});
            }
        }
    }

    /// The fault's own value for a key, or else that of the fault that its `like` names.
    Value find(std::string id, std::string_view key) const {
        for (std::size_t step = 0; step <= faults.size(); ++step) {
            const auto entry = faults.find(id);
            if (entry == faults.end()) {
                fail("there is no fault '{}' for it to be like", id);
            }
            const auto& keys = entry->second;
            if (const auto own = keys.find(key); own != keys.end()) {
                return own->second;
            }
            if (!keys.contains("like")) {
                return {};
            }
            id = keys.at("like").text();
        }
        fail("its `like` leads back to itself");
    }
};

FaultFiles faultsOfIllnesses() {
    FaultFiles files;
    for (const auto& illness : illnesses()) {
        files.faults[illness.key] = {
            {"title", illness.title}, {"advice", illness.remedy}, {"class", "failed_test"}};
        files.faults[errorFaultOf(illness.key)] = {{"like", illness.key}, {"class", "doubt"}};
        files.faults[warningFaultOf(illness.key)] = {{"like", illness.key}, {"class", "warning"}};
    }
    return files;
}

constexpr std::array<std::pair<std::string_view, bool Fault::Closers::*>, 4> closerWords = {
    {{"work", &Fault::Closers::work},
     {"quiet", &Fault::Closers::quiet},
     {"age", &Fault::Closers::age},
     {"life", &Fault::Closers::life}}};

Fault::Closers closersFrom(const Value& list, const Faults& faults) {
    if (list.as<Value::List>() == nullptr) {
        fail("closed_by must be a list");
    }
    Fault::Closers closers;
    for (const auto& item : list.items()) {
        const auto word = item.text();
        if (const auto* known =
                std::ranges::find(closerWords, word, [](const auto& each) { return each.first; });
            known != closerWords.end()) {
            closers.*(known->second) = true;
        } else {
            closers.tests.push_back(faults.test(word).key);
        }
    }
    return closers;
}

Fault faultFrom(const std::string& id, const FaultFiles& files, const Faults& faults) {
    const auto text = [&](std::string_view key, std::string_view fallback = {}) {
        const auto value = files.find(id, key);
        return value.isNull() ? std::string(fallback) : value.text();
    };
    const auto className = text("class");
    const auto* faultClass = std::ranges::find(classTerms, className, &Term::key);
    if (faultClass == classTerms.end()) {
        fail("its class must be worn_out, unusable, failed_test, doubt, down, warning, configuration or "
             "application, not '{}'",
             className);
    }
    const auto remedy = text("remedy", "fix_configuration");
    if (std::ranges::count(words("reset_gpu reboot fix_configuration replace"), remedy) == 0) {
        fail("its remedy must be reset_gpu, reboot, fix_configuration or replace, not '{}'", remedy);
    }
    const auto dcgmLevel = text("dcgm_level", "2");
    if (std::ranges::count(words("2 3 4"), dcgmLevel) == 0) {
        fail("its dcgm_level must be 2, 3 or 4, not '{}'", dcgmLevel);
    }
    // `closed_by` belongs to a class, so a fault that sets its own class does not inherit it through `like`.
    const auto& own = files.faults.at(id);
    const auto closers =
        own.contains("class") && !own.contains("closed_by") ? Value() : files.find(id, "closed_by");
    return {.id = id,
            .title = text("title", id),
            .faultClass = idAt<FaultClass>(static_cast<std::size_t>(faultClass - classTerms.begin())),
            .remedy = remedy,
            .advice = text("advice", otherIllness().remedy),
            .test = &faults.test(text("test", "health")),
            .closedBy =
                closersFrom(closers.isNull() ? files.classes.at(className).at("closed_by") : closers, faults),
            .dcgmLevel = dcgmLevel[0] - '0',
            .wearsOut = text("wears_out") == "true",
            .countsOnce = text("counts_once") == "true",
            .mayCrash = text("may_crash") == "true",
            .category = files.site.at("category_prefix").text() + text("category", "HpcGenericFailure")};
}

} // namespace

Term termOf(FaultClass faultClass) {
    return classTerms.at(indexOf(faultClass));
}

std::string errorFaultOf(std::string_view illness) {
    return std::string(illness) + "_error";
}

std::string warningFaultOf(std::string_view illness) {
    return std::string(illness) + "_warning";
}

Faults::Faults(std::span<const std::pair<std::string, std::string>> changes, bool onKubernetes) {
    static const auto builtIn = [] {
        auto files = faultsOfIllnesses();
        for (const auto& [signature, like] : xids()) {
            files.faults[signature.id] = {{"like", like}, {"title", signature.title}};
            files.onlyInXidCatalogue.insert(signature.id);
        }
        files.read(resource("faults.toml"), "the built-in faults");
        for (const auto name : resourcesIn("faults/")) {
            files.read(resource(name), std::string(name));
        }
        return files;
    }();
    auto files = builtIn;
    if (onKubernetes) {
        files.useKubernetes();
    }
    std::vector<std::string> origins;
    for (const auto& [text, origin] : changes) {
        if (!text.empty()) {
            files.read(text, origin);
            origins.push_back(origin);
        }
    }
    const auto provider = files.site["provider"].text();
    if (provider != "auto" && provider != "azure" && provider != "none") {
        fail("{}: provider must be auto, azure or none, not '{}'", join(origins, " and "), provider);
    }
    onlyInXidCatalogue_ = files.onlyInXidCatalogue;
    reportsToAzure = provider != "none";
    siteIsAzure = provider == "azure";
    drainCommand = files.site["drain"].text();
    excludeCommand = files.site["exclude"].text();
    for (auto& [key, keys] : files.tests) {
        tests_[key] = {key, keys.try_emplace("title", key).first->second.text(), keys["command"].text()};
    }
    for (const auto& entry : files.faults) {
        try {
            faults_[entry.first] = faultFrom(entry.first, files, *this);
        } catch (const Error& error) {
            fail("{}: fault '{}': {}", join(origins, " and "), entry.first, error.what());
        }
    }
}

const Fault* Faults::find(std::string_view id) const {
    const auto found = faults_.find(namesXid(id) && !faults_.contains(id) ? otherXid : id);
    return found == faults_.end() ? nullptr : &found->second;
}

const Fault* Faults::ofSignatureId(std::string_view id) const {
    // A signature may happen to have the id of an illness, whose own fault is a failed check.
    return faults_.contains(id) && findIllness(id) == nullptr && !onlyInXidCatalogue_.contains(id) ? find(id)
                                                                                                   : nullptr;
}

const Fault& Faults::at(std::string_view id) const {
    const auto* fault = find(id);
    if (fault == nullptr) {
        fail("there is no fault '{}': `faultline faults` lists them", id);
    }
    return *fault;
}

const Retest& Faults::test(std::string_view key) const {
    const auto found = tests_.find(key);
    if (found == tests_.end()) {
        fail("there is no test '{}': add it under [tests]", key);
    }
    return found->second;
}

std::shared_ptr<const Faults> availableFaults(const Settings& settings, bool onKubernetes) {
    const auto userFile = userFolder() / "faults.toml";
    const std::array<std::pair<std::string, std::string>, 2> changes = {
        {{textIfAny(userFile), userFile.string()},
         {settings.text(setting::ownFaults), std::string(setting::ownFaults.key)}}};
    if (changes[0].first.empty() && changes[1].first.empty() && !onKubernetes) {
        // Cached, since building hundreds of faults takes longer than the verdicts of a small case.
        static const auto unchanged = std::make_shared<const Faults>(changes);
        return unchanged;
    }
    return std::make_shared<const Faults>(changes, onKubernetes);
}

void chooseFaults(Settings& settings, const std::filesystem::path& file) {
    const std::array<std::pair<std::string, std::string>, 1> change = {{{readFile(file), file.string()}}};
    const Faults checked(change);
    settings.set(setting::ownFaults, change[0].first);
}

Table faultTable(const Faults& faults) {
    std::vector<Value::List> rows;
    for (const auto& [id, fault] : faults.all()) {
        Value::List closers{fault.test->key};
        std::ranges::copy_if(fault.closedBy.tests, std::back_inserter(closers),
                             [own = fault.test](const std::string& key) { return key != own->key; });
        for (const auto& [word, isSet] : closerWords) {
            if (fault.closedBy.*isSet) {
                closers.emplace_back(word);
            }
        }
        rows.push_back({id, fault.title, termOf(fault.faultClass), fault.remedy, std::move(closers),
                        fault.advice, fault.test->key, fault.test->command, fault.category, fault.wearsOut,
                        fault.countsOnce, fault.mayCrash});
    }
    auto table = tableOf("Faults",
                         {{"fault", "Fault"},
                          {"title", "Title"},
                          {"class", "Class"},
                          {"remedy_kind", "Remedy"},
                          {"closed_by", "Closed by"},
                          {"advice", "Advice"},
                          {"test", "Test"},
                          {"command", "Command"},
                          {"category", "Category"},
                          {"wears_out", "Wears out"},
                          {"counts_once", "Counts once"},
                          {"may_crash", "May crash"}},
                         std::move(rows));
    constexpr std::size_t forPeople = 5;
    for (auto& column : std::span(table.columns).subspan(forPeople)) {
        column.audience = Audience::programs;
    }
    return table;
}

} // namespace faultline::catalog

#include "core/catalog/illnesses.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"

#include <re2/re2.h>

#include <algorithm>
#include <deque>

namespace faultline::catalog {

std::span<const Illness> illnesses() {
    static const auto all = [] {
        const auto document = parseToml(resource("illnesses.toml"), "the built-in illnesses");
        return mapped(document["illness"].items(), [](const Value& entry) {
            return Illness{entry["key"].text(),
                           entry["title"].text(),
                           entry["short"].text(),
                           entry["remedy"].text(),
                           !entry["eats_jobs"].isNull(),
                           mapped(entry["components"].items(), [](const Value& name) { return name.text(); }),
                           entry["words"].text()};
        });
    }();
    return all;
}

const Illness* findIllness(std::string_view key) {
    const auto found = std::ranges::find(illnesses(), key, &Illness::key);
    return found == illnesses().end() ? nullptr : &*found;
}

const Illness& otherIllness() {
    return illnesses().back();
}

const Illness* illnessInWords(std::string_view text) {
    static const auto patterns = [] {
        std::deque<RE2> list;
        std::ranges::for_each(illnesses(),
                              [&](const Illness& illness) { list.emplace_back("(?i)" + illness.words); });
        return list;
    }();
    for (std::size_t at = 0; at < patterns.size(); ++at) {
        if (!illnesses()[at].words.empty() && RE2::PartialMatch(text, patterns[at])) {
            return &illnesses()[at];
        }
    }
    return nullptr;
}

const Illness& illnessOf(const Signature& signature) {
    if (const auto* named = findIllness(signature.illness)) {
        return *named;
    }
    const auto found = std::ranges::find_if(illnesses(), [&](const Illness& illness) {
        return std::ranges::count(illness.components, signature.component) > 0;
    });
    return found == illnesses().end() ? otherIllness() : *found;
}

void checkIllness(std::string_view key) {
    if (!key.empty() && findIllness(key) == nullptr) {
        const auto keys = mapped(illnesses(), &Illness::key);
        fail("illness must be one of {}, not '{}'", join(keys, ", "), key);
    }
}

} // namespace faultline::catalog

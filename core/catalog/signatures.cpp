#include "core/catalog/signatures.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/illnesses.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/catalog/xids.h"
#include "core/cluster/case_settings.h"
#include "core/logstore/signature_matcher.h"
#include "core/logstore/templates/shape.h"

#include <algorithm>
#include <unordered_set>

namespace faultline::catalog {
namespace {

Signature::Repeats repeatsFrom(const Value& table) {
    constexpr double most = 1e6;
    if (table.isNull()) {
        return {};
    }
    refuseUnknownKeys(table, "lines hours fault");
    const auto lines = table["lines"].number().value_or(0);
    const auto hours = table["hours"].number().value_or(0);
    const bool areInRange = lines >= 2 && lines <= most && hours > 0 && hours <= most;
    if (!areInRange || table["fault"].text().empty()) {
        fail("repeats needs two lines or more, some hours and a fault: {{ lines = 5, hours = 24, fault = "
             "\"ID\" }}");
    }
    return {static_cast<std::size_t>(lines), hours, table["fault"].text()};
}

void checkExamples(const Signature& signature) {
    if (signature.examples.empty()) {
        return;
    }
    const SignatureMatcher matcher({&signature, 1});
    for (const auto& example : signature.examples) {
        const auto shape = templates::shapeOfLine(example.substr(0, example.find('\n')));
        if (matcher.candidates(shape).empty()) {
            fail(
                "its pattern does not match its example, which it sees with 0 for every number: {}. To match "
                "a range of numbers, put it in a named capture: (?P<name>...)",
                templates::specimenOf(shape));
        }
        if (!matcher.matchExample(example)) {
            fail("its example does not pass its pattern, `where` or `followed_by`: {}", example);
        }
    }
}

std::vector<Signature> readSignatures(std::string_view text, std::string_view origin, bool trusted) {
    const auto document = parseToml(text, origin);
    std::vector<Signature> signatures;
    for (const auto& entry : document["signature"].items()) {
        try {
            signatures.push_back(signatureFrom(entry));
            if (!trusted) {
                checkPatterns(signatures.back());
                checkExamples(signatures.back());
                checkIllness(signatures.back().illness);
            }
        } catch (const Error& error) {
            fail("{}: signature '{}': {}", origin, entry["id"].text(), error.what());
        }
    }
    if (signatures.empty() && !document.fields().empty()) {
        fail("{}: it holds no [[signature]]", origin);
    }
    return signatures;
}

/// The signatures of xids.toml are inserted just before the one for all other Xids.
std::vector<Signature> builtInSignatures() {
    std::vector<Signature> all;
    std::vector<Signature> ofXids;
    parallelFor(2, [&](std::size_t file) {
        if (file == 0) {
            // A test checks these signatures, so that opening a case need not.
            all = readSignatures(resource("signatures.toml"), "the built-in signatures", true);
        } else {
            ofXids = mapped(xids(), &Xid::signature);
        }
    });
    all.insert(std::ranges::find(all, otherXid, &Signature::id), std::move_iterator(ofXids.begin()),
               std::move_iterator(ofXids.end()));
    return all;
}

} // namespace

Signature signatureFrom(const Value& entry) {
    refuseUnknownKeys(entry, "id component title explanation illness fault closes severity cause marks guess "
                             "pattern where followed_by repeats examples");
    const auto severity = severityNamed(entry["severity"].text());
    if (entry["id"].text().empty() || entry["pattern"].text().empty() || !severity) {
        fail("it needs an id, a pattern, and a severity: debug, info, notice, warning, error or critical");
    }
    return {.id = entry["id"].text(),
            .component = entry["component"].text(),
            .title = entry[entry["title"].isNull() ? "id" : "title"].text(),
            .explanation = entry["explanation"].text(),
            .illness = entry["illness"].text(),
            .fault = entry["fault"].text(),
            .closes = entry["closes"].text(),
            .severity = *severity,
            .cause = choiceOf<Signature::Cause>(entry, "cause", "none application system hardware"),
            .marks = choiceOf<Signature::Marks>(entry, "marks", "nothing boot shutdown crash down up trace"),
            .guess = entry["guess"].text() == "true",
            .pattern = entry["pattern"].text(),
            .examples = textsOf(entry["examples"]),
            .where = textsOf(entry["where"]),
            .followedBy = entry["followed_by"].text(),
            .repeats = repeatsFrom(entry["repeats"])};
}

std::vector<Signature> parseSignatures(std::string_view text, std::string_view origin) {
    return readSignatures(text, origin, false);
}

std::vector<Signature> availableSignatures(const Settings& settings) {
    static const auto builtIn = builtInSignatures();
    const auto userFile = userFolder() / "signatures.toml";
    const auto ofCase = parseSignatures(settings.text(setting::signatures), setting::signatures.key);
    const auto ofUser = parseSignatures(textIfAny(userFile), userFile.string());
    std::vector<const Signature*> kept;
    std::unordered_set<std::string_view> ids;
    for (const auto* some : {&ofCase, &ofUser, &builtIn}) {
        for (const auto& signature : *some) {
            if (ids.insert(signature.id).second) {
                kept.push_back(&signature);
            }
        }
    }
    std::ranges::stable_partition(kept, [](const Signature* signature) { return !signature->guess; });
    return mapped(kept, [](const Signature* signature) { return *signature; });
}

void chooseSignatures(Settings& settings, const std::filesystem::path& file) {
    const auto text = readFile(file);
    parseSignatures(text, file.string());
    settings.set(setting::signatures, text);
}

} // namespace faultline::catalog

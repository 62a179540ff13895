#include "core/catalog/signatures.h"

#include "core/catalog/illnesses.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/text.h"
#include "core/templates/shape.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

/// The place of `value` among the words of `choices`; 0 if it is not given.
std::size_t choiceOf(const Value& entry, std::string_view key, std::string_view choices) {
    const auto all = words(choices);
    const auto found = std::ranges::find(all, entry[key].text());
    if (found == all.end() && !entry[key].isNull()) {
        fail("{} must be one of {}, not '{}'", key, choices, entry[key].text());
    }
    return found == all.end() ? 0 : static_cast<std::size_t>(found - all.begin());
}

Signature signatureFrom(const Value& entry) {
    refuseUnknownKeys(
        entry,
        "id component title explanation illness fault closes severity cause marks guess pattern examples");
    const auto severity = severityNamed(entry["severity"].text());
    if (entry["id"].text().empty() || entry["pattern"].text().empty() || !severity) {
        fail("it needs an id, a pattern, and a severity: debug, info, notice, warning, error or critical");
    }
    Signature signature{
        .id = entry["id"].text(),
        .component = entry["component"].text(),
        .title = entry[entry["title"].isNull() ? "id" : "title"].text(),
        .explanation = entry["explanation"].text(),
        .illness = entry["illness"].text(),
        .fault = entry["fault"].text(),
        .closes = entry["closes"].text(),
        .severity = *severity,
        .cause = idAt<Signature::Cause>(choiceOf(entry, "cause", "none application system hardware")),
        .marks = idAt<Signature::Marks>(choiceOf(entry, "marks", "nothing boot shutdown crash down up")),
        .guess = entry["guess"].text() == "true",
        .pattern = entry["pattern"].text()};
    for (const auto& example : entry["examples"].items()) {
        signature.examples.push_back(example.text());
    }
    return signature;
}

void checkPattern(const Signature& signature) {
    const RE2 pattern(signature.pattern, RE2::Quiet);
    if (!pattern.ok()) {
        fail("its pattern is not a regular expression: {}", pattern.error());
    }
    for (const auto& example : signature.examples) {
        if (const auto specimen = templates::specimenOfLine(example); !RE2::PartialMatch(specimen, pattern)) {
            fail("its pattern does not match its example, which it sees with 0 for every number: {}",
                 specimen);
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
                checkPattern(signatures.back());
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

RE2::Options roomyOptions() {
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(std::int64_t{64} << 20U);
    return options;
}

} // namespace

std::vector<Signature> parseSignatures(std::string_view text, std::string_view origin) {
    return readSignatures(text, origin, false);
}

std::vector<Signature> availableSignatures(const Settings& settings) {
    // A test checks these, so that no opening of a case has to.
    static const auto builtIn = readSignatures(resource("signatures.toml"), "the built-in signatures", true);
    const auto userFile = userFolder() / "signatures.toml";
    std::error_code ignored;
    std::vector<Signature> all;
    for (const auto& some :
         {parseSignatures(settings.text(setting::signatures), setting::signatures.key),
          parseSignatures(std::filesystem::exists(userFile, ignored) ? readFile(userFile) : "",
                          userFile.string()),
          builtIn}) {
        std::ranges::copy_if(some, std::back_inserter(all), [&](const Signature& signature) {
            return std::ranges::count(all, signature.id, &Signature::id) == 0;
        });
    }
    std::ranges::stable_partition(all, [](const Signature& signature) { return !signature.guess; });
    return all;
}

void chooseSignatures(Settings& settings, const std::filesystem::path& file) {
    const auto text = readFile(file);
    parseSignatures(text, file.string());
    settings.set(setting::signatures.key, text);
}

struct SignatureMatcher::Patterns {
    RE2::Set set{roomyOptions(), RE2::UNANCHORED};
};

SignatureMatcher::SignatureMatcher(std::span<const Signature> signatures)
    : signatures_(signatures), patterns_(std::make_unique<Patterns>()) {
    for (const auto& signature : signatures) {
        if (std::string error; patterns_->set.Add(signature.pattern, &error) < 0) {
            fail("signature '{}': its pattern is not a regular expression: {}", signature.id, error);
        }
    }
    if (!patterns_->set.Compile()) {
        fail("the signatures' patterns are too large to be used together: simplify your own");
    }
}

SignatureMatcher::~SignatureMatcher() = default;

const Signature* SignatureMatcher::match(std::string_view shape) const {
    std::vector<int> matching;
    return patterns_->set.Match(templates::specimenOf(shape), &matching)
               ? &signatures_[static_cast<std::size_t>(std::ranges::min(matching))]
               : nullptr;
}

} // namespace faultline::catalog

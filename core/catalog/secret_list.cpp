#include "core/catalog/secret_list.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

/// Reads the entries of one secrets.toml.
struct SecretEntries {
    const Value& terms;
    /// Only a site's patterns are checked here. A test checks the built-in ones, so that no import has to.
    bool checksPatterns = false;

    LazyPattern pattern(std::string source) const {
        // A term may use others, but only those that come later in the alphabet.
        for (const auto& [name, meaning] : terms.fields()) {
            if (const auto place = "{" + name + "}"; contains(source, place)) {
                source = replaceAll(source, place, "(?:" + meaning.text() + ")");
            }
        }
        LazyPattern made(source);
        if (checksPatterns && !made->ok()) {
            fail("it has a pattern that is not a regular expression: {}", made->error());
        }
        return made;
    }

    static SecretExample example(std::string_view marked) {
        constexpr std::string_view opens = "«";
        constexpr std::string_view closes = "»";
        SecretExample made;
        for (auto from = marked.find(opens); from != std::string_view::npos; from = marked.find(opens)) {
            const auto until = marked.find(closes, from);
            if (until == std::string_view::npos) {
                fail("an example has a « without its »");
            }
            const std::string plain(marked.substr(0, from));
            const std::string secret(marked.substr(from + opens.size(), until - from - opens.size()));
            made.text += plain + secret;
            made.blanked += plain + std::string(secret.size(), '*');
            made.secrets.push_back(secret);
            marked.remove_prefix(until + closes.size());
        }
        made.text += marked;
        made.blanked += marked;
        return made;
    }

    template <typename Make>
    static auto each(const Value& list, const Make& make) {
        if (!list.isNull() && list.as<Value::List>() == nullptr) {
            fail("'{}' must be in a list: ['...']", list.text());
        }
        return mapped(list.items(), [&](const auto& item) { return make(item.text()); });
    }

    SecretKind kind(const Value& entry) const {
        refuseUnknownKeys(entry,
                          "id description cues preceded_by patterns next_line opens_key encoding heading "
                          "beside keep examples near_misses");
        const auto asItIs = [](std::string text) { return text; };
        const auto precededBy = entry["preceded_by"].text();
        SecretKind made{.id = entry["id"].text(),
                        .description = entry["description"].text(),
                        .cues = each(entry["cues"], asItIs),
                        .precededBy = pattern(precededBy.empty() ? "" : "(?:" + precededBy + ")$"),
                        .patterns = each(entry["patterns"], [&](const auto& text) { return pattern(text); }),
                        .nextLine = pattern(entry["next_line"].text()),
                        .opensKey = entry["opens_key"].text() == "true",
                        .encoding = byteEncodingNamed(entry["encoding"].text()),
                        .heading = pattern(entry["heading"].text()),
                        .beside = pattern(entry["beside"].text()),
                        .keeps = keeps(entry["keep"]),
                        .examples = each(entry["examples"], example),
                        .nearMisses = each(entry["near_misses"], asItIs)};
        if (made.id.empty() || made.cues.empty() || (made.patterns.empty() && made.heading.empty())) {
            fail("it needs an id, cues, and patterns or a heading");
        }
        for (const auto& cue : made.cues) {
            if (cue.size() < CueFinder::shortestCue || contains(cue, "\n")) {
                fail("its cue '{}' must be {} bytes or more of one line", cue, CueFinder::shortestCue);
            }
        }
        return made;
    }

    /// Joins the keep rules into one pattern, to be matched against "BEFORE\nVALUE\nAFTER".
    LazyPattern keeps(const Value& entries) const {
        if (!entries.isNull() && entries.as<Value::List>() == nullptr) {
            fail("a keep starts with [[keep]] or [[secret.keep]], in double brackets");
        }
        std::vector<std::string> each;
        for (const auto& entry : entries.items()) {
            refuseUnknownKeys(entry, "description before value after examples");
            if (entry["before"].text().empty() && entry["value"].text().empty()) {
                fail("it needs before or value, since it would otherwise keep every secret");
            }
            each.push_back(fmt::format("(?:{})\\n(?:{})\\n(?:{})", entry["before"].text(),
                                       entry["value"].isNull() ? ".*" : entry["value"].text(),
                                       entry["after"].text()));
        }
        return pattern(join(each, "|"));
    }
};

/// The end of the text before a value, without colour codes and with a space for an escaped blank.
std::string plainContext(std::string_view before) {
    static const RE2 colour(R"((?:\x1b|\\u001[bB]|#033)\[[\d;]*[mK])", RE2::Latin1);
    static const RE2 blank(R"(#040|#011|\\t)", RE2::Latin1);
    std::string text(before.substr(before.size() - std::min(before.size(), SecretList::contextBytes)));
    if (text.find_first_of("\x1b\\#") != std::string::npos) {
        RE2::GlobalReplace(&text, colour, "");
        RE2::GlobalReplace(&text, blank, " ");
    }
    return text;
}

} // namespace

LazyPattern::LazyPattern(std::string source) : shared_(std::make_shared<Shared>()) {
    shared_->source = std::move(source);
}

const RE2& LazyPattern::operator*() const {
    std::call_once(shared_->once, [this] {
        RE2::Options options(RE2::Latin1);
        options.set_log_errors(false);
        shared_->compiled = std::make_shared<const RE2>(shared_->source, options);
    });
    return *shared_->compiled;
}

SecretList::SecretList(std::string_view own, std::string_view origin) {
    const auto builtIn = parseToml(resource("secrets.toml"), "the built-in secrets");
    const auto site = parseToml(own, origin);
    for (const auto* document : {&site, &builtIn}) {
        const SecretEntries entries{builtIn["terms"], document == &site};
        std::string place;
        try {
            refuseUnknownKeys(*document, document == &site ? "secret keep" : "secret keep terms");
            if (std::ranges::any_of(site.fields(),
                                    [](const auto& field) { return field.second.items().empty(); })) {
                fail("an entry starts with [[secret]] or [[keep]], in double brackets");
            }
            for (const auto& entry : (*document)["secret"].items()) {
                place = fmt::format("secret '{}': ", entry["id"].text());
                if (document == &site ||
                    std::ranges::count(kinds_, entry["id"].text(), &SecretKind::id) == 0) {
                    kinds_.push_back(entries.kind(entry));
                }
            }
            place = "a [[keep]]: ";
            keeps_.push_back(entries.keeps((*document)["keep"]));
        } catch (const Error& error) {
            fail("{}: {}{}", origin, place, error.what());
        }
    }
    std::vector<std::string> cues;
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
        cues.insert(cues.end(), kinds_[kind].cues.begin(), kinds_[kind].cues.end());
        kindOfCue_.resize(cues.size(), kind);
    }
    cues_.emplace(cues);
}

bool SecretList::keeps(std::string_view before, std::string_view value, std::string_view after,
                       const SecretKind* kind) const {
    const auto parts = fmt::format("{}\n{}\n{}", plainContext(before), value.substr(0, valueBytes),
                                   after.substr(0, contextBytes));
    const auto matches = [&](const LazyPattern& keep) {
        return !keep.empty() && RE2::PartialMatch(parts, *keep);
    };
    return std::ranges::any_of(keeps_, matches) || (kind != nullptr && matches(kind->keeps));
}

const SecretList& secretList() {
    static const auto list = [] {
        const auto file = userFolder() / "secrets.toml";
        return SecretList(textIfAny(file), file.string());
    }();
    return list;
}

} // namespace faultline::catalog

#pragma once

#include "core/base/cue_finder.h"
#include "core/catalog/secret_encodings.h"

#include <memory>
#include <mutex>
#include <optional>

namespace re2 {
class RE2;
}

namespace faultline::catalog {

/// A regular expression over bytes. It is compiled on first use, since most imports need few of the list's.
class LazyPattern {
public:
    explicit LazyPattern(std::string source = {});

    bool empty() const { return shared_->source.empty(); }
    const re2::RE2& operator*() const;
    const re2::RE2* operator->() const { return &**this; }

private:
    struct Shared {
        std::string source;
        std::once_flag once;
        std::shared_ptr<const re2::RE2> compiled;
    };
    std::shared_ptr<Shared> shared_;
};

struct SecretExample {
    std::string text;
    /// What the text must become.
    std::string blanked;
    /// The parts that differ. A private key has one for each of its lines.
    std::vector<std::string> secrets;
};

/// One [[secret]] of secrets.toml. docs/secrets.md explains its keys.
struct SecretKind {
    std::string id;
    std::string description;
    std::vector<std::string> cues;
    LazyPattern precededBy;
    std::vector<LazyPattern> patterns;
    LazyPattern nextLine;
    bool opensKey = false;
    ByteEncoding encoding = ByteEncoding::none;
    LazyPattern heading;
    LazyPattern beside;
    /// Its [[secret.keep]] entries, which exempt values from this kind alone.
    LazyPattern keeps;
    std::vector<SecretExample> examples;
    std::vector<std::string> nearMisses;
};

/// The built-in kinds of secret and a site's own. Any thread may use it.
class SecretList {
public:
    /// `own` is the text of a site's secrets.toml, and `origin` is its name in errors.
    explicit SecretList(std::string_view own = {}, std::string_view origin = {});

    std::span<const SecretKind> kinds() const { return kinds_; }
    const CueFinder& cues() const { return *cues_; }
    const SecretKind& kindOfCue(std::size_t cue) const { return kinds_[kindOfCue_[cue]]; }
    /// Whether a [[keep]] rule, or one of `kind`, exempts this value, given the text before and after it in
    /// its line.
    bool keeps(std::string_view before, std::string_view value, std::string_view after,
               const SecretKind* kind = nullptr) const;

    /// How much of a value `keeps` looks at, and how much of the text beside it.
    static constexpr std::size_t valueBytes = 256;
    static constexpr std::size_t contextBytes = 80;

private:
    std::vector<SecretKind> kinds_;
    std::vector<std::size_t> kindOfCue_;
    std::optional<CueFinder> cues_;
    std::vector<LazyPattern> keeps_;
};

/// The list with the user's secrets.toml, which is read once. Throws if that file has a mistake.
const SecretList& secretList();

} // namespace faultline::catalog

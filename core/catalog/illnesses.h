#pragma once

#include "core/cluster/signature.h"

#include <span>

namespace faultline::catalog {

/// An entry of resources/illnesses.toml. References to one are valid until the program ends.
struct Illness {
    std::string key;
    std::string title;
    std::string heading;
    std::string remedy;
    /// It leaves the node alive, and kills or slows its jobs.
    bool eatsJobs = false;
    std::vector<std::string> components;
    std::string words;
};

std::span<const Illness> illnesses();
/// Null for an unknown key.
const Illness* findIllness(std::string_view key);
/// The illness for anything that fits no other.
const Illness& otherIllness();
/// The first illness whose `words` match the text; null if there is none.
const Illness* illnessInWords(std::string_view text);
const Illness& illnessOf(const Signature& signature);
/// Throws unless the key is empty or an illness's.
void checkIllness(std::string_view key);

} // namespace faultline::catalog

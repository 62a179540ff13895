#pragma once

#include "core/cluster/signature.h"

#include <span>

namespace faultline::catalog {

/// One of resources/illnesses.toml. They live as long as the program.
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
/// What is left when nothing else fits.
const Illness& otherIllness();
/// The first whose words stand in the text; null if none do.
const Illness* illnessInWords(std::string_view text);
const Illness& illnessOf(const Signature& signature);
/// Throws unless the key is empty or an illness's.
void checkIllness(std::string_view key);

} // namespace faultline::catalog

#pragma once

#include "core/cluster/settings.h"
#include "core/cluster/signature.h"

#include <filesystem>

namespace faultline::catalog {

/// Makes a signature from the keys of one [[signature]].
Signature signatureFrom(const Value& entry);

/// Errors name `origin` and the signature. Each pattern must match its own examples.
std::vector<Signature> parseSignatures(std::string_view text, std::string_view origin);

/// The signatures of the settings, then the user's, then the built-in ones. Of equal ids, the first is kept.
std::vector<Signature> availableSignatures(const Settings& settings);

/// Copies a file of signatures into the settings, so that it travels with the case.
void chooseSignatures(Settings& settings, const std::filesystem::path& file);

} // namespace faultline::catalog

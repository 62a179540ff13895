#pragma once

#include "core/cluster/settings.h"
#include "core/cluster/signature.h"

#include <filesystem>

namespace faultline::catalog {

/// From the keys of one [[signature]].
Signature signatureFrom(const Value& entry);

/// Errors name `origin` and the signature. Each pattern must match its own examples.
std::vector<Signature> parseSignatures(std::string_view text, std::string_view origin);

/// Those of the settings, then those in the user's folder, then the built-in ones. Of equal ids, the first
/// stays.
std::vector<Signature> availableSignatures(const Settings& settings);

/// Copies a file of signatures into the settings, so that it travels with the case.
void chooseSignatures(Settings& settings, const std::filesystem::path& file);

} // namespace faultline::catalog

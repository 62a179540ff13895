#pragma once

#include "core/features/verdicts/verdicts.h"
#include "core/present/section.h"

namespace faultline::verdicts {

/// One kind of evidence, and how much of it a case has.
struct Coverage {
    Term kind;
    /// "215 of 216 nodes"; empty if the case lacks it.
    std::string extent;
    /// What cannot be told without it.
    std::string_view tells;
    std::string command;
};

std::vector<Coverage> coverageOf(const Verdicts& verdicts);
Table coverageTable(std::span<const Coverage> coverage);
/// What the case has, and the commands that would collect the rest.
Section describe(std::span<const Coverage> coverage);

} // namespace faultline::verdicts

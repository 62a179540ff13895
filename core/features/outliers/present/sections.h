#pragma once

#include "core/features/outliers/grade.h"
#include "core/present/section.h"

namespace faultline::outliers {

/// How much detail describe() gives.
enum class Depth : std::uint8_t {
    /// The flagged subjects and a few more, without figures.
    brief,
    /// Every subject, without figures.
    everyRow,
    report
};

/// A summary of all the tests, in a few sentences.
std::vector<Remark> headlines(const Result& result);

/// An overview, then a section for each test. Of many tests, only those with flags get one.
std::vector<Section> describe(const Result& result, Depth depth);

/// What the tests say of one node, group or run. The test `firstTest` comes first.
std::vector<Section> inspect(const Result& result, Ref subject, std::string_view firstTest);

} // namespace faultline::outliers

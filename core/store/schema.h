#pragma once

#include "core/store/sqlite.h"

namespace faultline::store {

/// It counts the changes to what cannot be derived: sources and their text, settings and documents.
inline constexpr std::size_t currentFormat = 7;
/// That of the first release, and the only other one that can be read.
inline constexpr std::size_t releasedFormat = 4;

/// Makes a case of an empty database, unless another program has just done so.
void createCase(Database& database);

/// 0 for an empty database. Throws if it is not a case, or is of a format that cannot be read.
std::size_t formatOf(Database& database);

/// Throws unless the tables of what cannot be derived are as that format has them. A view in a stranger's
/// case could run for ever.
void checkLayout(Database& database, std::size_t format);
/// Whether the tables and views of the records are this program's.
bool recordLayoutFits(Database& database);

/// Copies the tables, indexes and views that another program has added to a case.
void copyAdditions(Database& from, Database& to);

} // namespace faultline::store

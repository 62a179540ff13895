#pragma once

#include <string>
#include <string_view>

namespace faultline::ingest {

/// The collective that a program, a file or a label is named for: "AllReduce" and "nccl_allreduce.log"
/// both give "all_reduce". Empty if there is none.
std::string collectiveIn(std::string_view name);

/// The collective that the file's name gives, or else its folder's.
std::string collectiveOfPath(std::string_view path);

} // namespace faultline::ingest

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline {

inline constexpr std::size_t maxHostlistSize = 1'000'000;

/// "r[1-2]n[01-02],login" becomes r1n01, r1n02, r2n01, r2n02 and login. Commas and blanks separate.
std::vector<std::string> expandHostlist(std::string_view hostlist);

/// The reverse of expandHostlist(): sorted, without repeats, and in a form that Slurm reads.
std::string compressHostlist(std::vector<std::string> hosts);

} // namespace faultline

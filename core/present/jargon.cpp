#include "core/present/jargon.h"

#include "core/base/text.h"

#include <map>

namespace faultline {

std::string_view meaningOf(std::string_view word) {
    static const std::map<std::string_view, std::string_view> meanings = {
        {"GHR",
         "GHR is the worst grade: the result is so far off that the node should be drained and repaired. "
         "The name is from Azure's Guest Health Report, a request to repair or replace a node."},
        {"MAD",
         "MAD is the median absolute deviation: how far a typical result lies from the median. A few bad "
         "nodes hardly change it, so a threshold counted in MADs still finds them where they would widen "
         "the standard deviation and hide."},
        {"z", "z is a result's distance from its peers' mean, in standard deviations; below 0 is worse. The "
              "modified z uses the median and the MAD instead."},
        {"p", "p is how often chance alone would give a result at least this extreme. 0.001 is once in a "
              "thousand times."},
        {"q", "q is how likely this is a false alarm, allowing for how many things were compared at once. Of "
              "the results with q under 0.05, about one in twenty at most is expected to be chance."},
        {"r", "r is how closely two series move together: 1 in step, 0 unrelated, -1 opposed."},
        {"MTBF",
         "MTBF is the mean time between failures: the time in service, divided by the failures in it."},
        {"busbw",
         "busbw is the bus bandwidth of nccl-tests, in GB/s. It is scaled so that runs with different "
         "numbers of ranks can be compared."},
        {"GEMM", "GEMM is a matrix multiplication, run as a benchmark of a GPU's speed."},
        {"Xid", "An Xid is the code of an error that NVIDIA's driver logs for a GPU."}};
    const auto found = meanings.find(word);
    return found == meanings.end() ? std::string_view() : found->second;
}

std::string withMeanings(std::string help, std::string_view label) {
    for (auto word : words(label)) {
        word.remove_prefix(std::min(word.find_first_not_of('('), word.size()));
        word = word.substr(0, word.find_first_of(",.:;)"));
        if (const auto meaning = meaningOf(word); !meaning.empty() && !contains(help, meaning)) {
            help.append(help.empty() ? "" : "\n\n").append(meaning);
        }
    }
    return help;
}

} // namespace faultline

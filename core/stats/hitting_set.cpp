#include "core/stats/hitting_set.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::stats {
namespace {

using Element = std::uint32_t;
using Sets = std::vector<std::vector<Element>>;

/// The most elements that all searches together may visit, which takes well under a second.
constexpr std::int64_t workLimit = 60'000'000;

/// Groups the sets into parts that share no element, and so can be solved separately.
std::vector<Sets> independentParts(const Sets& sets) {
    std::map<Element, Element> parent;
    const auto root = [&](Element element) {
        parent.try_emplace(element, element);
        while (parent[element] != element) {
            element = parent[element] = parent[parent[element]];
        }
        return element;
    };
    for (const auto& set : sets) {
        for (const auto element : set) {
            const auto joined = root(set[0]);
            parent[root(element)] = joined;
        }
    }
    std::map<Element, Sets> byRoot;
    for (const auto& set : sets) {
        byRoot[root(set[0])].push_back(set);
    }
    std::vector<Sets> parts;
    parts.reserve(byRoot.size());
    for (auto& [element, part] : byRoot) {
        parts.push_back(std::move(part));
    }
    std::ranges::stable_sort(parts, {}, &Sets::size);
    return parts;
}

/// Enumerates the minimum hitting sets of one part. Elements in the same sets are searched as one.
class Search {
public:
    Search(const Sets& sets, std::int64_t& work) : sets_(sets.size()), work_(&work) {
        std::map<Element, std::vector<std::size_t>> setsOf;
        for (std::size_t set = 0; set < sets.size(); ++set) {
            for (const auto element : sets[set]) {
                setsOf[element].push_back(set);
            }
        }
        std::map<std::vector<std::size_t>, std::vector<Element>> alike;
        for (const auto& [element, within] : setsOf) {
            alike[within].push_back(element);
        }
        for (const auto& [within, elements] : alike) {
            for (const auto set : within) {
                sets_[set].push_back(static_cast<Element>(twins_.size()));
            }
            twins_.push_back(elements);
        }
        states_.resize(twins_.size());
        uses_.resize(twins_.size());
    }

    void solveInto(HittingSets& result) {
        for (std::size_t size = 1; solutions_ == 0 && *work_ > 0; ++size) {
            extend(size);
        }
        for (std::size_t at = 0; at < twins_.size(); ++at) {
            const bool complete = *work_ > 0;
            if (uses_[at] > 0 || !complete) {
                auto& list = complete && uses_[at] == solutions_ && twins_[at].size() == 1 ? result.certain
                                                                                           : result.possible;
                list.insert(list.end(), twins_[at].begin(), twins_[at].end());
            }
        }
    }

private:
    enum class State : std::uint8_t { free, chosen, barred };

    /// The set not yet hit that has the fewest choices, and a lower bound on the elements still needed.
    std::pair<const std::vector<Element>*, std::size_t> survey() {
        const std::vector<Element>* tightest = nullptr;
        std::ptrdiff_t fewest = 0;
        std::size_t disjoint = 0;
        std::vector<bool> packed(twins_.size());
        for (const auto& set : sets_) {
            *work_ -= std::ssize(set);
            if (std::ranges::any_of(set, [&](Element e) { return states_[e] == State::chosen; })) {
                continue;
            }
            const auto choices =
                std::ranges::count_if(set, [&](Element e) { return states_[e] == State::free; });
            if (tightest == nullptr || choices < fewest) {
                tightest = &set;
                fewest = choices;
            }
            if (std::ranges::none_of(set,
                                     [&](Element e) { return packed[e] && states_[e] == State::free; })) {
                ++disjoint;
                std::ranges::for_each(set, [&](Element e) { packed[e] = true; });
            }
        }
        return {tightest, disjoint};
    }

    void extend(std::size_t room) {
        const auto [tightest, atLeast] = survey();
        if (tightest == nullptr) {
            ++solutions_;
            for (std::size_t at = 0; at < states_.size(); ++at) {
                uses_[at] += states_[at] == State::chosen ? 1 : 0;
            }
            return;
        }
        // Barring each choice once it has been tried finds every solution exactly once.
        std::vector<Element> tried;
        for (const auto element : *tightest) {
            if (states_[element] == State::free && atLeast <= room && *work_ > 0) {
                states_[element] = State::chosen;
                extend(room - 1);
                states_[element] = State::barred;
                tried.push_back(element);
            }
        }
        for (const auto element : tried) {
            states_[element] = State::free;
        }
    }

    Sets sets_;
    Sets twins_;
    std::vector<State> states_;
    std::vector<std::size_t> uses_;
    std::size_t solutions_ = 0;
    std::int64_t* work_;
};

} // namespace

HittingSets smallestHittingSets(Sets sets) {
    std::set<Element> forced;
    for (auto& set : sets) {
        std::ranges::sort(set);
        if (set.size() == 1) {
            forced.insert(set[0]);
        }
    }
    std::erase_if(sets, [&](const auto& set) {
        return std::ranges::any_of(set, [&](Element e) { return forced.contains(e); });
    });
    std::ranges::sort(sets);
    sets.erase(std::unique(sets.begin(), sets.end()), sets.end());

    HittingSets result{{forced.begin(), forced.end()}, {}};
    auto work = workLimit;
    for (const auto& part : independentParts(sets)) {
        Search(part, work).solveInto(result);
    }
    std::ranges::sort(result.certain);
    std::ranges::sort(result.possible);
    return result;
}

} // namespace faultline::stats

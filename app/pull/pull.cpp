#include "app/pull/pull.h"

#include "app/pull/missing.h"
#include "app/pull/windows.h"
#include "core/base/memory.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/node_names.h"

#include <re2/re2.h>

namespace faultline::pull {

/// A slice to fetch.
struct Pull::Task {
    Feed* feed = nullptr;
    Slice slice;
    std::vector<Window> windows;
    /// Set if the case holds an answer for just this slice, which is partial or lacks what has come since.
    std::optional<Source> earlier;
};

namespace {

using namespace std::chrono_literals;

void checkRoles(const Wanted& wanted) {
    static constexpr std::array<std::string_view, allEngines.size()> rolesOfEngine = {
        "node", "node severity", "time node message severity program"};
    const auto engine = wanted.connection.engine;
    const auto roles = rolesOfEngine.at(indexOf(engine));
    for (const auto& [role, column] : wanted.map) {
        if (std::ranges::count(words(roles), role) == 0) {
            fail("'{}' is no role for {}. Its roles are: {}", role, termOf(engine).label,
                 replaceAll(roles, " ", ", "));
        }
        if (engine != Engine::clickhouse && !RE2::FullMatch(column, R"([a-zA-Z_]\w*)")) {
            fail("'{}' is not the name of a label", column);
        }
    }
}

void check(const Wanted& wanted) {
    const auto engine = wanted.connection.engine;
    if (wanted.span.start > wanted.span.end || wanted.span.start < Time(24h)) {
        fail("the start of a pull, {}, must lie after 1970, before its end and before now",
             formatTime(wanted.span.start));
    }
    if (engine == Engine::prometheus && (wanted.step < 1s || wanted.step % 1s != 0s)) {
        fail("the step must be a whole number of seconds, and at least one");
    }
    if (engine == Engine::prometheus && wanted.severity > Severity::debug) {
        fail("metrics have no severity");
    }
    if (engine != Engine::clickhouse && !wanted.table.empty()) {
        fail("only ClickHouse has tables");
    }
    checkRoles(wanted);
}

Feeds feedsOf(const Wanted& wanted, const Progress& progress) {
    static constexpr std::array ofEngine = {prometheusFeeds, lokiFeeds, clickhouseFeeds};
    return ofEngine.at(indexOf(wanted.connection.engine))(wanted, progress);
}

/// Whether the source answers what the feed asks, or more.
bool answers(const Source& source, const Feed& feed) {
    auto pulled = source.provenance.pulled;
    if (!pulled || !source.usable() || source.superseded) {
        return false;
    }
    pulled->severity = std::max(pulled->severity, feed.asked().severity);
    return pulled->asksSameAs(feed.asked());
}

/// Lines may reach a server late. If it will not count them, only asking for them tells.
bool mayHaveMore(Feed& feed, const Pulled& held) {
    try {
        return !held.shortfalls.empty() || feed.count(held.slice) > held.items;
    } catch (const Refusal&) {
        return true;
    }
}

/// Gathers the answers for consecutive windows, and makes sources of them.
class Gatherer {
public:
    Gatherer(Feed& feed, const Slice& slice, Workbench& workbench, Outcome& outcome)
        : feed_(&feed), piece_(feed.asked()), workbench_(&workbench), outcome_(&outcome) {
        piece_.slice = slice;
    }

    /// A window that passes a limit of the server's is asked for in halves.
    void fetch(const Window& window, bool mayStore) {
        constexpr std::uint64_t itemsOfSource = 1'000'000;
        if (mayStore && piece_.items + window.counted.value_or(0) > itemsOfSource && window.counted != 0U) {
            store();
        }
        const auto size = spool_.size();
        try {
            auto fetched =
                feed_->fetch({window.span, piece_.slice.nodes, piece_.slice.except}, window.counted, spool_);
            piece_.slice.span.end = window.span.end;
            piece_.items += fetched.items;
            append(piece_.shortfalls, std::move(fetched.shortfalls));
            return;
        } catch (const TooMuch& limit) {
            spool_.cutTo(size);
            if (window.span.length() < std::max<Duration>(piece_.step, 1s)) {
                fail("{}. Even the shortest time is too much: ask for fewer nodes", limit.what());
            }
        } catch (const std::exception&) {
            spool_.cutTo(size);
            throw;
        }
        for (const auto half : cutInto(window.span, (window.span.length() / 2) + Duration(1))) {
            fetch({half}, mayStore);
        }
    }

    void store() {
        if (piece_.items == 0) {
            return;
        }
        sortUnique(piece_.shortfalls);
        // What has come is stored even after a cancel.
        outcome_->sources.push_back(
            workbench_->importPulled(spool_.path(), piece_, feed_->isExcerpt(), Progress::unwatched()));
        returnFreedMemory();
        spool_.cutTo(0);
        piece_.slice.span.start = piece_.slice.span.end + Duration(1);
        piece_.items = 0;
        piece_.shortfalls.clear();
    }

    /// False if the new answer is no better than the earlier one.
    bool storeInPlaceOf(const Source& earlier, const Pulled& held) {
        const bool isMended =
            !held.shortfalls.empty() && piece_.shortfalls.empty() && piece_.items == held.items;
        if (isMended) {
            // An import would take the same text for a duplicate, and leave it marked as partial.
            workbench_->remove(std::span(&earlier, 1), Progress::unwatched());
        } else if (piece_.items <= held.items) {
            return false;
        }
        store();
        return true;
    }

    /// What the server warned of, if no item came with it.
    const std::vector<std::string>& unstoredShortfalls() const { return piece_.shortfalls; }

private:
    Feed* feed_;
    Pulled piece_;
    Workbench* workbench_;
    Outcome* outcome_;
    Spool spool_;
};

Source asDuplicate(Source held) {
    held.status = held.status == SourceStatus::partial ? held.status : SourceStatus::duplicate;
    held.warnings.push_back(held.path + ": the case holds it already, and the server has no more");
    return held;
}

std::string whatIsKept(const Outcome& outcome, Engine engine) {
    const auto items = sumOf(outcome.sources, [](const Source& source) {
        return source.usable() && source.provenance.pulled ? source.provenance.pulled->items : 0;
    });
    return items == 0
               ? "Nothing was added to the case"
               : fmt::format("The pull is partial: the case keeps the {} that came. Pull again to go on",
                             counted(items, itemOf(engine)));
}

} // namespace

Pull::Pull(Wanted wanted, std::span<const Source> held, Progress& progress) : progress_(&progress) {
    // The future is not held once it has been asked for.
    wanted.span.end = std::min<Time>(wanted.span.end, std::chrono::floor<std::chrono::seconds>(now()));
    check(wanted);
    std::erase(wanted.queries, "");
    sortUnique(wanted.queries);
    Slice slice{wanted.span,
                mapped(wanted.nodes, [](const auto& name) { return lower(withoutDomain(name)); })};
    sortUnique(slice.nodes);
    feeds_ = feedsOf(wanted, progress);
    size_ = {.engine = wanted.connection.engine,
             .span = wanted.span,
             .width = binWidthFor(wanted.span, feeds_.at(0)->asked().step),
             .queries = feeds_.size()};
    for (const auto& feed : feeds_) {
        plan(*feed, slice, held);
    }
}

Pull::~Pull() = default;

void Pull::plan(Feed& feed, const Slice& wanted, std::span<const Source> held) {
    std::vector<Slice> slices;
    for (const auto& source : filtered(held, [&](const Source& each) { return answers(each, feed); })) {
        const auto pulled = source.provenance.pulled.value_or(Pulled());
        slices.push_back(pulled.slice);
        if (missingFrom(wanted, std::span(&pulled.slice, 1)) == std::vector{wanted}) {
            continue;
        }
        if (pulled.severity == feed.asked().severity && mayHaveMore(feed, pulled)) {
            tasks_.push_back({&feed, pulled.slice,
                              windowsOf(pulled.slice.span, std::nullopt,
                                        binWidthFor(pulled.slice.span, pulled.step), feed.limits()),
                              source});
        } else {
            complete_.push_back(source);
        }
    }
    for (const auto& slice : missingFrom(wanted, slices)) {
        std::optional<std::map<Time, double>> bins;
        try {
            bins = feed.histogram(slice, size_.width);
            std::erase_if(*bins, [&](const auto& bin) {
                return bin.first > slice.span.end || bin.first + size_.width <= slice.span.start;
            });
            std::ranges::for_each(*bins, [&](const auto& bin) { size_.bins[bin.first] += bin.second; });
        } catch (const Refusal& refusal) {
            size_.uncounted = refusal.what();
        }
        tasks_.push_back(
            {&feed, slice, windowsOf(slice.span, bins, size_.width, feed.limits()), std::nullopt});
    }
}

Outcome Pull::run(Workbench& workbench) {
    Outcome outcome;
    std::vector<std::string> warnings;
    progress_->expect(sumOf(tasks_, [](const Task& task) { return sumOf(task.windows, &Window::weight); }));
    for (const auto& [feed, slice, windows, earlier] : tasks_) {
        Gatherer gatherer(*feed, slice, workbench, outcome);
        try {
            for (const auto& window : windows) {
                gatherer.fetch(window, !earlier);
                progress_->advance(window.weight);
            }
        } catch (const Cancelled& stop) {
            outcome.failure = stop.what();
            outcome.wasCancelled = true;
        } catch (const Error& error) {
            outcome.failure = error.what();
        }
        if (!earlier) {
            gatherer.store();
            append(warnings, gatherer.unstoredShortfalls());
        } else if (outcome.failure.empty() &&
                   !gatherer.storeInPlaceOf(*earlier, earlier->provenance.pulled.value_or(Pulled()))) {
            complete_.push_back(*earlier);
        }
        if (!outcome.failure.empty()) {
            outcome.failure += ". " + whatIsKept(outcome, size_.engine);
            return outcome;
        }
    }
    const auto& address = feeds_.at(0)->asked().address;
    if (!warnings.empty()) {
        outcome.failure = fmt::format("{}: a query gave nothing, and {}. {}", address, warnings[0],
                                      whatIsKept(outcome, size_.engine));
    } else if (outcome.sources.empty() && complete_.empty()) {
        outcome.failure =
            fmt::format("{}: it has no {} for these nodes and this query from {} to {}", address,
                        itemOf(size_.engine), formatTime(size_.span.start), formatTime(size_.span.end));
    }
    append(outcome.sources, mapped(complete_, asDuplicate));
    return outcome;
}

} // namespace faultline::pull

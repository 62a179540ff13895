// Five simulated weeks of 1,000 nodes, with 5M lines in the first four: heartbeats, 2,000 kinds of chatter,
// eight chains that end in 2,000 crashes, and their steps said to no effect.
#include "core/features/prediction/training.h"
#include "core/stats/random.h"
#include "core/workbench/saved_model.h"
#include "core/workbench/watch.h"
#include "tests/bench/bench.h"
#include "tests/driver/window_driver.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/scratch.h"

#include <QSlider>

#include <fmt/format.h>

namespace faultline::bench {
namespace {

class ChattyCluster {
public:
    std::string text() {
        for (std::uint32_t node = 0; node < nodes; ++node) {
            addNode(node);
        }
        std::ranges::sort(lines_);
        std::string text;
        for (const auto& [minute, node, phrase] : lines_) {
            text += fmt::format("{} n{} {}\n", formatTime(testing::atMinute(minute)), node + 1,
                                messageOf(phrase));
        }
        return text;
    }

private:
    static constexpr std::uint32_t nodes = 1000;
    static constexpr double minutes = 35 * 1440;
    static constexpr std::size_t chains = 8;
    static constexpr std::size_t steps = 5;
    static constexpr std::size_t heartbeat = chains * steps;
    static constexpr std::size_t boot = heartbeat + 1;

    /// Words of letters alone, since numbers are masked.
    std::string messageOf(std::size_t phrase) {
        const std::string word = {static_cast<char>('g' + (phrase % 20)),
                                  static_cast<char>('g' + (phrase / 20 % 20)),
                                  static_cast<char>('g' + (phrase / 400))};
        return phrase == boot
                   ? "kernel: Linux version 6.1.0-18-amd64 (debian@build) #1 SMP"
                   : fmt::format("agent[{1}]: {0}ing of {0}er took {1} ms", word, random_.below(30'000));
    }

    void addNode(std::uint32_t node) {
        const std::array crashes = {minutes * random_.uniform() / 2, minutes * (1 + random_.uniform()) / 2};
        const auto say = [&](double minute, std::size_t phrase) {
            if (std::ranges::none_of(crashes,
                                     [&](double crash) { return minute > crash && minute < crash + 120; })) {
                lines_.emplace_back(minute, node, phrase);
            }
        };
        const auto sayChain = [&](double end, std::size_t length) {
            const auto first = steps * random_.below(chains);
            for (auto step = length; step-- > 0;) {
                say(end -= 0.2 + random_.uniform(), first + step);
            }
        };
        for (int beat = 0; beat < minutes / 10; ++beat) {
            say((10 * beat) + (node / 100.0), heartbeat);
        }
        for (int line = 0; line < 1200; ++line) {
            const auto phrase = boot + 1 + random_.below(1 + random_.below(2000));
            say(minutes * random_.uniform(), phrase);
        }
        for (int start = 0; start < 40; ++start) {
            sayChain(10 + ((minutes - 10) * random_.uniform()), start < 4 ? 2 : 1);
        }
        for (const double crash : crashes) {
            sayChain(crash, steps);
            say(crash + 120, boot);
        }
    }

    stats::Random random_{1};
    std::vector<std::tuple<double, std::uint32_t, std::size_t>> lines_;
};

void watchEveryLine(const prediction::Model& model, std::string_view text) {
    std::size_t alarms = 0;
    Watch watch(model, {}, std::make_shared<const Snapshot>(), {},
                {[&](const Value&) { ++alarms; }, [](const std::string& warning) { fail("{}", warning); }});
    const double milliseconds = millisecondsOf([&] {
        for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
            watch.log().add(text.substr(0, end));
            text.remove_prefix(end + 1);
        }
    });
    reportAtLeast(fmt::format("watch raw lines on one core, {} alarms: M lines a second", alarms),
                  static_cast<double>(watch.log().lines()) / milliseconds / 1000, 1);
}

/// From each step of the mouse until all is painted.
void dragPredictionSliders(testing::WindowDriver& user) {
    reportAtMost("open the Prediction page: two models and a test, s",
                 millisecondsOf([&] { user.showPage("Prediction"); }) / 1000, 60);
    for (const auto* setting : {"prediction.similarity", "prediction.prune"}) {
        auto& slider = user.find<QSlider>(setting);
        slider.setSliderDown(true);
        std::vector<double> frames;
        for (int step = 1; step <= 40; ++step) {
            const auto before = user.workspace.settings();
            frames.push_back(millisecondsOf([&] {
                slider.setValue(slider.maximum() * (step % 5) / 4);
                user.settle();
            }));
            if (user.workspace.settings() == before) {
                fail("a step changed nothing, so its time would mean nothing");
            }
        }
        report(fmt::format("a step of the slider {}, painted", setting), frames, 100, 100);
        slider.setSliderDown(false);
        user.workspace.set(setting, "");
        user.settle();
    }
}

} // namespace

void prediction() {
    const auto text = ChattyCluster().text();
    const testing::Scratch scratch;
    testing::WindowDriver user;
    user.drop(scratch.put("messages", text));
    const auto log = logFor(user.workspace.request());
    const Period weeks{testing::atMinute(0), testing::atMinute(28 * 1440)};

    Progress progress;
    prediction::Model model;
    const double training = millisecondsOf(
        [&] { model = prediction::train(prediction::History(*log), weeks, {}, progress).model; });
    reportAtMost(fmt::format("train on {} lines and {} failures, {} chains: s",
                             log->between(weeks.start, weeks.end).size(), model.failures,
                             model.chains.size()),
                 training / 1000, 60);
    const double matching = millisecondsOf(
        [&] { prediction::findMatches(*log, {weeks.start, log->period()->end}, model.chains, {}); });
    reportAtLeast("match the lines of a case: M lines a second", log->size() / matching / 1000, 1);
    watchEveryLine(model, text);
    dragPredictionSliders(user);
}

} // namespace faultline::bench

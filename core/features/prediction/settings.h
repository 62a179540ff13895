#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto trainDays = numberSetting(
    "prediction.train_days", "Training, days", "", {0.01, 3650},
    "How many days of logs each model learns from. By default 28, or 14 or 7 for shorter logs.");
inline constexpr auto testDays =
    numberSetting("prediction.test_days", "Test, days", "7", {0.01, 3650},
                  "How many days each model is used for, before the next is trained.");
inline constexpr auto horizon =
    numberSetting("prediction.horizon_min", "Horizon, min", "15", {1, 1440},
                  "An alarm is right if its node fails within this time, and a node raises one alarm in it.");
inline constexpr auto leastLead =
    numberSetting("prediction.least_lead_s", "Least lead, s", "20", {0, 86'400},
                  "A failure is predicted if an alarm came this long before it.");
inline constexpr auto topicCount =
    numberSetting("prediction.topics", "Topics", "16", {1, 200},
                  "How many topics the phrases of the training time are sorted into.");
inline constexpr auto leastFailures =
    numberSetting("prediction.least_failures", "Least failures", "10", {3, 1'000'000},
                  "No model is trained on fewer failures than this.");
inline constexpr auto leastPrecision =
    numberSetting("prediction.least_precision", "Least precision", "0.5", {0.01, 1},
                  "A chain is kept if, in training, at least this share of its alarms led to a failure.");
inline constexpr auto serviceNodes =
    textSetting("prediction.service_nodes", "Service nodes", "",
                "A hostlist. By default those that ran no job, and those whose failure took others down.");
inline constexpr auto similarity =
    numberSetting("prediction.similarity", "Similarity", "0.5", {0.1, 1},
                  "The share of a chain's steps that raises an alarm. Training may ask more of a chain.");
inline constexpr auto prunedSteps = numberSetting(
    "prediction.prune", "Prune steps", "0", {0, 9},
    "How many steps are cut from the end of each chain. Alarms come earlier, and more are false.");
inline constexpr auto chainsOff =
    textSetting("prediction.off", "Chains switched off", "",
                "The ids of the chains that raise no alarm, with commas between them.");

inline constexpr std::array ofPrediction = {&trainDays,  &testDays,      &horizon,        &leastLead,
                                            &topicCount, &leastFailures, &leastPrecision, &serviceNodes,
                                            &similarity, &prunedSteps,   &chainsOff};

} // namespace faultline::setting

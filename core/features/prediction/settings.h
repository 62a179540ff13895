#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting trainDays{
    .key = "prediction.train_days",
    .label = "Training, days",
    .min = 0.01,
    .max = 3650,
    .help = "How many days of logs each model learns from. By default 28, or 14 or 7 for shorter logs."};
inline constexpr Setting testDays{.key = "prediction.test_days",
                                  .label = "Test, days",
                                  .fallback = "7",
                                  .min = 0.01,
                                  .max = 3650,
                                  .help =
                                      "How many days each model is used for, before the next is trained."};
inline constexpr Setting horizon{
    .key = "prediction.horizon_min",
    .label = "Horizon, min",
    .fallback = "15",
    .min = 1,
    .max = 1440,
    .help = "An alarm is right if its node fails within this time, and a node raises one alarm in it."};
inline constexpr Setting leastLead{.key = "prediction.least_lead_s",
                                   .label = "Least lead, s",
                                   .fallback = "20",
                                   .min = 0,
                                   .max = 86'400,
                                   .help = "A failure is predicted if an alarm came this long before it."};
inline constexpr Setting topicCount{.key = "prediction.topics",
                                    .label = "Topics",
                                    .fallback = "16",
                                    .min = 1,
                                    .max = 200,
                                    .help =
                                        "How many topics the phrases of the training time are sorted into."};
inline constexpr Setting leastFailures{.key = "prediction.least_failures",
                                       .label = "Least failures",
                                       .fallback = "10",
                                       .min = 3,
                                       .max = 1'000'000,
                                       .help = "No model is trained on fewer failures than this."};
inline constexpr Setting leastPrecision{
    .key = "prediction.least_precision",
    .label = "Least precision",
    .fallback = "0.5",
    .min = 0.01,
    .max = 1,
    .help = "A chain is kept if, in training, at least this share of its alarms led to a failure."};
inline constexpr Setting serviceNodes{
    .key = "prediction.service_nodes",
    .label = "Service nodes",
    .type = Setting::Type::text,
    .help = "A hostlist. By default those that ran no job, and those whose failure took others down."};
inline constexpr Setting similarity{
    .key = "prediction.similarity",
    .label = "Similarity",
    .fallback = "0.5",
    .min = 0.1,
    .max = 1,
    .help = "The share of a chain's steps that raises an alarm. Training may ask more of a chain."};
inline constexpr Setting prunedSteps{
    .key = "prediction.prune",
    .label = "Prune steps",
    .fallback = "0",
    .min = 0,
    .max = 9,
    .help = "How many steps are cut from the end of each chain. Alarms come earlier, and more are false."};
inline constexpr Setting chainsOff{
    .key = "prediction.off",
    .label = "Chains switched off",
    .type = Setting::Type::text,
    .help = "The ids of the chains that raise no alarm, with commas between them."};

inline constexpr std::array ofPrediction = {&trainDays,  &testDays,      &horizon,        &leastLead,
                                            &topicCount, &leastFailures, &leastPrecision, &serviceNodes,
                                            &similarity, &prunedSteps,   &chainsOff};

} // namespace faultline::setting

#include "core/features/prediction/model_file.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/settings.h"
#include "core/logstore/templates/shape.h"

#include <algorithm>
#include <cmath>

namespace faultline::prediction {
namespace {

constexpr std::string_view modelMark = "faultline prediction model";

/// A part of a model's document, with its path for error messages.
class ModelField {
public:
    ModelField(const Value& value, std::string place) : value_(&value), place_(std::move(place)) {}

    ModelField operator[](std::string_view key) const {
        return {(*value_)[key], fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key)};
    }

    [[noreturn]] void refuse(std::string_view wanted) const {
        fail("the model is damaged: {} must be {}", place_, wanted);
    }

    template <typename T>
    const T& as(std::string_view wanted) const {
        const auto* content = value_->as<T>();
        if (content == nullptr) {
            refuse(wanted);
        }
        return *content;
    }

    const std::string& text() const { return as<std::string>("a text"); }

    double number(double least, double most) const {
        const auto found = value_->number();
        if (!found || *found < least || *found > most) {
            refuse(fmt::format("a number from {} to {}", least, most));
        }
        return *found;
    }

    std::size_t count(std::size_t least = 0, std::size_t most = UINT32_MAX) const {
        const double found = number(static_cast<double>(least), static_cast<double>(most));
        if (found != std::floor(found)) {
            refuse("a whole number");
        }
        return static_cast<std::size_t>(found);
    }

    Duration seconds() const { return durationOfSeconds(number(0, 86'400)); }

    Time time() const {
        const auto found = parseTime(text());
        if (!found) {
            refuse("a time");
        }
        return *found;
    }

    template <typename Read>
    auto each(Read read) const {
        std::vector<std::invoke_result_t<Read, ModelField>> all;
        const auto& items = as<Value::List>("a list");
        all.reserve(items.size());
        for (const auto& item : items) {
            all.push_back(std::invoke(read, ModelField(item, fmt::format("{}[{}]", place_, all.size()))));
        }
        return all;
    }

private:
    const Value* value_;
    std::string place_;
};

Step stepFrom(const ModelField& field) {
    constexpr std::size_t mostLooseWords = 8;
    const auto& outline = field["words"].text();
    if (!contains(outline, "\t") &&
        std::ranges::all_of(words(outline), [](auto word) { return word == templates::wildcard; })) {
        field["words"].refuse("the words of a message");
    }
    return {field["text"].text(),
            {outline, static_cast<std::uint32_t>(field["loose_words"].count(0, mostLooseWords))},
            field["delay_s"].seconds(),
            field["lead_s"].seconds(),
            field["share"].number(0, 1)};
}

Chain chainFrom(const ModelField& field) {
    auto steps = field["steps"].each(stepFrom);
    const auto length = steps.size();
    if (length == 0 || length > mostSteps) {
        field["steps"].refuse(fmt::format("a list of 1 to {} steps", mostSteps));
    }
    return {std::move(steps),
            field["for_services"].as<bool>("true or false"),
            field["window_s"].seconds(),
            field["threshold"].count(1, length),
            {field["right"].count(), field["wrong"].count()}};
}

Service serviceFrom(const ModelField& field) {
    return {field["node"].text(),
            field["clients"].each([](const ModelField& client) { return std::string(client.text()); })};
}

Value chainDocument(const Chain& chain) {
    auto steps = mapped<Value>(chain.steps, [&](const auto& step) {
        return Value::Record{{"text", step.text},
                             {"words", step.outline.words},
                             {"loose_words", step.outline.looseWords},
                             {"delay_s", secondsOf(step.delay)},
                             {"lead_s", secondsOf(step.lead)},
                             {"share", step.share}};
    });
    return Value::Record{{"id", chain.id()},
                         {"for_services", chain.forServices},
                         {"window_s", secondsOf(chain.window)},
                         {"threshold", chain.threshold},
                         {"right", chain.inTraining.right},
                         {"wrong", chain.inTraining.wrong},
                         {"steps", std::move(steps)}};
}

} // namespace

Value toDocument(const Model& model) {
    auto services = mapped<Value>(model.services, [](const Service& service) {
        return Value::Record{{"node", service.node}, {"clients", Value::listOf(service.clients)}};
    });
    const auto& chosen = model.settings.chosen();
    return Value::Record{{"format", modelMark},
                         {"version", modelVersion},
                         {"trained_from", formatTime(model.training.start)},
                         {"trained_until", formatTime(model.training.end)},
                         {"failures", model.failures},
                         {"settings", Value::Record(chosen.begin(), chosen.end())},
                         {"chains", mapped<Value>(model.chains, chainDocument)},
                         {"services", std::move(services)}};
}

Model modelFrom(const Value& document) {
    if (document["format"].text() != modelMark) {
        fail("it is not a prediction model; `faultline predict INPUT --save-model FILE` makes one");
    }
    const ModelField root(document, "");
    if (const auto version = root["version"].count(1); version > modelVersion) {
        fail("the model has format {}, and this Faultline reads up to {}: use a newer one", version,
             modelVersion);
    }
    Model model{{root["trained_from"].time(), root["trained_until"].time()},
                root["failures"].count(),
                root["chains"].each(chainFrom),
                root["services"].each(serviceFrom)};
    for (const auto& [key, value] : root["settings"].as<Value::Record>("an object")) {
        setByKey(model.settings, key, value.text());
    }
    model.settings = tuningSettings(model.settings);
    return model;
}

} // namespace faultline::prediction

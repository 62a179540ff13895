#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/features/telemetry/readings.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::telemetry {
namespace {

bool isOneOf(std::string_view word, std::string_view list) {
    return std::ranges::count(words(list), word) > 0;
}

/// The words in the name of a voltage or current that identify its circuit.
std::vector<std::string> circuitOf(const Gauge& gauge) {
    std::vector<std::string> circuit;
    auto parts = wordsOfName(gauge.name);
    // A final "a" is the unit, amps, unless it follows "phase".
    if (parts.size() > 1 && parts.back() == "a" && parts[parts.size() - 2] != "phase" &&
        gauge.kind == SensorKind::current) {
        parts.pop_back();
    }
    for (const auto& word : parts) {
        if (isOneOf(word, "in input vin iin")) {
            circuit.emplace_back("input");
        } else if (isOneOf(word, "out output vout iout")) {
            circuit.emplace_back("output");
        } else if (!isOneOf(word,
                            "v i mv kv ma volt volts voltage amp amps ampere amperes amperage current")) {
            circuit.push_back(word);
        }
    }
    return circuit;
}

/// The name of a circuit's power. Supplies and phases all give "power"; other circuits keep their names.
std::string powerNameOf(std::vector<std::string> circuit) {
    std::erase_if(circuit, [](const std::string& word) {
        return allDigits(word) || isOneOf(word, "input ac ps psu bpm pdu phase l a b c line");
    });
    circuit.emplace_back("power");
    return join(circuit, "_");
}

struct Product {
    const Channel* volts;
    const Channel* amps;
    double factor;
    std::string name;
    Channel power;

    void multiply() {
        Samples samples;
        const auto& times = *volts->times;
        const auto& others = *amps->times;
        samples.times.reserve(times.size());
        samples.values.reserve(times.size());
        for (std::size_t at = 0, other = 0; at < times.size() && other < others.size();) {
            if (times[at] == others[other]) {
                samples.times.push_back(times[at]);
                samples.values.push_back(volts->values[at++] * amps->values[other++] * factor);
            } else {
                ++(times[at] < others[other] ? at : other);
            }
        }
        if (!samples.times.empty()) {
            power.assign(std::move(samples));
            power.times = power.times->size() == times.size() ? volts->times : power.times;
        }
    }
};

const Channel* channelOf(const Gauge& gauge, const Channel::Owner& owner) {
    const auto found = std::ranges::lower_bound(gauge.channels, owner, {}, &Channel::owner);
    return found != gauge.channels.end() && found->owner == owner ? &*found : nullptr;
}

double factorTo(const Gauge& gauge, std::string_view unit) {
    return changeOfUnit(gauge.unit, unit).value_or(UnitChange()).factor;
}

void planProducts(const Readings& readings, const Gauge& volts, const Gauge& amps,
                  std::vector<Product>& products) {
    const auto circuit = circuitOf(volts);
    const auto name = powerNameOf(circuit);
    const auto measured = std::ranges::find(readings.gauges, name, &Gauge::name);
    const bool joins = measured != readings.gauges.end();
    const double factor = factorTo(volts, "V") * factorTo(amps, "A") / (joins ? factorTo(*measured, "W") : 1);
    for (const auto& channel : volts.channels) {
        const auto* current = channelOf(amps, channel.owner);
        if (current != nullptr && (!joins || channelOf(*measured, channel.owner) == nullptr)) {
            auto owner = channel.owner;
            owner.part += join(circuit, " ");
            products.push_back({&channel, current, factor, name, {owner, channel.evidence}});
        }
    }
}

} // namespace

void derivePower(Readings& readings) {
    std::vector<Product> products;
    for (const auto& volts : readings.gauges) {
        for (const auto& amps : readings.gauges) {
            if (volts.kind == SensorKind::voltage && amps.kind == SensorKind::current &&
                circuitOf(volts) == circuitOf(amps)) {
                planProducts(readings, volts, amps, products);
            }
        }
    }
    parallelFor(products.size(), [&](std::size_t at) { products[at].multiply(); });

    std::map<std::string, std::size_t> made;
    std::size_t apart = 0;
    for (auto& product : products) {
        if (!product.power.times) {
            ++apart;
            continue;
        }
        auto gauge = std::ranges::find(readings.gauges, product.name, &Gauge::name);
        if (gauge == readings.gauges.end()) {
            gauge = readings.gauges.insert(gauge, {product.name, "W", SensorKind::power});
        }
        gauge->channels.push_back(std::move(product.power));
        ++made[product.name];
    }
    for (const auto& [name, count] : made) {
        std::ranges::stable_sort(std::ranges::find(readings.gauges, name, &Gauge::name)->channels, {},
                                 &Channel::owner);
        readings.remarks.push_back(
            {Tone::plain, fmt::format("For {}, {} is volts times amps.", counted(count, "circuit"), name)});
    }
    if (apart > 0) {
        readings.remarks.push_back(
            {Tone::warning, fmt::format("For {}, volts and amps never share a time, so there is no power.",
                                        counted(apart, "circuit"))});
    }
}

} // namespace faultline::telemetry

#include "core/findings/observed.h"

#include "core/findings/gpu_counts.h"
#include "core/findings/settings.h"

namespace faultline::findings {

Context::Context(SignsPtr signs, Scope judged, Settings chosen)
    : period(std::move(judged)), times(period, signs->snapshot()), settings(std::move(chosen)),
      gpus(*signs->log, times), gpuCards(gpuCardsOf(gpus, signs->snapshot(), times)),
      expectedGpus(expectedGpusOf(*signs)), signs_(std::move(signs)) {}

bool Context::isCommonCause(std::size_t failing, std::size_t tested) const {
    constexpr std::size_t leastNodes = 4;
    return failing >= leastNodes && static_cast<double>(failing) * 100 >
                                        settings.number(setting::commonPercent) * static_cast<double>(tested);
}

Phrase withoutFullStop(const Phrase& sentence) {
    Phrase plain;
    for (const auto& span : sentence.spans()) {
        const bool ends = &span == &sentence.spans().back() && span.text.ends_with('.');
        plain += span.isHost ? Phrase(Host{span.text})
                             : Phrase(span.text.substr(0, span.text.size() - (ends ? 1 : 0)));
    }
    return plain;
}

} // namespace faultline::findings

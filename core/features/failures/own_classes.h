// The classes that a site's own table gives its failures, such as "Hardware".
#pragma once

#include "core/features/failures/outages.h"

namespace faultline::failures {

/// Empty unless a table gives one, and nothing shows whether the outage was internal, external or normal.
std::string_view ownClassOf(const Outage& outage);

/// Its own class or, without one, the label of its OutageClass.
std::string_view classLabelOf(const Outage& outage);

struct OwnClass {
    std::string_view name;
    std::size_t outages = 0;
};

/// Those of `among`, the commonest first.
std::vector<OwnClass> ownClassesOf(const Outages& outages, std::span<const OutageAt> among);

/// The tones in which figures draw outages. The commonest own classes of the whole case have one each, so a
/// selection changes no colour.
class ClassTones {
public:
    explicit ClassTones(const Outages& outages);

    Tone of(const Outage& outage) const;
    /// The own classes that have a tone.
    const std::vector<std::pair<std::string_view, Tone>>& named() const { return named_; }
    /// Some own classes are drawn as the unknown class is.
    bool leavesSomeOut() const { return leavesSomeOut_; }

private:
    std::vector<std::pair<std::string_view, Tone>> named_;
    bool leavesSomeOut_ = false;
};

} // namespace faultline::failures

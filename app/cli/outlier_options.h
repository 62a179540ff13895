#pragma once

#include "app/cli/call.h"
#include "core/features/outliers/fleet.h"

namespace faultline::cli {

/// `--method`, `--by`, `--expected` and `--test`: short ways to the outlier settings.
class OutlierOptions {
public:
    explicit OutlierOptions(Call& call);

    /// Puts them into the request's settings.
    void apply(Request& request) const;
    bool selects(const outliers::Fleet& fleet) const;

private:
    std::string method_;
    std::string subject_;
    std::string expected_;
    std::vector<std::string> tests_;
};

} // namespace faultline::cli

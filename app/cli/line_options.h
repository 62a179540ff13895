#pragma once

#include "app/cli/inputs.h"
#include "core/features/logs/feature.h"

namespace faultline::cli {

/// `--grep`, `--severity` and the rest of what narrows the lines of logs.
class LineOptions {
public:
    explicit LineOptions(Call& call);

    /// Refuses bad options before any file is read.
    void check() const;
    /// Throws if the input has no logs.
    logs::SelectionPtr select(const Inputs::Opened& opened) const;

private:
    TextQuery query() const;

    std::string regex_;
    std::string text_;
    std::string severity_;
    std::string signature_;
    std::string file_;
    std::vector<std::string> templates_;
    std::vector<std::string> hidden_;
};

/// The input's logs, having told of what applies to their clocks. Throws if it has none.
std::shared_ptr<const Log> logOf(const Inputs::Opened& opened);

} // namespace faultline::cli

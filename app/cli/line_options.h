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
    /// Throws if the input has no logs, as do the next two.
    logs::SelectionPtr select(const Inputs::Opened& opened) const;

    // These read no more of a case than they must, and mend one that was opened at a glance if it needs that.
    struct Lines {
        std::shared_ptr<const Log> log;
        logs::Rows rows;
    };
    Lines lines(Inputs::Opened& opened) const;
    std::size_t count(Inputs::Opened& opened) const;

private:
    TextQuery query() const;
    logs::Query queryOf(const Request& request, const std::shared_ptr<const Log>& log) const;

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

#pragma once

#include "core/cluster/scope.h"
#include "views/workspace/workspace.h"

#include <QWidget>

#include <functional>
#include <optional>
#include <tuple>

namespace faultline::views {

/// The selection as chips; a click on one takes it off.
class SelectionBar : public QWidget {
    Q_OBJECT

public:
    explicit SelectionBar(Workspace& workspace, QWidget* parent = nullptr);

private:
    void rebuild();
    void addLineChips(const LineFilter& filter);
    void addChip(const std::string& text, std::function<void(ViewState&)> remove);

    Workspace* workspace_;
    /// The scope, the focus and the filter that the chips stand for.
    std::optional<std::tuple<Scope, std::string, LineFilter, std::optional<Time>>> shown_;
};

} // namespace faultline::views

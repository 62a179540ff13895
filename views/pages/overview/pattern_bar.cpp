#include "views/pages/overview/pattern_bar.h"

#include "core/cluster/case_settings.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr const char* declinedPatternChoice = "overview.declined_pattern";

} // namespace

PatternBar::PatternBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), sentence_(wrappedLabel({}, "soft")) {
    auto* use = makeButton("usePattern", tr("Use these racks"), this,
                           [this] { workspace_->set(setting::topologyPattern.key, pattern_); });
    auto* decline = quietButton("declinePattern", tr("No"), this, [this] {
        workspace_->choose(declinedPatternChoice, pattern_);
        hide();
    });
    sentence_->setMinimumWidth(1);
    layOutRow(this, {{sentence_, 1}, use, decline}, {.margins = {0, 2, 0, 0}});
    hide();
}

void PatternBar::setOffer(const std::optional<topology::PatternOffer>& offer) {
    pattern_ = offer ? offer->pattern : "";
    setVisible(offer && pattern_ != workspace_->choice(declinedPatternChoice));
    if (offer) {
        sentence_->setText(qs(offer->sentence.text()));
        setToolTip(plainTooltip(
            fmt::format("Sets “{}” to {}. Ctrl+Z takes it back.", setting::topologyPattern.label, pattern_)));
    }
}

} // namespace faultline::views

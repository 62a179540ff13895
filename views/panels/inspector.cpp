#include "views/panels/inspector.h"

#include "core/features/correlation/feature.h"
#include "core/report/writers/html.h"
#include "views/panels/topology_panel.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"
#include "views/workspace/bindings.h"
#include "views/workspace/bisecting.h"
#include "views/workspace/note_dialog.h"

#include <QtWidgets>

namespace faultline::views {

Inspector::Inspector(Workspace& workspace, QWidget* parent)
    : QFrame(parent), workspace_(&workspace), name_(plainLabel({}, "title")), place_(plainLabel({}, "soft")),
      status_(plainLabel({}, "heading")), narrow_(new QPushButton(tr("Only this"))),
      timeline_(named<plots::FigureView>("nodeTimeline")), body_(named<SectionView>("inspection")) {
    setProperty("side", true);
    name_->setObjectName("inspected");
    narrow_->setObjectName("narrow");
    for (auto* label : {name_, place_}) {
        label->setWordWrap(true);
        label->setMinimumWidth(1);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    auto* note = makeButton("addNote", tr("Note…"), this,
                            [this] { editNote(*workspace_, noteOnFocus(*workspace_), this); });
    note->setToolTip(tr("Write a note on this, or overrule its verdict"));
    auto* actions = nestedRow({status_, narrow_, spareRoom, note});
    timeline_->setFixedHeight(142);
    shareTime(timeline_, workspace);
    connect(timeline_, &plots::FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
        if (const auto place = items.empty() ? std::nullopt : moments_->at(items[0].key).evidence) {
            workspace_->reveal(*place);
        }
    });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 12, 8, 8);
    layout->setSpacing(4);
    layout->addWidget(name_);
    layout->addWidget(place_);
    layout->addLayout(actions);
    layout->addWidget(bisectFocusButton(workspace));
    layout->addSpacing(6);
    layout->addWidget(body_, 1);
    layout->addWidget(timeline_);

    body_->offerNoCopy();
    bind(body_, workspace);
    // Laying out text takes most of a frame, so during a drag it follows a few times a second.
    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &Inspector::refresh);
    connect(&workspace, &Workspace::verdictsChanged, this, [this] {
        if (!delay_.isActive()) {
            delay_.start(workspace_->inGesture() ? 250 : 0);
        }
    });
    connect(&workspace, &Workspace::snapshotChanged, this, [this] { present({}); });
    connect(&workspace, &Workspace::focusChanged, this, &Inspector::refresh);
    connect(&workspace, &Workspace::choiceChanged, this, &Inspector::refresh);
    connect(&work_, &Background::failed, &workspace, &Workspace::failed);
    connect(narrow_, &QPushButton::clicked, this, [this] {
        const auto outages = workspace_->outages();
        if (const auto marked = outages ? failures::findNamed(*outages, workspace_->state().focus.outages)
                                        : failures::OutageIndexes();
            !marked.empty()) {
            workspace_->setScope(failures::scopeAround(*outages, marked));
        } else if (workspace_->focus().kind == Ref::Kind::group) {
            scopeToGroup(*workspace_, idAt<GroupId>(workspace_->focus().id), false);
        }
    });
    present({});
}

void Inspector::refresh() {
    if (!workspace_->verdicts()) {
        return;
    }
    work_.replace([this, request = workspace_->request(), decided = workspace_->verdicts(),
                   focus = workspace_->focus(), named = workspace_->state().focus.outages,
                   test = workspace_->choice(shownTestChoice)](Progress&) {
        const auto found = named.empty() ? nullptr : correlation::correlationFor(request);
        const auto marked = found ? failures::findNamed(found->outages(), named) : failures::OutageIndexes();
        return [this, inspection = marked.empty() ? inspect(request, *decided, {focus, test})
                                                  : inspect(*found, marked)] { present(inspection); };
    });
}

void Inspector::present(const Inspection& inspection) {
    const auto name = qs(inspection.name.text());
    if (name != name_->text()) {
        body_->verticalScrollBar()->setValue(0);
    }
    name_->setText(name);
    name_->setStyleSheet(name.size() > 22 ? "font-size: 12px" : "");
    place_->setText(qs(inspection.place));
    status_->setVisible(inspection.status.has_value());
    if (const auto& status = inspection.status) {
        status_->setText(qs(report::symbolOf(status->tone)) + " " + qs(status->label));
        // See-through, so that it suits either theme.
        auto tint = colours().of(status->tone);
        tint.setAlpha(64);
        status_->setStyleSheet("padding: 3px 9px; border-radius: 10px; background: " +
                               tint.name(QColor::HexArgb));
    }
    narrow_->setVisible(workspace_->focus().kind == Ref::Kind::group ||
                        !workspace_->state().focus.outages.empty());
    body_->setSections(inspection.sections);
    moments_ = inspection.timeline;
    timeline_->setVisible(moments_ && !moments_->empty());
    timeline_->setFigure(moments_ ? verdicts::timelineFigure(moments_) : Figure());
}

} // namespace faultline::views

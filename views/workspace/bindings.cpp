#include "views/workspace/bindings.h"

#include "core/present/short_names.h"
#include "views/plots/figure_view.h"
#include "views/plots/qt_text.h"
#include "views/widgets/control_panel.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/workspace/workspace.h"

#include <QComboBox>

namespace faultline::views {
namespace {

template <typename View>
void bindFocus(View* view, Workspace& workspace) {
    QObject::connect(view, &View::picked, &workspace, &Workspace::setFocus);
    QObject::connect(&workspace, &Workspace::focusChanged, view,
                     [view, &workspace] { view->setHighlighted(workspace.highlighted()); });
}

template <typename View>
void bindGesture(View* view, Workspace& workspace) {
    QObject::connect(view, &View::dragStarted, &workspace, &Workspace::beginGesture);
    QObject::connect(view, &View::dragFinished, &workspace, &Workspace::endGesture);
}

} // namespace

void shareTime(plots::FigureView* view, Workspace& workspace) {
    view->shareTime(workspace.time());
    auto* work = new Background(view);
    QObject::connect(work, &Background::failed, &workspace, &Workspace::failed);
    QObject::connect(view, &plots::FigureView::detailWanted, work,
                     [view, work](const std::function<Figure()>& make, int generation) {
                         work->replace([view, make, generation](Progress&) {
                             return [view, generation, detail = make()] {
                                 view->showDetail(detail, generation);
                             };
                         });
                     });
}

void bind(plots::FigureView* view, Workspace& workspace) {
    shareTime(view, workspace);
    bindFocus(view, workspace);
    bindGesture(view, workspace);
    QObject::connect(view, &plots::FigureView::brushed, &workspace, &Workspace::select);
    QObject::connect(view, &plots::FigureView::brushCleared, &workspace, [&workspace] {
        // The time first, and the nodes at a second double click.
        auto scope = workspace.state().scope;
        workspace.setScope(scope.since || scope.until ? Scope{.nodes = scope.nodes, .groups = scope.groups}
                                                      : Scope());
    });
}

void bind(TableView* view, Workspace& workspace) {
    QObject::connect(&workspace, &Workspace::snapshotChanged, view, &TableView::forgetWidths);
    view->setHostsOfRow([view, &workspace](std::size_t row) {
        const auto& table = view->model().shown();
        return table.ref ? hostsOf(table.ref(row), workspace.snapshot()) : std::vector<std::string>();
    });
    bindFocus(view, workspace);
}

void bind(SectionView* view, Workspace& workspace) {
    QObject::connect(&workspace, &Workspace::gestureStarted, view, [view] { view->holdHeight(true); });
    QObject::connect(&workspace, &Workspace::gestureEnded, view, [view] { view->holdHeight(false); });
    QObject::connect(view, &SectionView::quoteClicked, &workspace, &Workspace::reveal);
    QObject::connect(view, &SectionView::hostClicked, &workspace, [&workspace](const std::string& name) {
        if (const auto node = findShownNode(workspace.snapshot(), name)) {
            workspace.setFocus(*node);
        }
    });
}

void bind(ControlPanel* panel, Workspace& workspace) {
    bindGesture(panel, workspace);
    QObject::connect(
        panel, &ControlPanel::edited, &workspace,
        [&workspace](const std::string& key, const std::string& value) { workspace.set(key, value); });
}

QComboBox* choiceBox(const Setting& setting, Workspace& workspace) {
    auto* box = new QComboBox;
    box->setObjectName(qs(setting.key));
    box->setToolTip(plainTooltip(setting.help));
    box->addItems(qs(setting.choices).split('|'));
    const auto follow = [box, &setting, &workspace] {
        box->setCurrentText(qs(workspace.settings().text(setting)));
    };
    follow();
    QObject::connect(&workspace, &Workspace::stateChanged, box, follow);
    QObject::connect(box, &QComboBox::textActivated, &workspace, [&setting, &workspace](const QString& text) {
        workspace.set(setting.key, text.toStdString());
    });
    return box;
}

} // namespace faultline::views

#include "views/workspace/bisecting.h"

#include "core/base/json.h"
#include "core/features/bisect/feature.h"
#include "core/findings/pages.h"
#include "core/workbench/bisections.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"

#include <QPushButton>
#include <QUndoCommand>

namespace faultline::views {
namespace {

/// Undo and redo both exchange the stored bisections for the others that the step holds.
class BisectionStep : public QUndoCommand {
public:
    BisectionStep(Workspace& workspace, const QString& label, Value before)
        : QUndoCommand(label), workspace_(&workspace), other_(std::make_shared<Value>(std::move(before))) {}

    void undo() override { exchange(); }
    void redo() override {
        // The change has been made by the time that its step is pushed.
        if (std::exchange(pushed_, true)) {
            exchange();
        }
    }

private:
    void exchange() {
        workspace_->change([other = other_](Workbench& workbench, const Settings& settings) {
            auto present = workbench.document(bisect::bisectionsDocument);
            workbench.documents().save(bisect::bisectionsDocument, *other);
            // Runs that were imported since still count.
            if (!std::exchange(*other, std::move(present)).items().empty()) {
                changeBisection(workbench, settings);
            }
        });
    }

    Workspace* workspace_;
    /// Only the thread that writes to the case uses it.
    std::shared_ptr<Value> other_;
    bool pushed_ = false;
};

} // namespace

void changeBisections(Workspace& workspace, const QString& label,
                      std::function<void(Workbench&, const Settings&)> change) {
    const auto before = std::make_shared<std::optional<Value>>();
    workspace.change([before, change = std::move(change)](Workbench& workbench, const Settings& settings) {
        auto stored = workbench.document(bisect::bisectionsDocument);
        change(workbench, settings);
        if (toJson(stored) != toJson(workbench.document(bisect::bisectionsDocument))) {
            *before = std::move(stored);
        }
    });
    workspace.file().work().enqueue([&workspace, label, before](Progress&) -> Background::Finish {
        return [&workspace, label, before] {
            if (*before) {
                workspace.history().push(new BisectionStep(workspace, label, std::move(**before)));
            }
        };
    });
}

void bisectGroup(Workspace& workspace, GroupId group) {
    const auto& snapshot = workspace.snapshot();
    changeBisections(workspace, QObject::tr("start of a bisection"),
                     [nodes = snapshot.names(snapshot.topology().group(group).nodes)](
                         Workbench& workbench, const Settings& settings) {
                         const auto all = bisect::bisectionsFor(workbench.ask({}, settings));
                         const auto wanted = bisect::Bisection::of(nodes, {}, bisect::Strategy::fast);
                         const auto last =
                             std::find_if(all->rbegin(), all->rend(), [&](const bisect::StatusPtr& each) {
                                 return each->bisection.nodes == wanted.nodes;
                             });
                         if (last != all->rend() && !(*last)->done()) {
                             resumeBisection(workbench, settings, nodes);
                         } else {
                             startBisection(workbench, settings, nodes, {}, wanted.strategy);
                         }
                     });
    workspace.choose(pageChoice, std::string(page::bisection.key));
}

QString bisectLabel(const Workspace& workspace, GroupId group) {
    const auto& topology = workspace.snapshot().topology();
    return QObject::tr("Bisect this %1")
        .arg(qs(topology.levels()[topology.group(group).level]).replace("&", "&&"));
}

QPushButton* bisectFocusButton(Workspace& workspace) {
    auto* button = makeButton("bisectFocus", {}, &workspace,
                              [&workspace] { bisectGroup(workspace, idAt<GroupId>(workspace.focus().id)); });
    button->setToolTip(QObject::tr("Plan NCCL runs of its nodes, to find the one that slows the others"));
    button->hide();
    QObject::connect(&workspace, &Workspace::focusChanged, button, [button, &workspace] {
        const auto focus = workspace.focus();
        button->setVisible(focus.kind == Ref::Kind::group);
        button->setText(focus.kind == Ref::Kind::group ? bisectLabel(workspace, idAt<GroupId>(focus.id))
                                                       : QString());
    });
    return button;
}

} // namespace faultline::views

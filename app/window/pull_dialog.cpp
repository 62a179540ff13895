#include "app/window/pull_dialog.h"

#include "app/pull/pull.h"
#include "core/base/error.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {
namespace {

/// The selection, or else the last day.
Period spanToOffer(const Scope& scope) {
    const Time end = scope.until.value_or(std::chrono::floor<std::chrono::minutes>(now()));
    return {scope.since.value_or(end - std::chrono::days(1)), end};
}

} // namespace

PullDialog::PullDialog(views::Workspace& workspace, QWidget* parent)
    : QDialog(parent), workspace_(&workspace),
      form_(new PullForm(spanToOffer(workspace.state().scope), workspace.state().scope.nodes)),
      counts_(views::named<plots::FigureView>("pullCounts")), status_(views::wrappedLabel()),
      count_(views::makeButton("showSize", tr("Show the size"), this, &PullDialog::askForSize)),
      pull_(views::makeButton("startPull", tr("Pull"), this, &QDialog::accept)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Pull from a server"));
    status_->setObjectName("pullStatus");
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    counts_->setBrushing(plots::FigureView::Brushing::live);
    pull_->setProperty("primary", true);
    auto* cancel = views::makeButton("", tr("Cancel"), this, &QDialog::reject);
    views::layOutColumn(this, {form_, {counts_, 1}, views::nestedRow({{status_, 1}, count_, cancel, pull_})});
    resize(QSize(900, 620).boundedTo(parent->size()));

    const auto hint = tr("Nothing is asked of the server until you show the size.");
    connect(form_, &PullForm::changed, this, [this, hint] {
        work_.cancel();
        forgetSize(hint);
    });
    connect(&work_, &views::Background::failed, this, &PullDialog::forgetSize);
    connect(counts_, &plots::FigureView::brushed, this, &PullDialog::brush);
    connect(counts_, &plots::FigureView::brushCleared, this, [this] { brush({}); });
    connect(this, &QDialog::accepted, this, [this] {
        if (counted_) {
            emit chosen(counted_->first);
        }
    });
    forgetSize(hint);
}

void PullDialog::forgetSize(const QString& why) {
    counted_.reset();
    counts_->setFigure({.absence = tr("The server's counts will show here.").toStdString()});
    status_->setText(why);
    pull_->setEnabled(false);
    count_->setEnabled(true);
    count_->setDefault(true);
}

void PullDialog::askForSize() {
    try {
        const auto wanted = form_->wanted();
        forgetSize(tr("The server is counting…"));
        count_->setEnabled(false);
        work_.replace([this, wanted, workbench = workspace_->file().workbench()](Progress& progress) {
            return [this, wanted, size = pull::Pull(wanted, workbench->sources(), progress).size()] {
                // The work may have ended just before a field was changed.
                if (count_->isEnabled()) {
                    return;
                }
                counted_ = {wanted, size};
                form_->remember();
                count_->setEnabled(true);
                brush({});
            };
        });
    } catch (const Error& error) {
        forgetSize(qs(error.what()));
    }
}

void PullDialog::brush(const Brush& brush) {
    if (!counted_) {
        return;
    }
    auto& [wanted, size] = *counted_;
    const auto within = [&all = size.span](double seconds) {
        return std::clamp<Time>(std::chrono::round<std::chrono::seconds>(timeFromSeconds(seconds)), all.start,
                                all.end);
    };
    wanted.span = brush.from < brush.to ? Period{within(brush.from), within(brush.to)} : size.span;
    auto figure = pull::binFigure(size);
    if (wanted.span != size.span) {
        figure.selected = {secondsOf(wanted.span.start), secondsOf(wanted.span.end)};
    }
    counts_->setFigure(std::move(figure));
    status_->setText(tr("From %1 to %2: %3.")
                         .arg(qs(displayTime(wanted.span.start)), qs(displayTime(wanted.span.end)),
                              qs(inWords(size, wanted.span))) +
                     qs(size.uncounted.empty() ? "" : " " + size.uncounted));
    pull_->setEnabled(true);
    pull_->setDefault(true);
}

void pullInto(views::OpenCase& file, const pull::Wanted& wanted) {
    file.addInSteps(QObject::tr("Pulling"), [wanted](Workbench& workbench, Progress& progress) {
        auto outcome = pull::Pull(wanted, workbench.sources(), progress).run(workbench);
        if (outcome.wasCancelled) {
            throw Cancelled();
        }
        if (!outcome.failure.empty()) {
            throw Error(outcome.failure);
        }
        return std::move(outcome.sources);
    });
}

} // namespace faultline::window

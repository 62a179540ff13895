#include "views/workspace/open_case.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/report/pseudonyms/log_lines.h"
#include "core/workbench/demo_case.h"
#include "views/plots/export.h"
#include "views/plots/qt_text.h"
#include "views/widgets/paper/paper.h"
#include "views/workspace/waiting.h"

#include <future>

namespace faultline::views {
namespace {

/// Plots are widgets, so a report that is written in the background has them painted on the GUI thread.
std::string paintFor(Background& work, std::function<std::string()> paint, const Progress& progress) {
    auto task = std::make_shared<std::packaged_task<std::string()>>(std::move(paint));
    auto picture = task->get_future();
    work.post([task] { (*task)(); });
    while (picture.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        progress.throwIfCancelled();
    }
    return picture.get();
}

} // namespace

OpenCase::OpenCase(QObject* parent) : QObject(parent) {}

OpenCase::~OpenCase() {
    blockSignals(true);
    work_.blockSignals(true);
    work_.drain();
}

std::shared_ptr<Workbench> OpenCase::workbench() const {
    const std::scoped_lock lock(mutex_);
    return workbench_;
}

void OpenCase::adopt(std::shared_ptr<Workbench> workbench) {
    const std::scoped_lock lock(mutex_);
    workbench_ = std::move(workbench);
}

std::string OpenCase::title() const {
    if (!path_.empty()) {
        return path_.stem().string();
    }
    return unsavedTitle_.empty() ? "Untitled" : unsavedTitle_;
}

void OpenCase::open(const std::filesystem::path& path) {
    work_.drain();
    std::shared_ptr<Workbench> next;
    if (path.empty()) {
        next = std::make_shared<Workbench>();
    } else {
        waitFor(tr("Opening the case…"), [&](Progress& progress) {
            next = std::make_shared<Workbench>(path, Workbench::Access::write, progress);
        });
    }
    // Read once here, so that a damaged case is refused before it replaces a good one.
    next->settings();
    readOnly_ = next->isReadOnly();
    adopt(std::move(next));
    path_ = path;
    unsavedTitle_.clear();
    emit opened();
}

void OpenCase::saveAs(const std::filesystem::path& path) {
    work_.enqueue([this, path](Progress&) -> Background::Finish {
        workbench()->saveCopy(path);
        adopt(std::make_shared<Workbench>(path, Workbench::Access::write));
        return [this, path] {
            path_ = path;
            readOnly_ = false;
            emit saved();
        };
    });
}

void OpenCase::changeSources(const QString& label,
                             std::function<std::vector<Source>(Workbench&, Progress&)> change) {
    work_.enqueue(
        [this, change = std::move(change)](Progress& progress) -> Background::Finish {
            return [this, outcome = change(*workbench(), progress)] {
                emit sourcesChanged();
                if (!outcome.empty()) {
                    emit imported(outcome);
                }
            };
        },
        label);
}

void OpenCase::import(Paths inputs, ReadOptions options) {
    if (unsavedTitle_.empty()) {
        unsavedTitle_ = titleOfInputs(inputs);
    }
    changeSources(tr("Importing"), [inputs = std::move(inputs),
                                    options = std::move(options)](Workbench& workbench, Progress& progress) {
        return workbench.import(inputs, options, progress);
    });
}

void OpenCase::importDemo() {
    unsavedTitle_ = demoTitle();
    changeSources(tr("Simulating"), faultline::importDemo);
}

void OpenCase::addInSteps(const QString& label,
                          std::function<std::vector<Source>(Workbench&, Progress&)> add) {
    changeSources(label, [this, add = std::move(add)](Workbench& workbench, Progress& progress) {
        try {
            return add(workbench, progress);
        } catch (const std::exception&) {
            work_.post([this] { emit sourcesChanged(); });
            throw;
        }
    });
}

void OpenCase::readAgain(std::vector<Source> sources, OptionsChange change) {
    changeSources(tr("Reading"), [sources = std::move(sources),
                                  change = std::move(change)](Workbench& workbench, Progress& progress) {
        return workbench.readAgain(sources, change, progress);
    });
}

void OpenCase::remove(Source source) {
    changeSources({}, [source = std::move(source)](Workbench& workbench, Progress& progress) {
        workbench.remove(std::span(&source, 1), progress);
        return std::vector<Source>();
    });
}

void OpenCase::exportReport(std::filesystem::path path, Request request, report::Options options) {
    work_.enqueue(
        [this, path = std::move(path), request = std::move(request),
         options = std::move(options)](Progress& progress) -> Background::Finish {
            auto asked = workbench()->ask(request.scope, request.settings).watchedBy(progress);
            asked.lines = request.lines;
            asked.judged = request.judged;
            report::write(path, asked, options,
                          {[&](const Figure& figure, bool inSummary) {
                               return paintFor(
                                   work_,
                                   [figure, inSummary] { return plots::paintForReport(figure, inSummary); },
                                   progress);
                           },
                           [&](const report::Report& report) {
                               return paintFor(work_, [report] { return Paper(report).toPdf(); }, progress);
                           }});
            return [this, path] { emit exported(qs(path.string())); };
        },
        tr("Exporting"));
}

void OpenCase::exportLines(std::filesystem::path path, logs::SelectionPtr selection) {
    work_.enqueue(
        [this, path = std::move(path),
         selection = std::move(selection)](Progress& progress) -> Background::Finish {
            const auto form = equalsIgnoringCase(path.extension().string(), ".csv") ? report::LineForm::csv
                                                                                    : report::LineForm::bytes;
            streamFile(path, [&](const Sink& sink) {
                report::writeLines(selection->query.log, selection->rows, SIZE_MAX, form,
                                   [&](std::string_view piece) {
                                       progress.throwIfCancelled();
                                       sink(piece);
                                   });
            });
            return [this, path] { emit exported(qs(path.string())); };
        },
        tr("Saving lines"));
}

void OpenCase::write(std::function<void(Workbench&)> change) {
    work_.enqueue([this, change = std::move(change)](Progress&) {
        if (const auto target = workbench(); !target->isReadOnly()) {
            change(*target);
        }
        return Background::Finish();
    });
}

} // namespace faultline::views

#pragma once

#include "core/features/logs/selection.h"
#include "core/report/report.h"
#include "core/workbench/workbench.h"
#include "views/workspace/background.h"

#include <filesystem>

namespace faultline::views {

/// The case that a window has open. Everything that writes to it happens here, in order, on one thread.
class OpenCase : public QObject {
    Q_OBJECT

public:
    using Paths = std::vector<std::filesystem::path>;

    explicit OpenCase(QObject* parent = nullptr);
    ~OpenCase() override;

    /// An empty path starts an unsaved case. Throws, and keeps the present case, if the file is no case or
    /// the user cancels.
    void open(const std::filesystem::path& path);
    void saveAs(const std::filesystem::path& path);

    void import(Paths inputs, ReadOptions options = {});
    void importDemo();
    /// Runs `add` on the writing thread. What it commits stays, even if it then fails or is cancelled.
    void addInSteps(const QString& label, std::function<std::vector<Source>(Workbench&, Progress&)> add);
    void readAgain(std::vector<Source> sources, OptionsChange change);
    void remove(Source source);
    void exportReport(std::filesystem::path path, Request request, report::Options options);
    /// As CSV if the name ends so, and otherwise as they stood.
    void exportLines(std::filesystem::path path, logs::SelectionPtr selection);
    /// Any other change. A read-only case is left as it is.
    void write(std::function<void(Workbench&)> change);

    std::shared_ptr<Workbench> workbench() const;
    /// Empty until it is saved.
    const std::filesystem::path& path() const { return path_; }
    std::string title() const;
    bool isReadOnly() const { return readOnly_; }
    Background& work() { return work_; }
    const Background& work() const { return work_; }

signals:
    /// Another case has taken its place.
    void opened();
    void saved();
    void sourcesChanged();
    void imported(const std::vector<faultline::Source>& outcome);
    void exported(const QString& path);

private:
    void adopt(std::shared_ptr<Workbench> workbench);
    void changeSources(const QString& label,
                       std::function<std::vector<Source>(Workbench&, Progress&)> change);

    mutable std::mutex mutex_;
    std::shared_ptr<Workbench> workbench_ = std::make_shared<Workbench>();
    std::filesystem::path path_;
    std::string unsavedTitle_;
    bool readOnly_ = false;
    Background work_;
};

} // namespace faultline::views

#include "views/workspace/waiting.h"

#include "core/base/parallel.h"

#include <QApplication>
#include <QProgressDialog>
#include <QTimer>

namespace faultline::views {

void waitFor(const QString& label, const std::function<void(Progress&)>& work) {
    using std::chrono::milliseconds;
    constexpr int steps = 100;
    Progress progress;
    auto done = startInPool([&] { work(progress); });
    if (done.wait_for(milliseconds(400)) != std::future_status::ready) {
        QProgressDialog dialog(label, QObject::tr("Cancel"), 0, steps, QApplication::activeWindow());
        dialog.setWindowTitle("Faultline");
        QTimer ticker;
        QObject::connect(&ticker, &QTimer::timeout, &dialog, [&] {
            dialog.setValue(std::min(static_cast<int>(progress.fraction() * steps), steps - 1));
            if (done.wait_for(milliseconds(0)) == std::future_status::ready) {
                dialog.accept();
            }
        });
        ticker.start(milliseconds(50));
        if (dialog.exec() != QDialog::Accepted) {
            progress.cancel();
        }
    }
    done.get();
}

} // namespace faultline::views

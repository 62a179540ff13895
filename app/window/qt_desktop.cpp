#include "app/window/qt_desktop.h"

#include "app/cli/memory_cap.h"
#include "app/window/main_window.h"
#include "app/window/preferences.h"
#include "views/plots/export.h"
#include "views/widgets/paper/paper.h"
#include "views/widgets/theme.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QSettings>
#include <QThreadPool>

#include <clocale>

namespace faultline::window {
namespace {

/// Qt paints and converts images on a pool of threads. If one cannot be started, Qt only warns, and then
/// waits for it for ever. After a fatal message it aborts.
void exitWhereQtWouldHang() {
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (message.startsWith(u"QThread::start")) {
                cli::exitNow(
                    "the plots need a thread, and none can be started. Raise `ulimit -v` or `ulimit -u`, "
                    "or write the report as .md or .xlsx");
            }
            if (type == QtFatalMsg) {
                cli::exitNow("the plots cannot be drawn: " + message.toStdString());
            }
            if (usual != nullptr) {
                usual(type, context, message);
            }
        });
    // One small thread is the likeliest to start. Later versions of Qt can do with none.
    auto* pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(1);
    pool->setStackSize(1U << 20U);
    pool->setExpiryTimeout(-1);
    qputenv("QT_NO_GUI_THREADPOOL", "1");
}

/// Short of memory, Qt and its font libraries crash, or leave a plot blank. This throws std::bad_alloc first.
void requireRoomToPaint() {
    constexpr std::size_t bytes = std::size_t{24} << 20U;
    void* volatile room = ::operator new(bytes);
    ::operator delete(room);
}

} // namespace

QtDesktop::QtDesktop() = default;
QtDesktop::~QtDesktop() = default;

std::string QtDesktop::obstacle() const {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
        return "there is no display";
    }
#endif
    return {};
}

void QtDesktop::startQt() {
    // Qt keeps references to both. It gets none of the user's arguments, which are all ours.
    static int count = 1;
    static std::string name = "faultline";
    static std::array<char*, 2> arguments = {name.data(), nullptr};
    application_ = std::make_unique<QApplication>(count, arguments.data());
    // Qt has just adopted the user's locale, whose decimal comma libxlsxwriter would put into workbooks.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("faultline");
    QApplication::setApplicationName("faultline");
    QApplication::setDesktopFileName("org.faultline.Faultline");
    // The relocatable archive brings its fonts, since a server may have none.
    for (const auto& font :
         QDir(QApplication::applicationDirPath() + "/../share/faultline/fonts").entryInfoList(QDir::Files)) {
        QFontDatabase::addApplicationFont(font.filePath());
    }
}

int QtDesktop::openWindow(const cli::WindowRequest& request) {
    startQt();
    applyPreferredTheme();
    MainWindow window;
    window.restoreGeometry(QSettings().value("geometry").toByteArray());
    window.show();
    window.start(request);
    const int status = QApplication::exec();
    QSettings().setValue("geometry", window.saveGeometry());
    return status;
}

void QtDesktop::startOffscreen() {
    requireRoomToPaint();
    if (application_) {
        return;
    }
    exitWhereQtWouldHang();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // Without one, as under cron or on a login node, Qt prints a warning.
    if (qEnvironmentVariableIsEmpty("XDG_RUNTIME_DIR")) {
        qputenv("XDG_RUNTIME_DIR", QByteArray::fromStdString(runtimeFolder_.emplace().path().string()));
    }
    startQt();
    views::applyFont();
    requireRoomToPaint();
}

report::Renderer QtDesktop::renderer() {
    return {[this](const Figure& figure, bool inSummary) {
                startOffscreen();
                return plots::paintForReport(figure, inSummary);
            },
            [this](const report::Report& report) {
                startOffscreen();
                return views::Paper(report).toPdf();
            }};
}

} // namespace faultline::window

#pragma once

#include <QDialog>
#include <QListWidget>
#include <QTextBrowser>

namespace faultline::window {

/// The manual, from the copy of docs/ inside the program. It deletes itself on closing.
class HelpDialog : public QDialog {
    Q_OBJECT

public:
    explicit HelpDialog(QWidget* parent);

    /// `topic` is a file of docs/ without its ending, and `anchor` a heading in it as a link spells it.
    void showTopic(const QString& topic, const QString& anchor = {});

private:
    void followLink(const QUrl& link);
    void narrowTopics(const QString& words);

    QListWidget* topics_;
    QTextBrowser* text_;
};

} // namespace faultline::window

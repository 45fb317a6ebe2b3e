#pragma once

#include "models/base/error.h"
#include "models/tables/row_table.h"

#include <QWidget>

class QLabel;

namespace topicscope {

/// An inline message. It stays until it is replaced, resolved or closed.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(const QString& name, bool closable = true);

    void showMessage(Tone tone, const QString& summary, const QString& more = {});
    void showError(const Error& error, Tone tone = Tone::Bad);
    /// Shows the error, or else the `success` message if that is not empty.
    void showResult(const Result<>& result, const QString& success = {});
    /// Empty while hidden.
    [[nodiscard]] QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_summary;
    QLabel* m_more;
    Tone m_tone = Tone::Normal;
};

void paintBannerBackground(QPainter& painter, const QRect& area, Tone tone);

} // namespace topicscope

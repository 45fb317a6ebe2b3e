#include "widgets/shared/file_dialogs.h"

#include "models/base/files.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/theme.h"

#include <QApplication>
#include <QBuffer>
#include <QFileDialog>
#include <QPainter>

namespace topicscope::ui {

void askOpenPath(QWidget* parent, const QString& filter, const std::function<void(const QString&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, "Open", {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

QString fileStem(const QString& topic)
{
    return topic.section('/', -1);
}

void askSavePath(QWidget* parent, const QString& suggestion, const QString& filter,
                 const std::function<void(const QString&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, "Save as", suggestion, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

QPixmap titled(const QPixmap& picture, const QString& title)
{
    const QFontMetrics metrics(QApplication::font());
    const QSize size = picture.deviceIndependentSize().toSize();
    const int top = metrics.height() + 2 * gap;
    QPixmap result((size + QSize(2 * gap, top + gap)) * picture.devicePixelRatio());
    result.setDevicePixelRatio(picture.devicePixelRatio());
    result.fill(Theme::current().surface);
    QPainter painter(&result);
    painter.setPen(Theme::current().text);
    painter.drawText(gap, gap + metrics.ascent(), metrics.elidedText(title, Qt::ElideMiddle, size.width()));
    painter.drawPixmap(gap, top, picture);
    return result;
}

Result<> savePng(const QPixmap& picture, const QString& path)
{
    QBuffer png;
    if (!picture.save(&png, "PNG")) {
        return fail(ErrorKind::Storage, "There is nothing drawn to save.");
    }
    return writeFile(path, png.data());
}

} // namespace topicscope::ui

#include "widgets/shared/locator.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>

namespace topicscope {
namespace {

constexpr size_t mostShown = 200;

} // namespace

Locator::Locator(QWidget* window, std::function<std::vector<Jump>()> source)
    : QWidget(window), m_source(std::move(source)), m_focusBefore(window->focusWidget()),
      m_text(ui::textBox("destination", "Go to a topic, a group, a page or an action")),
      m_rows(new RowTable(jumpColumns())), m_list(new DataTable("destinations", "Matches", m_rows))
{
    setObjectName("locator");
    m_text->setAccessibleName("Go to");
    m_text->addAction(ui::icon("search"), QLineEdit::LeadingPosition);
    m_list->showAsList();
    m_list->setEmptyText("Nothing matches in the open connections, or among the actions on this page.");
    m_card = ui::card(
        ui::column({m_text, {m_list, 1}, ui::mutedLabel("↑ ↓ to choose     Enter to open     Esc to close")}), ui::gap);
    m_card->setParent(this);
    window->installEventFilter(this);
    cover();

    connect(m_text, &QLineEdit::textChanged, this, [this] {
        m_list->clearSelection();
        showMatches();
    });
    connect(m_list, &DataTable::keyActivated, this, &Locator::go);
    connect(m_list, &DataTable::clicked, this, [this] { go(m_list->selectedKey()); });
    reload();
    show();
    m_text->setFocus();
}

void Locator::cover()
{
    setGeometry(parentWidget()->rect());
    const QSize wanted(fontMetrics().horizontalAdvance('0') * 96, fontMetrics().height() * 28);
    m_card->resize(wanted.boundedTo(size() * 0.85));
    m_card->move((width() - m_card->width()) / 2, height() / 10);
}

void Locator::dismiss()
{
    if (m_focusBefore) {
        m_focusBefore->setFocus();
    }
    hide();
    deleteLater();
}

void Locator::reload()
{
    m_all = m_source();
    // Select the new best match, unless the user has moved to another row.
    if (m_list->currentIndex().row() == 0) {
        m_list->clearSelection();
    }
    showMatches();
}

void Locator::showMatches()
{
    m_rows->setRows(closestTo(m_text->text(), m_all, mostShown));
    if (m_list->selectedKey().isEmpty()) {
        m_list->selectRow(0);
        m_list->scrollToTop();
    }
}

void Locator::go(const QString& key)
{
    if (const Jump* chosen = m_rows->find(key); chosen && isVisible()) {
        // Queued, so that the jump runs once the locator is gone.
        QMetaObject::invokeMethod(parent(), chosen->go, Qt::QueuedConnection);
        dismiss();
    }
}

/// The focus stays in the box, which passes on the keys that it has no use for.
void Locator::keyPressEvent(QKeyEvent* event)
{
    const int page = m_list->viewport()->height() / std::max(1, m_list->rowHeight(0));
    const QHash<int, int> steps{{Qt::Key_Up, -1}, {Qt::Key_Down, 1}, {Qt::Key_PageUp, -page}, {Qt::Key_PageDown, page}};
    if (steps.contains(event->key()) && m_rows->rowCount() > 0) {
        m_list->selectRow(std::clamp(m_list->currentIndex().row() + steps[event->key()], 0, m_rows->rowCount() - 1));
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        go(m_list->selectedKey());
    } else if (event->key() == Qt::Key_Escape) {
        dismiss();
    }
}

/// Keeps the window's shortcuts from acting on what the locator covers.
bool Locator::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

bool Locator::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        cover();
    }
    return false;
}

bool Locator::focusNextPrevChild(bool /*next*/)
{
    (m_text->hasFocus() ? static_cast<QWidget*>(m_list) : m_text)->setFocus();
    return true;
}

void Locator::mousePressEvent(QMouseEvent* event)
{
    if (!m_card->geometry().contains(event->position().toPoint())) {
        dismiss();
    }
}

void Locator::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(rect(), QColor(0, 0, 0, 90));
}

} // namespace topicscope

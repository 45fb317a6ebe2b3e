#include "widgets/shared/locator.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QKeyEvent>
#include <QMenu>
#include <QMenuBar>
#include <QPointer>
#include <QRegularExpression>
#include <QTabBar>

namespace topicscope {
namespace {

constexpr size_t mostShown = 200;

QString plainTitle(QString text)
{
    static const QRegularExpression mnemonic("&(.)");
    return text.replace(mnemonic, "\\1").remove(" ▾");
}

void addActions(std::vector<Jump>& all, const QList<QAction*>& actions, const QString& path)
{
    for (QAction* action : actions) {
        const QString title = path + plainTitle(action->text().section('\t', 0, 0));
        if (QMenu* menu = action->menu()) {
            // Some menus are filled in only on aboutToShow.
            emit menu->aboutToShow();
            addActions(all, menu->actions(), title + " › ");
        } else if (action->isEnabled() && !action->isSeparator()) {
            all.push_back({Jump::Kind::Action, title,
                           action->isChecked() ? "✔ chosen"
                                               : action->shortcut().toString(QKeySequence::NativeText) +
                                                     action->text().section('\t', 1),
                           [alive = QPointer(action)] { alive ? alive->trigger() : void(); }});
        }
    }
}

void addButton(std::vector<Jump>& all, QAbstractButton* button)
{
    const QString title = button->accessibleName().isEmpty() ? plainTitle(button->text()) : button->accessibleName();
    if (auto* pushed = qobject_cast<QPushButton*>(button); pushed && pushed->menu()) {
        emit pushed->menu()->aboutToShow();
        addActions(all, pushed->menu()->actions(), title + " › ");
    } else if (!title.isEmpty()) {
        all.push_back({button->property("look") == "nav" ? Jump::Kind::Page : Jump::Kind::Action, title,
                       button->shortcut().toString(QKeySequence::NativeText),
                       [alive = QPointer(button)] { alive ? alive->click() : void(); }});
    }
}

} // namespace

std::vector<Jump> offeredBy(const QWidget& widget)
{
    std::vector<Jump> all;
    for (QWidget* child : widget.findChildren<QWidget*>()) {
        if (!child->isVisible() || !child->isEnabled() || child->window() != widget.window()) {
            continue;
        }
        if (auto* button = qobject_cast<QAbstractButton*>(child)) {
            addButton(all, button);
        } else if (auto* tabs = qobject_cast<QTabBar*>(child)) {
            for (int i = 0; i < tabs->count(); ++i) {
                all.push_back({Jump::Kind::Tab, plainTitle(tabs->tabText(i)), {}, [alive = QPointer(tabs), i] {
                                   if (alive) {
                                       alive->setFocus();
                                       alive->setCurrentIndex(i);
                                   }
                               }});
            }
        } else if (child->contextMenuPolicy() == Qt::ActionsContextMenu) {
            addActions(all, child->actions(), child->accessibleName() + " › ");
        } else if (qobject_cast<QMenuBar*>(child)) {
            std::ranges::for_each(child->actions(),
                                  [&](QAction* menu) { addActions(all, menu->menu()->actions(), {}); });
        }
    }
    return all;
}

Locator::Locator(QWidget* parent, std::function<std::vector<Jump>()> source)
    : QDialog(parent), m_source(std::move(source)),
      m_text(ui::textBox("destination", "A topic, a group, a page or an action")), m_rows(new RowTable(jumpColumns())),
      m_list(new DataTable("destinations", "Matches", m_rows))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Go to");
    m_text->setAccessibleName("Go to");
    m_list->showAsList();
    m_list->setEmptyText("No match in the connections that are open, or among the actions on screen.");
    ui::fill(this, ui::column({m_text, {m_list, 1}}), ui::gap);
    resize(fontMetrics().horizontalAdvance('0') * 84, fontMetrics().height() * 26);

    connect(m_text, &QLineEdit::textChanged, this, [this] {
        m_list->clearSelection();
        showMatches();
    });
    connect(m_list, &DataTable::keyActivated, this, &Locator::go);
    connect(m_list, &DataTable::clicked, this, [this] { go(m_list->selectedKey()); });
    reload();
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
        // Queued, so that the jump runs once the window has the focus again.
        QMetaObject::invokeMethod(parent(), chosen->go, Qt::QueuedConnection);
        accept();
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
    } else {
        QDialog::keyPressEvent(event);
    }
}

} // namespace topicscope

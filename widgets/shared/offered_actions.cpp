#include "widgets/shared/offered_actions.h"

#include <QMenu>
#include <QMenuBar>
#include <QPointer>
#include <QPushButton>
#include <QRegularExpression>
#include <QTabBar>

namespace topicscope {
namespace {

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
                       [alive = QPointer(button)] { alive ? alive->click() : void(); },
                       button->property("iconName").toString()});
    }
}

} // namespace

std::vector<Jump> offeredBy(const QWidget& widget)
{
    std::vector<Jump> all;
    // A menu that refills itself deletes its submenus, which come later in this list.
    const QList<QWidget*> found = widget.findChildren<QWidget*>();
    for (QWidget* child : QList<QPointer<QWidget>>(found.begin(), found.end())) {
        if (!child || !child->isVisible() || !child->isEnabled() || child->window() != widget.window()) {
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

} // namespace topicscope

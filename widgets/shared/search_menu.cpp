#include "widgets/shared/search_menu.h"

#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"

#include <QMenu>

namespace topicscope {

SearchMenu::SearchMenu(Workbench& workbench, Of sort, std::function<KeptSearch()> current)
    : QPushButton("Saved ▾"), m_workbench(workbench), m_sort(sort), m_current(std::move(current))
{
    setObjectName(sort == Of::Queries ? "savedQueries" : "savedSearches");
    setToolTip(sort == Of::Queries ? "Saved and recent queries" : "Saved and recent searches");
    setMenu(new QMenu(this));
    menu()->setToolTipsVisible(true);
    connect(menu(), &QMenu::aboutToShow, this, &SearchMenu::fillMenu);
}

bool SearchMenu::isOurs(const KeptSearch& search) const
{
    return (search.kind == "sql") == (m_sort == Of::Queries);
}

bool SearchMenu::mayShowMasked(const KeptSearch& search) const
{
    return m_workbench.masks().areNamedIn(search.kind == "key" ? search.kind : search.text);
}

void SearchMenu::change(const std::function<void(WorkbenchSettings&)>& edit)
{
    const auto changed = m_workbench.change([&](WorkbenchSettings& settings) {
        edit(settings);
        return Result<>();
    });
    if (!changed) {
        emit failed(changed.error());
    }
}

void SearchMenu::remember()
{
    const std::vector<KeptSearch>& recent = m_workbench.settings().recent;
    if (const KeptSearch search = m_current(); !search.text.isEmpty() && (recent.empty() || recent.front() != search)) {
        change([&](WorkbenchSettings& settings) { settings.remember(search); });
    }
}

void SearchMenu::fillMenu()
{
    menu()->clear();
    qDeleteAll(menu()->findChildren<QMenu*>());
    const auto titleOf = [this](const KeptSearch& search) {
        const QString text = search.name.isEmpty() ? search.text.left(500).simplified() : search.name;
        return ui::literal(fontMetrics().elidedText(text, Qt::ElideRight, fontMetrics().horizontalAdvance('0') * 70));
    };
    const auto list = [&](const std::vector<KeptSearch>& searches, const QString& heading) {
        if (std::ranges::any_of(searches, std::bind_front(&SearchMenu::isOurs, this))) {
            menu()->addSeparator();
            menu()->addAction(heading)->setEnabled(false);
        }
        for (const KeptSearch& search : searches) {
            const bool telling = mayShowMasked(search);
            if (isOurs(search) && (!telling || !search.name.isEmpty())) {
                QAction* action = menu()->addAction(titleOf(search), this, [this, search] { emit chosen(search); });
                action->setToolTip(telling ? "" : format::tooltip(search.text.left(2000)));
            }
        }
    };
    QAction* save = menu()->addAction(m_sort == Of::Queries ? "Save this query…" : "Save this search…", this,
                                      &SearchMenu::askForName);
    save->setEnabled(!m_current().text.isEmpty());
    QMenu* removals = menu()->addMenu(m_sort == Of::Queries ? "Remove a saved query" : "Remove a saved search");
    for (const KeptSearch& search : m_workbench.settings().saved) {
        if (isOurs(search)) {
            removals->addAction(titleOf(search), this, [this, search] {
                change([&](WorkbenchSettings& settings) { std::erase(settings.saved, search); });
            });
        }
    }
    removals->setEnabled(!removals->isEmpty());
    menu()->addAction("Clear the history", this, [this] {
        change([this](WorkbenchSettings& settings) {
            std::erase_if(settings.recent, std::bind_front(&SearchMenu::isOurs, this));
        });
    });
    list(m_workbench.settings().saved, "Saved");
    list(m_workbench.settings().recent, "Recent");
}

void SearchMenu::askForName()
{
    auto* dialog = new ChangeDialog(this, m_sort == Of::Queries ? "Save this query" : "Save this search", "Save");
    QLineEdit* name = ui::textBox("searchName");
    dialog->body()->addWidget(ui::captioned("Name", name));
    dialog->body()->addWidget(ui::note("Saved for this cluster. An existing entry with the same name is replaced."));
    dialog->openLocally([this, name]() -> Result<ChangeDialog::Change> {
        KeptSearch search = m_current();
        search.name = name->text().simplified();
        if (search.name.isEmpty()) {
            return invalid("Enter a name.");
        }
        return m_workbench.change([&](WorkbenchSettings& settings) { return settings.save(search); }).map([] {
            return ChangeDialog::Change([](const std::stop_token&) { return Result<>(); });
        });
    });
}

} // namespace topicscope

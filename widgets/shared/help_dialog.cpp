#include "widgets/shared/help_dialog.h"

#include "widgets/shared/controls.h"

#include <QDialog>

namespace topicscope {

void showHelp(QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Shortcuts and version");
    QFormLayout* keys = ui::form();
    keys->setHorizontalSpacing(ui::pageMargin);
    for (const auto& [key, effect] : {std::pair{"Ctrl+K", "Go to a topic, a group, a page or an action"},
                                      {"Ctrl+1, 2, …", "The sidebar's pages"},
                                      {"Ctrl+D", "Add the open topic to the favourites, or remove it"},
                                      {"Ctrl+L, Ctrl+Enter", "Open the Query page, or run its query"},
                                      {"Alt+←, Alt+→", "Back and forward through the pages visited"},
                                      {"Ctrl+PgUp, PgDown", "The previous or next connection"},
                                      {"Ctrl+N, Ctrl+W", "Open another connection, or close this one"},
                                      {"Ctrl+F", "Filter the table; Enter goes to its rows, and Esc clears"},
                                      {"Enter", "Open the selected row"},
                                      {"Ctrl+C, Ctrl+Shift+C", "Copy the selected rows, without or with column names"},
                                      {"Ctrl+E", "Export the table"},
                                      {"Menu, Shift+F10", "Open the table's menu, which includes sorting"},
                                      {"+ − ← →, Home", "Zoom and pan a chart, or return to the live view"},
                                      {"F5", "Refresh topics, leaders and this page"}}) {
        keys->addRow(ui::heading(key), ui::label(effect));
    }
    QPushButton* close = ui::button("Close", "cancel");
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    ui::fill(dialog,
             ui::column({ui::heading("Topicscope " TOPICSCOPE_VERSION, 1.2), keys,
                         ui::row({ui::mutedLabel("Free software under the GPL, version 3 or later, with no warranty."),
                                  {},
                                  close})}));
    dialog->open();
}

} // namespace topicscope

#pragma once

#include "models/base/error.h"
#include "models/tables/row_table.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include <functional>

class QButtonGroup;
class QComboBox;
class QPlainTextEdit;
class QProgressBar;
class QScrollArea;

/// The small parts that pages are put together from. No label made here reads its text as markup.
namespace topicscope::ui {

constexpr int gap = 10;
constexpr int pageMargin = 16;

QLabel* label(const QString& text = {}, const QString& name = {});
QLabel* mutedLabel(const QString& text = {}, const QString& name = {});
/// Returns a muted, word-wrapped label.
QLabel* note(const QString& text = {}, const QString& name = {});
QLabel* heading(const QString& text, double scale = 1);
/// Lets a label be cut off where it would otherwise widen the window.
QLabel* shrinkable(QLabel* label);
/// Gives the label the cell's text, tone and tooltip.
void showCell(QLabel* label, const Cell& cell);
QFont codeFont();
/// Escapes & for buttons and tabs, which would take it as a mnemonic.
QString literal(QString text);

/// `look` names a button style in style.qss.
QPushButton* button(const QString& text, const QString& name, const char* look = nullptr);
/// `name` is that of a file in resources/icons, without the extension.
QIcon icon(const QString& name);
QAbstractButton* closeButton(const QString& accessibleName);
/// Hidden at first.
QProgressBar* busyBar();
/// `share` is from 0 to 1.
void showProgress(QProgressBar* bar, double share);
/// For a class derived from QComboBox: gives its list the row height of the others.
void padItems(QComboBox* box);
QComboBox* comboBox(const QString& name);
/// Returns a combo box as wide as its items, with `chosen` or else the first item selected.
QComboBox* choices(const QString& name, const QStringList& items, const QString& chosen = {});
QLineEdit* textBox(const QString& name, const QString& placeholder = {});
/// Returns the text unaltered. toPlainText() would turn a no-break space into a space.
QString exactText(const QPlainTextEdit& box);
QLineEdit* filterBox(const QString& name, const QString& placeholder);
QSpinBox* numberBox(const QString& name, int least, int most, int value, const QString& suffix = {});
/// Adds a row of mutually exclusive buttons, with ids from 0.
QButtonGroup* addSegments(QBoxLayout* layout, const QString& name, const QStringList& texts, QObject* parent);

/// A layout item: a widget, a layout or, if neither is set, a stretch.
struct Item {
    Item() = default;
    Item(QWidget* widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    Item(QLayout* layout, int stretch = 0) : layout(layout), stretch(stretch) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 1;
};

QBoxLayout* row(std::initializer_list<Item> items);
QBoxLayout* column(std::initializer_list<Item> items);
QFormLayout* form();
void fill(QWidget* widget, QLayout* layout, int margin = pageMargin);
QWidget* panel(QLayout* layout, int margin = 0);
QFrame* card(QLayout* layout, int margin = 12);
/// Centres the content, at most `digits` wide and at a fixed distance from the top, so that its buttons stay put when a
/// message appears.
QLayout* centred(QWidget* content, int digits);
QWidget* captioned(const QString& caption, QWidget* field);
/// Scrolls up and down only.
QScrollArea* scrolling(QWidget* content);

} // namespace topicscope::ui

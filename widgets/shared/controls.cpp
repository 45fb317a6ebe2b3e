#include "widgets/shared/controls.h"

#include <QAction>
#include <QButtonGroup>
#include <QComboBox>
#include <QFontDatabase>
#include <QHelpEvent>
#include <QPainter>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScrollArea>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QToolTip>

namespace topicscope::ui {
namespace {

/// Elides the middle of a line that does not fit, as names often differ only at the end.
class Label : public QLabel {
protected:
    /// A line that is cut shows whole in the tooltip, unless the label has its own.
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && !wordWrap() && sizeHint().width() > width()) {
            QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), format::tooltip(text()), this);
            return true;
        }
        return QLabel::event(event);
    }

    void paintEvent(QPaintEvent* event) override
    {
        if (wordWrap() || sizeHint().width() <= width()) {
            QLabel::paintEvent(event);
            return;
        }
        QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()),
                                fontMetrics().elidedText(text(), Qt::ElideMiddle, contentsRect().width()));
    }
};

QBoxLayout* box(QBoxLayout* layout, std::initializer_list<Item> items)
{
    layout->setSpacing(gap);
    layout->setContentsMargins({});
    for (const Item& item : items) {
        if (item.widget) {
            layout->addWidget(item.widget, item.stretch);
        } else if (item.layout) {
            layout->addLayout(item.layout, item.stretch);
        } else {
            layout->addStretch(1);
        }
    }
    return layout;
}

} // namespace

QLabel* label(const QString& text, const QString& name)
{
    auto* result = new Label;
    result->setTextFormat(Qt::PlainText);
    result->setText(text);
    result->setObjectName(name);
    return result;
}

QLabel* mutedLabel(const QString& text, const QString& name)
{
    QLabel* result = label(text, name);
    result->setProperty("tone", "muted");
    return result;
}

QLabel* note(const QString& text, const QString& name)
{
    QLabel* result = mutedLabel(text, name);
    result->setWordWrap(true);
    return result;
}

QLabel* heading(const QString& text, double scale)
{
    QLabel* result = label(text);
    QFont font = result->font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * scale);
    result->setFont(font);
    return result;
}

QLabel* shrinkable(QLabel* label)
{
    label->setMinimumWidth(1);
    return label;
}

void showCell(QLabel* label, const Cell& cell)
{
    label->setText(format::withoutPiledMarks(cell.text));
    label->setToolTip(format::tooltip(cell.tip));
    // The style sheet turns this into a colour, so the label follows a change of theme.
    const QString tone = std::array{"normal", "muted", "good", "warning", "bad"}[static_cast<size_t>(cell.tone)];
    if (label->property("tone") != tone) {
        label->setProperty("tone", tone);
        label->style()->polish(label);
    }
}

QFont codeFont()
{
    return QFontDatabase::systemFont(QFontDatabase::FixedFont);
}

QString literal(QString text)
{
    return text.replace('&', "&&");
}

QPushButton* button(const QString& text, const QString& name, const char* look)
{
    auto* result = new QPushButton(text);
    result->setObjectName(name);
    if (look) {
        result->setProperty("look", look);
    }
    return result;
}

QIcon icon(const QString& name)
{
    // Qt caches the pixmaps of each QIcon apart, and keeps them after the icon is gone.
    static QHash<QString, QIcon> icons;
    if (!icons.contains(name)) {
        icons.insert(name, QIcon(QString(":/icons/%1.svg").arg(name)));
    }
    return icons.value(name);
}

QAbstractButton* closeButton(const QString& accessibleName)
{
    auto* result = new QToolButton;
    result->setObjectName("close");
    result->setText("✕");
    result->setAccessibleName(accessibleName);
    return result;
}

QProgressBar* busyBar()
{
    auto* result = new QProgressBar;
    result->setRange(0, 0);
    result->setTextVisible(false);
    result->hide();
    return result;
}

void showProgress(QProgressBar* bar, double share)
{
    bar->setRange(0, 1000);
    bar->setValue(qRound(1000 * share));
    bar->show();
}

/// Unlike a combo box's default delegate, this one takes its padding from the style sheet.
void padItems(QComboBox* box)
{
    box->setItemDelegate(new QStyledItemDelegate(box));
}

QComboBox* comboBox(const QString& name)
{
    auto* result = new QComboBox;
    padItems(result);
    result->setObjectName(name);
    result->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    result->setMinimumContentsLength(6);
    return result;
}

QComboBox* choices(const QString& name, const QStringList& items, const QString& chosen)
{
    QComboBox* result = comboBox(name);
    result->addItems(items);
    result->setCurrentText(chosen);
    result->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return result;
}

QLineEdit* textBox(const QString& name, const QString& placeholder)
{
    auto* result = new QLineEdit;
    result->setObjectName(name);
    result->setPlaceholderText(placeholder);
    return result;
}

QString exactText(const QPlainTextEdit& box)
{
    return box.document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

QLineEdit* filterBox(const QString& name, const QString& placeholder)
{
    QLineEdit* result = textBox(name, placeholder);
    result->setAccessibleName(placeholder);
    result->setClearButtonEnabled(true);
    auto* clear = new QAction(result);
    clear->setShortcut(Qt::Key_Escape);
    clear->setShortcutContext(Qt::WidgetShortcut);
    QObject::connect(clear, &QAction::triggered, result, &QLineEdit::clear);
    // An empty box lets Escape through, to close its dialog.
    clear->setEnabled(false);
    QObject::connect(result, &QLineEdit::textChanged, clear,
                     [clear](const QString& text) { clear->setEnabled(!text.isEmpty()); });
    result->addAction(clear);
    return result;
}

QSpinBox* numberBox(const QString& name, int least, int most, int value, const QString& suffix)
{
    auto* result = new QSpinBox;
    result->setObjectName(name);
    result->setRange(least, most);
    result->setValue(value);
    result->setSuffix(suffix);
    result->setGroupSeparatorShown(true);
    result->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    return result;
}

QButtonGroup* addSegments(QBoxLayout* layout, const QString& name, const QStringList& texts, QObject* parent)
{
    auto* group = new QButtonGroup(parent);
    QBoxLayout* segments = row({});
    segments->setSpacing(0);
    for (const QString& text : texts) {
        QPushButton* segment = button(text, name + ':' + text, "joined");
        segment->setCheckable(true);
        segment->setChecked(segments->count() == 0);
        segment->setProperty("first", segments->count() == 0);
        segment->setProperty("last", segments->count() == texts.size() - 1);
        group->addButton(segment, segments->count());
        segments->addWidget(segment);
    }
    layout->addLayout(segments);
    return group;
}

QBoxLayout* row(std::initializer_list<Item> items)
{
    return box(new QHBoxLayout, items);
}

QBoxLayout* column(std::initializer_list<Item> items)
{
    return box(new QVBoxLayout, items);
}

QFormLayout* form()
{
    auto* result = new QFormLayout;
    result->setHorizontalSpacing(gap);
    result->setVerticalSpacing(6);
    result->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return result;
}

void fill(QWidget* widget, QLayout* layout, int margin)
{
    layout->setContentsMargins(margin, margin, margin, margin);
    widget->setLayout(layout);
}

QWidget* panel(QLayout* layout, int margin)
{
    auto* result = new QWidget;
    fill(result, layout, margin);
    return result;
}

QFrame* card(QLayout* layout, int margin)
{
    auto* result = new QFrame;
    result->setObjectName("card");
    fill(result, layout, margin);
    return result;
}

QLayout* centred(QWidget* content, int digits)
{
    content->setMaximumWidth(content->fontMetrics().horizontalAdvance('0') * digits);
    QBoxLayout* layout = column({row({{}, {content, 100}, {}}), {}});
    layout->insertSpacing(0, content->fontMetrics().height() * 3);
    return layout;
}

QWidget* captioned(const QString& caption, QWidget* field)
{
    field->setAccessibleName(caption);
    for (QLineEdit* box : field->findChildren<QLineEdit*>(Qt::FindDirectChildrenOnly)) {
        box->setAccessibleName(box->accessibleName().isEmpty() ? caption : box->accessibleName());
    }
    field->setFixedHeight(field->fontMetrics().height() + 10);
    QBoxLayout* layout = column({mutedLabel(caption), field});
    layout->setSpacing(2);
    return panel(layout);
}

QScrollArea* scrolling(QWidget* content)
{
    auto* result = new QScrollArea;
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    result->setWidget(content);
    result->setWidgetResizable(true);
    result->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return result;
}

} // namespace topicscope::ui

#include "widgets/messages/header_editor.h"

#include "models/base/bytes.h"
#include "models/formats/plain_formats.h"
#include "widgets/shared/controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace topicscope {
namespace {

/// The formats offered for a header's value. The Null entry follows them.
constexpr std::array kinds{Format::Text, Format::Hex, Format::Int32, Format::Int64};
constexpr int nullKind = kinds.size();

} // namespace

HeaderEditor::HeaderEditor(const Dialect& dialect) : m_list(ui::column({})), m_scroll(ui::scrolling(ui::panel(m_list)))
{
    m_list->setSpacing(4);
    QPushButton* more = ui::button(dialect.text(Phrase::AddHeader), "addHeader", "segment");
    QBoxLayout* all = ui::column({ui::row({ui::heading(dialect.text(Phrase::Headers)), {}, more}), m_scroll});
    all->setSpacing(4);
    ui::fill(this, all, 0);
    fitHeight();
    connect(more, &QPushButton::clicked, this, [this] {
        add({{}, ""});
        m_rows.back().name->setFocus();
    });
}

void HeaderEditor::add(const Header& header)
{
    const QString number = QString::number(m_rows.size() + 1);
    Row row{nullptr, ui::textBox("headerName" + number, "Name"), ui::textBox("headerValue" + number, "Empty"),
            ui::comboBox("headerKind" + number), header.name};
    row.kind->addItems({"Text", "Hex", "Int32", "Int64", "Null"});
    row.name->setAccessibleName("Header name");
    row.value->setAccessibleName("Header value");
    row.kind->setAccessibleName("Header format");
    for (QLineEdit* box : {row.name, row.value}) {
        box->setMaxLength(std::numeric_limits<int>::max());
        connect(box, &QLineEdit::textChanged, this, &HeaderEditor::changed);
    }
    connect(row.kind, &QComboBox::currentIndexChanged, this, [this, value = row.value](int kind) {
        value->setDisabled(kind == nullKind);
        value->setPlaceholderText(kind == nullKind ? "Null" : "Empty");
        emit changed();
    });
    const std::string bytes = header.value.value_or("");
    row.name->setText(toText(header.name));
    const bool asText = isPrintable(bytes) && !format::hasPiledMarks(toText(bytes));
    row.value->setText(toText(asText ? bytes : toHex(bytes)));
    const int valueKind = asText ? 0 : 1;
    row.kind->setCurrentIndex(header.value ? valueKind : nullKind);
    QAbstractButton* remove = ui::closeButton("Remove the header");
    row.widget = ui::panel(ui::row({{row.name, 2}, {row.value, 3}, row.kind, remove}));
    connect(remove, &QAbstractButton::clicked, this, [this, widget = row.widget] {
        std::erase_if(m_rows, [widget](const Row& each) { return each.widget == widget; });
        widget->deleteLater();
        fitHeight();
        emit changed();
    });
    m_list->addWidget(row.widget);
    m_rows.push_back(row);
    fitHeight();
    emit changed();
}

void HeaderEditor::fitHeight()
{
    const int rows = std::min(static_cast<int>(m_rows.size()), 4);
    m_scroll->setFixedHeight(rows == 0 ? 0 : rows * (m_rows.front().widget->sizeHint().height() + m_list->spacing()));
}

Result<std::vector<Header>> HeaderEditor::headers() const
{
    std::vector<Header> result;
    for (const Row& row : m_rows) {
        Header& header = result.emplace_back(
            Header{row.name->text() == toText(row.originalName) ? row.originalName : row.name->text().toStdString()});
        if (const int kind = row.kind->currentIndex(); kind != nullKind) {
            const auto bytes = encodePlain(kinds.at(kind), row.value->text().toStdString(), std::nullopt);
            if (!bytes) {
                return invalid(QString("Header %1: %2").arg(result.size()).arg(bytes.error().summary));
            }
            header.value = *bytes;
        }
    }
    return result;
}

} // namespace topicscope

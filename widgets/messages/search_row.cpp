#include "widgets/messages/search_row.h"

#include "widgets/messages/partitioner_box.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/search_menu.h"

#include <QCheckBox>
#include <QCompleter>
#include <QStringListModel>

namespace topicscope {
namespace {

enum SearchKind { ByText, ByRegex, ByKey, ByHeader, ByField };
/// As they are saved, in the same order.
const QStringList searchKindIds{"text", "regex", "key", "header", "field"};

} // namespace

SearchRow::SearchRow(Workspace& workspace)
    : m_dialect(workspace.dialect()), m_kind(ui::choices("searchKind", {"Text", "Regular expression", "Key",
                                                                        m_dialect.text(Phrase::Header), "JSON field"})),
      m_text(ui::filterBox("search", "Search")), m_matchCase(new QCheckBox("Match case")),
      m_keyPartitioner(new PartitionerBox("keyPartitioner", {"In every partition"},
                                          [](const Partitioner& each) { return each.keyRule != nullptr; })),
      m_history(new SearchMenu(workspace.workbench(), SearchMenu::Of::Searches,
                               [this] {
                                   return KeptSearch{searchKindIds[m_kind->currentIndex()], m_text->text(),
                                                     m_matchCase->isChecked()};
                               })),
      m_paths(new QStringListModel(this)), m_completer(new QCompleter(m_paths, this))
{
    m_kind->setAccessibleName("Search by");
    m_matchCase->setObjectName("matchCase");
    m_keyPartitioner->setToolTip(
        "Choose the partitioner that the key's producer uses, to read only the key's partition.");
    m_completer->setObjectName("fieldCompleter");
    m_completer->setWidget(m_text);
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    ui::fill(this, ui::row({m_kind, {m_text, 1}, m_matchCase, m_keyPartitioner, m_history}), 0);
    layout()->setSpacing(6);
    showKind();

    connect(m_kind, &QComboBox::currentIndexChanged, this, &SearchRow::showKind);
    connect(m_kind, &QComboBox::activated, this, [this] { m_kindChosen = true; });
    connect(m_text, &QLineEdit::textChanged, this, &SearchRow::changed);
    connect(m_text, &QLineEdit::textEdited, this, [this](const QString& text) {
        // Switch to a field search when a JSON path is typed: as text, a path would silently match nothing.
        static const QRegularExpression condition(R"(\A[!(\s]*\$[.\[])");
        if (!m_kindChosen && m_kind->currentIndex() == ByText && text.contains(condition)) {
            m_kind->setCurrentIndex(ByField);
        }
        offerCompletions();
    });
    connect(m_text, &QLineEdit::returnPressed, this, [this] {
        if (const QAbstractItemView* list = m_completer->popup();
            !list->isVisible() || !list->currentIndex().isValid()) {
            emit submitted();
        }
    });
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& path) {
        if (const auto start = static_cast<int>(pathStart()); start >= 0) {
            m_text->setSelection(start, m_text->cursorPosition() - start);
            m_text->insert(path);
            m_completer->popup()->hide();
        }
    });
    connect(&workspace.workbench(), &Workbench::masksChanged, this, [this] {
        if (m_history->mayShowMasked({searchKindIds[m_kind->currentIndex()], m_text->text()})) {
            m_text->clear();
        }
    });
    connect(m_history, &SearchMenu::failed, this, &SearchRow::failed);
    connect(m_history, &SearchMenu::chosen, this, [this](const KeptSearch& search) {
        showSearch(search);
        emit submitted();
    });
}

void SearchRow::showKind()
{
    const int kind = m_kind->currentIndex();
    const QStringList hints{m_dialect.text(Phrase::SearchHint), "order-[0-9]+", "The whole key", "name, or name=value",
                            R"($.amount > 100 && $.status in ("open", "held"))"};
    m_text->setPlaceholderText(hints[kind]);
    m_matchCase->setVisible(kind == ByText || kind == ByRegex);
    m_keyPartitioner->setVisible(kind == ByKey);
}

qsizetype SearchRow::pathStart() const
{
    static const QRegularExpression path(R"(\$[^\s$=!<>~&|()]*\z)");
    return m_kind->currentIndex() == ByField ? m_text->text().left(m_text->cursorPosition()).indexOf(path) : -1;
}

void SearchRow::offerCompletions()
{
    const qsizetype start = pathStart();
    const QString typed = m_text->text().left(m_text->cursorPosition()).mid(start);
    m_completer->setCompletionPrefix(typed);
    if (start < 0 || m_completer->completionCount() == 0 ||
        (m_completer->completionCount() == 1 && m_completer->currentCompletion() == typed)) {
        m_completer->popup()->hide();
    } else {
        m_completer->complete();
    }
}

void SearchRow::offerFields(const QStringList& ids)
{
    m_paths->setStringList(ids.filter(QRegularExpression(R"(\A\$)")));
}

Query SearchRow::query() const
{
    const auto as = [this](SearchKind wanted) { return m_kind->currentIndex() == wanted ? m_text->text() : QString(); };
    return {as(ByText),
            as(ByRegex),
            !m_matchCase->isChecked(),
            as(ByKey).isEmpty() ? std::nullopt : std::optional(as(ByKey)),
            as(ByHeader),
            as(ByField)};
}

const Partitioner* SearchRow::keyPartitioner() const
{
    return query().key ? m_keyPartitioner->partitioner() : nullptr;
}

void SearchRow::showSearch(const KeptSearch& search)
{
    m_kind->setCurrentIndex(static_cast<int>(std::max<qsizetype>(searchKindIds.indexOf(search.kind), 0)));
    m_matchCase->setChecked(search.matchCase);
    m_keyPartitioner->setCurrentIndex(0);
    m_text->setText(search.text);
}

void SearchRow::setQuery(const Query& query)
{
    const QStringList texts{query.text, query.regex, query.key.value_or(""), query.header, query.where};
    const auto given = std::ranges::find_if_not(texts, &QString::isEmpty);
    if (given == texts.end()) {
        m_text->clear();
    } else {
        showSearch({searchKindIds[given - texts.begin()], *given, !query.regex.isEmpty() && !query.ignoreCase});
    }
}

void SearchRow::narrowBy(const Query& query)
{
    const QString present = this->query().where;
    const bool adds = !query.where.isEmpty() && present != query.where && JsonFilter::parse(present);
    setQuery(adds ? Query{.where = JsonFilter::allOf({present, query.where})} : query);
}

void SearchRow::remember()
{
    m_history->remember();
}

void SearchRow::focus()
{
    m_text->setFocus();
    m_text->selectAll();
}

} // namespace topicscope

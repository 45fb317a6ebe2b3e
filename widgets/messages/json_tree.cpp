#include "widgets/messages/json_tree.h"

#include "widgets/shared/theme.h"

#include <QHeaderView>

#include <deque>

namespace topicscope {
namespace {

enum TreeSection { NameSection, ContentSection, SwitchSection, TreeSectionCount };

constexpr size_t mostTreeChildren = 1000;
/// Branches start open until the tree has this many rows.
constexpr size_t openTreeRows = 300;

QString treeTextOf(const Json& json)
{
    constexpr size_t shownBytes = 1000;
    if (json.kind == Json::Kind::Object) {
        return '{' + format::counted(std::ssize(json.items), "field") + '}';
    }
    if (json.kind == Json::Kind::Array) {
        return '[' + format::counted(std::ssize(json.items), "item") + ']';
    }
    return toText(Json{json.kind, json.text.substr(0, shownBytes)}.compact()) +
           (json.text.size() > shownBytes ? "…" : "");
}

} // namespace

class JsonTree::Item : public QTreeWidgetItem {
public:
    Item(QTreeWidgetItem* parent, const Json& shown, QString place)
        : QTreeWidgetItem(parent, UserType), json(shown), path(std::move(place))
    {
    }

    /// Null for the row that counts what is left out.
    static Item* of(QTreeWidgetItem* item)
    {
        return item && item->type() == UserType ? static_cast<Item*>(item) : nullptr;
    }

    [[nodiscard]] QVariant data(int section, int role) const override
    {
        const Theme& theme = Theme::current();
        if (role != Qt::ForegroundRole) {
            return QTreeWidgetItem::data(section, role);
        }
        if (section != ContentSection) {
            return QBrush(section == NameSection ? theme.text : theme.accent);
        }
        const QColor scalar = json.kind == Json::Kind::String ? theme.good : theme.warning;
        return QBrush(json.kind >= Json::Kind::Array ? theme.muted : scalar);
    }

    const Json& json;
    QString path;
};

JsonTree::JsonTree()
{
    setObjectName("partTree");
    setAccessibleName("The fields of the selected part");
    setColumnCount(TreeSectionCount);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(14);
    setTextElideMode(Qt::ElideRight);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(1);
    connect(this, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* opened) {
        Item& item = *Item::of(opened);
        m_closed.remove(item.path);
        if (item.childCount() == 0) {
            addChildren(&item, item.json, item.path);
        }
    });
    connect(this, &QTreeWidget::itemCollapsed, this,
            [this](QTreeWidgetItem* item) { m_closed.insert(Item::of(item)->path); });
    connect(this, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem* clicked, int section) {
        if (const Item* item = Item::of(clicked); item && section == SwitchSection && m_offersColumns) {
            emit columnToggled(RecordField(item->path));
        }
    });
}

void JsonTree::showJson(std::shared_ptr<const Json> json, const MatchMarks& marks, bool offersColumns)
{
    if (const auto node = selectedNode()) {
        m_selectedPath = node->path;
    }
    clear();
    m_json = std::move(json);
    m_marks = marks;
    m_offersColumns = offersColumns;
    if (!m_json) {
        return;
    }
    m_nameWidth = 0;
    addChildren(invisibleRootItem(), *m_json, "$");
    size_t rows = m_json->items.size();
    QTreeWidgetItem* firstMatch = nullptr;
    for (std::deque<QTreeWidgetItem*> open{invisibleRootItem()}; !open.empty(); open.pop_front()) {
        for (int row = 0; row < open.front()->childCount(); ++row) {
            Item* item = Item::of(open.front()->child(row));
            if (item && !item->json.items.empty() && rows + item->json.items.size() <= openTreeRows &&
                !m_closed.contains(item->path)) {
                rows += item->json.items.size();
                item->setExpanded(true);
                open.push_back(item);
            }
            if (item && item->path == m_selectedPath) {
                setCurrentItem(item);
            }
            firstMatch =
                !firstMatch && item && item->data(ContentSection, Qt::BackgroundRole).isValid() ? item : firstMatch;
        }
    }
    if (firstMatch) {
        scrollToItem(firstMatch);
    }
}

void JsonTree::addChildren(QTreeWidgetItem* parent, const Json& json, const QString& path)
{
    int widest = 0;
    for (size_t i = 0; i < std::min(json.items.size(), mostTreeChildren); ++i) {
        const Json& child = json.items[i];
        const QString index = QString("[%1]").arg(i);
        const bool member = json.kind == Json::Kind::Object;
        auto* item = new Item(parent, child, path + (member ? jsonStepText(child.name) : index));
        const QString name = member ? toText(child.name).left(200).simplified() : index;
        const QString text = treeTextOf(child);
        item->setText(NameSection, format::withoutPiledMarks(name));
        item->setToolTip(NameSection, format::tooltip(item->path.left(1000)));
        item->setText(ContentSection, format::withoutPiledMarks(text));
        item->setToolTip(ContentSection, format::tooltip(text));
        item->setChildIndicatorPolicy(child.items.empty() ? QTreeWidgetItem::DontShowIndicator
                                                          : QTreeWidgetItem::ShowIndicator);
        const QString searched = child.kind < Json::Kind::Array ? toText(child.text.substr(0, 10'000)) : QString();
        if (m_marks.ofFieldSearch() ? member && m_marks.testsMember(child.name)
                                    : !(m_marks.in(name) + m_marks.in(searched)).isEmpty()) {
            item->setBackground(ContentSection, Theme::current().highlight());
        }
        showSwitch(*item);
        widest = std::max(widest, fontMetrics().horizontalAdvance(name));
    }
    for (const QTreeWidgetItem* above = parent; above; above = above->parent()) {
        widest += indentation();
    }
    m_nameWidth = std::max(m_nameWidth, widest + indentation() + fontMetrics().height());
    fitSections();
    if (json.items.size() > mostTreeChildren) {
        new QTreeWidgetItem(parent, {"…", format::count(static_cast<qint64>(json.items.size() - mostTreeChildren)) +
                                              " more in the Decoded view"});
    }
}

void JsonTree::fitSections()
{
    const int room = viewport()->width();
    setColumnWidth(NameSection, std::min(m_nameWidth, room / 2));
    setColumnWidth(SwitchSection, fontMetrics().horizontalAdvance('0') * 3);
    setColumnWidth(ContentSection, room - columnWidth(NameSection) - columnWidth(SwitchSection));
}

void JsonTree::resizeEvent(QResizeEvent* event)
{
    QTreeWidget::resizeEvent(event);
    fitSections();
}

Cell JsonTree::columnSwitch(const RecordField& field, const std::vector<RecordField>& columns)
{
    return std::ranges::find(columns, field) == columns.end() ? Cell{"+", Tone::Muted, "Show as a column"}
                                                              : Cell{"−", Tone::Normal, "Remove the column"};
}

void JsonTree::showSwitch(Item& item) const
{
    const Cell cell = m_offersColumns ? columnSwitch(RecordField(item.path), m_columns) : Cell();
    item.setText(SwitchSection, cell.text);
    item.setToolTip(SwitchSection, cell.tip);
}

void JsonTree::setColumns(const std::vector<RecordField>& columns)
{
    if (std::exchange(m_columns, columns) == columns) {
        return;
    }
    for (QTreeWidgetItemIterator each(this); *each; ++each) {
        if (Item* item = Item::of(*each)) {
            showSwitch(*item);
        }
    }
}

std::optional<JsonTree::Node> JsonTree::selectedNode() const
{
    const Item* item = Item::of(selectedItems().value(0));
    return item ? std::optional(Node{item->path, {item->json.kind, item->json.text}}) : std::nullopt;
}

} // namespace topicscope

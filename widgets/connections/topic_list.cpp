#include "widgets/connections/topic_list.h"

#include "widgets/shared/cell_delegate.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/favourites.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>

namespace topicscope {
namespace {

/// Paints the hidden column of traffic at the end of the name's cell. An idle topic's name then has the whole width.
class TopicDelegate : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QModelIndex traffic = index.siblingAtColumn(1);
        QStyleOptionViewItem name = option;
        if (!traffic.data().toString().isEmpty() || !traffic.data(SparklineRole).value<QList<float>>().isEmpty()) {
            QStyleOptionViewItem end = option;
            end.rect.setLeft(end.rect.right() -
                             std::max(option.fontMetrics.horizontalAdvance(traffic.data().toString()) + 18, 56));
            // The two cells share one margin.
            name.rect.setRight(end.rect.left() + 7);
            CellDelegate::paint(painter, end, traffic);
        }
        CellDelegate::paint(painter, name, index);
    }
};

} // namespace

TopicList::TopicList(Workspace& workspace, Favourites& favourites)
    : LivePage(workspace), m_favourites(favourites), m_tree(new TopicTree(workspace.rates().history())),
      m_list(new DataTable("sidebarTopics", "Topics", m_tree))
{
    follow({&workspace.metadataPoller(), &workspace.rates()});
    m_tree->setFavourites(favourites.topics());
    m_list->showAsList();
    m_list->setItemDelegate(new TopicDelegate(m_list));
    m_list->showColumnIf(1, false);
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    m_list->setEmptyText("No topics yet.");
    m_list->installEventFilter(this);
    const auto firstTopic = [this] {
        int row = 0;
        while (row + 1 < m_tree->rowCount() && m_tree->row(row).kind == TopicNode::Kind::OpenFolder) {
            ++row;
        }
        return row;
    };
    ui::fill(this, ui::column({m_list->addFilterBox("sidebarFilter", "Filter topics", firstTopic), {m_list, 1}}), 0);
    layout()->setSpacing(4);

    connect(&favourites, &Favourites::changed, this, [this] {
        const QString marked = m_marked;
        mark({});
        m_tree->setFavourites(m_favourites.topics());
        mark(marked);
    });
    connect(m_list, &DataTable::filtered, this, [this] {
        m_revealed = false;
        restoreMark();
    });
    connect(m_list, &DataTable::selectedKeyChanged, this, [this](const QString& key) {
        if (const TopicNode* node = m_tree->find(key); node && !node->isFolder() && key != m_marked) {
            emit topicChosen(key);
        }
    });
    connect(m_list, &DataTable::clicked, this, [this] { toggleFolder(m_list->selectedKey()); });
    connect(m_list, &DataTable::customContextMenuRequested, this, &TopicList::showMenu);
}

void TopicList::mark(const QString& topic)
{
    m_marked = topic;
    m_revealed = false;
    if (m_list->selectedKey() != m_marked) {
        m_list->clearSelection();
        restoreMark();
    }
}

void TopicList::setInternalShown(bool shown)
{
    m_tree->setInternalShown(shown);
    restoreMark();
}

void TopicList::refresh()
{
    m_tree->setTopics(topicRows(workspace().metadata(), workspace().rates()));
    restoreMark();
}

/// The open topic's row may appear later than its page.
void TopicList::restoreMark()
{
    if (m_marked.isEmpty() || !m_list->selectedKey().isEmpty()) {
        return;
    }
    if (!m_revealed) {
        m_tree->reveal(m_marked);
        m_revealed = m_tree->find(m_marked) != nullptr;
    }
    m_list->selectKey(m_marked);
}

void TopicList::toggleFolder(const QString& key)
{
    if (const TopicNode* node = m_tree->find(key); node && node->isFolder()) {
        m_tree->setOpen(key, node->kind == TopicNode::Kind::ClosedFolder);
    }
}

void TopicList::moveSideways(bool right)
{
    int row = m_list->currentIndex().row();
    if (row < 0) {
        return;
    }
    const TopicNode node = m_tree->row(row);
    if (node.kind == (right ? TopicNode::Kind::ClosedFolder : TopicNode::Kind::OpenFolder)) {
        toggleFolder(node.id);
    } else if (!right && node.depth > 0) {
        while (m_tree->row(row).depth >= node.depth) {
            --row;
        }
        m_list->selectRow(row);
    }
}

bool TopicList::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto* press = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event) : nullptr;
    const int key = press && !(press->modifiers() & Qt::AltModifier) ? press->key() : 0;
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        moveSideways(key == Qt::Key_Right);
        return true;
    }
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        toggleFolder(m_list->selectedKey());
    }
    return false;
}

void TopicList::showMenu(const QPoint& position)
{
    const QString topic = m_list->selectedKey();
    if (const TopicNode* node = m_tree->find(topic); node && !node->isFolder()) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(node->favourite ? "Remove from favourites" : "Add to favourites", this,
                        [this, topic] { m_favourites.toggle(topic); });
        menu->addAction("Copy name", this, [topic] { QGuiApplication::clipboard()->setText(topic); });
        menu->popup(m_list->viewport()->mapToGlobal(position));
    }
}

} // namespace topicscope

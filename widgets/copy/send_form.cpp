#include "widgets/copy/send_form.h"

#include "widgets/messages/partitioner_box.h"
#include "widgets/shared/controls.h"

#include <QCheckBox>
#include <QCompleter>

namespace topicscope {
namespace {

CopyEnd copyEndOf(const Workspace& workspace)
{
    return {workspace.cluster(), workspace.registry(), workspace.profile().serversWithTunnel()};
}

} // namespace

SendForm::SendForm(SendSubject subject)
    : m_subject(std::move(subject)), m_scope(ui::comboBox("sendScope")), m_connection(ui::comboBox("sendConnection")),
      m_topic(ui::comboBox("sendTopic")),
      m_placement(new PartitionerBox("sendPlacement",
                                     {m_subject.redrive ? "The original partition" : "The same partition"},
                                     [](const Partitioner& each) { return !each.userCode(); })),
      m_timestamps(ui::choices("sendTimestamps", {"Keep", "Renew"}, m_subject.redrive ? "Renew" : "Keep")),
      m_droppedHeaders(ui::textBox("droppedHeaders", "None. Such as trace-id, b3-*")),
      m_translate(new QCheckBox("Translate the schema ids")),
      m_skipRefused(new QCheckBox("Skip records that would be rejected"))
{
    const ScanRequest& read = m_subject.read;
    if (!m_subject.selected.empty()) {
        m_scope->addItem(format::counted(std::ssize(m_subject.selected), "selected row"),
                         static_cast<int>(Scope::Selected));
    }
    const bool onlyNewest = read.query.empty() && read.start.kind == ScanStart::Kind::Newest;
    const char* range = onlyNewest ? "Only the newest, as read" : "The range that was read";
    m_scope->addItem(read.query.empty() ? range : "Every match", static_cast<int>(Scope::Matches));
    m_scope->addItem(read.topics.name.isEmpty() ? "The whole topics" : "The whole topic",
                     static_cast<int>(Scope::Everything));
    // A single selected row usually means that the user is reading the record, not choosing it to send.
    m_scope->setCurrentIndex(m_subject.redrive && m_subject.selected.size() == 1 ? 1 : 0);
    // A page opens on the newest records, so that range was not the user's choice.
    if (m_subject.redrive && onlyNewest && read.partitions.isEmpty() && m_subject.selected.size() <= 1) {
        m_scope->setCurrentIndex(m_scope->count() - 1);
    }
    for (Workspace* workspace : m_subject.destinations) {
        m_destinations.append(workspace);
        m_connection->addItem(workspace->profile().name);
    }
    m_connection->setCurrentIndex(static_cast<int>(m_subject.destinations.indexOf(&m_subject.source)));
    m_topic->setEditable(true);
    m_topic->setInsertPolicy(QComboBox::NoInsert);
    m_topic->completer()->setCompletionMode(QCompleter::PopupCompletion);
    m_topic->completer()->setFilterMode(Qt::MatchContains);
    m_topic->lineEdit()->setPlaceholderText("Type a part of the name");
    m_translate->setObjectName("translateIds");
    m_translate->setToolTip("Registers each schema in the destination's registry, and writes the destination's schema "
                            "id into each record.");
    m_skipRefused->setObjectName("skipRefused");
    m_skipRefused->setToolTip("If this is off, the copy stops at the first record that would be rejected.");
    if (!m_subject.redrive) {
        m_placement->choose(m_subject.source.dialect().producers().defaultPartitioner);
    }
    const QString headers = m_subject.source.dialect().text(Phrase::Headers).toLower();
    ui::fill(this,
             ui::column({ui::row({{ui::captioned("Records", m_scope), 2},
                                  {ui::captioned("To the connection", m_connection), 2},
                                  {ui::captioned("Topic", m_topic), 4}}),
                         ui::row({{ui::captioned("Partition", m_placement), 3},
                                  {ui::captioned("Timestamps", m_timestamps), 1},
                                  {ui::captioned((m_subject.redrive ? "Also drop these " : "Drop these ") + headers,
                                                 m_droppedHeaders),
                                   4}}),
                         ui::row({m_translate, m_skipRefused, {}})}),
             0);
    m_topic->parentWidget()->setVisible(!m_subject.redrive);
    m_translate->hide();
    m_skipRefused->hide();
    showDestination();

    connect(m_connection, &QComboBox::currentIndexChanged, this, &SendForm::showDestination);
    for (const QComboBox* box :
         std::initializer_list<QComboBox*>{m_scope, m_connection, m_topic, m_placement, m_timestamps}) {
        connect(box, &QComboBox::currentTextChanged, this, &SendForm::changed);
    }
    connect(m_droppedHeaders, &QLineEdit::textChanged, this, &SendForm::changed);
    for (const QCheckBox* box : {m_translate, m_skipRefused}) {
        connect(box, &QCheckBox::toggled, this, &SendForm::changed);
    }
}

void SendForm::focusFirstChoice()
{
    (m_subject.redrive ? m_scope : m_topic)->setFocus();
}

Workspace* SendForm::destination() const
{
    return m_destinations.value(m_connection->currentIndex());
}

void SendForm::showDestination()
{
    const QString typed = m_topic->currentText();
    m_topic->clear();
    for (const Topic& topic : destination() ? std::span(destination()->metadata().topics) : std::span<const Topic>()) {
        if (!topic.internal) {
            m_topic->addItem(shortName(topic.name));
        }
    }
    m_topic->setCurrentIndex(-1);
    m_topic->setEditText(typed);
    emit changed();
}

void SendForm::offerFor(const CopyStatus& status)
{
    m_translate->setVisible(status.canTranslate || m_translate->isChecked());
    m_skipRefused->setVisible(status.refused > 0 || m_skipRefused->isChecked());
}

Result<CopyRequest> SendForm::request() const
{
    const QString topic = m_topic->currentText().trimmed();
    if (!destination()) {
        return fail(ErrorKind::Other, "That connection has been closed.");
    }
    if (topic.isEmpty() && !m_subject.redrive) {
        return cancelled();
    }
    const auto scope = static_cast<Scope>(m_scope->currentData().toInt());
    const ScanRequest& read = m_subject.read;
    CopyRequest request{
        .source = copyEndOf(m_subject.source),
        .destination = copyEndOf(*destination()),
        .scan = scope == Scope::Matches ? read : ScanRequest{.topics = read.topics, .formatsOf = read.formatsOf},
        .topic = m_subject.redrive ? QString() : topic,
        .keepPartitions = !m_subject.redrive && !m_placement->partitioner(),
        .partitioner = m_placement->partitioner(),
        .newTimestamps = m_timestamps->currentIndex() == 1,
        .droppedHeaders =
            m_droppedHeaders->text().split(QRegularExpression(R"(\s*,\s*|\A\s+|\s+\z)"), Qt::SkipEmptyParts),
        .translateSchemaIds = m_translate->isChecked(),
        .skipRefused = m_skipRefused->isChecked()};
    request.scan.follow = false;
    if (scope == Scope::Selected) {
        request.records = m_subject.selected;
    }
    return request;
}

} // namespace topicscope

#include "widgets/messages/read_form.h"

#include "models/base/bytes.h"
#include "widgets/messages/format_picker.h"
#include "widgets/messages/partitioner_box.h"
#include "widgets/shared/controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDateTime>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace topicscope {
namespace {

using Start = ScanStart::Kind;
enum SearchKind { ByText, ByRegex, ByKey, ByHeader, ByField };
enum Until { TheEnd, Never, ATime, ACount };

QWidget* paired(const QString& caption, QComboBox* kind, QLineEdit* value)
{
    kind->setAccessibleName(caption);
    value->setAccessibleName(caption + ", the value");
    QBoxLayout* both = ui::row({kind, value});
    both->setSpacing(2);
    return ui::captioned(caption, ui::panel(both));
}

Result<std::int64_t> numberIn(const QLineEdit& box, const QString& what, std::int64_t least, std::int64_t most)
{
    bool isNumber = false;
    const qint64 number = box.text().remove(',').toLongLong(&isNumber);
    if (!isNumber || number < least || number > most) {
        return invalid(
            QString("%1 must be a whole number from %2 to %3.").arg(what, format::count(least), format::count(most)));
    }
    return number;
}

/// Wide enough for a time, or else for a number.
void fitValue(QLineEdit* box, bool shown, bool time)
{
    box->setVisible(shown);
    box->setFixedWidth(box->fontMetrics().horizontalAdvance('0') * (time ? 20 : 10));
}

QString recentTime(int secondsAgo, Qt::TimeSpec zone)
{
    return timeText(QDateTime::currentDateTime().addSecs(-secondsAgo).toMSecsSinceEpoch(), zone).chopped(4);
}

} // namespace

ReadForm::ReadForm(bool manyTopics, bool hasRegistry, Cluster& cluster)
    : m_manyTopics(manyTopics), m_dialect(cluster.dialect()), m_messageIds(cluster.messageIds() != nullptr),
      m_include(ui::textBox("include", "Such as orders.*, payments")), m_exclude(ui::textBox("exclude", "None")),
      m_searchKind(ui::choices("searchKind",
                               {"Text", "Regular expression", "Key", m_dialect.text(Phrase::Header), "JSON field"})),
      m_search(ui::filterBox("search", "Search")), m_matchCase(new QCheckBox("Match case")),
      m_keyPartitioner(new PartitionerBox("keyPartitioner", {"In every partition"},
                                          [](const Partitioner& each) { return each.keyRule != nullptr; })),
      m_read(ui::button("Read", "read", "primary")), m_stop(ui::button("Stop", "stopRead")),
      m_from(ui::choices("from", {"Beginning", "Newest", m_dialect.text(Phrase::Position), "Time", "Now"})),
      m_fromValue(ui::textBox("fromValue")), m_until(ui::choices("until", {"The end", "Tail live", "Time", "Count"})),
      m_untilValue(ui::textBox("untilValue")), m_partitions(ui::textBox("readPartitions", "All")),
      m_isolation(ui::choices("isolation", {"Committed", "Uncommitted"})),
      m_zone(ui::choices("zone", {"Local", "UTC"})), m_keyFormat(new FormatPicker("keyFormat", hasRegistry)),
      m_valueFormat(new FormatPicker("valueFormat", hasRegistry))
{
    QWidget* topics =
        ui::panel(ui::row({{ui::captioned("Topics: regular expressions, separated by commas", m_include), 3},
                           {ui::captioned("Except", m_exclude), 2}}));
    ui::fill(this, ui::column({topics, buildRangeRow(), buildSearchRow()}), 0);
    topics->setVisible(manyTopics);
    m_isolation->parentWidget()->setVisible(cluster.uncommittedReads() != nullptr);
    for (QLineEdit* box : findChildren<QLineEdit*>()) {
        connect(box, &QLineEdit::returnPressed, this, &ReadForm::readRequested);
    }
    reset({});
    setReading(false);
}

QLayout* ReadForm::buildSearchRow()
{
    m_searchKind->setAccessibleName("Search by");
    m_matchCase->setObjectName("matchCase");
    m_keyPartitioner->setToolTip("Name the key's writer, and only the key's partition is read.");
    connect(m_read, &QPushButton::clicked, this, &ReadForm::readRequested);
    connect(m_stop, &QPushButton::clicked, this, &ReadForm::stopRequested);
    connect(m_searchKind, &QComboBox::currentIndexChanged, this, &ReadForm::showFields);
    // Switch to a field search when a JSON path is typed: as text, a path would silently match nothing.
    connect(m_searchKind, &QComboBox::activated, this, [this] { m_kindChosen = true; });
    connect(m_search, &QLineEdit::textEdited, this, [this](const QString& text) {
        if (!m_kindChosen && m_searchKind->currentIndex() == ByText &&
            (text.startsWith("$.") || text.startsWith("$["))) {
            m_searchKind->setCurrentIndex(ByField);
        }
    });
    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        if (!m_startChosen && m_until->currentIndex() != Never) {
            m_from->setCurrentIndex(static_cast<int>(text.isEmpty() ? Start::Newest : Start::Beginning));
            m_startChosen = false;
        }
        showFields();
    });
    return ui::row({m_searchKind, {m_search, 1}, m_matchCase, m_keyPartitioner, m_stop, m_read});
}

QLayout* ReadForm::buildRangeRow()
{
    m_partitions->setToolTip("Such as 0, 3, 8-11");
    m_partitions->setMinimumWidth(1);
    m_isolation->setToolTip("Uncommitted also shows the records of aborted and open transactions.");
    connect(m_from, &QComboBox::currentIndexChanged, this, [this](int index) {
        const auto start = static_cast<Start>(index);
        m_startChosen = true;
        const QMap<Start, QString> suggestions{{Start::Time, recentTime(900, zone())}, {Start::Newest, "500"}};
        m_fromValue->setText(suggestions.value(start, m_messageIds ? "" : "0"));
        showFields();
    });
    connect(m_until, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_untilValue->setText(index == ATime ? recentTime(0, zone()) : "1000");
        showFields();
    });
    connect(m_zone, &QComboBox::currentIndexChanged, this, [this] {
        // Convert the typed times to the new zone, so that they denote the same instants.
        for (QLineEdit* box : {m_fromValue, m_untilValue}) {
            if (const auto time = parseTime(box->text(), zone() == Qt::UTC ? Qt::LocalTime : Qt::UTC);
                time && box->text().contains('-')) {
                box->setText(timeText(*time, zone()).remove(".000"));
            }
        }
        emit zoneChanged();
    });
    connect(m_isolation, &QComboBox::activated, this, &ReadForm::readRequested);
    for (const FormatPicker* picker : {m_keyFormat, m_valueFormat}) {
        connect(picker, &FormatPicker::changed, this, &ReadForm::formatsChanged);
    }
    QBoxLayout* row = ui::row({paired("From", m_from, m_fromValue),
                               paired("Until", m_until, m_untilValue),
                               {ui::captioned("Partitions", m_partitions), 1},
                               ui::captioned("Transactions", m_isolation),
                               ui::captioned("Times", m_zone),
                               ui::captioned("Keys as", m_keyFormat),
                               ui::captioned("Values as", m_valueFormat)});
    row->setSpacing(6);
    return row;
}

void ReadForm::showFields()
{
    const int kind = m_searchKind->currentIndex();
    const auto start = static_cast<Start>(m_from->currentIndex());
    const int until = m_until->currentIndex();
    const bool byId = start == Start::Offset && m_messageIds;
    const QStringList hints{m_dialect.text(Phrase::SearchHint), "order-[0-9]+", "The whole key", "name, or name=value",
                            R"($.amount > 100 && $.status == "open")"};
    m_search->setPlaceholderText(hints[kind]);
    m_matchCase->setVisible(kind == ByText || kind == ByRegex);
    m_keyPartitioner->setVisible(kind == ByKey);
    fitValue(m_fromValue, start != Start::Beginning && start != Start::End, start == Start::Time || byId);
    m_fromValue->setPlaceholderText(byId ? "ledger:entry:partition" : "");
    fitValue(m_untilValue, until >= ATime, until == ATime);
    if (until == Never) {
        m_read->setText("Tail");
    } else {
        m_read->setText(m_search->text().isEmpty() ? "Read" : "Search");
    }
}

Query ReadForm::query() const
{
    const int kind = m_searchKind->currentIndex();
    const auto as = [&](SearchKind wanted) { return kind == wanted ? m_search->text() : QString(); };
    return {as(ByText),
            as(ByRegex),
            !m_matchCase->isChecked(),
            as(ByKey).isEmpty() ? std::nullopt : std::optional(as(ByKey)),
            as(ByHeader),
            as(ByField)};
}

Result<ScanRequest> ReadForm::request() const
{
    const auto start = static_cast<Start>(m_from->currentIndex());
    const int until = m_until->currentIndex();
    const bool byId = start == Start::Offset && m_messageIds;
    const auto id = byId ? MessageId::parse(m_fromValue->text()) : std::nullopt;
    if (byId && !id) {
        return invalid("Write a message id, as ledger:entry:partition.");
    }
    Result<std::int64_t> from = std::int64_t{0};
    if (start == Start::Time) {
        from = parseTime(m_fromValue->text(), zone());
    } else if (start == Start::Newest) {
        from = numberIn(*m_fromValue, "The number of records", 1, limits::newestRecords);
    } else if (start == Start::Offset && !byId) {
        from = numberIn(*m_fromValue, "The offset", 0, INT64_MAX);
    }
    Result<std::int64_t> limit = std::int64_t{0};
    if (until == ATime) {
        limit = parseTime(m_untilValue->text(), zone());
    } else if (until == ACount) {
        limit = numberIn(*m_untilValue, "The count", 1, INT32_MAX);
    }
    const auto partitions = parsePartitions(m_partitions->text());
    if (const auto error = firstError(from, limit, partitions)) {
        return Failure(*error);
    }
    if (m_manyTopics && m_include->text().trimmed().isEmpty()) {
        return invalid("Name the topics to read.", "Write .* for all of them.");
    }
    ScanRequest request{.topics = {{}, anyOfList(m_include->text()), anyOfList(m_exclude->text())},
                        .partitions = *partitions,
                        .start = {start, *from, id},
                        .follow = until == Never,
                        .isolation = static_cast<Isolation>(m_isolation->currentIndex()),
                        .query = query()};
    request.untilMs = until == ATime ? std::optional(*limit) : std::nullopt;
    request.maxMatches = until == ACount ? std::optional(*limit) : std::nullopt;
    request.keyPartitioner = request.query.key ? m_keyPartitioner->partitioner() : nullptr;
    return request;
}

Qt::TimeSpec ReadForm::zone() const
{
    return m_zone->currentIndex() == 0 ? Qt::LocalTime : Qt::UTC;
}

TopicFormats ReadForm::formats() const
{
    return {m_keyFormat->choice(), m_valueFormat->choice()};
}

void ReadForm::reset(const TopicFormats& formats)
{
    m_search->clear();
    m_partitions->clear();
    m_from->setCurrentIndex(static_cast<int>(Start::Newest));
    m_until->setCurrentIndex(TheEnd);
    m_keyFormat->setChoice(formats.key);
    m_valueFormat->setChoice(formats.value);
    m_startChosen = false;
    showFields();
}

void ReadForm::startAt(int partition, std::int64_t timeMs)
{
    startIn(partition, Start::Time, timeText(timeMs, zone()).chopped(4));
}

void ReadForm::startAtPosition(int partition, const QString& position)
{
    startIn(partition, position.isEmpty() ? Start::Beginning : Start::Offset, position);
}

void ReadForm::startIn(int partition, Start start, const QString& value)
{
    m_search->clear();
    m_partitions->setText(QString::number(partition));
    m_from->setCurrentIndex(static_cast<int>(start));
    m_fromValue->setText(value);
    m_until->setCurrentIndex(ACount);
}

void ReadForm::findKey(const QString& key)
{
    reset(formats());
    m_searchKind->setCurrentIndex(ByKey);
    m_keyPartitioner->setCurrentIndex(0);
    m_search->setText(key);
}

void ReadForm::setReading(bool reading)
{
    m_stop->setEnabled(reading);
}

void ReadForm::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

} // namespace topicscope

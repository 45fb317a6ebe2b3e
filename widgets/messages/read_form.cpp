#include "widgets/messages/read_form.h"

#include "models/base/bytes.h"
#include "models/messages/record_field.h"
#include "widgets/messages/format_picker.h"
#include "widgets/messages/search_row.h"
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

ReadForm::ReadForm(bool manyTopics, Workspace& workspace)
    : m_manyTopics(manyTopics), m_dialect(workspace.dialect()),
      m_messageIds(workspace.cluster()->messageIds() != nullptr),
      m_include(ui::textBox("include", "Topics: orders.*, payments")), m_exclude(ui::textBox("exclude", "None")),
      m_unfold(ui::button({}, "readOptions")), m_search(new SearchRow(workspace)),
      m_read(ui::button("Read", "read", "primary")), m_stop(ui::button("Stop", "stopRead")),
      m_from(ui::choices("from", {"Beginning", "Newest", m_dialect.text(Phrase::Position), "Time", "Now"})),
      m_fromValue(ui::textBox("fromValue")), m_until(ui::choices("until", {"The end", "Tail live", "Time", "Count"})),
      m_untilValue(ui::textBox("untilValue")), m_partitions(ui::textBox("readPartitions", "All")),
      m_isolation(ui::choices("isolation", {"Committed", "Uncommitted"})),
      m_zone(ui::choices("zone", {"Local", "UTC"})),
      m_keyFormat(new FormatPicker("keyFormat", workspace.registry() != nullptr)),
      m_valueFormat(new FormatPicker("valueFormat", workspace.registry() != nullptr)),
      m_latest(new QCheckBox("Only the latest value of each key"))
{
    m_include->setAccessibleName("Topics");
    m_include->setToolTip("The topics to read: regular expressions, separated by commas.");
    m_unfold->setCheckable(true);
    m_unfold->setAccessibleName("Range and formats");
    QWidget* folded = ui::panel(ui::column({buildRangeRow(), buildFormatRow()}));
    QBoxLayout* line = ui::row({{m_include, 1}, m_unfold, {m_search, 3}, m_stop, m_read});
    line->setSpacing(6);
    ui::fill(this, ui::column({line, folded}), 0);
    folded->hide();
    m_include->setVisible(manyTopics);
    m_exclude->parentWidget()->setVisible(manyTopics);
    m_isolation->parentWidget()->setVisible(workspace.cluster()->uncommittedReads() != nullptr);
    for (const QLineEdit* box : {m_include, m_exclude, m_fromValue, m_untilValue, m_partitions}) {
        connect(box, &QLineEdit::returnPressed, this, &ReadForm::readRequested);
        connect(box, &QLineEdit::textChanged, this, &ReadForm::showFields);
    }
    connect(m_unfold, &QPushButton::toggled, folded, &QWidget::setVisible);
    connect(m_unfold, &QPushButton::toggled, this, &ReadForm::showFields);
    connect(m_read, &QPushButton::clicked, this, &ReadForm::readRequested);
    connect(m_stop, &QPushButton::clicked, this, &ReadForm::stopRequested);
    connect(m_search, &SearchRow::submitted, this, &ReadForm::readRequested);
    connect(m_search, &SearchRow::changed, this, &ReadForm::suggestStart);
    reset({});
    setReading(false);
}

void ReadForm::suggestStart()
{
    if (!m_startChosen && m_until->currentIndex() != Never) {
        const bool plain = m_search->query().empty() && !m_latest->isChecked();
        m_from->setCurrentIndex(static_cast<int>(plain ? Start::Newest : Start::Beginning));
        m_startChosen = false;
    }
    showFields();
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
    connect(m_isolation, &QComboBox::currentIndexChanged, this, &ReadForm::showFields);
    return ui::row({paired("From", m_from, m_fromValue),
                    paired("Until", m_until, m_untilValue),
                    {ui::captioned("Partitions", m_partitions), 1},
                    {ui::captioned("Except the topics", m_exclude), 1},
                    ui::captioned("Transactions", m_isolation)});
}

QLayout* ReadForm::buildFormatRow()
{
    m_latest->setObjectName("latestPerKey");
    m_latest->setToolTip("Reads the range, and keeps each key's last record. A search then checks only those records.");
    connect(m_latest, &QCheckBox::toggled, this, &ReadForm::suggestStart);
    connect(m_latest, &QCheckBox::clicked, this, &ReadForm::readRequested);
    for (const FormatPicker* picker : {m_keyFormat, m_valueFormat}) {
        connect(picker, &FormatPicker::changed, this, &ReadForm::showFields);
        connect(picker, &FormatPicker::changed, this, &ReadForm::formatsChanged);
    }
    QBoxLayout* row = ui::row({ui::captioned("Keys as", m_keyFormat),
                               ui::captioned("Values as", m_valueFormat),
                               ui::captioned("Times", m_zone),
                               m_latest,
                               {}});
    row->setAlignment(m_latest, Qt::AlignBottom);
    return row;
}

/// Names all that departs from the defaults, since the folded controls cannot.
QString ReadForm::rangeText() const
{
    const QString from = m_fromValue->text();
    const QString until = m_untilValue->text();
    const QStringList starts{"From the start", "Newest " + from, "From " + from, "From " + from, "From now"};
    const QStringList ends{"", "live", "to " + until, "at most " + until};
    const auto formatOf = [](const QString& part, const FormatPicker* picker) {
        const Format format = picker->choice().format;
        return format == Format::Auto ? QString() : part + formatTitles[static_cast<int>(format)];
    };
    QStringList parts{starts.value(m_from->currentIndex()),
                      m_latest->isChecked() ? "latest per key" : "",
                      m_partitions->text().isEmpty() ? "" : "partition " + m_partitions->text(),
                      ends.value(m_until->currentIndex()),
                      m_exclude->text().isEmpty() ? "" : "except " + m_exclude->text(),
                      m_isolation->currentIndex() > 0 ? "uncommitted" : "",
                      formatOf("keys as ", m_keyFormat),
                      formatOf("values as ", m_valueFormat)};
    parts.removeAll(QString());
    return parts.join(", ");
}

void ReadForm::showFields()
{
    const auto start = static_cast<Start>(m_from->currentIndex());
    const int until = m_until->currentIndex();
    const bool byId = start == Start::Offset && m_messageIds;
    fitValue(m_fromValue, start != Start::Beginning && start != Start::End, start == Start::Time || byId);
    m_fromValue->setPlaceholderText(byId ? "ledger:entry:partition" : "");
    fitValue(m_untilValue, until >= ATime, until == ATime);
    const int room = fontMetrics().horizontalAdvance('0') * (m_manyTopics ? 22 : 36);
    m_unfold->setText(ui::literal(fontMetrics().elidedText(rangeText(), Qt::ElideRight, room)) +
                      (m_unfold->isChecked() ? " ▴" : " ▾"));
    m_unfold->setToolTip(format::tooltip(rangeText() + ".\nOpens the range, the formats and the time zone."));
    if (until == Never) {
        m_read->setText("Tail");
    } else {
        m_read->setText(m_search->query().empty() ? "Read" : "Search");
    }
}

Result<ScanRequest> ReadForm::request() const
{
    const auto start = static_cast<Start>(m_from->currentIndex());
    const int until = m_until->currentIndex();
    const bool byId = start == Start::Offset && m_messageIds;
    const auto id = byId ? MessageId::parse(m_fromValue->text()) : std::nullopt;
    if (byId && !id) {
        return invalid("Enter a message id, as ledger:entry:partition.");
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
        return invalid("Enter the topics to read.", "Use .* for all topics.");
    }
    ScanRequest request{.topics = {{}, anyOfList(m_include->text()), anyOfList(m_exclude->text())},
                        .partitions = *partitions,
                        .start = {start, *from, id},
                        .follow = until == Never,
                        .isolation = static_cast<Isolation>(m_isolation->currentIndex()),
                        .query = m_search->query(),
                        .latestOfEachKey = m_latest->isChecked()};
    request.untilMs = until == ATime ? std::optional(*limit) : std::nullopt;
    request.maxMatches = until == ACount ? std::optional(*limit) : std::nullopt;
    request.keyPartitioner = m_search->keyPartitioner();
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
    m_search->setQuery({});
    m_latest->setChecked(false);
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
    m_search->setQuery({});
    m_latest->setChecked(false);
    m_partitions->setText(QString::number(partition));
    m_from->setCurrentIndex(static_cast<int>(start));
    m_fromValue->setText(value);
    m_until->setCurrentIndex(ACount);
}

void ReadForm::findKey(const QString& key)
{
    reset(formats());
    m_search->setQuery({.key = key});
}

void ReadForm::findEverywhere(const QString& value, std::int64_t timeMs)
{
    constexpr std::int64_t dayMs = 24LL * 3'600'000;
    reset({});
    m_include->setText(".*");
    m_search->setQuery({.regex = wholeWordPattern(value)});
    if (timeMs > dayMs) {
        m_from->setCurrentIndex(static_cast<int>(Start::Time));
        m_fromValue->setText(timeText(timeMs - dayMs, zone()).chopped(7));
    }
    if (timeMs > dayMs && timeMs + dayMs < Clock::epochMs()) {
        m_until->setCurrentIndex(ATime);
        m_untilValue->setText(timeText(timeMs + dayMs, zone()).chopped(7));
    }
}

void ReadForm::setReading(bool reading)
{
    m_stop->setVisible(reading);
}

} // namespace topicscope

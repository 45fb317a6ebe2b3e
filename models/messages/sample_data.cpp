#include "models/messages/sample_data.h"

#include "models/base/format.h"
#include "models/formats/json.h"
#include "models/messages/import_route.h"
#include "models/messages/schema_template.h"
#include "models/messages/value_template.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

/// Makes records from the templates, encodes them and places them.
class SampleSource {
public:
    SampleSource(const GatedCluster& cluster, ImportRequest request, const SampleData& data,
                 const std::stop_token& stop)
        : m_cluster(cluster), m_request(std::move(request)), m_data(data), m_stop(stop), m_engine(data.seed)
    {
        // The templates make text, as lines are.
        m_request.file = {};
    }

    Result<> open()
    {
        const auto key = templateOf(m_data.keyTemplate, Part::Key, m_request.formats.key);
        const auto value = templateOf(m_data.valueTemplate, Part::Value, m_request.formats.value);
        if (const auto error = firstError(key, value)) {
            return Failure(*error);
        }
        if (key->usesKey()) {
            return invalid("{{key}} goes in the value's template, not in the key's.");
        }
        m_key = *key;
        m_value = *value;
        return ImportRoute::open(m_cluster, m_request, m_stop).map([this](ImportRoute route) {
            m_route = std::move(route);
            m_placer.emplace(*m_request.partitioner, m_route->destination().topic.partitionCount(), m_data.seed);
        });
    }

    [[nodiscard]] const ImportRoute& route() const { return *m_route; }
    [[nodiscard]] bool quotesAbsentKey() const { return m_value.usesKey() && m_data.keyTemplate.isEmpty(); }

    Draft next()
    {
        ValueTemplate::Draw draw{m_engine, m_made++, Clock::epochMs()};
        Draft draft;
        if (!m_data.keyTemplate.isEmpty()) {
            draw.key = draft.key.emplace(m_key.fill(draw));
        }
        draft.value = m_value.fill(draw);
        return draft;
    }

    /// Encodes the draft that `next` returned last, and returns its partition.
    Result<int> prepare(Draft& draft)
    {
        return m_route->prepare(draft, *m_placer, m_stop).map_error([this](Error error) {
            error.summary.prepend(QString("Record %1: ").arg(format::count(m_made)));
            if (!m_drafted.isEmpty()) {
                error.advice = "No placeholder fits that field. Give it a value in this template, which was drafted "
                               "from the schema: " +
                               m_drafted.left(4000);
            }
            return error;
        });
    }

private:
    Result<ValueTemplate> templateOf(const QString& text, Part part, FormatChoice& format)
    {
        if (text.trimmed() != schemaTemplateMark) {
            return ValueTemplate::parse(text);
        }
        if (!format.needsSchema()) {
            const TopicReaders readers = TopicReaders::find(*m_cluster, m_request.topic, m_request.registry, m_stop);
            const auto& expected = part == Part::Key ? readers.key : readers.value;
            if (!expected) {
                return fail(
                    ErrorKind::NotFound,
                    QString("No schema was found for the topic's %1.").arg(part == Part::Key ? "keys" : "values"),
                    readers.notes.join(' '), "Connect to its registry, choose a schema file, or write a template.");
            }
            format = expected->format;
        }
        return Codec::open(format, {m_request.topic, part}, {m_request.registry, m_cluster->topicSchemas()})
            .and_then([&](const auto& codec) { return templateFromSchema(*codec, m_stop); })
            .and_then([this](const QString& drafted) { return ValueTemplate::parse(m_drafted = drafted); });
    }

    const GatedCluster& m_cluster;
    ImportRequest m_request;
    const SampleData& m_data;
    const std::stop_token& m_stop;
    QString m_drafted;
    ValueTemplate m_key;
    ValueTemplate m_value;
    std::optional<ImportRoute> m_route;
    std::optional<Placer> m_placer;
    std::mt19937_64 m_engine;
    std::int64_t m_made = 0;
};

Result<> sendGenerated(SampleSource& source, Producer& producer, const ImportRequest& request, const SampleData& data,
                       ImportStatus& status, const ImportListener& listener, const std::stop_token& stop)
{
    const auto started = Clock::now();
    auto nextReport = started;
    for (qint64 bytes = 0;
         status.sent < data.count.value_or(limits::generatedRecords) && status.report.failed() == 0;) {
        const double due = request.rate ? 1.0 * status.sent / *request.rate : 0;
        const double elapsed = toSeconds(Clock::now() - started);
        if ((data.seconds && std::max(due, elapsed) >= *data.seconds) || stop.stop_requested() ||
            (due > elapsed && !sleepUntil(started + fromSeconds(due), stop))) {
            return {};
        }
        Draft draft = source.next();
        const auto partition = source.prepare(draft);
        if (!partition) {
            return Failure(partition.error());
        }
        if (bytes += std::ssize(*draft.value); bytes > limits::generatedBytes) {
            return invalid(QString("Sample data ends at its limit of %1 GiB.").arg(limits::generatedBytes >> 30));
        }
        status.records = status.sent += send(producer, draft, *partition, stop) ? 1 : 0;
        if (Clock::now() >= nextReport) {
            nextReport = Clock::now() + std::chrono::milliseconds(100);
            status.progress =
                std::max(data.count ? 1.0 * status.sent / *data.count : 0, data.seconds ? elapsed / *data.seconds : 0);
            status.report = producer.report();
            listener(status);
        }
    }
    return {};
}

} // namespace

Result<ImportStatus> previewSampleData(const GatedCluster& cluster, const ImportRequest& request,
                                       const SampleData& data, const std::stop_token& stop)
{
    constexpr int checkedRecords = 20;
    SampleSource source(cluster, request, data, stop);
    if (const auto opened = source.open(); !opened) {
        return Failure(opened.error());
    }
    ImportStatus status{.records = data.count.value_or(0), .notes = source.route().readers().notes};
    for (int record = 0; record < std::min(data.count.value_or(checkedRecords), checkedRecords); ++record) {
        Draft encoded = status.preview.emplace_back(source.next());
        const auto partition = source.prepare(encoded);
        if (!partition) {
            return Failure(partition.error());
        }
        status.preview.back().partition = *partition;
        status.objection =
            status.objection.isEmpty() ? source.route().readers().objection(encoded, stop) : status.objection;
    }
    if (source.quotesAbsentKey()) {
        status.notes.append("The records have no key, so {{key}} is empty.");
    }
    // The lab's templates have single braces, and here they would make one hot key.
    if (const auto single = QRegularExpression(R"((?<!\{)\{\w+\})").match(data.keyTemplate); single.hasMatch()) {
        status.notes.append(
            QString("%1 is sent as it is, in every key. A placeholder needs double braces, as in {{counter}}.")
                .arg(single.captured()));
    }
    // A blank for text, without quotes around it, is the usual cause.
    if (const std::string& first = *status.preview.front().value; first.starts_with('{') && !Json::parse(first)) {
        status.notes.append("The values start like JSON, but are not valid JSON. The first is " +
                            toText(first).left(200));
    }
    return status;
}

Result<ImportStatus> sendSampleData(const GatedCluster& cluster, const ImportRequest& request, const SampleData& data,
                                    const ImportListener& listener, const std::stop_token& stop)
{
    SampleSource source(cluster, request, data, stop);
    auto status = previewSampleData(cluster, request, data, stop);
    const auto producer = status
                              .and_then([&](const ImportStatus& checked) {
                                  listener(checked);
                                  return source.open();
                              })
                              .and_then([&] {
                                  return source.route().destination().producer(
                                      cluster, data.seconds ? std::nullopt : std::optional<qint64>(data.count), stop);
                              });
    if (!producer) {
        return Failure(producer.error());
    }
    status->checking = false;
    status->records = 0;
    status->error = firstError(sendGenerated(source, **producer, request, data, *status, listener, stop));
    // What was handed over is still delivered after a stop, so that no record's outcome is unknown.
    (*producer)->finish({});
    status->report = (*producer)->report();
    status->notes += status->report.notes;
    // A timed run has no count to fall short of, so its error alone makes it incomplete.
    status->streamed = data.seconds.has_value();
    status->records = data.seconds ? status->sent : data.count.value_or(status->sent);
    return status;
}

} // namespace topicscope

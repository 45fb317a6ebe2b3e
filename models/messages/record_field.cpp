#include "models/messages/record_field.h"

#include "models/formats/json_picker.h"
#include "models/formats/plain_formats.h"
#include "models/messages/dead_letters.h"

#include <QRegularExpression>

#include <ranges>

namespace topicscope {
namespace {

void addFieldIds(const Json& json, const QString& path, QStringList& ids)
{
    constexpr size_t sampledItems = 5;
    const bool object = json.kind == Json::Kind::Object;
    for (const Json& item : json.items | std::views::take(object ? size_t{limits::offeredFields} : sampledItems)) {
        const QString id = path + (object ? jsonStepText(item.name) : "[*]");
        if (ids.size() < limits::offeredFields && !ids.contains(id)) {
            ids.append(id);
        }
        addFieldIds(item, id, ids);
    }
}

Json headerJson(Bytes bytes)
{
    if (!bytes || isPrintable(*bytes)) {
        return bytes ? Json::string(*bytes) : Json();
    }
    // Frameworks put big-endian numbers in headers.
    for (const Format format : {Format::Int32, Format::Int64}) {
        if (const auto number = decodePlain(format, *bytes)) {
            return {Json::Kind::Number, number->text};
        }
    }
    return Json::string(toHex(*bytes));
}

} // namespace

RecordField::RecordField(QString id) : m_id(std::move(id))
{
    if (inValue()) {
        QString steps = m_id.mid(1);
        m_path = takeJsonSteps(steps);
        std::ranges::replace(m_path, JsonPath::value_type(anyJsonItem), JsonPath::value_type(0));
    } else {
        m_header = m_id.mid(headerPathPrefix.size()).toStdString();
    }
}

RecordField RecordField::ofHeader(std::string_view name)
{
    return RecordField(headerPathPrefix + toText(name));
}

QString RecordField::title() const
{
    if (m_id == exceptionId) {
        return "Exception";
    }
    return inValue() ? m_id.mid(m_id.startsWith("$.") ? 2 : 0) : toText(m_header);
}

std::optional<Json> RecordField::valueIn(const Record& record, const Codecs& codecs) const
{
    std::vector<HeaderView> headers;
    const RecordView view = record.view(headers);
    if (m_id == exceptionId) {
        const auto letter = DeadLetter::of(headers);
        return letter ? std::optional(Json::string(letter->exception.toStdString())) : std::nullopt;
    }
    if (!inValue()) {
        // Kafka's clients take the last of the headers that share a name.
        const auto found = std::ranges::find(headers.rbegin(), headers.rend(), m_header, &HeaderView::name);
        return found == headers.rend() ? std::nullopt : std::optional(headerJson(found->value));
    }
    if (!view.value) {
        return std::nullopt;
    }
    thread_local JsonPicker picker;
    if (codecs.value->isLiteral(*view.value, view)) {
        picker.open(*view.value);
    } else {
        picker.open(codecs.value->decode(*view.value, view).value_or(Decoded()).text);
    }
    const auto picked = picker.pick(m_path);
    return picked ? std::optional(Json{picked->kind, std::string(picked->text)}) : std::nullopt;
}

Query RecordField::searchFor(const Json& value) const
{
    if (!inValue()) {
        return {.header = toText(value.kind == Json::Kind::String ? m_header + '=' + value.text : m_header)};
    }
    return {.where = value.kind >= Json::Kind::Array ? m_id + " exists" : m_id + " == " + toText(value.compact())};
}

QStringList fieldsOf(const std::vector<std::shared_ptr<const Record>>& records, const QHash<QString, Codecs>& codecs,
                     const std::stop_token& stop)
{
    QStringList ids;
    QStringList headerIds;
    for (auto record = records.begin(); record != records.end() && !stop.stop_requested(); ++record) {
        std::vector<HeaderView> headers;
        const RecordView view = (*record)->view(headers);
        const auto decoded = view.value ? codecs[(*record)->topic].value->decode(*view.value, view) : cancelled();
        addFieldIds(Json::parseLossily(decoded ? decoded->text : "").value_or(Json()), "$", ids);
        for (const HeaderView& header : headers) {
            if (const QString id = RecordField::ofHeader(header.name).id();
                headerIds.size() < limits::offeredFields && !headerIds.contains(id)) {
                headerIds.append(id);
            }
        }
    }
    return ids + headerIds;
}

QString wholeWordPattern(const QString& value)
{
    static const QRegularExpression special(R"(([\\^$.|?*+()\[\]{}]))");
    const auto boundary = [](QChar edge) { return edge.unicode() < 128 && edge.isLetterOrNumber() ? "\\b" : ""; };
    return value.isEmpty()
               ? value
               : boundary(value.front()) + QString(value).replace(special, R"(\\1)") + boundary(value.back());
}

} // namespace topicscope

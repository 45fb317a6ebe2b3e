#include "models/messages/record_changes.h"

#include "models/base/format.h"
#include "models/messages/record_field.h"

namespace topicscope {
namespace {

using FlatFields = std::vector<std::pair<QString, QString>>;

void flatten(const Json& json, const QString& path, FlatFields& fields)
{
    if (json.items.empty()) {
        fields.emplace_back(path == "$" ? "value" : path, toText(json.compact()));
    }
    for (size_t i = 0; i < json.items.size() && fields.size() <= limits::comparedFields; ++i) {
        const Json& item = json.items[i];
        flatten(item, path + (json.kind == Json::Kind::Object ? jsonStepText(item.name) : QString("[%1]").arg(i)),
                fields);
    }
}

QString comparedText(Bytes bytes, const Codec& codec, const RecordView& record)
{
    if (!bytes) {
        return "(null)";
    }
    const auto decoded = codec.decode(*bytes, record);
    return toText(isWhole(decoded) ? decoded->text : toHex(*bytes));
}

FlatFields flatFieldsOf(const Masks::Shown& shown)
{
    std::vector<HeaderView> headers;
    const RecordView view = shown.record->view(headers);
    FlatFields fields{{"key", comparedText(view.key, *shown.codecs.key, view)}};
    const QString value = comparedText(view.value, *shown.codecs.value, view);
    if (const auto json = Json::parseLossily(value.toStdString())) {
        flatten(*json, "$", fields);
    } else {
        fields.emplace_back("value", value);
    }
    const Codec automatic(Format::Auto);
    for (const HeaderView& header : headers) {
        fields.emplace_back(RecordField::ofHeader(header.name).id(), comparedText(header.value, automatic, {}));
    }
    // A header or a member may repeat.
    QHash<QString, int> seen;
    for (auto& [field, text] : fields) {
        if (const int count = ++seen[field]; count > 1) {
            field += QString(" (%1)").arg(count);
        }
    }
    return fields;
}

} // namespace

FieldChange::Kind FieldChange::kind() const
{
    if (!before || !after) {
        return before ? Kind::Removed : Kind::Added;
    }
    return before == after ? Kind::Same : Kind::Changed;
}

Result<std::vector<FieldChange>> compareRecords(const Masks::Shown& before, const Masks::Shown& after)
{
    const FlatFields earlier = flatFieldsOf(before);
    const FlatFields later = flatFieldsOf(after);
    if (std::max(earlier.size(), later.size()) > limits::comparedFields) {
        return invalid(QString("A record has more than %1 fields, which is the limit for a comparison.")
                           .arg(format::count(limits::comparedFields)));
    }
    QHash<QString, QString> unmatched(earlier.begin(), earlier.end());
    std::vector<FieldChange> changes;
    for (const auto& [field, text] : later) {
        changes.push_back(
            {field, unmatched.contains(field) ? std::optional(unmatched.take(field)) : std::nullopt, text});
    }
    for (const auto& [field, text] : earlier) {
        if (unmatched.contains(field)) {
            changes.push_back({field, text, std::nullopt});
        }
    }
    return changes;
}

} // namespace topicscope

#include "models/workspace/workbench.h"

#include "models/base/files.h"

#include <QFile>
#include <QJsonArray>

namespace topicscope {
namespace {

const JsonFormat workbenchFormat{"topicscope-workbench", 1, 64 << 20};

bool isQuery(const KeptSearch& search)
{
    return search.kind == "sql";
}

std::vector<KeptSearch> searchesIn(const QJsonValue& list)
{
    std::vector<KeptSearch> searches;
    for (const QJsonValue each : list.toArray()) {
        searches.push_back(
            {each["kind"].toString(), each["text"].toString(), each["match_case"].toBool(), each["name"].toString()});
    }
    return searches;
}

QJsonArray searchesAsJson(const std::vector<KeptSearch>& searches)
{
    QJsonArray list;
    for (const auto& [kind, text, matchCase, name] : searches) {
        list.append(QJsonObject{{"kind", kind}, {"text", text}, {"match_case", matchCase}, {"name", name}});
    }
    return list;
}

} // namespace

void WorkbenchSettings::remember(const KeptSearch& search)
{
    std::erase(recent, search);
    recent.insert(recent.begin(), search);
    int ofItsSort = 0;
    std::erase_if(recent, [&, query = isQuery(search)](const KeptSearch& each) {
        return isQuery(each) == query && ++ofItsSort > limits::recentSearches;
    });
}

Result<> WorkbenchSettings::save(const KeptSearch& search)
{
    std::erase_if(saved,
                  [&](const KeptSearch& each) { return each.name == search.name && isQuery(each) == isQuery(search); });
    if (std::ssize(saved) >= limits::savedSearches) {
        return invalid(QString("At most %1 searches and queries can be saved.").arg(limits::savedSearches),
                       "Remove a saved search or query first.");
    }
    saved.push_back(search);
    std::ranges::sort(saved, {}, [](const KeptSearch& each) { return each.name.toCaseFolded(); });
    return {};
}

Result<WorkbenchSettings> WorkbenchSettings::read(const QString& path)
{
    if (!QFile::exists(path)) {
        return WorkbenchSettings();
    }
    return workbenchFormat.read(path).and_then([&](const QJsonObject& content) -> Result<WorkbenchSettings> {
        const auto masks = Masks::parse(content["masks"].toVariant().toStringList());
        if (!masks || !content["masks"].isArray() || !content["columns"].isObject() || !content["saved"].isArray()) {
            return fail(ErrorKind::Storage, QString("%1 is damaged.").arg(path),
                        masks ? R"(It lacks "masks", "columns" or "saved".)" : masks.error().summary);
        }
        WorkbenchSettings settings{{}, *masks, searchesIn(content["saved"]), searchesIn(content["recent"])};
        const QVariantMap columns = content["columns"].toObject().toVariantMap();
        for (const auto& [topic, fields] : columns.asKeyValueRange()) {
            settings.columns[topic] = fields.toStringList();
        }
        return settings;
    });
}

Result<> WorkbenchSettings::write(const QString& path) const
{
    QJsonObject byTopic;
    for (const auto& [topic, fields] : columns.asKeyValueRange()) {
        byTopic[topic] = QJsonArray::fromStringList(fields);
    }
    return workbenchFormat.write(path, {{"columns", byTopic},
                                        {"masks", QJsonArray::fromStringList(masks.rules())},
                                        {"saved", searchesAsJson(saved)},
                                        {"recent", searchesAsJson(recent)}});
}

Workbench::Workbench(QString path) : m_path(std::move(path))
{
    const auto stored = WorkbenchSettings::read(m_path);
    m_settings = stored.value_or(WorkbenchSettings());
    m_problem = firstError(stored);
}

Result<> Workbench::change(const std::function<Result<>(WorkbenchSettings&)>& edit)
{
    const QStringList rulesBefore = masks().rules();
    bool edited = false;
    auto saved = whileLocked(m_path, [&] {
        return WorkbenchSettings::read(m_path).and_then([&](WorkbenchSettings stored) {
            m_problem.reset();
            edited = true;
            return edit(stored).and_then([&] {
                m_settings = stored;
                return stored.write(m_path);
            });
        });
    });
    if (!edited) {
        std::ignore = edit(m_settings);
    }
    if (masks().rules() != rulesBefore) {
        emit masksChanged();
    }
    return saved;
}

} // namespace topicscope

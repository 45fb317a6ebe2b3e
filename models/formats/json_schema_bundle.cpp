#include "models/formats/json_schema_bundle.h"

#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/formats/schema_registry.h"

#include <QDir>
#include <QFileInfo>
#include <QUrl>

#include <map>
#include <set>

namespace topicscope {
namespace {

using Node = nlohmann::json;

constexpr size_t mostParts = 5000;

const std::set<std::string> schemaMapKeywords{"properties", "patternProperties", "dependencies"};
const std::set<std::string> sameValueKeywords{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependencies"};
const std::set<std::string> childValueKeywords{
    "properties", "patternProperties", "additionalProperties", "propertyNames", "items", "additionalItems", "contains"};

void restateInDraft7(Node& schema)
{
    const auto take = [&](const char* keyword) {
        Node taken = schema.value(keyword, Node());
        schema.erase(keyword);
        return taken;
    };
    for (const auto& [flag, bound] : {std::pair{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}}) {
        if (schema.value(flag, Node()).is_boolean() && take(flag) == true && schema.contains(bound)) {
            schema[flag] = take(bound);
        }
    }
    for (const char* keyword : {"dependentRequired", "dependentSchemas"}) {
        if (schema.contains(keyword)) {
            const Node rules = take(keyword);
            schema["allOf"].push_back({{"dependencies", rules}});
        }
    }
    if (schema.contains("prefixItems")) {
        schema["additionalItems"] = schema.value("items", Node(true));
        schema["items"] = take("prefixItems");
    }
    for (const char* keyword : {"id", "$id", "definitions", "$defs"}) {
        schema.erase(keyword);
    }
}

class Bundler {
public:
    explicit Bundler(const Schema::Source& source) : m_source(source) {}

    JsonSchemaBundle run()
    {
        m_documents[""] = parse(m_source.text);
        m_bundle.document["allOf"].push_back(referenceTo(partAt({})));
        for (size_t index = 0; index < m_parts.size(); ++index) {
            const Place place = m_parts[index].place;
            const Node& document = m_documents[place.first];
            const Node::json_pointer pointer(place.second);
            if (!document.contains(pointer)) {
                throw std::runtime_error("A reference leads to nothing: " + place.first + '#' + place.second);
            }
            Node schema = document[pointer];
            rewrite(schema, index, true);
            m_bundle.document["definitions"][std::to_string(index)] = std::move(schema);
        }
        for (size_t index = 0; index < m_parts.size(); ++index) {
            refuseCycles(index);
        }
        return std::move(m_bundle);
    }

private:
    /// A document's name, and a pointer into it.
    using Place = std::pair<std::string, std::string>;

    struct Part {
        Place place;
        /// The parts that this part applies to the same value, not to a child of the value. A cycle among them would
        /// never end.
        std::vector<size_t> delegates;
        bool entered = false;
        bool cleared = false;
    };

    static Node parse(const std::string& text)
    {
        const auto json = Json::parse(text);
        if (!json) {
            throw std::runtime_error(json.error().summary.toStdString());
        }
        return forValidator(*json);
    }

    static Node referenceTo(size_t part) { return {{"$ref", "#/definitions/" + std::to_string(part)}}; }

    size_t partAt(const Place& place)
    {
        const auto [entry, added] = m_indexes.try_emplace(place, m_parts.size());
        if (added) {
            m_parts.push_back({place});
        }
        if (m_parts.size() > mostParts) {
            throw std::runtime_error("It refers to more than " + std::to_string(mostParts) + " definitions.");
        }
        return entry->second;
    }

    /// A reference is never fetched from the address that it names.
    std::string documentAt(const QString& address)
    {
        const QString fileName = address.section('/', -1);
        if (const Node& root = m_documents[""]; root.contains("$id") && root["$id"] == address.toStdString()) {
            return {};
        }
        std::string name = address.toStdString();
        if (m_documents.contains(name)) {
            return name;
        }
        for (const auto& [known, text] : m_source.references) {
            if (known == name || toText(known).section('/', -1) == fileName) {
                m_documents[name] = parse(text);
            }
            if (known == name) {
                return name;
            }
        }
        const QDir folder = QFileInfo(m_source.file).dir();
        if (const auto text = m_source.file.isEmpty()
                                  ? cancelled()
                                  : readFile(folder.filePath(fileName), limits::schemaBytes).and_then(decodeText)) {
            m_documents[name] = parse(text->toStdString());
        }
        if (!m_documents.contains(name)) {
            throw std::runtime_error("The schema that it refers to is missing: " + name);
        }
        return name;
    }

    void rewrite(Node& schema, size_t part, bool sameValue)
    {
        if (schema.is_array()) {
            for (Node& item : schema) {
                rewrite(item, part, sameValue);
            }
        }
        if (!schema.is_object()) {
            return;
        }
        if (schema.contains("$ref")) {
            const QString reference = toText(schema["$ref"].get<std::string>());
            const QString address = reference.section('#', 0, 0);
            const size_t target = partAt({address.isEmpty() ? m_parts[part].place.first : documentAt(address),
                                          QUrl::fromPercentEncoding(reference.section('#', 1).toUtf8()).toStdString()});
            if (sameValue) {
                m_parts[part].delegates.push_back(target);
            }
            schema = referenceTo(target);
            return;
        }
        restateInDraft7(schema);
        for (const auto& [keyword, content] : schema.items()) {
            noteKeyword(toText(keyword));
            const bool stillSame = sameValue && sameValueKeywords.contains(keyword);
            if (schemaMapKeywords.contains(keyword)) {
                for (Node& member : content) {
                    rewrite(member, part, stillSame);
                }
            } else if (sameValueKeywords.contains(keyword) || childValueKeywords.contains(keyword)) {
                rewrite(content, part, stillSame);
            }
        }
    }

    void noteKeyword(const QString& keyword)
    {
        static const QStringList beyondDraft7{"unevaluatedProperties", "unevaluatedItems", "minContains",
                                              "maxContains",           "$dynamicRef",      "$recursiveRef"};
        m_bundle.hasPatterns |= keyword.startsWith("pattern") || keyword == "format";
        if (beyondDraft7.contains(keyword) && !m_bundle.unchecked.contains(keyword)) {
            m_bundle.unchecked.append(keyword);
        }
    }

    void refuseCycles(size_t index)
    {
        Part& part = m_parts[index];
        if (part.cleared) {
            return;
        }
        if (std::exchange(part.entered, true)) {
            throw std::runtime_error("Its references go round in a circle, through " + part.place.first + '#' +
                                     part.place.second);
        }
        for (const size_t delegate : part.delegates) {
            refuseCycles(delegate);
        }
        part.cleared = true;
    }

    const Schema::Source& m_source;
    std::map<std::string, Node> m_documents;
    std::map<Place, size_t> m_indexes;
    std::vector<Part> m_parts;
    JsonSchemaBundle m_bundle;
};

} // namespace

JsonSchemaBundle JsonSchemaBundle::of(const Schema::Source& source)
{
    return Bundler(source).run();
}

nlohmann::json forValidator(const Json& json)
{
    nlohmann::json result = json.kind == Json::Kind::Object ? nlohmann::json::object() : nlohmann::json::array();
    if (json.kind == Json::Kind::String) {
        return json.text;
    }
    if (json.kind == Json::Kind::Number && json.text.find_first_of(".eE") == std::string::npos) {
        // An integer beyond 64 bits must still validate as an integer.
        return std::strtoll(json.text.c_str(), nullptr, 10);
    }
    if (json.kind < Json::Kind::Array) {
        return nlohmann::json::parse(json.text);
    }
    for (const Json& item : json.items) {
        (json.kind == Json::Kind::Object ? result[item.name] : result.emplace_back()) = forValidator(item);
    }
    return result;
}

} // namespace topicscope
